#include "shapes/convex.hpp"

#include "math/errors.hpp"

namespace pickray::detail {
namespace {

/// The line of a solid's space that lands on the ray.
struct LocalLine {
    Vec3 origin;
    Vec3 direction; ///< Of unit length, and never towards the ray's origin.
};

/// It is where the planes x = 0 and y = 0 of ray space meet, which they do for a flattened solid too.
std::optional<LocalLine> local_line(const Affine& to_ray) {
    const double x_size = max_norm(to_ray.rows[0]);
    const double y_size = max_norm(to_ray.rows[1]);
    if (x_size == 0 || y_size == 0) return std::nullopt;
    const Vec3 x = to_ray.rows[0] / x_size;
    const Vec3 y = to_ray.rows[1] / y_size;
    const Vec3 along = cross(x, y);
    if (!(max_norm(along) > 16 * double_roundoff)) return std::nullopt;
    const Vec3 origin = (cross(along, y) * (to_ray.offset.x / x_size) + cross(x, along) * (to_ray.offset.y / y_size)) /
                        dot(along, along);
    if (!is_finite(origin)) return std::nullopt;
    return LocalLine{origin, normalize(dot(along, to_ray.rows[2]) < 0 ? -along : along)};
}

} // namespace

bool ConvexShape::raycast(const Object& object, const ShearedRay& ray, HitCollector& collector) const {
    const RaySpace space(ray, object.to_world, object.to_local, 0);
    const std::optional<LocalLine> line = local_line(space.from_object());
    if (!line) return true;
    const std::optional<Chord> inside = chord(line->origin, line->direction);
    if (!inside) return true;

    const Affine cofactors = object.to_world.cofactors();
    const auto place = [&](double along, Vec3 outward) {
        return locate(space, line->origin + line->direction * along, outward);
    };
    const auto offer = [&](const Intersection& found, Vec3 outward, bool entering) {
        const double distance = found.distance;
        if (!(distance >= 0 && distance <= collector.max_distance())) return true;
        // Which way is out follows from entering or leaving, and that still holds when the solid is flat.
        const Vec3 normal = unit(cofactors.direction(outward)).value_or(ray.ray.direction);
        const double facing = dot(normal, ray.ray.direction);
        const bool flip = facing == 0 ? object.mirrored : (facing < 0) != entering;
        Hit hit = make_hit(object, {}, found, (flip ? -normal : normal) + Vec3{}, {});
        hit.front_face = entering;
        return collector.take(object, hit);
    };
    // In a flattened solid, the way in and the way out are one place.
    const bool is_flat = object.to_world.determinant() == 0;
    const Intersection way_in = place(inside->entry, inside->entry_normal);
    if (!offer(way_in, inside->entry_normal, true)) return false;
    if (is_flat) return offer(way_in, inside->entry_normal, false);
    const bool grazes = inside->exit == inside->entry;
    return offer(grazes ? way_in : place(inside->exit, inside->exit_normal), inside->exit_normal, false);
}

Hit ConvexShape::make_hit(const Object& object, const Primitive& /*primitive*/, const Intersection& place,
                          const Vec3& normal, const Vec3& direction) const {
    return {.object = object.id,
            .user_data = object.user_data,
            .distance = place.distance,
            .position = object.to_world.point(place.point),
            .normal = normal,
            .front_face = dot(normal, direction) <= 0};
}

Result<> check_solid(const Affine& placement, const char* name, const char* size_name, Vec3 size) {
    const auto& [rows, offset] = placement;
    if (!is_finite(size) || !is_finite(offset) || !is_finite(rows[0] + rows[1] + rows[2])) {
        return refuse(ErrorCode::not_finite, "the ", name, " has a number that is not finite");
    }
    if (size.x < 0 || size.y < 0 || size.z < 0) {
        return refuse(ErrorCode::invalid_argument, "the ", name, "'s ", size_name, " is negative (",
                      -max_component(-size), ")");
    }
    return {};
}

} // namespace pickray::detail
