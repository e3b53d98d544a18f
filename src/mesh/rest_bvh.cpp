#include "mesh/rest_bvh.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pickray::detail {
namespace {

std::uint32_t choose_cluster_count(const Buffers& buffers, Tuning tuning) {
    // A still cluster is built once and may be large. One that deforms is skinned anew for every pose that reaches it.
    // A ray enters fewer of the largest clusters, each of which takes some milliseconds to build.
    const std::uint32_t cluster_size = buffers.is_deformable() ? 256 : tuning == Tuning::fast_queries ? 16384 : 4096;
    // With more, partitioning would take longer than the smaller clusters save.
    const std::uint32_t max_clusters = 2048;
    return std::min(std::bit_ceil((buffers.geometry.primitive_count + cluster_size - 1) / cluster_size), max_clusters);
}

} // namespace

RestBvh::RestBvh(const Buffers& buffers, Tuning tuning, const InstructionSet& set)
    : ClusterBvh(buffers.geometry, buffers.bounds.as_double(), choose_cluster_count(buffers, tuning), set),
      tuning_(tuning), trees_missing_(cluster_count() + 1) {
    if (cluster_count() > 1) partition_ = std::make_shared<const Partition>(geometry(), cluster_count());
}

std::shared_ptr<const Partition> RestBvh::partition() const {
    const std::scoped_lock lock(mutex_);
    return partition_;
}

void RestBvh::count_tree() const {
    const std::scoped_lock lock(mutex_);
    PICKRAY_ASSERT(trees_missing_ > 0);
    if (--trees_missing_ == 0) partition_.reset();
}

Tree RestBvh::build(std::span<const std::uint32_t> ids) const {
    std::vector<FloatBox> boxes(ids.size());
    geometry().boxes(ids, boxes.data());
    if (tuning_ == Tuning::balanced) return build_morton(boxes, ids);
    Tree tree = packed_copy(build_sah(boxes, ids), geometry());
    tree.vertices = geometry().corners(tree.ids);
    return tree;
}

void RestBvh::make_top() const {
    const std::shared_ptr<const Partition> shared_partition = partition();
    if (shared_partition && top_slot().offer(build_top(shared_partition->cluster_bounds()))) count_tree();
}

void RestBvh::make_cluster(std::uint32_t index) const {
    if (cluster_count() == 1) {
        std::vector<std::uint32_t> ids(geometry().primitive_count);
        std::iota(ids.begin(), ids.end(), 0U);
        offer_cluster(index, build(ids));
        return;
    }
    const std::shared_ptr<const Partition> shared_partition = partition();
    if (shared_partition && offer_cluster(index, build(shared_partition->ids_of(index)))) count_tree();
}

const Geometry* RestBvh::buffers_to_scan() const {
    // The first query may be the only one, so it builds nothing.
    if (!queried_.exchange(true, std::memory_order_relaxed)) return &geometry();

    // Each later one takes a third of the sorting, but never more than a million primitives of it.
    const std::size_t quota = std::min((Partition::chunk_count(geometry().primitive_count) + 2) / 3, 16U);
    const std::shared_ptr<const Partition> shared_partition = partition();
    return !shared_partition || shared_partition->sort_some(quota) ? nullptr : &geometry();
}

std::size_t RestBvh::clusters_per_query() const {
    const std::size_t primitives = std::max(geometry().primitive_count, 1U);
    return std::max<std::size_t>({1, cluster_count() / 32, cluster_count() * std::size_t{8192} / primitives});
}

bool RestBvh::build_some() const {
    return partition_some() &&
           make_some(cluster_slots(), clusters_per_query(), [this](std::uint32_t index) { make_cluster(index); });
}

std::uint32_t RestBvh::first_cluster_step() const {
    // The sample, each chunk, and the top.
    return cluster_count() == 1 ? 0 : Partition::chunk_count(geometry().primitive_count) + 2;
}

void RestBvh::take_step(std::uint32_t step) const {
    PICKRAY_ASSERT(step < step_count());
    const std::uint32_t first_cluster = first_cluster_step();
    if (step >= first_cluster) {
        if (!cluster_slots()[step - first_cluster].peek()) make_cluster(step - first_cluster);
    } else if (step == first_cluster - 1) {
        if (!top_slot().peek()) make_top();
    } else if (const std::shared_ptr<const Partition> shared_partition = partition()) {
        step == 0 ? shared_partition->sample() : shared_partition->sort_chunk(step - 1);
    }
}

std::size_t RestBvh::memory_usage() const {
    const std::shared_ptr<const Partition> shared_partition = partition();
    return ClusterBvh::memory_usage() + (shared_partition ? shared_partition->memory_usage() : 0);
}

} // namespace pickray::detail
