#include "bvh/traversal.hpp"

#include "bvh/outcodes.hpp"
#include "bvh/partition.hpp"

#include <forward_list>

namespace pickray::detail {
namespace {

/// A visitor that wants more than this in one tree gets the mesh's own, which are built a cluster at a time.
constexpr std::size_t largest_subset = 200'000;

/// Some of a mesh's primitives, in one cluster.
class SubsetBvh final : public ClusterBvh {
public:
    SubsetBvh(const ClusterBvh& whole, const Geometry& buffers, std::span<const std::uint32_t> ids)
        : ClusterBvh(buffers, whole.bounds(), 1, whole.instruction_set()) {
        std::vector<FloatBox> boxes(ids.size());
        buffers.boxes(ids, boxes.data());
        offer_cluster(0, build_morton(boxes, ids));
    }
};

/// A `RunTree` for one traversal. Each run is a cluster, whose tree is quicker to build than to share.
class RunBvh final : public ClusterBvh {
public:
    /// Without `keeps_trees`, each run's tree lasts until the next is asked for.
    RunBvh(const ClusterBvh& whole, const RunTree& runs, bool keeps_trees)
        : ClusterBvh(whole, (whole.geometry().primitive_count + RunTree::run_size - 1) / RunTree::run_size),
          runs_(runs), keeps_trees_(keeps_trees) {}

    [[nodiscard]] std::size_t runs_entered() const { return runs_entered_; }

private:
    [[nodiscard]] const Tree& missing_top() const override { return runs_.top(); }

    [[nodiscard]] const Tree& missing_cluster(std::uint32_t run) const override {
        if (keeps_trees_ || trees_.empty()) trees_.emplace_front();
        RunTree::build_run(geometry(), run, trees_.front());
        ++runs_entered_;
        return trees_.front();
    }

    const RunTree& runs_;
    bool keeps_trees_;
    mutable std::forward_list<Tree> trees_;
    mutable std::size_t runs_entered_ = 0;
};

class IdLister final : public PrimitiveSink {
public:
    explicit IdLister(std::vector<std::uint32_t>& ids) : ids_(ids) {}

    bool take(const Primitive& primitive) override {
        ids_.push_back(primitive.id);
        return ids_.size() < largest_subset;
    }

private:
    std::vector<std::uint32_t>& ids_;
};

/// Adds what `outcodes` cannot reject to `ids`, and calls `take_batch` to empty them whenever there are enough. False
/// if that does. With a `partition`, `ranges` is the whole mesh.
bool list_in_batches(const Outcodes& outcodes, std::span<const PrimitiveRange> ranges, const Partition* partition,
                     std::size_t batch_size, std::vector<std::uint32_t>& ids, const auto& take_batch) {
    const auto take_if_full = [&] {
        if (ids.size() < batch_size) return true;
        batch_size = 4096; // What the builder is quickest at.
        return take_batch();
    };
    const std::uint32_t sorted = partition ? partition->sorted_chunks() : 0;
    for (std::uint32_t chunk = 0; chunk < sorted; ++chunk) {
        partition->list(chunk, outcodes, ids);
        if (!take_if_full()) return false;
    }
    for (PrimitiveRange range : ranges) {
        for (range.begin = std::max(range.begin, sorted * Partition::chunk_size); range.begin < range.end;) {
            range.begin = outcodes.list(range, batch_size, ids);
            if (!take_if_full()) return false;
        }
    }
    return true;
}

} // namespace

ConvexVolume Traversal::tube_around(const FloatRay& ray, double extent) {
    const Vec3 origin = to_double(ray.origin);
    // The ray's own margin counts along both axes of a side. The rest is for the rounding of its direction.
    const double half_width = 2 * double{ray.margin} + 16 * float_roundoff * (max_norm(origin) + extent);
    ConvexVolume volume(extent);
    for (const std::size_t axis : {next_axis(ray.axis), next_axis(next_axis(ray.axis))}) {
        Vec3 normal;
        normal[axis] = 1;
        normal[ray.axis] = -ray.direction[axis] * ray.direction[ray.axis];
        for (const Vec3 side : {normal, -normal}) volume.cut({side, half_width - dot(side, origin)}, {});
    }
    return volume;
}

bool Traversal::scan(const ClusterBvh& bvh, const Geometry& buffers, Demand demand,
                     const std::function<ConvexVolume()>& volume,
                     const std::function<bool(const ClusterBvh&)>& walk_trees) {
    const std::uint32_t count = buffers.primitive_count;
    if (count == 0) return true;
    std::vector<std::uint32_t> ids;
    const auto walk_listed = [&] {
        if (ids.empty()) return true;
        subsets_.push_back(std::make_unique<SubsetBvh>(bvh, buffers, ids));
        ids.clear();
        return walk_trees(*subsets_.back());
    };
    // For `Demand::all` nothing is walked until the list is whole, so an early end means that it grew too long.
    const auto end_early = [&] { return demand == Demand::all && walk_trees(bvh); };

    const RunTree* runs = bvh.run_tree();
    if (runs && runs->top().nodes.empty()) runs = nullptr;
    if (runs) {
        auto owner = std::make_unique<RunBvh>(bvh, *runs, keeps_trees_ && demand != Demand::all);
        const RunBvh& view = *owner;
        subsets_.push_back(std::move(owner));
        IdLister lister(ids);
        const bool goes_on =
            demand == Demand::all ? bvh.kernels().walk_volume(view, volume(), lister) : walk_trees(view);
        bvh.on_runs_entered(view.runs_entered());
        if (!goes_on) return end_early();
        if (runs->is_complete()) return walk_listed();
    }
    if (demand == Demand::nearest) {
        // A few primitives from all over the mesh shrink the volume before it is asked for.
        for (std::uint32_t id = 0; id < count; id += std::max(count / 1024, 32U)) ids.push_back(id);
        if (!walk_listed()) return false;
    }

    const Outcodes outcodes(bvh.kernels(), buffers, volume());
    const std::shared_ptr<const Partition> partition = runs ? nullptr : bvh.partition();
    const PrimitiveRange all{0, count};
    const auto take_batch = [&] { return demand != Demand::all && walk_listed(); };
    // A small first batch lets an early end waste little.
    const std::size_t first_batch = demand == Demand::all ? largest_subset : 256;
    return list_in_batches(outcodes, runs ? runs->scattered() : std::span(&all, 1), partition.get(), first_batch, ids,
                           take_batch)
               ? walk_listed()
               : end_early();
}

} // namespace pickray::detail
