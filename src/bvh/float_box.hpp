#pragma once

#include "simd/baseline.hpp"

#include <pickray/shapes.hpp>

#include <array>
#include <limits>

namespace pickray::detail {

inline constexpr float float_infinity = std::numeric_limits<float>::infinity();

using Float3 = std::array<float, 3>;

inline Vec3 to_double(const Float3& point) { return {point[0], point[1], point[2]}; }

inline Float3 to_float3(Vec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

inline Float3 point_of(F4 value) {
    const std::array<float, 4> lanes = lanes_of(value);
    return {lanes[0], lanes[1], lanes[2]};
}

/// Bounds in mesh space, in the first three lanes. The default is empty.
struct FloatBox {
    F4 lower = F4::splat(float_infinity);
    F4 upper = F4::splat(-float_infinity);

    void grow(const FloatBox& other) {
        lower = min(lower, other.lower);
        upper = max(upper, other.upper);
    }
    void grow(F4 point) { grow({point, point}); }

    [[nodiscard]] bool empty() const { return (less_equal(lower, upper) & 1) == 0; }
    [[nodiscard]] Box as_double() const { return {to_double(point_of(lower)), to_double(point_of(upper))}; }
};

/// In every lane.
inline F4 longest_side(const FloatBox& box) {
    const F4 size = box.upper - box.lower;
    return max(max(size.broadcast<0>(), size.broadcast<1>()), size.broadcast<2>());
}

/// What builders sort a primitive by: twice its centre, and in the fourth lane its longest side, so that large
/// primitives can be set apart from the small ones whose bounds they would swell.
inline F4 sort_key(const FloatBox& box) { return box.lower + box.upper + longest_side(box) * F4::of(0, 0, 0, 1); }

} // namespace pickray::detail
