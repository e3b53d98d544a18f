#pragma once

#include <optional>
#include <string_view>

namespace pickray::io::detail::gltf {

/// Views of a file.
struct Container {
    std::string_view json;
    std::optional<std::string_view> binary_chunk; ///< As much of it as is there.
};

/// Takes a .gltf or .glb file apart.
Container open_container(std::string_view bytes);

[[noreturn]] void refuse_version(std::string_view version);

} // namespace pickray::io::detail::gltf
