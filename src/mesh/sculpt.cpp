#include "mesh/sculpt.hpp"

#include <algorithm>

namespace pickray::detail {
namespace {

using JointBox = SkinBounds::JointBox;

FloatBox corners_of(const JointBox& box) { return {box.center - box.half_size, box.center + box.half_size}; }

/// A box that is made from another again and again must make up for its rounding each time.
JointBox around(const FloatBox& box, std::uint32_t joint) {
    JointBox made = JointBox::of(box, joint);
    made.half_size = made.half_size + max(abs(box.lower), abs(box.upper)) * F4::splat(4 * float{float_roundoff});
    return made;
}

JointBox& box_of(SkinBounds& bounds, std::uint32_t joint) {
    const auto found = std::partition_point(bounds.joints.begin(), bounds.joints.end(),
                                            [joint](const JointBox& box) { return box.joint < joint; });
    PICKRAY_ASSERT(found != bounds.joints.end() && found->joint == joint);
    return *found;
}

} // namespace

Result<VertexMoves> VertexMoves::create(const VertexNumbers& numbers, std::span<const std::uint32_t> vertices,
                                        const Strided& positions) {
    const Result<Attribute> points = interpret(positions, "positions", NumberKind::points, 3);
    if (!points) return points.error();
    if (points->count != vertices.size()) {
        return refuse(ErrorCode::invalid_argument, "vertices has ", vertices.size(), " numbers, but positions has ",
                      points->count, " elements");
    }
    VertexMoves moves;
    moves.vertices.reserve(vertices.size());
    moves.positions.reserve(vertices.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        if (vertices[i] >= numbers.buffer_count) {
            return refuse(ErrorCode::out_of_range, "vertices[", i, "] is ", vertices[i], ", but the object's mesh has ",
                          numbers.buffer_count, " vertices");
        }
        const Float3 point = points->point(i);
        if (!is_usable(point)) return unusable_point(point, vertices[i], text("positions[", i, "]"));
        if (const std::optional<std::uint32_t> vertex = numbers.in_mesh(vertices[i])) {
            moves.vertices.push_back(*vertex);
            moves.positions.push_back(point);
        }
    }
    return {std::move(moves)};
}

std::shared_ptr<Sculpt> Sculpt::create(const Buffers& buffers, const ClusterBvh& start, const VertexMoves& moves,
                                       bool is_rigged) {
    std::vector<Float3> positions(start.geometry().vertex_count);
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        positions[vertex] = read_unaligned<Float3>(start.geometry().position(vertex));
    }
    for (std::size_t i = 0; i < moves.vertices.size(); ++i) positions[moves.vertices[i]] = moves.positions[i];
    return std::make_shared<Sculpt>(buffers, std::move(positions), start.cluster_count(), is_rigged);
}

Sculpt::Sculpt(const Buffers& buffers, std::vector<Float3> positions, std::uint32_t cluster_count, bool is_rigged)
    : buffers_(buffers), bvh_(buffers.geometry, std::move(positions), cluster_count) {
    if (!is_rigged) return;
    skin_bounds_ = SkinBounds::of_all(buffers, bvh_.geometry());
    rigs_.reserve(cluster_count);
    for (std::uint32_t index = 0; index < cluster_count; ++index) {
        rigs_.push_back(ClusterRig::of(buffers, bvh_.geometry(), bvh_.cluster(index).ids));
    }
}

double Sculpt::skin_extent() const {
    FloatBox all;
    for (const JointBox& box : skin_bounds_.joints) all.grow(corners_of(box));
    return max_norm(all.as_double());
}

void Sculpt::tighten_skin_bounds() {
    std::vector<FloatBox> boxes(buffers_.joint_count + 1);
    for (const ClusterRig& each : rigs_) {
        for (const JointBox& box : each.skin_bounds.joints) boxes[box.joint].grow(corners_of(box));
    }
    for (JointBox& box : skin_bounds_.joints) {
        if (!boxes[box.joint].empty()) box = around(boxes[box.joint], box.joint);
    }
    is_loose_ = false;
}

std::size_t Sculpt::memory_usage() const {
    std::size_t bytes = sizeof(Sculpt) + bvh_.memory_usage() + skin_bounds_.memory_usage();
    for (const ClusterRig& each : rigs_) bytes += each.memory_usage();
    return bytes;
}

Stroke::~Stroke() {
    if (!sculpt_) return;
    for (; !earlier_boxes_.empty(); earlier_boxes_.pop_back())
        *earlier_boxes_.back().first = earlier_boxes_.back().second;
    sculpt_->bvh_.move(vertices_, earlier_, reach_);
}

std::shared_ptr<Sculpt> Stroke::apply(std::shared_ptr<Sculpt> sculpt, const VertexMoves& moves) {
    PICKRAY_ASSERT(!sculpt_);
    EditableBvh& bvh = sculpt->bvh_;
    const bool is_rigged = !sculpt->rigs_.empty();
    if (sculpt->is_loose_) sculpt->tighten_skin_bounds();
    vertices_ = moves.vertices;
    earlier_.resize(vertices_.size());
    for (std::size_t i = 0; i < vertices_.size(); ++i) earlier_[i] = bvh.positions()[vertices_[i]];
    reach_ = bvh.reach_of(vertices_);

    sculpt_ = std::move(sculpt);
    bvh.move(vertices_, moves.positions, reach_);
    const Buffers& buffers = sculpt_->buffers_;
    if (bvh.take_is_tangled())
        return std::make_shared<Sculpt>(buffers, bvh.positions(), bvh.cluster_count(), is_rigged);
    if (is_rigged) grow_skin_bounds();
    for (const std::uint32_t index : bvh.take_worn_clusters()) {
        Rebuilt& made = rebuilt_.emplace_back(Rebuilt{index, bvh.rebuilt(index), {}});
        if (is_rigged) made.rig = ClusterRig::of(buffers, bvh.geometry(), made.cluster.tree.ids);
    }
    return sculpt_;
}

void Stroke::keep() {
    for (Rebuilt& made : rebuilt_) {
        sculpt_->bvh_.replace(made.index, std::move(made.cluster));
        if (sculpt_->rigs_.empty()) continue;
        sculpt_->rigs_[made.index] = std::move(made.rig);
        sculpt_->is_loose_ = true;
    }
    sculpt_.reset();
}

void Stroke::grow_skin_bounds() {
    const EditableBvh& bvh = sculpt_->bvh_;
    for (const std::uint32_t vertex : vertices_) {
        std::optional<std::uint32_t> previous;
        for (const std::uint32_t primitive : bvh.primitives_at(vertex)) {
            const std::uint32_t cluster = bvh.cluster_of(primitive);
            if (cluster != previous) grow(sculpt_->rigs_[cluster].skin_bounds, vertex);
            previous = cluster;
        }
        if (previous) grow(sculpt_->skin_bounds_, vertex);
    }
}

void Stroke::grow(SkinBounds& bounds, std::uint32_t vertex) {
    const F4 point = F4::load_point(sculpt_->bvh_.geometry().position(vertex));
    sculpt_->buffers_.for_each_joint(vertex, [&](std::uint32_t joint) {
        JointBox& box = box_of(bounds, joint);
        FloatBox grown = corners_of(box);
        if ((less_equal(grown.lower, point) & less_equal(point, grown.upper) & 7) == 7) return;
        earlier_boxes_.emplace_back(&box, box);
        grown.grow(point);
        box = around(grown, joint);
    });
}

} // namespace pickray::detail
