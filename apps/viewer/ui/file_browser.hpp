#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

#include <array>
#include <filesystem>

namespace pickray::viewer {

/// The panel's page for opening, adding or saving a file, by typing its path or by walking through folders.
class FileBrowser {
public:
    void draw(Session& session, Fonts& fonts);

private:
    struct Entry {
        bool is_file = false;
        std::string name;
        std::filesystem::path path;
    };

    void draw_list(Session& session, Fonts& fonts, std::optional<std::filesystem::path>& chosen);
    /// Empties the field, or fills it with a name to save under.
    void reset_field(const Session& session);
    void appear(const Session& session);
    void enter(const std::filesystem::path& folder);
    void choose(Session& session, const std::filesystem::path& path);

    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string problem_; ///< Why the folder could not be listed.
    std::array<char, 4096> typed_{};
    Page page_ = Page::open;
    int last_frame_ = -2;
};

} // namespace pickray::viewer
