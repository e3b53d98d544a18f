#pragma once

#include "gltf/accessor.hpp"

#include <map>
#include <string>

namespace pickray::io::detail::gltf {

/// The name under which a primitive's indices stand among its attributes.
inline constexpr const char* indices_attribute = "(indices)";

/// The attributes that KHR_draco_mesh_compression holds for a primitive, by name, and its triangles as
/// `indices_attribute`. Empty if the primitive is not compressed.
std::map<std::string, Accessor> decode_draco(Buffers& buffers, const Json& primitive);

} // namespace pickray::io::detail::gltf
