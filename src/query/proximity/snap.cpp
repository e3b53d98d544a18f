#include "query/proximity/objects_near.hpp"
#include "query/proximity/overlays.hpp"
#include "query/proximity/proximity.hpp"
#include "query/proximity/searches.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

void find_edges(BestHit& best, std::optional<double> crease_angle) {
    find_features(best, nullptr, {HitKind::edge, crease_angle});
    if (best.query().clip_planes().empty()) return;
    for_each_object_near(
        best.query(), [&] { return best.radius(); },
        [&](const Object& object) {
            if (object.shape->traits.is_curved) find_curved_cuts(best, object);
            return true;
        });
}

std::optional<Hit> snap_near(const ProximityQuery& query, const SnapOptions& options) {
    OcclusionTest occlusion(query, options.bias);
    return search_overlays(query, [&](const ProximityQuery& part, UnderCursor& under_cursor) {
        const std::optional<double> angle = options.crease_angle;
        BestHit best(part, &occlusion, options.prefer);
        if (options.vertices) find_features(best, nullptr, {HitKind::vertex, angle, options.corners_only});
        if (!best.best() && options.intersections) find_intersections(best, angle);
        if (!best.best() && options.midpoints) find_features(best, nullptr, {HitKind::midpoint, angle});
        if (!best.best() && options.edges) find_edges(best, angle);
        return !best.best() && options.surfaces ? under_cursor.hit_in(part) : best.best();
    });
}

} // namespace
} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::snap(const Camera& camera, Vec2 cursor, const SnapOptions& options,
                               const Filter& filter) const {
    using detail::is_size;
    if (!data_ || !camera.contains(cursor) || !is_size(options.radius) || !is_size(options.bias) ||
        !is_size(options.crease_angle.value_or(0)) || !detail::is_valid(options.prefer)) {
        return std::nullopt;
    }
    if (options.radius == 0) return options.surfaces ? pick(camera, cursor, filter) : std::nullopt;
    return detail::snap_near({camera, cursor, options.radius, {*data_, filter, camera}}, options);
}

} // namespace pickray
