#include "query/proximity/proximity.hpp"

#include "query/filter/broad_phase.hpp"
#include "query/proximity/best_hit.hpp"
#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

/// Those that pass the filter and may be within the radius.
std::vector<const Object*> objects_near(const ProximityQuery& query) {
    std::vector<const Object*> objects;
    for_each_candidate(query.filter, query.frustum(query.radius),
                       [&objects](const Object& object) { objects.push_back(&object); });
    return objects;
}

std::optional<Hit> best_feature(const ProximityQuery& query, OcclusionTest* occlusion,
                                std::span<const Object* const> objects, const FeatureQuery& wanted) {
    BestHit best(query, occlusion);
    find_features(best, objects, wanted);
    return best.best();
}

/// Where no surface is under the cursor. It takes no rays: whatever hid the nearest point would be as near, and win.
std::optional<Hit> nearest_surface(const ProximityQuery& query, std::span<const Object* const> objects) {
    BestHit best(query, nullptr);
    find_features(best, objects, {HitKind::surface});
    for (const Object* object : objects) {
        if (object->shape->traits.is_curved && may_touch(object->quick_bounds(), query.frustum(best.radius()))) {
            find_silhouette(best, *object);
        }
    }
    return best.best();
}

std::optional<Hit> snap_near(const ProximityQuery& query, const SnapOptions& options) {
    const std::vector<const Object*> objects = objects_near(query);
    OcclusionTest occlusion(query, objects, options.bias);
    std::optional<Hit> hit = best_feature(query, &occlusion, objects, {HitKind::vertex});
    if (!hit && options.midpoints)
        hit = best_feature(query, &occlusion, objects, {HitKind::midpoint, options.crease_angle});
    if (!hit) hit = best_feature(query, &occlusion, objects, {HitKind::edge, options.crease_angle});
    return hit ? hit : nearest_hit(query.filter, query.ray_at({}));
}

std::optional<Hit> under_cursor(const ProximityQuery& query, const Object& object) {
    return first_passing(query.filter, object, unfiltered_hits(object, query.ray_at({})));
}

} // namespace

std::optional<Hit> pick_near(const ProximityQuery& query, double bias) {
    const std::vector<const Object*> objects = objects_near(query);
    OcclusionTest occlusion(query, objects, bias);
    for (const HitKind kind : {HitKind::point, HitKind::line}) {
        if (std::optional<Hit> hit = best_feature(query, &occlusion, objects, {kind})) return hit;
    }
    if (std::optional<Hit> hit = nearest_hit(query.filter, query.ray_at({}))) return hit;

    std::optional<Hit> nearest = nearest_surface(query, objects);
    const auto is_opaque = [&](const Object* object) { return query.filter.is_opaque(*object); };
    if (!nearest || std::all_of(objects.begin(), objects.end(), is_opaque)) return nearest;
    // A sampled border may lie a little nearer than it was found, and cover the winner.
    std::optional<Hit> cover = occlusion.occluder(*query.filter.scene().find(nearest->object), nearest->position);
    if (!cover) return nearest;
    cover->pixel_distance = nearest->pixel_distance;
    return cover;
}

std::optional<Hit> nearest_occluder(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias) {
    return OcclusionTest(query, {}, bias).occluder(owner, hit.position);
}

std::optional<Hit> nearest_on(const ProximityQuery& query, const Object& object) {
    if (object.is_empty()) return std::nullopt;
    const std::array<const Object*, 1> alone{&object};
    if (object.topology() == Topology::triangles) {
        const std::optional<Hit> hit = under_cursor(query, object);
        return hit ? hit : nearest_surface(query, alone);
    }
    return best_feature(query, nullptr, alone, {object.topology() == Topology::lines ? HitKind::line : HitKind::point});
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
    for (const detail::Object* object : detail::objects_near(query)) {
        const std::optional<Hit> hit =
            tolerance.radius == 0 ? detail::under_cursor(query, *object) : detail::nearest_on(query, *object);
        if (hit) hits.push_back(*hit);
    }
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
