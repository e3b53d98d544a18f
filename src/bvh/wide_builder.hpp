#pragma once

#include "bvh/tree.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

namespace pickray::detail {

/// A run of a builder's items.
struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    float priority = 0; ///< Of a node's children, the highest is split next.

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct TreeShape {
    /// A run of up to this many items becomes one node of leaves. Full nodes at the bottom are what keeps a tree
    /// small, since most nodes are there. At most eight leaves' worth.
    std::uint32_t bottom_size = width;
    /// While its node has room, a leaf larger than this is split for tighter bounds.
    std::uint32_t small_leaf = 1;
};

/// Makes eight-wide nodes out of two-way splits. The splitter has
///
///     std::pair<Range, Range> split(Range range);              // reorders the range; neither half is empty
///     std::pair<Range, Range> cut(Range range, uint32_t size); // the same, with a first half of the given size
///     FloatBox box(Range range);
template <class Splitter> class WideBuilder {
public:
    WideBuilder(Splitter& splitter, const TreeShape& shape) : splitter_(splitter), shape_(shape) {}

    /// A leaf's place is that of its first item.
    std::vector<Node> build(std::uint32_t count) {
        if (count == 0) return {};
        nodes_.reserve(count / 16 + 1);
        add_node({0, count, 0}, 0);
        return {nodes_.begin(), nodes_.end()};
    }

private:
    /// Even splits divide a run by four or more at each level, so these levels are enough for any.
    static constexpr std::size_t even_levels = 16;

    struct Children {
        std::array<Range, width> ranges;
        std::uint32_t count = 0;
    };

    [[nodiscard]] std::uint32_t leaves_for(Range range) const { return (range.size() + width - 1) / width; }

    /// The child to split next among those larger than `floor`, or `width` if there is none.
    static std::uint32_t choose(const Children& children, std::uint32_t floor, bool by_size) {
        std::uint32_t best = width;
        float highest = -1;
        for (std::uint32_t i = 0; i < children.count; ++i) {
            const Range& range = children.ranges[i];
            const float rank = range.size() <= floor ? -1 : by_size ? static_cast<float>(range.size()) : range.priority;
            best = rank > highest ? i : best;
            highest = std::max(rank, highest);
        }
        return best;
    }

    static void replace(Children& children, std::uint32_t index, const std::pair<Range, Range>& halves) {
        for (std::uint32_t i = children.count++; i > index + 1; --i) children.ranges[i] = children.ranges[i - 1];
        PICKRAY_ASSERT(halves.first.size() > 0 && halves.second.size() > 0);
        children.ranges[index] = halves.first;
        children.ranges[index + 1] = halves.second;
    }

    /// Splits a run into leaves, in at most `lanes` children. Each half gets lanes by its size, and enough.
    void add_leaves(Range range, std::uint32_t lanes, Children& children) {
        while (lanes > 1 && range.size() > shape_.small_leaf) {
            auto [first, second] = splitter_.split(range);
            std::uint32_t share = (first.size() * lanes + range.size() / 2) / range.size();
            if (leaves_for(first) + leaves_for(second) <= lanes) {
                share = std::clamp(share, leaves_for(first), lanes - leaves_for(second));
            } else {
                share = std::clamp(share, 1U, lanes - 1);
                const std::uint32_t least = range.size() - (lanes - share) * width;
                std::tie(first, second) = splitter_.cut(range, std::clamp(first.size(), least, share * width));
            }
            if (share == 1) {
                children.ranges[children.count++] = first;
            } else {
                add_leaves(first, share, children);
            }
            range = second;
            lanes -= share;
        }
        PICKRAY_ASSERT(children.count < width && range.size() <= width);
        children.ranges[children.count++] = range;
    }

    void add_branches(Range range, std::size_t depth, Children& children) {
        const bool even = depth >= max_depth - even_levels;
        children.ranges[children.count++] = range;
        while (children.count < width) {
            const std::uint32_t index = choose(children, shape_.bottom_size, even);
            if (index == width) break;
            const Range whole = children.ranges[index];
            replace(children, index, even ? splitter_.cut(whole, whole.size() / 2) : splitter_.split(whole));
        }
    }

    FloatBox add_node(Range range, std::size_t depth) {
        PICKRAY_ASSERT(depth < max_depth && "a walk has no stack for more");
        const std::size_t index = nodes_.size();
        nodes_.push_back(Node::unused());
        Children children;
        if (range.size() <= shape_.bottom_size) {
            add_leaves(range, width, children);
        } else {
            add_branches(range, depth, children);
        }
        FloatBox bounds;
        for (std::uint32_t lane = 0; lane < children.count; ++lane) {
            const Range child = children.ranges[lane];
            const bool is_leaf = child.size() <= width;
            const Ref ref = is_leaf ? leaf_ref(child.begin, child.size()) : static_cast<Ref>(nodes_.size());
            const FloatBox box = is_leaf ? splitter_.box(child) : add_node(child, depth + 1);
            nodes_[index].children[lane] = ref;
            nodes_[index].set_box(lane, box);
            bounds.grow(box);
        }
        return bounds;
    }

    Splitter& splitter_;
    TreeShape shape_;
    std::vector<Node> nodes_;
};

} // namespace pickray::detail
