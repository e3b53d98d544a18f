#pragma once

// What the oracle's triangle and shape tests have in common.

#include "oracle/crossings.hpp"

#include <optional>

namespace oracle {

/// A whole line, met by one object.
struct Probe {
    Point origin;
    Point direction; ///< Of unit length.
    double blur = 0; ///< How far, in world units, rounding may move the line and the object against each other.
};

/// Each gives both sides, at any distance, and fills in all of a hit but its object, user data and position.
std::vector<Crossing> cross_triangles(const Object& object, const Probe& probe);
std::vector<Crossing> cross_shape(const Object& object, const Probe& probe);

/// The discs or strokes of a wide object that cover `cursor`, cut by the near, far and clip planes. It fills in all of
/// a hit but its object and user data.
std::vector<Crossing> cross_strokes(const Object& object, const pr::Camera& camera, pr::Vec2 cursor,
                                    const pr::Filter& filter, double blur);

/// Takes the cube from -1 to 1 to a box of either kind. Nothing for another shape.
std::optional<Affine> box_frame(const Object& object);

} // namespace oracle
