#include "gltf/asset.hpp"

#include "common/encoding.hpp"
#include "common/numbers.hpp"
#include "common/refusal.hpp"
#include "gltf/container.hpp"

#include <algorithm>
#include <array>

namespace pickray::io::detail::gltf {
namespace {

// Those that are applied, then those that change only how a surface is lit or say nothing of how it is drawn.
// One that ends in an underscore is a family.
constexpr std::array<std::string_view, 29> accepted_extensions{"EXT_mesh_gpu_instancing",
                                                               "EXT_mesh_primitive_restart",
                                                               "EXT_meshopt_compression",
                                                               "KHR_animation_pointer",
                                                               "KHR_draco_mesh_compression",
                                                               "KHR_mesh_primitive_restart",
                                                               "KHR_mesh_quantization",
                                                               "KHR_meshopt_compression",
                                                               "KHR_node_hoverability",
                                                               "KHR_node_selectability",
                                                               "KHR_node_visibility",
                                                               "KHR_texture_transform",
                                                               "KHR_materials_",
                                                               "EXT_materials_",
                                                               "ADOBE_materials_",
                                                               "KHR_lights_",
                                                               "EXT_lights_",
                                                               "KHR_texture_basisu",
                                                               "EXT_texture_",
                                                               "MSFT_texture_dds",
                                                               "MSFT_packing_",
                                                               "KHR_technique_webgl",
                                                               "KHR_techniques_webgl",
                                                               "KHR_xmp",
                                                               "KHR_xmp_json_ld",
                                                               "EXT_mesh_features",
                                                               "EXT_instance_features",
                                                               "EXT_structural_metadata",
                                                               "VRMC_materials_"};

void check_version(const Asset& asset) {
    const Json about = asset["asset"];
    if (!about.is_object() || !about["version"]) {
        // Version 1 could leave it out, and kept its meshes by name.
        if (asset["meshes"].is_object()) refuse_version("1");
        malformed("it is not a glTF file: asset.version is missing");
    }
    const std::string version = about["version"].spelling();
    if (version != "2" && !version.starts_with("2.")) refuse_version(version);

    // A later minor version only adds what may be passed over, unless the file says otherwise here.
    const std::string least = about["minVersion"].spelling();
    if (const std::optional<Number> number = parse_number(least); number && number->value > 2) {
        fail(ErrorCode::unsupported, "it requires glTF version ", in_quotes(least),
             " (asset.minVersion), and only 2.0 is supported");
    }
}

void check_required_extension(const Json& required) {
    const std::string_view name = required.text();
    const auto matches = [name](std::string_view accepted) {
        return accepted.ends_with('_') ? name.starts_with(accepted) : name == accepted;
    };
    if (std::none_of(accepted_extensions.begin(), accepted_extensions.end(), matches)) {
        fail(ErrorCode::unsupported, "it requires the extension ", in_quotes(name), ", which is not supported");
    }
}

} // namespace

bool Asset::declares(std::string_view extension) const {
    bool found = false;
    for (const Json& list : {(*this)["extensionsUsed"], (*this)["extensionsRequired"]}) {
        if (list.is_array())
            each_of(list, [&](const Json& name) { found |= name.is_text() && name.text() == extension; });
    }
    return found;
}

Asset parse_asset(std::string_view bytes, const std::string& encoding) {
    const Container container = open_container(bytes);
    Asset asset{parse_json(container.json, encoding), container.binary_chunk};
    if (!Json(*asset.tree).is_object()) malformed("it is not a glTF file: its JSON is not an object");
    check_version(asset);
    if (const Json required = asset["extensionsRequired"]; required.is_array())
        each_of(required, check_required_extension);
    return asset;
}

} // namespace pickray::io::detail::gltf
