#pragma once

#include "mesh/rest.hpp"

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
    [[nodiscard]] Result<Pose> with_palette(const Rest& rest, std::span<const Mat4> palette) const;
    [[nodiscard]] Result<Pose> with_morph_weights(const Rest& rest, std::span<const double> weights) const;

    /// The same pose after the vertices at `rest` have moved.
    [[nodiscard]] Result<Pose> over(const Rest& rest) const;

    [[nodiscard]] bool at_rest() const { return joints_.empty() && weights_.empty(); }

    /// Positions and bounds are relative to this, so that a palette far from the origin keeps its digits.
    [[nodiscard]] Vec3 origin() const { return origin_; }

    /// `geometry` has the vertex at rest.
    [[nodiscard]] Float3 position(const Buffers& buffers, const Geometry& geometry, std::uint32_t vertex) const;

    /// Holds the `position` of every vertex that `skin_bounds` is of.
    [[nodiscard]] FloatBox bounds(const SkinBounds& skin_bounds) const;

    [[nodiscard]] std::size_t memory_usage() const { return bytes_of(joints_) + bytes_of(weights_) + bytes_of(dense_); }

private:
    struct Joint {
        std::array<F4, 4> columns;

        [[nodiscard]] F4 point(F4 p) const {
            return columns[0] * p.broadcast<0>() + columns[1] * p.broadcast<1>() + columns[2] * p.broadcast<2>() +
                   columns[3];
        }
    };

    struct Morph {
        std::uint32_t place; ///< In `Morphs::dense`.
        float weight;
    };

    /// Calls `action(offsets, weight)` for each morph target that moves what `skin_bounds` is of.
    void for_each_morph(const SkinBounds& skin_bounds, const auto& action) const;
    [[nodiscard]] F4 with_morphs(const Morphs& morphs, F4 point, std::uint32_t vertex) const;
    Result<Pose> finish(const Rest& rest, const char* argument) &&;

    std::vector<Joint> joints_;  ///< With one more, for vertices that have no weights.
    std::vector<float> weights_; ///< For each morph target, or none if all are zero.
    std::vector<Morph> dense_;   ///< Those whose weight is not zero.
    Vec3 origin_;
    double max_scale_ = 1;   ///< The most of any joint.
    double translation_ = 0; ///< The largest of any joint.
    float margin_ = 0;       ///< More than rounding can move a vertex or a bound.
};

} // namespace pickray::detail
