#pragma once

#include "query/raster/setups.hpp"

// What styles change in a tile's boxes and setups. The depths in those bound where things rank, not where they are.
namespace pickray::detail {

/// As `RasterKernels::project_boxes`, for a node of a styled mesh: widened by its strokes, and brought forward.
void project_styled_boxes(const Tile& tile, const Object& object, const TileProjection& projection,
                          std::span<const BoundedPlaneF> cuts, const Node& node, ScreenBoxes& boxes);

/// Makes the nearest depths hold for things that have no more than this overlay, bias and width.
void bring_forward(const Tile& tile, const DepthShift& shift, ScreenBoxes& boxes);

/// For triangles with an overlay or a bias. Float still tells which samples they miss, and double ranks the rest.
void leave_depth_open(const Tile& tile, const Object& object, LeafSetup& setup);

/// Appends the setup of a leaf of points or lines with a width, in which all that they may cover is undecided.
void set_up_strokes(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, Arena<LeafSetup>& setups);

} // namespace pickray::detail
