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

        static JointBox of(const FloatBox& box, std::uint32_t joint) {
            return {(box.lower + box.upper) * F4::splat(0.5F), (box.upper - box.lower) * F4::splat(0.5F), joint};
        }
    };

    struct SparseBox {
        FloatBox offsets;
        std::uint32_t target;
    };

    /// Of every vertex, at rest where `geometry` has it.
    static SkinBounds of_all(const Buffers& buffers, const Geometry& geometry);

    std::vector<JointBox> joints;          ///< By ascending joint: the vertices that it moves, at rest.
    std::vector<FloatBox> dense_offsets;   ///< For each of `Morphs::dense`.
    std::vector<SparseBox> sparse_offsets; ///< For each sparse morph target that moves any of the vertices.

    [[nodiscard]] std::size_t memory_usage() const {
        return bytes_of(joints) + bytes_of(dense_offsets) + bytes_of(sparse_offsets);
    }
};

/// What skinning a cluster needs.
struct ClusterRig {
    /// Of the primitives `ids`, at rest where `geometry` has them.
    static ClusterRig of(const Buffers& buffers, const Geometry& geometry, std::span<const std::uint32_t> ids);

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
        return clusters_[index].get(
            [&] { return ClusterRig::of(buffers_, buffers_.geometry, rest_.cluster(index).ids); });
    }

    /// Does one query's share of making every cluster, and tells whether they are all there.
    [[nodiscard]] bool build_some() const;

    /// A hint: clusters are mostly made in order.
    [[nodiscard]] bool is_built() const { return clusters_.back().peek() != nullptr; }

    [[nodiscard]] std::size_t memory_usage() const;

private:
    const Buffers& buffers_;
    const RestBvh& rest_;
    SkinBounds skin_bounds_;
    std::vector<Lazy<ClusterRig>> clusters_;
};

} // namespace pickray::detail
