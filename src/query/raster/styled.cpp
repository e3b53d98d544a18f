#include "query/raster/styled.hpp"

namespace pickray::detail {
namespace {

/// Half the object's width in pixels, with room for rounding.
float stroke_radius(const Tile& tile, const Object& object) {
    const double radius = tile.query.region.filter.half_width(object) / tile.query.region.pixel;
    return radius > 0 ? static_cast<float>(std::min(radius * (1 + 0x1p-16) + 0x1p-6, 1e18)) : 0;
}

/// Confines a lane to the band around its line. With edge functions d, -d and d for the distance d from that line, a
/// sample misses just where |d| is over `edge_error`.
void keep_band(const LocalView& view, const Primitive& line, float radius, TriangleSetup& setup, unsigned lane) {
    std::array<Vec2, 2> ends;
    for (std::size_t k = 0; k < ends.size(); ++k) {
        const Vec3 point = to_double(line.corners[k]);
        const auto& [x, y, depth, w] = view.planes;
        const double divisor = evaluate(w.plane, point);
        ends[k] = Vec2{evaluate(x.plane, point), evaluate(y.plane, point)} / divisor;
        if (!(x.error + y.error + (length(ends[k]) + 1) * w.error < 0x1p-12 * divisor)) return;
    }
    const Vec2 way = ends[1] - ends[0];
    const double size = length(way);
    if (!(size > 1 && size < 1e9)) return;
    const std::array terms{-way.y / size, way.x / size, cross(ends[0], way) / size};
    if (!(std::abs(terms[2]) < 1e18)) return;
    for (std::size_t edge = 0; edge < 3; ++edge) {
        for (std::size_t term = 0; term < 3; ++term)
            setup.edges[edge][term][lane] = static_cast<float>(edge == 1 ? -terms[term] : terms[term]);
    }
    setup.edge_error[lane] = radius;
}

} // namespace

void project_styled_boxes(const Tile& tile, const Object& object, const TileProjection& projection,
                          std::span<const BoundedPlaneF> cuts, const Node& node, ScreenBoxes& boxes) {
    const float radius = stroke_radius(tile, object);
    TileGrid reach = tile.grid;
    for (float& half : reach.half_size) half += radius;
    tile.kernels().project_boxes(reach, projection, cuts, node, boxes);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (float& side : boxes.lower[axis]) side -= radius;
        for (float& side : boxes.upper[axis]) side += radius;
    }
    bring_forward(tile, tile.query.shift_of(object), boxes);
}

void bring_forward(const Tile& tile, const DepthShift& shift, ScreenBoxes& boxes) {
    for (float& depth : boxes.nearest) depth = tile.query.depth_scale.least_ranked(depth, shift);
}

void leave_depth_open(const Tile& tile, const Object& object, LeafSetup& setup) {
    TriangleSetup& triangles = setup.triangles;
    bring_forward(tile, tile.query.shift_of(object), triangles.bounds);
    triangles.plane = {};
    triangles.plane_error.fill(depth_limit);
    triangles.farthest.fill(depth_limit);
    triangles.opaque = 0;
}

void set_up_strokes(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, Arena<LeafSetup>& setups) {
    const Object& object = leaf.object();
    LeafSetup& setup = setups.push() = {{}, leaf, {0, 1, 2, 3, 4, 5, 6, 7}, false, LeafSetup::Kind::strokes, 0, {}};
    TriangleSetup& strokes = setup.triangles;
    strokes.edge_error.fill(1);
    strokes.plane_error.fill(depth_limit);
    strokes.farthest.fill(depth_limit);
    Node node = Node::unused();
    for (unsigned lane = 0; lane < leaf_size(leaf.ref); ++lane) {
        const Primitive primitive = leaf.tree->primitive(leaf.ref, lane);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            node.sides[axis][lane] = std::min(primitive.corners[0][axis], primitive.corners[1][axis]);
            node.sides[axis + 3][lane] = std::max(primitive.corners[0][axis], primitive.corners[1][axis]);
        }
        if (object.topology() == Topology::lines)
            keep_band(view, primitive, stroke_radius(tile, object), strokes, lane);
    }
    project_styled_boxes(tile, object, view.projection, {}, node, strokes.bounds);
}

} // namespace pickray::detail
