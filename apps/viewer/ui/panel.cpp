#include "ui/panel.hpp"

#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/files.hpp"
#include "core/shortcuts.hpp"
#include "ui/hit_details.hpp"
#include "ui/icons.hpp"
#include "ui/theme.hpp"
#include "ui/tools.hpp"
#include "ui/view_page.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

std::string contents_of(const World& world) {
    const std::string objects = format_count(world.object_count(), "object") + ", ";
    const std::size_t points = world.count(Topology::points);
    const std::size_t segments = world.count(Topology::lines);
    if (world.count(Topology::triangles) > 0 || points + segments == 0) {
        return objects + format_count(world.count(Topology::triangles), "triangle");
    }
    return objects + (points > segments ? format_count(points, "point") : format_count(segments, "segment"));
}

void draw_title(Session& session, Fonts& fonts) {
    const app::Editor& editor = session.document.world.editor();
    const float button = ImGui::GetTextLineHeight() + ImGui::GetStyle().ItemSpacing.x;
    const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 2 * button;
    if (!is_narrow()) {
        text("pickray", colors::accent);
        ImGui::SameLine();
    }
    const std::string name = fonts.show(scene_label(session.document.world));
    const std::string mark = editor.has_unsaved_edits() ? " *" : "";
    const std::string shown = shortened(name, end - ImGui::GetCursorPosX() - ImGui::CalcTextSize(mark.c_str()).x);
    text(shown + mark, colors::text);
    if (shown != name) tooltip(name.c_str());
    ImGui::SameLine(end + ImGui::GetStyle().ItemSpacing.x);
    if (icon_button("undo", Icon::undo, editor.can_undo())) undo(session);
    tooltip(("Undo " + editor.undo_label()).c_str());
    ImGui::SameLine();
    if (icon_button("redo", Icon::redo, editor.can_redo())) redo(session);
    tooltip(("Redo " + editor.redo_label()).c_str());
}

// Progress takes the place of the counts, so that nothing below it moves.
void draw_counts(const Session& session) {
    const Loader::Phase phase = session.loader.phase();
    if (phase == Loader::Phase::idle) return wrapped_text(contents_of(session.document.world), colors::dim);
    const double done = session.loader.progress();
    const std::string label = (phase == Loader::Phase::loading ? "Loading " : "Preparing ") +
                              std::to_string(static_cast<int>(done * 100)) + "%";
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::ProgressBar(static_cast<float>(done), {-1, 0}, label.c_str());
    ImGui::PopStyleVar();
}

void draw_notice(Session& session, Fonts& fonts) {
    if (!session.notice) return;
    session.notice->scrolled_away = ImGui::GetScrollY() > ImGui::GetCursorPosY();
    wrapped_text(fonts.show(session.notice->text), session.notice->is_error ? colors::error : colors::warning);
    if (ImGui::SmallButton("Dismiss")) session.notice.reset();
}

void draw_question(Session& session) {
    const bool closing = !session.leaving->files;
    wrapped_text(closing ? "Save the edits before closing?" : "Save the edits before opening another scene?",
                 colors::warning);
    if (session.leaving->deadline) wrapped_text("Unless the mouse moves, it closes in a moment.", colors::dim);
    if (const auto choice = segments("answer", {"Save", "Discard", "Cancel"}, 0))
        answer(session, static_cast<Answer>(*choice));
}

void draw_inquiry(const Document& document, Fonts& fonts) {
    if (!document.inquiry) return;
    const std::optional<Explanation>& why = document.inquiry->answer;
    short_text("Why not " + fonts.show(document.world.label(document.inquiry->item)) + "?", colors::guide);
    wrapped_text(why ? fonts.show(why->message) : "Point at the scene.", colors::text);
    ImGui::Separator();
}

void draw_element_count(const Session& session) {
    const std::size_t count = element_count(session.document);
    const Grain grain = session.options.grain;
    if (count == 0) return;
    const char* kind = grain == Grain::faces ? "Primitives" : grain == Grain::edges ? "Edges" : "Vertices";
    labelled(kind, std::to_string(count) + " selected");
    ImGui::Separator();
}

