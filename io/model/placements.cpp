#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "model/animation.hpp"
#include "model/state.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pickray::io::detail {
namespace {

// What the channels of an animation change.
struct Changes {
    std::map<std::uint32_t, Trs> transforms;                   ///< By node.
    std::map<std::uint32_t, std::vector<float>> morph_weights; ///< By node.
    std::map<std::uint32_t, bool> visible;                     ///< By node.
    std::map<std::uint32_t, double> alpha;                     ///< By part.
};

template <class T> const T& changed_or(const std::map<std::uint32_t, T>& changes, std::uint32_t key, const T& rest) {
    const auto changed = changes.find(key);
    return changed == changes.end() ? rest : changed->second;
}

Changes changes_at(const std::vector<Node>& nodes, const Clip& clip, double time) {
    Changes changes;
    for (const Channel& channel : clip.channels) {
        const std::vector<double> v = sample(channel, time);
        const auto trs = [&]() -> Trs& {
            return changes.transforms.try_emplace(channel.node, nodes[channel.node].trs).first->second;
        };
        const auto weights = [&]() -> std::vector<float>& {
            return changes.morph_weights.try_emplace(channel.node, nodes[channel.node].morph_weights).first->second;
        };
        switch (channel.path) {
        case Channel::Path::translation: trs().translation = {v[0], v[1], v[2]}; break;
        case Channel::Path::rotation: trs().rotation = {v[0], v[1], v[2], v[3]}; break;
        case Channel::Path::scale: trs().scale = {v[0], v[1], v[2]}; break;
        case Channel::Path::morph_weights:
            weights().assign(v.size(), 0);
            std::transform(v.begin(), v.end(), weights().begin(), [](double w) { return static_cast<float>(w); });
            break;
        case Channel::Path::morph_weight:
            if (channel.morph_target < weights().size()) weights()[channel.morph_target] = static_cast<float>(v[0]);
            break;
        case Channel::Path::visibility: changes.visible[channel.node] = v[0] != 0; break;
        case Channel::Path::alpha:
            for (const std::uint32_t part : channel.parts) changes.alpha[part] = std::clamp(v[0], 0.0, 1.0);
            break;
        }
    }
    return changes;
}

std::vector<NodePose> node_poses(const ModelState& model, const Changes& changes) {
    std::vector<NodePose> poses(model.document.nodes.size());
    for (const std::uint32_t index : model.parents_first) {
        const Node& node = model.document.nodes[index];
        const auto changed = changes.transforms.find(index);
        const Mat4 local = changed != changes.transforms.end() ? to_matrix(changed->second)
                           : node.matrix                       ? *node.matrix
                                                               : to_matrix(node.trs);
        NodePose& pose = poses[index];
        pose.world = node.parent ? poses[*node.parent].world * local : local;
        pose.morph_weights = changed_or(changes.morph_weights, index, node.morph_weights);
        if (model.can_hide[index]) {
            pose.visible = changed_or(changes.visible, index, node.visible) &&
                           (!node.parent || poses[*node.parent].visible.value_or(true));
        }
    }
    return poses;
}

double driven_weight(const MorphDriver& driver, double weight) {
    const std::vector<double>& stops = driver.stops;
    const auto next = std::upper_bound(stops.begin() + 1, stops.end() - 1, weight);
    const auto own = stops.begin() + static_cast<std::ptrdiff_t>(driver.own_stop);
    if (next[0] == next[-1] || (own != next && own != next - 1)) return 0;
    const double t = (weight - next[-1]) / (next[0] - next[-1]);
    return own == next ? t : 1 - t;
}

std::vector<float> target_weights(const Part& part, const std::vector<MorphDriver>* drivers, const NodePose& pose,
                                  const std::vector<MorphWeight>& asked) {
    std::vector<float> weights(part.morph_targets.size());
    for (std::size_t target = 0; target < weights.size(); ++target) {
        const std::size_t source = drivers ? (*drivers)[target].weight : target;
        double weight = source < pose.morph_weights.size() ? pose.morph_weights[source] : 0;
        for (const MorphWeight& morph : asked) {
            if (morph.name == part.morph_names[target]) weight = morph.weight;
        }
        weights[target] = static_cast<float>(drivers ? driven_weight((*drivers)[target], weight) : weight);
    }
    return weights;
}

// The joints alone say where skinned vertices are, so any transform would do if the palette undoes it. This one moves
// to the first joint, which keeps posed coordinates small however far off the skeleton is. It mirrors if the node does,
// because the node's determinant still decides which side is the front. A vertex that follows no joint cannot be
// brought back by the palette, so its mesh is not moved.
void pose_skin(const ModelState& model, std::size_t index, const Skin& skin, const std::vector<NodePose>& poses,
               Placement& placement) {
    const Object& object = model.objects[index];
    const Vec3 anchor = model.partly_unbound[index] ? Vec3{} : transform_point(poses[skin.joints.front()].world, {});
    const Mat4 mirror = scaling({mirrors(poses[object.node].world) ? -1 : 1, 1, 1});
    const Mat4 undo = mirror * translation(-anchor);
    placement.transform = translation(anchor) * mirror;
    placement.palette.resize(object.mesh.joint_count());
    for (std::size_t i = 0; i < placement.palette.size(); ++i) {
        placement.palette[i] = undo * poses[skin.joints[i]].world * skin.inverse_binds[i];
    }
}

template <class Numbers> bool all_finite(const Numbers& numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](auto number) { return std::isfinite(number); });
}

