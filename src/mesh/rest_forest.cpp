#include "mesh/rest_forest.hpp"

#include "bvh/build.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pickray::detail {
namespace {

std::uint32_t choose_part_count(const Buffers& buffers, Tuning tuning) {
    // A still part is built once and may be large. One that bends is skinned anew for every pose that reaches it.
    // A ray enters fewer of the largest parts, each of which takes some milliseconds to build.
    const std::uint32_t part_size = buffers.can_bend() ? 256 : tuning == Tuning::fast_queries ? 16384 : 4096;
    // With more, dealing the primitives out would take longer than the smaller parts save.
    const std::uint32_t most_parts = 2048;
    return std::min(std::bit_ceil((buffers.geometry.primitive_count + part_size - 1) / part_size), most_parts);
}

} // namespace

RestForest::RestForest(const Buffers& buffers, Tuning tuning)
    : Forest(buffers.geometry, buffers.bounds.widened(), choose_part_count(buffers, tuning)), tuning_(tuning),
      trees_missing_(part_count() + 1) {
    if (part_count() > 1) partition_ = std::make_shared<const Partition>(geometry(), part_count());
}

std::shared_ptr<const Partition> RestForest::partition() const {
    const std::scoped_lock lock(mutex_);
    return partition_;
}

void RestForest::count_tree() const {
    const std::scoped_lock lock(mutex_);
    if (--trees_missing_ == 0) partition_.reset();
}

Tree RestForest::build(std::span<const std::uint32_t> ids) const {
    std::vector<FloatBox> boxes(ids.size());
    geometry().boxes(ids, boxes.data());
    if (tuning_ == Tuning::balanced) return build_compact(boxes, ids);
    Tree tree = packed_copy(build_careful(boxes, ids), geometry());
    tree.vertices = geometry().corners(tree.ids);
    return tree;
}

void RestForest::make_top() const {
    const std::shared_ptr<const Partition> dealt = partition();
    if (dealt && top_slot().offer(build_top(dealt->part_bounds()))) count_tree();
}

void RestForest::make_part(std::uint32_t index) const {
    if (part_count() == 1) {
        std::vector<std::uint32_t> ids(geometry().primitive_count);
        std::iota(ids.begin(), ids.end(), 0U);
        part_slots()[index].offer(build(ids));
        return;
    }
    const std::shared_ptr<const Partition> dealt = partition();
    if (dealt && part_slots()[index].offer(build(dealt->ids_of(index)))) count_tree();
}

const Geometry* RestForest::buffers_to_scan() const {
    // The first query may be the only one, so it builds nothing.
    if (!queried_.exchange(true, std::memory_order_relaxed)) return &geometry();

    // Each later one takes a third of the dealing, but never more than a million primitives of it.
    const std::size_t quota = std::min((Partition::chunk_count(geometry().primitive_count) + 2) / 3, 16U);
    const std::shared_ptr<const Partition> dealt = partition();
    return !dealt || dealt->sort_some(quota) ? nullptr : &geometry();
}

std::size_t RestForest::parts_per_query() const {
    const std::size_t primitives = std::max(geometry().primitive_count, 1U);
    return std::max<std::size_t>({1, part_count() / 32, part_count() * std::size_t{8192} / primitives});
}

bool RestForest::build_some() const {
    return scan_instead() == nullptr &&
           make_some(part_slots(), parts_per_query(), [this](std::uint32_t index) { make_part(index); });
}

std::uint32_t RestForest::first_part_step() const {
    // The sample, each chunk, and the top.
    return part_count() == 1 ? 0 : Partition::chunk_count(geometry().primitive_count) + 2;
}

void RestForest::take_step(std::uint32_t step) const {
    const std::uint32_t first_part = first_part_step();
    if (step >= first_part) {
        if (!part_slots()[step - first_part].peek()) make_part(step - first_part);
    } else if (step == first_part - 1) {
        if (!top_slot().peek()) make_top();
    } else if (const std::shared_ptr<const Partition> dealt = partition()) {
        step == 0 ? dealt->sample() : dealt->sort_chunk(step - 1);
    }
}

std::size_t RestForest::memory_usage() const {
    const std::shared_ptr<const Partition> dealt = partition();
    return Forest::memory_usage() + (dealt ? dealt->memory_usage() : 0);
}

} // namespace pickray::detail
