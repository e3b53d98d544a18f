#pragma once

#include <pickray/camera.hpp>
#include <pickray/export.hpp>
#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <optional>

namespace pickray {

/// Turns a cursor's motion into motion on a plane or along an axis, in world space.
///
/// There is no solution where the cursor passes the plane's horizon or the axis's vanishing point, or where the line of
/// sight is within half a degree of the plane or axis. The offset then holds still.
class PICKRAY_API Drag {
public:
    /// `cursor` is where the button went down, and `point` is on the plane or axis: the hit's position, or a gizmo's
    /// origin. The two need not line up; the offset starts at zero, at the first cursor that has a solution.
    /// Refuses what is not finite, and a `normal` or `axis` of no length.
    static Result<Drag> on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal);
    static Result<Drag> along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis);

    /// Follows `cursor`, which may be outside the viewport, and returns `offset()`. The camera may have moved.
    Vec3 update(const Camera& camera, Vec2 cursor);

    /// The whole motion so far. Add it to where the object was at the start.
    [[nodiscard]] Vec3 offset() const { return offset_; }

    /// Whether the last cursor had a solution.
    [[nodiscard]] bool solved() const { return solved_; }

private:
    using Solver = std::optional<Vec3> (*)(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 direction);

    Drag() = default;
    static Result<Drag> start(Solver solver, const Camera& camera, Vec2 cursor, Vec3 point, Vec3 direction,
                              const char* direction_name);

    Solver solver_ = nullptr;
    Vec3 point_;
    Vec3 direction_;
    std::optional<Vec3> grip_; // The first solution, from `point_`.
    Vec3 offset_;
    bool solved_ = false;
};

} // namespace pickray
