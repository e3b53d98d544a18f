#include <pickray/io/model.hpp>

#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "model/state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pickray::io {

using detail::in_quotes;
using detail::sentence;

namespace {

Result<> check(const Moment& moment, const detail::ModelState& model) {
    if (!std::isfinite(moment.time)) return Error{ErrorCode::not_finite, "moment.time is not finite"};
    if (moment.animation && *moment.animation >= model.animations.size()) {
        return Error{ErrorCode::out_of_range, sentence("moment.animation is ", *moment.animation,
                                                       ", but the model has ", model.animations.size(), " animations")};
    }
    const std::vector<std::string>& known = model.names.morphs;
    for (const MorphWeight& morph : moment.morphs) {
        if (std::find(known.begin(), known.end(), morph.name) == known.end()) {
            return Error{ErrorCode::out_of_range, "the model has no morph called " + in_quotes(morph.name)};
        }
        if (!(std::abs(morph.weight) <= std::numeric_limits<float>::max())) {
            return Error{ErrorCode::not_finite, "the weight of the morph " + in_quotes(morph.name) + " is not finite"};
        }
    }
    return {};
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
    const std::optional<std::uint32_t> skin = state_->document.nodes[owner.node].skin;
    if (!skin) return {};
    return std::span(state_->joint_names[*skin]).first(owner.mesh.joint_count());
}

std::span<const std::uint32_t> Model::joint_nodes(std::size_t object) const {
    const std::size_t count = joint_names(object).size();
    if (count == 0) return {};
    const detail::Document& document = state_->document;
    return std::span(document.skins[*document.nodes[state_->objects[object].node].skin].joints).first(count);
}

std::span<const Node> Model::nodes() const { return state_->nodes; }
const Axes& Model::axes() const { return state_->document.axes; }

Result<std::vector<Mat4>> Model::node_transforms(const Moment& moment) const {
    if (const Result<> sound = check(moment, *state_); !sound) return sound.error();
    return detail::catching([&] { return detail::node_transforms_at(*state_, moment); });
}

Mat4 Model::instance_transform(std::size_t object) const {
    if (object >= state_->objects.size()) return {};
    const Object& owner = state_->objects[object];
    const std::vector<Mat4>& instances = state_->document.nodes[owner.node].instances;
    return instances.empty() ? Mat4{} : instances[owner.instance];
}

Result<std::vector<Placement>> Model::placements(const Moment& moment) const {
    if (const Result<> sound = check(moment, *state_); !sound) return sound.error();
    return detail::catching([&] { return detail::placements_at(*state_, moment); });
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
        desc.layers = object.selectable ? options.layers : options.unselectable_layers;
        desc.cull = options.cull.value_or(object.geometry->material.double_sided ? Cull::none : Cull::back);
        const Result<ObjectId> id = scene.add(object.mesh, desc);
        if (!id) return take_back(object, id.error());
        ids.push_back(*id);
        const Result<> posed = scene.set_placements({&*id, 1}, {&(*placed)[i], 1});
        if (!posed) return take_back(object, posed.error());
    }
    return ids;
}

} // namespace pickray::io
