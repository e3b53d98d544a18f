#include "query/hits.hpp"

namespace pickray::detail {

Vec3 flattened_normal(const Object& object, Vec3 local) {
    return object.to_world.cofactors().direction(object.mirrored ? -local : local);
}

Hit hit_with(const Vec3& normal, const Object& object, const Primitive& primitive, const Crossing& place,
             const Vec3& sight) {
    const Buffers& buffers = object.mesh->buffers();
    const Corners vertices = primitive.vertices ? *primitive.vertices : buffers.geometry.corners(primitive.id);
    const auto texcoord = [&](std::size_t component) {
        return buffers.texcoords ? buffers.texcoords.mix(vertices, place.weights, component) : 0.0;
    };
    return {.object = object.id,
            .user_data = object.user_data,
            .primitive = primitive.id,
            .kind = buffers.topology == Topology::triangles ? HitKind::surface
                    : buffers.topology == Topology::lines   ? HitKind::line
                                                            : HitKind::point,
            .distance = place.distance,
            .position =
                object.to_local.is_identity ? place.point + object.to_world.offset : object.to_world.point(place.point),
            .normal = {normal.x, normal.y, normal.z},
            .front_face = dot(normal, sight) <= 0,
            .vertices = vertices,
            .vertex_count = corner_count(buffers.topology),
            .barycentric = {place.weights.x, place.weights.y, place.weights.z},
            .texcoord = {texcoord(0), texcoord(1)}};
}

std::optional<Hit> hit_on(const Object& object, const Primitive& primitive, const Crossing& place, Vec3 sight) {
    const std::optional<Vec3> normal =
        object.topology() == Topology::triangles ? front_normal(object, primitive.widened()) : Vec3{};
    if (!normal) return std::nullopt;
    return hit_with(*normal, object, primitive, place, sight);
}

} // namespace pickray::detail
