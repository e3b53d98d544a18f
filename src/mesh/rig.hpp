#pragma once

#include "bvh/lazy.hpp"
#include "mesh/buffers.hpp"
#include "mesh/rest_forest.hpp"

#include <vector>

namespace pickray::detail {

/// Enough to bound some vertices in any pose without looking at them.
///
/// A skinned vertex is a weighted mean of where each of its joints would take it, so it lies in the bounds of those
/// places. That holds because weights are not negative and are made to sum to one.
struct Envelope {
    struct JointBox {
        F4 center;
        F4 half_size;
        std::uint32_t joint; ///< The mesh's joint count stands for staying at rest.
    };

    std::vector<JointBox> joints;        ///< For each joint, the vertices that it moves, at rest.
    std::vector<FloatBox> morph_offsets; ///< For each morph target.

    [[nodiscard]] std::size_t memory_usage() const { return bytes_of(joints) + bytes_of(morph_offsets); }
};

/// What skinning a part needs.
struct PartRig {
    Envelope envelope;
    std::vector<std::uint32_t> vertices; ///< Each one once.
    std::vector<Corners> corners;        ///< For each of the part's ids, as places in `vertices`.

    [[nodiscard]] std::size_t memory_usage() const {
        return sizeof(PartRig) + envelope.memory_usage() + bytes_of(vertices) + bytes_of(corners);
    }
};

/// What all poses of a mesh with a skin or morph targets share.
class Rig {
public:
    Rig(const Buffers& buffers, const RestForest& rest);

    [[nodiscard]] const Envelope& envelope() const { return envelope_; }

    const PartRig& part(std::uint32_t index) const {
        return parts_[index].get([&] { return make_part(index); });
    }

    /// Does one query's share of making every part, and tells whether they are all there.
    [[nodiscard]] bool build_some() const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    [[nodiscard]] PartRig make_part(std::uint32_t index) const;

    const Buffers& buffers_;
    const RestForest& rest_;
    Envelope envelope_;
    std::vector<Lazy<PartRig>> parts_;
};

} // namespace pickray::detail
