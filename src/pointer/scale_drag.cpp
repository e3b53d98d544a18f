#include <pickray/drag.hpp>

#include "math/errors.hpp"
#include "pointer/dragging.hpp"
#include "simd/masked_traps.hpp"

#include <algorithm>
#include <cmath>

namespace pickray {
namespace {

constexpr double least_factor = 0.01;
/// A grab nearer to the pivot than this share of the radius is too short a lever.
constexpr double least_lever = 0.25;

} // namespace

Result<ScaleDrag> ScaleDrag::along_axis(const Camera& camera, Vec2 cursor, Vec3 pivot, Vec3 axis, double radius) {
    if (Result<Vec3> valid = detail::check_grab(cursor, pivot, "pivot", axis, "axis"); !valid) return valid.error();
    if (Result<> valid = detail::check_positive(radius, "radius"); !valid) return valid.error();
    ScaleDrag drag(*Drag::along_axis(camera, cursor, pivot, axis), radius);
    drag.update(camera, cursor);
    return drag;
}

Result<ScaleDrag> ScaleDrag::uniform(const Camera& camera, Vec2 cursor, Vec3 pivot, double radius) {
    const detail::MaskedTraps masked;
    if (Result<> valid = detail::check_finite(pivot, "pivot"); !valid) return valid.error();
    const std::optional<detail::PivotView> view = detail::PivotView::of(camera, pivot);
    if (!view) return detail::refuse(ErrorCode::invalid_argument, "pivot ", pivot, " is not in front of the eye");

    const Vec2 offset = cursor - view->cursor;
    const Vec2 way = length(offset) >= least_lever * radius ? offset : Vec2{1, -1};
    return along_axis(camera, cursor, pivot, view->right * way.x + view->down * way.y, radius);
}

Result<> ScaleDrag::set_step(double step) { return detail::assign_step(step_, step); }

double ScaleDrag::update(const Camera& camera, Vec2 cursor) {
    const detail::MaskedTraps masked;
    slide_.update(camera, cursor);
    if (lever_ == 0 && slide_.grip_) {
        if (const std::optional<detail::PivotView> view = detail::PivotView::of(camera, slide_.point_)) {
            const double grip = dot(*slide_.grip_, slide_.direction_);
            const double handle = radius_ * view->unit_length();
            lever_ = std::abs(grip) >= least_lever * handle ? grip : handle;
        }
    }
    return factor();
}

double ScaleDrag::factor() const {
    if (lever_ == 0) return 1;
    const double growth = std::max(dot(slide_.offset(), slide_.direction_) / lever_, least_factor - 1);
    const double rounded = detail::stepped(growth, step_);
    return std::max(1 + (rounded < least_factor - 1 - 1e-12 ? rounded + step_ : rounded), least_factor);
}

} // namespace pickray
