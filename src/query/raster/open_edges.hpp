#pragma once

#include "query/raster/screen_tree.hpp"

namespace pickray::detail {

/// Finds the edges of some triangles that have no partner: a triangle of the same object on their other side in the
/// window, with the very same ends.
class OpenEdges {
public:
    struct Edge {
        std::uint32_t slot;
        std::uint32_t corner; ///< The one opposite.
    };

    void clear();

    /// Some lanes of a setup, whose turns are sure. The setups of one object come together.
    void add(const LeafSetup& setup, std::uint32_t number, unsigned lanes);

    /// They last until the next call.
    std::span<const Edge> find(const ScreenTree& tree);

private:
    /// Its two vertex numbers, in the order that has its triangle on the same side for all. Zero once it has a partner,
    /// which no edge of a triangle with an area is.
    using Key = std::uint64_t;

    void pair_by_number(std::size_t first);
    void add_pieces(const LeafSetup& setup, std::uint32_t number, unsigned lanes);

    std::vector<Key> keys_;             ///< Three for each of `slots_`, after one that is unused.
    std::vector<std::uint32_t> slots_;  ///< Of the triangles.
    std::vector<std::uint32_t> latest_; ///< By hash, a place in `keys_`.
    const RasterObject* owner_ = nullptr;
    std::size_t first_of_owner_ = 0;
    std::vector<Edge> open_;
};

} // namespace pickray::detail
