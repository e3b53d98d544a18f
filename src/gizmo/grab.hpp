#pragma once

#include "gizmo/view.hpp"

#include <pickray/drag.hpp>

#include <memory>
#include <optional>
#include <variant>

namespace pickray::detail {

/// A handle that is being dragged.
struct Grab {
    std::shared_ptr<const Handles> handles;
    GizmoHandle handle = GizmoHandle::none;
    Affine frame; ///< At the start.
    std::variant<Drag, RotateDrag, ScaleDrag> drag;
    Vec3 spoke; ///< Of a ring: the unit direction in the world from the origin to where it was taken.
    GizmoChange change;

    /// Nothing if no handle is at `cursor`.
    static std::optional<Grab> at(const std::shared_ptr<const Handles>& handles, const Affine& frame,
                                  const Camera& camera, Vec2 cursor);

    /// Takes only the steps from `options`.
    void follow(const Camera& camera, Vec2 cursor, const GizmoOptions& options);
    /// Makes the change a move by as much of `offset` as the handle allows.
    void move_by(Vec3 offset, double step);
};

} // namespace pickray::detail
