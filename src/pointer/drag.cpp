#include <pickray/drag.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"

namespace pickray {
namespace {

/// The sine of half a degree. Nearer to parallel, one pixel moves the object by a tenth of its distance or more.
constexpr double least_sine = 0.008726535498373935;

bool crosses_plane(const Ray& ray, Vec3 normal) { return std::abs(dot(ray.direction, normal)) >= least_sine; }
bool crosses_axis(const Ray& ray, Vec3 axis) { return length(cross(ray.direction, axis)) >= least_sine; }

/// Past the horizon a line of sight meets the plane or axis behind the eye. The sign of the distance along the ray
/// cannot tell this, because under an orthographic projection a place short of the near plane is a good solution.
std::optional<Vec3> if_before_eye(const Camera& camera, Vec3 point, Vec3 offset) {
    if (!camera.cursor_at(point + offset)) return std::nullopt;
    return offset;
}

std::optional<Vec3> solve_on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal) {
    // A plane seen edge on holds the eye, and every ray meets it there.
    const std::optional<Vec2> anchor = camera.cursor_at(point);
    if (anchor && !crosses_plane(camera.ray_at(*anchor), normal)) return std::nullopt;

    const Ray ray = camera.ray_at(cursor);
    if (!crosses_plane(ray, normal)) return std::nullopt;
    const Vec3 origin = ray.origin - point;
    const Vec3 offset = origin - ray.direction * (dot(origin, normal) / dot(ray.direction, normal));
    // Taking out the rounding keeps a height on a level plane exactly as it was.
    return if_before_eye(camera, point, offset - normal * dot(offset, normal));
}

/// The cursor nearest to `cursor` on the axis as it is drawn. Without this, moving across the axis would slide the
/// object along it under perspective. Nothing if the axis is seen end on.
std::optional<Vec2> onto_drawn_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis) {
    const std::optional<Vec2> anchor = camera.cursor_at(point);
    if (!anchor || !crosses_axis(camera.ray_at(*anchor), axis)) return std::nullopt;

    // A step of about a hundredth of the view stays before the eye and well above rounding, in any units.
    const Ray beside = camera.ray_at(*anchor + Vec2{camera.viewport().width / camera.options().pixel_scale / 100, 0});
    const double step = length(cross(point - beside.origin, beside.direction));
    const std::optional<Vec2> further = camera.cursor_at(point + axis * step);
    if (!further || *further == *anchor) return std::nullopt;
    const Vec2 along = *further - *anchor;
    return *anchor + along * (dot(cursor - *anchor, along) / dot(along, along));
}

std::optional<Vec3> solve_along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis) {
    const std::optional<Vec2> on_axis = onto_drawn_axis(camera, cursor, point, axis);
    if (!on_axis) return std::nullopt;
    const Ray ray = camera.ray_at(*on_axis);
    if (!crosses_axis(ray, axis)) return std::nullopt;
    const Vec3 across = cross(axis, ray.direction);
    return if_before_eye(camera, point,
                         axis * (dot(cross(ray.origin - point, ray.direction), across) / dot(across, across)));
}

} // namespace

Result<Drag> Drag::start(Solver solver, const Camera& camera, Vec2 cursor, Vec3 point, Vec3 direction,
                         const char* direction_name) {
    if (!detail::is_finite(cursor)) {
        return detail::refuse(ErrorCode::not_finite, "cursor is not finite (", cursor.x, ", ", cursor.y, ")");
    }
    if (Result<> valid = detail::check_finite(point, "point"); !valid) return valid.error();
    if (Result<> valid = detail::check_finite(direction, direction_name); !valid) return valid.error();
    const std::optional<Vec3> unit = detail::unit(direction);
    if (!unit) return detail::refuse(ErrorCode::invalid_argument, direction_name, " has no length");

    Drag drag;
    drag.solver_ = solver;
    drag.point_ = point;
    drag.direction_ = *unit;
    drag.update(camera, cursor);
    return drag;
}

Result<Drag> Drag::on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal) {
    return start(solve_on_plane, camera, cursor, point, normal, "normal");
}

Result<Drag> Drag::along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis) {
    return start(solve_along_axis, camera, cursor, point, axis, "axis");
}

Vec3 Drag::update(const Camera& camera, Vec2 cursor) {
    const std::optional<Vec3> solution = solver_(camera, cursor, point_, direction_);
    solved_ = solution.has_value();
    if (solution) {
        if (!grip_) grip_ = solution;
        offset_ = *solution - *grip_;
    }
    return offset_;
}

} // namespace pickray
