#include "bvh/partition.hpp"

#include "bvh/counting_sort.hpp"
#include "bvh/outcodes.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pickray::detail {
namespace {

/// Few clusters can afford more samples each, and a mistake among few costs every ray.
std::uint32_t samples_per_cluster(std::size_t cluster_count) {
    return std::clamp(static_cast<std::uint32_t>(2048 / cluster_count), 16U, 64U);
}

/// No cluster is meant to get more than this many times its share.
constexpr std::uint32_t unevenness = 3;

/// The SplitMix64 finaliser. Evenly spaced samples could fall in step with a grid's rows.
std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

/// A `sort_key` whose size grows a little with the primitive's number, so that a pile of equal ones can be divided.
F4 partition_key(const FloatBox& box, std::uint32_t id, std::uint32_t primitive_count) {
    const F4 share = F4::of(0, 0, 0, static_cast<float>(id) / static_cast<float>(primitive_count));
    const F4 key = sort_key(box);
    return key + share * (key * F4::splat(0x1p-6F) + F4::splat(1e-25F));
}

void plan(BinnedSah& splitter, Range range, std::size_t node, std::uint32_t clusters, std::vector<SplitPlane>& planes) {
    if (clusters == 1 || range.size() < 2) return;
    // A very small side would waste all the clusters under it.
    const std::uint32_t most =
        std::min(unevenness * samples_per_cluster(planes.size()) * clusters / 2, range.size() - range.size() / 8);
    const std::optional<SplitPlane> cheapest = splitter.cheapest(range, most);
    planes[node] = cheapest ? *cheapest : splitter.median(range, splitter.widest_axis(range));
    auto [first, second] = splitter.divide(range, planes[node]);
    if (!cheapest && first.size() > most) {
        // Most have the same centre.
        planes[node] = splitter.median(range, 3);
        std::tie(first, second) = splitter.divide(range, planes[node]);
    }
    plan(splitter, first, 2 * node, clusters / 2, planes);
    plan(splitter, second, 2 * node + 1, clusters / 2, planes);
}

/// Primitives go down the planes side by side, so that no step waits for the one before.
constexpr std::uint32_t batch = 64;

struct Batch {
    std::array<FloatBox, batch> boxes;
    std::array<std::array<float, 4>, batch> keys{};
    std::array<std::uint16_t, batch> clusters{};
};

void descend(const std::vector<SplitPlane>& planes, const FloatBox& key_bounds, Batch& work) {
    // Neighbours in the buffer are often neighbours in space, and then go most of the way together.
    const std::array<float, 4> lowest = lanes_of(key_bounds.lower);
    const std::array<float, 4> highest = lanes_of(key_bounds.upper);
    std::uint32_t shared = 1;
    while (shared < planes.size()) {
        const SplitPlane plane = planes[shared];
        const bool second = lowest[plane.axis] > plane.threshold;
        if (second != (highest[plane.axis] > plane.threshold)) break;
        shared = 2 * shared + (second ? 1U : 0U);
    }

    const SplitPlane* const table = planes.data();
    constexpr std::uint32_t group = 8;
    for (std::uint32_t first = 0; first < batch; first += group) {
        std::array<std::size_t, group> nodes;
        nodes.fill(shared);
        for (std::size_t level = shared; level < planes.size(); level *= 2) {
            for (std::uint32_t i = 0; i < group; ++i) {
                const SplitPlane& plane = table[nodes[i]];
                nodes[i] = 2 * nodes[i] + std::size_t{work.keys[first + i][plane.axis] > plane.threshold};
            }
        }
        for (std::uint32_t i = 0; i < group; ++i)
            work.clusters[first + i] = static_cast<std::uint16_t>(nodes[i] - planes.size());
    }
}

void add_bounds(const Batch& work, std::uint32_t count, FloatBox* bounds) {
    // A run in one cluster is merged in registers, rather than through the same place in memory again and again.
    for (std::uint32_t i = 0; i < count;) {
        const std::uint16_t cluster = work.clusters[i];
        FloatBox run = bounds[cluster];
        do {
            run.grow(work.boxes[i]);
        } while (++i < count && work.clusters[i] == cluster);
        bounds[cluster] = run;
    }
}

} // namespace

Partition::Partition(const Geometry& geometry, std::uint32_t cluster_count)
    : geometry_(geometry), cluster_count_(cluster_count), chunks_(chunk_count(geometry.primitive_count)) {
    PICKRAY_ASSERT(std::has_single_bit(cluster_count) && cluster_count <= 1U << 16);
}

std::vector<SplitPlane> Partition::make_planes() const {
    std::vector<std::uint32_t> ids(cluster_count_ * samples_per_cluster(cluster_count_));
    const std::uint64_t total = geometry_.primitive_count;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ids[i] = static_cast<std::uint32_t>((i * total + scramble(i) % total) / ids.size());
    }
    std::vector<FloatBox> boxes(ids.size());
    geometry_.boxes(ids, boxes.data());

    std::vector<std::array<float, 4>> keys(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i)
        keys[i] = lanes_of(partition_key(boxes[i], ids[i], geometry_.primitive_count));

    BinnedSah splitter(boxes, std::move(keys));
    std::vector<SplitPlane> planes(cluster_count_);
    plan(splitter, {0, splitter.size()}, 1, cluster_count_, planes);
    return planes;
}

