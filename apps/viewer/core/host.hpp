#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::viewer {

struct FontFile {
    std::vector<char> bytes; ///< TrueType or OpenType.
    int index = 0;           ///< Of the font, in a collection.
};

/// What the viewer's core asks of the system that it runs on. Any of these may be left empty.
struct Host {
    /// The system's first choice among its fonts that have a character, or null. The same font has the same address,
    /// and outlives the viewer.
    std::function<const FontFile*(char32_t character)> find_font;
    /// Dear ImGui's font atlas has been rebuilt, and its texture must be too.
    std::function<void()> upload_fonts;
    /// In UTF-8. Without these, Dear ImGui uses Windows' clipboard, or elsewhere one of its own.
    std::function<std::string()> read_clipboard;
    std::function<void(const char* text)> write_clipboard;
    /// Takes each line of --log-events, in place of standard output.
    std::function<void(std::string_view line)> log;
};

} // namespace pickray::viewer
