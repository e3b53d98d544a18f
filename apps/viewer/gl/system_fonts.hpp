#pragma once

#include "core/host.hpp"

#include <fontconfig/fontconfig.h>

#include <map>
#include <memory>

namespace pickray::viewer::gl {

/// The installed fonts, in Fontconfig's order of preference for plain sans-serif text.
class SystemFonts {
public:
    SystemFonts();

    /// As `Host::find_font`.
    const FontFile* find(char32_t character);

private:
    std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> sorted_;
    std::map<int, FontFile> read_;
};

} // namespace pickray::viewer::gl
