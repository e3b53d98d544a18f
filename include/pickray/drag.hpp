#pragma once

#include <pickray/camera.hpp>
#include <pickray/export.hpp>
#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <optional>

namespace pickray {

/// Turns a cursor's motion into motion on a plane or along an axis, in world space.
///
/// Where the line of sight is within five degrees of the plane or axis, the motion stops gathering speed, and so lags
/// the cursor. There is no solution within half a degree, or where the cursor passes the plane's horizon or the axis's
/// vanishing point. The offset then holds still.
class PICKRAY_API Drag {
public:
    /// `cursor` is where the button went down, and `point` is on the plane or axis: the hit's position, or a gizmo's
    /// origin. The two need not line up; the offset starts at zero, at the first cursor that has a solution.
    /// Refuses what is not finite, and a `normal` or `axis` of no length.
    static Result<Drag> on_plane(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 normal);
    static Result<Drag> along_axis(const Camera& camera, Vec2 cursor, Vec3 point, Vec3 axis);

    /// Rounds the offset to multiples of `step` world units, or with zero does not. On a plane, the grid runs along the
    /// world axis that lies most nearly in it. Refuses what is negative or not finite.
    Result<> set_step(double step);

    /// Follows `cursor`, which may be outside the viewport, and returns `offset()`. The camera may have moved.
    Vec3 update(const Camera& camera, Vec2 cursor);

    /// The whole motion so far. Add it to where the object was at the start.
    [[nodiscard]] Vec3 offset() const;

    /// Whether the last cursor had a solution.
    [[nodiscard]] bool solved() const { return solved_; }

private:
    friend class ScaleDrag;

    Drag() = default;
    static Result<Drag> start(bool planar, const Camera& camera, Vec2 cursor, Vec3 point, Vec3 direction);

    bool planar_ = false;
    Vec3 point_;
    Vec3 direction_;
    std::optional<Vec3> grip_; // The first solution, from `point_`.
    double grip_slope_ = 0;    // Of the line of sight there, against the plane or axis.
    Vec3 slip_;                // What the cursor did while there was no solution, and is yet to be made up.
    Vec3 offset_;              // Before rounding.
    double step_ = 0;
    bool solved_ = false;
};

/// Turns a cursor's motion into a turn about an axis, through any number of revolutions.
///
/// The grabbed spoke keeps pointing at the cursor, except within a quarter of `radius` from the pivot, where it slows
/// down. A ring that is first seen within 15 degrees of edge on is rolled instead: its near side follows the cursor.
class PICKRAY_API RotateDrag {
public:
    /// `cursor` is where the button went down, and `radius` is the ring's as it is drawn, in cursor units.
    /// Refuses what is not finite, an `axis` of no length, and a `radius` that is not above zero.
    static Result<RotateDrag> about_axis(const Camera& camera, Vec2 cursor, Vec3 pivot, Vec3 axis, double radius = 80);

    /// Rounds the angle to multiples of `step` radians, or with zero does not. Refuses what is negative or not finite.
    Result<> set_step(double step);

    /// Follows `cursor`, which may be outside the viewport, and returns `angle()`. The camera may have moved.
    double update(const Camera& camera, Vec2 cursor);

    /// The whole turn so far, in radians, as `rotation(axis, angle)` takes it.
    [[nodiscard]] double angle() const;

    /// Whether the last cursor had a solution. There is none while the pivot is behind the eye.
    [[nodiscard]] bool solved() const { return solved_; }

private:
    RotateDrag() = default;

    Vec3 pivot_;
    Vec3 axis_;
    double radius_ = 0;
    std::optional<Vec2> roll_; // The way that the near side of an edge-on ring runs on the screen.
    std::optional<Vec2> last_; // The last solution, from the pivot, in radii.
    double angle_ = 0;         // Before rounding.
    double step_ = 0;
    bool solved_ = false;
};

/// Turns a cursor's motion into a factor of scale about a pivot.
///
/// The grabbed place follows the cursor. A grab within a quarter of `radius` from the pivot acts as one at `radius`.
/// The factor never falls below 0.01, so nothing is flattened or mirrored.
class PICKRAY_API ScaleDrag {
public:
    /// `cursor` is where the button went down, and `radius` is the handle's length, in cursor units.
    /// Refuses what is not finite, an `axis` of no length, and a `radius` that is not above zero.
    static Result<ScaleDrag> along_axis(const Camera& camera, Vec2 cursor, Vec3 pivot, Vec3 axis, double radius = 80);
    /// Grows as the cursor leaves the pivot, or after a grab at the pivot as it goes up or to the right.
    /// Also refuses a pivot that is behind the eye.
    static Result<ScaleDrag> uniform(const Camera& camera, Vec2 cursor, Vec3 pivot, double radius = 80);

    /// Rounds the factor to 1 plus a multiple of `step`, or with zero does not. Refuses what is negative or not finite.
    Result<> set_step(double step);

    /// Follows `cursor`, which may be outside the viewport, and returns `factor()`. The camera may have moved.
    double update(const Camera& camera, Vec2 cursor);

    /// The whole factor so far, from 1.
    [[nodiscard]] double factor() const;

    /// Whether the last cursor had a solution, as for `Drag::along_axis`.
    [[nodiscard]] bool solved() const { return slide_.solved(); }

private:
    ScaleDrag(const Drag& slide, double radius) : slide_(slide), radius_(radius) {}

    Drag slide_;
    double radius_ = 0;
    double lever_ = 0; // The motion along the axis that adds 1; zero until there is a solution.
    double step_ = 0;
};

} // namespace pickray
