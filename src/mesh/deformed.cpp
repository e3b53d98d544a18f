#include "math/errors.hpp"
#include "mesh/pose.hpp"

namespace pickray::detail {
namespace {

/// One instance's mesh away from rest. Its trees have the shape of those at rest, with bounds and corners of their own.
class DeformedBvh : public ClusterBvh {
public:
    [[nodiscard]] std::optional<Tree> transient_cluster(std::uint32_t index) const {
        if (cluster_slots()[index].peek()) return std::nullopt;
        Tree tree = deformed_cluster(index);
        tree.geometry = &geometry();
        return tree;
    }

protected:
    DeformedBvh(const MeshData& mesh, const Geometry& geometry, const FloatBox& bounds)
        : ClusterBvh(geometry, bounds.as_double(), mesh.rest().cluster_count(), mesh.rest().instruction_set()),
          mesh_(mesh.shared_from_this()) {}

    [[nodiscard]] const MeshData& mesh() const { return *mesh_; }
    [[nodiscard]] virtual FloatBox cluster_bounds(std::uint32_t index) const = 0;
    [[nodiscard]] virtual Tree deformed_cluster(std::uint32_t index) const = 0;

private:
    void make_cluster(std::uint32_t index) const final { offer_cluster(index, deformed_cluster(index)); }

    void make_top() const final {
        Tree tree{mesh_->rest().top().nodes, {}, {}};
        refit(tree.nodes, [this](Ref leaf) { return cluster_bounds(leaf_place(leaf)); });
        top_slot().offer(std::move(tree));
    }

    std::shared_ptr<const MeshData> mesh_;
};

class PosedBvh final : public DeformedBvh {
public:
    PosedBvh(const MeshData& data, Pose&& given)
        : DeformedBvh(data, data.buffers().geometry, given.bounds(data.rig().skin_bounds())), pose(std::move(given)) {}

    [[nodiscard]] bool prunes() const override { return cluster_count() > 1 && mesh().rig().is_built(); }

    [[nodiscard]] Primitive primitive(std::uint32_t id) const override {
        const Corners vertices = geometry().corners(id);
        const auto corner = [&](std::size_t i) { return pose.position(mesh().buffers(), vertices[i]); };
        return {id, {corner(0), corner(1), corner(2)}};
    }

    [[nodiscard]] const Geometry& drawn() const override {
        return all_.get([this] { return skin_all(); }).geometry;
    }

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + ClusterBvh::memory_usage() + pose.memory_usage() + all_.memory_usage();
    }

    const Pose pose;
    const MeshShape shape{mesh(), *this, &pose};

private:
    struct Skinned {
        std::vector<Float3> positions;
        Geometry geometry;

        [[nodiscard]] std::size_t memory_usage() const { return sizeof(Skinned) + bytes_of(positions); }
    };

    [[nodiscard]] Skinned skin_all() const {
        Skinned all{std::vector<Float3>(geometry().vertex_count), {}};
        for (std::uint32_t i = 0; i < all.positions.size(); ++i) all.positions[i] = pose.position(mesh().buffers(), i);
        all.geometry = geometry().over(all.positions);
        return all;
    }

    [[nodiscard]] FloatBox cluster_bounds(std::uint32_t index) const override {
        return pose.bounds(mesh().rig().cluster(index).skin_bounds);
    }

    [[nodiscard]] Tree deformed_cluster(std::uint32_t index) const override {
        const ClusterRig& rig = mesh().rig().cluster(index);
        std::vector<Float3> positions(rig.vertices.size());
        const Buffers& buffers = mesh().buffers();
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = pose.position(buffers, rig.vertices[i]);
        return packed_copy(mesh().rest().cluster(index), rig.corners, geometry().over(positions));
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override {
        return mesh().rig().build_some() ? nullptr : &drawn();
    }

    Lazy<Skinned> all_;
};

class RefitBvh final : public DeformedBvh {
public:
    RefitBvh(const MeshData& data, const Geometry& view, const FloatBox& box, BufferStore&& store)
        : DeformedBvh(data, view, box), store_(std::move(store)) {}

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + ClusterBvh::memory_usage() + store_.memory_usage();
    }

    const MeshShape shape{mesh(), *this, nullptr};

private:
    [[nodiscard]] FloatBox cluster_bounds(std::uint32_t index) const override {
        FloatBox box;
        for (const std::uint32_t id : mesh().rest().cluster(index).ids)
            box.grow(geometry().box(geometry().corners(id)));
        return box;
    }

    [[nodiscard]] Tree deformed_cluster(std::uint32_t index) const override {
        return packed_copy(mesh().rest().cluster(index), geometry());
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override {
        // Bounding the clusters costs about three scans, and new positions often come with every frame.
        const bool worth_a_tree = queries_.fetch_add(1, std::memory_order_relaxed) >= 3;
        return worth_a_tree && mesh().rest().build_some() ? nullptr : &geometry();
    }

    BufferStore store_;
    mutable std::atomic<std::uint32_t> queries_{0};
};

} // namespace

std::optional<Tree> MeshShape::transient_cluster(std::uint32_t index) const {
    if (traits.bvh == &mesh_.rest()) return std::nullopt;
    return static_cast<const DeformedBvh*>(traits.bvh)->transient_cluster(index);
}

SharedShape MeshShape::posed(const MeshData& mesh, Pose pose) {
    if (pose.at_rest()) return mesh.rest_shape();
    const auto owner = std::make_shared<PosedBvh>(mesh, std::move(pose));
    return {owner, &owner->shape};
}

Result<SharedShape> MeshShape::with_positions(const MeshData& mesh, const Strided& positions) {
    Result<Attribute> points = interpret(positions, "positions", NumberKind::floats, 3);
    if (!points) return points.error();
    Geometry geometry = mesh.buffers().geometry;
    if (points->count != geometry.vertex_count) {
        return refuse(ErrorCode::invalid_argument, "positions has ", points->count,
                      " vertices, but the object's mesh has ", geometry.vertex_count);
    }
    const Result<FloatBox> bounds = checked_bounds(*points, "positions");
    if (!bounds) return bounds.error();

    BufferStore store(Storage::copy, nullptr);
    store.keep(*points);
    geometry.positions = points->data;
    geometry.position_stride = points->stride;
    const auto owner = std::make_shared<RefitBvh>(mesh, geometry, *bounds, std::move(store));
    return SharedShape(owner, &owner->shape);
}

} // namespace pickray::detail
