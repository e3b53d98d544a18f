#pragma once

#include "common/document.hpp"
#include "gltf/buffers.hpp"

namespace pickray::io::detail::gltf {

Skin read_skin(const tinygltf::Skin& source, Buffers& buffers);

Clip read_animation(const tinygltf::Animation& source, Buffers& buffers);

/// The transforms of EXT_mesh_gpu_instancing. Nothing for a node that is drawn once.
std::optional<std::vector<Mat4>> read_instances(const tinygltf::Node& source, Buffers& buffers, std::uint64_t limit);

} // namespace pickray::io::detail::gltf
