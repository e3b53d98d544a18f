#pragma once

#include "mesh/mesh_data.hpp"

#include <pickray/matrix.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// A palette and morph weights for one mesh. The default leaves it at rest.
///
/// A vertex's posed position is what `position` gives, in float as on a GPU. Every cluster that shares the vertex asks
/// the same routine, so no crack can open between clusters.
class Pose {
public:
    /// Each keeps the other half of this pose.
    [[nodiscard]] Result<Pose> with_palette(const MeshData& mesh, std::span<const Mat4> palette) const;
    [[nodiscard]] Result<Pose> with_morph_weights(const MeshData& mesh, std::span<const double> weights) const;

    [[nodiscard]] bool at_rest() const { return joints_.empty() && morphs_.empty(); }

    /// Positions and bounds are relative to this, so that a palette far from the origin keeps its digits.
    [[nodiscard]] Vec3 origin() const { return origin_; }

    [[nodiscard]] Float3 position(const Buffers& buffers, std::uint32_t vertex) const;

    /// Holds the `position` of every vertex that `skin_bounds` is of.
    [[nodiscard]] FloatBox bounds(const SkinBounds& skin_bounds) const;

    [[nodiscard]] std::size_t memory_usage() const { return bytes_of(joints_) + bytes_of(morphs_); }

private:
    struct Joint {
        std::array<F4, 4> columns;

        [[nodiscard]] F4 point(F4 p) const {
            return columns[0] * p.broadcast<0>() + columns[1] * p.broadcast<1>() + columns[2] * p.broadcast<2>() +
                   columns[3];
        }
    };

    struct Morph {
        std::uint32_t target;
        float weight;
    };

    Result<Pose> finish(const MeshData& mesh, const char* argument) &&;

    std::vector<Joint> joints_; ///< With one more, for vertices that have no weights.
    std::vector<Morph> morphs_; ///< Those whose weight is not zero.
    Vec3 origin_;
    double max_scale_ = 1;   ///< The most of any joint.
    double translation_ = 0; ///< The largest of any joint.
    float margin_ = 0;       ///< More than rounding can move a vertex or a bound.
};

} // namespace pickray::detail
