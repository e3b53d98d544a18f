#pragma once

#include "simd/baseline.hpp"

#include <pickray/shapes.hpp>

#include <array>
#include <limits>

namespace pickray::detail {

inline constexpr float float_infinity = std::numeric_limits<float>::infinity();

using Float3 = std::array<float, 3>;

inline Vec3 widen(const Float3& point) { return {point[0], point[1], point[2]}; }

inline Float3 point_of(F4 value) {
    const std::array<float, 4> lanes = lanes_of(value);
    return {lanes[0], lanes[1], lanes[2]};
}

/// Bounds in mesh space, in the first three lanes. The default is empty.
struct FloatBox {
    F4 lower = F4::all(float_infinity);
    F4 upper = F4::all(-float_infinity);

    void grow(const FloatBox& other) {
        lower = min(lower, other.lower);
        upper = max(upper, other.upper);
    }
    void grow(F4 point) { grow({point, point}); }

    [[nodiscard]] bool empty() const { return (at_most(lower, upper) & 1) == 0; }
    [[nodiscard]] Box widened() const { return {widen(point_of(lower)), widen(point_of(upper))}; }
};

/// What builders sort a primitive by: twice its centre, and in the fourth lane its longest side, so that large
/// primitives can be set apart from the small ones whose bounds they would swell.
inline F4 sort_key(const FloatBox& box) {
    const F4 size = box.upper - box.lower;
    const F4 longest = max(max(size.spread<0>(), size.spread<1>()), size.spread<2>());
    return box.lower + box.upper + longest * F4::of(0, 0, 0, 1);
}

} // namespace pickray::detail
