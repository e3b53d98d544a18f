#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// Puts on the clipboard a `pickray pick` that finds what a click at the cursor does. Edits that are not saved are
/// written to a temporary scene file for it.
void copy_pick_command(Session& session);

} // namespace pickray::viewer
