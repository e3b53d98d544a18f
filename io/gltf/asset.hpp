#pragma once

#include "gltf/tinygltf.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Whatever is declared in this namespace throws a Refusal for a file that it cannot use.
namespace pickray::io::detail::gltf {

struct BufferSource {
    std::string uri; ///< Empty for the binary chunk of a GLB file.
    std::size_t length = 0;
};

struct ImageSource {
    std::string uri;
    int view = -1;
};

/// A file's JSON. What the reader uses of it has the right type and size, and indices into its lists are in range,
/// except those to samplers of animations, textures and images. Buffers and images are not read yet.
struct Asset {
    tinygltf::Model model;
    std::vector<BufferSource> buffers;
    std::vector<ImageSource> images;
    std::optional<std::string_view> binary_chunk; ///< Views the file.
    std::vector<std::string> warnings;
};

/// The name under which a primitive's indices stand among its attributes.
inline constexpr const char* indices_attribute = "(indices)";

/// Reads a .gltf or .glb file.
Asset parse_asset(std::string_view bytes);

/// An element of one of the file's lists, by an index that has been checked.
template <class List> auto& element(List& list, int index) { return list.at(static_cast<std::size_t>(index)); }

/// Null if `owner` does not have the extension.
template <class Owner> const tinygltf::Value* extension(const Owner& owner, const char* name) {
    const auto found = owner.extensions.find(name);
    return found == owner.extensions.end() ? nullptr : &found->second;
}

} // namespace pickray::io::detail::gltf
