#pragma once

#include "core/drags.hpp"

// The gizmo on the selection, and the drags that move, turn and scale that.
namespace pickray::viewer {

/// Brings the gizmo up to date with the selection and the options. It is quick if nothing has changed.
void place_gizmo(Session& session);

/// The `gizmo` event, if there is news.
void log_gizmo(Session& session);

/// The drag from `cursor` if that is on a handle or on the selection, or else null.
std::unique_ptr<Gesture> begin_transform(Session& session, const Camera& camera, Vec2 cursor, Modifiers modifiers);

/// Of a move with steps, in world units.
[[nodiscard]] double move_step(const Session& session);

} // namespace pickray::viewer
