#pragma once

#include "common/document.hpp"
#include "gltf/buffers.hpp"

#include <map>

namespace pickray::io::detail::gltf {

/// For each material that is drawn, by the file's index, the document's parts that have it.
using PartsByMaterial = std::map<std::uint32_t, std::vector<std::uint32_t>>;

/// Reads a file's animations, with those of KHR_animation_pointer.
class Animations {
public:
    /// All must outlive it. `document` gets the warnings.
    Animations(const Asset& asset, Buffers& buffers, Document& document, const PartsByMaterial& parts)
        : asset_(&asset), buffers_(&buffers), document_(&document), parts_(&parts) {}

    /// For each node that some animation makes visible, those animations in ascending order. It needs only the nodes.
    std::map<std::uint32_t, std::vector<std::uint32_t>> showings();

    /// Of an element of `animations`. It needs the nodes and the parts.
    Clip read(const Json& animation);

private:
    std::optional<Channel> read_channel(const Json& animation, const Json& source);
    std::optional<Channel> follow_pointer(const Json& animation, const Json& source, std::string_view text);
    std::optional<Channel> read_keys(const Json& animation, const Json& source, Channel channel);
    std::size_t morph_target_count(std::uint32_t node);

    const Asset* asset_;
    Buffers* buffers_;
    Document* document_;
    const PartsByMaterial* parts_;
    std::map<std::uint32_t, std::size_t> morph_target_counts_; ///< By mesh.
};

} // namespace pickray::io::detail::gltf
