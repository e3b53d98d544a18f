#include "ui/theme.hpp"

#include <initializer_list>

namespace pickray::viewer {

void apply_theme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    ImGui::StyleColorsDark();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 6};
    style.WindowRounding = 8;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    };
    paint(colors::text, {ImGuiCol_Text});
    paint(colors::dim, {ImGuiCol_TextDisabled});
    paint(IM_COL32(24, 26, 33, 246), {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(IM_COL32(58, 63, 76, 255), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint(IM_COL32(43, 47, 58, 255), {ImGuiCol_FrameBg, ImGuiCol_Button});
    paint(IM_COL32(60, 67, 84, 255),
          {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(colors::chosen, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram});
    paint(IM_COL32(255, 168, 48, 70), {ImGuiCol_Header});
    paint(IM_COL32(112, 170, 255, 255), {ImGuiCol_CheckMark});
    paint(IM_COL32(72, 128, 208, 255), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(0, {ImGuiCol_ScrollbarBg});
}

} // namespace pickray::viewer
