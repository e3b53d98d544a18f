#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>

namespace pickray::app {

/// Whether `file` leads to one of the program's open streams, as /dev/stdout does.
[[nodiscard]] bool names_a_stream(const std::filesystem::path& file);

/// Makes `bytes` the contents of `file`, or of what it links to. A failure or an interruption leaves an earlier file as
/// it was, and nothing beside it. The file keeps its owner, permissions and other names. A device, a pipe or an open
/// stream is simply written to.
[[nodiscard]] std::error_code write_whole_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace pickray::app
