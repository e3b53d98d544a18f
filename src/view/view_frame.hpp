#pragma once

#include "view/screen.hpp"

#include <pickray/object.hpp>

#include <optional>

namespace pickray::detail {

/// The most that `growth` is in a box, and not negative.
inline double growth_in(const Plane& growth, const Box& box) {
    return std::clamp(evaluate(growth, box.center()) + dot(abs(growth.normal), box.size()) * 0.5, 0.0, 1e101);
}

/// The screen's axes and units in world space, by which a camera places billboards and pixel-sized objects. They come
/// from what the camera draws where, so no convention has a case of its own.
struct ViewFrame {
    explicit ViewFrame(const Camera& camera);

    /// The transform with which an object of this style is drawn. Nothing if it is pixel-sized and has no size, with
    /// its origin at or behind the eye.
    [[nodiscard]] std::optional<Affine> place(const Affine& transform, const DrawStyle& style) const;

    /// In world units for each unit of w: how far from a point something can be drawn that reaches `pixel_reach` from
    /// it when it is pixel-sized, and then `half_width` more on the screen.
    [[nodiscard]] double spread(double pixel_reach, double half_width) const;

    /// That distance itself, as a function of the point.
    [[nodiscard]] Plane growth(double spread) const;

    /// `box`, grown by the most `growth` that any of its points has.
    [[nodiscard]] Box grown(const Box& box, double spread) const {
        return expanded(box, growth_in(growth(spread), box));
    }

    Projection screen;
    /// Unit vectors at right angles: two in the image plane, and one to the viewer.
    Vec3 right;
    Vec3 up;
    Vec3 back;
    Vec2 unit_size; ///< Of a cursor unit along `right` and `up`, where w is one.
};

} // namespace pickray::detail
