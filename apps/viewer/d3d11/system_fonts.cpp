#include "d3d11/system_fonts.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace pickray::viewer::d3d11 {
namespace {

// The last three are what Wine is likely to find.
constexpr std::array preferred{L"Segoe UI",           L"Malgun Gothic", L"Yu Gothic UI",
                               L"Microsoft YaHei UI", L"Nirmala UI",    L"Leelawadee UI",
                               L"DejaVu Sans",        L"Noto Sans",     L"NanumGothic"};

std::set<std::wstring> installed_families(HDC context) {
    std::set<std::wstring> names;
    LOGFONTW any{};
    any.lfCharSet = DEFAULT_CHARSET;
    struct Visitor {
        static int CALLBACK visit(const LOGFONTW* font, const TEXTMETRICW*, DWORD type, LPARAM found) {
            // A name that starts with @ is the same font turned for vertical text.
            if (!(type & RASTER_FONTTYPE) && font->lfFaceName[0] != L'@') {
                reinterpret_cast<std::set<std::wstring>*>(found)->insert(font->lfFaceName);
            }
            return 1;
        }
    };
    EnumFontFamiliesExW(context, &any, Visitor::visit, reinterpret_cast<LPARAM>(&names), 0);
    return names;
}

FontFile read_selected_font(HDC context) {
    constexpr DWORD collection = 0x66637474; // "ttcf"
    const DWORD table = GetFontData(context, collection, 0, nullptr, 0) == GDI_ERROR ? 0 : collection;
    const DWORD size = GetFontData(context, table, 0, nullptr, 0);
    if (size == GDI_ERROR) return {};
    FontFile file{std::vector<char>(size)};
    if (GetFontData(context, table, 0, file.bytes.data(), size) != size) return {};
    return file;
}

} // namespace

SystemFonts::SystemFonts() : context_(CreateCompatibleDC(nullptr)) {
    std::set<std::wstring> others = installed_families(context_);
    for (const wchar_t* name : preferred) {
        if (others.erase(name) > 0) families_.push_back({name});
    }
    for (const std::wstring& name : others) families_.push_back({name});
}

SystemFonts::~SystemFonts() {
    DeleteDC(context_);
    for (const Family& family : families_) {
        if (family.font) DeleteObject(family.font);
    }
}

const FontFile* SystemFonts::find(char32_t character) {
    if (character > 0xffff) return nullptr;
    const auto wide = static_cast<wchar_t>(character);
    for (Family& family : families_) {
        if (!family.font) {
            family.font = CreateFontW(16, 0, 0, 0, FW_NORMAL, 0, 0, 0, DEFAULT_CHARSET, OUT_OUTLINE_PRECIS, 0, 0, 0,
                                      family.name.c_str());
        }
        if (!family.font) continue;
        SelectObject(context_, family.font);
        WORD glyph = 0;
        if (GetGlyphIndicesW(context_, &wide, 1, &glyph, GGI_MARK_NONEXISTING_GLYPHS) != 1 || glyph == 0xffff) continue;
        if (!family.file) family.file = read_selected_font(context_);
        if (!family.file->bytes.empty()) return &*family.file;
    }
    return nullptr;
}

} // namespace pickray::viewer::d3d11
