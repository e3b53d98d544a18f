#pragma once

#include "bvh/tree.hpp"
#include "bvh/volume.hpp"
#include "view/region_area.hpp"

#include <array>
#include <vector>

// What the float kernels of box and lasso selection work with. Each value comes with a bound on its rounding, and a
// kernel says yes or no only where the decision in double is sure to say the same.
namespace pickray::detail {

/// Lets a loop over some lanes always run eight times, so that its end is never mispredicted.
PICKRAY_INLINE unsigned lane_or_first(unsigned lanes, unsigned lane) {
    return lanes >> lane & 1 ? lane : static_cast<unsigned>(std::countr_zero(lanes));
}

/// For each set of lanes, one value in those lanes and another in the rest.
template <class T> constexpr auto lane_table(T in, T out) {
    std::array<std::array<T, width>, 1U << width> table{};
    for (unsigned lanes = 0; lanes < table.size(); ++lanes) {
        for (unsigned lane = 0; lane < width; ++lane) table[lanes][lane] = lanes >> lane & 1 ? in : out;
    }
    return table;
}

/// With `min` and `max`, these choose between lanes.
alignas(32) inline constexpr auto lane_gates = lane_table(float_infinity, -float_infinity);

/// A `RegionArea` in float.
struct RegionAreaF {
    struct Edge {
        float from_x, from_y, to_y;
        float normal_x, normal_y; ///< It never points left, and their sizes sum to one.
        float center_x, center_y, half_x, half_y;
    };

    /// Whatever is within `clearance` of the outline or the viewport's border is left undecided.
    RegionAreaF(const RegionArea& source, const Rect& viewport, double clearance);

    const RegionArea& area;
    std::vector<Edge> edges; ///< One for each of the area's.
    float margin;
    std::array<float, 2> viewport_center;
    std::array<float, 2> viewport_half;
};

/// Eight rectangles of the window.
struct alignas(32) ScreenRects {
    std::array<Lanes, 2> center;
    std::array<Lanes, 2> half;
};

/// Sets of lanes. A lane in neither is undecided.
struct LaneMasks {
    unsigned inside = 0;
    unsigned outside = 0;
};

/// A camera and a filter's clip planes, for one mesh.
struct LocalFrustum {
    BoundedPlaneF x;
    BoundedPlaneF y;
    BoundedPlaneF w;
    std::array<BoundedPlaneF, 4> sides; ///< Of the area's bounds.
    std::array<BoundedPlaneF, 2> ends;  ///< The near and far planes.
    std::vector<BoundedPlaneF> clips;
};

/// What is sure of eight boxes or primitives, as sets of lanes. What is sure of a box is so of everything in it.
struct Containment {
    unsigned present = 0;
    unsigned touching = 0;
    unsigned disjoint = 0;  ///< Not touching.
    unsigned contained = 0; ///< All that the clip planes leave, if anything, is in the region.
    unsigned escaping = 0;  ///< Not contained.
    unsigned uncut = 0;     ///< Wholly within the near, far and clip planes.
    unsigned projected = 0; ///< Its rectangle means something.
};

struct RegionKernels {
    LaneMasks (*classify_rects)(const RegionAreaF& outline, const ScreenRects& rects, unsigned lanes);
    Containment (*classify_boxes)(const RegionAreaF& outline, const LocalFrustum& frustum, const Node& node,
                                  ScreenRects& rects);
    Containment (*classify_packet)(const RegionAreaF& outline, const LocalFrustum& frustum, const Packet& packet,
                                   unsigned lanes);
};

} // namespace pickray::detail
