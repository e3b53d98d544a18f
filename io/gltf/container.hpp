#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

struct Container {
    std::string json; ///< Valid UTF-8.
    std::optional<std::string_view> binary_chunk;
};

/// Takes a .gltf or .glb file apart.
Container open_container(std::string_view bytes);

[[noreturn]] void refuse_version(std::string_view version);

} // namespace pickray::io::detail::gltf
