#pragma once

#include "bvh/cluster_bvh.hpp"
#include "bvh/partition.hpp"
#include "mesh/buffers.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace pickray::detail {

/// A mesh as it was created. Every pose of it borrows the shape of these trees.
class RestBvh final : public ClusterBvh {
public:
    RestBvh(const Buffers& buffers, Tuning tuning, const InstructionSet& set);

    /// All of the building, as short steps that are best taken in order.
    [[nodiscard]] std::uint32_t step_count() const { return first_cluster_step() + cluster_count(); }
    void take_step(std::uint32_t step) const;

    /// How many clusters one query may build for the sake of later ones.
    [[nodiscard]] std::size_t clusters_per_query() const;

    /// Does one query's share of sorting the primitives into clusters, and tells whether that is done.
    [[nodiscard]] bool partition_some() const { return scan_instead() == nullptr; }

    /// Does one query's share of building every tree, and tells whether they are all there.
    [[nodiscard]] bool build_some() const;

    [[nodiscard]] std::size_t memory_usage() const override;

private:
    void make_top() const override;
    void make_cluster(std::uint32_t index) const override;
    [[nodiscard]] const Geometry* buffers_to_scan() const override;

    [[nodiscard]] std::uint32_t first_cluster_step() const;
    [[nodiscard]] Tree build(std::span<const std::uint32_t> ids) const;

    /// Null once every tree is built.
    [[nodiscard]] std::shared_ptr<const Partition> partition() const;
    void count_tree() const;

    Tuning tuning_;
    mutable std::atomic<bool> queried_{false};
    mutable std::mutex mutex_; ///< Guards the next two, and is never held while building.
    mutable std::shared_ptr<const Partition> partition_;
    mutable std::uint32_t trees_missing_;
};

} // namespace pickray::detail
