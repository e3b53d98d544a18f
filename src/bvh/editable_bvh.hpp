#pragma once

#include "bvh/tree.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// A mesh's positions and both levels of its trees, all built and all its own, in which vertices move in place.
///
/// A move refits just the leaves of the vertices' primitives and the nodes above them, so every box stays tight. What
/// can decay is the grouping. The more a cluster's boxes have changed since it was built, the more *worn* it is, and
/// each move earns the right to rebuild primitives in proportion to those that it touched.
class EditableBvh {
public:
    /// A lane of a node of a cluster, as `width * node + lane`.
    struct Place {
        std::uint32_t cluster = 0;
        std::uint32_t slot = 0;
    };

    /// What some vertices are part of, each once.
    struct Reach {
        std::vector<Place> leaves;
        std::vector<std::uint32_t> clusters;
    };

    /// The primitives of `geometry`, of which there is one at least, over other `positions`.
    EditableBvh(const Geometry& geometry, std::vector<Float3> positions, std::uint32_t cluster_count);
    EditableBvh(const EditableBvh&) = delete;
    EditableBvh& operator=(const EditableBvh&) = delete;

    [[nodiscard]] const Geometry& geometry() const { return geometry_; }
    [[nodiscard]] const std::vector<Float3>& positions() const { return positions_; }
    [[nodiscard]] const FloatBox& bounds() const { return bounds_; }
    [[nodiscard]] std::uint32_t cluster_count() const { return static_cast<std::uint32_t>(clusters_.size()); }
    [[nodiscard]] const Tree& top() const { return top_.tree; }
    [[nodiscard]] const Tree& cluster(std::uint32_t index) const { return clusters_[index].tree; }

    [[nodiscard]] std::span<const std::uint32_t> primitives_at(std::uint32_t vertex) const {
        return {users_.data() + user_starts_[vertex], users_.data() + user_starts_[std::size_t{vertex} + 1]};
    }
    [[nodiscard]] std::uint32_t cluster_of(std::uint32_t primitive) const { return places_[primitive].cluster; }

    /// It holds until a cluster is replaced.
    [[nodiscard]] Reach reach_of(std::span<const std::uint32_t> vertices);

    /// Allocates nothing, and so can also take a move back. Of a vertex that comes twice, the last position counts.
    void move(std::span<const std::uint32_t> vertices, std::span<const Float3> positions, const Reach& reach);

    /// A tree with the links that refitting needs.
    struct Linked {
        Tree tree;
        std::vector<std::uint32_t> parents; ///< Each node's slot.
        std::vector<std::uint8_t> marks;    ///< For each node. All zero between calls.
    };

    /// The clusters that are worth building again, as far as the moves so far have paid for it.
    [[nodiscard]] std::vector<std::uint32_t> take_worn_clusters();
    [[nodiscard]] Linked rebuilt(std::uint32_t index) const { return make_cluster(cluster(index).ids); }
    /// Allocates nothing.
    void replace(std::uint32_t index, Linked&& cluster);

    /// Whether the clusters have grown so far into each other that all should be built again. That is true only after
    /// moves that add up to a good share of the mesh.
    [[nodiscard]] bool take_is_tangled();

    [[nodiscard]] std::size_t memory_usage() const;

private:
    /// In sums of the squared sizes of boxes.
    struct Wear {
        double built = 0;
        double changed = 0;
    };

    /// The sum of the clusters' squared sizes, and that for each of the whole's.
    struct Overlap {
        double absolute = 0;
        double relative = 0;
    };

    void list_users();
    [[nodiscard]] Linked make_cluster(std::span<const std::uint32_t> ids) const;
    void refit_leaves(std::span<const Place> leaves);
    [[nodiscard]] Overlap overlap() const;

    std::vector<Float3> positions_;
    Geometry geometry_;
    FloatBox bounds_;
    std::vector<std::uint32_t> user_starts_; ///< For each vertex, and their end.
    std::vector<std::uint32_t> users_;       ///< The primitives that name each vertex.
    std::vector<Place> places_;              ///< Of each primitive's leaf.
    std::vector<Linked> clusters_;
    Linked top_;
    std::vector<std::uint32_t> top_slots_; ///< Of each cluster that is not empty.
    std::vector<Wear> wear_;               ///< Of each cluster.
    Overlap built_overlap_;
    std::size_t credit_ = 0;    ///< In primitives that may be rebuilt.
    std::size_t unchecked_ = 0; ///< Primitives refitted since the overlap was last looked at.
};

} // namespace pickray::detail
