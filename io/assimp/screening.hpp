#pragma once

#include <string>
#include <string_view>

// assimp believes the counts and indices of these formats: given a broken file, it crashes or makes geometry up.
// Each function throws a Refusal for such a file, and otherwise gives the bytes for assimp to read.
namespace pickray::io::detail {

std::string screen_off(std::string_view bytes);
std::string screen_pmx(std::string_view bytes);

} // namespace pickray::io::detail
