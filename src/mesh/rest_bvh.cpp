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

/// Goes by the median of a sample: a margin does no harm while it is under a primitive's size, or near its rounding.
double find_max_ray_margin(const Geometry& geometry) {
    if (geometry.primitive_count < 60) return infinity;
    // A small mesh has little to lose, and may be one of thousands that are created at once.
    std::array<double, 15> room{};
    const std::uint32_t samples = geometry.primitive_count < 512 ? 5 : 15;
    const std::span<double> margins(room.data(), samples);
    for (std::uint32_t i = 0; i < samples; ++i) {
        const Box box =
            geometry.box(geometry.corners(geometry.primitive_count / (2 * samples) * (2 * i + 1))).as_double();
        const double size = max_norm(box.size());
        margins[i] = size > 0 ? std::max(size, 64 * float_roundoff * max_norm(box)) : 0;
    }
    std::sort(margins.begin(), margins.end());
    const auto first_sized = std::upper_bound(margins.begin(), margins.end(), 0.0);
    if (first_sized == margins.end()) return infinity;
    return first_sized[(margins.end() - first_sized) / 2];
}

/// Whether the boxes are alike in size and overlap little, as in a scan. A Morton curve then orders them about as well
/// as the surface area heuristic, in less than half the time.
bool is_even_surface(std::span<const FloatBox> boxes) {
    FloatBox all;
    double sizes = 0;
    double squares = 0;
    for (const FloatBox& box : boxes) {
        const double size = longest_side(box).first();
        all.grow(box);
        sizes += size;
        squares += size * size;
    }
    const double whole = longest_side(all).first();
    return squares * static_cast<double>(boxes.size()) <= 1.5 * sizes * sizes && squares <= 16 * whole * whole;
}

} // namespace

RestBvh::RestBvh(const Buffers& buffers, Tuning tuning, const InstructionSet& set)
    : ClusterBvh(buffers.geometry, buffers.bounds.as_double(), choose_cluster_count(buffers, tuning), set),
      buffers_(buffers), tuning_(tuning), max_ray_margin_(find_max_ray_margin(geometry())),
      trees_missing_(cluster_count() + 1) {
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

Tree RestBvh::build(std::span<const std::uint32_t> ids, Effort effort) const {
    std::vector<FloatBox> boxes(ids.size());
    geometry().boxes(ids, boxes.data());
    if (tuning_ == Tuning::balanced) {
        return effort == Effort::least || is_even_surface(boxes) ? build_morton(boxes, ids, effort)
                                                                 : build_sah(boxes, ids, LeafKind::ids);
    }
    Tree tree = packed_copy(build_sah(boxes, ids, LeafKind::packets), geometry());
    tree.vertices = geometry().corners(tree.ids);
    return tree;
}

void RestBvh::make_top() const {
    const std::shared_ptr<const Partition> shared_partition = partition();
    if (shared_partition && top_slot().offer(build_top(shared_partition->cluster_bounds()))) count_tree();
}

void RestBvh::make_cluster(std::uint32_t index, Effort effort) const {
    if (cluster_count() == 1) {
        std::vector<std::uint32_t> ids(geometry().primitive_count);
        std::iota(ids.begin(), ids.end(), 0U);
        offer_cluster(index, build(ids, effort));
        return;
    }
    const std::shared_ptr<const Partition> shared_partition = partition();
    if (shared_partition && offer_cluster(index, build(shared_partition->ids_of(index), effort))) count_tree();
}

const Geometry* RestBvh::buffers_to_scan() const { return !runs_suffice() && partition_some() ? nullptr : &geometry(); }

bool RestBvh::partition_some() const {
    if (top_slot().peek() || cluster_count() == 1) return true;
    const std::uint32_t chunks = Partition::chunk_count(geometry().primitive_count);
    const std::uint32_t quota = std::min((chunks + 2) / 3, 4 + chunks / 128);
    // The first query may be the only one, so it builds nothing. A snap scans several times.
    constexpr std::uint32_t free_scans = 4;
    if (scans_.fetch_add(1, std::memory_order_relaxed) < free_scans) return false;
    const std::shared_ptr<const Partition> shared_partition = partition();
    if (!shared_partition) return true;
    // Each later one takes a third of the sorting or, on a large mesh, about as long as reading the buffers. A scan
    // skips what is sorted, and the time that this saves goes to sorting too.
    if (chunks > 12 * quota && !shared_partition->is_sampled()) {
        shared_partition->sample();
        return false;
    }
    return shared_partition->sort_some(quota + shared_partition->sorted_chunks() / 48);
}

void RestBvh::on_runs_entered(std::size_t count) const {
    if (!runs_suffice()) return;
    // Queries build in proportion to the time that they lose to the runs. So none takes much longer for it, and the
    // poorer the order, the sooner there are proper trees. The first step is the longest, and is saved up for.
    const std::uint64_t runs_per_step = tuning_ == Tuning::balanced ? 4096 : 16384;
    const std::uint64_t deposit = geometry().primitive_count / 256;
    const auto steps_for = [&](std::uint64_t runs) { return (std::max(runs, deposit) - deposit) / runs_per_step; };
    const std::uint64_t lost = count + 4; // The walk above the runs takes about as long as four.
    const std::uint64_t before = runs_entered_.fetch_add(lost, std::memory_order_relaxed);
    for (std::uint64_t owed = steps_for(before + lost) - steps_for(before); owed > 0; --owed) {
        std::uint32_t step = steps_paid_.load(std::memory_order_relaxed);
        if (step == step_count()) return;
        take_step(step);
        // Only now, so that a step that fails is taken again.
        steps_paid_.compare_exchange_strong(step, step + 1, std::memory_order_relaxed);
    }
}

std::size_t RestBvh::clusters_per_query() const {
    const std::size_t primitives = std::max(geometry().primitive_count, 1U);
    return std::max<std::size_t>({1, cluster_count() / 32, cluster_count() * std::size_t{8192} / primitives});
}

bool RestBvh::build_some() const {
    return partition_some() &&
           make_some(cluster_slots(), clusters_per_query(), [this](std::uint32_t index) { make_cluster(index); });
}

std::uint32_t RestBvh::partition_step_count() const {
    // The sample, and each chunk.
    return cluster_count() == 1 ? 0 : Partition::chunk_count(geometry().primitive_count) + 1;
}

void RestBvh::take_step(std::uint32_t step) const {
    PICKRAY_ASSERT(step < step_count());
    if (step < partition_step_count()) {
        const std::shared_ptr<const Partition> shared_partition = partition();
        if (shared_partition) step == 0 ? shared_partition->sample() : shared_partition->sort_chunk(step - 1);
        return;
    }
    // Queries turn to the clusters once there is a top tree. If runs serve them meanwhile, it comes last.
    const std::uint32_t tree = step - partition_step_count();
    const std::uint32_t top = runs_suffice() || cluster_count() == 1 ? cluster_count() : 0;
    if (tree == top) {
        if (!top_slot().peek()) make_top();
    } else if (const std::uint32_t index = tree < top ? tree : tree - 1; !cluster_slots()[index].peek()) {
        make_cluster(index, Effort::thorough);
    }
}

std::size_t RestBvh::memory_usage() const {
    const std::shared_ptr<const Partition> shared_partition = partition();
    return ClusterBvh::memory_usage() + (shared_partition ? shared_partition->memory_usage() : 0) +
           (buffers_.runs ? sizeof(RunTree) + buffers_.runs->memory_usage() : 0);
}

} // namespace pickray::detail
