#include "mesh/rig.hpp"

#include <bit>

namespace pickray::detail {
namespace {

/// Of the vertices `vertex_at(0)` to `vertex_at(count - 1)`.
template <class VertexAt> SkinBounds skin_bounds_of(const Buffers& buffers, std::size_t count, VertexAt vertex_at) {
    SkinBounds skin_bounds;
    std::vector<FloatBox> boxes(buffers.joint_count + 1);
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t vertex = vertex_at(i);
        const F4 position = F4::load_point(buffers.geometry.position(vertex));
        bool bound = false;
        buffers.for_each_influence(vertex, [&](std::size_t joint, double /*weight*/) {
            boxes[joint].grow(position);
            bound = true;
        });
        if (!bound) boxes.back().grow(position);
    }
    const F4 half = F4::splat(0.5F);
    for (std::uint32_t joint = 0; joint < boxes.size(); ++joint) {
        const FloatBox& box = boxes[joint];
        if (!box.empty())
            skin_bounds.joints.push_back({(box.lower + box.upper) * half, (box.upper - box.lower) * half, joint});
    }
    for (const Attribute& target : buffers.morph_targets) {
        FloatBox& offsets = skin_bounds.morph_offsets.emplace_back();
        for (std::size_t i = 0; i < count; ++i) offsets.grow(F4::load_point(target.at(vertex_at(i))));
    }
    return skin_bounds;
}

/// Numbers vertices in the order in which they are first met.
class VertexRemap {
public:
    explicit VertexRemap(std::size_t most) : table_(std::bit_ceil(2 * most + 1), unused) {}

    std::uint32_t place_of(std::uint32_t vertex) {
        const std::size_t mask = table_.size() - 1;
        std::size_t slot = static_cast<std::size_t>(vertex * std::uint64_t{0x9E3779B97F4A7C15} >> 32) & mask;
        while (table_[slot] != unused && vertices_[table_[slot]] != vertex) slot = (slot + 1) & mask;
        if (table_[slot] == unused) {
            table_[slot] = static_cast<std::uint32_t>(vertices_.size());
            vertices_.push_back(vertex);
        }
        return table_[slot];
    }

    [[nodiscard]] const std::vector<std::uint32_t>& vertices() const { return vertices_; }

private:
    static constexpr std::uint32_t unused = ~0U;

    std::vector<std::uint32_t> table_;
    std::vector<std::uint32_t> vertices_;
};

} // namespace

Rig::Rig(const Buffers& buffers, const RestBvh& rest)
    : buffers_(buffers), rest_(rest),
      skin_bounds_(skin_bounds_of(buffers, buffers.geometry.vertex_count,
                                  [](std::size_t i) { return static_cast<std::uint32_t>(i); })),
      clusters_(rest.cluster_count()) {}

ClusterRig Rig::make_cluster(std::uint32_t index) const {
    const std::vector<std::uint32_t>& ids = rest_.cluster(index).ids;
    ClusterRig rig;
    rig.corners.reserve(ids.size());
    VertexRemap numbers(3 * ids.size());
    for (const std::uint32_t id : ids) {
        const Corners vertices = buffers_.geometry.corners(id);
        rig.corners.push_back(
            {numbers.place_of(vertices[0]), numbers.place_of(vertices[1]), numbers.place_of(vertices[2])});
    }
    rig.vertices = numbers.vertices();
    rig.skin_bounds = skin_bounds_of(buffers_, rig.vertices.size(), [&rig](std::size_t i) { return rig.vertices[i]; });
    return rig;
}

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
