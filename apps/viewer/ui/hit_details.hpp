#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

namespace pickray::viewer {

/// What is under the cursor or, while the cursor is elsewhere, what was last clicked. Always of the same height.
void draw_hit_details(const Session& session, Fonts& fonts);

} // namespace pickray::viewer
