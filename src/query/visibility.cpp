#include "query/visibility.hpp"

#include "query/rays.hpp"

namespace pickray::detail {

double slack_of(const Object& object) {
    const Box bounds = object.shape ? object.shape->bounds({}) : object.forest().bounds();
    const Vec3 reach = merge({abs(bounds.lower), abs(bounds.lower)}, {abs(bounds.upper), abs(bounds.upper)}).upper;
    // The offset is in double, so a scene far from the origin is judged as finely as one near it.
    return 8 * float_roundoff * largest(object.to_world.spread(reach)) +
           64 * double_roundoff * magnitude(object.to_world.offset);
}

std::optional<Hit> find_occluder(const SceneData& scene, const Filter& filter, const Ray& ray, const Object& owner,
                                 Vec3 point, double bias) {
    const double distance = dot(point - ray.origin, ray.direction);
    const double own_slack = slack_of(owner) + 64 * double_roundoff * distance;
    // The way to a cursor and back rounds more than this does.
    const Ray to_point{point - ray.direction * distance, ray.direction, distance - bias - own_slack};
    const auto is_hiding = [&](const Hit& surface) {
        return hides(surface, ray.direction, distance, own_slack + slack_of(*scene.find(surface.object)), bias);
    };

    std::optional<Hit> nearest = nearest_hit(scene, to_point, filter);
    if (!nearest || is_hiding(*nearest)) return nearest;
    for (const Hit& surface : all_hits(scene, to_point, filter)) {
        if (is_hiding(surface)) return surface;
    }
    return std::nullopt;
}

} // namespace pickray::detail
