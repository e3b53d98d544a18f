#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// What lies flat between the scene and the panel: the box or lasso, the measurement, the section plane's handle, the
/// last ray's end, the compass and a hint. Dear ImGui takes the mouse for none of it.
void draw_overlay(const Session& session, std::optional<Vec2> cursor);

} // namespace pickray::viewer
