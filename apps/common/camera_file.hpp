#pragma once

#include <pickray/camera.hpp>
#include <pickray/result.hpp>

#include <filesystem>

namespace pickray::app {

/// Reads the JSON of --camera. An unknown or repeated key is refused, since a misspelt option would otherwise give
/// wrong picks in silence. An error names the file and the key.
Result<Camera> read_camera_file(const std::filesystem::path& file);

} // namespace pickray::app
