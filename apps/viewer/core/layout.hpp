#pragma once

#include "core/input.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pickray::viewer {

/// A rectangle of the window, in whole cursor units.
struct Area {
    Vec2 corner;
    Vec2 size;

    [[nodiscard]] double right() const { return corner.x + size.x; }
    [[nodiscard]] bool contains(Vec2 cursor) const {
        return cursor.x >= corner.x && cursor.x < right() && cursor.y >= corner.y && cursor.y < corner.y + size.y;
    }
    [[nodiscard]] std::vector<double> numbers() const { return {corner.x, corner.y, size.x, size.y}; }
};

/// Where the panel is. It depends on the window alone, and the panel takes the mouse nowhere else.
[[nodiscard]] inline Area panel_area(const Surface& surface) {
    const Vec2 window = surface.cursor_size();
    const double margin = std::round(10 * surface.ui_scale);
    const double width = std::min(270 * surface.ui_scale, 0.45 * window.x);
    const double height = window.y - 2 * margin;
    // Dear ImGui makes no window smaller.
    const double least = 32 * surface.ui_scale;
    return {{margin, margin}, {std::round(std::max(width, least)), std::round(std::max(height, least))}};
}

} // namespace pickray::viewer
