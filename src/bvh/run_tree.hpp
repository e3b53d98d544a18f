#pragma once

#include "bvh/tree.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace pickray::detail {

/// Consecutive primitives.
struct PrimitiveRange {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// For packed indices. It has no early exit, so that compilers vectorise it.
template <class Index> PICKRAY_INLINE bool any_above(const std::byte* indices, std::size_t count, Index highest) {
    constexpr std::size_t block = 64;
    Index above = 0;
    std::size_t i = 0;
    for (; i + block <= count; i += block) {
        const std::byte* const first = indices + i * sizeof(Index);
        for (std::size_t j = 0; j < block; ++j)
            above |= Index{read_unaligned<Index>(first + j * sizeof(Index)) > highest};
    }
    for (; i < count; ++i) above |= Index{read_unaligned<Index>(indices + i * sizeof(Index)) > highest};
    return above != 0;
}

/// A tree over runs of consecutive primitives, which costs little more than reading the buffers. In most meshes,
/// neighbours in the buffer are neighbours in space, and then it serves queries until better trees are built.
class RunTree {
public:
    static constexpr std::uint32_t run_size = width * width;

    /// Tells whether the primitives have indices in range.
    using Check = std::function<bool(PrimitiveRange)>;

    /// The positions must be finite, but the indices are checked on the way: those below `sound_below` pass, and
    /// `check` is asked about any range that may have another. Nothing if it fails one.
    static std::optional<RunTree> build(const Geometry& geometry, std::uint32_t sound_below, const Check& check);

    /// Its leaves' places are the numbers of runs. It has no nodes if all is `scattered`.
    [[nodiscard]] const Tree& top() const { return top_; }

    /// What `top` leaves out, because its order is of no help.
    [[nodiscard]] std::span<const PrimitiveRange> scattered() const { return scattered_; }

    [[nodiscard]] bool is_complete() const { return !top_.nodes.empty() && scattered_.empty(); }

    /// Makes `tree` one node over a run's primitives, as they come.
    static void build_run(const Geometry& geometry, std::uint32_t run, Tree& tree);

    [[nodiscard]] std::size_t memory_usage() const { return bytes_of(top_.nodes) + bytes_of(scattered_); }

private:
    Tree top_;
    std::vector<PrimitiveRange> scattered_;
};

} // namespace pickray::detail
