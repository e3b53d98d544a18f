#pragma once

#include "bvh/pool.hpp"
#include "bvh/walk.hpp"
#include "math/numbers.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace pickray::detail {

/// An eight-wide tree of boxes in double that is kept right by every change, with nothing to commit.
///
/// It is an R-tree (Guttman, 1984): every leaf is equally deep and every node but the root has three children or
/// more, whatever the order of the changes. A leaf's ref is `leaf_bit` and its item.
class DynamicTree {
public:
    struct alignas(64) Node {
        /// Lower x, y and z, then upper x, y and z. An unused lane has an empty box.
        std::array<std::array<double, width>, 6> sides;
        std::array<Ref, width> children;
        std::uint32_t count;
        std::uint32_t height; ///< Zero if the children are leaves.
        std::uint32_t place;  ///< The parent's number times eight, plus the lane there.
        double settled_cost;  ///< Of its bounds when it last gained a child.

        [[nodiscard]] Box box(std::uint32_t lane) const {
            return {{sides[0][lane], sides[1][lane], sides[2][lane]}, {sides[3][lane], sides[4][lane], sides[5][lane]}};
        }
        void set_box(std::uint32_t lane, const Box& box);
        [[nodiscard]] Box bounds() const;
    };

    DynamicTree();

    /// Items are small numbers that the caller chooses. Boxes are finite.
    void insert(std::uint32_t item, const Box& box);
    void erase(std::uint32_t item);
    void move(std::uint32_t item, const Box& box);

    /// These start to fetch what moving `item` reads first, and then, once that has come, what it reads next.
    void prefetch_node(std::uint32_t item) const;
    void prefetch_parent(std::uint32_t item) const;

    [[nodiscard]] Ref root() const { return root_; }
    [[nodiscard]] const Node& node(Ref ref) const { return nodes_[ref]; }

    /// No coordinate of any box is larger.
    [[nodiscard]] double extent() const { return extent_; }

    /// Whether every link, count and bound is as it must be.
    [[nodiscard]] bool is_valid() const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    struct Entry {
        Box box;
        Ref ref = 0;
    };

    Ref new_node(std::uint32_t height);
    void append(Ref parent, const Entry& entry);
    void detach(std::uint32_t place);
    void add(const Entry& entry, std::uint32_t height, Ref start);
    void split(Ref full, const Entry& extra);
    void tighten(Ref ref);
    void remove(std::uint32_t place);
    void take_out(std::uint32_t item);
    void put_in(std::uint32_t item, const Box& box);
    [[nodiscard]] bool is_valid(Ref ref) const;

    Pool<Node> nodes_;
    std::vector<std::uint32_t> places_; ///< Of each item, as in `Node::place`.
    Ref root_;
    std::uint32_t item_count_ = 0;
    double extent_ = 0;
};

} // namespace pickray::detail
