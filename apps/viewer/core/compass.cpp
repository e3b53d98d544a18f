#include "core/compass.hpp"

#include "core/layout.hpp"

#include <algorithm>

namespace pickray::viewer {

std::optional<Compass> compass_of(const Session& session) {
    const double scale = session.surface.ui_scale;
    const double half = (compass_arm + compass_end_radius + 12) * scale;
    const Vec2 window = session.surface.cursor_size();
    const double left = session.options.show_panel ? panel_area(session.surface).right() : 0;
    if (!session.options.show_compass || window.x - left < 2 * half || window.y < 3 * half) return std::nullopt;

    const Navigator& navigator = session.document.navigator;
    Compass compass{{window.x - half, half}};
    for (std::size_t i = 0; i < compass.ends.size(); ++i) {
        Vec3 direction;
        direction[i / 2] = i % 2 == 0 ? 1 : -1;
        const Vec3 seen = navigator.to_screen_axes(direction);
        compass.ends[i] = {i / 2, direction, compass.center + Vec2{seen.x, -seen.y} * (compass_arm * scale), seen.z};
    }
    std::sort(compass.ends.begin(), compass.ends.end(),
              [](const Compass::End& a, const Compass::End& b) { return a.nearness < b.nearness; });
    return compass;
}

std::optional<Vec3> compass_end_at(const Session& session, Vec2 cursor) {
    const std::optional<Compass> compass = compass_of(session);
    if (!compass) return std::nullopt;
    std::optional<Vec3> nearest;
    for (const Compass::End& end : compass->ends) {
        if (length(end.cursor - cursor) <= (compass_end_radius + 1) * session.surface.ui_scale) nearest = end.direction;
    }
    return nearest;
}

} // namespace pickray::viewer
