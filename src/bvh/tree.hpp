#pragma once

#include "bvh/geometry.hpp"
#include "bvh/walk.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace pickray::detail {

using Lanes = std::array<float, width>;

template <class T> std::size_t bytes_of(const std::vector<T>& values) { return values.capacity() * sizeof(T); }

/// The bounds of eight children. They fill the lanes from the first on, in the order of their primitives in
/// `Tree::ids`. An unused lane has an empty box and a ref of zero, which as the root's is no node's child.
struct alignas(32) Node {
    std::array<Lanes, 6> sides; ///< Lower x, y and z, then upper x, y and z.
    std::array<Ref, width> children;

    static Node unused() {
        Node node{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            node.sides[axis].fill(float_infinity);
            node.sides[axis + 3].fill(-float_infinity);
        }
        return node;
    }

    void set_box(std::size_t lane, const FloatBox& box) {
        const std::array<float, 4> lower = lanes_of(box.lower);
        const std::array<float, 4> upper = lanes_of(box.upper);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sides[axis][lane] = lower[axis];
            sides[axis + 3][lane] = upper[axis];
        }
    }
};

/// The corners of a leaf's primitives, copied out by corner, axis and lane. Unused lanes repeat the last primitive.
struct alignas(32) Packet {
    std::array<std::array<Lanes, 3>, 3> corners;

    void set(std::size_t lane, const std::array<Float3, 3>& points) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            for (std::size_t axis = 0; axis < 3; ++axis) corners[corner][axis][lane] = points[corner][axis];
        }
    }

    [[nodiscard]] std::array<Float3, 3> get(std::size_t lane) const {
        const auto point = [lane](const std::array<Lanes, 3>& axes) {
            return Float3{axes[0][lane], axes[1][lane], axes[2][lane]};
        };
        return {point(corners[0]), point(corners[1]), point(corners[2])};
    }
};

/// A leaf's ref keeps its size in three bits, which leaves 28 for its place.
inline constexpr std::uint32_t max_primitives = 1U << 28;

inline Ref leaf_ref(std::uint32_t place, std::uint32_t size) {
    PICKRAY_ASSERT(place < max_primitives && size >= 1 && size <= width);
    return leaf_bit | place << 3 | (size - 1);
}
constexpr std::uint32_t leaf_place(Ref leaf) { return (leaf & ~leaf_bit) >> 3; }
constexpr std::uint32_t leaf_size(Ref leaf) { return (leaf & 7) + 1; }

/// An eight-wide bounding volume hierarchy in float, with up to eight primitives in a leaf.
///
/// Without packets, a leaf's place is that of its first id, and its corners are read from the mesh's buffers. With
/// them, its place is its packet's, and it has eight ids, the last repeated.
struct Tree {
    std::vector<Node> nodes; ///< The root first, and every node before its children.
    std::vector<std::uint32_t> ids;
    std::vector<Packet> packets;
    std::vector<Corners> vertices;      ///< For each of `ids`, or none.
    const Geometry* geometry = nullptr; ///< What `ids` number. A top tree has none: its leaves are clusters.

    [[nodiscard]] bool is_top() const { return geometry == nullptr; }

    [[nodiscard]] std::size_t first_slot(Ref leaf) const {
        PICKRAY_ASSERT(leaf & leaf_bit);
        return std::size_t{leaf_place(leaf)} * (packets.empty() ? 1 : width);
    }

    [[nodiscard]] std::span<const std::uint32_t> ids_of(Ref leaf) const {
        PICKRAY_ASSERT(first_slot(leaf) + leaf_size(leaf) <= ids.size());
        return {ids.data() + first_slot(leaf), leaf_size(leaf)};
    }

    [[nodiscard]] PICKRAY_INLINE Primitive primitive(Ref leaf, std::size_t lane) const {
        PICKRAY_ASSERT(lane < leaf_size(leaf));
        const std::uint32_t id = ids_of(leaf)[lane];
        return packets.empty() ? geometry->primitive(id) : Primitive{id, packets[leaf_place(leaf)].get(lane)};
    }

    /// Of every leaf under a node or leaf. With packets, some come more than once.
    [[nodiscard]] std::span<const std::uint32_t> ids_under(Ref ref) const;

    [[nodiscard]] std::size_t memory_usage() const {
        return sizeof(Tree) + bytes_of(nodes) + bytes_of(ids) + bytes_of(packets) + bytes_of(vertices);
    }
};

/// Gives each node the bounds of its children, and each leaf `box_of(leaf)`.
template <class BoxOf> void refit(std::vector<Node>& nodes, BoxOf&& box_of) {
    std::vector<FloatBox> bounds(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 0;) {
        Node& node = nodes[index];
        FloatBox all;
        for (std::size_t lane = 0; lane < width && node.children[lane] != 0; ++lane) {
            const Ref child = node.children[lane];
            PICKRAY_ASSERT(child > index);
            const FloatBox box = child & leaf_bit ? box_of(child) : bounds[child];
            node.set_box(lane, box);
            all.grow(box);
        }
        bounds[index] = all;
    }
}

/// A tree shaped like `source`, with packets and bounds from `corners`: those of each of `source.ids`, in `positions`.
Tree packed_copy(const Tree& source, std::span<const Corners> corners, const Geometry& positions);

/// The same, with the corners that `geometry` gives the primitives.
Tree packed_copy(const Tree& source, const Geometry& geometry);

/// Whether a tree is for the query that waits for it, or for many.
enum class Effort { least, thorough };

/// A tree along a space-filling curve: quick to build, and about eight bytes for each primitive besides its id.
Tree build_morton(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids, Effort effort = Effort::least);

/// What a tree's leaves are going to hold.
enum class LeafKind { ids, packets };

/// A tree by the surface area heuristic, for quicker rays.
Tree build_sah(std::span<const FloatBox> boxes, std::span<const std::uint32_t> ids, LeafKind kind);

/// A tree with a leaf for each box that is not empty, whose place is the box's number. At least one is not.
Tree build_top(std::span<const FloatBox> boxes);

} // namespace pickray::detail
