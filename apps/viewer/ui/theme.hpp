#pragma once

#include <pickray/vector.hpp>

#include <imgui.h>

namespace pickray::viewer {

namespace colors {
inline constexpr ImU32 text = IM_COL32(228, 231, 237, 255);
inline constexpr ImU32 dim = IM_COL32(146, 154, 168, 255);
inline constexpr ImU32 faint = IM_COL32(88, 95, 110, 255);
inline constexpr ImU32 accent = IM_COL32(255, 168, 48, 255);
inline constexpr ImU32 chosen = IM_COL32(52, 106, 184, 255);
inline constexpr ImU32 guide = IM_COL32(110, 205, 255, 255);
inline constexpr ImU32 warning = IM_COL32(240, 205, 110, 255);
inline constexpr ImU32 error = IM_COL32(255, 140, 130, 255);
inline constexpr ImU32 backdrop = IM_COL32(20, 22, 28, 215);
} // namespace colors

inline ImVec2 to_imgui(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

/// Sets Dear ImGui's style, with its sizes times `scale`.
void apply_theme(float scale);

} // namespace pickray::viewer