void draw_keys() {
    constexpr std::array<std::array<const char*, 2>, 10> mouse{{
        {"Click", "Select"},
        {"Click again", "Select what is behind"},
        {"Ctrl+click", "Toggle"},
        {"Shift+click", "Add"},
        {"Drag", "Orbit; move selection"},
        {"Shift+drag", "Pan; slide selection"},
        {"Ctrl+handle", "In steps"},
        {"Right drag", "Orbit"},
        {"Middle drag", "Pan"},
        {"Wheel", "Zoom to the cursor"},
    }};
    constexpr float indent = 6;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ImGui::GetStyle().ItemSpacing.y / 2});
    for (const auto& row : mouse) labelled(row[0], row[1], indent);
    for (const Shortcut& shortcut : shortcuts()) labelled(shortcut.keys, shortcut.help, indent);
    ImGui::PopStyleVar();
}

} // namespace

void Panel::draw(Session& session, Fonts& fonts) {
    session.document.listed.reset();
    // Turning from the page that names the file is to cancel.
    const bool names_file = session.options.show_panel && session.options.page == Page::save;
    if (session.leaving && session.leaving->naming && !names_file) session.leaving.reset();
    if (!names_file) session.replacing.reset();
    if (session.options.show_panel) draw_window(session, fonts);
    inspector_.settle(session);
    if (const std::optional<std::string> copied = std::exchange(session.copied, {}))
        ImGui::SetClipboardText(copied->c_str());
}

void Panel::draw_window(Session& session, Fonts& fonts) {
    const Area area = panel_area(session.surface);
    ImGui::SetNextWindowPos(to_imgui(area.corner));
    ImGui::SetNextWindowSize(to_imgui(area.size));
    constexpr ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;
    if (ImGui::Begin("panel", nullptr, flags)) {
        draw_title(session, fonts);
        draw_counts(session);
        draw_notice(session, fonts);
        ImGui::Separator();
        if (session.is_asking()) {
            ImGui::SetScrollY(0);
            draw_question(session);
        } else {
            draw_tools(session);
            draw_playback(session, fonts);
            ImGui::Separator();
            draw_pages(session, fonts);
        }
    }
    ImGui::End();
}

void Panel::draw_pages(Session& session, Fonts& fonts) {
    Page& page = session.options.page;
    const std::size_t tab = std::min(index_of(page), index_of(Page::open));
    if (const auto chosen = segments("page", {"Scene", "View", "Keys", "Files", "Save"}, tab)) {
        if (*chosen > index_of(Page::open)) {
            save(session);
        } else {
            session.show(static_cast<Page>(*chosen));
        }
    }
    // In a low window the page keeps a useful height, and the whole panel scrolls.
    const bool has_list = page == Page::objects || session.shows_files();
    const float height = std::max(ImGui::GetContentRegionAvail().y, (has_list ? 15.0F : 9.0F) * ImGui::GetFontSize());
    // A page that a key has turned to must be seen, or its field would not take the keys.
    if (std::exchange(shown_page_, page) != page || session.wants_search || session.wants_path)
        ImGui::SetScrollHereY(0);
    ImGui::PushID(static_cast<int>(tab));
    if (ImGui::BeginChild("contents", {0, height})) {
        switch (page) {
        case Page::objects: draw_scene_page(session, fonts); break;
        case Page::view: draw_view_page(session); break;
        case Page::keys: draw_keys(); break;
        case Page::open:
        case Page::add:
        case Page::save: files_.draw(session, fonts); break;
        }
    }
    ImGui::EndChild();
    ImGui::PopID();
}

// The rows have the same height with or without a selection, so that a second click lands where the first did.
void Panel::draw_scene_page(Session& session, Fonts& fonts) {
    const float row = ImGui::GetTextLineHeightWithSpacing();
    const float share = 0.3F * ImGui::GetContentRegionAvail().y;
    outliner_.draw(session, fonts, std::max(std::round(share / row), 4.0F) * row);
    ImGui::Separator();
    if (ImGui::BeginChild("inspector")) {
        draw_inquiry(session.document, fonts);
        draw_element_count(session);
        const bool selects = !session.document.selection.empty();
        if (selects) inspector_.draw(session, fonts);
        if (!selects || heading("Under the cursor", 0, true)) draw_hit_details(session, fonts);
    }
    ImGui::EndChild();
}

} // namespace pickray::viewer
