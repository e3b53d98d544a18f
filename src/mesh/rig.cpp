#include "mesh/rig.hpp"

namespace pickray::detail {
namespace {

/// Of the vertices `vertex_at(0)` to `vertex_at(count - 1)`.
template <class VertexAt>
SkinBounds skin_bounds_of(const Buffers& buffers, const Geometry& geometry, std::size_t count, VertexAt vertex_at) {
    SkinBounds skin_bounds;
    std::vector<FloatBox> boxes(buffers.joint_count + 1);
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t vertex = vertex_at(i);
        const F4 position = F4::load_point(geometry.position(vertex));
        buffers.for_each_joint(vertex, [&](std::uint32_t joint) { boxes[joint].grow(position); });
    }
    for (std::uint32_t joint = 0; joint < boxes.size(); ++joint) {
        if (!boxes[joint].empty()) skin_bounds.joints.push_back(SkinBounds::JointBox::of(boxes[joint], joint));
    }

    const Morphs& morphs = buffers.morphs;
    for (const Morphs::Dense& target : morphs.dense()) {
        FloatBox& offsets = skin_bounds.dense_offsets.emplace_back();
        for (std::size_t i = 0; i < count; ++i) offsets.grow(F4::load_point(target.offsets.at(vertex_at(i))));
    }
    if (!morphs.has_sparse()) return skin_bounds;
    boxes.assign(morphs.count(), {});
    for (std::size_t i = 0; i < count; ++i) {
        for (const Morphs::Offset& moved : morphs.sparse_at(vertex_at(i))) {
            boxes[moved.target].grow(F4::load_point(&moved.offset));
        }
    }
    for (std::uint32_t target = 0; target < boxes.size(); ++target) {
        if (boxes[target].empty()) continue;
        boxes[target].grow(F4::splat(0));
        skin_bounds.sparse_offsets.push_back({boxes[target], target});
    }
    return skin_bounds;
}

} // namespace

SkinBounds SkinBounds::of_all(const Buffers& buffers, const Geometry& geometry) {
    return skin_bounds_of(buffers, geometry, geometry.vertex_count,
                          [](std::size_t i) { return static_cast<std::uint32_t>(i); });
}

ClusterRig ClusterRig::of(const Buffers& buffers, const Geometry& geometry, std::span<const std::uint32_t> ids) {
    ClusterRig rig;
    rig.corners.reserve(ids.size());
    VertexRemap numbers(3 * ids.size());
    for (const std::uint32_t id : ids) {
        const Corners vertices = geometry.corners(id);
        rig.corners.push_back(
            {numbers.place_of(vertices[0]), numbers.place_of(vertices[1]), numbers.place_of(vertices[2])});
    }
    rig.vertices = numbers.vertices();
    rig.skin_bounds =
        skin_bounds_of(buffers, geometry, rig.vertices.size(), [&rig](std::size_t i) { return rig.vertices[i]; });
    return rig;
}

Rig::Rig(const Buffers& buffers, const RestBvh& rest)
    : buffers_(buffers), rest_(rest), skin_bounds_(SkinBounds::of_all(buffers, buffers.geometry)),
      clusters_(rest.cluster_count()) {}

bool Rig::build_some() const {
    return rest_.partition_some() &&
           make_some(clusters_, rest_.clusters_per_query(), [this](std::uint32_t index) { cluster(index); });
}

std::size_t Rig::memory_usage() const {
    std::size_t bytes = skin_bounds_.memory_usage() + bytes_of(clusters_);
    for (const Lazy<ClusterRig>& rig : clusters_) bytes += rig.memory_usage();
    return bytes;
}

} // namespace pickray::detail
