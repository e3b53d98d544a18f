#include "math/errors.hpp"
#include "mesh/pose.hpp"

namespace pickray::detail {
namespace {

/// A mesh as one instance has it.
class InstanceBvh : public ClusterBvh {
public:
    [[nodiscard]] virtual std::optional<Tree> transient_cluster(std::uint32_t /*index*/) const { return {}; }

    [[nodiscard]] std::size_t memory_usage() const override {
        return ClusterBvh::memory_usage() + (edits_.rest ? edits_.rest->memory_usage() : 0) +
               (edits_.finished ? edits_.finished->memory_usage() : 0);
    }

protected:
    InstanceBvh(const MeshData& mesh, VertexEdits&& edits, const Geometry& geometry, const FloatBox& bounds)
        : ClusterBvh(geometry, bounds.as_double(), mesh.rest().cluster_count(), mesh.rest().instruction_set()),
          mesh_(mesh.shared_from_this()), edits_(std::move(edits)) {}

    [[nodiscard]] const MeshData& mesh() const { return *mesh_; }
    [[nodiscard]] const VertexEdits& edits() const { return edits_; }

private:
    std::shared_ptr<const MeshData> mesh_;
    VertexEdits edits_;
};

/// The trees of a sculpt, as they are.
class SculptedBvh final : public InstanceBvh {
public:
    SculptedBvh(const MeshData& data, VertexEdits&& given, const EditableBvh& trees)
        : InstanceBvh(data, std::move(given), trees.geometry(), trees.bounds()), trees_(trees) {}

    [[nodiscard]] bool prunes() const override { return cluster_count() > 1; }
    [[nodiscard]] std::size_t memory_usage() const override { return sizeof(*this) + InstanceBvh::memory_usage(); }

    const MeshShape shape{mesh(), *this, nullptr, &edits()};

private:
    [[nodiscard]] const Tree& missing_top() const override { return trees_.top(); }
    [[nodiscard]] const Tree& missing_cluster(std::uint32_t index) const override { return trees_.cluster(index); }

    const EditableBvh& trees_;
};

/// An instance away from rest. Its trees have the shape of those at rest, with bounds and corners of their own.
class DeformedBvh : public InstanceBvh {
public:
    [[nodiscard]] std::optional<Tree> transient_cluster(std::uint32_t index) const final {
        if (cluster_slots()[index].peek()) return std::nullopt;
        Tree tree = deformed_cluster(index);
        tree.geometry = &geometry();
        return tree;
    }

protected:
    DeformedBvh(const Rest& rest, VertexEdits&& given, const Geometry& view, const FloatBox& box)
        : InstanceBvh(rest.mesh, std::move(given), view, box), rest_(rest) {}

    [[nodiscard]] const Rest& rest() const { return rest_; }
    [[nodiscard]] virtual FloatBox cluster_bounds(std::uint32_t index) const = 0;
    [[nodiscard]] virtual Tree deformed_cluster(std::uint32_t index) const = 0;

private:
    void make_cluster(std::uint32_t index) const final { offer_cluster(index, deformed_cluster(index)); }

    void make_top() const final {
        Tree tree{rest_.top().nodes, {}, {}};
        refit(tree.nodes, [this](Ref leaf) { return cluster_bounds(leaf_place(leaf)); });
        top_slot().offer(std::move(tree));
    }

    Rest rest_;
};

class PosedBvh final : public DeformedBvh {
public:
    PosedBvh(const Rest& start, VertexEdits&& changes, Pose&& given)
        : DeformedBvh(start, std::move(changes), start.geometry(), given.bounds(start.skin_bounds())),
          pose(std::move(given)) {}

    [[nodiscard]] bool prunes() const override {
        return cluster_count() > 1 && (rest().sculpt || mesh().rig().is_built());
    }

    [[nodiscard]] Primitive primitive(std::uint32_t id) const override {
        const Corners vertices = geometry().corners(id);
        const auto corner = [&](std::size_t i) { return position(vertices[i]); };
        return {id, {corner(0), corner(1), corner(2)}};
    }

