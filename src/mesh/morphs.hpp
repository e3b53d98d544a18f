#pragma once

#include "mesh/attribute.hpp"

#include <bit>
#include <span>
#include <vector>

namespace pickray::detail {

/// A mesh's morph targets. Those that are mostly zero are *sparse*: just their other offsets are kept, vertex by
/// vertex, so that posing one looks only at the targets that move it.
class Morphs {
public:
    struct Dense {
        std::uint32_t target = 0;
        Attribute offsets; ///< Floats.
    };

    struct Offset {
        Float3 offset;
        std::uint32_t target;
    };

    /// Checks the offsets of the vertices in `numbers`, and keeps the dense ones in `store`.
    static Result<Morphs> create(std::span<const Strided> targets, const VertexNumbers& numbers, BufferStore& store);

    [[nodiscard]] std::uint32_t count() const { return count_; }

    /// By ascending target.
    [[nodiscard]] const std::vector<Dense>& dense() const { return dense_; }

    [[nodiscard]] bool has_sparse() const { return !offsets_.empty(); }

    /// If it `has_sparse`: what they move a vertex by, by ascending target.
    [[nodiscard]] std::span<const Offset> sparse_at(std::uint32_t vertex) const {
        if ((groups_[vertex / group_size].moved >> vertex % group_size & 1) == 0) return {};
        const std::size_t row = row_of(vertex);
        return {offsets_.data() + starts_[row], offsets_.data() + starts_[row + 1]};
    }

    [[nodiscard]] std::size_t memory_usage() const;

private:
    static constexpr std::uint32_t group_size = 32;

    /// Consecutive vertices.
    struct Group {
        std::uint32_t moved = 0;  ///< A bit for each that a sparse target moves.
        std::uint32_t before = 0; ///< How many are moved in earlier groups.
    };

    struct Sparse;

    [[nodiscard]] std::size_t row_of(std::uint32_t vertex) const {
        const Group group = groups_[vertex / group_size];
        return std::size_t{group.before} +
               static_cast<std::size_t>(std::popcount(group.moved & ((1U << vertex % group_size) - 1)));
    }

    void interleave(const std::vector<Sparse>& targets, std::uint32_t vertex_count);

    std::uint32_t count_ = 0;
    std::vector<Dense> dense_;
    std::vector<Group> groups_;
    std::vector<std::uint32_t> starts_; ///< Of each moved vertex's offsets, and their end.
    std::vector<Offset> offsets_;
};

} // namespace pickray::detail
