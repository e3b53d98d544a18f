#pragma once

#include "core/session.hpp"

#include <functional>

// The commands that can be undone. Each logs what it did.
namespace pickray::viewer {

using Command = std::function<Result<>(app::Editor& editor)>;

/// Carries out `command`, or shows why not. It logs nothing.
bool apply_edit(Session& session, const Command& command);
/// The `edit` event.
void log_edit(Session& session, const char* action, std::span<const ItemId> items);

void set_hidden(Session& session, std::span<const ItemId> items, bool hidden);
void set_locked(Session& session, std::span<const ItemId> items, bool locked);
void show_all(Session& session);
/// Selects what it adds.
void add_models(Session& session, std::vector<Addition> additions);

// These act on the selection. Each toggle goes by the active item.
void toggle_hidden(Session& session);
void toggle_locked(Session& session);
/// Shows the selection alone, or ends any isolation.
void toggle_isolation(Session& session);
void reset_transform(Session& session);
/// In place. The copies are then the selection.
void duplicate_selection(Session& session);
void delete_selection(Session& session);

/// Each says what it did, and selects what it has brought back.
void undo(Session& session);
void redo(Session& session);

} // namespace pickray::viewer
