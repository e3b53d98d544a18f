#pragma once

#include "gltf/buffers.hpp"

#include <map>
#include <memory>
#include <utility>

namespace pickray::io::detail::gltf {

struct Surface {
    Material material;
    std::uint32_t texcoord_set = 0; ///< Of its texture.
};

/// Where a material keeps the colour and the texture that give its alpha.
struct BaseColor {
    Json factor;
    Json texture;
    /// The same two as JSON pointers from the material.
    std::string_view factor_pointer;
    std::string_view texture_pointer;
};

BaseColor base_color_of(const Json& material);

/// A file's materials. Each is read once, and an image is decoded only if it is needed.
class Materials {
public:
    /// All must outlive it.
    Materials(const Asset& asset, const Source& source, Buffers& buffers, std::vector<std::string>& warnings)
        : asset_(&asset), source_(&source), buffers_(&buffers), warnings_(&warnings) {}

    /// Of an element of `materials`; glTF's default for nothing.
    const Surface& read(const Json& material);

private:
    /// The outcome of looking for an image, and of decoding it if it is needed.
    struct Lookup {
        std::shared_ptr<const Image> image;
        std::vector<std::string> warnings;
    };

    Surface read_surface(const Json& source);
    std::shared_ptr<const Image> image_of(const Json& texture, bool needed);
    const Lookup& look_up(const Json& image, bool needed);
    Image decode(std::string_view bytes);

    const Asset* asset_;
    const Source* source_;
    Buffers* buffers_;
    std::vector<std::string>* warnings_;
    Surface default_{{.double_sided = false}};
    std::map<std::uint32_t, Surface> surfaces_;
    std::map<std::pair<std::uint32_t, bool>, Lookup> lookups_;
    std::map<std::string_view, std::shared_ptr<const Image>> by_uri_; ///< Some exporters list an image for every use.
};

} // namespace pickray::io::detail::gltf
