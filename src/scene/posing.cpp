#include "math/errors.hpp"
#include "mesh/palette.hpp"
#include "mesh/pose.hpp"
#include "scene/scene_data.hpp"
#include "simd/masked_traps.hpp"

#include <pickray/scene.hpp>

#include <utility>

namespace pickray {
namespace {

using namespace detail;
using Deformed = Result<SharedShape>;

/// An instance of a mesh, as a new pose finds it.
struct Instance {
    explicit Instance(const MeshShape& given) : shape(given), sculpt(given.edits().rest) {}

    [[nodiscard]] Rest rest() const { return {shape.mesh(), sculpt.get()}; }
    [[nodiscard]] const Pose& pose() const { return shape.pose() ? *shape.pose() : at_rest; }

    [[nodiscard]] Deformed posed(Result<Pose> next) const {
        if (!next) return next.error();
        return MeshShape::posed(shape.mesh(), sculpt, std::move(*next));
    }

    const MeshShape& shape;
    std::shared_ptr<Sculpt> sculpt;
    const Pose at_rest{};
};

/// What `make(instance)` gives for the object.
template <class Make> Deformed deformed_by(const Object& object, Make&& make) {
    const MeshShape* const shape = object.shape->as_mesh();
    if (!shape) return refuse(ErrorCode::invalid_argument, "the object is a shape, which has no vertices to pose");
    return make(Instance(*shape));
}

template <class Make> Result<> deform(const OwnedScene& data, ObjectId id, Make&& make) {
    Object* const object = find_to_edit(data, id);
    if (!object) return unknown_object(id);
    Deformed deformed = deformed_by(*object, make);
    if (!deformed) return deformed.error();
    return data->set_shape(*object, std::move(*deformed));
}

Deformed placed(const Instance& instance, const Placement& placement) {
    const Pose& before = instance.pose();
    Result<Pose> pose = placement.palette.empty() ? before : before.with_palette(instance.rest(), placement.palette);
    if (!pose || placement.morph_weights.empty()) return instance.posed(std::move(pose));
    const std::vector<double> weights(placement.morph_weights.begin(), placement.morph_weights.end());
    return instance.posed(pose->with_morph_weights(instance.rest(), weights));
}

/// Finished positions move too, so that the change shows both now and after the next pose.
Deformed with_moves(const MeshShape& shape, const VertexMoves& moves, Stroke& at_rest, Stroke& finished) {
    const MeshData& mesh = shape.mesh();
    const Buffers& buffers = mesh.buffers();
    VertexEdits edits = shape.edits();
    if (buffers.is_deformable() || !edits.has_finished) {
        edits.rest = edits.rest ? at_rest.apply(edits.rest, moves)
                                : Sculpt::create(buffers, mesh.rest(), moves, buffers.is_deformable());
    }
    if (edits.has_finished) {
        edits.finished = edits.finished ? finished.apply(edits.finished, moves)
                                        : Sculpt::create(buffers, *shape.traits.bvh, moves, false);
    }
    if (!shape.pose()) return MeshShape::sculpted(mesh, std::move(edits));
    Result<Pose> pose = shape.pose()->over({mesh, edits.rest.get()});
    if (!pose) return pose.error();
    return MeshShape::posed(mesh, std::move(edits.rest), std::move(*pose));
}

/// Gives objects new poses, which the tree does not know of yet, and takes them back unless told to keep them.
class ShapeRollback {
public:
    explicit ShapeRollback(std::size_t most) { earlier_.reserve(most); }
    ShapeRollback(const ShapeRollback&) = delete;
    ShapeRollback& operator=(const ShapeRollback&) = delete;

    ~ShapeRollback() {
        // Backwards, since an object may come more than once.
        for (; !earlier_.empty(); earlier_.pop_back()) earlier_.back().first->shape.swap(earlier_.back().second);
    }

    void give(Object& object, SharedShape deformed) {
        earlier_.emplace_back(&object, std::exchange(object.shape, std::move(deformed)));
    }

