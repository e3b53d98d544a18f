#pragma once

#include "gltf/accessor.hpp"

#include <map>
#include <string>

namespace pickray::io::detail::gltf {

/// The attributes that KHR_draco_mesh_compression holds for a primitive, by name, and its triangles as
/// `indices_attribute`. Empty if the primitive is not compressed.
std::map<std::string, Accessor> decode_draco(Buffers& buffers, const tinygltf::Primitive& primitive);

} // namespace pickray::io::detail::gltf
