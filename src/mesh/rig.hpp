#pragma once

#include "bvh/lazy.hpp"
#include "mesh/buffers.hpp"
#include "mesh/rest_bvh.hpp"

#include <vector>

namespace pickray::detail {

/// Enough to bound some vertices in any pose without looking at them.
///
/// A skinned vertex is a weighted mean of where each of its joints would take it, so it lies in the bounds of those
/// places. That holds because weights are not negative and are made to sum to one.
struct SkinBounds {
    struct JointBox {
        F4 center;
        F4 half_size;
        std::uint32_t joint; ///< The mesh's joint count stands for staying at rest.
    };

    std::vector<JointBox> joints;        ///< For each joint, the vertices that it moves, at rest.
    std::vector<FloatBox> morph_offsets; ///< For each morph target.

    [[nodiscard]] std::size_t memory_usage() const { return bytes_of(joints) + bytes_of(morph_offsets); }
};

/// What skinning a cluster needs.
struct ClusterRig {
    SkinBounds skin_bounds;
    std::vector<std::uint32_t> vertices; ///< Each one once.
    std::vector<Corners> corners;        ///< For each of the cluster's ids, as places in `vertices`.

    [[nodiscard]] std::size_t memory_usage() const {
        return sizeof(ClusterRig) + skin_bounds.memory_usage() + bytes_of(vertices) + bytes_of(corners);
    }
};

/// What all poses of a mesh with a skin or morph targets share.
class Rig {
public:
    Rig(const Buffers& buffers, const RestBvh& rest);

    [[nodiscard]] const SkinBounds& skin_bounds() const { return skin_bounds_; }

    const ClusterRig& cluster(std::uint32_t index) const {
        return clusters_[index].get([&] { return make_cluster(index); });
    }

    /// Does one query's share of making every cluster, and tells whether they are all there.
    [[nodiscard]] bool build_some() const;

    /// A hint: clusters are mostly made in order.
    [[nodiscard]] bool is_built() const { return clusters_.back().peek() != nullptr; }

    [[nodiscard]] std::size_t memory_usage() const;

private:
    [[nodiscard]] ClusterRig make_cluster(std::uint32_t index) const;

    const Buffers& buffers_;
    const RestBvh& rest_;
    SkinBounds skin_bounds_;
    std::vector<Lazy<ClusterRig>> clusters_;
};

} // namespace pickray::detail
