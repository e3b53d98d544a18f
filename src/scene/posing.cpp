#include "math/errors.hpp"
#include "scene/scene_data.hpp"

#include <pickray/scene.hpp>

namespace pickray {
namespace {

using namespace detail;
using Bent = Result<std::unique_ptr<const BentForest>>;

/// What `make(mesh, its pose)` gives for the object.
template <class Make> Bent bent_by(const Object& object, Make&& make) {
    if (!object.mesh)
        return refuse(ErrorCode::invalid_argument, "the object is a shape, which has no vertices to pose");
    const Pose at_rest;
    return make(*object.mesh, object.bent ? object.bent->pose() : at_rest);
}

template <class Make> Result<> bend(const OwnedScene& data, ObjectId id, Make&& make) {
    Object* const object = find(data, id);
    if (!object) return unknown_object(id);
    Bent bent = bent_by(*object, make);
    if (!bent) return bent.error();
    return data->bend(*object, std::move(*bent));
}

Bent posed(const MeshData& mesh, Result<Pose> pose) {
    if (!pose) return pose.error();
    return pose->at_rest() ? nullptr : BentForest::posed(mesh, std::move(*pose));
}

Bent posed(const MeshData& mesh, const Pose& before, const Placement& placement) {
    Result<Pose> pose = placement.palette.empty() ? before : before.with_palette(mesh, placement.palette);
    if (!pose || placement.morph_weights.empty()) return posed(mesh, std::move(pose));
    const std::vector<double> weights(placement.morph_weights.begin(), placement.morph_weights.end());
    return posed(mesh, pose->with_morph_weights(mesh, weights));
}

/// Gives objects new poses, which the tree does not know of yet, and takes them back unless told to keep them.
class TrialPoses {
public:
    explicit TrialPoses(std::size_t most) { earlier_.reserve(most); }
    TrialPoses(const TrialPoses&) = delete;
    TrialPoses& operator=(const TrialPoses&) = delete;

    ~TrialPoses() {
        // Backwards, since an object may come more than once.
        for (; !earlier_.empty(); earlier_.pop_back()) earlier_.back().first->bent.swap(earlier_.back().second);
    }

    void give(Object& object, std::unique_ptr<const BentForest> bent) {
        earlier_.emplace_back(&object, std::exchange(object.bent, std::move(bent)));
    }

    void keep() { earlier_.clear(); }

private:
    std::vector<std::pair<Object*, std::unique_ptr<const BentForest>>> earlier_;
};

} // namespace

Result<> Scene::set_pose(ObjectId id, std::span<const Mat4> palette) {
    return bend(data_, id,
                [&](const MeshData& mesh, const Pose& pose) { return posed(mesh, pose.with_palette(mesh, palette)); });
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const float> weights) {
    return set_morph_weights(id, std::vector<double>(weights.begin(), weights.end()));
}

Result<> Scene::set_morph_weights(ObjectId id, std::span<const double> weights) {
    return bend(data_, id, [&](const MeshData& mesh, const Pose& pose) {
        return posed(mesh, pose.with_morph_weights(mesh, weights));
    });
}

Result<> Scene::set_positions(ObjectId id, const Strided& positions) {
    return bend(data_, id, [&](const MeshData& mesh, const Pose&) { return BentForest::reshaped(mesh, positions); });
}

Result<> Scene::reset_pose(ObjectId id) {
    Object* const object = find(data_, id);
    if (!object) return unknown_object(id);
    Result<> reset = data_->bend(*object, nullptr);
    if (reset) object->alpha_factor.reset();
    return reset;
}

Result<> Scene::set_placements(std::span<const ObjectId> ids, std::span<const Placement> placements) {
    if (ids.size() != placements.size()) {
        return refuse(ErrorCode::invalid_argument, "ids has ", ids.size(), " elements, but placements has ",
                      placements.size());
    }
    std::vector<Mat4> transforms(ids.size());
    TrialPoses trial(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object* const object = find(data_, ids[i]);
        if (!object) return unknown_object(ids[i], text("ids[", i, "]"));
        const Placement& placement = placements[i];
        transforms[i] = placement.transform;
        if (!std::isfinite(placement.alpha_factor.value_or(0))) {
            return refuse(ErrorCode::not_finite, "placements[", i, "]: alpha_factor is not finite");
        }
        if (placement.palette.empty() && placement.morph_weights.empty()) continue;
        Bent bent =
            bent_by(*object, [&](const MeshData& mesh, const Pose& pose) { return posed(mesh, pose, placement); });
        if (!bent) return refuse(bent.error().code, "placements[", i, "]: ", bent.error().message);
        trial.give(*object, std::move(*bent));
    }
    Result<> moved = data_ ? data_->move(ids, transforms, "placements") : Result<>{};
    if (!moved) return moved;
    trial.keep();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object& object = *find(data_, ids[i]);
        object.visible = placements[i].visible.value_or(object.visible);
        if (placements[i].alpha_factor) object.alpha_factor = placements[i].alpha_factor;
    }
    return {};
}

} // namespace pickray
