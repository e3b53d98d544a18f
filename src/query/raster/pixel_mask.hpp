#pragma once

#include "query/raster/screen_tree.hpp"

namespace pickray::detail {

/// A set of a tile's pixels: those that can still change the answer.
class PixelMask {
public:
    /// The pixels that are within `margin` of the bounds of an object that is not settled, and perhaps others.
    static PixelMask under_unsettled(const Tile& tile, ScreenTree& tree, float margin);

    /// One pixel in the middle of each such object, where it is likeliest to show.
    static PixelMask amid_unsettled(const Tile& tile, ScreenTree& tree);

    /// Drops those whose centres are not in the region.
    void keep_region(const Tile& tile);

    [[nodiscard]] bool empty() const { return empty_; }

    /// A bit for each pixel of a block.
    [[nodiscard]] unsigned block(std::size_t index) const { return blocks_[index]; }

private:
    void add(const PixelRect& rect);
    [[nodiscard]] bool holds(const PixelRect& rect) const;
    void add_unsettled(const Tile& tile, ScreenTree& tree, ScreenNode& node, std::optional<float> margin);
    void keep_region_in_block(const Tile& tile, int column, int row);

    std::array<std::uint8_t, block_count> blocks_{};
    bool empty_ = true;
};

/// Empties the pixels that `lanes_of(block)` gives, and closes the others.
template <class LanesOf> void clear_depths(const TileGrid& grid, DepthBuffer& buffer, const LanesOf& lanes_of) {
    constexpr int size = DepthBuffer::cell_size;
    buffer.hidden_from.fill(-float_infinity);
    const PixelRect blocks = PixelRect{{}, grid.size}.blocks();
    for (int row = 0; row < blocks.end[1]; ++row) {
        for (int column = 0; column < blocks.end[0]; ++column) {
            const std::size_t block = block_at(column, row);
            const unsigned lanes = lanes_of(block);
            buffer.nearest[block].fill(float_infinity);
            buffer.farthest[block] = lane_gates[lanes];
            buffer.slots[block].fill(no_slot);
            const int cell = row * block_size[1] / size * DepthBuffer::cells_in_row + column * block_size[0] / size;
            if (lanes != 0) buffer.hidden_from[static_cast<std::size_t>(cell)] = float_infinity;
        }
    }
}

} // namespace pickray::detail
