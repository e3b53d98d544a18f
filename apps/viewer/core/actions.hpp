#pragma once

#include "core/session.hpp"

// What a key, a button of the panel or a gesture can do. Each logs what it did.
namespace pickray::viewer {

/// Starts to load `files`, or with none the demo scene. They replace the open models once they have loaded.
void open_files(Session& session, std::vector<std::filesystem::path> files);

/// `event` is "select" for a click or region in the scene, and "selection" for anything else.
void change_selection(Session& session, SelectMode mode, std::span<const Selected> items,
                      const char* event = "selection");
/// All that is visible and selectable.
void select_all(Session& session);

void set_tool(Session& session, Tool tool);
/// Clears the selection if the grain changes. Boxes have no faces, so each of these two may undo the other.
void set_grain(Session& session, Grain grain);
void set_classic(Session& session, bool classic);

void undo(Session& session);
void redo(Session& session);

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

void log_view(Session& session);
void log_section(Session& session);
[[nodiscard]] EventLog::Value numbers_of(Vec3 v);
[[nodiscard]] EventLog::Value names_of(const World& world, std::span<const std::size_t> entities);

} // namespace pickray::viewer
