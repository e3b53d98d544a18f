#include "shapes/convex.hpp"

namespace pickray::detail {
namespace {

/// Lengthens `part` to reach a point of the surface.
void extend(Chord& part, double t, Vec3 normal) {
    if (t < part.entry) {
        part.entry = t;
        part.entry_normal = normal;
    }
    if (t > part.exit) {
        part.exit = t;
        part.exit_normal = normal;
    }
}

// A capsule is convex, so its chord runs from the first to the last crossing of its end spheres and its side.
std::optional<Chord> capsule_chord(const Capsule& capsule, Vec3 origin, Vec3 direction) {
    // Starting beside the capsule makes the three pieces agree on the line, however far away its origin is.
    const double start = dot(capsule.a - origin, direction);
    const Vec3 from_a = (origin - capsule.a) + direction * start;
    const Vec3 span = capsule.b - capsule.a;

    Chord part{infinity, -infinity, {}, {}};
    for (const Vec3 end : {Vec3{}, span}) {
        if (const std::optional<Chord> cap = sphere_chord(Sphere{end, capsule.radius}, from_a, direction)) {
            extend(part, cap->entry, cap->entry_normal);
            extend(part, cap->exit, cap->exit_normal);
        }
    }

    // Seen along the axis, the side is a circle. A line along the axis meets only the ends.
    if (const std::optional<Vec3> axis = unit(span)) {
        const double height = dot(from_a, *axis);
        const double climb = dot(direction, *axis);
        const Vec3 across = direction - *axis * climb;
        const double speed = length(across);
        const std::optional<Chord> circle =
            speed > 0 ? sphere_chord(Sphere{{}, capsule.radius}, from_a - *axis * height, across / speed)
                      : std::nullopt;
        const auto extend_to_side = [&](double t, Vec3 normal) {
            const double along = height + t * climb;
            if (along >= 0 && along <= dot(span, *axis)) extend(part, t, normal);
        };
        if (circle) {
            extend_to_side(circle->entry / speed, circle->entry_normal);
            extend_to_side(circle->exit / speed, circle->exit_normal);
        }
    }

    if (part.entry > part.exit) return std::nullopt;
    return Chord{start + part.entry, start + part.exit, part.entry_normal, part.exit_normal};
}

} // namespace

Result<SharedShape> make_shape(const Capsule& capsule) {
    const Vec3 center = (capsule.a + capsule.b) * 0.5;
    const Result<> valid = check_solid(Affine::moving_by(center), "capsule", "radius", {capsule.radius, 0, 0});
    if (!valid) return valid.error();
    const Capsule centered{capsule.a - center, capsule.b - center, capsule.radius};
    return {std::make_shared<RoundShape>(centered, center, capsule_chord)};
}

} // namespace pickray::detail

namespace pickray {

std::optional<SolidHit> intersect(const Ray& ray, const Capsule& capsule) {
    if (!detail::is_finite(capsule.a) || !detail::is_finite(capsule.b) || !detail::is_size(capsule.radius))
        return std::nullopt;
    return detail::first_surface(ray, capsule, detail::capsule_chord);
}

} // namespace pickray
