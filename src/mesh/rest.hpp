#pragma once

#include "mesh/mesh_data.hpp"
#include "mesh/sculpt.hpp"

namespace pickray::detail {

/// What one instance's poses start from: its mesh at rest, or the sculpt of it that the instance has.
struct Rest {
    const MeshData& mesh;
    const Sculpt* sculpt = nullptr;

    [[nodiscard]] const Geometry& geometry() const {
        return sculpt ? sculpt->bvh().geometry() : mesh.buffers().geometry;
    }
    [[nodiscard]] const Tree& top() const { return sculpt ? sculpt->bvh().top() : mesh.rest().top(); }
    [[nodiscard]] const Tree& cluster(std::uint32_t index) const {
        return sculpt ? sculpt->bvh().cluster(index) : mesh.rest().cluster(index);
    }

    /// These three are for a mesh that is deformable.
    [[nodiscard]] double extent() const { return sculpt ? sculpt->skin_extent() : mesh.rest().extent(); }
    [[nodiscard]] const SkinBounds& skin_bounds() const {
        return sculpt ? sculpt->skin_bounds() : mesh.rig().skin_bounds();
    }
    [[nodiscard]] const ClusterRig& rig(std::uint32_t index) const {
        return sculpt ? sculpt->rig(index) : mesh.rig().cluster(index);
    }
};

} // namespace pickray::detail
