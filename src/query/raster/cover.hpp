#pragma once

#include "query/raster/open_edges.hpp"
#include "query/raster/pixel_pass.hpp"

namespace pickray::detail {

/// For each block of a tile, a depth behind which everything is hidden, and not only at the pixel centres.
///
/// The number of triangles over a point changes only across an open edge. So a block that none crosses, and that has
/// one of its pixel centres under a triangle, is covered all over, however small the triangles are.
class Cover {
public:
    /// It then hides nothing.
    void clear() { blocks_.clear(); }

    /// From the opaque triangles around the front that a `PixelPass` has left in `buffer`. It opens no more than
    /// `budget` nodes and leaves, and tells whether that was enough.
    bool build(const Tile& tile, ScreenTree& tree, DepthBuffer& buffer, std::size_t budget);

    [[nodiscard]] bool empty() const { return blocks_.empty(); }

    /// Whether it hides all that lies in some pixels from `depth` on, and has no more than this `position_error`.
    [[nodiscard]] bool hides(const PixelRect& rect, float depth, double position_error) const;

private:
    /// The most of the triangles that reach into a block.
    struct Block {
        float farthest = -depth_limit;
        float plane_error = 0;
    };

    void close_empty_pixels();
    void add_under(ScreenNode& node);
    void add(std::uint32_t number);
    void open_along(const OpenEdges::Edge& edge);
    void open_uncovered();

    const Tile* tile_ = nullptr;
    ScreenTree* tree_ = nullptr;
    DepthBuffer* buffer_ = nullptr;
    std::size_t budget_ = 0;
    std::vector<Block> blocks_;
    std::vector<std::uint8_t> added_; ///< For each setup, the lanes that count.
    double position_error_ = 0;
    OpenEdges edges_;
};

} // namespace pickray::detail
