#pragma once

#include "bvh/traversal.hpp"
#include "query/region/region_test.hpp"

#include <vector>

namespace pickray::detail {

/// An object that may show in the region, or hide what does.
struct RasterObject {
    const Object* object;
    SelectedPrimitives selected;
    double position_error; ///< As `position_error_of` gives it.
    bool wanted;           ///< Otherwise it only hides things.

    [[nodiscard]] bool is_settled() const { return !wanted || selected.complete(); }
    [[nodiscard]] bool is_settled(std::uint32_t primitive) const { return !wanted || selected.has(primitive); }
};

/// A leaf of an object's tree, or a whole shape, with its bounds in the window.
struct ScreenLeaf {
    std::array<float, 2> lower;
    std::array<float, 2> upper;
    const Tree* tree; ///< Null for a shape without a BVH.
    float nearest;    ///< On the `DepthScale`.
    Ref ref;
    std::uint32_t owner : 31;
    std::uint32_t uncut : 1; ///< As in `Containment`.
};

/// Appends the leaves of `region`'s object that `outline` does not rule out. They last as long as `traversal`.
void collect_leaves(const RegionTest& region, const RegionAreaF& outline, Traversal& traversal, std::uint32_t number,
                    std::vector<ScreenLeaf>& leaves);

/// Marks what shows of each object in the region. They are all that may lie around it.
void rasterize(const RegionQuery& query, std::span<RasterObject> objects, const SelectOptions& options);

} // namespace pickray::detail
