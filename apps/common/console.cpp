#include "common/console.hpp"

#include <array>
#include <cstdint>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
// Needs <windows.h> first.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

namespace pickray::app {
namespace {

std::FILE* file_of(Stream stream) { return stream == Stream::out ? stdout : stderr; }

#ifdef _WIN32
HANDLE handle_of(Stream stream) { return GetStdHandle(stream == Stream::out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE); }

std::wstring widen(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    wide.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

std::string narrow(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    const int size = static_cast<int>(wide.size());
    text.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr)));
    return text;
}
#endif

struct Character {
    std::uint32_t code = 0;
    std::size_t size = 0; ///< In bytes; 0 if they are not UTF-8.
};

Character first_character(std::string_view text) {
    const std::uint32_t lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return {lead, 1};
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {};
    std::uint32_t code = lead & (0x7fU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        const std::uint32_t next = static_cast<unsigned char>(byte);
        if ((next & 0xc0) != 0x80) return {};
        code = code << 6 | (next & 0x3f);
    }
    constexpr std::array<std::uint32_t, 3> least{0x80, 0x800, 0x10000};
    if (code < least[size - 2] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
    return {code, size};
}

bool steers_a_terminal(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

void append_escape(std::string& text, const char* prefix, int digits, std::uint32_t code) {
    text += prefix;
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) text += "0123456789abcdef"[code >> shift & 0xf];
}

} // namespace

#ifdef _WIN32

std::vector<std::string> utf8_arguments(int /*argc*/, const char* const* /*argv*/) {
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(narrow(wide[i]));
    LocalFree(wide);
    return arguments;
}

std::filesystem::path path_from_utf8(std::string_view text) { return widen(text); }
std::string to_utf8(const std::filesystem::path& path) { return narrow(path.native()); }

bool is_terminal(Stream stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

#else

std::vector<std::string> utf8_arguments(int argc, const char* const* argv) {
    if (argc < 1) return {};
    return {argv + 1, argv + argc};
}

std::filesystem::path path_from_utf8(std::string_view text) { return text; }
std::string to_utf8(const std::filesystem::path& path) { return path.native(); }
bool is_terminal(Stream stream) { return isatty(fileno(file_of(stream))) != 0; }

#endif

bool print(Stream stream, std::string_view text) {
    if (text.empty()) return true;
#ifdef _WIN32
    // Wide text is right under any code page, and the console's own setting need not be changed and put back.
    if (is_terminal(stream)) {
        const std::wstring wide = widen(text);
        DWORD written = 0;
        return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr) != 0;
    }
#endif
    std::FILE* file = file_of(stream);
    return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        if (character.size == 0) {
            append_escape(result, "\\x", 2, static_cast<unsigned char>(text[0]));
        } else if (steers_a_terminal(character.code)) {
            append_escape(result, "\\u", 4, character.code);
        } else {
            result += text.substr(0, character.size);
        }
        text.remove_prefix(character.size == 0 ? 1 : character.size);
    }
    return result;
}

void report(std::string_view program, std::string_view message) {
    print(Stream::error, std::string(program) + ": " + printable(message) + "\n");
}

} // namespace pickray::app
