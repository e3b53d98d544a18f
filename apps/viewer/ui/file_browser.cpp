#include "ui/file_browser.hpp"

#include "common/console.hpp"
#include "common/values.hpp"
#include "core/actions.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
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

bool can_be_opened(const fs::path& file) {
    static const std::vector<std::string> models = io::extensions();
    std::string name = app::to_utf8(file.filename());
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const auto is_last = [&](std::string_view extension) { return name.ends_with(extension); };
    return is_last(".pickray") || is_last(".json") || std::any_of(models.begin(), models.end(), is_last);
}

} // namespace

void FileBrowser::draw(Session& session, Fonts& fonts) {
    if (std::exchange(last_frame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount()) {
        appear(session);
        ImGui::SetKeyboardFocusHere();
    }
    std::optional<fs::path> chosen;
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##path", is_narrow() ? "Path" : "Type a path, or drop files", typed_.data(),
                                 typed_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
        chosen = folder_ / app::path_from_utf8(unquoted(typed_.data()));
    }
    fonts.show(typed_.data());

    if (ImGui::BeginChild("files")) {
        wrapped_text(fonts.show(app::to_utf8(folder_)), colors::dim);
        if (!problem_.empty()) wrapped_text(fonts.show(problem_), colors::error);
        if (list_row(-1, "Demo scene", "built in", false)) open_files(session, {});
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
    if (chosen) choose(session, *chosen);
}

void FileBrowser::appear(const Session& session) {
    if (!folder_.empty()) return enter(fs::path(folder_));
    std::error_code error;
    const std::vector<fs::path>& models = session.settings.models;
    enter(models.empty() ? fs::current_path(error) : fs::absolute(models.front(), error).parent_path());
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
        if (!name.starts_with('.') && (is_file ? can_be_opened(at->path()) : at->is_directory(unknown)))
            entries_.push_back({is_file, name, at->path()});
    }
    problem_ = error ? error.message() : "";
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return std::tie(a.is_file, a.name) < std::tie(b.is_file, b.name); });
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {false, "..", folder_.parent_path()});
}

void FileBrowser::choose(Session& session, const fs::path& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) return open_files(session, {path});
    enter(path);
    typed_ = {};
}

} // namespace pickray::viewer
