#include "gltf/pointer.hpp"

#include "gltf/materials.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>

namespace pickray::io::detail::gltf {
namespace {

// Takes the first step off a pointer, and gives it without its slash.
std::string_view take_step(std::string_view& pointer) {
    if (pointer.starts_with('/')) pointer.remove_prefix(1);
    const std::string_view step = pointer.substr(0, pointer.find('/'));
    pointer.remove_prefix(step.size());
    return step;
}

std::optional<std::uint32_t> index_in(std::string_view step) {
    std::uint32_t index = 0;
    const char* end = step.data() + step.size();
    const auto [stop, failure] = std::from_chars(step.data(), end, index);
    return failure == std::errc() && stop == end ? std::optional(index) : std::nullopt;
}

Effect lost_if(bool changes_picking) { return {std::nullopt, changes_picking}; }

} // namespace

Pointer split_pointer(std::string_view text) {
    const std::string_view list = take_step(text);
    const std::optional<std::uint32_t> index = index_in(take_step(text));
    return {list, index, text};
}

Effect effect_on_node(std::string_view property) {
    if (property == "/translation") return {Channel::Path::translation};
    if (property == "/rotation") return {Channel::Path::rotation};
    if (property == "/scale") return {Channel::Path::scale};
    if (property == "/weights") return {Channel::Path::morph_weights};
    if (property == "/extensions/KHR_node_visibility/visible") return {Channel::Path::visibility};

    const std::string_view member = take_step(property);
    if (member == "weights" && !property.empty()) {
        if (const auto target = index_in(property.substr(1))) return {Channel::Path::morph_weight, false, *target};
    }
    if (member == "extensions") {
        return lost_if(property.starts_with("/KHR_node_") || property.starts_with("/EXT_mesh_gpu_instancing"));
    }
    return lost_if(member != "extras" && member != "camera" && member != "name");
}

Effect effect_on_material(std::string_view property, const Json& source, const Material& material) {
    if (property == "/doubleSided" || property == "/alphaMode") return lost_if(true);
    if (material.alpha_mode == AlphaMode::opaque) return {};
    if (property == "/alphaCutoff") return lost_if(material.alpha_mode == AlphaMode::mask);
    const BaseColor base = base_color_of(source);
    if (property.starts_with(base.texture_pointer)) return lost_if(material.texture != nullptr);
    if (!property.starts_with(base.factor_pointer)) return {};
    property.remove_prefix(base.factor_pointer.size());
    return property.empty() || property == "/3" ? Effect{Channel::Path::alpha} : Effect{};
}

Effect effect_elsewhere(const Pointer& pointer) {
    constexpr std::array<std::string_view, 7> lists{"accessors", "meshes", "nodes",   "scene",
                                                    "scenes",    "skins",  "textures"};
    return lost_if(std::find(lists.begin(), lists.end(), pointer.list) != lists.end() &&
                   !pointer.property.starts_with("/extras"));
}

} // namespace pickray::io::detail::gltf
