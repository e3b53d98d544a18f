#include "cli/sight/sight.hpp"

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

/// Lower is better, in the order that `Scene::pick_within` prefers.
auto rank(const Hit& hit, Prefer prefer) {
    return std::tuple(prefer == Prefer::front ? hit.distance : 0, hit.kind != HitKind::point, hit.kind != HitKind::line,
                      hit.pixel_distance, hit.distance);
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

std::vector<Hit> all_hits_within(const Sight& sight, Vec2 cursor, const Tolerance& tolerance) {
    std::vector<Hit> hits = sight.stage.scene.pick_all_within(sight.camera, cursor, tolerance, sight.filter);
    const auto object_of = [&](const Hit& hit) { return sight.stage.parts_with(hit.user_data).first; };
    std::map<std::uint64_t, Hit> best;
    for (const Hit& hit : hits) {
        Hit& so_far = best.try_emplace(object_of(hit), hit).first->second;
        if (rank(hit, tolerance.prefer) < rank(so_far, tolerance.prefer)) so_far = hit;
    }
    std::erase_if(hits, [&](const Hit& hit) { return best[object_of(hit)].user_data != hit.user_data; });
    return hits;
}

} // namespace pickray::cli
