#include "cli/queries.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace pickray::cli {
namespace {

// Two parts compute a point of their seam from different triangles, so they agree only to rounding.
constexpr double rounding = 1e-9;

bool on_an_edge(const Hit& hit) {
    return std::min({hit.barycentric.x, hit.barycentric.y, hit.barycentric.z}) < rounding;
}

bool same_distance(const Hit& nearer, const Hit& farther) {
    return farther.distance - nearer.distance <= rounding * farther.distance;
}

bool across_a_seam(const app::Stage& stage, const Hit& a, const Hit& b) {
    return a.user_data != b.user_data && on_an_edge(a) && on_an_edge(b) &&
           stage.parts_with(a.user_data).first == stage.parts_with(b.user_data).first;
}

} // namespace

std::vector<Hit> all_hits(const Sight& sight, Vec2 cursor) {
    std::vector<Hit> kept;
    for (const Hit& hit : sight.stage.scene.pick_all(sight.camera, cursor, sight.filter)) {
        const auto nearer =
            std::find_if(kept.rbegin(), kept.rend(), [&](const Hit& k) { return !same_distance(k, hit); });
        const auto twin =
            std::find_if(kept.rbegin(), nearer, [&](const Hit& k) { return across_a_seam(sight.stage, k, hit); });
        if (twin == nearer) {
            kept.push_back(hit);
        } else if (hit.user_data < twin->user_data) {
            *twin = hit;
        }
    }
    return kept;
}

} // namespace pickray::cli
