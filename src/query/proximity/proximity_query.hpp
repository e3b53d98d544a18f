#pragma once

#include "query/filter/cancellation.hpp"
#include "query/filter/filter_stage.hpp"
#include "view/screen.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// What can be seen near a cursor. An offset is a place on the screen less the cursor, in cursor units.
struct ProximityQuery {
    /// `at` is in the viewport. `max_radius` is not negative, and may be infinite.
    ProximityQuery(const Camera& seen_by, Vec2 at, double max_radius, const FilterStage& through);

    const Camera& camera;
    const FilterStage& filter;
    Vec2 cursor;
    Projection screen; ///< From world space to offsets.
    double radius;     ///< No more than covers the viewport.
    double step;       ///< Samples this far apart, in a row or a grid, miss nothing that is a pixel across.
    /// They keep what is drawn: the viewport's four sides, then `cutting_planes`.
    std::vector<Plane> planes;

    // These are for the explanations.
    Cancellation* cancellation = nullptr;
    bool ignores_cutouts = false;

    /// Counts work, as `Cancellation::poll` does. Once it is true, the query's answer is of no account.
    [[nodiscard]] bool is_cancelled(std::size_t steps = 1) const { return cancellation && cancellation->poll(steps); }

    /// The near, far and clip planes.
    [[nodiscard]] std::span<const Plane> cutting_planes() const { return std::span(planes).subspan(4); }

    /// The planes that keep at least the offsets that are no longer than `max_radius`.
    [[nodiscard]] std::array<Plane, 6> frustum(double max_radius) const;

    [[nodiscard]] Ray ray_at(Vec2 offset) const { return camera.ray_at(cursor + offset); }
};

/// Pixel distances are ranked on a fine grid, so that depth and not rounding decides between things in line.
inline double quantized(double pixel_distance) {
    // Adding this leaves a double 24 bits after the point, which moves it by less than `pixel_epsilon`.
    constexpr double shift = 0x1p28;
    return (pixel_distance + shift) - shift;
}

} // namespace pickray::detail
