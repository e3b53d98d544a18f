#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

namespace pickray::viewer {

/// The tool, the grain, and the choices of that tool.
void draw_tools(Session& session);
/// Nothing if no model has an animation.
void draw_playback(Session& session, Fonts& fonts);

} // namespace pickray::viewer
