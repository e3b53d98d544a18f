#pragma once

#include "common/edit/saved_scene.hpp"

#include <cstdint>
#include <string>

// What the scene file's reader and writer share.
namespace pickray::app {

inline constexpr const char* scene_format = "pickray scene";
inline constexpr std::uint64_t scene_version = 1;

/// From UTF-8. An error names the member.
Result<SavedScene> parse_scene(const std::string& text);

} // namespace pickray::app
