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
};

constexpr std::uint32_t corner_count(Topology topology) {
    return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

} // namespace pickray::detail
