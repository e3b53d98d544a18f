#include "ui/fonts.hpp"

#include "common/console.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace pickray::viewer {
namespace {

// Dear ImGui's rasteriser reads TrueType and CFF outlines, and stops the program on a font with neither.
bool has_outlines(const FontFile& font) {
    const std::string_view tables(font.bytes.data(), std::min<std::size_t>(font.bytes.size(), 4096));
    return tables.find("glyf") != std::string_view::npos || tables.find("CFF ") != std::string_view::npos;
}

} // namespace

std::string Fonts::show(std::string_view text) {
    std::string line = app::printable(text);
    const char* end = line.data() + line.size();
    for (const char* at = line.data(); at < end;) {
        unsigned int character = 0;
        at += std::max(ImTextCharFromUtf8(&character, at, end), 1);
        if (character > 0xff && characters_.insert(static_cast<ImWchar>(character)).second) stale_ = true;
    }
    return line;
}

void Fonts::update(const Host& host, const Surface& surface) {
    if (!stale_ && ui_scale_ == surface.ui_scale && pixel_scale_ == surface.pixel_scale) return;
    stale_ = false;
    ui_scale_ = surface.ui_scale;
    pixel_scale_ = surface.pixel_scale;

    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
    io.Fonts->ClearFonts();
    const double density = 1;
#else
    io.Fonts->Clear();
    const double density = pixel_scale_;
    io.FontGlobalScale = static_cast<float>(1 / density);
#endif
    const auto find = [&](char32_t character) {
        const FontFile* font = host.find_font ? host.find_font(character) : nullptr;
        return font && has_outlines(*font) ? font : nullptr;
    };

    std::vector<const FontFile*> files{find(U'a')};
    ranges_ = {{0x20, 0xff}};
    for (const ImWchar character : characters_) {
        const FontFile* file = find(character);
        if (!file) continue;
        const auto index = static_cast<std::size_t>(std::find(files.begin(), files.end(), file) - files.begin());
        if (index == files.size()) files.push_back(file);
        ranges_.resize(files.size());
        ranges_[index].insert(ranges_[index].end(), {character, character});
    }

    const auto size = static_cast<float>(std::round((files[0] ? 15 : 13) * ui_scale_ * density));
    for (std::size_t i = 0; i < files.size(); ++i) {
        ranges_[i].push_back(0);
        ImFontConfig config;
        config.SizePixels = size;
        config.MergeMode = i > 0;
        if (!files[i]) {
            io.Fonts->AddFontDefault(&config);
            continue;
        }
        config.FontDataOwnedByAtlas = false;
        config.FontNo = static_cast<decltype(config.FontNo)>(files[i]->index);
        io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(files[i]->bytes.data()),
                                       static_cast<int>(files[i]->bytes.size()), config.SizePixels, &config,
                                       ranges_[i].data());
    }
#if IMGUI_VERSION_NUM >= 19200
    ImGui::GetStyle().FontSizeBase = size; // There a font has every size, and the style chooses.
#else
    io.Fonts->Build();
#endif
    if (host.upload_fonts) host.upload_fonts();
}

} // namespace pickray::viewer
