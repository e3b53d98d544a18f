#pragma once

#include "bvh/run_tree.hpp"
#include "mesh/attribute.hpp"
#include "mesh/faces.hpp"
#include "shapes/shape.hpp"

#include <pickray/mesh.hpp>

#include <vector>

namespace pickray::detail {

/// Four of a vertex's joints and their weights.
struct Influences {
    Attribute joints;
    Attribute weights;
};

/// The buffers of a `MeshDesc`, checked, and copied or borrowed.
struct Buffers {
    static Result<Buffers> create(const MeshDesc& desc);

    BufferStore store;
    Topology topology = Topology::triangles;
    Geometry geometry;
    FloatBox bounds;
    std::optional<RunTree> runs; ///< Of a mesh that is too large to build at its first query.
    Attribute texcoords;
    Attribute vertex_alpha;
    std::vector<Influences> influences; ///< None without a skin.
    std::uint32_t joint_count = 0;
    std::vector<Attribute> morph_targets;
    Faces faces;

    [[nodiscard]] bool is_deformable() const { return !influences.empty() || !morph_targets.empty(); }

    /// Calls `action(joint, weight)` for each weight of a vertex that is not zero. They are not yet normalised.
    PICKRAY_INLINE void for_each_influence(std::uint32_t vertex, const auto& action) const {
        for (const Influences& four : influences) {
            for (std::size_t k = 0; k < 4; ++k) {
                const double weight = four.weights.real(vertex, k);
                if (weight != 0) action(static_cast<std::size_t>(four.joints.whole(vertex, k)), weight);
            }
        }
    }
};

} // namespace pickray::detail
