#include "gl/system_fonts.hpp"

#include <fstream>

namespace pickray::viewer::gl {
namespace {

FcFontSet* sort_fonts() {
    FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:outline=true:color=false"));
    if (!wanted) return nullptr;
    FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultMatch;
    FcFontSet* sorted = FcFontSort(nullptr, wanted, FcTrue, nullptr, &result);
    FcPatternDestroy(wanted);
    return sorted;
}

bool draws(FcPattern* font, char32_t character) {
    FcCharSet* characters = nullptr;
    FcBool outline = FcFalse;
    return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character) &&
           FcPatternGetBool(font, FC_OUTLINE, 0, &outline) == FcResultMatch && outline;
}

FontFile read_font(FcPattern* font) {
    FontFile result;
    FcChar8* name = nullptr;
    if (FcPatternGetString(font, FC_FILE, 0, &name) != FcResultMatch) return result;
    FcPatternGetInteger(font, FC_INDEX, 0, &result.index);
    result.index &= 0xffff; // The rest names an instance of a variable font.
    std::ifstream file(reinterpret_cast<const char*>(name), std::ios::binary | std::ios::ate);
    if (!file) return result;
    result.bytes.resize(static_cast<std::size_t>(file.tellg()));
    if (!file.seekg(0).read(result.bytes.data(), static_cast<std::streamsize>(result.bytes.size()))) return {};
    return result;
}

} // namespace

SystemFonts::SystemFonts() : sorted_(sort_fonts(), FcFontSetDestroy) {}

const FontFile* SystemFonts::find(char32_t character) {
    for (int i = 0; sorted_ && i < sorted_->nfont; ++i) {
        if (!draws(sorted_->fonts[i], character)) continue;
        if (!read_.contains(i)) read_[i] = read_font(sorted_->fonts[i]);
        if (!read_[i].bytes.empty()) return &read_[i];
    }
    return nullptr;
}

} // namespace pickray::viewer::gl