bool is_finite(const Placement& placement) {
    return all_finite(placement.transform.elements) && all_finite(placement.morph_weights) &&
           std::all_of(placement.palette.begin(), placement.palette.end(),
                       [](const Mat4& matrix) { return all_finite(matrix.elements); });
}

Changes changes_at(const Document& document, const Moment& moment) {
    return moment.animation ? changes_at(document.nodes, document.clips[*moment.animation], moment.time) : Changes{};
}

std::vector<NodePose> poses_at(const ModelState& model, const Moment& moment, const Changes& changes) {
    const Document& document = model.document;
    const Clip* clip = moment.animation ? &document.clips[*moment.animation] : nullptr;
    if (clip && clip->evaluator) return clip->evaluator(std::clamp(moment.time, clip->start, clip->end));
    return document.rest.empty() ? node_poses(model, changes) : document.rest;
}

} // namespace

std::vector<Mat4> node_transforms_at(const ModelState& model, const Moment& moment) {
    std::vector<Mat4> transforms;
    transforms.reserve(model.nodes.size());
    for (const NodePose& pose : poses_at(model, moment, changes_at(model.document, moment)))
        transforms.push_back(all_finite(pose.world.elements) ? pose.world : Mat4{});
    return transforms;
}

std::vector<Placement> placements_at(const ModelState& model, const Moment& moment) {
    const Document& document = model.document;
    const Changes changes = changes_at(document, moment);
    const std::vector<NodePose> poses = poses_at(model, moment, changes);

    std::vector<Placement> placements(model.objects.size());
    for (std::size_t i = 0; i < placements.size(); ++i) {
        const Object& object = model.objects[i];
        const Node& node = document.nodes[object.node];
        const NodePose& pose = poses[object.node];
        const std::uint32_t part = node.parts[object.part];
        Placement& placement = placements[i];
        if (node.skin && object.mesh.joint_count() > 0) {
            pose_skin(model, i, document.skins[*node.skin], poses, placement);
            if (!node.instances.empty()) placement.transform = node.instances[object.instance] * placement.transform;
        } else {
            placement.transform = node.instances.empty() ? pose.world : pose.world * node.instances[object.instance];
        }
        const auto drivers = document.morph_drivers.find(part);
        placement.morph_weights =
            target_weights(*object.geometry, drivers == document.morph_drivers.end() ? nullptr : &drivers->second, pose,
                           moment.morphs);
        placement.visible = pose.visible;
        const Material& material = object.geometry->material;
        if (material.alpha_mode != AlphaMode::opaque && model.fading_parts.contains(part)) {
            placement.alpha_factor = changed_or(changes.alpha, part, double{material.color[3]});
        }
        if (!is_finite(placement)) {
            malformed("the transform or pose of node ", object.node, " (", in_quotes(object.name), ") is not finite");
        }
    }
    return placements;
}

} // namespace pickray::io::detail
