#pragma once

#include "core/session.hpp"

#include <pickray/pointer.hpp>

#include <memory>

namespace pickray::viewer {

/// What a held button does as the mouse moves.
class Gesture {
public:
    virtual ~Gesture() = default;

    virtual void follow(Session& session, const Camera& camera, const PointerEvent& drag) = 0;
    /// Once a frame, for work that is too much to do for every move.
    virtual void settle(Session&) {}
    virtual void finish(Session& session) = 0;
    /// Leaves the models as they were before it.
    virtual void abandon(Session& session) { finish(session); }
};

/// The gesture that a drag from `start.press_cursor` means, with the `modifiers` that were held at the press.
std::unique_ptr<Gesture> begin_gesture(Session& session, const Camera& camera, const PointerEvent& start,
                                       Modifiers modifiers);

/// A click of the brush.
void dab(Session& session, const Camera& camera, Vec2 cursor, Modifiers modifiers);

/// Ctrl toggles, Shift adds, and both subtract.
[[nodiscard]] SelectMode select_mode(Modifiers modifiers);

/// The radius of the section plane's handle, in the panel's units.
inline constexpr double section_handle_radius = 9;
[[nodiscard]] bool over_section_handle(const Session& session, const Camera& camera, Vec2 cursor);

} // namespace pickray::viewer
