#pragma once

#include "common/view.hpp"
#include "core/input.hpp"

namespace pickray::viewer {

/// Where the viewer looks from, and the ways to change that. Points are in world space and motions in cursor units.
class Navigator {
public:
    /// As `pickray` looks at `bounds` with the same flags. --near and --far stay for as long as this does.
    static Result<Navigator> create(const app::CameraFlags& flags, const Box& bounds);

    /// With near and far planes around `bounds`. Refuses an empty surface.
    Result<Camera> camera(const Surface& surface, const Box& bounds) const;

    [[nodiscard]] const app::View& view() const { return view_; }
    [[nodiscard]] Vec3 forward() const { return normalize(view_.target - view_.eye); }
    [[nodiscard]] Vec3 up() const { return normalize(view_.up); }
    /// The height of the view at `point`'s depth, in world units.
    [[nodiscard]] double height_at(Vec3 point) const;

    /// Turns about `pivot`, which keeps its place on screen. The view never tips over the pole.
    void orbit(Vec3 pivot, Vec2 motion);
    /// Slides so that `grabbed` moves on screen by `motion`, given as a fraction of the view's height.
    void pan(Vec3 grabbed, Vec2 motion);
    /// Nears `point`, which keeps its place on screen; a `factor` under 1 is closer.
    void zoom(Vec3 point, double factor);
    /// Brings all of `box` into view from the same direction.
    void frame(const Box& box, double aspect);
    /// What lies at the target keeps its size.
    void set_orthographic(bool orthographic);

private:
    Navigator() = default;

    [[nodiscard]] Vec3 right() const { return normalize(cross(forward(), view_.up)); }
    void focus_on(Vec3 point);

    app::View view_;
    std::optional<double> fixed_near_;
    std::optional<double> fixed_far_;
};

} // namespace pickray::viewer
