#pragma once

#include "math/affine.hpp"

#include <pickray/camera.hpp>

#include <array>

namespace pickray::detail {

/// What a depth range stands for: clip-space z over w at each plane.
struct DepthEnds {
    double at_near = 0;
    double at_far = 1;
    const char* name = "zero_to_one";
};

constexpr DepthEnds depth_ends(DepthRange depth) {
    switch (depth) {
    case DepthRange::zero_to_one: break;
    case DepthRange::minus_one_to_one: return {-1, 1, "minus_one_to_one"};
    case DepthRange::one_to_zero: return {1, 0, "one_to_zero"};
    case DepthRange::one_to_minus_one: return {1, -1, "one_to_minus_one"};
    }
    return {};
}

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
struct Projection {
    Plane x;
    Plane y;
    Plane w;
    Plane near_plane; ///< Not negative from the near plane on.
    Plane far_plane;  ///< Not negative up to the far plane.
    Rect viewport;

    /// For points in world space.
    static Projection of(const Camera& camera);

    /// For points that `transform` takes to this screen's space.
    [[nodiscard]] Projection before(const Affine& transform) const;

    /// The same, with `cursor` as the screen's origin.
    [[nodiscard]] Projection centered_on(Vec2 cursor) const;

    /// The six planes that keep what is seen in `rect`: its four sides, then near and far.
    [[nodiscard]] std::array<Plane, 6> frustum(const Rect& rect) const;
};

/// `point` is between the near and far planes.
inline Vec2 project(const Projection& screen, Vec3 point) {
    return Vec2{evaluate(screen.x, point), evaluate(screen.y, point)} / evaluate(screen.w, point);
}

/// In cursor units. Places that are nearer than this are as one.
inline constexpr double pixel_epsilon = 0x1p-20;

/// A segment between the near and far planes, measured in shares of its length on a screen centred on the cursor.
class ScreenSegment {
public:
    ScreenSegment(const Projection& screen, Vec3 from, Vec3 to);

    /// The share that is nearest the cursor. Seen end-on, that of the nearer end.
    [[nodiscard]] double nearest() const { return nearest_; }
    [[nodiscard]] double pixel_length() const { return length(ends_[1].offset - ends_[0].offset); }
    [[nodiscard]] Vec3 point(double share) const;

private:
    struct End {
        Vec3 point;
        Vec2 offset;
        double w = 1;
    };

    std::array<End, 2> ends_;
    double nearest_;
};

} // namespace pickray::detail
