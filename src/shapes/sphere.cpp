#include "shapes/convex.hpp"

namespace pickray::detail {

// The textbook quadratic subtracts the squares of the distance and loses the whole sphere from 1e8 radii away. Going
// to the line's nearest point first loses only the rounding of the distance itself.
std::optional<Chord> sphere_chord(const Sphere& sphere, Vec3 origin, Vec3 direction) {
    const Vec3 from_center = origin - sphere.center;
    const double middle = -dot(from_center, direction);
    const Vec3 nearest = from_center + direction * middle;
    if (sphere.radius == 0) {
        if (nearest != Vec3{}) return std::nullopt;
        return Chord{middle, middle, -direction, direction};
    }
    if (max_norm(nearest) > sphere.radius) return std::nullopt;
    const Vec3 offset = nearest / sphere.radius;
    const double half_squared = 1 - dot(offset, offset);
    if (!(half_squared >= 0)) return std::nullopt;
    const double half = std::sqrt(half_squared);
    return Chord{middle - half * sphere.radius, middle + half * sphere.radius, offset - direction * half,
                 offset + direction * half};
}

Result<SharedShape> make_shape(const Sphere& sphere) {
    const Result<> valid = check_solid(Affine::moving_by(sphere.center), "sphere", "radius", {sphere.radius, 0, 0});
    if (!valid) return valid.error();
    const auto chord = [](const Capsule& ball, Vec3 from, Vec3 way) {
        return sphere_chord({{}, ball.radius}, from, way);
    };
    return {std::make_shared<RoundShape>(Capsule{{}, {}, sphere.radius}, sphere.center, chord)};
}

} // namespace pickray::detail

namespace pickray {

std::optional<SolidHit> intersect(const Ray& ray, const Sphere& sphere) {
    if (!detail::is_finite(sphere.center) || !detail::is_size(sphere.radius)) return std::nullopt;
    return detail::first_surface(ray, sphere, detail::sphere_chord);
}

} // namespace pickray
