#pragma once

#include "bvh/tree.hpp"
#include "bvh/volume.hpp"
#include "shapes/object.hpp"

// Planes of world space against the boxes of an object's tree, in float. They only ever let too much through.
namespace pickray::detail {

/// A node's boxes. Those of unused lanes are made finite, so that no arithmetic on them traps.
struct NodeBoxes {
    PICKRAY_INLINE NodeBoxes(const Node& node, float extent)
        : lanes(less_equal(F8::load(node.sides[0].data()), F8::load(node.sides[3].data()))) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sides[axis] = min(F8::load(node.sides[axis].data()), F8::splat(extent));
            sides[axis + 3] = max(F8::load(node.sides[axis + 3].data()), F8::splat(-extent));
        }
        size = max(F8::splat(0) - min(min(sides[0], sides[1]), sides[2]), max(max(sides[3], sides[4]), sides[5]));
    }

    /// No less than the highest value that a linear function has in each.
    [[nodiscard]] PICKRAY_INLINE F8 highest(const BoundedPlaneF& plane) const {
        const auto term = [&](std::size_t axis) {
            return sides[plane.terms[axis] > 0 ? axis + 3 : axis] * F8::splat(plane.terms[axis]);
        };
        return term(0) + term(1) + term(2) + (size * F8::splat(plane.slope) + F8::splat(plane.terms[3] + plane.error));
    }

    [[nodiscard]] PICKRAY_INLINE unsigned reach_into(const BoundedPlaneF& plane) const {
        return less_equal(F8::splat(0), highest(plane));
    }

    unsigned lanes; ///< A bit for each that is used.
    std::array<F8, 6> sides;
    F8 size; ///< The largest coordinate of each.
};

/// A world-space plane for the points of an object.
class LocalPlane {
public:
    LocalPlane(const Plane& world, const Object& object)
        : extent_(std::max(object.extent(), 1e-30)), bounded_(BoundedPlane::of(world, object.to_world, extent_)) {}

    /// Its value is never larger on the object.
    [[nodiscard]] double size() const { return std::max(bounded_.size(extent_), 1e-200); }

    /// Divided by `unit`, which is at least `size`, so that it neither overflows nor vanishes.
    [[nodiscard]] BoundedPlaneF over(double unit) const { return bounded_.to_float(1 / unit); }
    [[nodiscard]] BoundedPlaneF in_float() const { return over(size()); }

private:
    double extent_;
    BoundedPlane bounded_;
};

} // namespace pickray::detail
