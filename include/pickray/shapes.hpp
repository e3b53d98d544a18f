#pragma once

#include <pickray/export.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <limits>
#include <optional>

namespace pickray {

/// Distances along a ray are in world units, whatever the length of `direction`.
/// A ray whose direction has no length, or whose origin or direction is not finite, hits nothing.
struct Ray {
    Vec3 origin;
    Vec3 direction;
    double max_distance = std::numeric_limits<double>::infinity(); ///< Nothing farther is hit.
};

struct Sphere {
    Vec3 center;
    double radius = 0;
};

/// An axis-aligned box. The default is empty.
struct Box {
    Vec3 lower{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity(),
               std::numeric_limits<double>::infinity()};
    Vec3 upper{-std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity(),
               -std::numeric_limits<double>::infinity()};

    [[nodiscard]] constexpr bool empty() const {
        return !(lower.x <= upper.x && lower.y <= upper.y && lower.z <= upper.z);
    }
    [[nodiscard]] constexpr Vec3 center() const { return (lower + upper) * 0.5; }
    [[nodiscard]] constexpr Vec3 size() const { return upper - lower; }

    friend constexpr bool operator==(const Box&, const Box&) = default;
};

/// The smallest box that holds both.
[[nodiscard]] constexpr Box merge(const Box& a, const Box& b) {
    const auto least = [](double p, double q) { return q < p ? q : p; };
    const auto most = [](double p, double q) { return q > p ? q : p; };
    return {{least(a.lower.x, b.lower.x), least(a.lower.y, b.lower.y), least(a.lower.z, b.lower.z)},
            {most(a.upper.x, b.upper.x), most(a.upper.y, b.upper.y), most(a.upper.z, b.upper.z)}};
}

/// The points `center + a * axes[0] + b * axes[1] + c * axes[2]` with |a|, |b| and |c| within `half_size`.
struct OrientedBox {
    Vec3 center{};
    Vec3 half_size{};
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; ///< Need not be unit or perpendicular.
};

/// The points within `radius` of the segment from `a` to `b`.
struct Capsule {
    Vec3 a;
    Vec3 b;
    double radius = 0;
};

/// The points where `dot(normal, point) + offset` is zero. As a clip plane it keeps those where that is not negative.
struct Plane {
    Vec3 normal;
    double offset = 0;
};

/// Its front is the side that (b - a) x (c - a) points to.
struct Triangle {
    Vec3 a;
    Vec3 b;
    Vec3 c;
};

/// Where a ray meets the surface of a solid.
struct SolidHit {
    double distance = 0; ///< To the first surface that the ray meets: `entry`, or from inside `exit`.
    double entry = 0;    ///< Negative if the ray starts inside.
    double exit = 0;     ///< May lie past the ray's `max_distance`.
    Vec3 position;       ///< At `distance`.
    Vec3 normal;         ///< Outward and of unit length, at `position`.
};

/// Where a ray meets a plane or a triangle, from either side.
struct FlatHit {
    double distance = 0;
    Vec3 position;
    Vec3 normal;      ///< Of the front, and of unit length.
    Vec3 barycentric; ///< The weights of a triangle's a, b and c; zero for a plane.
};

/// Nothing if the ray misses, or if the shape is not finite or has a negative size.
[[nodiscard]] PICKRAY_API std::optional<SolidHit> intersect(const Ray& ray, const Sphere& sphere);
[[nodiscard]] PICKRAY_API std::optional<SolidHit> intersect(const Ray& ray, const Box& box);
[[nodiscard]] PICKRAY_API std::optional<SolidHit> intersect(const Ray& ray, const OrientedBox& box);
[[nodiscard]] PICKRAY_API std::optional<SolidHit> intersect(const Ray& ray, const Capsule& capsule);

/// A ray that lies in the plane misses. A triangle's edges and corners belong to it.
[[nodiscard]] PICKRAY_API std::optional<FlatHit> intersect(const Ray& ray, const Plane& plane);
[[nodiscard]] PICKRAY_API std::optional<FlatHit> intersect(const Ray& ray, const Triangle& triangle);

} // namespace pickray
