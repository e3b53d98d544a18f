#pragma once

#include "core/host.hpp"

#include <windows.h>

#include <deque>
#include <optional>
#include <string>

namespace pickray::viewer::d3d11 {

/// The installed fonts, with Windows' own interface fonts first.
class SystemFonts {
public:
    SystemFonts();
    ~SystemFonts();
    SystemFonts(const SystemFonts&) = delete;
    SystemFonts& operator=(const SystemFonts&) = delete;

    /// As `Host::find_font`.
    const FontFile* find(char32_t character);

private:
    struct Family {
        std::wstring name;
        HFONT font = nullptr;
        std::optional<FontFile> file;
    };

    HDC context_;
    std::deque<Family> families_;
};

} // namespace pickray::viewer::d3d11
