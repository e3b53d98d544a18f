#include "ui/canvas.hpp"

#include "ui/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pickray::viewer {

ImU32 to_color(const Float4& color) { return ImGui::ColorConvertFloat4ToU32({color[0], color[1], color[2], color[3]}); }

Canvas::Canvas(const Surface& surface)
    : list_(*ImGui::GetBackgroundDrawList()), scale_(surface.ui_scale), window_(surface.cursor_size()) {}

// Not `AddLine`, which moves both ends by half a pixel.
void Canvas::stroke(Vec2 from, Vec2 to, double width, ImU32 color) {
    const std::array ends{to_imgui(from), to_imgui(to)};
    list_.AddPolyline(ends.data(), 2, color, 0, units(width));
}

void Canvas::disc(Vec2 center, double radius, ImU32 color) {
    list_.AddCircleFilled(to_imgui(center), units(radius), color, radius > 4 ? 32 : 12);
}

void Canvas::letter(Vec2 center, char character, ImU32 color) {
    const Vec2 corner = center - Vec2::from(ImGui::CalcTextSize(&character, &character + 1)) / 2;
    list_.AddText(to_imgui({std::round(corner.x), std::round(corner.y)}), color, &character, &character + 1);
}

void Canvas::primitives(std::span<const GizmoPrimitive> list) {
    for (const GizmoPrimitive& primitive : list) {
        const auto& [a, b, c] = primitive.cursors;
        const ImU32 color = to_color(primitive.color);
        if (primitive.vertex_count == 3) {
            // A soft edge would show between two triangles. The window's samples smooth them instead.
            const ImDrawListFlags flags = list_.Flags;
            list_.Flags &= ~ImDrawListFlags_AntiAliasedFill;
            list_.AddTriangleFilled(to_imgui(a), to_imgui(b), to_imgui(c), color);
            list_.Flags = flags;
            continue;
        }
        stroke(a, b, primitive.width / scale_, color);
        // Where translucent lines join, round ends would show as beads.
        if (primitive.color[3] < 1) continue;
        for (const Vec2 end : {a, b}) disc(end, primitive.width / scale_ / 2, color);
    }
}

void Canvas::line(Vec2 from, Vec2 to, ImU32 color) {
    stroke(from, to, 3.5, colors::backdrop);
    stroke(from, to, 1.75, color);
}

void Canvas::dot(Vec2 center, double radius, ImU32 color) {
    disc(center, radius + 1.5, colors::backdrop);
    disc(center, radius, color);
}

void Canvas::ring(Vec2 center, double radius, ImU32 color) {
    list_.AddCircle(to_imgui(center), units(radius), colors::backdrop, 64, units(3));
    list_.AddCircle(to_imgui(center), units(radius), color, 64, units(1.5));
}

void Canvas::outline(const std::vector<Vec2>& corners, bool filled) {
    std::vector<ImVec2> points(corners.size());
    std::transform(corners.begin(), corners.end(), points.begin(), to_imgui);
    if (filled) list_.AddRectFilled(points[0], points[2], (colors::guide & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 30));
    // A call's vertices must fit 16-bit indices, however long the lasso.
    constexpr std::size_t run = 2000;
    points.push_back(points.front());
    for (std::size_t first = 0; first + 1 < points.size(); first += run) {
        const int count = static_cast<int>(std::min(run + 1, points.size() - first));
        list_.AddPolyline(&points[first], count, colors::backdrop, 0, units(3));
        list_.AddPolyline(&points[first], count, colors::guide, 0, units(1.5));
    }
}

void Canvas::label(Vec2 where, Vec2 anchor, const std::string& words, ImU32 color, double widest) {
    const Vec2 padding = Vec2{7, 4} * scale_;
    const auto wrap = static_cast<float>(std::max(std::min(widest * scale_, window_.x - 2 * padding.x), 1.0));
    const Vec2 size = Vec2::from(ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap)) + padding * 2;
    const auto within = [](double wanted, double most) { return std::round(std::max(std::min(wanted, most), 0.0)); };
    const Vec2 corner{within(where.x - anchor.x * size.x, window_.x - size.x),
                      within(where.y - anchor.y * size.y, window_.y - size.y)};
    list_.AddRectFilled(to_imgui(corner), to_imgui(corner + size), colors::backdrop, units(5));
    list_.AddText(nullptr, 0, to_imgui(corner + padding), color, words.c_str(), nullptr, wrap);
}

} // namespace pickray::viewer
