#pragma once

#include "core/picking.hpp"

// What a key, a button of the panel or a gesture can do. Each logs what it did.
namespace pickray::viewer {

/// `event` is "select" for a click or region in the scene, and "selection" for anything else. Null logs none.
void change_selection(Session& session, SelectMode mode, Choice choice, const char* event = "selection");
/// In `Grain::objects`, whatever the grain was. The outliner shows the last.
void select_items(Session& session, SelectMode mode, std::vector<ItemId> items);
/// All that is visible and selectable.
void select_all(Session& session);
void select_parents(Session& session);
/// For a command that has no objects to act on.
void ask_for_selection(Session& session);
/// How many primitives, edges or vertices are selected.
[[nodiscard]] std::size_t element_count(const Document& document);

void set_tool(Session& session, Tool tool);
/// Clears the selection if the grain changes. Boxes have no faces, so each of these two may undo the other.
void set_grain(Session& session, Grain grain);
void set_classic(Session& session, bool classic);

/// Also takes up the pointer and whole objects, which are what the gizmo is for.
void set_gizmo_mode(Session& session, GizmoMode mode);

/// The selection, or with none everything.
void frame_selection(Session& session);
void frame_all(Session& session);
void set_orthographic(Session& session, bool orthographic);
/// Looks at everything afresh, with `up` at the top.
void set_up(Session& session, Vec3 up);
/// Shows the models through a left-handed camera or a right-handed one, which are mirror images.
void set_left_handed(Session& session, bool left_handed);

enum class Side { front, right, top };
/// An axis view, or the opposite one if the view is that already. `direction` is to the eye, and of unit length.
void look_from(Session& session, Vec3 direction);
void look_from(Session& session, Side side);

void set_section(Session& session, bool on);
/// Adds a point to the measurement, or starts another after two.
void measure_to(Session& session, Vec3 point);

void log_selection(Session& session, const char* event = "selection");
void log_view(Session& session);
void log_section(Session& session);
[[nodiscard]] EventLog::Value numbers_of(Vec3 v);
[[nodiscard]] EventLog::Value names_of(const World& world, std::span<const ItemId> items);

} // namespace pickray::viewer
