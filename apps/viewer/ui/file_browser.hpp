#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

#include <array>
#include <filesystem>

namespace pickray::viewer {

/// The panel's page for opening a model, by typing its path or by walking through folders.
class FileBrowser {
public:
    void draw(Session& session, Fonts& fonts);

private:
    struct Entry {
        bool is_file = false;
        std::string name;
        std::filesystem::path path;
    };

    void appear(const Session& session);
    void enter(const std::filesystem::path& folder);
    void choose(Session& session, const std::filesystem::path& path);

    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string problem_; ///< Why the folder could not be listed.
    std::array<char, 4096> typed_{};
    int last_frame_ = -2;
};

} // namespace pickray::viewer
