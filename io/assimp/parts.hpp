#pragma once

#include <pickray/io/part.hpp>

#include <cstdint>
#include <vector>

struct aiMesh;

namespace pickray::io::detail {

/// A part without primitives, over all of a mesh's vertices.
Part vertices_of(const aiMesh& mesh, unsigned texcoord_set);

/// The mesh's polygons as triangles, its lines and its points: a copy of `vertices` for each kind that it has.
/// Its faces are numbered from `first_face`. Throws a Refusal for a face with a vertex that is not there or not finite.
std::vector<Part> parts_of(const aiMesh& mesh, const Part& vertices, std::uint32_t first_face);

} // namespace pickray::io::detail
