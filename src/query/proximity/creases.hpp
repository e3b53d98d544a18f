#pragma once

#include "query/proximity/facet.hpp"

#include <vector>

namespace pickray::detail {

/// The stretches of a mesh's edge, which starts at `corner` of `triangle`, where it is a boundary or the surface turns
/// by more than `angle` radians in world space. They are right within `wanted`, and of no account outside it.
///
/// Neighbours are found by position, however they are numbered or wound, and need not share the edge's ends.
std::vector<Stretch> find_creases(const Object& object, const Primitive& triangle, std::uint32_t corner, Stretch wanted,
                                  double angle);

} // namespace pickray::detail
