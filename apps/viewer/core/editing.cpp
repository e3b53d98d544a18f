#include "core/editing.hpp"

#include "common/console.hpp"
#include "core/actions.hpp"

namespace pickray::viewer {
namespace {

using Items = std::span<const ItemId>;

/// `items` may be the selection's own, which the command can change.
void edit_items(Session& session, const char* action, Items items,
                const std::function<Result<>(app::Editor&, Items)>& command) {
    const std::vector<ItemId> kept(items.begin(), items.end());
    if (kept.empty()) return ask_for_selection(session);
    if (apply_edit(session, [&](app::Editor& editor) { return command(editor, kept); }))
        log_edit(session, action, kept);
}

app::Marks active_marks(const Document& document) {
    return document.selection.empty() ? app::Marks{} : document.world.tree()[document.selection.active()].edit.marks;
}

void step_through_history(Session& session, bool back) {
    const Document& document = session.document;
    const app::Editor& editor = document.world.editor();
    if (!(back ? editor.can_undo() : editor.can_redo())) {
        session.status = back ? "Nothing to undo" : "Nothing to redo";
        return;
    }
    const app::ItemTree& tree = document.world.tree();
    std::vector<ItemId> deleted;
    for (ItemId item = 0; item < tree.items().size(); ++item) {
        if (tree[item].edit.marks.deleted) deleted.push_back(item);
    }
    const std::size_t selected = document.selection.items().size();
    const std::string said = back ? "Undone: " + editor.undo_label() : "Redone: " + editor.redo_label();
    if (!apply_edit(session, back ? &app::Editor::undo : &app::Editor::redo)) return;
    session.status = said;
    session.log.add(back ? "undo" : "redo");
    std::vector<ItemId> restored = tree.topmost(deleted);
    if (!restored.empty() && session.options.grain == Grain::objects) {
        select_items(session, SelectMode::replace, std::move(restored));
    } else if (document.selection.items().size() != selected) {
        log_selection(session);
    }
}

} // namespace

bool apply_edit(Session& session, const Command& command) {
    const Result<> outcome = session.document.world.edit(command);
    session.document.follow_edits();
    return session.check(outcome);
}

void log_edit(Session& session, const char* action, Items items) {
    if (!session.log.enabled()) return;
    session.log.add("edit", {{"action", action}, {"objects", names_of(session.document.world, items)}});
}

void set_hidden(Session& session, Items items, bool hidden) {
    edit_items(session, hidden ? "hide" : "show", items,
               [&](app::Editor& editor, Items some) { return editor.set_hidden(some, hidden); });
}

void set_locked(Session& session, Items items, bool locked) {
    edit_items(session, locked ? "lock" : "unlock", items,
               [&](app::Editor& editor, Items some) { return editor.set_locked(some, locked); });
}

void show_all(Session& session) {
    if (apply_edit(session, &app::Editor::show_all)) log_edit(session, "show", {});
}

void add_models(Session& session, std::vector<Addition> additions) {
    Document& document = session.document;
    const bool was_empty = document.world.object_count() == 0;
    std::vector<ItemId> roots;
    std::vector<std::string> warnings;
    document.world.begin_gesture();
    for (Addition& addition : additions) {
        for (const std::string& warning : addition.model.warnings()) {
            warnings.emplace_back(app::to_utf8(addition.file) + ": ") += warning;
        }
        const Result<ItemId> root = document.world.add(std::move(addition), session.settings.scene.encoding);
        if (!root) {
            apply_edit(session, &app::Editor::cancel_gesture);
            session.check(root.error());
            return;
        }
        roots.push_back(*root);
    }
    document.world.end_gesture();
    document.follow_edits();
    if (was_empty) document.opened_bounds = {};
    for (const ItemId root : roots) {
        document.opened_bounds = merge(document.opened_bounds, document.world.tree().bounds(root, Fit::quick));
    }
    session.warn(warnings);
    session.options.page = Page::objects;
    log_edit(session, "add", roots);
    select_items(session, SelectMode::replace, std::move(roots));
    if (was_empty) frame_all(session);
}

void toggle_hidden(Session& session) {
    set_hidden(session, session.document.selection.items(), !active_marks(session.document).hidden);
}

void toggle_locked(Session& session) {
    set_locked(session, session.document.selection.items(), !active_marks(session.document).locked);
}

void toggle_isolation(Session& session) {
    if (session.document.world.tree().isolated().empty()) {
        return edit_items(session, "isolate", session.document.selection.items(), &app::Editor::isolate);
    }
    if (apply_edit(session, [](app::Editor& editor) { return editor.isolate({}); })) log_edit(session, "isolate", {});
}

void reset_transform(Session& session) {
    edit_items(session, "reset", session.document.selection.items(), &app::Editor::reset_transform);
}

void duplicate_selection(Session& session) {
    std::vector<ItemId> copies;
    edit_items(session, "duplicate", session.document.selection.items(),
               [&](app::Editor& editor, Items items) -> Result<> {
                   Result<std::vector<ItemId>> made = editor.duplicate(items);
                   if (!made) return made.error();
                   copies = *std::move(made);
                   return {};
               });
    if (!copies.empty()) select_items(session, SelectMode::replace, std::move(copies));
}

void delete_selection(Session& session) {
    if (session.document.selection.empty()) return ask_for_selection(session);
    edit_items(session, "delete", session.document.selection.items(), &app::Editor::remove);
    log_selection(session);
}

void undo(Session& session) { step_through_history(session, true); }

void redo(Session& session) { step_through_history(session, false); }

} // namespace pickray::viewer
