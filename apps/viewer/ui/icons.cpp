#include "ui/icons.hpp"

#include "ui/theme.hpp"

#include <numbers>

namespace pickray::viewer {

void draw_icon(Icon icon, ImVec2 center, ImU32 color) {
    constexpr float pi = std::numbers::pi_v<float>;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float unit = ImGui::GetFontSize() / 16;
    const float width = 1.3F * unit;
    const auto at = [&](float x, float y) { return ImVec2{center.x + x * unit, center.y + y * unit}; };
    const auto lid = [&](float bulge) {
        list.PathLineTo(at(-6.5F, 0));
        list.PathBezierQuadraticCurveTo(at(0, bulge), at(6.5F, 0), 8);
        list.PathStroke(color, 0, width);
    };
    switch (icon) {
    case Icon::folded: return list.AddTriangleFilled(at(-2, -4), at(3, 0), at(-2, 4), color);
    case Icon::unfolded: return list.AddTriangleFilled(at(-4, -2), at(4, -2), at(0, 3), color);
    case Icon::eye:
        lid(-8);
        lid(8);
        return list.AddCircleFilled(center, 2.2F * unit, color, 12);
    case Icon::closed_eye:
        lid(6);
        for (const float x : {-4.0F, 0.0F, 4.0F}) list.AddLine(at(x - 0.5F, 2), at(1.3F * x - 0.5F, 5), color, width);
        return;
    case Icon::lock:
    case Icon::open_lock:
        list.AddRectFilled(at(-4.5F, -1), at(4.5F, 6), color, unit);
        list.PathLineTo(at(-2.7F, -1));
        list.PathArcTo(at(0, icon == Icon::lock ? -3 : -4.5F), 2.7F * unit, pi, 2 * pi, 8);
        if (icon == Icon::lock) list.PathLineTo(at(2.7F, -1));
        return list.PathStroke(color, 0, width);
    case Icon::undo:
    case Icon::redo: break;
    }
    const float side = icon == Icon::undo ? 1 : -1;
    list.PathLineTo(at(-3 * side, -2.5F));
    list.PathArcTo(at(2 * side, 1.25F), 3.75F * unit, -pi / 2, -pi / 2 + pi * side, 10);
    list.PathLineTo(at(-2 * side, 5));
    list.PathStroke(color, 0, 1.2F * width);
    list.AddTriangleFilled(at(-7 * side, -2.5F), at(-2 * side, -2.5F - 4 * side), at(-2 * side, -2.5F + 4 * side),
                           color);
}

bool icon_button(const char* id, Icon icon, bool enabled) {
    const float side = ImGui::GetTextLineHeight();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton(id, {side, side});
    const ImU32 color = !enabled ? colors::faint : ImGui::IsItemHovered() ? colors::guide : colors::text;
    draw_icon(icon, {corner.x + side / 2, corner.y + side / 2}, color);
    return clicked && enabled;
}

} // namespace pickray::viewer
