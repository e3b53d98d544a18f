#pragma once

#include "core/frame.hpp"
#include "core/input.hpp"

#include <pickray/gizmo.hpp>

#include <imgui.h>

#include <span>
#include <string>
#include <vector>

namespace pickray::viewer {

/// From sRGB and straight alpha.
[[nodiscard]] ImU32 to_color(const Float4& color);

/// Smooth flat drawing between the scene and the panel, during a frame of Dear ImGui. Places are cursors, and lengths
/// are in the panel's units.
class Canvas {
public:
    explicit Canvas(const Surface& surface);

    [[nodiscard]] double scale() const { return scale_; }

    void stroke(Vec2 from, Vec2 to, double width, ImU32 color);
    void disc(Vec2 center, double radius, ImU32 color);
    void letter(Vec2 center, char character, ImU32 color);
    /// Lines and triangles, in order, as `Gizmo::draw` gives them.
    void primitives(std::span<const GizmoPrimitive> list);

    // These have a dark edge, which keeps them in sight over a light model.
    void line(Vec2 from, Vec2 to, ImU32 color);
    void dot(Vec2 center, double radius, ImU32 color);
    void ring(Vec2 center, double radius, ImU32 color);
    void outline(const std::vector<Vec2>& corners, bool filled);

    /// `anchor` says which point of the label is at `where`: (0, 0) for its top left, (1, 1) for its bottom right. It
    /// wraps, and moves as far as it must to stay in the window.
    void label(Vec2 where, Vec2 anchor, const std::string& words, ImU32 color, double widest = 1000);

private:
    [[nodiscard]] float units(double length) const { return static_cast<float>(length * scale_); }

    ImDrawList& list_;
    double scale_;
    Vec2 window_;
};

} // namespace pickray::viewer
