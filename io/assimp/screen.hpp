#pragma once

#include <pickray/io/load.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// assimp follows nesting and references by recursion, and overlooks the end of some files. So it only sees a file once
// that is known to have no cycle, no great depth and no exponential instancing.
namespace pickray::io::detail {

/// Of what assimp's recursion needs for each level, this many fit the megabyte that a thread has on Windows.
constexpr std::uint64_t deepest_for_assimp = 1000;

struct Screened {
    std::string collada; ///< If not empty, what assimp should read in place of the file.
    std::vector<std::string> warnings;
};

/// Throws a Refusal. The content tells the format, or failing that the extension of `name`.
Screened screen(std::string_view bytes, std::string_view name, const Limits& limits);

/// For text that starts with '<'.
Screened screen_xml(std::string_view text, const Limits& limits);

/// Throws a Refusal beyond `deepest_for_assimp`. `what` is a plural, such as "its frames".
void check_depth(std::uint64_t depth, std::string_view what);

} // namespace pickray::io::detail
