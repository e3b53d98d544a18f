#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// What lies flat between the scene and the panel: the box or lasso, the measurement, the section plane's handle, the
/// last ray's end, and a hint. None of it takes the mouse from the scene.
void draw_overlay(const Session& session, std::optional<Vec2> cursor);

} // namespace pickray::viewer
