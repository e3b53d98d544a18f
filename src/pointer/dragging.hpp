#pragma once

// What the drags and the gizmo share.

#include <pickray/camera.hpp>
#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <optional>
#include <string_view>

namespace pickray::detail {

/// Refuses a grab that is not finite or whose direction has no length. Otherwise gives that direction at unit length.
Result<Vec3> check_grab(Vec2 cursor, Vec3 point, std::string_view point_name, Vec3 direction,
                        std::string_view direction_name);

/// Refuses a number that is negative or not finite.
Result<> check_not_negative(double value, std::string_view name);

/// Sets `step` to `value`, unless that is refused.
Result<> assign_step(double& step, double value);

/// The multiple of `step` that is nearest to `value`, or for a step of zero `value` itself.
double stepped(double value, double step);

/// How the world looks just around one point.
struct PivotView {
    Vec2 cursor;    ///< Over the point.
    Vec3 right;     ///< The motion at the point's depth that moves its cursor by (1, 0).
    Vec3 down;      ///< The same for (0, 1).
    Vec3 to_viewer; ///< Back along the line of sight, of unit length.
    Vec3 x_rate;    ///< The gradient of the cursor's x.
    Vec3 y_rate;

    /// Nothing at or behind a perspective camera's eye.
    static std::optional<PivotView> of(const Camera& camera, Vec3 point);

    /// How the cursor begins to move as the point moves by `motion`.
    [[nodiscard]] Vec2 on_screen(Vec3 motion) const { return {dot(x_rate, motion), dot(y_rate, motion)}; }
    /// The world's length of one cursor unit.
    [[nodiscard]] double unit_length() const { return length(down); }
};

} // namespace pickray::detail
