#pragma once

#include "bvh/run_tree.hpp"
#include "mesh/attribute.hpp"

#include <pickray/mesh.hpp>

namespace pickray::detail {

/// What a topology's primitives are.
constexpr Topology as_list(Topology topology) {
    if (topology == Topology::triangle_strip) return Topology::triangles;
    return topology == Topology::line_strip ? Topology::lines : topology;
}

/// What a `MeshDesc` draws, as a plain list of primitives over just the vertices that it needs.
struct Draw {
    /// It keeps the indices in `store`.
    static Result<Draw> create(const MeshDesc& desc, std::size_t vertex_count, BufferStore& store);

    Topology topology = Topology::triangles; ///< Never a strip.
    VertexNumbers numbers;
    Attribute indices; ///< Empty if the vertices are taken in order.
    std::uint32_t primitive_count = 0;
    std::size_t buffer_index_count = 0; ///< Of the whole index buffer, or of the vertices if there is none.
    bool is_checked = false;            ///< A whole list is left to `check`, which shares a pass with the run tree.

    /// Refuses an index of these primitives that is out of range.
    [[nodiscard]] Result<> check(PrimitiveRange range) const;

    /// With a position for each of `numbers`.
    [[nodiscard]] Geometry over(const Attribute& positions) const;
};

} // namespace pickray::detail
