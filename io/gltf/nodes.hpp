#pragma once

#include "common/document.hpp"
#include "gltf/buffers.hpp"

// What says where a mesh is drawn, and whether.
namespace pickray::io::detail::gltf {

/// Every node with its name, parent and flags, but not yet its transform.
std::vector<Node> read_hierarchy(const Asset& asset, Budget& budget);

/// For each node, whether it is in the scene, and is visible at rest or in some animation. `showings` has, for each
/// node that animations make visible, those animations in ascending order.
std::vector<bool> shown_nodes(const Asset& asset, const std::vector<Node>& nodes,
                              const std::map<std::uint32_t, std::vector<std::uint32_t>>& showings);

/// Refuses only the transforms that place something: those of nodes with parts, of joints, and of all above them.
void read_transforms(const Asset& asset, Document& document);

Skin read_skin(const Json& source, Buffers& buffers);

/// The transforms of EXT_mesh_gpu_instancing. Nothing for a node that is drawn once.
std::optional<std::vector<Mat4>> read_instances(const Json& node, Buffers& buffers, std::uint64_t limit);

} // namespace pickray::io::detail::gltf
