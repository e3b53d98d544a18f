#include "query/nearby/vicinity.hpp"

#include <tuple>
#include <utility>

namespace pickray::detail {
namespace {

Screen centered(Screen screen, Vec2 cursor) {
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

Vicinity::Vicinity(const Camera& seen_by, Vec2 at, double reach, const Filter& through)
    : camera(seen_by), filter(through), cursor(at), screen(centered(Screen::of(camera), cursor)),
      radius(std::min(reach, length(screen.viewport.upper - screen.viewport.lower))),
      step(std::max(grid_spacing / std::max(camera.options().pixel_scale, 1.0), radius / most_steps)) {
    const std::array<Plane, 6> view = screen.frustum(screen.viewport);
    planes.reserve(view.size() + filter.clip_planes.size());
    planes.assign(view.begin(), view.end());
    for (const Plane& plane : filter.clip_planes) planes.push_back(is_finite(plane) ? plane : Plane{{}, -1});
}

std::array<Plane, 6> Vicinity::frustum(double reach) const {
    const Vec2 corner{reach + level_margin, reach + level_margin};
    return screen.frustum(screen.viewport.overlap({-corner, corner}));
}

Stretch::Stretch(const Screen& screen, Vec3 from, Vec3 to)
    : ends_{{{from, project(screen, from), evaluate(screen.w, from)},
             {to, project(screen, to), evaluate(screen.w, to)}}} {
    auto& [a, b] = ends_;
    // Neighbours run along an edge in opposite directions, and must round alike.
    if (std::tie(b.offset.x, b.offset.y) < std::tie(a.offset.x, a.offset.y)) std::swap(a, b);
    const Vec2 way = b.offset - a.offset;
    if (dot(way, way) > level_margin * level_margin) {
        nearest_ = std::clamp(-dot(a.offset, way) / dot(way, way), 0.0, 1.0);
    } else {
        nearest_ = evaluate(screen.near_plane, b.point) < evaluate(screen.near_plane, a.point) ? 1 : 0;
    }
}

Vec3 Stretch::point(double share) const {
    const auto& [a, b] = ends_;
    // One over w is what changes evenly across the screen.
    const double along = share * a.w / (share * a.w + (1 - share) * b.w);
    return a.point * (1 - along) + b.point * along;
}

} // namespace pickray::detail
