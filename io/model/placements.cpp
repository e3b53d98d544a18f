#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "model/animation.hpp"
#include "model/state.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace pickray::io::detail {
namespace {

// What an animation changes, by node.
struct Changes {
    std::map<std::uint32_t, Trs> transforms;
    std::map<std::uint32_t, std::vector<float>> morph_weights;
};

Changes changes_at(const ModelState& model, const Clip& clip, double time) {
    Changes changes;
    for (const Channel& channel : clip.channels) {
        const std::vector<double> v = sample(channel, time);
        if (channel.path == Channel::Path::morph_weights) {
            std::vector<float>& weights = changes.morph_weights[channel.node];
            weights.resize(v.size());
            std::transform(v.begin(), v.end(), weights.begin(), [](double w) { return static_cast<float>(w); });
            continue;
        }
        Trs& trs = changes.transforms.try_emplace(channel.node, model.nodes[channel.node].trs).first->second;
        if (channel.path == Channel::Path::rotation) {
            trs.rotation = {v[0], v[1], v[2], v[3]};
        } else {
            (channel.path == Channel::Path::scale ? trs.scale : trs.translation) = {v[0], v[1], v[2]};
        }
    }
    return changes;
}

std::vector<Mat4> world_transforms(const ModelState& model, const Changes& changes) {
    std::vector<Mat4> worlds(model.nodes.size());
    for (const std::uint32_t index : model.parents_first) {
        const Node& node = model.nodes[index];
        const auto changed = changes.transforms.find(index);
        const Mat4 local = changed != changes.transforms.end() ? to_matrix(changed->second)
                           : node.matrix                       ? *node.matrix
                                                               : to_matrix(node.trs);
        worlds[index] = node.parent ? worlds[*node.parent] * local : local;
    }
    return worlds;
}

// The joints alone say where skinned vertices are, so any transform would do if the palette undoes it. This one moves
// to the first joint, which keeps posed coordinates small however far off the skeleton is. It mirrors if the node does,
// because the node's determinant still decides which side is the front. A vertex that follows no joint cannot be
// brought back by the palette, so its mesh is not moved.
void pose_skin(const ModelState& model, std::size_t index, const Skin& skin, const std::vector<Mat4>& worlds,
               Placement& placement) {
    const Object& object = model.objects[index];
    const Vec3 anchor = model.partly_unbound[index] ? Vec3{} : transform_point(worlds[skin.joints.front()], {});
    const Mat4 mirror = scaling({mirrors(worlds[object.node]) ? -1 : 1, 1, 1});
    const Mat4 undo = mirror * translation(-anchor);
    placement.transform = translation(anchor) * mirror;
    placement.palette.resize(object.mesh.joint_count());
    for (std::size_t i = 0; i < placement.palette.size(); ++i) {
        placement.palette[i] = undo * worlds[skin.joints[i]] * skin.inverse_binds[i];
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

} // namespace

std::vector<Placement> placements_at(const ModelState& model, const Clip* clip, double time) {
    const Changes changes = clip ? changes_at(model, *clip, time) : Changes{};
    const std::vector<Mat4> worlds = world_transforms(model, changes);

    std::vector<Placement> placements(model.objects.size());
    for (std::size_t i = 0; i < placements.size(); ++i) {
        const Object& object = model.objects[i];
        const Node& node = model.nodes[object.node];
        Placement& placement = placements[i];
        if (node.skin && object.mesh.joint_count() > 0) {
            pose_skin(model, i, model.skins[*node.skin], worlds, placement);
            if (!node.instances.empty()) placement.transform = node.instances[object.instance] * placement.transform;
        } else {
            placement.transform = worlds[object.node];
            if (!node.instances.empty()) placement.transform = placement.transform * node.instances[object.instance];
        }
        if (const std::size_t targets = object.mesh.morph_target_count(); targets > 0) {
            const auto changed = changes.morph_weights.find(object.node);
            placement.morph_weights = changed == changes.morph_weights.end() ? node.morph_weights : changed->second;
            placement.morph_weights.resize(targets);
        }
        if (!is_finite(placement)) {
            malformed("the transform or pose of node ", object.node, " (", in_quotes(object.name), ") is not finite");
        }
    }
    return placements;
}

} // namespace pickray::io::detail
