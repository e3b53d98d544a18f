#pragma once

#include "core/item_selection.hpp"
#include "core/loader.hpp"
#include "core/playback.hpp"
#include "core/section.hpp"

#include <pickray/explanation.hpp>
#include <pickray/gizmo.hpp>
#include <pickray/selection.hpp>

namespace pickray::viewer {

/// The answer to "what is under the cursor?".
struct Probe {
    std::optional<Hit> hit;
    bool on_box = false; ///< The classic method gave it, so it names no primitive.
    double seconds = 0;  ///< That the pick took.
    Vec3 origin;         ///< Of the line of sight, at the eye: the near plane moves too much to measure from.
};

struct Click {
    Probe probe;
    Vec3 from; ///< The ends of its ray.
    Vec3 to;
    Vec2 cursor;
};

/// The last click took object `position` of the `count` at its spot, from 1.
struct Cycling {
    std::size_t position = 0;
    std::size_t count = 0;
};

/// The question "why does a click not pick this?".
struct Inquiry {
    ItemId item = 0;
    std::optional<Explanation> answer{}; ///< For the cursor, or the last click while that is not over the scene.
};

/// The gizmo on the selection.
struct Handles {
    Gizmo gizmo;
    std::optional<Mat4> target; ///< Also during a drag. Nothing if no part of the selection can be moved.
    std::pair<std::uint64_t, std::uint64_t> placed_for; ///< The revisions of the world and of the selection.
    bool placed_at_origin = false;
    GizmoHandle hovered = GizmoHandle::none;
    std::optional<GizmoChange> change; ///< Of the drag under way.
    std::string logged;                ///< What the last event said.
};

/// Files and flags from which `pickray` makes the scene as it was last opened or saved.
struct Origin {
    std::vector<std::filesystem::path> files;
    app::SceneFlags flags;
    std::vector<io::Moment> moments; ///< Of each model then. Playing is no edit, so it is not told by the editor.
};

/// The open models, and all that is forgotten with them.
struct Document {
    explicit Document(Loaded loaded);

    /// To be called after a command of the editor.
    void follow_edits();
    void set_origin(std::vector<std::filesystem::path> files, app::SceneFlags flags);

    World world;
    Navigator navigator;
    std::vector<Plane> clip_planes;
    Playback playback;
    Box opened_bounds; ///< The ground lies under this, and stays there whatever moves.
    bool beside_panel; ///< Framing allows for the panel.
    std::optional<Section> section;
    Origin origin;
    std::uint64_t edit_count = 0;

    ItemSelection selection; ///< In `Grain::objects`.
    SelectionSet elements;   ///< In the other grains: of pieces.
    Handles handles;
    std::optional<Probe> hover;   ///< Nothing while the cursor is not over the scene, or is dragging.
    std::optional<Vec2> cursor;   ///< Nothing while it is not over the scene.
    std::optional<ItemId> listed; ///< The item whose row in the panel is under the cursor.
    std::optional<ItemId> reveal; ///< An item whose row the panel should scroll to.
    std::optional<Click> last_click;
    Cycling cycling;
    std::optional<Inquiry> inquiry;
    std::vector<Vec3> measured; ///< Up to two points.
    std::vector<Vec2> region;   ///< The outline of a box or lasso that is being drawn.
};

} // namespace pickray::viewer
