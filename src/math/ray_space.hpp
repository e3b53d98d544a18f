#pragma once

#include "math/affine.hpp"

#include <array>
#include <optional>

namespace pickray::detail {

/// Where a ray's line crosses a triangle.
struct Crossing {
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
          x(z == 2 ? 0 : z + 1), y(z == 0 ? 2 : z - 1), scale(1 / along[z]), shear_x(along[x] * scale),
          shear_y(along[y] * scale) {}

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
    /// No coordinate of the object, before `to_world`, is larger than `reach`.
    /// It refers to `ray` and `to_world`, which must outlive it.
    RaySpace(const ShearedRay& ray, const Affine& to_world, double reach) : ray_(ray.ray), to_world_(to_world) {
        const Vec3 offset = to_world.offset - ray.ray.origin;
        const Vec3 depth = to_world.rows[ray.z];
        from_object_ = {
            {to_world.rows[ray.x] - depth * ray.shear_x, to_world.rows[ray.y] - depth * ray.shear_y, depth * ray.scale},
            {offset[ray.x] - offset[ray.z] * ray.shear_x, offset[ray.y] - offset[ray.z] * ray.shear_y,
             offset[ray.z] * ray.scale}};
        // Each of x and y is a difference of two sums of four rounded products, with rounded coefficients.
        least_blur_ = 16 * double_roundoff * magnitude(offset);
        blur_slope_ = 16 * double_roundoff * to_world.stretch();
        reach_ = reach;
    }

    [[nodiscard]] const Affine& from_object() const { return from_object_; }

    /// How far from the ray, in world units, something that counts as crossed can lie.
    [[nodiscard]] double margin() const { return 2 * corner_blurs * blur(reach_); }

    /// More than `margin` is of the largest term that goes into a world coordinate of the object or the ray.
    static constexpr double relative_margin = 0x1p15 * double_roundoff;

    /// A ray within rounding of an edge or corner is on it, and then every triangle that shares the edge or corner
    /// gives the very same point and distance. A triangle seen edge-on is not crossed.
    [[nodiscard]] std::optional<Crossing> cross(const std::array<Vec3, 3>& corners) const;

    /// The distance to a plane across a world axis that holds all three points, if there is one. It depends on the
    /// plane alone, so floors, walls and what lies on them tie exactly, and a ray that starts on one is at zero.
    [[nodiscard]] std::optional<double> level_distance(const std::array<Vec3, 3>& points) const;

private:
    /// A corner is much wider than an edge, so that a ray outside it is on at most one of the edges that meet there,
    /// unless they part by under a quarter of a degree.
    static constexpr double corner_blurs = 512;

    using Corners = std::array<Vec3, 3>;
    [[nodiscard]] std::optional<Crossing> cross_outline(const Corners& corners, const Corners& seen,
                                                        const std::array<bool, 3>& on_line) const;

    /// The most that rounding moves a point of this magnitude sideways. It is a corner's own, so that one far vertex
    /// does not blur the rest of its mesh.
    [[nodiscard]] double blur(double size) const { return least_blur_ + blur_slope_ * size; }

    const Ray& ray_;
    const Affine& to_world_;
    Affine from_object_;
    double least_blur_;
    double blur_slope_;
    double reach_;
};

} // namespace pickray::detail
