// Seen from an eye at height h, a line of sight of slope x meets a plane or an axis h / x away, which runs off to
// infinity at the horizon. Below a slope k, a straight line stands in for 1 / x. It is the tangent at k, or for a grab
// at a slope below k the chord through the grab, so that the grab itself and all slopes above k are solved exactly.

#include <pickray/drag.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"
#include "pointer/dragging.hpp"
#include "simd/masked_traps.hpp"
#include "view/screen.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray {
namespace {

/// The sine of half a degree. Nearer to parallel, one pixel would move the object by a tenth of its distance or more.
constexpr double least_sine = 0.008726535498373935;
/// The tangent of five degrees.
constexpr double calm_slope = 0.08748866352592401;

bool crosses_plane(const Ray& ray, Vec3 normal) { return std::abs(dot(ray.direction, normal)) >= least_sine; }
bool crosses_axis(const Ray& ray, Vec3 axis) { return length(cross(ray.direction, axis)) >= least_sine; }

/// Where a line of sight meets the plane or axis.
struct Crossing {
    Vec3 offset; ///< From the drag's point.
    Vec3 sight;  ///< The unit direction of the line of sight.
    Vec3 run;    ///< The part of `sight` that lies in the plane or along the axis.

    /// Infinite for a line of sight at right angles.
    [[nodiscard]] double slope() const { return length(sight - run) / length(run); }
};

/// Past the horizon a line of sight meets the plane or axis behind the eye. The sign of the distance along the ray
/// cannot tell this, because under an orthographic projection a place short of the near plane is a good solution.
std::optional<Crossing> if_before_eye(const Camera& camera, Vec3 point, const Crossing& crossing) {
    if (!camera.cursor_at(point + crossing.offset)) return std::nullopt;
    return crossing;
}

std::optional<Crossing> solve_on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal) {
    // A plane seen edge on holds the eye, and every ray meets it there.
    const std::optional<Vec2> anchor = camera.cursor_at(point);
    if (anchor && !crosses_plane(camera.ray_at(*anchor), normal)) return std::nullopt;

    const Ray ray = camera.ray_at(cursor);
    if (!crosses_plane(ray, normal)) return std::nullopt;
    const Vec3 origin = ray.origin - point;
    const Vec3 offset = origin - ray.direction * (dot(origin, normal) / dot(ray.direction, normal));
    // Taking out the rounding keeps a height on a level plane exactly as it was.
    const auto in_plane = [normal](Vec3 v) { return v - normal * dot(v, normal); };
    return if_before_eye(camera, point, {in_plane(offset), ray.direction, in_plane(ray.direction)});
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

std::optional<Crossing> solve_along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis) {
    const std::optional<Vec2> on_axis = onto_drawn_axis(camera, cursor, point, axis);
    if (!on_axis) return std::nullopt;
    const Ray ray = camera.ray_at(*on_axis);
    if (!crosses_axis(ray, axis)) return std::nullopt;
    const Vec3 across = cross(axis, ray.direction);
    const double along = dot(cross(ray.origin - point, ray.direction), across) / dot(across, across);
    return if_before_eye(camera, point, {axis * along, ray.direction, axis * dot(ray.direction, axis)});
}

/// The offset that stands in for that of a `crossing` below the calm slope. `w` is the camera's.
Vec3 calmed(const Crossing& crossing, Vec3 point, const Plane& w, double grip_slope) {
    const double slope = crossing.slope();
    const Vec3 ahead = normalize(crossing.run);
    // Parallel lines of sight have no horizon, but magnify motion by one over their slope.
    if (w.normal == Vec3{}) return crossing.offset - ahead * (dot(crossing.offset, ahead) * (1 - slope / calm_slope));

    const double from_eye = detail::evaluate(w, point + crossing.offset) / dot(w.normal, crossing.sight);
    const double height = from_eye * length(crossing.sight - crossing.run);
    const double straight = (1 + (calm_slope - slope) / std::min(calm_slope, grip_slope)) / calm_slope;
    return crossing.offset + ahead * (height * (straight - 1 / slope));
}

} // namespace

Result<Drag> Drag::start(bool planar, const Camera& camera, Vec2 cursor, Vec3 point, Vec3 direction) {
    const Result<Vec3> unit = detail::check_grab(cursor, point, "point", direction, planar ? "normal" : "axis");
    if (!unit) return unit.error();

    Drag drag;
    drag.planar_ = planar;
    drag.point_ = point;
    drag.direction_ = *unit;
    drag.update(camera, cursor);
    return drag;
}

Result<Drag> Drag::on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal) {
    return start(true, camera, cursor, point, normal);
}

Result<Drag> Drag::along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis) {
    return start(false, camera, cursor, point, axis);
}

Result<> Drag::set_step(double step) { return detail::assign_step(step_, step); }

Vec3 Drag::update(const Camera& camera, Vec2 cursor) {
    const detail::MaskedTraps masked;
    const std::optional<Crossing> crossing =
        (planar_ ? solve_on_plane : solve_along_axis)(camera, cursor, point_, direction_);
    const bool resumed = !std::exchange(solved_, crossing.has_value());
    if (!crossing) return offset();

    const double slope = crossing->slope();
    if (!grip_) grip_slope_ = slope;
    Vec3 solution = crossing->offset;
    double shallowness = 0; // From 0 at the calm slope to 1 where solutions end.
    if (slope < calm_slope) {
        const Plane w = detail::Projection::of(camera).w;
        solution = calmed(*crossing, point_, w, grip_slope_);
        if (w.normal != Vec3{}) shallowness = (calm_slope - slope) / (calm_slope - least_sine);
    }
    if (!grip_) grip_ = solution;

    // The cursor may come back over the horizon far from where it left. The offset catches up on the way down.
    if (resumed) slip_ = offset_ - (solution - *grip_);
    if (shallowness == 0) slip_ = {};
    offset_ = solution - *grip_ + slip_ * shallowness;
    return offset();
}

Vec3 Drag::offset() const {
    if (step_ == 0) return offset_;
    const auto along = [this](Vec3 axis) { return axis * detail::stepped(dot(offset_, axis), step_); };
    if (!planar_) return along(direction_);

    Vec3 flattest;
    flattest[detail::largest_axis(-detail::abs(direction_))] = 1;
    const Vec3 across = normalize(cross(direction_, flattest));
    return along(across) + along(cross(across, direction_));
}

} // namespace pickray
