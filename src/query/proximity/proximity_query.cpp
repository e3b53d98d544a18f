#include "query/proximity/proximity_query.hpp"

namespace pickray::detail {
namespace {

Projection centered(Projection screen, Vec2 cursor) {
    const std::array<Plane, 6> through_cursor = screen.frustum({cursor, cursor});
    screen.x = through_cursor[0];
    screen.y = through_cursor[2];
    screen.viewport = {screen.viewport.lower - cursor, screen.viewport.upper - cursor};
    return screen;
}

/// A grid with this spacing has a point in every disc of unit diameter.
constexpr double grid_spacing = 0.7;

/// Keeps the work bounded in a viewport of any size.
constexpr double most_steps = 8192;

} // namespace

ProximityQuery::ProximityQuery(const Camera& seen_by, Vec2 at, double max_radius, const FilterStage& through)
    : camera(seen_by), filter(through), cursor(at), screen(centered(Projection::of(camera), cursor)),
      radius(std::min(max_radius, length(screen.viewport.upper - screen.viewport.lower))),
      step(std::max(grid_spacing / std::max(camera.options().pixel_scale, 1.0), radius / most_steps)) {
    PICKRAY_ASSERT(camera.contains(cursor) && radius >= 0);
    const std::array<Plane, 6> view = screen.frustum(screen.viewport);
    planes.reserve(view.size() + filter.clip_planes().size());
    planes.assign(view.begin(), view.end());
    for (const Plane& plane : filter.clip_planes()) planes.push_back(is_finite(plane) ? plane : Plane{{}, -1});
}

std::array<Plane, 6> ProximityQuery::frustum(double max_radius) const {
    const Vec2 corner{max_radius + pixel_epsilon, max_radius + pixel_epsilon};
    return screen.frustum(screen.viewport.overlap({-corner, corner}));
}

} // namespace pickray::detail
