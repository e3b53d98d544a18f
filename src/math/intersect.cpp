#include <pickray/shapes.hpp>

#include "math/numbers.hpp"
#include "math/solids.hpp"

namespace pickray {
namespace {

using detail::is_finite;

bool is_size(double value) { return value >= 0 && std::isfinite(value); }

template <class Solid> std::optional<SolidHit> first_surface(const Ray& given, const Solid& solid) {
    const std::optional<Ray> ray = detail::unit_ray(given);
    if (!ray) return std::nullopt;
    const std::optional<detail::Chord> part = detail::chord(solid, ray->origin, ray->direction);
    if (!part) return std::nullopt;

    const bool inside = part->entry < 0;
    const double distance = inside ? part->exit : part->entry;
    if (!is_size(distance) || distance > ray->max_distance) return std::nullopt;
    return SolidHit{distance, part->entry, part->exit, ray->origin + ray->direction * distance,
                    normalize(inside ? part->exit_normal : part->entry_normal)};
}

} // namespace

std::optional<SolidHit> intersect(const Ray& ray, const Sphere& sphere) {
    if (!is_finite(sphere.center) || !is_size(sphere.radius)) return std::nullopt;
    return first_surface(ray, sphere);
}

std::optional<SolidHit> intersect(const Ray& ray, const Box& box) {
    if (!is_finite(box.lower) || !is_finite(box.upper) || box.empty()) return std::nullopt;
    return first_surface(ray, box);
}

std::optional<SolidHit> intersect(const Ray& ray, const OrientedBox& box) {
    if (!is_finite(box.center)) return std::nullopt;
    for (std::size_t i = 0; i < 3; ++i) {
        if (!is_finite(box.axes[i]) || !is_size(box.half_size[i])) return std::nullopt;
    }
    return first_surface(ray, box);
}

std::optional<SolidHit> intersect(const Ray& ray, const Capsule& capsule) {
    if (!is_finite(capsule.a) || !is_finite(capsule.b) || !is_size(capsule.radius)) return std::nullopt;
    return first_surface(ray, capsule);
}

std::optional<FlatHit> intersect(const Ray& ray, const Plane& plane) {
    const std::optional<Ray> line = detail::unit_ray(ray);
    const std::optional<Vec3> normal = detail::unit(plane.normal);
    if (!line || !normal) return std::nullopt;
    // A ray along the plane, or an offset that is not finite, gives a distance that is not finite.
    const double distance = -detail::evaluate(plane, line->origin) / dot(plane.normal, line->direction);
    if (!is_size(distance) || distance > line->max_distance) return std::nullopt;
    return FlatHit{std::abs(distance), line->origin + line->direction * distance, *normal, {}};
}

} // namespace pickray
