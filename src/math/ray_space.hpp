#pragma once

#include "math/affine.hpp"

#include <array>
#include <optional>

namespace pickray::detail {

/// Where a ray's line crosses a triangle.
struct Intersection {
    double distance = 0; ///< Negative behind the ray's origin.
    Vec3 point;          ///< In the triangle's own space.
    Vec3 weights;        ///< One is exactly zero on an edge, and two are at a corner.
};

/// A ray of unit direction, with the shear that makes it the z axis (Woop, Benthin and Wald, "Watertight
/// Ray/Triangle Intersection", 2013).
struct ShearedRay {
    explicit ShearedRay(const Ray& unit_ray) : ShearedRay(unit_ray, unit_ray.direction) {}

    /// `along` is the direction of `any_ray` at unit length.
    ShearedRay(const Ray& any_ray, const Vec3& along)
        : ray{any_ray.origin, {along.x, along.y, along.z}, any_ray.max_distance}, z(largest_axis(abs(along))),
          x(next_axis(z)), y(next_axis(x)), scale(1 / on_axis(ray.direction, z)),
          shear_x(on_axis(ray.direction, x) * scale), shear_y(on_axis(ray.direction, y) * scale) {
        PICKRAY_ASSERT(std::abs(dot(along, along) - 1) < 1e-12);
    }

    /// The world's coordinates in the order `x`, `y`, `z`.
    [[nodiscard]] Vec3 in_order(const Vec3& v) const { return {on_axis(v, x), on_axis(v, y), on_axis(v, z)}; }

    /// Of a vector that is `in_order`.
    [[nodiscard]] Vec3 shear(Vec3 v) const { return {v.x - v.z * shear_x, v.y - v.z * shear_y, v.z * scale}; }

    Ray ray;
    std::size_t z; ///< The axis that the ray runs most nearly along.
    std::size_t x;
    std::size_t y;
    double scale;
    double shear_x;
    double shear_y;
};

/// An object as seen along a ray: the ray is x = y = 0, and z is the distance along it.
///
/// This is the one routine that decides whether a triangle is hit. It takes the triangle to the ray rather than the
/// ray to the triangle, so it needs no inverse and works for flattened objects.
class RaySpace {
public:
    /// No coordinate of the object, before `to_world`, is larger than `extent`.
    /// It refers to `ray` and `to_world`, which must outlive it.
    RaySpace(const ShearedRay& ray, const Affine& to_world, const InverseAffine& to_local, double extent)
        : ray_(ray), to_world_(to_world), offset_(ray.shear(ray.in_order(to_world.offset - ray.ray.origin))),
          min_error_(error_rate * max_norm(to_world.offset - ray.ray.origin)),
          error_slope_(error_rate * to_local.forward_scale), max_error_(xy_error(extent)),
          is_translation_(to_local.is_identity) {}

    [[nodiscard]] Affine from_object() const {
        const Vec3 depth = to_world_.rows[ray_.z];
        return {{to_world_.rows[ray_.x] - depth * ray_.shear_x, to_world_.rows[ray_.y] - depth * ray_.shear_y,
                 depth * ray_.scale},
                offset_};
    }

    /// How far from the ray, in world units, something that counts as crossed can lie.
    [[nodiscard]] double margin() const { return 2 * corner_scale * max_error_; }

    /// More than `margin` is of the largest term that goes into a world coordinate of the object or the ray.
    static constexpr double relative_margin = 0x1p15 * double_roundoff;

    /// A ray within rounding of an edge or corner is on it, and then every triangle that shares the edge or corner
    /// gives the very same point and distance. A triangle seen edge-on is not crossed.
    [[nodiscard]] std::optional<Intersection> intersect(const std::array<Vec3, 3>& corners) const;

    /// The distance to a plane across a world axis that holds all three points, if there is one. It depends on the
    /// plane alone, so floors, walls and what lies on them tie exactly, and a ray that starts on one is at zero.
    [[nodiscard]] std::optional<double> axis_plane_distance(const std::array<Vec3, 3>& points) const;

private:
    /// A corner is much wider than an edge, so that a ray outside it is on at most one of the edges that meet there,
    /// unless they part by under a quarter of a degree.
    static constexpr double corner_scale = 512;

    /// At a shallower slope, a rounding across an axis plane could be more than the margin along the ray.
    static constexpr double min_plane_slope = 2 / corner_scale;

    /// Each of x and y is a difference of two sums of rounded products, with rounded coefficients.
    static constexpr double error_rate = 16 * double_roundoff;

    using Corners = std::array<Vec3, 3>;
    [[nodiscard]] inline double distance_to_axis_plane(std::size_t axis, double level) const;
    [[nodiscard]] inline Corners rotate(const Corners& corners) const;
    [[nodiscard]] inline Corners shear(const Corners& rotated) const;
    [[nodiscard]] std::optional<Intersection> intersect_near_edge(const Corners& corners) const;
    [[nodiscard]] std::optional<Intersection> intersect_boundary(const Corners& corners, const Corners& sheared,
                                                                 const std::array<bool, 3>& on_line) const;

    /// The most that rounding moves a point of this size sideways. It is a corner's own, so that one far vertex
    /// does not coarsen the rest of its mesh.
    [[nodiscard]] double xy_error(double size) const { return min_error_ + error_slope_ * size; }

    const ShearedRay& ray_;
    const Affine& to_world_;
    Vec3 offset_; ///< The object's origin. Sheared on its own, so that a far object's corners keep their digits.
    double min_error_;
    double error_slope_;
    double max_error_;
    bool is_translation_;
};

} // namespace pickray::detail
