#pragma once

#include "base/pool.hpp"
#include "bvh/box_code.hpp"
#include "bvh/walk.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace pickray::detail {

/// An eight-wide tree of boxes in double that is kept right by every change, with nothing to commit or rebuild.
///
/// It is the binary radix tree of the boxes' codes, which depends on where they are and not on how they got there, so
/// it cannot decay. A node is a connected piece of that tree, and a full one is cut at its first split, which moves up
/// as in a B-tree (Binna and others, "HOT: A Height Optimized Trie Index", 2018). Codes only choose a box's place:
/// queries see bounds alone. A leaf's ref is `leaf_bit` and its item, and leaves and nodes may be siblings.
class DynamicTree {
public:
    struct alignas(64) Node {
        /// Lower x, y and z, then upper x, y and z. An unused lane has an empty box.
        std::array<std::array<double, width>, 6> sides;
        std::array<Ref, width> children;         ///< By ascending code.
        std::array<BoxCode::Bit, width> splits;  ///< Where a child's codes part from those of the one before it.
        std::array<std::uint8_t, width> heights; ///< Zero for a leaf or an unused lane.
        std::uint32_t count;
        Ref parent;

        [[nodiscard]] Box box(std::uint32_t lane) const {
            return {{sides[0][lane], sides[1][lane], sides[2][lane]}, {sides[3][lane], sides[4][lane], sides[5][lane]}};
        }
        [[nodiscard]] Box bounds() const;
        [[nodiscard]] std::uint8_t height() const;
    };

    /// A node's boxes in float, for rays. They are relative to the node and widened by a share of its size, so they are
    /// as tight anywhere in the world, and whatever else is in it.
    struct alignas(64) FloatNode {
        Vec3 center;
        /// For a ray that starts within this of `center` on each axis, the widening covers all rounding of a slab test
        /// in float. Negative if the node's size does not suit a float.
        double range;
        std::array<Ref, width> children;
        std::array<std::array<float, width>, 6> sides;

        void set(const Node& node, const Box& bounds);
        friend bool operator==(const FloatNode&, const FloatNode&) = default;
    };

    DynamicTree();

    /// Makes room to insert an item below `items`, or to move any. Nothing else allocates, so no change can fail.
    void reserve(std::uint32_t items) { reserve(items, items); }
    /// The same where only `count` of those numbers will be in use.
    void reserve(std::uint32_t items, std::size_t count);

    /// Items are small numbers that the caller chooses. Boxes are finite.
    void insert(std::uint32_t item, const Box& box);
    void erase(std::uint32_t item);
    void move(std::uint32_t item, const Box& box);

    /// Between these, insertions only take note, and nothing else may be called but `reserve`. The end then builds the
    /// whole tree anew, which is quicker than as many insertions. `count` is of all items by then. Unlike the other
    /// changes, these allocate, and a failure leaves the tree unusable.
    void begin_bulk(std::size_t count);
    void end_bulk();

    /// These start to fetch what moving `item` reads first, and then, once that has come, what it reads next.
    PICKRAY_INLINE void prefetch_item(std::uint32_t item) const { prefetch_all(items_[item]); }
    PICKRAY_INLINE void prefetch_node(std::uint32_t item) const { prefetch_both(items_[item].parent); }
    PICKRAY_INLINE void prefetch_parent(std::uint32_t item) const { prefetch_both(nodes_[items_[item].parent].parent); }

    [[nodiscard]] Ref root() const { return root_; }
    [[nodiscard]] const Node& node(Ref ref) const { return nodes_[ref]; }
    [[nodiscard]] const FloatNode& float_node(Ref ref) const { return float_nodes_[ref]; }

    /// Whether every link, code and bound is as it must be.
    [[nodiscard]] bool is_valid() const { return is_valid(root_) && nodes_[root_].height() < max_depth; }

    [[nodiscard]] std::size_t memory_usage() const {
        return nodes_.memory_usage() + float_nodes_.memory_usage() + items_.memory_usage();
    }

private:
    struct Item {
        BoxCode code;
        Ref parent = 0;
        float drift = 0; ///< How many of its own sizes it has moved since `code` was made.
    };

    /// What a node holds in one lane.
    struct Entry {
        Box box;
        Ref ref = 0;
        BoxCode::Bit split = 0;
        std::uint8_t height = 0;

        static Entry at(const Node& node, std::uint32_t lane) {
            return {node.box(lane), node.children[lane], node.splits[lane], node.heights[lane]};
        }

        /// Leaves the split, which belongs to the gap before the lane.
        void store(Node& node, std::uint32_t lane) const {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                node.sides[axis][lane] = box.lower[axis];
                node.sides[axis + 3][lane] = box.upper[axis];
            }
            node.children[lane] = ref;
            node.heights[lane] = height;
        }
    };
    class BulkBuilder;

    PICKRAY_INLINE void prefetch_both(Ref ref) const {
        prefetch_all(nodes_[ref]);
        prefetch_all(float_nodes_[ref]);
    }

    void reserve_nodes(std::size_t count);
    Ref new_node(std::span<const Entry> entries);
    void fill(Ref ref, std::span<const Entry> entries);
    void adopt(Ref ref, std::uint32_t lane, const Entry& entry);
    Entry finish(Ref ref);

    void refit(Ref ref);

    void clear_nodes();
    void hold_leaves(Ref ref);
    void hold(std::uint32_t item, const Box& box);

    [[nodiscard]] std::uint32_t closest_item(const BoxCode& code) const;
    void add_entry(Ref ref, std::uint32_t lane, const Entry& entry);
    void split(Ref ref, std::span<const Entry> entries);
    void remove_entry(Ref ref, std::uint32_t lane);
    bool merge_with_sibling(Ref ref);

    [[nodiscard]] const BoxCode& first_code(Ref ref) const;
    [[nodiscard]] bool is_valid(Ref ref) const;

    Pool<Node> nodes_;
    PagedArray<FloatNode> float_nodes_;
    PagedArray<Item> items_;
    std::vector<Entry> held_; ///< The leaves, during a bulk insertion.
    Ref root_ = 0;
    bool in_bulk_ = false;
};

} // namespace pickray::detail
