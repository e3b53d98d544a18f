#pragma once

#include "bvh/region_probes.hpp"

namespace pickray::detail {

/// Tells whether some triangles, however small, leave no gap in a tile.
///
/// The number of triangles over a point goes from odd to even only across an edge that an odd number of them have. So
/// if every edge in the tile comes an even number of times, and one point is under an odd number of triangles, then
/// all are. Edges cancel in a 64-bit hash of their ends' coordinates.
class Cover {
public:
    /// For the points within `half_size` of the tile's centre.
    explicit Cover(std::array<float, 2> half_size = {}) : half_size_(half_size) {}

    /// Adds some lanes of a sheet, all solid and with an area. Only edges of the same subject cancel.
    void add(const Packet& packet, const Flats& flats, const Sheet& sheet, unsigned lanes, const FloatBox& bounds,
             std::uint32_t subject);

    [[nodiscard]] bool is_whole() const { return open_edges_ == 0 && odd_ && !in_doubt_; }

    /// Whether, if it is whole, it hides a sample wherever in the tile that is.
    [[nodiscard]] bool hides(const Sample& sample) const {
        // A triangle whose area is beyond doubt changes depth by less than four times its range over a grain.
        return farthest_ + 4 * steepest_ * sample.sway < sample.screened;
    }

private:
    void count_over_probe(const Sheet& sheet, unsigned lanes);

    std::array<float, 2> half_size_;
    std::uint64_t open_edges_ = 0;
    bool odd_ = false;
    bool in_doubt_ = false;
    float farthest_ = -float_infinity;
    float steepest_ = 0; ///< No triangle's range of depths is wider.
};

} // namespace pickray::detail
