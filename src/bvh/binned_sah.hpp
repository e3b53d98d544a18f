#pragma once

#include "bvh/wide_builder.hpp"

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace pickray::detail {

/// A two-way split: what has a `sort_key` above `threshold` in lane `axis` goes second.
struct SplitPlane {
    std::uint32_t axis = 0;
    float threshold = float_infinity;
};

/// Splits runs of boxes by the binned surface area heuristic (Wald, "On fast Construction of SAH-based Bounding
/// Volume Hierarchies", 2007), with size as a fourth axis.
class BinnedSah {
public:
    /// Empty boxes are left out. Testing up to `group_size` boxes, a power of two, costs as much as testing one.
    explicit BinnedSah(std::span<const FloatBox> boxes, std::uint32_t group_size = 1);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(items_.size()); }

    /// The number of the box that is now at `place`.
    [[nodiscard]] std::uint32_t source(std::uint32_t place) const { return items_[place].source; }

    /// The cheapest plane that leaves no more than `most` boxes on either side, if a bin's edge gives one.
    [[nodiscard]] std::optional<SplitPlane> cheapest(Range range, std::uint32_t most) const;

    /// Puts the `size` lowest boxes along the widest axis first, and gives the plane after them.
    SplitPlane select(Range range, std::uint32_t size);

    /// Reorders `range`. A half may be empty.
    std::pair<Range, Range> divide(Range range, SplitPlane plane);

    // For `WideBuilder`.
    std::pair<Range, Range> split(Range range);
    std::pair<Range, Range> cut(Range range, std::uint32_t size);
    [[nodiscard]] FloatBox box(Range range) const;

private:
    struct Item {
        FloatBox box;
        std::array<float, 4> key;
        std::uint32_t source;
    };

    [[nodiscard]] std::span<const Item> items(Range range) const { return {items_.data() + range.begin, range.size()}; }
    [[nodiscard]] FloatBox key_bounds(Range range) const;
    [[nodiscard]] float area(const FloatBox& box) const;
    [[nodiscard]] std::pair<Range, Range> ranked(std::pair<Range, Range> halves) const;

    std::uint32_t group_size_;
    std::vector<Item> items_;
    F4 unit_; ///< Scales sizes to at most one, so that areas neither overflow nor vanish.
};

} // namespace pickray::detail
