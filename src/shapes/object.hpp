#pragma once

#include "shapes/shape.hpp"

#include <optional>
#include <tuple>

namespace pickray::detail {

/// The largest world coordinate of an object. Products of three such still fit a double.
inline constexpr double max_world_coordinate = 1e100;

/// Whether only a camera can tell where such an object is.
inline bool follows_camera(const DrawStyle& style) { return style.billboard || style.pixel_sized; }

/// In cursor units. Surfaces have no width.
inline double half_width_of(const Shape& shape, const DrawStyle& style) {
    return shape.traits.topology == Topology::triangles ? 0 : std::min(style.width / 2, max_world_coordinate);
}

/// A shape in the world.
struct alignas(64) Object {
    ObjectId id;
    std::uint64_t user_data = 0;
    std::uint64_t layers = 0;
    Cull cull = Cull::none;
    bool visible = false;
    bool mirrored = false;
    bool is_styled = false; ///< `style` is not the default. It spares plain objects a cache line.

    SharedShape shape; ///< Null in a free slot.

    /// From the shape's own space, which may be moved or turned against that of the caller's transform.
    Affine to_world;
    InverseAffine to_local;
    Affine transform; ///< As the caller gave it.
    std::optional<double> alpha_factor;
    DrawStyle style{};

    /// Sets all that follows from `transform` and the shape.
    void follow_transform() {
        to_world = shape->to_world(transform);
        to_local = InverseAffine::of(to_world);
        mirrored = to_world.determinant() < 0;
    }

    /// Starts to fetch what a ray reads, which is all before `transform`.
    PICKRAY_INLINE void prefetch_for_ray() const {
        for (std::size_t line = 0; line < 4; ++line) prefetch(reinterpret_cast<const std::byte*>(this) + 64 * line);
    }

    /// Whether `to_local` can be trusted. A flattened object has none.
    [[nodiscard]] bool is_well_conditioned() const { return to_local.condition() < 1e6; }

    [[nodiscard]] const ClusterBvh* bvh() const { return shape->traits.bvh; }
    [[nodiscard]] Topology topology() const { return shape->traits.topology; }
    [[nodiscard]] double extent() const { return shape->traits.extent; }
    [[nodiscard]] bool is_empty() const { return shape->traits.primitive_count == 0; }
    [[nodiscard]] Box quick_bounds() const { return is_empty() ? Box{} : shape->quick_bounds(to_world); }

    [[nodiscard]] RaySpace ray_space(const ShearedRay& ray) const { return {ray, to_world, to_local, extent()}; }
};

/// The unit normal in world space of the front of a triangle in the object's own space. Nothing if it has no area.
PICKRAY_INLINE std::optional<Vec3> front_normal(const Object& object, const std::array<Vec3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const Vec3 local = cross(b - a, c - a);
    const std::optional<Vec3> normal =
        unit(object.is_well_conditioned() ? object.to_local.normal(local)
                                          : object.to_world.cofactors().direction(object.mirrored ? -local : local));
    if (!normal) return std::nullopt;
    // Adding zero turns -0 into 0, which is what people expect to read.
    return *normal + Vec3{};
}

/// The hit at a place on a facet with these corners. Nothing for a triangle without area, which is not drawn.
inline std::optional<Hit> hit_on(const Object& object, const Primitive& facet, const std::array<Vec3, 3>& corners,
                                 const Intersection& place, Vec3 direction) {
    const std::optional<Vec3> normal =
        object.topology() == Topology::triangles ? front_normal(object, corners) : Vec3{};
    if (!normal) return std::nullopt;
    return object.shape->make_hit(object, facet, place, *normal, direction);
}

/// Casts a ray at one triangle of the object's `bvh`. False if the collector ended it.
PICKRAY_INLINE bool raycast_triangle(const Object& object, const Primitive& triangle, const ShearedRay& ray,
                                     HitCollector& collector) {
    const std::array<Vec3, 3> corners = triangle.as_double();
    const std::optional<Intersection> found = object.ray_space(ray).intersect(corners);
    if (!found || !(found->distance >= 0 && found->distance <= collector.max_distance())) return true;
    const std::optional<Vec3> normal = front_normal(object, corners);
    return !normal ||
           collector.take(object, object.shape->make_hit(object, triangle, *found, *normal, ray.ray.direction));
}

/// The order along a ray of hits on one object, or on objects without a style.
inline bool comes_before(const Hit& a, const Hit& b) {
    return std::tie(a.distance, a.object, a.primitive) < std::tie(b.distance, b.object, b.primitive);
}

} // namespace pickray::detail
