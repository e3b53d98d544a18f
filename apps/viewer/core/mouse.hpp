#pragma once

#include "core/drags.hpp"
#include "core/session.hpp"

#include <pickray/pointer.hpp>

namespace pickray::viewer {

/// Who has the mouse.
enum class Owner { scene, panel };

/// Turns the mouse's input into hovering, clicks and gestures.
class Mouse {
public:
    void handle(Session& session, const Input& input, Owner owner);

    /// Picks again under a cursor at rest, since the scene or the view may have changed.
    void refresh(Session& session, Owner owner);

    /// Abandons the press or gesture under way.
    void cancel(Session& session);
    [[nodiscard]] bool busy() const;
    /// Where the cursor is, unless it has left the window.
    [[nodiscard]] std::optional<Vec2> cursor() const { return cursor_; }

private:
    void move_to(Session& session, Vec2 cursor);
    void on_button(Session& session, const MouseChanged& change, Owner owner);
    void zoom(Session& session, double notches);
    PointerInput look(Session& session, Owner owner);
    void react(Session& session, const std::vector<PointerEvent>& events);
    void click(Session& session, const Camera& camera, Vec2 cursor);
    void end_cycle(Session& session);
    void log_hover(Session& session);

    PointerTracker tracker_;
    ClickCycle cycle_;
    Vec2 cycle_spot_;
    std::optional<Vec2> cursor_;
    Modifiers modifiers_; ///< At the last press.
    std::unique_ptr<Gesture> gesture_;
    std::optional<PointerButton> button_; ///< One at a time: others are ignored while it is held.
    std::vector<ItemId> logged_hover_;
};

} // namespace pickray::viewer
