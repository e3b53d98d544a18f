#pragma once

#include "bvh/binned_sah.hpp"
#include "bvh/geometry.hpp"
#include "bvh/lazy.hpp"

#include <vector>

namespace pickray::detail {

class Outcodes;

/// Sorts a large mesh's primitives into clusters of nearby ones, in steps that can be taken on any thread in any order.
///
/// A sample of the primitives decides where to divide space, so the clusters come out about even whatever the order
/// and the density. Then each chunk of consecutive primitives is sorted by cluster on its own.
class Partition {
public:
    static constexpr std::uint32_t chunk_size = 1U << 16;

    /// `cluster_count` is a power of two.
    Partition(const Geometry& geometry, std::uint32_t cluster_count);

    static std::uint32_t chunk_count(std::uint32_t primitive_count) {
        return (primitive_count + chunk_size - 1) / chunk_size;
    }

    // Each of these first takes whatever earlier steps are missing.
    void sample() const { static_cast<void>(split_planes()); }
    void sort_chunk(std::uint32_t index) const { static_cast<void>(chunk(index)); }
    /// Sorts up to `quota` chunks, and tells whether that was the last of them.
    [[nodiscard]] bool sort_some(std::size_t quota) const;
    [[nodiscard]] std::vector<FloatBox> cluster_bounds() const;
    [[nodiscard]] std::vector<std::uint32_t> ids_of(std::uint32_t cluster) const;

    [[nodiscard]] bool is_sampled() const { return planes_.peek() != nullptr; }

    /// How many are sorted, from the first on.
    [[nodiscard]] std::uint32_t sorted_chunks() const;

    /// Adds the primitives of a sorted chunk that `outcodes` cannot reject to `ids`.
    void list(std::uint32_t index, const Outcodes& outcodes, std::vector<std::uint32_t>& ids) const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    struct Chunk {
        std::vector<std::uint16_t> members; ///< Counted from the chunk's first primitive, and sorted by cluster.
        std::vector<std::uint32_t> starts;  ///< Of each cluster's members, and their end.
        std::vector<FloatBox> bounds;       ///< Of each cluster's members.

        [[nodiscard]] std::size_t memory_usage() const {
            return sizeof(Chunk) + bytes_of(members) + bytes_of(starts) + bytes_of(bounds);
        }
    };

    [[nodiscard]] std::vector<SplitPlane> make_planes() const;
    [[nodiscard]] Chunk make_chunk(std::uint32_t index) const;
    [[nodiscard]] const std::vector<SplitPlane>& split_planes() const;
    [[nodiscard]] const Chunk& chunk(std::uint32_t index) const;

    Geometry geometry_;
    std::uint32_t cluster_count_;
    Lazy<std::vector<SplitPlane>> planes_; ///< A binary heap: the children of n are 2n and 2n + 1, from 1 on.
    std::vector<Lazy<Chunk>> chunks_;
};

} // namespace pickray::detail
