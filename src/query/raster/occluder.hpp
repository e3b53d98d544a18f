#pragma once

#include "query/raster/kernels.hpp"

namespace pickray::detail {

/// Tells whether some triangles, however small, leave no gap in a tile.
///
/// The number of triangles over a point goes from odd to even only across an edge that an odd number of them have. So
/// if every edge in the tile comes an even number of times, and one point is under an odd number of triangles, then
/// all are. Two edges cancel only if their ends are equal, bit for bit.
class TileOccluder {
public:
    /// For the points within `half_size` of the tile's centre, and the triangles of so many leaves.
    void reset(std::array<float, 2> half_size, std::size_t leaf_count);

    /// Adds some lanes of a setup, all opaque and with an area. Only edges of the same object cancel.
    void add(const Packet& packet, const ScreenTriangles& triangles, const TriangleSetup& setup, unsigned lanes,
             const FloatBox& bounds, std::uint32_t owner);

    [[nodiscard]] bool is_whole() const { return open_edges_ == 0 && odd_ && !uncertain_; }

    /// Whether, if it is whole, it hides a sample wherever in the tile that is.
    [[nodiscard]] bool hides(const Sample& sample) const {
        // A triangle whose area is certain changes depth by less than four times its range over `xy_error`.
        return farthest_ + 4 * steepest_ * sample.slope_margin < sample.hidden_before;
    }

private:
    /// The bits of its coordinates, and its object.
    struct Vertex {
        Vertex() {} // Otherwise a vector would clear each.
        friend bool operator==(const Vertex&, const Vertex&) = default;
        std::uint64_t xy, z_and_owner;
    };

    inline void toggle(std::size_t edge, std::uint64_t hash);
    void count_over_probe(const TriangleSetup& setup, unsigned lanes);

    std::vector<Vertex> vertices_;     ///< Each triangle's corners, and its first again. Edge i is from i to i + 1.
    std::vector<std::uint32_t> table_; ///< Open edges, by linear probing. 0 is a free slot, and 1 a cancelled edge.
    std::size_t vertex_count_ = 0;
    std::size_t open_edges_ = 0;
    std::size_t slot_mask_ = 0;

    std::array<float, 2> half_size_{};
    bool odd_ = false;
    bool uncertain_ = false;
    float farthest_ = -float_infinity;
    float steepest_ = 0; ///< No triangle's range of depths is wider.
};

} // namespace pickray::detail
