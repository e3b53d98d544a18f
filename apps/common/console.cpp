#include "common/console.hpp"

#include "common/quoting.hpp"

#include <utf8.h>

#include <array>
#include <cstdint>
#include <cstdio>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
// Needs <windows.h> first.
#include <shellapi.h>

#include <fcntl.h>
#include <io.h>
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

bool steers_a_terminal(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string spelt_out(char kind, int digits, std::uint32_t code) {
    std::array<char, 16> escape{};
    std::snprintf(escape.data(), escape.size(), "\\%c%0*x", kind, digits, code);
    return escape.data();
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

bool print_bytes(std::string_view bytes) {
#ifdef _WIN32
    if (_setmode(_fileno(stdout), _O_BINARY) < 0) return false;
#endif
    return print(Stream::out, bytes);
}

std::string printable(std::string_view text) {
    std::string result;
    for (auto at = text.begin(); at != text.end();) {
        for (const auto invalid = utf8::find_invalid(at, text.end()); at != invalid;) {
            const auto start = at;
            const std::uint32_t code = utf8::unchecked::next(at);
            result += steers_a_terminal(code) ? spelt_out('u', 4, code) : std::string(start, at);
        }
        if (at != text.end()) result += spelt_out('x', 2, static_cast<unsigned char>(*at++));
    }
    return result;
}

void report(std::string_view program, std::string_view message) {
    // Room for any path that a system takes, but not for a whole file that was given in place of its name.
    constexpr std::size_t longest = 5000;
    print(Stream::error, std::string(program) + ": " + printable(shortened(message, longest)) + "\n");
}

} // namespace pickray::app
