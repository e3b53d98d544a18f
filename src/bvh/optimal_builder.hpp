#pragma once

#include "bvh/wide_builder.hpp"

#include <algorithm>
#include <bit>

namespace pickray::detail {

/// Of a box with sides of about one. A little thickness ranks boxes along a line by their length.
PICKRAY_INLINE float half_area(F4 sides) {
    const F4 size = sides + F4::splat(0x1p-24F);
    const F4 y = size.broadcast<1>();
    const F4 z = size.broadcast<2>();
    return (size * (y + z) + y * z).first();
}

struct LeafShape {
    std::uint32_t leaf_size;  ///< The most in a leaf.
    std::uint32_t small_leaf; ///< So many are never split.
    float leaf_cost;          ///< Of entering one, where a node's is 1.
};

inline constexpr LeafShape leaves_of_ids{width, width / 2, 2.5F};

/// A node for so many primitives keeps a mesh under 16 bytes for each.
inline constexpr std::size_t ids_per_node = 21;

/// Splits two ways down to small leaves, and then merges levels into the eight-wide tree that costs least (Ylitie,
/// Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017).
///
/// The splitter has `size()`, `split` and `box` as for `WideBuilder`, and `halve(range)`, which splits evenly.
template <class Splitter> class OptimalBuilder {
public:
    OptimalBuilder(Splitter& splitter, const LeafShape& shape) : splitter_(splitter), shape_(shape) {
        branches_.reserve(splitter.size() / shape.small_leaf * 4 + 1);
        add_branch({0, splitter.size()}, 0);
        // Averaging the bits of floats gives their geometric mean, which no outlier sways.
        const auto typical = static_cast<std::uint32_t>(size_bits_ / std::max(sized_leaves_, 1U));
        typical_size_ = std::max(std::bit_cast<float>(typical), 1e-25F);
    }

    /// Makes nodes dearer until there are at most `most`, or that does not help. A leaf's place is its first item's.
    std::vector<Node> build(std::size_t most) {
        for (float price = 4;; price *= 4) {
            for (std::size_t index = branches_.size(); index-- > 0;) find_costs(branches_[index], price);
            nodes_.clear();
            add_node(branches_.front());
            if (nodes_.size() <= most || price > 1e6F) return {nodes_.begin(), nodes_.end()};
        }
    }

private:
    /// A node of the binary tree. Its first half comes right after it.
    struct Branch {
        FloatBox box;
        Range range;
        std::uint32_t second = 0; ///< How far after it the other half is, or zero if it is not split.
        bool is_leaf = true;      ///< Whether that is the cheaper way for it to fill one lane.
        Lanes costs{};            ///< The least that it costs in one lane, two lanes and so on.

        [[nodiscard]] const Branch& first_half() const { return this[1]; }
        [[nodiscard]] const Branch& second_half() const { return this[second]; }
    };

    FloatBox add_branch(Range range, std::size_t depth) {
        const std::size_t index = branches_.size();
        branches_.push_back({.range = range});
        FloatBox box;
        if (range.size() <= shape_.small_leaf) {
            box = splitter_.box(range);
            const auto bits = std::bit_cast<std::uint32_t>(longest_side(box).first());
            size_bits_ += bits;
            sized_leaves_ += bits != 0 ? 1U : 0U;
        } else {
            const bool has_room = depth + static_cast<std::size_t>(std::bit_width(range.size())) < max_depth;
            const auto [first, second] = has_room ? splitter_.split(range) : splitter_.halve(range);
            box = add_branch(first, depth + 1);
            branches_[index].second = static_cast<std::uint32_t>(branches_.size() - index);
            box.grow(add_branch(second, depth + 1));
        }
        return branches_[index].box = box;
    }

    /// `price` is the memory of a node, as the area that would cost as much to enter.
    void find_costs(Branch& branch, float price) const {
        // Sizes are capped at 1e8 typical ones.
        const F4 size = branch.box.upper - branch.box.lower;
        const F4 scaled = min(size * F4::splat(1e-8F), F4::splat(typical_size_)) * F4::splat(1e8F);
        const float area = half_area(scaled / F4::splat(typical_size_));
        const float as_leaf = branch.range.size() <= shape_.leaf_size ? area * shape_.leaf_cost : float_infinity;
        if (branch.second == 0) return branch.costs.fill(as_leaf);

        // With `lanes` for the first half, the second half's costs move up by as many places.
        std::array<float, 2 * std::size_t{width}> moved;
        F8 shared = F8::splat(float_infinity);
        shared.store(moved.data());
        std::copy_n(branch.second_half().costs.begin(), width, moved.begin() + width);
        for (std::size_t lanes = 1; lanes < width; ++lanes) {
            shared = min(shared, F8::splat(branch.first_half().costs[lanes - 1]) + F8::load(&moved[width - lanes]));
        }
        shared.store(branch.costs.data());
        const float as_node = area + price + branch.costs.back();
        branch.is_leaf = as_leaf <= as_node;
        min(shared, F8::splat(std::min(as_leaf, as_node))).store(branch.costs.data());
    }

    struct Children {
        std::array<const Branch*, width> branches{};
        std::size_t count = 0;
    };

    /// Gives the halves of `branch` up to `lanes` lanes between them.
    static void share_lanes(const Branch& branch, std::size_t lanes, Children& children) {
        const Branch& first = branch.first_half();
        const Branch& second = branch.second_half();
        const auto cost = [&](std::size_t share) { return first.costs[share - 1] + second.costs[lanes - share - 1]; };
        std::size_t best = lanes / 2;
        for (std::size_t share = 1; share < lanes; ++share) best = cost(share) < cost(best) ? share : best;
        fill_lanes(first, best, children);
        fill_lanes(second, lanes - best, children);
    }

    static void fill_lanes(const Branch& branch, std::size_t lanes, Children& children) {
        if (branch.costs[lanes - 1] < branch.costs[0]) return share_lanes(branch, lanes, children);
        children.branches[children.count++] = &branch;
    }

    Ref add_node(const Branch& branch) {
        const auto index = static_cast<Ref>(nodes_.size());
        nodes_.push_back(Node::unused());
        Children children;
        branch.second == 0 ? fill_lanes(branch, width, children) : share_lanes(branch, width, children);
        for (std::size_t lane = 0; lane < children.count; ++lane) {
            const Branch& child = *children.branches[lane];
            const Ref ref = child.is_leaf ? leaf_ref(child.range.begin, child.range.size()) : add_node(child);
            nodes_[index].children[lane] = ref;
            nodes_[index].set_box(lane, child.box);
        }
        return index;
    }

    Splitter& splitter_;
    LeafShape shape_;
    std::vector<Branch> branches_;
    std::vector<Node> nodes_;
    std::uint64_t size_bits_ = 0;
    std::uint32_t sized_leaves_ = 0;
    float typical_size_ = 0; ///< Of a leaf. Areas are measured by it, so that they neither overflow nor vanish.
};

} // namespace pickray::detail
