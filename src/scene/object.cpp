#include "scene/object.hpp"

namespace pickray::detail {

Box Object::tight_bounds() const {
    if (shape) return shape->bounds(to_world);
    const Geometry& geometry = forest().drawn();
    // Most vertices serve several primitives, and some serve none.
    std::vector<std::uint8_t> used(geometry.vertex_count);
    for (std::uint32_t primitive = 0; primitive < geometry.primitive_count; ++primitive) {
        for (const std::uint32_t vertex : geometry.corners(primitive)) used[vertex] = 1;
    }
    Box bounds;
    for (std::uint32_t vertex = 0; vertex < geometry.vertex_count; ++vertex) {
        if (used[vertex] == 0) continue;
        const Vec3 point = to_world.point(widen(read_unaligned<Float3>(geometry.position(vertex))));
        bounds = merge(bounds, {point, point});
    }
    return bounds;
}

} // namespace pickray::detail
