#pragma once

#include <string>
#include <string_view>

namespace pickray::io::detail {

/// assimp believes a PMX file's counts and indices, and crashes on a truncated one. This throws a Refusal for such a
/// file, and otherwise gives the bytes for assimp to read.
std::string screen_pmx(std::string_view bytes);

} // namespace pickray::io::detail
