#pragma once

#include "common/document.hpp"

#include <pickray/io/model.hpp>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace pickray::io::detail {

struct ModelState {
    std::vector<Object> objects;
    std::vector<Animation> animations;
    std::vector<std::string> warnings;
    Names names;
    std::vector<io::Node> nodes;
    std::vector<std::vector<std::string>> joint_names; ///< For each skin.

    Document document;                        ///< Without its parts, which the objects have taken.
    std::vector<std::uint32_t> parents_first; ///< Every node, after its parent.
    std::vector<bool> can_hide;               ///< For each node, whether it is hidden at rest or in some animation.
    std::set<std::uint32_t> fading_parts;     ///< Those whose alpha some animation changes.
    /// For each object, whether some vertex of a skinned part follows no joint.
    std::vector<bool> partly_unbound;
};

struct Access {
    static Model model(std::shared_ptr<const ModelState> state) { return Model(std::move(state)); }
};

/// One for each node, at a moment whose animation exists.
std::vector<Mat4> node_transforms_at(const ModelState& model, const Moment& moment);

/// One for each object, at a moment whose animation exists. Throws a Refusal if a number in them is not finite.
std::vector<Placement> placements_at(const ModelState& model, const Moment& moment);

} // namespace pickray::io::detail
