#pragma once

#include "math/numbers.hpp"

#include <array>
#include <span>

// The places of simple figures that are nearest to the origin.
namespace pickray::detail {

struct NearestPlace {
    double distance = 0;
    Vec3 weights; ///< Of the figure's corners.
};

/// On a point, a segment or a triangle, which need have no area. Triangles that share the nearest edge or corner give
/// the very same distance.
NearestPlace nearest_to_origin(std::span<const Vec3> corners);

/// The sum of up to three corners by their weights. A coordinate that they all share stays exact.
inline Vec3 weighted_mean(std::span<const Vec3> corners, Vec3 weights) {
    const Vec3 heaviest = corners[largest_axis(weights)];
    Vec3 shift;
    for (std::size_t i = 0; i < corners.size(); ++i) shift = shift + (corners[i] - heaviest) * weights[i];
    return heaviest + shift;
}

enum class Extreme { nearest, farthest };

/// An ellipse or an ellipsoid is `center` plus its two or three `axes` weighted by a unit vector. The axes may be skew,
/// parallel or zero. This gives the weights at every local `extreme` of the distance, which has at most two, or at some
/// of them where there is a whole curve. The second may be another place, or not finite.
std::array<Vec3, 2> ellipsoid_extremes(std::span<const Vec3> axes, Vec3 center, Extreme extreme);

} // namespace pickray::detail
