#pragma once

#include "base/assert.hpp"

#include <pickray/matrix.hpp>
#include <pickray/shapes.hpp>
#include <pickray/vector.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

namespace pickray::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The largest relative error of one rounded operation.
inline constexpr double double_roundoff = 0x1p-53;
inline constexpr double float_roundoff = 0x1p-24;

// Zero times a finite number is zero, and times any other is NaN.
inline bool is_finite(Vec2 v) { return v.x * 0 + v.y * 0 == 0; }
inline bool is_finite(Vec3 v) { return v.x * 0 + v.y * 0 + v.z * 0 == 0; }
inline bool is_finite(const Plane& plane) { return is_finite(plane.normal) && std::isfinite(plane.offset); }

/// Finite and not negative.
inline bool is_size(double value) { return value >= 0 && value < infinity; }

inline Vec3 abs(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline double max_component(Vec3 v) { return std::max(v.x, std::max(v.y, v.z)); }
inline double min_component(Vec3 v) { return std::min(v.x, std::min(v.y, v.z)); }

// A ray's axes cannot be predicted, so these three have no branch.
inline std::size_t next_axis(std::size_t axis) { return (std::size_t{1} << axis) & 3; }

inline std::size_t largest_axis(Vec3 v) {
    const double most = max_component(v);
    return std::size_t{v.x < most} << std::size_t{v.y < most};
}

inline double on_axis(const Vec3& v, std::size_t axis) {
    static constexpr std::array members{&Vec3::x, &Vec3::y, &Vec3::z};
    return v.*members[axis];
}

/// The largest coordinate, without its sign.
inline double max_norm(Vec3 v) { return max_component(abs(v)); }
inline double max_norm(const Box& box) { return std::max(max_norm(box.lower), max_norm(box.upper)); }

inline Box expanded(const Box& box, double margin) {
    return {box.lower - Vec3{margin, margin, margin}, box.upper + Vec3{margin, margin, margin}};
}

inline bool contains(const Box& outer, const Box& inner) { return merge(outer, inner) == outer; }

/// Each of the lowest three bits of `index` chooses the upper side on an axis.
inline Vec3 corner_of(const Box& box, std::size_t index) {
    return {(index & 1 ? box.upper : box.lower).x, (index & 2 ? box.upper : box.lower).y,
            (index & 4 ? box.upper : box.lower).z};
}

/// Negative on the side that a clip plane removes.
inline double evaluate(const Plane& plane, Vec3 point) { return dot(plane.normal, point) + plane.offset; }

/// `v` at unit length, however long or short it is. Nothing if it is zero or not finite.
inline std::optional<Vec3> unit(Vec3 v) {
    const double squared = dot(v, v);
    if (std::abs(squared - 1) <= 4 * double_roundoff) return Vec3{v.x, v.y, v.z};
    if (squared > 1e-200 && squared < 1e200) return v / std::sqrt(squared);
    if (!is_finite(v) || max_norm(v) == 0) return std::nullopt;
    return normalize(v / max_norm(v));
}

/// A unit vector at right angles to the unit vector `axis`.
inline Vec3 perpendicular(Vec3 axis) {
    return normalize(cross(axis, std::abs(axis.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

/// Nothing if the ray can hit nothing.
inline std::optional<Vec3> unit_direction(const Ray& ray) {
    if (!is_finite(ray.origin) || !(ray.max_distance >= 0)) return std::nullopt;
    return unit(ray.direction);
}

/// `ray` with a direction of unit length. Nothing if it can hit nothing.
inline std::optional<Ray> unit_ray(const Ray& ray) {
    const std::optional<Vec3> direction = unit_direction(ray);
    if (!direction) return std::nullopt;
    return Ray{ray.origin, *direction, ray.max_distance};
}

} // namespace pickray::detail
