#pragma once

#include "query/proximity/facet.hpp"

#include <vector>

namespace pickray::detail {

/// The stretches of a mesh's edge, which starts at `corner` of `triangle`, where it is a boundary or the surface turns
/// by more than `angle` radians in world space. They are right within `wanted`, and of no account outside it.
///
/// Neighbours are found by position, however they are numbered or wound, and need not share the edge's ends. They are
/// looked for `among` these triangles or, without any, in the whole mesh.
std::vector<Stretch> find_creases(const Object& object, const Primitive& triangle, std::uint32_t corner, Stretch wanted,
                                  double angle, std::span<const Primitive> among = {});

/// The same for one place on the edge.
bool is_crease_at(const Object& object, const Primitive& triangle, std::uint32_t corner, double share, double angle,
                  std::span<const Primitive> among = {});

/// Whether the surface's turn decides if a side or cut attracts, once there is a crease angle. All others do.
inline bool may_be_smooth(const Object& object, Feature feature) {
    return object.bvh() && object.topology() == Topology::triangles && !feature.is_cut() && !feature.is_corner();
}

/// Whether a side lies inside one of the mesh's polygons, and so is no edge.
inline bool is_inside_face(const Object& object, const Primitive& primitive, Feature feature) {
    return feature.kind != HitKind::surface && may_be_smooth(object, feature) && object.shape->has_faces() &&
           object.shape->is_inner_side(primitive.id, feature.index);
}

} // namespace pickray::detail
