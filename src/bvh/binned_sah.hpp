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
    /// It refers to `boxes`.
    explicit BinnedSah(std::span<const FloatBox> boxes, std::uint32_t group_size = 1);

    /// With the caller's own key for each box, in place of its `sort_key`.
    BinnedSah(std::span<const FloatBox> boxes, std::vector<std::array<float, 4>> keys);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(order_.size()); }

    /// The number of the box that is now at `place`.
    [[nodiscard]] std::uint32_t source(std::uint32_t place) const { return order_[place]; }

    /// The cheapest plane that leaves no more than `most` boxes on either side, if a bin's edge gives one.
    [[nodiscard]] std::optional<SplitPlane> cheapest(Range range, std::uint32_t most) const;

    /// Puts the lower half along `axis` first, and gives the plane after it.
    SplitPlane median(Range range, std::uint32_t axis);
    [[nodiscard]] std::uint32_t widest_axis(Range range) const;

    /// Reorders `range`. A half may be empty.
    std::pair<Range, Range> divide(Range range, SplitPlane plane);

    /// These two reorder `range`, and neither half is empty.
    std::pair<Range, Range> split(Range range);
    std::pair<Range, Range> halve(Range range);

    [[nodiscard]] FloatBox box(Range range) const;

private:
    /// Both go by every `step`th box.
    [[nodiscard]] FloatBox key_bounds(Range range, std::uint32_t step) const;
    template <std::size_t BinCount>
    [[nodiscard]] std::optional<SplitPlane> cheapest_of(Range range, std::uint32_t step, std::uint32_t most) const;

    std::span<const FloatBox> boxes_;
    std::vector<std::array<float, 4>> keys_;
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> scratch_;
    std::uint32_t group_size_ = 1;
};

} // namespace pickray::detail
