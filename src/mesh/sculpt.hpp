#pragma once

#include "bvh/editable_bvh.hpp"
#include "mesh/rig.hpp"

#include <memory>
#include <span>
#include <vector>

namespace pickray::detail {

/// The arguments of `Scene::move_vertices`, checked, in the mesh's own numbers, and less the vertices that it lacks.
struct VertexMoves {
    static Result<VertexMoves> create(const VertexNumbers& numbers, std::span<const std::uint32_t> vertices,
                                      const Strided& positions);

    std::vector<std::uint32_t> vertices;
    std::vector<Float3> positions;
};

/// The vertices of one instance that has moved some, with its own trees and, if poses start from it, its own rig.
/// Unlike all else that shapes refer to, it changes: the instance's shapes hand it on, and a `Stroke` edits it.
class Sculpt {
public:
    /// From the positions that `start` has, after `moves`.
    static std::shared_ptr<Sculpt> create(const Buffers& buffers, const ClusterBvh& start, const VertexMoves& moves,
                                          bool is_rigged);

    /// It refers to `buffers`.
    Sculpt(const Buffers& buffers, std::vector<Float3> positions, std::uint32_t cluster_count, bool is_rigged);

    [[nodiscard]] const EditableBvh& bvh() const { return bvh_; }

    /// These three are for one that is rigged. No box of a joint reaches beyond `skin_extent`.
    [[nodiscard]] const SkinBounds& skin_bounds() const { return skin_bounds_; }
    [[nodiscard]] const ClusterRig& rig(std::uint32_t cluster) const { return rigs_[cluster]; }
    [[nodiscard]] double skin_extent() const;

    [[nodiscard]] std::size_t memory_usage() const;

private:
    friend class Stroke;

    void tighten_skin_bounds();

    const Buffers& buffers_;
    EditableBvh bvh_;
    std::vector<ClusterRig> rigs_; ///< Their joints' boxes only grow, until the cluster is rebuilt.
    SkinBounds skin_bounds_;
    bool is_loose_ = false; ///< Whether a cluster's boxes have shrunk since `skin_bounds_` was made of them.
};

/// Moves vertices of a sculpt, and moves them back when it ends unless told to keep them.
class Stroke {
public:
    Stroke() = default;
    Stroke(const Stroke&) = delete;
    Stroke& operator=(const Stroke&) = delete;
    ~Stroke();

    /// Once only. Gives what has the new positions: `sculpt`, or a new one if it is better to start afresh. `moves`
    /// must outlast this.
    std::shared_ptr<Sculpt> apply(std::shared_ptr<Sculpt> sculpt, const VertexMoves& moves);

    /// Allocates nothing.
    void keep();

private:
    struct Rebuilt {
        std::uint32_t index = 0;
        EditableBvh::Linked cluster;
        ClusterRig rig;
    };

    void grow_skin_bounds();
    void grow(SkinBounds& bounds, std::uint32_t vertex);

    std::shared_ptr<Sculpt> sculpt_; ///< Null unless there is something to take back.
    std::span<const std::uint32_t> vertices_;
    std::vector<Float3> earlier_;
    EditableBvh::Reach reach_;
    std::vector<std::pair<SkinBounds::JointBox*, SkinBounds::JointBox>> earlier_boxes_;
    std::vector<Rebuilt> rebuilt_;
};

} // namespace pickray::detail
