#pragma once

#include "bvh/tree.hpp"

#include <span>

namespace pickray::detail {

/// A tree along a space-filling curve: quick to build, and about eight bytes for each primitive besides its id.
Tree build_compact(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids);

/// A tree by the surface area heuristic, for quicker rays.
Tree build_careful(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids);

/// A tree with a leaf for each box that is not empty, whose place is the box's number. At least one is not.
Tree build_top(std::span<const FloatBox> boxes);

} // namespace pickray::detail
