#include <pickray/drag.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"
#include "pointer/dragging.hpp"
#include "simd/masked_traps.hpp"

#include <algorithm>
#include <cmath>

namespace pickray {
namespace {

/// The sine of 15 degrees. A flatter ellipse turns too unevenly to be followed round.
constexpr double rolling_sine = 0.25881904510252074;
/// In radii of the ring.
constexpr double hub_radius = 0.25;

double wedge(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// The angle that the segment from `a` to `b` sweeps about the origin, each part of it within the hub weighted by the
/// square of its share of the hub's radius. So a pass by the centre fades from half a turn to none, with no jump.
double swept_angle(Vec2 a, Vec2 b) {
    const auto angle = [](Vec2 from, Vec2 to) { return std::atan2(wedge(from, to), dot(from, to)); };
    const Vec2 way = b - a;
    const double squared = dot(way, way);
    if (squared == 0) return 0;
    const double nearest = -dot(a, way) / squared;
    const Vec2 foot = a + way * nearest;
    const double inside = hub_radius * hub_radius - dot(foot, foot);
    if (inside <= 0) return angle(a, b);

    const double half = std::sqrt(inside / squared);
    const Vec2 entry = a + way * std::clamp(nearest - half, 0.0, 1.0);
    const Vec2 exit = b - way * std::clamp(1 - nearest - half, 0.0, 1.0);
    return angle(a, entry) + wedge(entry, exit) / (hub_radius * hub_radius) + angle(exit, b);
}

/// The spoke that is drawn towards `offset` on the screen, in a basis of the ring's plane. Lines through the pivot stay
/// lines under perspective, so the derivative at the pivot gives the direction exactly, and knows no horizon.
std::optional<Vec2> spoke_towards(const detail::PivotView& view, Vec3 axis, Vec2 offset) {
    const Vec3 first = detail::perpendicular(axis) * view.unit_length();
    const Vec2 u = view.on_screen(first);
    const Vec2 v = view.on_screen(cross(axis, first));
    const double area = wedge(u, v);
    if (!(std::abs(area) > 0.01)) return std::nullopt; // The camera has since moved into the plane.
    return Vec2{wedge(offset, v), wedge(u, offset)} / area;
}

} // namespace

Result<RotateDrag> RotateDrag::about_axis(const Camera& camera, Vec2 cursor, Vec3 pivot, Vec3 axis, double radius) {
    const Result<Vec3> unit = detail::check_grab(cursor, pivot, "pivot", axis, "axis");
    if (!unit) return unit.error();
    if (Result<> valid = detail::check_positive(radius, "radius"); !valid) return valid.error();

    RotateDrag drag;
    drag.pivot_ = pivot;
    drag.axis_ = *unit;
    drag.radius_ = radius;
    drag.update(camera, cursor);
    return drag;
}

Result<> RotateDrag::set_step(double step) { return detail::assign_step(step_, step); }

double RotateDrag::update(const Camera& camera, Vec2 cursor) {
    const detail::MaskedTraps masked;
    solved_ = false;
    const std::optional<detail::PivotView> view = detail::PivotView::of(camera, pivot_);
    if (!view) return angle();
    if (!last_ && std::abs(dot(view->to_viewer, axis_)) < rolling_sine) {
        const Vec2 way = view->on_screen(cross(axis_, view->to_viewer));
        roll_ = way / length(way);
    }

    const Vec2 offset = (cursor - view->cursor) / radius_;
    const std::optional<Vec2> now = roll_ ? offset : spoke_towards(*view, axis_, offset);
    if (!now) return angle();
    const Vec2 before = last_.value_or(*now);
    const double turn = roll_ ? dot(*now - before, *roll_) : swept_angle(before, *now);
    if (!std::isfinite(turn)) return angle();

    angle_ += turn;
    last_ = now;
    solved_ = true;
    return angle();
}

double RotateDrag::angle() const { return detail::stepped(angle_, step_); }

} // namespace pickray
