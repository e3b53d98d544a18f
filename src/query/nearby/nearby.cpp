#include "query/nearby/nearby.hpp"

#include "query/crossings.hpp"
#include "query/hits.hpp"
#include "query/nearby/facet.hpp"
#include "query/nearby/features.hpp"
#include "query/nearby/rims.hpp"
#include "query/rays.hpp"
#include "query/search.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

bool is_size(double value) { return value >= 0 && value < infinity; }

/// Those that pass the filter and may be within the radius.
std::vector<const Object*> objects_near(const SceneData& scene, const Vicinity& vicinity) {
    std::vector<const Object*> objects;
    search_objects(scene, vicinity.frustum(vicinity.radius), vicinity.filter, [&objects](const Object& object) {
        objects.push_back(&object);
        return true;
    });
    return objects;
}

std::optional<Hit> best_feature(const Vicinity& vicinity, Sight* sight, std::span<const Object* const> objects,
                                const Goal& goal) {
    Contest contest(vicinity, sight);
    enter_features(contest, objects, goal);
    return contest.best();
}

/// Where no surface is under the cursor. It takes no rays: whatever hid the nearest point would be as near, and lead.
std::optional<Hit> nearest_surface(const Vicinity& vicinity, std::span<const Object* const> objects) {
    Contest contest(vicinity, nullptr);
    enter_features(contest, objects, {HitKind::surface});
    for (const Object* object : objects) {
        if (object->shape && !box_of(*object) &&
            may_touch(object->quick_bounds(object->to_world), vicinity.frustum(contest.reach()))) {
            enter_rims(contest, *object);
        }
    }
    return contest.best();
}

/// Whether the rim of some surface can only be sampled.
bool has_sampled_rims(const Filter& filter, std::span<const Object* const> objects) {
    return filter.accept_hit || std::any_of(objects.begin(), objects.end(), [](const Object* object) {
               return object->mesh && !object->mesh->cutouts().empty();
           });
}

std::optional<Hit> pick_near(const SceneData& scene, const Vicinity& vicinity, double bias) {
    const std::vector<const Object*> objects = objects_near(scene, vicinity);
    Sight sight(scene, vicinity, objects, bias);
    for (const HitKind kind : {HitKind::point, HitKind::line}) {
        if (std::optional<Hit> hit = best_feature(vicinity, &sight, objects, {kind})) return hit;
    }
    if (std::optional<Hit> hit = nearest_hit(scene, vicinity.ray_at({}), vicinity.filter)) return hit;

    std::optional<Hit> nearest = nearest_surface(vicinity, objects);
    if (!nearest || !has_sampled_rims(vicinity.filter, objects)) return nearest;
    // A sampled rim may lie a little nearer than it was found, and cover the winner.
    std::optional<Hit> cover = sight.occluder(*scene.find(nearest->object), nearest->position);
    if (!cover) return nearest;
    cover->pixel_distance = nearest->pixel_distance;
    return cover;
}

std::optional<Hit> snap_near(const SceneData& scene, const Vicinity& vicinity, const SnapOptions& options) {
    const std::vector<const Object*> objects = objects_near(scene, vicinity);
    Sight sight(scene, vicinity, objects, options.bias);
    std::optional<Hit> hit = best_feature(vicinity, &sight, objects, {HitKind::vertex});
    if (!hit && options.midpoints)
        hit = best_feature(vicinity, &sight, objects, {HitKind::midpoint, options.crease_angle});
    if (!hit) hit = best_feature(vicinity, &sight, objects, {HitKind::edge, options.crease_angle});
    return hit ? hit : nearest_hit(scene, vicinity.ray_at({}), vicinity.filter);
}

std::optional<Hit> under_cursor(const Vicinity& vicinity, const Object& object) {
    return first_passing(vicinity.filter, object, crossings_of(object, vicinity.ray_at({})));
}

} // namespace

std::optional<Hit> nearest_on(const Vicinity& vicinity, const Object& object) {
    if (object.is_vacant()) return std::nullopt;
    const std::array<const Object*, 1> alone{&object};
    if (object.topology() == Topology::triangles) {
        const std::optional<Hit> hit = under_cursor(vicinity, object);
        return hit ? hit : nearest_surface(vicinity, alone);
    }
    return best_feature(vicinity, nullptr, alone,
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
    return detail::pick_near(*data_, {camera, cursor, tolerance.radius, filter}, tolerance.bias);
}

std::vector<Hit> Scene::pick_all_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                        const Filter& filter) const {
    if (!data_ || !camera.contains(cursor) || !is_size(tolerance.radius) || !is_size(tolerance.bias)) return {};
    const detail::Vicinity vicinity(camera, cursor, tolerance.radius, filter);
    std::vector<Hit> hits;
    for (const detail::Object* object : detail::objects_near(*data_, vicinity)) {
        const std::optional<Hit> hit =
            tolerance.radius == 0 ? detail::under_cursor(vicinity, *object) : detail::nearest_on(vicinity, *object);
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
    return detail::snap_near(*data_, {camera, cursor, options.radius, filter}, options);
}

} // namespace pickray
