#pragma once

#include "bvh/run_tree.hpp"
#include "mesh/attribute.hpp"
#include "mesh/faces.hpp"
#include "mesh/morphs.hpp"
#include "shapes/shape.hpp"

#include <pickray/mesh.hpp>

#include <memory>
#include <vector>

namespace pickray::detail {

/// Four of a vertex's joints and their weights.
struct Influences {
    Attribute joints;
    Attribute weights;
};

/// What a `MeshDesc` draws, checked, and copied or borrowed. Its vertices go by the mesh's own `numbers`.
struct Buffers {
    static Result<Buffers> create(const MeshDesc& desc);

    BufferStore store;
    Topology given_topology = Topology::triangles;
    Topology topology = Topology::triangles; ///< Never a strip.
    Geometry geometry;
    VertexNumbers numbers;
    Attribute texcoords;
    Faces faces;
    FloatBox bounds;
    std::unique_ptr<const RunTree> runs; ///< Of a mesh that is too large to build at its first query.
    Attribute vertex_alpha;
    std::vector<Influences> influences; ///< None without a skin.
    std::uint32_t joint_count = 0;
    Morphs morphs;

    [[nodiscard]] bool is_deformable() const { return !influences.empty() || morphs.count() > 0; }

    [[nodiscard]] std::size_t memory_usage() const {
        return store.memory_usage() + bytes_of(numbers.scattered) + faces.memory_usage() + bytes_of(influences) +
               morphs.memory_usage();
    }

    /// Calls `action(joint, weight)` for each weight of a vertex that is not zero. They are not yet normalised.
    PICKRAY_INLINE void for_each_influence(std::uint32_t vertex, const auto& action) const {
        for (const Influences& four : influences) {
            for (std::size_t k = 0; k < 4; ++k) {
                const double weight = four.weights.real(vertex, k);
                if (weight != 0) action(static_cast<std::size_t>(four.joints.whole(vertex, k)), weight);
            }
        }
    }

    /// Calls `action(joint)` for each of those, or with `joint_count`, which stands for staying at rest, if there is
    /// none.
    PICKRAY_INLINE void for_each_joint(std::uint32_t vertex, const auto& action) const {
        bool is_bound = false;
        for_each_influence(vertex, [&](std::size_t joint, double /*weight*/) {
            action(static_cast<std::uint32_t>(joint));
            is_bound = true;
        });
        if (!is_bound) action(joint_count);
    }
};

} // namespace pickray::detail
