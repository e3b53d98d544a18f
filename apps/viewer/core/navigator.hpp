#pragma once

#include "common/view.hpp"
#include "core/input.hpp"

#include <pickray/io/model.hpp>

#include <utility>

namespace pickray::viewer {

/// With the front where `pickray` takes it to be, or mirrored from there.
[[nodiscard]] io::Axes axes_for(Vec3 up, bool left_handed = false);

/// The part of the window in which things are framed.
struct Opening {
    double aspect = 1;  ///< Of the whole window.
    double covered = 0; ///< The share of its width, from the left, that is not part of it.
};

/// Where the viewer looks from, and the ways to change that. Points are in world space and motions in cursor units.
class Navigator {
public:
    /// As `pickray` looks at `bounds` with the same flags. --near and --far stay for as long as this does.
    static Result<Navigator> create(const app::CameraFlags& flags, const Box& bounds);
    /// At the front of `bounds`, a little from the right and above, upright and unmirrored.
    static Result<Navigator> facing(const io::Axes& axes, const Box& bounds, app::Size size,
                                    std::optional<double> fov_y = {});

    /// With the surface's size, and near and far planes around `bounds`.
    [[nodiscard]] app::View view_of(const Surface& surface, const Box& bounds) const;
    /// Of that view, and looking down -z in either handedness. Refuses an empty surface.
    Result<Camera> camera(const Surface& surface, const Box& bounds) const;

    /// Applies `warp` after the projection, until the view is first changed.
    void set_warp(const Mat4& warp) { warp_ = {warp, view_}; }
    [[nodiscard]] bool is_warped() const;
    /// Orbits about the up of `axes` from now on, if the view as it is fits them.
    void take_axes(const io::Axes& axes);

    [[nodiscard]] std::optional<double> fixed_near() const { return fixed_near_; }
    [[nodiscard]] std::optional<double> fixed_far() const { return fixed_far_; }
    [[nodiscard]] const app::View& view() const { return view_; }
    [[nodiscard]] Vec3 forward() const { return normalize(view_.target - view_.eye); }
    [[nodiscard]] const io::Axes& axes() const { return axes_; }
    /// What the view orbits about. It is the top of the screen too, but from straight above or below.
    [[nodiscard]] Vec3 up() const { return axes_.up; }
    /// The direction to the right of someone who sees the front.
    [[nodiscard]] Vec3 side() const { return cross(axes_.up, axes_.front) * hand(); }
    /// How far `direction` runs to the right of the screen, to its top, and to the eye.
    [[nodiscard]] Vec3 to_screen_axes(Vec3 direction) const;
    /// What is in the middle of `opening`, at the target's depth.
    [[nodiscard]] Vec3 middle(const Opening& opening) const;
    /// The height of the view at `point`'s depth, in world units.
    [[nodiscard]] double height_at(Vec3 point) const;

    /// Turns about `pivot`, which keeps its place on screen. The view never tips over the pole.
    void orbit(Vec3 pivot, Vec2 motion);
    /// Slides so that `grabbed` moves on screen by `motion`, given as a fraction of the view's height.
    void pan(Vec3 grabbed, Vec2 motion);
    /// Nears `point`, which keeps its place on screen; a `factor` under 1 is closer.
    void zoom(Vec3 point, double factor);
    /// Brings all of `box` into `opening` from the same direction. With a `margin` of 1 it may touch the edge.
    void frame(const Box& box, const Opening& opening, double margin = 1.2);
    /// Turns about `pivot` until the eye is towards `direction`. The view is then orthographic until the next orbit.
    void look_from(Vec3 direction, Vec3 pivot);
    /// Mirrors the picture, or ceases to. The eye stays.
    void set_left_handed(bool left_handed) { view_.left_handed = axes_.left_handed = left_handed; }
    /// What lies at the target keeps its size.
    void set_orthographic(bool orthographic);

private:
    Navigator() = default;

    [[nodiscard]] double hand() const { return axes_.left_handed ? -1 : 1; }
    /// Of the screen.
    [[nodiscard]] Vec3 right() const { return normalize(cross(forward(), view_.up)) * hand(); }
    [[nodiscard]] Vec3 top() const { return cross(right(), forward()) * hand(); }
    void focus_on(Vec3 point);

    app::View view_;
    io::Axes axes_;
    bool lent_orthographic_ = false; ///< By `look_from`.
    std::optional<double> fixed_near_;
    std::optional<double> fixed_far_;
    std::optional<std::pair<Mat4, app::View>> warp_; ///< With the view that it is for.
};

} // namespace pickray::viewer
