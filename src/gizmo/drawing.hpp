#pragma once

#include "gizmo/grab.hpp"
#include "gizmo/view.hpp"

#include <vector>

namespace pickray::detail {

std::vector<GizmoPrimitive> draw_at_rest(const GizmoView& view, GizmoHandle hovered);

/// The dragged handle, and guides that show what it has done. A `rotate_step` is marked round a ring.
std::vector<GizmoPrimitive> draw_grabbed(const Grab& grab, const Camera& camera, double rotate_step);

} // namespace pickray::detail
