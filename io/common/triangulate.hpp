#pragma once

#include <pickray/vector.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace pickray::io::detail {

/// Replaces `triangles` with the n - 2 triangles of a polygon of n finite corners, as positions in `outline`, wound as
/// it is. The polygon may be concave, in any plane, degenerate, or reach its holes by keyholes. A convex one fans from
/// its first corner.
void triangulate(std::span<const Vec3> outline, std::vector<std::uint32_t>& triangles);

} // namespace pickray::io::detail
