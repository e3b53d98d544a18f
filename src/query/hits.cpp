#include "query/hits.hpp"

namespace pickray::detail {

std::optional<Hit> hit_on(const Object& object, const Primitive& primitive, const Crossing& place, Vec3 sight) {
    const Buffers& buffers = object.mesh->buffers();
    const Corners vertices = buffers.geometry.corners(primitive.id);
    HitKind kind = buffers.topology == Topology::lines ? HitKind::line : HitKind::point;
    Vec3 normal;
    if (buffers.topology == Topology::triangles) {
        const std::optional<Vec3> front = front_normal(object, primitive.widened());
        if (!front) return std::nullopt;
        kind = HitKind::surface;
        normal = *front;
    }
    const Attribute& texcoords = buffers.texcoords;
    return Hit{.object = object.id,
               .user_data = object.user_data,
               .primitive = primitive.id,
               .kind = kind,
               .distance = place.distance,
               .position = object.to_world.point(place.point),
               .normal = normal,
               .front_face = dot(normal, sight) <= 0,
               .vertices = vertices,
               .vertex_count = corner_count(buffers.topology),
               .barycentric = place.weights,
               .texcoord = texcoords ? Vec2{texcoords.mix(vertices, place.weights, 0),
                                            texcoords.mix(vertices, place.weights, 1)}
                                     : Vec2{}};
}

} // namespace pickray::detail
