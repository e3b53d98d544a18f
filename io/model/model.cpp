#include <pickray/io/model.hpp>

#include "common/refusal.hpp"
#include "model/state.hpp"

#include <cmath>

namespace pickray::io {

using detail::sentence;

namespace {

Result<> bend(Scene& scene, ObjectId id, const Placement& placement) {
    if (!placement.palette.empty()) {
        if (Result<> posed = scene.set_pose(id, placement.palette); !posed) return posed;
    }
    if (placement.morph_weights.empty()) return {};
    return scene.set_morph_weights(id, std::span<const float>(placement.morph_weights));
}

} // namespace

Model::Model(std::shared_ptr<const detail::ModelState> state) : state_(std::move(state)) {}

std::span<const Object> Model::objects() const { return state_->objects; }
std::span<const Animation> Model::animations() const { return state_->animations; }
std::span<const std::string> Model::warnings() const { return state_->warnings; }
const Names& Model::names() const { return state_->names; }

std::span<const std::string> Model::joint_names(std::size_t object) const {
    if (object >= state_->objects.size()) return {};
    const Object& owner = state_->objects[object];
    const std::optional<std::uint32_t> skin = state_->nodes[owner.node].skin;
    if (!skin) return {};
    return std::span(state_->joint_names[*skin]).first(owner.mesh.joint_count());
}

Result<std::vector<Placement>> Model::placements(const Moment& moment) const {
    if (!std::isfinite(moment.time)) return Error{ErrorCode::not_finite, "moment.time is not finite"};
    if (moment.animation && *moment.animation >= state_->clips.size()) {
        return Error{ErrorCode::out_of_range, sentence("moment.animation is ", *moment.animation,
                                                       ", but the model has ", state_->clips.size(), " animations")};
    }
    const detail::Clip* clip = moment.animation ? &state_->clips[*moment.animation] : nullptr;
    return detail::catching([&] { return detail::placements_at(*state_, clip, moment.time); });
}

Result<std::vector<ObjectId>> Model::add_to(Scene& scene, const AddOptions& options) const {
    const Result<std::vector<Placement>> placed = placements(options.moment);
    if (!placed) return placed.error();

    std::vector<ObjectId> ids;
    ids.reserve(placed->size());
    const auto take_back = [&](const Object& object, const Error& error) {
        for (const ObjectId id : ids) *scene.remove(id);
        return Error{error.code, sentence("node ", object.node, ": ", error.message)};
    };
    for (std::size_t i = 0; i < placed->size(); ++i) {
        const Object& object = state_->objects[i];
        ObjectDesc desc;
        desc.transform = (*placed)[i].transform;
        desc.user_data = options.first_user_data + i;
        desc.layers = options.layers;
        desc.cull = options.cull.value_or(object.geometry->material.double_sided ? Cull::none : Cull::back);
        const Result<ObjectId> id = scene.add(object.mesh, desc);
        if (!id) return take_back(object, id.error());
        ids.push_back(*id);
        if (const Result<> bent = bend(scene, *id, (*placed)[i]); !bent) return take_back(object, bent.error());
    }
    return ids;
}

} // namespace pickray::io
