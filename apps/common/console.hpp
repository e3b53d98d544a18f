#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// All text in the programs is UTF-8. These are the places where it meets the operating system.
namespace pickray::app {

enum class Stream { out, error };

/// The program's arguments without its own name. On Windows they come from the system, and `argv` may be null.
[[nodiscard]] std::vector<std::string> utf8_arguments(int argc, const char* const* argv);

[[nodiscard]] std::filesystem::path path_from_utf8(std::string_view text);
[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);

[[nodiscard]] bool is_terminal(Stream stream);

/// Writes and flushes. False if the text could not be written.
bool print(Stream stream, std::string_view text);

/// The same for a file's bytes, on standard output, with no line ends translated from then on.
bool print_bytes(std::string_view bytes);

/// `text` as one line that cannot steer a terminal: control characters and direction overrides are spelt out as in
/// JSON (`\u001b`), and bytes that are not UTF-8 as in C (`\xff`).
[[nodiscard]] std::string printable(std::string_view text);

/// Prints "program: message" on standard error, as one printable line.
void report(std::string_view program, std::string_view message);

} // namespace pickray::app