    void keep() { earlier_.clear(); }

private:
    std::vector<std::pair<Object*, SharedShape>> earlier_;
};

} // namespace

Result<> Scene::set_pose(ObjectId id, std::span<const Mat4> palette) {
    return deform(data_, id, [&](const Instance& instance) {
        return instance.posed(instance.pose().with_palette(instance.rest(), palette));
    });
}

Result<> Scene::set_pose(ObjectId id, const Strided& palette, MatrixLayout layout) {
    const MaskedTraps traps;
    const Result<std::vector<Mat4>> matrices = read_palette(palette, layout);
    if (!matrices) return matrices.error();
    return set_pose(id, *matrices);
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    return set_morph_weights(id, std::vector<double>(weights.begin(), weights.end()));
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const double> weights) {
    return deform(data_, id, [&](const Instance& instance) {
        return instance.posed(instance.pose().with_morph_weights(instance.rest(), weights));
    });
}

Result<> Scene::set_positions(ObjectId id, const Strided& positions) {
    return deform(data_, id, [&](const Instance& instance) { return instance.shape.with_positions(positions); });
}

Result<> Scene::move_vertices(ObjectId id, std::span<const std::uint32_t> vertices, const Strided& positions) {
    const MaskedTraps traps;
    Object* const object = find_to_edit(data_, id);
    if (!object) return unknown_object(id);
    const MeshShape* const shape = object->shape->as_mesh();
    if (!shape) return refuse(ErrorCode::invalid_argument, "the object is a shape, which has no vertices to move");
    const Result<VertexMoves> moves = VertexMoves::create(shape->mesh().buffers().numbers, vertices, positions);
    if (!moves) return moves.error();
    if (moves->vertices.empty() || object->is_empty()) return {};

    Stroke at_rest;
    Stroke finished;
    Deformed moved = with_moves(*shape, *moves, at_rest, finished);
    if (!moved) return moved.error();
    if (Result<> set = data_->set_shape(*object, std::move(*moved)); !set) return set;
    at_rest.keep();
    finished.keep();
    return {};
}

Result<> Scene::reset_pose(ObjectId id) {
    Object* const object = find_to_edit(data_, id);
    if (!object) return unknown_object(id);
    const MeshShape* const shape = object->shape->as_mesh();
    Result<> reset = shape ? data_->set_shape(*object, shape->mesh().rest_shape()) : Result<>{};
    if (reset) object->alpha_factor.reset();
    return reset;
}

Result<> Scene::set_placements(std::span<const ObjectId> ids, std::span<const Placement> placements) {
    if (ids.size() != placements.size()) {
        return refuse(ErrorCode::invalid_argument, "ids has ", ids.size(), " elements, but placements has ",
                      placements.size());
    }
    std::vector<Mat4> transforms(ids.size());
    ShapeRollback trial(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object* const object = find_to_edit(data_, ids[i]);
        if (!object) return unknown_object(ids[i], text("ids[", i, "]"));
        const Placement& placement = placements[i];
        transforms[i] = placement.transform;
        if (!std::isfinite(placement.alpha_factor.value_or(0))) {
            return refuse(ErrorCode::not_finite, "placements[", i, "]: alpha_factor is not finite");
        }
        if (placement.palette.empty() && placement.morph_weights.empty()) continue;
        Deformed deformed = deformed_by(*object, [&](const Instance& instance) { return placed(instance, placement); });
        if (!deformed) return refuse(deformed.error().code, "placements[", i, "]: ", deformed.error().message);
        trial.give(*object, std::move(*deformed));
    }
    Result<> moved = data_ ? data_->move(ids, transforms, "placements") : Result<>{};
    if (!moved) return moved;
    trial.keep();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object& object = *find_to_edit(data_, ids[i]);
        object.visible = placements[i].visible.value_or(object.visible);
        if (placements[i].alpha_factor) object.alpha_factor = placements[i].alpha_factor;
    }
    return {};
}

} // namespace pickray
