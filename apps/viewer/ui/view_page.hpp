#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// The panel's page for the lens, the axes, what is drawn, the section plane, and the gizmo's steps.
void draw_view_page(Session& session);

} // namespace pickray::viewer
