#include "scene/shape.hpp"

#include "math/errors.hpp"

namespace pickray::detail {
namespace {

Affine moved_to(Vec3 center) {
    Affine placement;
    placement.offset = center;
    return placement;
}

Result<Shape> checked(const Shape& shape, const char* name, const char* size_name, Vec3 size) {
    const auto& [rows, offset] = shape.placement;
    if (!is_finite(size) || !is_finite(offset) || !is_finite(rows[0] + rows[1] + rows[2])) {
        return refuse(ErrorCode::not_finite, "the ", name, " has a number that is not finite");
    }
    if (size.x < 0 || size.y < 0 || size.z < 0) {
        return refuse(ErrorCode::invalid_argument, "the ", name, "'s ", size_name, " is negative (", -largest(-size),
                      ")");
    }
    return shape;
}

} // namespace

Result<Shape> Shape::from(const Sphere& sphere) {
    return checked({Sphere{{}, sphere.radius}, moved_to(sphere.center)}, "sphere", "radius", {sphere.radius, 0, 0});
}

Result<Shape> Shape::from(const Box& box) {
    if (box == Box{}) return refuse(ErrorCode::invalid_argument, "the box is empty");
    const Vec3 center = box.center();
    return checked({Box{box.lower - center, box.upper - center}, moved_to(center)}, "box", "size, upper minus lower,",
                   box.size());
}

Result<Shape> Shape::from(const OrientedBox& box) {
    const auto& [u, v, w] = box.axes;
    const Affine placement{{{{u.x, v.x, w.x}, {u.y, v.y, w.y}, {u.z, v.z, w.z}}}, box.center};
    return checked({Box{-box.half_size, box.half_size}, placement}, "box", "half_size", box.half_size);
}

Result<Shape> Shape::from(const Capsule& capsule) {
    const Vec3 center = (capsule.a + capsule.b) * 0.5;
    return checked({Capsule{capsule.a - center, capsule.b - center, capsule.radius}, moved_to(center)}, "capsule",
                   "radius", {capsule.radius, 0, 0});
}

Box Shape::bounds(const Affine& transform) const {
    if (const Box* box = std::get_if<Box>(&solid)) return transform.bounds(*box);
    const auto ball = [&transform](Vec3 center, double radius) {
        const auto& rows = transform.rows;
        const Vec3 half_size = Vec3{length(rows[0]), length(rows[1]), length(rows[2])} * radius;
        return Box{transform.point(center) - half_size, transform.point(center) + half_size};
    };
    if (const Sphere* sphere = std::get_if<Sphere>(&solid)) return ball(sphere->center, sphere->radius);
    const Capsule& capsule = std::get<Capsule>(solid);
    return merge(ball(capsule.a, capsule.radius), ball(capsule.b, capsule.radius));
}

} // namespace pickray::detail
