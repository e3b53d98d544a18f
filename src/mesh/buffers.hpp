#pragma once

#include "mesh/attribute.hpp"

#include <pickray/mesh.hpp>

#include <vector>

namespace pickray::detail {

/// Four of a vertex's joints and their weights.
struct Influences {
    Attribute joints;
    Attribute weights;
};

/// The joints that move one vertex. Their weights are above zero, and are yet to be divided by `sum`.
struct VertexSkin {
    std::array<std::uint32_t, 8> joints;
    std::array<double, 8> weights;
    std::size_t count = 0;
    double sum = 0;
};

/// The buffers of a `MeshDesc`, checked, and copied or borrowed.
struct Buffers {
    static Result<Buffers> create(const MeshDesc& desc);

    Keeper keeper;
    Topology topology = Topology::triangles;
    Geometry geometry;
    FloatBox bounds;
    Attribute texcoords;
    Attribute vertex_alpha;
    std::vector<Influences> influences; ///< None without a skin.
    std::uint32_t joint_count = 0;
    std::vector<Attribute> morph_targets;

    [[nodiscard]] bool can_bend() const { return !influences.empty() || !morph_targets.empty(); }

    [[nodiscard]] PICKRAY_INLINE VertexSkin skin_of(std::uint32_t vertex) const {
        VertexSkin skin;
        for (const Influences& four : influences) {
            for (std::size_t k = 0; k < 4; ++k) {
                const double weight = four.weights.real(vertex, k);
                if (weight == 0) continue;
                skin.sum += weight;
                skin.weights[skin.count] = weight;
                skin.joints[skin.count++] = static_cast<std::uint32_t>(four.joints.whole(vertex, k));
            }
        }
        return skin;
    }
};

constexpr std::uint32_t corner_count(Topology topology) {
    return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

} // namespace pickray::detail
