#include "fbx/rig.hpp"

#include <span>

namespace pickray::io::detail::fbx {
namespace {

Vec3 scaled_by(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

struct LocalTransform {
    Vec3 offset;
    Mat4 turn;
    Vec3 scale;
};

// FBX multiplies T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1. The pivots and offsets all go into the translation.
LocalTransform local_transform(const Rig::Model& model, std::span<const Vec3> values) {
    Mat4 turn = euler_matrix(values[local_rotation], model.rotation_space.value_or(xyz));
    if (model.rotation_space) {
        turn = euler_matrix(values[pre_rotation], xyz) * turn * turned_back(euler_matrix(values[post_rotation], xyz));
    }
    const Vec3 scale = values[local_scaling];
    const Vec3 scaled_origin = values[scaling_offset] + values[scaling_pivot] - scaled_by(values[scaling_pivot], scale);
    const Vec3 turned_origin = transform_direction(turn, scaled_origin - values[rotation_pivot]);
    return {values[local_translation] + values[rotation_offset] + values[rotation_pivot] + turned_origin, turn, scale};
}

// A model in world space is `unscaled` after `scale`, kept apart for the children that do not take it whole.
struct WorldTransform {
    Mat4 unscaled;
    Vec3 scale{1, 1, 1};
    Vec3 inherited_scale{1, 1, 1}; ///< The part of `scale` that is not the model's own.

    [[nodiscard]] Mat4 matrix() const { return unscaled * scaling(scale); }
};

WorldTransform world_transform(const WorldTransform& parent, Rig::Inheritance inheritance,
                               const LocalTransform& local) {
    if (inheritance == Rig::Inheritance::whole) {
        return {parent.matrix() * translation(local.offset) * local.turn, local.scale};
    }
    const Vec3 inherited = inheritance == Rig::Inheritance::by_axis ? parent.scale : parent.inherited_scale;
    return {parent.unscaled * translation(scaled_by(local.offset, parent.scale)) * local.turn,
            scaled_by(local.scale, inherited), inherited};
}

} // namespace

Mat4 geometric_transform(const Object& model) {
    return translation(model.vector("GeometricTranslation")) * euler_matrix(model.vector("GeometricRotation"), xyz) *
           scaling(model.vector("GeometricScaling", {1, 1, 1}));
}

std::size_t Rig::add_slot(Vec3 rest) {
    rest_.push_back(rest);
    can_be_zero_.push_back(rest.x <= 0);
    return rest_.size() - 1;
}

std::size_t Rig::add_model(const Object& model, std::optional<std::size_t> parent) {
    Model added{parent, rest_.size()};
    const double inheritance = model.number("InheritType", 1);
    if (inheritance == 0) added.inheritance = Inheritance::by_axis;
    if (inheritance == 2) added.inheritance = Inheritance::none;
    added.inherits_visibility = model.number("Visibility Inheritance", 1) != 0;
    if (model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly") == 0) {
        added.rotation_space = euler_order(model.number("RotationOrder"));
    }
    models_.push_back(added);
    for (std::size_t property = 0; property < property_count; ++property) {
        const bool rests_at_one = property == local_scaling || property == visibility;
        add_slot(model.vector(property_names[property], rests_at_one ? Vec3{1, 1, 1} : Vec3{}));
    }
    return added.first_slot;
}

std::size_t Rig::add_blend_weight(const Address& weight) {
    const auto [owner, property] = weight;
    // Blender writes the weight as a record, and not as a property.
    const double recorded = (*owner->record)[property].number();
    return add_slot({owner->sets(property) ? owner->number(property) : recorded, 0, 0});
}

std::vector<NodePose> Rig::pose(const Values& values) const {
    std::vector<WorldTransform> worlds(models_.size());
    std::vector<std::optional<bool>> visible(models_.size());
    for (std::size_t i = 0; i < models_.size(); ++i) {
        const Model& model = models_[i];
        const std::span<const Vec3> own = std::span(values).subspan(model.first_slot, property_count);
        worlds[i] = world_transform(model.parent ? worlds[*model.parent] : WorldTransform{}, model.inheritance,
                                    local_transform(model, own));
        if (model.parent && model.inherits_visibility) visible[i] = visible[*model.parent];
        if (can_be_zero_[model.first_slot + visibility])
            visible[i] = visible[i].value_or(true) && own[visibility].x > 0;
    }
    std::vector<NodePose> poses;
    poses.reserve(nodes_.size());
    for (const Follower& node : nodes_) {
        NodePose& pose = poses.emplace_back(NodePose{worlds[node.model].matrix(), visible[node.model]});
        for (const std::size_t slot : node.weight_slots) {
            pose.morph_weights.push_back(static_cast<float>(values[slot].x / 100));
        }
    }
    return poses;
}

} // namespace pickray::io::detail::fbx
