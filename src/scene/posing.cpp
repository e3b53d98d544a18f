#include "math/errors.hpp"
#include "mesh/pose.hpp"
#include "scene/scene_data.hpp"

#include <pickray/scene.hpp>

#include <utility>

namespace pickray {
namespace {

using namespace detail;
using Deformed = Result<SharedShape>;

/// What `make(mesh, its pose)` gives for the object.
template <class Make> Deformed deformed_by(const Object& object, Make&& make) {
    const MeshShape* const shape = object.shape->as_mesh();
    if (!shape) return refuse(ErrorCode::invalid_argument, "the object is a shape, which has no vertices to pose");
    const Pose at_rest;
    return make(shape->mesh(), shape->pose() ? *shape->pose() : at_rest);
}

template <class Make> Result<> deform(const OwnedScene& data, ObjectId id, Make&& make) {
    Object* const object = find_to_edit(data, id);
    if (!object) return unknown_object(id);
    Deformed deformed = deformed_by(*object, make);
    if (!deformed) return deformed.error();
    return data->set_shape(*object, std::move(*deformed));
}

Deformed posed(const MeshData& mesh, Result<Pose> pose) {
    if (!pose) return pose.error();
    return MeshShape::posed(mesh, std::move(*pose));
}

Deformed posed(const MeshData& mesh, const Pose& before, const Placement& placement) {
    Result<Pose> pose = placement.palette.empty() ? before : before.with_palette(mesh, placement.palette);
    if (!pose || placement.morph_weights.empty()) return posed(mesh, std::move(pose));
    const std::vector<double> weights(placement.morph_weights.begin(), placement.morph_weights.end());
    return posed(mesh, pose->with_morph_weights(mesh, weights));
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
    return deform(data_, id, [&](const MeshData& mesh, const Pose& pose) {
        return posed(mesh, pose.with_palette(mesh, palette));
    });
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    return set_morph_weights(id, std::vector<double>(weights.begin(), weights.end()));
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const double> weights) {
    return deform(data_, id, [&](const MeshData& mesh, const Pose& pose) {
        return posed(mesh, pose.with_morph_weights(mesh, weights));
    });
}

Result<> Scene::set_positions(ObjectId id, const Strided& positions) {
    return deform(data_, id,
                  [&](const MeshData& mesh, const Pose&) { return MeshShape::with_positions(mesh, positions); });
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
        Deformed deformed =
            deformed_by(*object, [&](const MeshData& mesh, const Pose& pose) { return posed(mesh, pose, placement); });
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
