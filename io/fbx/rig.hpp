#pragma once

#include "common/document.hpp"
#include "fbx/euler.hpp"
#include "fbx/objects.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace pickray::io::detail::fbx {

/// The properties of a model that place it, any of which may be animated.
enum Property : std::size_t {
    local_translation,
    local_rotation,
    local_scaling,
    rotation_offset,
    rotation_pivot,
    pre_rotation,
    post_rotation,
    scaling_offset,
    scaling_pivot,
    visibility,
    property_count,
};

inline constexpr std::array<std::string_view, property_count> property_names{
    "Lcl Translation", "Lcl Rotation", "Lcl Scaling",   "RotationOffset", "RotationPivot",
    "PreRotation",     "PostRotation", "ScalingOffset", "ScalingPivot",   "Visibility"};

/// A property of an object.
using Address = std::pair<const Object*, std::string_view>;

/// What is drawn at a model is moved by this as well, but its children are not.
Mat4 geometric_transform(const Object& model);

/// The models and blend shape channels of a scene, which give its pose from the values of their properties. It keeps
/// nothing of the file.
class Rig {
public:
    /// Every property that can be animated has a slot. A single number is in x.
    using Values = std::vector<Vec3>;

    /// Gives the first of its slots, one for each `Property`. `parent` is a position among the models before it.
    std::size_t add_model(const Object& model, std::optional<std::size_t> parent);
    /// Gives the slot for a blend shape's weight, which is in per cent.
    std::size_t add_blend_weight(const Address& weight);

    /// Makes the document's next node follow a model.
    void add_node(std::size_t model) { nodes_.push_back({model}); }
    /// Gives a node its next morph weight, from a channel's slot.
    void add_morph_weight(std::uint32_t node, std::size_t slot) { nodes_[node].weight_slots.push_back(slot); }
    /// Notes that an animation sets a slot to zero, which hides a model if that is its visibility.
    void allow_zero(std::size_t slot) { can_be_zero_[slot] = true; }

    [[nodiscard]] std::size_t model_count() const { return models_.size(); }
    [[nodiscard]] const Values& rest() const { return rest_; }
    /// One for each of the document's nodes.
    [[nodiscard]] std::vector<NodePose> pose(const Values& values) const;

    /// How a model takes its parent's scale.
    enum class Inheritance {
        whole,   ///< As matrices multiply, which may shear it.
        by_axis, ///< Along its own axes.
        none,    ///< Only its position is scaled: Maya's "segment scale compensate".
    };

    struct Model {
        std::optional<std::size_t> parent;
        std::size_t first_slot = 0;
        Inheritance inheritance = Inheritance::whole;
        bool inherits_visibility = true;
        /// Left out, the order is xyz, and the turns before and after do not count.
        std::optional<EulerOrder> rotation_space;
    };

private:
    struct Follower {
        std::size_t model = 0;
        std::vector<std::size_t> weight_slots;
    };

    std::size_t add_slot(Vec3 rest);

    std::vector<Model> models_;
    std::vector<Follower> nodes_;
    Values rest_;
    std::vector<bool> can_be_zero_;
};

/// The slot of each blend shape's weight and, without a property, the first of each model. A model that hangs on
/// several parents has several.
using Slots = std::multimap<Address, std::size_t>;

} // namespace pickray::io::detail::fbx
