#pragma once

#include "math/ray_space.hpp"
#include "scene/object.hpp"

#include <pickray/hit.hpp>

#include <optional>
#include <tuple>

namespace pickray::detail {

/// Which way a normal of the object's own space points in the world, found without an inverse.
Vec3 flattened_normal(const Object& object, Vec3 local);

/// The unit normal in world space of the front of a triangle in the object's own space. Nothing if it has no area.
PICKRAY_INLINE std::optional<Vec3> front_normal(const Object& object, const std::array<Vec3, 3>& corners) {
    const auto& [a, b, c] = corners;
    const Vec3 local = cross(b - a, c - a);
    const std::optional<Vec3> normal =
        unit(object.is_well_conditioned() ? object.to_local.normal(local) : flattened_normal(object, local));
    if (!normal) return std::nullopt;
    // Adding zero turns -0 into 0, which is what people expect to read.
    return *normal + Vec3{};
}

/// The hit at a place on a mesh's primitive, looking along `sight`. Nothing for a triangle without area, which is
/// not drawn.
std::optional<Hit> hit_on(const Object& object, const Primitive& primitive, const Crossing& place, Vec3 sight);

/// The same where the normal is known, which spares a ray a copy of the hit.
Hit hit_with(const Vec3& normal, const Object& object, const Primitive& primitive, const Crossing& place,
             const Vec3& sight);

/// The order of hits along a ray.
inline bool comes_before(const Hit& a, const Hit& b) {
    return std::tie(a.distance, a.object, a.primitive) < std::tie(b.distance, b.object, b.primitive);
}

} // namespace pickray::detail
