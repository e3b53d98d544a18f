#include "query/raster/pixel_mask.hpp"

namespace pickray::detail {
namespace {

/// Calls `action` with each block that a rectangle reaches and the pixels that it has there, until that returns false.
template <class Action> bool all_blocks(const PixelRect& rect, Action action) {
    const PixelRect blocks = rect.blocks();
    for (int row = blocks.begin[1]; row < blocks.end[1]; ++row) {
        const unsigned rows = rect.lanes_in_row(row);
        unsigned columns = rect.first_lanes();
        for (int column = blocks.begin[0]; column < blocks.end[0]; ++column, columns = ~0U) {
            if (!action(block_at(column, row),
                        rows & columns & (column + 1 == blocks.end[0] ? rect.last_lanes() : ~0U)))
                return false;
        }
    }
    return true;
}

} // namespace

PixelMask PixelMask::under_unsettled(const Tile& tile, ScreenTree& tree, float margin) {
    PixelMask mask;
    for (ScreenNode* const root : tree.roots()) mask.add_unsettled(tile, tree, *root, margin);
    return mask;
}

PixelMask PixelMask::amid_unsettled(const Tile& tile, ScreenTree& tree) {
    PixelMask mask;
    for (ScreenNode* const root : tree.roots()) mask.add_unsettled(tile, tree, *root, std::nullopt);
    return mask;
}

void PixelMask::add(const PixelRect& rect) {
    empty_ = false;
    all_blocks(rect, [this](std::size_t index, unsigned lanes) {
        blocks_[index] |= static_cast<std::uint8_t>(lanes);
        return true;
    });
}

bool PixelMask::holds(const PixelRect& rect) const {
    return all_blocks(rect, [this](std::size_t index, unsigned lanes) { return (blocks_[index] & lanes) == lanes; });
}

/// Without a margin, it adds only their middles.
void PixelMask::add_unsettled(const Tile& tile, ScreenTree& tree, ScreenNode& node, std::optional<float> margin) {
    PixelRects rects;
    for (unsigned lanes = tile.kernels().find_pixels(tile.grid, node.boxes, margin.value_or(0), rects); lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        PixelRect rect = rects[lane];
        if (tile.query.region.cancellation.poll() || holds(rect)) continue;
        if (!node.holds_object(lane)) {
            if (margin && tile.query.finds_few()) {
                add(rect);
            } else {
                add_unsettled(tile, tree, *tree.surfaces_under(node, lane).node, margin);
            }
            continue;
        }
        const RasterObject* const owner = tile.query.object_at(node.scene_leaf(lane));
        if (!owner || owner->is_settled()) continue;
        for (std::size_t axis = 0; axis < 2 && !margin; ++axis) {
            rect.begin[axis] = (rect.begin[axis] + rect.end[axis] - 1) / 2;
            rect.end[axis] = rect.begin[axis] + 1;
        }
        add(rect);
    }
}

void PixelMask::keep_region(const Tile& tile) {
    if (tile.is_inside()) return;
    const TileGrid& grid = tile.grid;
    const PixelRect blocks = PixelRect{{}, grid.size}.blocks();
    for (int top = 0; top < blocks.end[1]; ++top) {
        for (int left = 0; left < blocks.end[0]; left += int{width}) {
            std::array<Lanes, 2> lower;
            std::array<Lanes, 2> upper;
            unsigned lanes = 0;
            for (unsigned lane = 0; lane < width; ++lane) {
                const int column = left + static_cast<int>(lane);
                lower[0][lane] = grid.first[0] + static_cast<float>(column * block_size[0]);
                lower[1][lane] = grid.first[1] + static_cast<float>(top * block_size[1]);
                upper[0][lane] = lower[0][lane] + static_cast<float>(block_size[0] - 1);
                upper[1][lane] = lower[1][lane] + static_cast<float>(block_size[1] - 1);
                lanes |= unsigned{blocks_[block_at(column, top)] != 0} << lane;
            }
            const LaneMasks masks = tile.classify(tile.query.region.outline, lower, upper, lanes);
            for (lanes &= ~masks.inside; lanes != 0;) {
                const unsigned lane = take_lane(lanes);
                const int column = left + static_cast<int>(lane);
                if (masks.outside >> lane & 1) blocks_[block_at(column, top)] = 0;
                keep_region_in_block(tile, column, top);
            }
        }
    }
}

void PixelMask::keep_region_in_block(const Tile& tile, int column, int row) {
    std::uint8_t& pixels = blocks_[block_at(column, row)];
    if (pixels == 0 || tile.query.region.cancellation.poll()) return;
    std::array<Lanes, 2> places;
    for (unsigned lane = 0; lane < width; ++lane) {
        const Vec2 place = tile.pixel_center(block_at(column, row), lane);
        places[0][lane] = static_cast<float>(place.x);
        places[1][lane] = static_cast<float>(place.y);
    }
    const LaneMasks masks = tile.classify(tile.query.region.outline, places, places, pixels);
    unsigned kept = masks.inside;
    for (unsigned lanes = pixels & ~masks.inside & ~masks.outside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        kept |= unsigned{tile.query.contains(tile.cursor_at({places[0][lane], places[1][lane]}))} << lane;
    }
    pixels = static_cast<std::uint8_t>(kept);
}

} // namespace pickray::detail
