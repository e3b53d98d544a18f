#pragma once

#include "core/editing.hpp"
#include "ui/fonts.hpp"

#include <imgui.h>

namespace pickray::viewer {

/// The selection's active item: its transform, its names, and its model's animation and morphs.
class Inspector {
public:
    /// The selection may not be empty.
    void draw(Session& session, Fonts& fonts);

    // All that a field or a slider does while it is held is one step of the history.

    /// Ends that step if its widget has been let go. Call it once a frame, whether or not this was drawn.
    void settle(Session& session);
    void finish_edit(Session& session);
    /// False if there is no such step.
    bool cancel_edit(Session& session);

private:
    struct Held {
        ImGuiID widget = 0;
        const char* action = nullptr;
        ItemId item = 0;
    };

    void change(Session& session, const char* action, ItemId item, const Command& command);
    void draw_transform(Session& session, ItemId item);
    void draw_animation(Session& session, Fonts& fonts, ItemId item);
    void draw_morphs(Session& session, Fonts& fonts, ItemId item);

    std::optional<Held> held_;
};

} // namespace pickray::viewer
