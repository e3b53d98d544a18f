#pragma once

#include "bvh/lazy.hpp"
#include "bvh/tree.hpp"
#include "math/numbers.hpp"

#include <vector>

namespace pickray::detail {

class Partition;
class RunTree;

/// A two-level BVH over one mesh in one pose: clusters of a few thousand nearby primitives, each with a tree that is
/// built when a query first reaches it, under a top tree whose leaves' places are the clusters' numbers.
class ClusterBvh {
public:
    ClusterBvh(const ClusterBvh&) = delete;
    ClusterBvh& operator=(const ClusterBvh&) = delete;
    virtual ~ClusterBvh() = default;

    /// The indices, and the positions of any tree that has no packets.
    [[nodiscard]] const Geometry& geometry() const { return geometry_; }

    /// In mesh space. It holds every primitive.
    [[nodiscard]] const Box& bounds() const { return bounds_; }

    /// No coordinate is larger. Rounding errors are measured against this.
    [[nodiscard]] double extent() const { return extent_; }

    /// With one cluster there is no top tree.
    [[nodiscard]] std::uint32_t cluster_count() const { return cluster_count_; }

    [[nodiscard]] const Tree& top() const {
        PICKRAY_ASSERT(cluster_count() > 1);
        const Tree* const tree = top_.peek();
        return tree ? *tree : missing_top();
    }

    [[nodiscard]] const Tree& cluster(std::uint32_t index) const {
        PICKRAY_ASSERT(index < cluster_count());
        const Tree* const tree = index < clusters_.size() ? clusters_[index].peek() : nullptr;
        return tree ? *tree : missing_cluster(index);
    }

    [[nodiscard]] const InstructionSet& instruction_set() const { return instruction_set_; }
    [[nodiscard]] const BvhKernels& kernels() const { return instruction_set_.bvh; }

    /// A hint that a narrow traversal now takes much less time than a wide one.
    [[nodiscard]] virtual bool prunes() const { return top_.peek() != nullptr; }

    /// As it is drawn.
    [[nodiscard]] virtual Primitive primitive(std::uint32_t id) const { return geometry_.primitive(id); }

    /// Builds every tree, and tells whether each primitive is in just one leaf, as drawn, within every box above it.
    [[nodiscard]] bool is_valid() const;

    /// Every vertex as it is drawn. For a pose, the first call takes time in vertices.
    [[nodiscard]] virtual const Geometry& drawn() const { return geometry_; }

    [[nodiscard]] virtual std::size_t memory_usage() const {
        std::size_t bytes = top_.memory_usage() + bytes_of(clusters_);
        for (const Lazy<Tree>& tree : clusters_) bytes += tree.memory_usage();
        return bytes;
    }

protected:
    ClusterBvh(const Geometry& geometry, const Box& bounds, std::uint32_t cluster_count, const InstructionSet& set)
        : instruction_set_(set), geometry_(geometry), bounds_(bounds), extent_(max_norm(bounds)),
          cluster_count_(cluster_count), clusters_(cluster_count) {}

    /// Another way to group the primitives of `whole`. It has no slots, and gives its trees as missing ones.
    ClusterBvh(const ClusterBvh& whole, std::uint32_t cluster_count)
        : instruction_set_(whole.instruction_set_), geometry_(whole.geometry_), bounds_(whole.bounds_),
          extent_(whole.extent_), cluster_count_(cluster_count) {}

    /// These two stand for an empty slot. They fill it, unless they are overridden.
    [[nodiscard]] virtual const Tree& missing_top() const;
    [[nodiscard]] virtual const Tree& missing_cluster(std::uint32_t index) const;

    /// These two offer a tree to its slot, unless the constructor has.
    virtual void make_top() const {}
    virtual void make_cluster(std::uint32_t /*index*/) const {}
    [[nodiscard]] virtual const Geometry* buffers_to_scan() const { return nullptr; }

    /// What spares a scan some or all of its work, if there is such a tree.
    [[nodiscard]] virtual const RunTree* run_tree() const { return nullptr; }

    /// Likewise, as far as it is sorted.
    [[nodiscard]] virtual std::shared_ptr<const Partition> partition() const { return nullptr; }

    /// Told after each traversal of the `run_tree`.
    virtual void on_runs_entered(std::size_t /*count*/) const {}

    /// Null once `top` costs little. Until then a scan of the buffers that this gives is the quicker way to an
    /// answer, and each call does a bounded share of the building.
    [[nodiscard]] const Geometry* scan_instead() const {
        return top_.peek() || clusters_.size() == 1 ? nullptr : buffers_to_scan();
    }

    /// As `Lazy::offer`.
    bool offer_cluster(std::uint32_t index, Tree&& tree) const {
        tree.geometry = &geometry_;
        return clusters_[index].offer(std::move(tree));
    }

    [[nodiscard]] const Lazy<Tree>& top_slot() const { return top_; }
    [[nodiscard]] const std::vector<Lazy<Tree>>& cluster_slots() const { return clusters_; }

private:
    friend class Traversal;

    const InstructionSet& instruction_set_;
    Geometry geometry_;
    Box bounds_;
    double extent_;
    std::uint32_t cluster_count_;
    Lazy<Tree> top_;
    std::vector<Lazy<Tree>> clusters_;
};

} // namespace pickray::detail
