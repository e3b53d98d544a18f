#include "bvh/binned_sah.hpp"

#include "bvh/optimal_builder.hpp"
#include "math/numbers.hpp"

#include <algorithm>
#include <numeric>

namespace pickray::detail {
namespace {

/// Keeps a reciprocal finite.
constexpr float least_size = 1e-30F;

/// A long range is split by a sample of about this many boxes.
constexpr std::uint32_t sample_size = 96;

/// As `half_area`, for four boxes whose sides are multiplied by `unit`.
PICKRAY_INLINE F4 half_areas(const std::array<FloatBox, 4>& boxes, F4 unit) {
    std::array<F4, 4> sides;
    std::array<const std::byte*, 4> addresses;
    for (std::size_t i = 0; i < 4; ++i) {
        sides[i] = max(boxes[i].upper - boxes[i].lower, F4::splat(0)) * unit + F4::splat(0x1p-24F);
        addresses[i] = reinterpret_cast<const std::byte*>(&sides[i]);
    }
    const auto [x, y, z] = F4::load_points(addresses.data());
    return x * (y + z) + y * z;
}

} // namespace

BinnedSah::BinnedSah(std::span<const FloatBox> boxes, std::uint32_t group_size)
    : boxes_(boxes), keys_(boxes.size()), scratch_(boxes.size()), group_size_(group_size) {
    PICKRAY_ASSERT(std::has_single_bit(group_size));
    order_.reserve(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].empty()) continue;
        sort_key(boxes[i]).store(keys_[i].data());
        order_.push_back(std::uint32_t{i});
    }
}

BinnedSah::BinnedSah(std::span<const FloatBox> boxes, std::vector<std::array<float, 4>> keys)
    : boxes_(boxes), keys_(std::move(keys)), order_(boxes.size()), scratch_(boxes.size()) {
    std::iota(order_.begin(), order_.end(), 0U);
}

FloatBox BinnedSah::key_bounds(Range range, std::uint32_t step) const {
    FloatBox bounds;
    for (std::uint32_t i = range.begin; i < range.end; i += step) bounds.grow(F4::load(keys_[order_[i]].data()));
    return bounds;
}

FloatBox BinnedSah::box(Range range) const {
    FloatBox bounds;
    for (std::uint32_t i = range.begin; i < range.end; ++i) bounds.grow(boxes_[order_[i]]);
    return bounds;
}

template <std::size_t BinCount>
std::optional<SplitPlane> BinnedSah::cheapest_of(Range range, std::uint32_t step, std::uint32_t most) const {
    const FloatBox keys = key_bounds(range, step);
    const F4 bin_width = max(keys.upper - keys.lower, F4::splat(least_size)) * F4::splat(1.0F / BinCount);
    const F4 to_bins = F4::splat(1) / bin_width;
    // Scales sizes to about one, so that areas neither overflow nor vanish.
    const F4 unit = F4::splat(1) / max(max(longest_side(keys), keys.upper.broadcast<3>()), F4::splat(least_size));

    // The four axes lie side by side, and are swept together.
    std::array<std::array<FloatBox, 4>, BinCount> bins;
    std::array<std::array<std::uint32_t, 4>, BinCount> counts{};
    std::uint32_t total = 0;
    for (std::uint32_t i = range.begin; i < range.end; i += step, ++total) {
        const FloatBox box = boxes_[order_[i]];
        std::array<int, 4> places;
        min((F4::load(keys_[order_[i]].data()) - keys.lower) * to_bins, F4::splat(BinCount - 1))
            .store_int(places.data());
        for (std::size_t axis = 0; axis < 4; ++axis) {
            const auto bin = static_cast<std::size_t>(places[axis]);
            bins[bin][axis].grow(box);
            ++counts[bin][axis];
        }
    }

    std::array<F4, BinCount> upper_areas;
    std::array<FloatBox, 4> sides;
    for (std::size_t bin = BinCount - 1; bin > 0; --bin) {
        for (std::size_t axis = 0; axis < 4; ++axis) sides[axis].grow(bins[bin][axis]);
        upper_areas[bin] = half_areas(sides, unit);
    }
    // A sample's counts are not exact enough to be rounded to groups.
    const std::uint32_t rounding = step == 1 ? group_size_ - 1 : 0;
    sides = {};
    std::array<std::uint32_t, 4> below{};
    // A cost's bits above a bin's and an axis's number, so that the least is found without a branch.
    constexpr std::uint64_t none = ~std::uint64_t{0};
    std::uint64_t best = none;
    for (std::size_t bin = 1; bin < BinCount; ++bin) {
        std::array<float, 4> lower_groups;
        std::array<float, 4> upper_groups;
        for (std::size_t axis = 0; axis < 4; ++axis) {
            sides[axis].grow(bins[bin - 1][axis]);
            below[axis] += counts[bin - 1][axis];
        }
        for (std::size_t axis = 0; axis < 4; ++axis) {
            lower_groups[axis] = static_cast<float>(static_cast<int>((below[axis] + rounding) & ~rounding));
            upper_groups[axis] = static_cast<float>(static_cast<int>((total - below[axis] + rounding) & ~rounding));
        }
        const std::array<float, 4> costs = lanes_of(half_areas(sides, unit) * F4::load(lower_groups.data()) +
                                                    upper_areas[bin] * F4::load(upper_groups.data()));
        for (std::size_t axis = 0; axis < 4; ++axis) {
            const std::uint64_t is_uneven = std::max(below[axis], total - below[axis]) > std::min(most, total - 1);
            const std::uint64_t cost = std::bit_cast<std::uint32_t>(costs[axis]);
            best = std::min(best, cost << 32 | bin << 2 | axis | is_uneven << 63);
        }
    }
    if (best >> 63 != 0) return std::nullopt;
    const auto axis = static_cast<std::uint32_t>(best % 4);
    return SplitPlane{axis,
                      lanes_of(keys.lower + bin_width * F4::splat(static_cast<float>(best / 4 % BinCount)))[axis]};
}

