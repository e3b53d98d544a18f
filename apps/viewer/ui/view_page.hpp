#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// The panel's page for the lens, the axes, what is drawn, and the section plane.
void draw_view_page(Session& session);

} // namespace pickray::viewer
