#include "bvh/counting_sort.hpp"
#include "bvh/optimal_builder.hpp"
#include "math/numbers.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pickray::detail {
namespace {

constexpr TreeShape morton_shape{.bottom_size = 56, .small_leaf = 2};

/// Morton codes that always halve the cell's longest side, and now and then set apart what is larger than the cell
/// (Vinkler, Bittner and Havran, "Extended Morton Codes for High Performance Bounding Volume Hierarchy
/// Construction", 2017).
class MortonCurve {
public:
    static constexpr unsigned digit_bits = 9;
    static constexpr unsigned bits = 2 * digit_bits;

    explicit MortonCurve(const FloatBox& keys) : origin_(keys.lower) {
        const std::array<float, 4> extent = lanes_of(max(keys.upper - keys.lower, F4::splat(1e-30F)));
        std::array<float, 3> cell{extent[0], extent[1], extent[2]};
        std::array<std::array<std::uint32_t, axis_bits>, 3> places{};
        std::array<unsigned, 3> used{};
        std::array<float, 4> thresholds{};
        std::array<std::uint32_t, 4> size_places{};
        std::size_t size_bits = 0;
        for (unsigned step = 0; step < bits; ++step) {
            const std::uint32_t place = 1U << (bits - 1 - step);
            const std::size_t axis = largest_axis(to_double(cell));
            if (step % 4 == 0 && size_bits < 4) {
                // Keys are twice the centres, so this is half of the cell.
                thresholds[size_bits] = cell[axis] / 4;
                size_places[size_bits++] = place;
            } else {
                places[axis][used[axis]++] = place;
                cell[axis] = used[axis] < axis_bits ? cell[axis] / 2 : 0;
            }
        }
        for (std::size_t axis = 0; axis < 3; ++axis) fill(axes_[axis].data(), places[axis].data(), used[axis]);
        std::reverse(size_places.begin(), size_places.end());
        fill(sizes_.data(), size_places.data(), 4);

        const auto cells = [&used](std::size_t axis) { return static_cast<float>(1U << used[axis]); };
        const F4 counts = F4::of(cells(0), cells(1), cells(2), 0);
        scale_ = counts / F4::load(extent.data());
        last_ = counts - F4::splat(1);
        thresholds_ = F4::load(thresholds.data());
    }

    [[nodiscard]] std::uint32_t code(F4 key) const {
        std::array<int, 4> cell;
        min((key - origin_) * scale_, last_).store_int(cell.data());
        PICKRAY_ASSERT(cell[0] >= 0 && cell[1] >= 0 && cell[2] >= 0);
        return axes_[0][static_cast<std::size_t>(cell[0])] | axes_[1][static_cast<std::size_t>(cell[1])] |
               axes_[2][static_cast<std::size_t>(cell[2])] | sizes_[less_equal(thresholds_, key.broadcast<3>())];
    }

private:
    static constexpr unsigned axis_bits = 8;

    /// For each number of `count` bits, the code with its bits at `places`, the highest first.
    static void fill(std::uint32_t* table, const std::uint32_t* places, unsigned count) {
        table[0] = 0;
        for (unsigned bit = 0; bit < count; ++bit) {
            for (unsigned low = 0; low < 1U << bit; ++low)
                table[low | 1U << bit] = table[low] | places[count - 1 - bit];
        }
    }

    F4 origin_;
    F4 scale_;
    F4 last_;
    F4 thresholds_;
    std::array<std::array<std::uint32_t, 1U << axis_bits>, 3> axes_;
    std::array<std::uint32_t, 16> sizes_;
};

/// Sorts boxes along a `MortonCurve`, and splits a run where the highest bit of their codes changes.
class MortonSplitter {
public:
    explicit MortonSplitter(std::span<const FloatBox> boxes) : boxes_(boxes), items_(boxes.size()) {
        for (std::uint32_t i = 0; i < items_.size(); ++i) items_[i].source = i;
        sort(items_);
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }
    [[nodiscard]] std::uint32_t source(std::uint32_t place) const { return items_[place].source; }

    std::pair<Range, Range> split(Range range) {
        const std::span<Item> run(items_.data() + range.begin, range.size());
        // Many in one cell: a dense spot, which gets a curve of its own.
        if (run.front().code == run.back().code && run.size() > 2 * width) sort(run);
        const std::uint32_t differing = run.front().code ^ run.back().code;
        if (differing == 0) return halve(range);

        const std::uint32_t bit = std::bit_floor(differing);
        std::uint32_t last_without = 0;
        for (std::uint32_t left = range.size(); left > 1; left -= left / 2) {
            last_without += run[last_without + left / 2].code & bit ? 0 : left / 2;
        }
        return cut(range, last_without + 1);
    }

    static std::pair<Range, Range> cut(Range range, std::uint32_t size) {
        return {{range.begin, range.begin + size, static_cast<float>(size)},
                {range.begin + size, range.end, static_cast<float>(range.size() - size)}};
    }

    static std::pair<Range, Range> halve(Range range) { return cut(range, range.size() / 2); }

    [[nodiscard]] FloatBox box(Range range) const {
        // Always eight, the last repeated: a loop of varying length is mispredicted at every leaf.
        FloatBox bounds;
        for (std::uint32_t i = 0; i < width; ++i) bounds.grow(boxes_[source(std::min(range.begin + i, range.end - 1))]);
        return bounds;
    }

private:
    struct Item {
        std::uint32_t code;
        std::uint32_t source;
    };

    void sort(std::span<Item> run) {
        const FloatBox* const boxes = boxes_.data();
        FloatBox keys;
        for (const Item& item : run) keys.grow(boxes[item.source].lower + boxes[item.source].upper);
        const MortonCurve curve(keys);
        for (Item& item : run) item.code = curve.code(sort_key(boxes[item.source]));
        if (run.size() > 64) return radix_sort(run);
        std::sort(run.begin(), run.end(), [](const Item& a, const Item& b) { return a.code < b.code; });
    }

    static void sort_by_digit(std::span<const Item> run, unsigned shift, Item* sorted) {
        constexpr std::uint32_t digits = 1U << MortonCurve::digit_bits;
        const auto digit = [run, shift](std::size_t i) { return (run[i].code >> shift) % digits; };
        std::array<std::uint32_t, digits> starts{};
        count_buckets(run.size(), starts.data(), digit);
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        fill_buckets(
            run.size(), starts.data(), digit, [run](std::size_t i) { return run[i]; }, sorted);
    }

    void radix_sort(std::span<Item> run) {
        scratch_.resize(run.size());
        sort_by_digit(run, 0, scratch_.data());
        sort_by_digit(scratch_, MortonCurve::digit_bits, run.data());
    }

    std::span<const FloatBox> boxes_;
    std::vector<Item> items_;
    std::vector<Item> scratch_;
};

} // namespace

Tree build_morton(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids, Effort effort) {
    PICKRAY_ASSERT(boxes.size() == ids.size());
    Tree tree;
    if (ids.empty()) return tree;
    MortonSplitter splitter(boxes);
    tree.nodes = effort == Effort::least ? WideBuilder(splitter, morton_shape).build(splitter.size())
                                         : OptimalBuilder(splitter, leaves_of_ids).build(ids.size() / ids_per_node + 1);
    tree.ids.resize(ids.size());
    for (std::uint32_t place = 0; place < ids.size(); ++place) tree.ids[place] = ids[splitter.source(place)];
    return tree;
}

} // namespace pickray::detail
