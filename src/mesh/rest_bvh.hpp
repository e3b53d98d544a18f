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
    [[nodiscard]] std::uint32_t step_count() const {
        return partition_step_count() + cluster_count() + (cluster_count() > 1 ? 1 : 0);
    }
    void take_step(std::uint32_t step) const;

    /// How many clusters one query may build for the sake of later ones.
    [[nodiscard]] std::size_t clusters_per_query() const;

    /// Does one query's share of sorting the primitives into clusters, and tells whether that is done.
    [[nodiscard]] bool partition_some() const;

    /// Does one query's share of building every tree, and tells whether they are all there.
    [[nodiscard]] bool build_some() const;

    /// A float ray with a wider margin would meet far too many primitives: it starts, or the mesh reaches, a very
    /// long way from most of them.
    [[nodiscard]] double max_ray_margin() const { return max_ray_margin_; }

    [[nodiscard]] bool prunes() const override { return ClusterBvh::prunes() || runs_suffice(); }
    [[nodiscard]] std::size_t memory_usage() const override;

private:
    void make_top() const override;
    void make_cluster(std::uint32_t index) const override { make_cluster(index, Effort::least); }
    [[nodiscard]] const Geometry* buffers_to_scan() const override;
    [[nodiscard]] const RunTree* run_tree() const override { return buffers_.runs.get(); }
    void on_runs_entered(std::size_t count) const override;

    [[nodiscard]] bool runs_suffice() const { return buffers_.runs && buffers_.runs->is_complete(); }
    [[nodiscard]] std::uint32_t partition_step_count() const;
    void make_cluster(std::uint32_t index, Effort effort) const;
    [[nodiscard]] Tree build(std::span<const std::uint32_t> ids, Effort effort) const;

    /// Null once every tree is built.
    [[nodiscard]] std::shared_ptr<const Partition> partition() const override;
    void count_tree() const;

    const Buffers& buffers_;
    Tuning tuning_;
    double max_ray_margin_;
    mutable std::atomic<std::uint32_t> scans_{0};
    mutable std::atomic<std::uint64_t> runs_entered_{0};
    mutable std::atomic<std::uint32_t> steps_paid_{0}; ///< How many steps queries have taken for their runs.
    mutable std::mutex mutex_;                         ///< Guards the next two, and is never held while building.
    mutable std::shared_ptr<const Partition> partition_;
    mutable std::uint32_t trees_missing_;
};

} // namespace pickray::detail
