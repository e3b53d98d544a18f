#include "ui/file_browser.hpp"

#include "common/console.hpp"
#include "common/values.hpp"
#include "core/files.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

namespace pickray::viewer {
namespace {

namespace fs = std::filesystem;

// Explorer's "Copy as path" adds quotes.
std::string_view unquoted(std::string_view path) {
    path = app::trim(path);
    const bool quoted = path.size() >= 2 && path.front() == path.back() && (path[0] == '"' || path[0] == '\'');
    return quoted ? path.substr(1, path.size() - 2) : path;
}

bool is_listed(const fs::path& file, Page page) {
    static const std::vector<std::string> models = io::extensions();
    std::string name = app::to_utf8(file.filename());
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const auto is_last = [&](std::string_view extension) { return name.ends_with(extension); };
    if (is_last(app::scene_extension) || is_last(".json")) return page != Page::add;
    return page != Page::save && std::any_of(models.begin(), models.end(), is_last);
}

// "take.2" has an extension, but not one that the Open page would list.
fs::path with_scene_extension(const Document& document, fs::path file) {
    std::error_code error;
    const std::optional<fs::path>& own = document.world.editor().file();
    if (!is_listed(file, Page::save) && !(own && fs::equivalent(file, *own, error))) file += app::scene_extension;
    return file;
}

std::string suggested_name(const Document& document) {
    if (const std::optional<fs::path>& own = document.world.editor().file()) return app::to_utf8(own->filename());
    const std::vector<fs::path>& files = document.origin.files;
    return (files.empty() ? "scene" : app::to_utf8(files.front().stem())) + app::scene_extension;
}

void draw_replacing(Session& session, Fonts& fonts) {
    wrapped_text(fonts.show(app::to_utf8(session.replacing->filename())) + " is there already.", colors::warning);
    if (const auto choice = switches("replace", {"Replace it", "Cancel"}, {})) answer_replacing(session, *choice == 0);
}

} // namespace

void FileBrowser::draw(Session& session, Fonts& fonts) {
    Page& page = session.options.page;
    if (const auto chosen = segments("purpose", {"Open", "Add", "Save as"}, index_of(page) - index_of(Page::open))) {
        page = static_cast<Page>(index_of(Page::open) + *chosen);
    }
    const bool turned = std::exchange(page_, page) != page;
    if (std::exchange(last_frame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount() || turned) {
        if (turned || page == Page::save) reset_field(session);
        appear(session);
        session.wants_path = true;
    }
    if (session.replacing) return draw_replacing(session, fonts);
    if (std::exchange(session.wants_path, false)) {
        // While it is active, a field keeps its own text and selection.
        ImGui::ClearActiveID();
        ImGui::SetKeyboardFocusHere();
    }
    const bool saving = page == Page::save;
    const char* hint = is_narrow() ? "Path" : saving ? "Type a name" : "Type a path, or drop files";
    ImGui::SetNextItemWidth(-1);
    bool entered = ImGui::InputTextWithHint("##path", hint, typed_.data(), typed_.size(),
                                            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    fonts.show(typed_.data());
    const std::string_view name = unquoted(typed_.data());
    if (saving && !name.empty()) entered = segments("save", {"Save"}, 0).has_value() || entered;
    std::optional<fs::path> chosen;
    if (entered) chosen = folder_ / app::path_from_utf8(name);
    if (std::error_code error; chosen && fs::is_directory(*chosen, error)) reset_field(session);
    draw_list(session, fonts, chosen);
    if (chosen) choose(session, *chosen);
}

void FileBrowser::draw_list(Session& session, Fonts& fonts, std::optional<fs::path>& chosen) {
    if (ImGui::BeginChild("files")) {
        wrapped_text(fonts.show(app::to_utf8(folder_)), colors::dim);
        if (!problem_.empty()) wrapped_text(fonts.show(problem_), colors::error);
        if (page_ != Page::save && list_row(-1, "Demo scene", is_narrow() ? "" : "built in", false)) {
            (page_ == Page::add ? add_files : open_files)(session, {});
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(entries_.size()));
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                const Entry& entry = entries_[static_cast<std::size_t>(row)];
                const bool clicked = list_row(row, fonts.show(entry.name), entry.is_file ? "" : "folder", false);
                // The second click of a double one would land in the folder that the first has opened.
                if (clicked && !ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) chosen = entry.path;
            }
        }
        if (chosen) ImGui::SetScrollY(0);
    }
    ImGui::EndChild();
}

void FileBrowser::reset_field(const Session& session) {
    typed_ = {};
    if (page_ == Page::save) suggested_name(session.document).copy(typed_.data(), typed_.size() - 1);
}

void FileBrowser::appear(const Session& session) {
    if (!folder_.empty()) return enter(fs::path(folder_));
    std::error_code error;
    const std::vector<fs::path>& opened = session.document.origin.files;
    const std::vector<fs::path>& files = opened.empty() ? session.settings.models : opened;
    enter(files.empty() ? fs::current_path(error) : fs::absolute(files.front(), error).parent_path());
}

void FileBrowser::enter(const fs::path& folder) {
    folder_ = folder.lexically_normal();
    if (!folder_.has_filename()) folder_ = folder_.parent_path();
    entries_.clear();
    std::error_code error;
    for (fs::directory_iterator at(folder_, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        std::error_code unknown;
        const bool is_file = at->is_regular_file(unknown);
        const std::string name = app::to_utf8(at->path().filename());
        if (!name.starts_with('.') && (is_file ? is_listed(at->path(), page_) : at->is_directory(unknown)))
            entries_.push_back({is_file, name, at->path()});
    }
    problem_ = error ? error.message() : "";
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return std::tie(a.is_file, a.name) < std::tie(b.is_file, b.name); });
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, "..", folder_.parent_path()});
}

void FileBrowser::choose(Session& session, const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) {
        enter(path);
    } else if (page_ == Page::save) {
        save_as(session, with_scene_extension(session.document, path));
    } else {
        (page_ == Page::add ? add_files : open_files)(session, {path});
    }
    // Enter leaves the field, but what is typed next is still a name and not a run of shortcuts.
    session.wants_path = session.shows_files() && !session.is_asking() && !session.replacing;
}

} // namespace pickray::viewer
