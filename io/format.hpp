#pragma once

#include <pickray/result.hpp>

#include <filesystem>
#include <string_view>

namespace pickray::io::detail {

enum class Format { gltf, obj, stl, ply, off, fbx, pmx, threemf, dxf, other };

/// Which reader a file is for: by a sure sign in its content, else by its extension, else by what it looks like.
/// Refuses what stands in for a model: an empty file, a Git LFS pointer or a web page.
Result<Format> format_of(std::string_view bytes, const std::filesystem::path& file);

} // namespace pickray::io::detail
