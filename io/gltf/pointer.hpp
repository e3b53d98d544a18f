#pragma once

#include "common/document.hpp"
#include "gltf/json.hpp"

#include <optional>
#include <string_view>

namespace pickray::io::detail::gltf {

/// What a JSON pointer of KHR_animation_pointer means for picking.
struct Effect {
    std::optional<Channel::Path> path; ///< If a channel can follow it.
    bool changes_picking = false;      ///< If none can, whether that is a loss.
    std::uint32_t morph_target = 0;
};

/// A pointer such as `/nodes/7/scale`, in its three pieces.
struct Pointer {
    std::string_view list;
    std::optional<std::uint32_t> index;
    std::string_view property; ///< With its leading slash.
};

Pointer split_pointer(std::string_view text);

Effect effect_on_node(std::string_view property);

/// `material` is what was read from `source`.
Effect effect_on_material(std::string_view property, const Json& source, const Material& material);

/// Of a pointer to anything else.
Effect effect_elsewhere(const Pointer& pointer);

} // namespace pickray::io::detail::gltf
