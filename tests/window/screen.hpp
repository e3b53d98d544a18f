#pragma once

#include <pickray/vector.hpp>

#include <filesystem>

namespace window {

/// Red, green and blue, from 0 to 255, at `pixel` of the 24-bit screen that Xvfb keeps in `folder` under -fbdir.
/// Throws if there is none.
pickray::Vec3 screen_color(const std::filesystem::path& folder, pickray::Vec2 pixel);

} // namespace window
