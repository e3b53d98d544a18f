#include "common/code_page.hpp"

#include "common/encoding.hpp"

#include <charconv>
#include <cstddef>
#include <cstdint>

#ifdef _WIN32
#include <utf8.h>

#include <iterator>
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <iconv.h>
#endif

namespace pickray::io::detail {
namespace {

struct CodePage {
    unsigned number = 0; ///< As Windows has it.
    std::string iconv_name;
};

// Files come from Windows' extensions of the national standards. Its Shift-JIS also keeps the backslash of a path,
// which the standard makes a yen sign.
std::optional<CodePage> find_code_page(std::string_view encoding) {
    struct Entry {
        std::string_view spellings;
        unsigned number;
        const char* iconv_name;
    };
    static constexpr Entry entries[]{{" euckr uhc ksc5601 ksc56011987 ", 949, "CP949"},
                                     {" shiftjis sjis windows31j ", 932, "CP932"},
                                     {" gbk gb2312 euccn ", 936, "CP936"},
                                     {" big5 ", 950, "CP950"},
                                     {" gb18030 ", 54936, "GB18030"},
                                     {" eucjp ", 20932, "EUC-JP"},
                                     {" tis620 ", 874, "CP874"},
                                     {" koi8r ", 20866, "KOI8-R"},
                                     {" koi8u ", 21866, "KOI8-U"},
                                     {" macroman macintosh ", 10000, "MACINTOSH"},
                                     {" latin1 ", 28591, "ISO-8859-1"},
                                     {" latin2 ", 28592, "ISO-8859-2"},
                                     {" latin9 ", 28605, "ISO-8859-15"},
                                     // A wide file is UTF-8 by the time that its code page could matter.
                                     {" utf8 utf8sig ascii utf16 utf16le utf16be utf32 ", 65001, "UTF-8"}};
    std::string name = lower_case(encoding);
    std::erase_if(name, [](char c) { return c == '-' || c == '_' || c == ' '; });
    const std::string word = ' ' + name + ' ';
    for (const Entry& entry : entries) {
        if (entry.spellings.find(word) != std::string_view::npos) return CodePage{entry.number, entry.iconv_name};
    }
    for (const std::string_view prefix : {"iso8859", "cp", "windows", "ms", "ibm", ""}) {
        if (!name.starts_with(prefix)) continue;
        std::uint16_t number = 0;
        const char* const end = name.data() + name.size();
        if (std::from_chars(name.data() + prefix.size(), end, number).ptr != end || number == 0) break;
        if (prefix == "iso8859") return CodePage{28590U + number, "ISO-8859-" + std::to_string(number)};
        // Windows' lowest numbers stand for the machine's own settings.
        if (number >= 437) return CodePage{number, "CP" + std::to_string(number)};
    }
    return std::nullopt;
}

#ifdef _WIN32

std::optional<std::string> convert_bytes(std::string_view bytes, std::string_view encoding) {
    const std::optional<CodePage> page = find_code_page(encoding);
    if (!page || bytes.size() > INT32_MAX) return std::nullopt;
    const int size = static_cast<int>(bytes.size());
    std::wstring wide(bytes.size(), L'\0');
    const int length = MultiByteToWideChar(page->number, MB_ERR_INVALID_CHARS, bytes.data(), size, wide.data(), size);
    if (length == 0) return std::nullopt;
    std::string text;
    utf8::utf16to8(wide.begin(), wide.begin() + length, std::back_inserter(text));
    return text;
}

#else

class Iconv {
public:
    explicit Iconv(std::string_view encoding) : encoding_(encoding) {
        const std::optional<CodePage> page = find_code_page(encoding);
        if (!page) return;
        handle_ = iconv_open("UTF-8", page->iconv_name.c_str());
        is_open_ = reinterpret_cast<std::intptr_t>(handle_) != -1;
    }
    ~Iconv() {
        if (is_open_) iconv_close(handle_);
    }
    Iconv(const Iconv&) = delete;
    Iconv& operator=(const Iconv&) = delete;

    [[nodiscard]] const std::string& encoding() const { return encoding_; }

    std::optional<std::string> convert(std::string_view bytes) {
        if (!is_open_) return std::nullopt;
        std::string text(4 * bytes.size(), '\0');
        char* in = const_cast<char*>(bytes.data());
        char* out = text.data();
        std::size_t unread = bytes.size();
        std::size_t room = text.size();
        iconv(handle_, &in, &unread, &out, &room);
        iconv(handle_, nullptr, nullptr, &out, &room); // A letter may be held back for its accent.
        text.resize(text.size() - room);
        if (unread > 0 || !is_utf8(text)) return std::nullopt;
        return text;
    }

private:
    std::string encoding_;
    iconv_t handle_{};
    bool is_open_ = false;
};

std::optional<std::string> convert_bytes(std::string_view bytes, std::string_view encoding) {
    // Opening one may load a library, and two threads cannot share it.
    thread_local std::optional<Iconv> latest;
    if (!latest || latest->encoding() != encoding) latest.emplace(encoding);
    return latest->convert(bytes);
}

#endif

} // namespace

bool is_known_encoding(std::string_view encoding) {
    constexpr std::string_view ascii = "v -1.5 \\#\n";
    return convert_bytes(ascii, encoding) == ascii;
}

std::optional<std::string> from_code_page(std::string_view bytes, std::string_view encoding) {
    return bytes.empty() ? std::string() : convert_bytes(bytes, encoding);
}

} // namespace pickray::io::detail
