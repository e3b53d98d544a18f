#pragma once

#include "gltf/buffers.hpp"

#include <map>
#include <memory>
#include <set>

namespace pickray::io::detail::gltf {

struct Surface {
    Material material;
    int texcoord_set = 0; ///< Of its texture.
};

/// A file's materials. An image is decoded once, and only if it is needed.
class Materials {
public:
    /// All must outlive it.
    Materials(const Asset& asset, const Source& source, Buffers& buffers, std::vector<std::string>& warnings)
        : asset_(&asset), source_(&source), buffers_(&buffers), warnings_(&warnings) {}

    /// glTF's default material for a negative `index`.
    Surface read(int index);

private:
    std::shared_ptr<const Image> image_of(int texture, bool needed);
    Image decode(const ImageSource& image);

    const Asset* asset_;
    const Source* source_;
    Buffers* buffers_;
    std::vector<std::string>* warnings_;
    std::map<int, std::shared_ptr<const Image>> images_;
    std::set<int> looked_for_;
};

} // namespace pickray::io::detail::gltf
