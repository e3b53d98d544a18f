#pragma once

#include "math/affine.hpp"

#include <pickray/camera.hpp>

#include <array>

namespace pickray::detail {

/// A rectangle of the window, in cursor units.
struct Rect {
    Vec2 lower;
    Vec2 upper;

    [[nodiscard]] bool empty() const { return !(lower.x <= upper.x && lower.y <= upper.y); }

    [[nodiscard]] Rect overlap(const Rect& other) const {
        return {{std::max(lower.x, other.lower.x), std::max(lower.y, other.lower.y)},
                {std::min(upper.x, other.upper.x), std::min(upper.y, other.upper.y)}};
    }
};

/// A camera as linear functions of a point, so that things can be clipped before they are divided by w. The cursor
/// over a point is (x / w, y / w), and w is positive wherever the point is between the near and far planes.
struct Screen {
    Plane x;
    Plane y;
    Plane w;
    Plane near_plane; ///< Not negative from the near plane on.
    Plane far_plane;  ///< Not negative up to the far plane.
    Rect viewport;

    /// For points in world space.
    static Screen of(const Camera& camera);

    /// For points that `transform` takes to this screen's space.
    [[nodiscard]] Screen before(const Affine& transform) const;

    /// The six planes that keep what is seen in `rect`: its four sides, then near and far.
    [[nodiscard]] std::array<Plane, 6> frustum(const Rect& rect) const;
};

/// `plane` for points that `transform` takes to its space.
inline Plane pull_back(const Plane& plane, const Affine& transform) {
    return {transform.pull_back(plane.normal), evaluate(plane, transform.offset)};
}

} // namespace pickray::detail