std::optional<SplitPlane> BinnedSah::cheapest(Range range, std::uint32_t most) const {
    return range.size() > 64 ? cheapest_of<16>(range, 1, most) : cheapest_of<8>(range, 1, most);
}

std::uint32_t BinnedSah::widest_axis(Range range) const {
    const FloatBox keys = key_bounds(range, 1);
    return static_cast<std::uint32_t>(largest_axis(to_double(point_of(keys.upper - keys.lower))));
}

SplitPlane BinnedSah::median(Range range, std::uint32_t axis) {
    PICKRAY_ASSERT(range.size() >= 2);
    std::uint32_t* const first = order_.data() + range.begin;
    std::uint32_t* const last_below = first + range.size() / 2 - 1;
    std::nth_element(first, last_below, first + range.size(),
                     [&](std::uint32_t a, std::uint32_t b) { return keys_[a][axis] < keys_[b][axis]; });
    return {axis, keys_[*last_below][axis]};
}

std::pair<Range, Range> BinnedSah::divide(Range range, SplitPlane plane) {
    // Writing each to both sides is quicker than a branch that cannot be predicted.
    std::uint32_t* const order = order_.data();
    std::uint32_t* const above = scratch_.data();
    std::uint32_t middle = range.begin;
    for (std::uint32_t i = range.begin; i < range.end; ++i) {
        const std::uint32_t source = order[i];
        order[middle] = above[i - middle] = source;
        middle += keys_[source][plane.axis] > plane.threshold ? 0U : 1U;
    }
    std::copy_n(above, range.end - middle, order + middle);
    return {{range.begin, middle}, {middle, range.end}};
}

std::pair<Range, Range> BinnedSah::split(Range range) {
    // An odd step seldom falls in step with a grid's rows.
    const std::uint32_t step = range.size() / sample_size | 1;
    const std::optional<SplitPlane> plane = range.size() > 32  ? cheapest_of<8>(range, step, range.size())
                                            : range.size() > 8 ? cheapest_of<4>(range, 1, range.size())
                                                               : cheapest_of<2>(range, 1, range.size());
    if (plane) {
        const std::pair<Range, Range> halves = divide(range, *plane);
        if (halves.first.size() > 0 && halves.second.size() > 0) return halves;
    }
    return halve(range);
}

std::pair<Range, Range> BinnedSah::halve(Range range) {
    median(range, widest_axis(range));
    const std::uint32_t middle = range.begin + range.size() / 2;
    return {{range.begin, middle}, {middle, range.end}};
}

Tree build_sah(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids, LeafKind kind) {
    Tree tree;
    if (ids.empty()) return tree;
    BinnedSah splitter(boxes, width);
    PICKRAY_ASSERT(splitter.size() == ids.size());
    tree.nodes = kind == LeafKind::ids ? OptimalBuilder(splitter, leaves_of_ids).build(ids.size() / ids_per_node + 1)
                                       : OptimalBuilder(splitter, {width, width, 1}).build(ids.size());
    tree.ids.resize(ids.size());
    for (std::uint32_t place = 0; place < ids.size(); ++place) tree.ids[place] = ids[splitter.source(place)];
    return tree;
}

Tree build_top(std::span<const FloatBox> boxes) {
    BinnedSah splitter(boxes);
    PICKRAY_ASSERT(splitter.size() > 0);
    Tree tree;
    tree.nodes = OptimalBuilder(splitter, {1, 1, 0}).build(boxes.size());
    for (Node& node : tree.nodes) {
        for (Ref& child : node.children) {
            if (child & leaf_bit) child = leaf_ref(splitter.source(leaf_place(child)), 1);
        }
    }
    return tree;
}

} // namespace pickray::detail
