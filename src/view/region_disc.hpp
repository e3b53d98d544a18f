#pragma once

#include "view/screen.hpp"

#include <pickray/region.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// The corners of a convex polygon in order, either way round. It may be a segment or a point, but is not empty.
using ConvexPolygon = std::span<const Vec2>;

inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

inline Vec2 after(std::span<const Vec2> corners, std::size_t index) {
    return corners[index + 1 == corners.size() ? 0 : index + 1];
}

/// Its sides are within `sag` of the circle, unless that takes more than 1,024 of them.
std::vector<Vec2> inscribed_polygon(const RegionCircle& circle, double sag);

/// What a circle covers of a window. It is measured from the window's nearest point to its centre, so that it keeps its
/// digits there, however large it is.
class RegionDisc {
public:
    RegionDisc(const RegionCircle& circle, const Rect& window);

    /// From the circle; negative inside it.
    [[nodiscard]] double distance_to(Vec2 point) const;

    /// The unit vector from the centre towards a point that is not the centre.
    [[nodiscard]] Vec2 outward_at(Vec2 point) const;

    /// For a polygon in the window, or any segment: its point that is nearest the centre.
    [[nodiscard]] Vec2 deepest_point(ConvexPolygon polygon) const;

    /// An outline that covers the same of the window, to within `sag`. It may be empty.
    [[nodiscard]] std::vector<Vec2> polygon() const;
    [[nodiscard]] double sag() const { return 0x1p-15 * diagonal_; }

private:
    RegionCircle circle_;
    double diagonal_; ///< The window's.
    Vec2 anchor_;
    Vec2 outward_{1, 0}; ///< From the centre towards the anchor, of unit length.
    double scale_;       ///< A power of two that keeps products of lengths in range.
    double reach_;       ///< From the centre to the anchor, times `scale_`.
    double gap_;         ///< From the circle to the anchor.
};

} // namespace pickray::detail
