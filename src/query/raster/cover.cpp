#include "query/raster/cover.hpp"

namespace pickray::detail {
namespace {

/// Edges pair only within an object, so one that is a few blocks across covers next to none.
bool is_small(const ScreenBoxes& boxes, unsigned lane) {
    return std::min(boxes.upper[0][lane] - boxes.lower[0][lane], boxes.upper[1][lane] - boxes.lower[1][lane]) < 24;
}

template <class Action> void for_each_block(const PixelRect& rect, Action action) {
    const PixelRect blocks = rect.blocks();
    for (int row = blocks.begin[1]; row < blocks.end[1]; ++row) {
        for (int column = blocks.begin[0]; column < blocks.end[0]; ++column) action(column, row);
    }
}

} // namespace

bool Cover::build(const Tile& tile, ScreenTree& tree, DepthBuffer& buffer, std::size_t budget) {
    tile_ = &tile;
    tree_ = &tree;
    buffer_ = &buffer;
    budget_ = budget;
    blocks_.assign(block_count, {});
    added_.clear();
    position_error_ = 0;
    edges_.clear();

    close_empty_pixels();
    for (ScreenNode* const root : tree.roots()) {
        if (!root->holds_caps && !root->objects->kind().is_wide) add_under(*root);
    }
    const bool is_whole = budget_ > 0;
    for (const OpenEdges::Edge& edge : edges_.find(tree)) {
        if (!tile.query.region.cancellation.poll()) open_along(edge);
    }
    open_uncovered();
    if (tile.query.region.cancellation.is_cancelled()) clear();
    return is_whole;
}

/// Otherwise all that reaches one would be taken for part of the front.
void Cover::close_empty_pixels() {
    for_each_block({{}, tile_->grid.size}, [this](int column, int row) {
        for (float& depth : buffer_->farthest[block_at(column, row)])
            depth = depth > depth_limit ? -float_infinity : depth;
    });
}

void Cover::add_under(ScreenNode& node) {
    const RasterKernels& kernels = tile_->kernels();
    PixelRects rects;
    for (unsigned lanes = kernels.find_shown(tile_->grid, node.boxes, 1, *buffer_, rects); lanes != 0 && budget_ > 0;) {
        const unsigned lane = take_lane(lanes);
        if (!node.object && is_small(node.boxes, lane)) continue;
        budget_ = tile_->query.region.cancellation.poll() ? 0 : budget_ - 1;
        const ScreenChild child = tree_->surfaces_under(node, lane);
        if (child.node) add_under(*child.node);
        for (std::uint32_t number = child.first_setup; number < child.end_setup; ++number) add(number);
    }
}

void Cover::add(std::uint32_t number) {
    const LeafSetup& setup = tree_->setup(number);
    const TriangleSetup& triangles = setup.triangles;
    PixelRects rects;
    const unsigned lanes =
        triangles.opaque & tile_->kernels().find_pixels(tile_->grid, triangles.bounds, pixel_radius, rects);
    if (lanes == 0) return;
    PixelRect all = rects[static_cast<unsigned>(std::countr_zero(lanes))];
    Block most;
    for (unsigned left = lanes; left != 0;) {
        const unsigned lane = take_lane(left);
        for (std::size_t axis = 0; axis < 2; ++axis) {
            all.begin[axis] = std::min(all.begin[axis], rects.begin[axis][lane]);
            all.end[axis] = std::max(all.end[axis], rects.end[axis][lane]);
        }
        most = {std::max(most.farthest, triangles.farthest[lane]),
                std::max(most.plane_error, triangles.plane_error[lane])};
    }
    for_each_block(all, [&](int column, int row) {
        Block& block = blocks_[block_at(column, row)];
        block = {std::max(block.farthest, most.farthest), std::max(block.plane_error, most.plane_error)};
    });
    if (number >= added_.size()) added_.resize(2 * std::size_t{number} + 1);
    added_[number] = static_cast<std::uint8_t>(lanes);
    position_error_ = std::max(position_error_, setup.leaf.position_error);
    edges_.add(setup, number, lanes);
}

void Cover::open_along(const OpenEdges::Edge& edge) {
    const TileGrid& grid = tile_->grid;
    const TriangleSetup& triangles = tree_->setup(edge.slot / width).triangles;
    const unsigned lane = edge.slot % width;
    PixelRects rects;
    tile_->kernels().find_pixels(grid, triangles.bounds, pixel_radius, rects);
    const PixelRect rect = rects[lane];
    const std::array<Lanes, 3>& terms = triangles.edges[edge.corner];
    for_each_block(rect, [&](int column, int row) {
        // The edge function over the part of the block that is in the triangle's bounds.
        float value = terms[2][lane];
        float radius = 2 * triangles.edge_error[lane];
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const int start = (axis == 0 ? column : row) * block_size[axis];
            const auto first = static_cast<float>(std::max(start, rect.begin[axis]));
            const auto last = static_cast<float>(std::min(start + block_size[axis], rect.end[axis]) - 1);
            value += terms[axis][lane] * (grid.first[axis] + (first + last) / 2);
            radius += std::abs(terms[axis][lane]) * ((last - first) / 2 + pixel_radius);
        }
        if (std::abs(value) <= radius) blocks_[block_at(column, row)].farthest = float_infinity;
    });
}

void Cover::open_uncovered() {
    const auto counts = [this](std::uint32_t slot) {
        return slot / width < added_.size() && (added_[slot / width] >> slot % width & 1);
    };
    for_each_block({{}, tile_->grid.size}, [&](int column, int row) {
        const std::array<std::uint32_t, width>& slots = buffer_->slots[block_at(column, row)];
        if (std::none_of(slots.begin(), slots.end(), counts)) blocks_[block_at(column, row)].farthest = float_infinity;
    });
}

bool Cover::hides(const PixelRect& rect, float depth, double position_error) const {
    const PixelRect blocks = rect.blocks();
    if (blocks_[block_at(blocks.begin[0], blocks.begin[1])].farthest >= depth) return false;
    const HidingDepth hiding = tile_->hiding_depth(depth, position_error + position_error_);
    for (int row = blocks.begin[1]; row < blocks.end[1]; ++row) {
        for (int column = blocks.begin[0]; column < blocks.end[0]; ++column) {
            const Block& block = blocks_[block_at(column, row)];
            if (block.farthest + block.plane_error * hiding.slope_margin >= hiding.before) return false;
        }
    }
    return true;
}

} // namespace pickray::detail