Partition::Chunk Partition::make_chunk(std::uint32_t index) const {
    const std::vector<SplitPlane>& planes = split_planes();
    const std::uint32_t begin = index * chunk_size;
    const std::uint32_t size = std::min(chunk_size, geometry_.primitive_count - begin);
    Chunk result{std::vector<std::uint16_t>(size), std::vector<std::uint32_t>(cluster_count_ + 1),
                 std::vector<FloatBox>(cluster_count_)};
    std::vector<std::uint16_t> clusters(size);

    Batch work;
    std::array<std::uint32_t, batch> ids{};
    for (std::uint32_t first = 0; first < size; first += batch) {
        const std::uint32_t count = std::min(batch, size - first);
        std::iota(ids.begin(), ids.end(), begin + first);
        geometry_.boxes({ids.data(), count}, work.boxes.data());
        FloatBox key_bounds;
        for (std::uint32_t i = 0; i < count; ++i) {
            const F4 key = partition_key(work.boxes[i], ids[i], geometry_.primitive_count);
            key.store(work.keys[i].data());
            key_bounds.grow(key);
        }
        descend(planes, key_bounds, work);
        add_bounds(work, count, result.bounds.data());
        std::copy_n(work.clusters.begin(), count, clusters.data() + first);
    }

    // Filling turns each start into an end, so they are kept one place up.
    const auto cluster_of = [data = clusters.data()](std::size_t i) { return std::uint32_t{data[i]}; };
    std::uint32_t* const starts = result.starts.data() + 1;
    count_buckets(size, starts, cluster_of);
    std::exclusive_scan(starts, starts + cluster_count_, starts, 0U);
    fill_buckets(
        size, starts, cluster_of, [](std::size_t i) { return static_cast<std::uint16_t>(i); }, result.members.data());
    return result;
}

const std::vector<SplitPlane>& Partition::split_planes() const {
    return planes_.get([this] { return make_planes(); });
}

const Partition::Chunk& Partition::chunk(std::uint32_t index) const {
    return chunks_[index].get([&] { return make_chunk(index); });
}

bool Partition::sort_some(std::size_t quota) const {
    return make_some(chunks_, quota, [this](std::uint32_t index) { sort_chunk(index); });
}

std::uint32_t Partition::sorted_chunks() const {
    const auto is_missing = [](const Lazy<Chunk>& sorted) { return !sorted.peek(); };
    return static_cast<std::uint32_t>(std::find_if(chunks_.begin(), chunks_.end(), is_missing) - chunks_.begin());
}

void Partition::list(std::uint32_t index, const Outcodes& outcodes, std::vector<std::uint32_t>& ids) const {
    const Chunk& sorted = chunk(index);
    for (std::uint32_t cluster = 0; cluster < cluster_count_; ++cluster) {
        const std::uint32_t end = sorted.starts[cluster + 1];
        if (sorted.starts[cluster] == end || outcodes.of(sorted.bounds[cluster]) != 0) continue;
        for (std::uint32_t place = sorted.starts[cluster]; place < end; ++place) {
            const std::uint32_t id = index * chunk_size + sorted.members[place];
            if (!outcodes.rejects(geometry_.corners(id))) ids.push_back(id);
        }
    }
}

std::vector<FloatBox> Partition::cluster_bounds() const {
    std::vector<FloatBox> bounds(cluster_count_);
    for (std::uint32_t index = 0; index < chunks_.size(); ++index) {
        const Chunk& sorted = chunk(index);
        for (std::uint32_t cluster = 0; cluster < cluster_count_; ++cluster)
            bounds[cluster].grow(sorted.bounds[cluster]);
    }
    return bounds;
}

std::vector<std::uint32_t> Partition::ids_of(std::uint32_t cluster) const {
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < chunks_.size(); ++index) {
        const Chunk& sorted = chunk(index);
        count += sorted.starts[cluster + 1] - sorted.starts[cluster];
        prefetch(sorted.members.data() + sorted.starts[cluster]);
    }
    std::vector<std::uint32_t> ids(count);
    auto next = ids.begin();
    for (std::uint32_t index = 0; index < chunks_.size(); ++index) {
        const Chunk& sorted = *chunks_[index].peek();
        next = std::transform(sorted.members.data() + sorted.starts[cluster],
                              sorted.members.data() + sorted.starts[cluster + 1], next,
                              [index](std::uint16_t member) { return index * chunk_size + member; });
    }
    return ids;
}

std::size_t Partition::memory_usage() const {
    std::size_t bytes = sizeof(Partition) + bytes_of(chunks_) + (planes_.peek() ? bytes_of(*planes_.peek()) : 0);
    for (const Lazy<Chunk>& sorted : chunks_) bytes += sorted.memory_usage();
    return bytes;
}

} // namespace pickray::detail
