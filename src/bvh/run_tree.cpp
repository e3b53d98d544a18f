#include "bvh/run_tree.hpp"

#include "bvh/kernels.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace pickray::detail {
namespace {

/// Whole runs, whose order is judged together.
constexpr std::uint32_t block_size = 64 * RunTree::run_size;

constexpr std::uint32_t groups_of(std::uint32_t size, std::uint32_t count) { return (count + size - 1) / size; }

PrimitiveRange nth_range(const Geometry& geometry, std::uint32_t size, std::uint32_t index) {
    return {index * size, std::min((index + 1) * size, geometry.primitive_count)};
}

/// Tells a scattered order by how many points from all over the mesh lie among the primitives of one run. No
/// length comes into it, so one far-off vertex changes nothing.
class OrderProbe {
public:
    explicit OrderProbe(const Geometry& geometry) : geometry_(geometry) {
        for (std::uint32_t i = 0; i < point_count; ++i) {
            // Steps of the golden ratio fall in step with no grid's rows.
            const std::uint64_t share = std::uint32_t{(i + 1) * 0x9E3779B9U};
            const Float3 point =
                point_of(corner_of(static_cast<std::uint32_t>(share * geometry.primitive_count >> 32)));
            for (std::size_t axis = 0; axis < 3; ++axis) points_[axis][i] = point[axis];
        }
    }

    [[nodiscard]] bool is_scattered(PrimitiveRange block) const {
        FloatBox box;
        for (std::uint32_t id = block.begin; id < end_of_sample(block); id += step) box.grow(corner_of(id));
        const Float3 lower = point_of(box.lower);
        const Float3 upper = point_of(box.upper);
        int held = 0;
        for (std::uint32_t first = 0; first < point_count; first += width) {
            unsigned lanes = ~0U;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const F8 values = F8::load(&points_[axis][first]);
                lanes &= less_equal(F8::splat(lower[axis]), values) & less_equal(values, F8::splat(upper[axis]));
            }
            held += std::popcount(lanes);
        }
        return held > most_held;
    }

    /// These start to fetch what `is_scattered` reads first, and then, once that has come, what it reads next.
    PICKRAY_INLINE void prefetch_indices(PrimitiveRange block) const {
        if (geometry_.index_size == 0) return;
        for (std::uint32_t id = block.begin; id < end_of_sample(block); id += step)
            prefetch(geometry_.indices + id * geometry_.primitive_stride);
    }
    PICKRAY_INLINE void prefetch_positions(PrimitiveRange block) const {
        for (std::uint32_t id = block.begin; id < end_of_sample(block); id += step) prefetch(address_of(id));
    }

private:
    static constexpr std::uint32_t step = 5;
    static constexpr std::uint32_t point_count = 64;
    static constexpr int most_held = 6;

    static std::uint32_t end_of_sample(PrimitiveRange block) {
        return std::min(block.begin + RunTree::run_size, block.end);
    }

    /// The indices are not checked yet.
    [[nodiscard]] const std::byte* address_of(std::uint32_t id) const {
        return geometry_.position(std::min(geometry_.corners(id)[0], geometry_.vertex_count - 1));
    }
    [[nodiscard]] F4 corner_of(std::uint32_t id) const { return F4::load_point(address_of(id)); }

    const Geometry& geometry_;
    std::array<std::array<float, point_count>, 3> points_{};
};

/// For each block, whether to leave it out of the tree.
std::vector<bool> find_scattered(const Geometry& geometry) {
    const OrderProbe probe(geometry);
    std::vector<bool> scattered(groups_of(block_size, geometry.primitive_count));
    std::size_t count = 0;
    for (std::uint32_t block = 0; block < scattered.size(); ++block) {
        // A block past the last is empty.
        probe.prefetch_indices(nth_range(geometry, block_size, block + 4));
        probe.prefetch_positions(nth_range(geometry, block_size, block + 2));
        scattered[block] = probe.is_scattered(nth_range(geometry, block_size, block));
        count += scattered[block] ? 1U : 0U;
    }
    // A scan reads every vertex, which costs more than entering a few poor runs. And a minority of good ones saves it
    // little.
    if (count <= scattered.size() / 8) scattered.assign(scattered.size(), false);
    if (count > scattered.size() / 2) scattered.assign(scattered.size(), true);
    return scattered;
}

/// For any layout. Nothing if an index is not below `limit`.
std::optional<FloatBox> strided_bounds(const Geometry& geometry, PrimitiveRange range, std::uint32_t limit) {
    return geometry.with_index_type([&]<class Index>(Index) -> std::optional<FloatBox> {
        if constexpr (std::is_same_v<Index, NoIndices>) {
            const auto corners = static_cast<std::uint32_t>(geometry.primitive_stride);
            return geometry.vertex_bounds(range.begin * corners, range.end * corners);
        } else {
            FloatBox bounds;
            for (std::uint32_t id = range.begin; id < range.end; ++id) {
                const Corners vertices = geometry.corners_as<Index>(id);
                if (std::max({vertices[0], vertices[1], vertices[2]}) >= limit) return std::nullopt;
                bounds.grow(geometry.box(vertices));
            }
            return bounds;
        }
    });
}

