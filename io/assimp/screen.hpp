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
constexpr std::uint64_t deepest_for_assimp = 500;

struct Screened {
    std::string mended; ///< If not empty, the XML that assimp should read in place of the file.
    std::vector<std::string> warnings;
};

/// Throws a Refusal. The content tells the format, or failing that the extension of `name`.
Screened screen(std::string_view bytes, std::string_view name, const Limits& limits);

/// For text that starts with '<'.
Screened screen_xml(std::string_view text, const Limits& limits);

/// For the text formats that name each node's parent: SMD, MD5, ASE and LightWave's scenes. Any other passes.
void screen_parents(std::string_view text, std::string_view extension);

/// Throws a Refusal beyond `deepest_for_assimp`. `what` is a plural, such as "its frames".
void check_depth(std::uint64_t depth, std::string_view what);

} // namespace pickray::io::detail
