#include "mesh/bent_forest.hpp"

#include "math/errors.hpp"

namespace pickray::detail {
namespace {

class PosedForest final : public BentForest {
public:
    PosedForest(const MeshData& data, const FloatBox& box, Pose&& bend)
        : BentForest(data, data.buffers().geometry, box, std::move(bend)) {}

    [[nodiscard]] const Geometry& drawn() const override {
        return all_.get([this] { return skin_all(); }).geometry;
    }

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + Forest::memory_usage() + pose().memory_usage() + all_.memory_usage();
    }

private:
    struct Skinned {
        std::vector<Float3> positions;
        Geometry geometry;

        [[nodiscard]] std::size_t memory_usage() const { return sizeof(Skinned) + bytes_of(positions); }
    };

    [[nodiscard]] Skinned skin_all() const {
        Skinned all{std::vector<Float3>(geometry().vertex_count), {}};
        for (std::uint32_t i = 0; i < all.positions.size(); ++i)
            all.positions[i] = pose().position(mesh().buffers(), i);
        all.geometry = geometry().over(all.positions);
        return all;
    }

    [[nodiscard]] FloatBox part_bounds(std::uint32_t index) const override {
        return pose().bounds(mesh().rig().part(index).envelope);
    }

    void make_part(std::uint32_t index) const override {
        const PartRig& rig = mesh().rig().part(index);
        std::vector<Float3> positions(rig.vertices.size());
        for (std::size_t i = 0; i < positions.size(); ++i)
            positions[i] = pose().position(mesh().buffers(), rig.vertices[i]);
        part_slots()[index].offer(packed_copy(mesh().rest().part(index), rig.corners, geometry().over(positions)));
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override {
        return mesh().rig().build_some() ? nullptr : &drawn();
    }

    Lazy<Skinned> all_;
};

class ReshapedForest final : public BentForest {
public:
    ReshapedForest(const MeshData& data, const Geometry& view, const FloatBox& box, Keeper&& keeper)
        : BentForest(data, view, box, {}), keeper_(std::move(keeper)) {}

    [[nodiscard]] std::size_t memory_usage() const override {
        return sizeof(*this) + Forest::memory_usage() + keeper_.memory_usage();
    }

private:
    [[nodiscard]] FloatBox part_bounds(std::uint32_t index) const override {
        FloatBox box;
        for (const std::uint32_t id : mesh().rest().part(index).ids) box.grow(geometry().box(geometry().corners(id)));
        return box;
    }

    void make_part(std::uint32_t index) const override {
        part_slots()[index].offer(packed_copy(mesh().rest().part(index), geometry()));
    }

    [[nodiscard]] const Geometry* buffers_to_scan() const override {
        // Bounding the parts costs about three scans, and new positions often come with every frame.
        const bool worth_a_tree = queries_.fetch_add(1, std::memory_order_relaxed) >= 3;
        return worth_a_tree && mesh().rest().build_some() ? nullptr : &geometry();
    }

    Keeper keeper_;
    mutable std::atomic<std::uint32_t> queries_{0};
};

} // namespace

BentForest::BentForest(const MeshData& mesh, const Geometry& geometry, const FloatBox& bounds, Pose&& pose)
    : Forest(geometry, bounds.widened(), mesh.rest().part_count()), mesh_(mesh), pose_(std::move(pose)) {}

void BentForest::make_top() const {
    Tree tree{mesh_.rest().top().nodes, {}, {}};
    refit(tree.nodes, [this](Ref leaf) { return part_bounds(leaf_place(leaf)); });
    top_slot().offer(std::move(tree));
}

std::unique_ptr<const BentForest> BentForest::posed(const MeshData& mesh, Pose pose) {
    const FloatBox bounds = pose.bounds(mesh.rig().envelope());
    return std::make_unique<PosedForest>(mesh, bounds, std::move(pose));
}

Result<std::unique_ptr<const BentForest>> BentForest::reshaped(const MeshData& mesh, const Strided& positions) {
    Result<Attribute> points = interpret(positions, "positions", Numbers::floats, 3);
    if (!points) return points.error();
    Geometry geometry = mesh.buffers().geometry;
    if (points->count != geometry.vertex_count) {
        return refuse(ErrorCode::invalid_argument, "positions has ", points->count,
                      " vertices, but the object's mesh has ", geometry.vertex_count);
    }
    const Result<FloatBox> bounds = checked_bounds(*points, "positions");
    if (!bounds) return bounds.error();

    Keeper keeper(Storage::copy, nullptr);
    keeper.keep(*points);
    geometry.positions = points->data;
    geometry.position_stride = points->stride;
    return {std::make_unique<ReshapedForest>(mesh, geometry, *bounds, std::move(keeper))};
}

} // namespace pickray::detail