    [[nodiscard]] const Geometry& drawn() const override {
        return all_.get([this] { return skin_all(); }).geometry;
    }

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + InstanceBvh::memory_usage() + pose.memory_usage() + all_.memory_usage();
    }

    const Pose pose;
    const MeshShape shape{mesh(), *this, &pose, &edits()};

private:
    struct Skinned {
        std::vector<Float3> positions;
        Geometry geometry;

        [[nodiscard]] std::size_t memory_usage() const { return sizeof(Skinned) + bytes_of(positions); }
    };

    [[nodiscard]] Float3 position(std::uint32_t vertex) const {
        return pose.position(mesh().buffers(), geometry(), vertex);
    }

    [[nodiscard]] Skinned skin_all() const {
        Skinned all{std::vector<Float3>(geometry().vertex_count), {}};
        for (std::uint32_t i = 0; i < all.positions.size(); ++i) all.positions[i] = position(i);
        all.geometry = geometry().over(all.positions);
        return all;
    }

    [[nodiscard]] FloatBox cluster_bounds(std::uint32_t index) const override {
        return pose.bounds(rest().rig(index).skin_bounds);
    }

    [[nodiscard]] Tree deformed_cluster(std::uint32_t index) const override {
        const ClusterRig& rig = rest().rig(index);
        std::vector<Float3> positions(rig.vertices.size());
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = position(rig.vertices[i]);
        return packed_copy(rest().cluster(index), rig.corners, geometry().over(positions));
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override {
        return rest().sculpt || mesh().rig().build_some() ? nullptr : &drawn();
    }

    Lazy<Skinned> all_;
};

class RefitBvh final : public DeformedBvh {
public:
    RefitBvh(const MeshData& data, VertexEdits&& given, const Geometry& view, const FloatBox& box, BufferStore&& store)
        : DeformedBvh({data}, std::move(given), view, box), store_(std::move(store)) {}

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + InstanceBvh::memory_usage() + store_.memory_usage();
    }

    const MeshShape shape{mesh(), *this, nullptr, &edits()};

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
    return static_cast<const InstanceBvh*>(traits.bvh)->transient_cluster(index);
}

SharedShape MeshShape::posed(const MeshData& mesh, std::shared_ptr<Sculpt> sculpt, Pose pose) {
    const Rest rest{mesh, sculpt.get()};
    if (pose.at_rest()) return sculpt ? sculpted(mesh, {.rest = std::move(sculpt)}) : mesh.rest_shape();
    const auto owner = std::make_shared<PosedBvh>(rest, VertexEdits{.rest = std::move(sculpt)}, std::move(pose));
    return {owner, &owner->shape};
}

SharedShape MeshShape::sculpted(const MeshData& mesh, VertexEdits edits) {
    const EditableBvh& trees = (edits.has_finished ? edits.finished : edits.rest)->bvh();
    const auto owner = std::make_shared<SculptedBvh>(mesh, std::move(edits), trees);
    return {owner, &owner->shape};
}

Result<SharedShape> MeshShape::with_positions(const Strided& positions) const {
    const Result<Attribute> given = interpret(positions, "positions", NumberKind::points, 3);
    if (!given) return given.error();
    const Buffers& buffers = mesh_.buffers();
    if (given->count != buffers.numbers.buffer_count) {
        return refuse(ErrorCode::invalid_argument, "positions has ", given->count,
                      " vertices, but the object's mesh has ", buffers.numbers.buffer_count);
    }
    BufferStore store(Storage::copy, nullptr);
    const Result<Points> points = keep_points(*given, "positions", buffers.numbers, store);
    if (!points) return points.error();

    Geometry geometry = buffers.geometry;
    geometry.positions = points->attribute.data;
    geometry.position_stride = points->attribute.stride;
    // Moved vertices show again with the next pose, if the mesh can have one.
    VertexEdits kept{.rest = buffers.is_deformable() ? edits().rest : nullptr, .has_finished = true};
    const auto owner = std::make_shared<RefitBvh>(mesh_, std::move(kept), geometry, points->bounds, std::move(store));
    return SharedShape(owner, &owner->shape);
}

} // namespace pickray::detail
