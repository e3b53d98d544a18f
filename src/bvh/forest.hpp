#pragma once

#include "bvh/lazy.hpp"
#include "bvh/tree.hpp"
#include "math/numbers.hpp"

#include <vector>

namespace pickray::detail {

/// One mesh in one pose, as queries see it: parts of a few thousand nearby primitives, each with a tree that is
/// built when a query first reaches it, under a top tree whose leaves' places are the parts' numbers.
class Forest {
public:
    Forest(const Forest&) = delete;
    Forest& operator=(const Forest&) = delete;
    virtual ~Forest() = default;

    /// The indices, and the positions of any tree that has no packets.
    [[nodiscard]] const Geometry& geometry() const { return geometry_; }

    /// In mesh space. It holds every primitive.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// No coordinate is larger. Rounding errors are measured against this.
    [[nodiscard]] double reach() const { return reach_; }

    /// With one part there is no top tree.
    [[nodiscard]] std::uint32_t part_count() const { return static_cast<std::uint32_t>(parts_.size()); }

    [[nodiscard]] const Tree& top() const {
        if (!top_.peek()) make_top();
        return *top_.peek();
    }

    [[nodiscard]] const Tree& part(std::uint32_t index) const {
        if (!parts_[index].peek()) make_part(index);
        return *parts_[index].peek();
    }

    /// Null once `top` costs little. Until then a scan of the buffers that this gives is the quicker way to an
    /// answer, and each call does a bounded share of the building.
    [[nodiscard]] const Geometry* scan_instead() const {
        return top_.peek() || parts_.size() == 1 ? nullptr : buffers_to_scan();
    }

    /// Every vertex as it is drawn. For a pose, the first call takes time in vertices.
    [[nodiscard]] virtual const Geometry& drawn() const { return geometry_; }

    [[nodiscard]] virtual std::size_t memory_usage() const {
        std::size_t bytes = top_.memory_usage() + bytes_of(parts_);
        for (const Lazy<Tree>& tree : parts_) bytes += tree.memory_usage();
        return bytes;
    }

protected:
    Forest(const Geometry& geometry, const Box& bounds, std::uint32_t part_count)
        : geometry_(geometry), bounds_(bounds), reach_(magnitude(bounds)), parts_(part_count) {}

    /// These two offer a tree to its slot.
    virtual void make_top() const = 0;
    virtual void make_part(std::uint32_t index) const = 0;
    [[nodiscard]] virtual const Geometry* buffers_to_scan() const = 0;

    [[nodiscard]] const Lazy<Tree>& top_slot() const { return top_; }
    [[nodiscard]] const std::vector<Lazy<Tree>>& part_slots() const { return parts_; }

private:
    Geometry geometry_;
    Box bounds_;
    double reach_;
    Lazy<Tree> top_;
    std::vector<Lazy<Tree>> parts_;
};

/// `walk` through a forest's two levels. The probe has
///
///     unsigned test(const Tree& tree, const Node& node, float* keys); // a bit and a key for each child that it wants
///     bool visit(const Tree& tree, Ref leaf);                         // false ends the walk
///     float limit();
template <class Probe> class ForestWalk {
public:
    ForestWalk(const Forest& forest, Probe& probe) : forest_(forest), probe_(probe) {}

    /// False if the probe ended it.
    PICKRAY_INLINE bool run() {
        // A single part is a top tree that is just a leaf.
        Level<true> level{*this, forest_.part_count() == 1 ? nullptr : &forest_.top()};
        return forest_.geometry().primitive_count == 0 || walk(level, level.tree ? 0 : leaf_ref(0, 1));
    }

private:
    template <bool OverParts> struct Level {
        using Key = float;

        ForestWalk& owner;
        const Tree* tree;
        const Node* nodes = tree ? tree->nodes.data() : nullptr;

        PICKRAY_INLINE Chosen choose(Ref ref, float* keys) {
            const Node& node = nodes[ref];
            prefetch(node.children.data()); // Otherwise their cache line is asked for only after the boxes are tested.
            return {owner.probe_.test(*tree, node, keys), node.children.data()};
        }

        PICKRAY_INLINE bool visit(Ref leaf) {
            if constexpr (OverParts) {
                Level<false> level{owner, &owner.forest_.part(leaf_place(leaf))};
                return walk(level, 0);
            } else {
                return owner.probe_.visit(*tree, leaf);
            }
        }

        PICKRAY_INLINE void expect(Ref child) {
            if constexpr (OverParts) return;
            if (!(child & leaf_bit)) return prefetch_all(nodes[child]);
            if (!tree->packets.empty()) return prefetch_all(tree->packets[leaf_place(child)]);
            prefetch(&tree->ids[leaf_place(child)]);
        }

        PICKRAY_INLINE float limit() { return owner.probe_.limit(); }
    };

    const Forest& forest_;
    Probe& probe_;
};

} // namespace pickray::detail
