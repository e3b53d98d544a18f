#include "bvh/dynamic_tree.hpp"

#include <algorithm>
#include <utility>

namespace pickray::detail {

/// Takes leaves by ascending code, and cuts their radix tree into nodes from the bottom up. Where two pieces meet, the
/// lower becomes a node, and if they are still too many, both do. That gives the least height (Kovács and Kis,
/// "Partitioning of trees for minimizing height and cardinality", 2004).
class DynamicTree::BulkBuilder {
public:
    explicit BulkBuilder(DynamicTree& tree) : tree_(tree) {}

    // A WebAssembly engine optimises a function between its calls, so it would never get to this in its caller's loop.
    PICKRAY_NEVER_INLINE void add(Entry leaf) {
        const BoxCode& code = tree_.items_[leaf.ref & ~leaf_bit].code;
        if (last_) leaf.split = first_difference(*last_, code);
        last_ = &code;
        while (pieces_.size() > 1 && entries_[pieces_.back().first].split > leaf.split) join_last_two();
        pieces_.push_back({entries_.size(), 0});
        entries_.push_back(leaf);
    }

    std::span<const Entry> root() {
        while (pieces_.size() > 1) join_last_two();
        return entries_;
    }

private:
    /// Entries that are a whole subtree of the radix tree, and fit a node. They run up to the next piece's.
    struct Piece {
        std::size_t first;
        std::uint8_t height; ///< Of the highest.
    };

    /// Makes one entry of the piece, which ends at `end`.
    void close(Piece& piece, std::size_t end) {
        if (end - piece.first == 1) return;
        tree_.reserve_nodes(tree_.nodes_.taken() + 1);
        const std::span<Entry> own = std::span(entries_).subspan(piece.first, end - piece.first);
        Entry node = tree_.finish(tree_.new_node(own));
        node.split = own.front().split;
        own.front() = node;
        piece.height = node.height;
        entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(piece.first + 1),
                       entries_.begin() + static_cast<std::ptrdiff_t>(end));
    }

    void join_last_two() {
        Piece right = pieces_.back();
        pieces_.pop_back();
        Piece& left = pieces_.back();
        const auto close_left = [&] {
            close(left, right.first);
            right.first = left.first + 1;
        };
        if (right.height < left.height) close(right, entries_.size());
        if (left.height < right.height) close_left();
        if (entries_.size() - left.first > width) {
            close(right, entries_.size());
            close_left();
        }
        left.height = std::max(left.height, right.height);
    }

    DynamicTree& tree_;
    std::vector<Entry> entries_;
    std::vector<Piece> pieces_;
    const BoxCode* last_ = nullptr;
};

void DynamicTree::hold(std::uint32_t item, const Box& box) {
    items_[item] = {BoxCode(box, item)};
    held_.push_back({box, leaf_bit | item});
}

void DynamicTree::hold_leaves(Ref ref) {
    const Node& node = nodes_[ref];
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
        if (node.children[lane] & leaf_bit) {
            hold(node.children[lane] & ~leaf_bit, node.box(lane));
        } else {
            hold_leaves(node.children[lane]);
        }
    }
}

void DynamicTree::begin_bulk(std::size_t count) {
    PICKRAY_ASSERT(!in_bulk_);
    held_.reserve(count);
    hold_leaves(root_);
    clear_nodes();
    in_bulk_ = true;
}

void DynamicTree::end_bulk() {
    PICKRAY_ASSERT(in_bulk_);
    in_bulk_ = false;
    const std::vector<Entry> leaves = std::exchange(held_, {});
    const auto code_of = [&](std::size_t leaf) -> const BoxCode& { return items_[leaves[leaf].ref & ~leaf_bit].code; };

    struct Key {
        std::uint64_t prefix;
        std::size_t leaf;
    };
    std::vector<Key> keys(leaves.size());
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) keys[leaf] = {code_of(leaf).prefix(), leaf};
    std::sort(keys.begin(), keys.end(), [&](const Key& a, const Key& b) {
        if (a.prefix != b.prefix) return a.prefix < b.prefix;
        return a.leaf != b.leaf && code_of(b.leaf)[first_difference(code_of(a.leaf), code_of(b.leaf))];
    });

    BulkBuilder builder(*this);
    for (const Key& key : keys) builder.add(leaves[key.leaf]);
    fill(root_, builder.root());
    refit(root_);
    if (nodes_[root_].height() + 3U < max_depth) return;

    // Single insertions know how to keep it within the depth of a walk.
    clear_nodes();
    for (const Entry& leaf : leaves) {
        reserve(0, leaves.size());
        insert(leaf.ref & ~leaf_bit, leaf.box);
    }
}

} // namespace pickray::detail
