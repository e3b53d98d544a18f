#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

namespace pickray::viewer {

/// What lies flat between the scene and the panel: the gizmo, the region, the measurement, the section plane's handle,
/// the last ray's end, the compass and some words. Dear ImGui takes the mouse for none of it.
void draw_overlay(const Session& session, Fonts& fonts, std::optional<Vec2> cursor);

} // namespace pickray::viewer