/// As `strided_bounds`. It is inlined, since copying an `optional` on the way out stalls on the stores that made it.
PICKRAY_INLINE std::optional<FloatBox> range_bounds(const Geometry& geometry, PrimitiveRange range,
                                                    std::uint32_t limit) {
    static const BvhKernels& kernels = best_instruction_set().bvh;
    const bool is_packed = geometry.index_size > 0 && geometry.position_stride == sizeof(Float3) &&
                           geometry.primitive_stride == geometry.third_corner + geometry.index_size;
    if (is_packed) {
        const std::optional<FloatBox> bounds =
            kernels.packed_bounds(geometry, range, std::min(limit, geometry.vertex_count - 1));
        if (bounds) return FloatBox{bounds->lower, bounds->upper};
    }
    return strided_bounds(geometry, range, limit);
}

/// For indices that are known to be in range.
FloatBox range_bounds(const Geometry& geometry, PrimitiveRange range) {
    return range_bounds(geometry, range, geometry.vertex_count).value_or(FloatBox{});
}

/// Fills a complete eight-wide tree with leaves from left to right, each node once.
class LevelBuilder {
public:
    LevelBuilder(std::uint32_t leaf_count, std::vector<Node>& nodes) : nodes_(nodes) {
        std::uint32_t total = 0;
        for (std::uint32_t count = leaf_count; count > 1 || (count == 1 && levels_.empty());) {
            levels_.push_back({.children = count});
            count = groups_of(width, count);
            total += count;
        }
        // The lowest level is most of the memory. It is appended as it comes, to be written only once.
        nodes_.reserve(total);
        for (Level& level : levels_) level.first_node = total -= groups_of(width, level.children);
        if (leaf_count > 0) nodes_.resize(levels_.front().first_node, Node::unused());
    }

    void add(Ref child, const FloatBox& box, std::size_t height = 0) {
        Level& level = levels_[height];
        const Ref index = level.first_node + level.added / width;
        const std::uint32_t lane = level.added++ % width;
        if (index == nodes_.size()) nodes_.push_back(Node::unused());
        nodes_[index].children[lane] = child;
        nodes_[index].set_box(lane, box);
        level.bounds.grow(box);
        const bool is_full = lane == width - 1 || level.added == level.children;
        if (is_full && index != 0) add(index, std::exchange(level.bounds, {}), height + 1);
    }

private:
    struct Level {
        FloatBox bounds; ///< Of the node that is being filled.
        std::uint32_t children = 0;
        std::uint32_t added = 0;
        Ref first_node = 0;
    };

    std::vector<Node>& nodes_;
    std::vector<Level> levels_; ///< From the leaves up.
};

} // namespace

std::optional<RunTree> RunTree::build(const Geometry& geometry, std::uint32_t sound_below, const Check& check) {
    PICKRAY_ASSERT(geometry.primitive_count > 0 && geometry.vertex_count > 0);
    const std::vector<bool> scattered = find_scattered(geometry);
    std::uint32_t run_count = 0;
    for (std::uint32_t block = 0; block < scattered.size(); ++block) {
        const PrimitiveRange range = nth_range(geometry, block_size, block);
        if (!scattered[block]) run_count += groups_of(run_size, range.end - range.begin);
    }

    RunTree result;
    LevelBuilder levels(run_count, result.top_.nodes);
    for (std::uint32_t block = 0; block < scattered.size(); ++block) {
        const PrimitiveRange range = nth_range(geometry, block_size, block);
        if (!scattered[block]) {
            for (std::uint32_t run = range.begin / run_size; run * run_size < range.end; ++run) {
                const PrimitiveRange members = nth_range(geometry, run_size, run);
                const std::optional<FloatBox> bounds = range_bounds(geometry, members, sound_below);
                if (!bounds && !check(members)) return std::nullopt;
                levels.add(leaf_ref(run, 1), bounds ? *bounds : range_bounds(geometry, members));
            }
        } else if (!check(range)) {
            return std::nullopt;
        } else if (block > 0 && scattered[block - 1]) {
            result.scattered_.back().end = range.end;
        } else {
            result.scattered_.push_back(range);
        }
    }
    return result;
}

void RunTree::build_run(const Geometry& geometry, std::uint32_t run, Tree& tree) {
    const auto [begin, end] = nth_range(geometry, run_size, run);
    tree.geometry = &geometry;
    tree.ids.resize(end - begin);
    std::iota(tree.ids.begin(), tree.ids.end(), begin);
    tree.nodes.assign(1, Node::unused());
    for (std::uint32_t first = begin; first < end; first += width) {
        const std::uint32_t size = std::min(width, end - first);
        const std::uint32_t lane = (first - begin) / width;
        tree.nodes[0].children[lane] = leaf_ref(first - begin, size);
        tree.nodes[0].set_box(lane, range_bounds(geometry, {first, first + size}));
    }
}

} // namespace pickray::detail
