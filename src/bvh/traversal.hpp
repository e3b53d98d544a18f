#pragma once

#include "bvh/kernels.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace pickray::detail {

/// `walk` through both levels of a `ClusterBvh`. The visitor has
///
///     unsigned test(const Tree& tree, const Node& node, float* keys); // a bit and a key for each child that it wants
///     bool visit(const Tree& tree, Ref leaf);                         // false ends the walk
///     float limit();
template <class Visitor> class ClusterWalk {
public:
    ClusterWalk(const ClusterBvh& bvh, Visitor& visitor) : bvh_(bvh), visitor_(visitor) {}

    /// False if the visitor ended it.
    PICKRAY_INLINE bool run() {
        // A single cluster is a top tree that is just a leaf.
        Level<true> level{*this, bvh_.cluster_count() == 1 ? nullptr : &bvh_.top()};
        return bvh_.geometry().primitive_count == 0 || walk(level, level.tree ? 0 : leaf_ref(0, 1));
    }

private:
    template <bool OverClusters> struct Level {
        using Key = float;

        ClusterWalk& owner;
        const Tree* tree;
        const Node* nodes = tree ? tree->nodes.data() : nullptr;

        PICKRAY_INLINE ChildMask choose(Ref ref, float* keys) {
            const Node& node = nodes[ref];
            prefetch(node.children.data()); // Otherwise their cache line is asked for only after the boxes are tested.
            return {owner.visitor_.test(*tree, node, keys), node.children.data()};
        }

        PICKRAY_INLINE bool visit(Ref leaf) {
            if constexpr (OverClusters) {
                Level<false> level{owner, &owner.bvh_.cluster(leaf_place(leaf))};
                return walk(level, 0);
            } else {
                return owner.visitor_.visit(*tree, leaf);
            }
        }

        PICKRAY_INLINE void prefetch_child(Ref child) {
            if constexpr (OverClusters) return;
            if (!(child & leaf_bit)) return prefetch_all(nodes[child]);
            if (!tree->packets.empty()) return prefetch_all(tree->packets[leaf_place(child)]);
            prefetch(&tree->ids[leaf_place(child)]);
        }

        PICKRAY_INLINE float limit() { return owner.visitor_.limit(); }
    };

    const ClusterBvh& bvh_;
    Visitor& visitor_;
};

/// How much of a mesh a visitor wants at a time.
enum class Demand {
    any,     ///< It may stop early, and takes trees as they come.
    nearest, ///< Likewise, but its volume shrinks with what it meets, and it may meet a primitive twice.
    all,     ///< It keeps the leaves, which should overlap as little as they can.
};

/// The way into a `ClusterBvh` for every query, which hides how much of it is built. While its trees would cost more
/// than they save, the query walks the mesh's `RunTree`. What that leaves out is scanned for what lies in the query's
/// volume, and the query walks small trees over just that. Each call returns false if the sink or visitor ended it.
class Traversal {
public:
    /// Gives the sink the triangles that `ray` may cross, roughly nearest first.
    static bool raycast(const ClusterBvh& bvh, const FloatRay& ray, PrimitiveSink& sink) {
        const auto walk_trees = [&](const ClusterBvh& built) { return built.kernels().walk_ray(built, ray, sink); };
        return Traversal().search(bvh, Demand::any, walk_trees, [&] { return tube_around(ray, bvh.extent()); });
    }

    /// Gives the sink the primitives that are not wholly outside one of the volume's sides.
    static bool overlap(const ClusterBvh& bvh, const ConvexVolume& volume, PrimitiveSink& sink) {
        const auto walk_trees = [&](const ClusterBvh& built) {
            return built.kernels().walk_volume(built, volume, sink);
        };
        return Traversal().search(bvh, Demand::any, walk_trees, [&] { return volume; });
    }

    /// For a visitor of `ClusterWalk` that also has `ConvexVolume volume()`, which holds all that it still wants. The
    /// trees that it is shown last as long as this object.
    template <class Visitor> bool run(const ClusterBvh& bvh, Visitor& visitor, Demand demand) {
        const auto walk_trees = [&visitor](const ClusterBvh& built) {
            return ClusterWalk<Visitor>(built, visitor).run() && visitor.limit() >= 0;
        };
        keeps_trees_ = true;
        return search(bvh, demand, walk_trees, [&] { return visitor.volume(); });
    }

private:
    PICKRAY_INLINE bool search(const ClusterBvh& bvh, Demand demand, const auto& walk_trees, const auto& volume) {
        const Geometry* const buffers = bvh.scan_instead();
        return buffers ? scan(bvh, *buffers, demand, std::ref(volume), std::ref(walk_trees)) : walk_trees(bvh);
    }

    static ConvexVolume tube_around(const FloatRay& ray, double extent);
    bool scan(const ClusterBvh& bvh, const Geometry& buffers, Demand demand,
              const std::function<ConvexVolume()>& volume, const std::function<bool(const ClusterBvh&)>& walk_trees);

    std::vector<std::unique_ptr<const ClusterBvh>> subsets_;
    bool keeps_trees_ = false; ///< A visitor may hold on to a tree. A sink never sees one.
};

} // namespace pickray::detail
