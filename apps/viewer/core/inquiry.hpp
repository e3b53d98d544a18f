#pragma once

#include "core/session.hpp"

namespace pickray::viewer {

/// Starts to ask "Why not?" of the selection's active item, or stops.
void toggle_inquiry(Session& session);
/// Answers the document's inquiry, if it has one, for the cursor as it is now.
void answer_inquiry(Session& session);

} // namespace pickray::viewer
