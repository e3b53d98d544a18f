#include "pointer/dragging.hpp"

#include "math/errors.hpp"
#include "math/numbers.hpp"
#include "view/screen.hpp"

#include <cmath>

namespace pickray::detail {

Result<Vec3> check_grab(Vec2 cursor, Vec3 point, std::string_view point_name, Vec3 direction,
                        std::string_view direction_name) {
    if (!is_finite(cursor)) return refuse(ErrorCode::not_finite, "cursor is not finite ", cursor);
    if (Result<> valid = check_finite(point, point_name); !valid) return valid.error();
    if (Result<> valid = check_finite(direction, direction_name); !valid) return valid.error();
    if (const std::optional<Vec3> result = unit(direction)) return *result;
    return refuse(ErrorCode::invalid_argument, direction_name, " has no length");
}

Result<> check_not_negative(double value, std::string_view name) {
    if (std::isfinite(value) && value >= 0) return {};
    return refuse(std::isfinite(value) ? ErrorCode::invalid_argument : ErrorCode::not_finite, name,
                  " must be finite and zero or more, but is ", value);
}

Result<> assign_step(double& step, double value) {
    if (Result<> valid = check_not_negative(value, "step"); !valid) return valid;
    step = value;
    return {};
}

double stepped(double value, double step) {
    // A step below the value's own rounding changes nothing, and dividing by it might overflow.
    if (step <= std::abs(value) * double_roundoff) return value;
    return std::round(value / step) * step + 0.0; // The sum has no negative zero.
}

std::optional<PivotView> PivotView::of(const Camera& camera, Vec3 point) {
    const std::optional<Vec2> cursor = camera.cursor_at(point);
    if (!cursor) return std::nullopt;
    const Projection screen = Projection::of(camera);
    const double w = evaluate(screen.w, point);
    if (!(w > 0)) return std::nullopt;
    const Vec3 x_rate = (screen.x.normal - screen.w.normal * cursor->x) / w;
    const Vec3 y_rate = (screen.y.normal - screen.w.normal * cursor->y) / w;

    const Vec3 sight = camera.ray_at(*cursor).direction;
    const Vec3 depth = unit(screen.w.normal).value_or(sight);
    const double volume = dot(x_rate, cross(y_rate, depth));
    const Vec3 right = cross(y_rate, depth) / volume;
    const Vec3 down = cross(depth, x_rate) / volume;
    if (!unit(right) || !unit(down) || !unit(sight)) return std::nullopt;
    return PivotView{*cursor, right, down, -sight, x_rate, y_rate};
}

} // namespace pickray::detail
