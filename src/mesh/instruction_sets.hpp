#pragma once

#include <pickray/mesh.hpp>

#include <string_view>
#include <vector>

// For tests, which hold every instruction set to the same answers.
namespace pickray::detail {

/// Those that this processor runs, the quickest first.
std::vector<std::string_view> instruction_sets();

/// `Mesh::create`, for a mesh that is searched with one of `instruction_sets`.
Result<Mesh> create_mesh(const MeshDesc& desc, std::string_view instruction_set);

} // namespace pickray::detail
