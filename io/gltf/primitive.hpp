#pragma once

#include "gltf/buffers.hpp"
#include "gltf/materials.hpp"

namespace pickray::io::detail::gltf {

/// A primitive as a plain list. It has no positions if there is nothing to draw. With `always_restarts`, the largest
/// index of its type ends a strip, fan or loop even where there is such a vertex.
Part read_primitive(const Json& primitive, const Surface& surface, bool always_restarts, Buffers& buffers,
                    std::vector<std::string>& warnings);

/// A name for each of the morph targets of `part`, which was read from `primitive` of `mesh`.
std::vector<std::string> read_morph_names(const Json& mesh, const Json& primitive, const Part& part, Budget& budget);

/// The triangles, segments or points of a part.
std::size_t primitive_count(const Part& part);

} // namespace pickray::io::detail::gltf
