#pragma once

#include "bvh/cluster_bvh.hpp"
#include "bvh/run_tree.hpp"
#include "bvh/volume.hpp"

// Kernels work in float, and only ever reject what the decision in double would reject too.
namespace pickray::detail {

/// A ray in mesh space, starting no farther off than the mesh's bounds.
struct FloatRay {
    /// Covers the rounding that grows with the distance from the origin, as a factor on distances along the ray (Ize,
    /// "Robust BVH Ray Traversal", 2013). So a small detail near the origin of a huge mesh is still told apart.
    static constexpr float distance_margin = 1 + 16 * static_cast<float>(float_roundoff);
    Float3 origin{};
    Float3 direction{};     ///< Its largest component is 1 or -1.
    std::uint32_t axis = 0; ///< Of that component.
    float margin = 0;       ///< Whatever lies this near counts as met.
    float limit = 0;        ///< In multiples of `direction`. A sink may lower it during the walk.
};

/// Takes the primitives that a kernel could not reject, each once.
class PrimitiveSink {
public:
    /// False ends the search.
    virtual bool take(const Primitive& primitive) = 0;

protected:
    ~PrimitiveSink() = default;
};

/// With both ends.
struct IndexSpan {
    std::uint32_t lowest = ~0U;
    std::uint32_t highest = 0;
};

/// The walks are for `Traversal`. Each returns false if the sink ended it.
struct BvhKernels {
    bool (*walk_ray)(const ClusterBvh& bvh, const FloatRay& ray, PrimitiveSink& sink);
    bool (*walk_volume)(const ClusterBvh& bvh, const ConvexVolume& volume, PrimitiveSink& sink);

    /// Writes a byte for each vertex, and up to seven more, with a bit for each side that the vertex is outside of.
    void (*find_outcodes)(Geometry geometry, ConvexVolume volume, std::uint8_t* outcodes);
    void (*gather)(const Geometry& geometry, std::span<const std::uint32_t> ids, Packet& packet);

    /// For the usual layout, packed indices into packed positions. The fourth lane has no meaning. Nothing unless the
    /// indices come in eights and are below `limit`, which must leave out the last vertex.
    std::optional<FloatBox> (*packed_bounds)(const Geometry& geometry, PrimitiveRange range, std::uint32_t limit);

    /// For packed points in `groups` of eight. False if one is not finite, and perhaps if one is near overflow.
    bool (*grow_by_points)(const std::byte* points, std::size_t groups, FloatBox& bounds);

    IndexSpan (*index_span)(std::span<const std::uint32_t> indices);
};

/// The corners of a leaf's primitives. `spare` holds them if the tree does not.
inline const Packet& packet_of(const BvhKernels& kernels, const Tree& tree, Ref leaf, Packet& spare) {
    if (!tree.packets.empty()) return tree.packets[leaf_place(leaf)];
    kernels.gather(*tree.geometry, tree.ids_of(leaf), spare);
    return spare;
}

// Hints that `packet_of` is called soon. Each reads what the one before it asks for. They are always inlined, because
// GCC drops a call to a function that does nothing but prefetch.
PICKRAY_INLINE void prefetch_ids(const Tree& tree, Ref leaf) {
    prefetch(&tree.ids_of(leaf).front());
    prefetch(&tree.ids_of(leaf).back());
}

PICKRAY_INLINE void prefetch_indices(const Tree& tree, Ref leaf) {
    if (!tree.packets.empty()) return prefetch_all(tree.packets[leaf_place(leaf)]);
    const Geometry& geometry = *tree.geometry;
    if (geometry.index_size == 0) return;
    const std::span<const std::uint32_t> ids = tree.ids_of(leaf);
    for (std::size_t lane = 0; lane < width; ++lane) {
        prefetch(geometry.indices + ids[std::min(lane, ids.size() - 1)] * geometry.primitive_stride);
    }
}

PICKRAY_INLINE void prefetch_positions(const Tree& tree, Ref leaf) {
    if (!tree.packets.empty()) return;
    const std::span<const std::uint32_t> ids = tree.ids_of(leaf);
    for (const std::uint32_t id : {ids.front(), ids.back()}) {
        for (const std::uint32_t vertex : tree.geometry->corners(id)) prefetch(tree.geometry->position(vertex));
    }
}

} // namespace pickray::detail
