#pragma once

#include "view/region_area.hpp"

namespace pickray::detail {

/// All that is within `radius` of a segment of the window, which may be a point, and may lie outside the viewport.
struct Stroke {
    Vec2 from;
    Vec2 to;
    double radius;

    /// Whether some of it, or all of it, is in both the area and the viewport.
    [[nodiscard]] bool touches(const RegionArea& area, const Rect& viewport) const;
    [[nodiscard]] bool is_enclosed(const RegionArea& area, const Rect& viewport) const;
};

} // namespace pickray::detail
