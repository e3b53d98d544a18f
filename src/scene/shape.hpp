#pragma once

#include "math/affine.hpp"

#include <pickray/result.hpp>

#include <variant>

namespace pickray::detail {

/// A sphere, box or capsule of a scene.
struct Shape {
    /// About the origin, so that a shape given far from it keeps its digits.
    std::variant<Sphere, Box, Capsule> solid;
    Affine placement; ///< From the solid's space to the object's.

    /// Each refuses what is not finite or has a negative size.
    static Result<Shape> from(const Sphere& sphere);
    static Result<Shape> from(const Box& box);
    static Result<Shape> from(const OrientedBox& box);
    static Result<Shape> from(const Capsule& capsule);

    /// The least bounds of the solid after `transform`.
    [[nodiscard]] Box bounds(const Affine& transform) const;

    /// No coordinate of the solid is larger.
    [[nodiscard]] double reach() const { return magnitude(bounds({})); }
};

} // namespace pickray::detail
