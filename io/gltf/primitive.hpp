#pragma once

#include "gltf/buffers.hpp"
#include "gltf/materials.hpp"

namespace pickray::io::detail::gltf {

/// A primitive as a plain list. It has no positions if there is nothing to draw.
Part read_primitive(const tinygltf::Primitive& primitive, const Surface& surface, Buffers& buffers,
                    std::vector<std::string>& warnings);

/// The triangles, segments or points of a part.
std::size_t primitive_count(const Part& part);

} // namespace pickray::io::detail::gltf
