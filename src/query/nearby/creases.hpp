#pragma once

#include "scene/object.hpp"

namespace pickray::detail {

/// Whether the side of a mesh's triangle that starts at `corner` is a boundary, or the surface turns there by more
/// than `angle` radians in world space. Neighbours are found by position, however they are numbered or wound.
bool is_crease(const Object& object, const Primitive& triangle, std::uint32_t corner, double angle);

} // namespace pickray::detail
