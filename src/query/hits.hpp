#pragma once

#include "math/ray_space.hpp"
#include "scene/object.hpp"

#include <pickray/hit.hpp>

#include <optional>
#include <tuple>

namespace pickray::detail {

/// The hit at a place on a mesh's primitive, looking along `sight`. Nothing for a triangle without area, which is
/// not drawn.
std::optional<Hit> hit_on(const Object& object, const Primitive& primitive, const Crossing& place, Vec3 sight);

/// The order of hits along a ray.
inline bool comes_before(const Hit& a, const Hit& b) {
    return std::tie(a.distance, a.object, a.primitive) < std::tie(b.distance, b.object, b.primitive);
}

} // namespace pickray::detail
