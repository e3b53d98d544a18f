#include "query/proximity/proximity.hpp"

#include "query/proximity/best_hit.hpp"
#include "query/proximity/objects_near.hpp"
#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

// In these two, `only` is the one object to look at, or null for the whole scene.

std::optional<Hit> best_feature(const ProximityQuery& query, OcclusionTest* occlusion, const Object* only,
                                const FeatureQuery& wanted) {
    BestHit best(query, occlusion);
    find_features(best, only, wanted);
    return best.best();
}

/// Where no surface is under the cursor. It takes no rays: whatever hid the nearest point would be as near, and win.
std::optional<Hit> nearest_surface(const ProximityQuery& query, const Object* only) {
    BestHit best(query, nullptr);
    find_features(best, only, {HitKind::surface});
    const auto try_curved = [&](const Object& object) {
        if (object.shape->traits.is_curved) find_silhouette(best, object);
        return !query.is_cancelled(object.shape->traits.is_curved ? 64 : 1);
    };
    if (only) {
        try_curved(*only);
    } else {
        for_each_object_near(
            query, [&] { return best.radius() + query.step; }, try_curved);
    }
    return best.best();
}

bool is_all_opaque(const ProximityQuery& query, double radius) {
    bool is_opaque = true;
    for_each_object_near(
        query, [radius] { return radius; },
        [&](const Object& object) { return is_opaque = query.filter.is_opaque(object); });
    return is_opaque;
}

std::optional<Hit> snap_near(const ProximityQuery& query, const SnapOptions& options) {
    OcclusionTest occlusion(query, options.bias);
    std::optional<Hit> hit = best_feature(query, &occlusion, nullptr, {HitKind::vertex});
    if (!hit && options.midpoints)
        hit = best_feature(query, &occlusion, nullptr, {HitKind::midpoint, options.crease_angle});
    if (!hit) hit = best_feature(query, &occlusion, nullptr, {HitKind::edge, options.crease_angle});
    return hit ? hit : nearest_hit(query.filter, query.ray_at({}));
}

} // namespace

std::optional<Hit> pick_near(const ProximityQuery& query, double bias) {
    OcclusionTest occlusion(query, bias);
    for (const HitKind kind : {HitKind::point, HitKind::line}) {
        if (std::optional<Hit> hit = best_feature(query, &occlusion, nullptr, {kind})) return hit;
    }
    if (std::optional<Hit> hit = nearest_hit(query.filter, query.ray_at({}))) return hit;

    std::optional<Hit> nearest = nearest_surface(query, nullptr);
    if (!nearest || is_all_opaque(query, nearest->pixel_distance)) return nearest;
    // A sampled border may lie a little nearer than it was found, and cover the winner.
    std::optional<Hit> cover = nearest_occluder(query, *query.filter.scene().find(nearest->object), *nearest, bias);
    if (!cover) return nearest;
    cover->pixel_distance = nearest->pixel_distance;
    return cover;
}

std::optional<Hit> nearest_on(const ProximityQuery& query, const Object& object) {
    if (object.is_empty() || query.is_faded(object)) return std::nullopt;
    if (object.topology() == Topology::triangles) {
        const std::optional<Hit> hit = query.hit_at(object, {});
        return hit ? hit : nearest_surface(query, &object);
    }
    return best_feature(query, nullptr, &object,
                        {object.topology() == Topology::lines ? HitKind::line : HitKind::point});
}

} // namespace pickray::detail

namespace pickray {

using detail::is_size;

std::optional<Hit> Scene::pick_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                      const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !is_size(tolerance.radius) || !is_size(tolerance.bias))
        return std::nullopt;
    if (tolerance.radius == 0) return pick(camera, cursor, filter);
    return detail::pick_near({camera, cursor, tolerance.radius, {*data_, filter}}, tolerance.bias);
}

std::vector<Hit> Scene::pick_all_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                        const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !is_size(tolerance.radius) || !is_size(tolerance.bias)) return {};
    const detail::FilterStage stage(*data_, filter);
    const detail::ProximityQuery query(camera, cursor, tolerance.radius, stage);
    std::vector<Hit> hits;
    detail::for_each_candidate(stage, query.frustum(query.radius), [&](const detail::Object& object) {
        const std::optional<Hit> hit =
            tolerance.radius == 0 ? query.hit_at(object, {}) : detail::nearest_on(query, object);
        if (hit) hits.push_back(*hit);
    });
    std::sort(hits.begin(), hits.end(), detail::comes_before);
    return hits;
}

std::optional<Hit> Scene::snap(const Camera& camera, Vec2 cursor, const SnapOptions& options,
                               const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !is_size(options.radius) || !is_size(options.bias) ||
        !is_size(options.crease_angle.value_or(0))) {
        return std::nullopt;
    }
    if (options.radius == 0) return pick(camera, cursor, filter);
    return detail::snap_near({camera, cursor, options.radius, {*data_, filter}}, options);
}

} // namespace pickray
