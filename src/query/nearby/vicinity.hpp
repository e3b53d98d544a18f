#pragma once

#include "view/screen.hpp"

#include <pickray/filter.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// What can be seen near a cursor. An offset is a place on the screen less the cursor, in cursor units.
struct Vicinity {
    /// `at` is in the viewport. `reach` is not negative, and may be infinite.
    Vicinity(const Camera& seen_by, Vec2 at, double reach, const Filter& through);

    const Camera& camera;
    const Filter& filter;
    Vec2 cursor;
    Screen screen; ///< From world space to offsets.
    double radius; ///< No more than covers the viewport.
    double step;   ///< Samples this far apart, in a row or a grid, miss nothing that is a pixel across.
    /// They keep what is drawn: the viewport's four sides, then `cutters`.
    std::vector<Plane> planes;

    /// The near, far and clip planes.
    [[nodiscard]] std::span<const Plane> cutters() const { return std::span(planes).subspan(4); }

    /// The planes that keep at least the offsets that are no longer than `reach`.
    [[nodiscard]] std::array<Plane, 6> frustum(double reach) const;

    [[nodiscard]] Ray ray_at(Vec2 offset) const { return camera.ray_at(cursor + offset); }
};

/// Pixel distances are ranked on a fine grid, so that depth and not rounding decides between things in line.
inline double level_of(double pixel_distance) {
    // Adding this leaves a double 24 bits after the point.
    constexpr double shift = 0x1p28;
    return (pixel_distance + shift) - shift;
}

/// More than `level_of` moves a distance.
inline constexpr double level_margin = 0x1p-20;

/// `point` is between the near and far planes.
inline Vec2 project(const Screen& screen, Vec3 point) {
    return Vec2{evaluate(screen.x, point), evaluate(screen.y, point)} / evaluate(screen.w, point);
}

/// A segment between the near and far planes, measured by the share of its length on the screen.
class Stretch {
public:
    Stretch(const Screen& screen, Vec3 from, Vec3 to);

    /// The share that is nearest the cursor. Seen end-on, that of the nearer end.
    [[nodiscard]] double nearest() const { return nearest_; }
    [[nodiscard]] double pixel_length() const { return length(ends_[1].offset - ends_[0].offset); }
    [[nodiscard]] Vec3 point(double share) const;

private:
    struct End {
        Vec3 point;
        Vec2 offset;
        double w = 1;
    };

    std::array<End, 2> ends_;
    double nearest_;
};

} // namespace pickray::detail
