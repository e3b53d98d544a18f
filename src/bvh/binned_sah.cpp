#include "bvh/binned_sah.hpp"

#include "math/numbers.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

constexpr std::size_t max_bins = 16;

/// Keeps a reciprocal finite.
constexpr float least_size = 1e-30F;

struct Bins {
    std::array<FloatBox, max_bins> boxes;
    std::array<std::uint32_t, max_bins> counts{};
};

} // namespace

BinnedSah::BinnedSah(std::span<const FloatBox> boxes, std::uint32_t group_size) : group_size_(group_size) {
    PICKRAY_ASSERT(std::has_single_bit(group_size));
    items_.reserve(boxes.size());
    FloatBox all;
    for (std::uint32_t i = 0; i < boxes.size(); ++i) {
        if (boxes[i].empty()) continue;
        items_.push_back({boxes[i], lanes_of(sort_key(boxes[i])), i});
        all.grow(boxes[i]);
    }
    const Float3 size = point_of(all.upper - all.lower);
    unit_ = F4::splat(1 / std::max({size[0], size[1], size[2], least_size}));
}

float BinnedSah::area(const FloatBox& box) const {
    // A little thickness ranks boxes along a line by their length.
    const F4 size = (box.upper - box.lower) * unit_ + F4::splat(0x1p-24F);
    const F4 y = size.broadcast<1>();
    const F4 z = size.broadcast<2>();
    return (size * (y + z) + y * z).first();
}

FloatBox BinnedSah::key_bounds(Range range) const {
    FloatBox bounds;
    for (const Item& item : items(range)) bounds.grow(F4::load(item.key.data()));
    return bounds;
}

FloatBox BinnedSah::box(Range range) const {
    FloatBox bounds;
    for (const Item& item : items(range)) bounds.grow(item.box);
    return bounds;
}

std::optional<SplitPlane> BinnedSah::cheapest(Range range, std::uint32_t most) const {
    if (range.size() < 2) return std::nullopt;
    const std::size_t bin_count = range.size() > 64 ? max_bins : max_bins / 2;
    const FloatBox keys = key_bounds(range);
    const F4 bin_width = max(keys.upper - keys.lower, F4::splat(least_size)) / F4::splat(static_cast<float>(bin_count));
    const F4 to_bins = F4::splat(1) / bin_width;
    const F4 last_bin = F4::splat(static_cast<float>(bin_count - 1));

    std::array<Bins, 4> axes;
    for (const Item& item : items(range)) {
        std::array<int, 4> bins{};
        min((F4::load(item.key.data()) - keys.lower) * to_bins, last_bin).store_int(bins.data());
        for (std::size_t axis = 0; axis < 4; ++axis) {
            const auto bin = static_cast<std::size_t>(bins[axis]);
            axes[axis].boxes[bin].grow(item.box);
            ++axes[axis].counts[bin];
        }
    }

    const auto groups = [this](std::uint32_t count) {
        return static_cast<float>((count + group_size_ - 1) & ~(group_size_ - 1));
    };
    std::optional<SplitPlane> best;
    float best_cost = float_infinity;
    for (std::uint32_t axis = 0; axis < 4; ++axis) {
        const Bins& bins = axes[axis];
        std::array<float, max_bins> upper_areas{};
        FloatBox side;
        for (std::size_t bin = bin_count - 1; bin > 0; --bin) {
            side.grow(bins.boxes[bin]);
            upper_areas[bin] = area(side);
        }
        side = {};
        std::uint32_t below = 0;
        for (std::size_t bin = 1; bin < bin_count; ++bin) {
            side.grow(bins.boxes[bin - 1]);
            below += bins.counts[bin - 1];
            const std::uint32_t above = range.size() - below;
            if (below == 0 || above == 0 || below > most || above > most) continue;
            const float cost = area(side) * groups(below) + upper_areas[bin] * groups(above);
            if (cost >= best_cost) continue;
            best_cost = cost;
            best = {axis, lanes_of(keys.lower + bin_width * F4::splat(static_cast<float>(bin)))[axis]};
        }
    }
    return best;
}

SplitPlane BinnedSah::select(Range range, std::uint32_t size) {
    PICKRAY_ASSERT(size >= 1 && size <= range.size());
    const FloatBox keys = key_bounds(range);
    const auto axis = static_cast<std::uint32_t>(largest_axis(to_double(point_of(keys.upper - keys.lower))));
    Item* const first = items_.data() + range.begin;
    std::nth_element(first, first + size - 1, first + range.size(),
                     [axis](const Item& a, const Item& b) { return a.key[axis] < b.key[axis]; });
    return {axis, first[size - 1].key[axis]};
}

std::pair<Range, Range> BinnedSah::divide(Range range, SplitPlane plane) {
    // Swapping always is quicker than a branch that cannot be predicted.
    std::uint32_t middle = range.begin;
    for (std::uint32_t i = range.begin; i < range.end; ++i) {
        const Item item = items_[i];
        items_[i] = items_[middle];
        items_[middle] = item;
        middle += item.key[plane.axis] > plane.threshold ? 0U : 1U;
    }
    return {{range.begin, middle}, {middle, range.end}};
}

std::pair<Range, Range> BinnedSah::ranked(std::pair<Range, Range> halves) const {
    halves.first.priority = area(box(halves.first));
    halves.second.priority = area(box(halves.second));
    return halves;
}

std::pair<Range, Range> BinnedSah::split(Range range) {
    if (const std::optional<SplitPlane> plane = cheapest(range, range.size())) {
        const std::pair<Range, Range> halves = divide(range, *plane);
        if (halves.first.size() > 0 && halves.second.size() > 0) return ranked(halves);
    }
    return cut(range, range.size() / 2);
}

std::pair<Range, Range> BinnedSah::cut(Range range, std::uint32_t size) {
    select(range, size);
    return ranked({{range.begin, range.begin + size}, {range.begin + size, range.end}});
}

Tree build_sah(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids) {
    BinnedSah splitter(boxes, width);
    PICKRAY_ASSERT(splitter.size() == ids.size());
    Tree tree;
    tree.nodes = WideBuilder(splitter, {.small_leaf = width}).build(splitter.size());
    tree.ids.resize(ids.size());
    for (std::uint32_t place = 0; place < ids.size(); ++place) tree.ids[place] = ids[splitter.source(place)];
    return tree;
}

Tree build_top(std::span<const FloatBox> boxes) {
    BinnedSah splitter(boxes);
    PICKRAY_ASSERT(splitter.size() > 0);
    Tree tree;
    tree.nodes = WideBuilder<BinnedSah, 1>(splitter, {}).build(splitter.size());
    for (Node& node : tree.nodes) {
        for (Ref& child : node.children) {
            if (child & leaf_bit) child = leaf_ref(splitter.source(leaf_place(child)), 1);
        }
    }
    return tree;
}

} // namespace pickray::detail
