#include "gltf/asset.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "gltf/container.hpp"
#include "gltf/schema.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// tinygltf passes over a member of the wrong type and drops a primitive that it cannot read, both silently. It recurses
// without bound into extras, reads every image, and refuses the dataless buffers and accessors of compressed files.
// So it is given only what has been checked against `schema`, and never a buffer or an image.
namespace pickray::io::detail::gltf {
namespace {

using Json = nlohmann::json;

// Those that are applied, then those that change only how a surface is lit or say nothing of how it is drawn.
// One that ends in an underscore is a family.
constexpr std::array<std::string_view, 23> accepted_extensions{"EXT_mesh_gpu_instancing",
                                                               "EXT_meshopt_compression",
                                                               "KHR_draco_mesh_compression",
                                                               "KHR_mesh_quantization",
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

// Where a value stands in the file. It is put into words only for an error.
struct Place {
    const Place* parent = nullptr;
    std::string_view member;
    std::size_t index = 0;

    [[nodiscard]] std::string text() const {
        const std::string before = parent ? parent->text() : "";
        if (member.empty()) return sentence(before, '[', index, ']');
        return sentence(before, parent ? "." : "", member);
    }
};

// Moves what the schema lists out of a file. It recurses no deeper than the schema.
class Checker {
public:
    explicit Checker(const Json& file) {
        for (const auto& [name, value] : file.items()) lengths_["@" + name] = value.is_array() ? value.size() : 0;
    }

    Json object(Json& value, const Json& rule, const Place* place) const {
        Json kept = Json::object();
        for (const auto& [key, member_rule] : rule.items()) {
            if (key == "*") return any_members(value, member_rule, place);
            const bool required = key.ends_with('!');
            const std::string name = key.substr(0, key.size() - (required ? 1 : 0));
            const Place here{place, name};
            const auto found = value.find(name);
            if (found != value.end() && (required || !stands_for_none(*found, member_rule))) {
                kept[name] = check(*found, member_rule, here);
            } else if (required) {
                malformed(here.text(), " is missing");
            }
        }
        return kept;
    }

private:
    // Exporters write these for what they have not got.
    static bool stands_for_none(const Json& value, const Json& rule) {
        return value.is_null() || (value.is_array() && value.empty()) || (value == -1 && rule != "number");
    }

    Json any_members(Json& value, const Json& rule, const Place* place) const {
        Json kept = Json::object();
        for (const auto& [name, member] : value.items()) {
            const std::string shown = in_quotes(name);
            if (!stands_for_none(member, rule)) kept[name] = check(member, rule, {place, shown});
        }
        return kept;
    }

    Json check(Json& value, const Json& rule, const Place& place) const {
        if (rule.is_string()) return leaf(value, rule.get_ref<const std::string&>(), place);
        if (rule.is_object()) {
            if (!value.is_object()) malformed(place.text(), " must be an object");
            return object(value, rule, &place);
        }
        if (!value.is_array()) malformed(place.text(), " must be an array");
        if (rule.size() > 1 && rule[1] != value.size()) {
            malformed(place.text(), " has ", value.size(), " elements, not ", rule[1].get<int>());
        }
        Json kept = Json::array();
        for (std::size_t i = 0; i < value.size(); ++i) kept.push_back(check(value[i], rule[0], {&place, {}, i}));
        return kept;
    }

    static std::uint64_t whole_number(const Json& value, std::uint64_t largest, const Place& place) {
        const double number = value.is_number() ? value.get<double>() : -1;
        if (number < 0 || number != std::floor(number)) malformed(place.text(), " must be a whole number, 0 or more");
        if (number > static_cast<double>(largest)) malformed(place.text(), " is too large (", number, ")");
        return static_cast<std::uint64_t>(number);
    }

    static Json choice(Json& value, const std::string& choices, const Place& place) {
        const bool of_numbers = choices[0] <= '9';
        if (of_numbers) value = whole_number(value, std::numeric_limits<int>::max(), place);
        if (!of_numbers && !value.is_string()) malformed(place.text(), " must be a string");
        const std::string given = of_numbers ? value.dump() : value.get<std::string>();
        if (given.find('|') != std::string::npos ||
            ('|' + choices + '|').find('|' + given + '|') == std::string::npos) {
            malformed(place.text(), " is ", in_quotes(given), ", not one of ", choices);
        }
        return std::move(value);
    }

    Json leaf(Json& value, const std::string& rule, const Place& place) const {
        if (rule == "text" || rule == "flag" || rule == "number") {
            if (rule == "text" && !value.is_string()) malformed(place.text(), " must be a string");
            if (rule == "flag" && !value.is_boolean()) malformed(place.text(), " must be true or false");
            if (rule == "number" && !value.is_number()) malformed(place.text(), " must be a number");
            return rule == "number" ? Json(value.get<double>()) : std::move(value);
        }
        if (rule.starts_with('=')) return choice(value, rule.substr(1), place);
        if (rule == "size") return whole_number(value, std::numeric_limits<std::size_t>::max() / 2, place);

        const std::uint64_t number = whole_number(value, std::numeric_limits<int>::max(), place);
        if (rule == "stride" && (number > 252 || number % 4 != 0)) {
            malformed(place.text(), " is ", number, ", not a multiple of 4 up to 252");
        }
        if (rule.starts_with('@')) {
            const auto found = lengths_.find(rule);
            const std::size_t length = found == lengths_.end() ? 0 : found->second;
            if (number >= length) {
                malformed(place.text(), " is ", number, ", which is out of range: the file has ", length, ' ',
                          rule.substr(1));
            }
        }
        return number;
    }

    std::map<std::string, std::size_t> lengths_;
};

// A member, or null if `value` is null, not an object, or lacks it.
Json* member(Json* value, const char* name) { return value && value->contains(name) ? &(*value)[name] : nullptr; }

template <class Visit> void for_each(Json& owner, const char* list, Visit visit) {
    Json* elements = member(&owner, list);
    if (!elements || !elements->is_array()) return;
    for (Json& each : *elements) visit(each);
}

Json parse_json(const std::string& text) {
    try {
        Json file = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
        if (!file.is_object()) malformed("it is not a glTF file: its JSON is not an object");
        return file;
    } catch (const Json::exception& exception) {
        // The library's message starts with its own code, and may end with a whole data URI.
        std::string_view cause = exception.what();
        cause.remove_prefix(cause.find("] ") + 2);
        cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
        const auto* syntax = dynamic_cast<const Json::parse_error*>(&exception);
        const bool at_end = syntax && syntax->byte > text.size();
        malformed(at_end ? "the file is truncated: JSON " : "it is not valid JSON: ", to_utf8(cause));
    }
}

void check_version(Json& file) {
    const Json* version = member(member(&file, "asset"), "version");
    if (!version || !version->is_primitive()) {
        // Version 1 could leave it out, and kept its meshes by name.
        if (const Json* meshes = member(&file, "meshes"); meshes && meshes->is_object()) refuse_version("1");
        malformed("it is not a glTF file: asset.version is missing");
    }
    const std::string text = version->is_string() ? version->get<std::string>() : version->dump();
    if (text != "2" && !text.starts_with("2.")) refuse_version(text);
}

void check_required_extensions(Json& file) {
    for_each(file, "extensionsRequired", [](const Json& required) {
        if (!required.is_string()) malformed("extensionsRequired must hold strings");
        const auto& name = required.get_ref<const std::string&>();
        const auto matches = [&name](std::string_view accepted) {
            return accepted.ends_with('_') ? name.starts_with(accepted) : name == accepted;
        };
        if (std::none_of(accepted_extensions.begin(), accepted_extensions.end(), matches)) {
            fail(ErrorCode::unsupported, "it requires the extension ", in_quotes(name), ", which is not supported");
        }
    });
}

// A specular-glossiness material keeps its alpha in the diffuse colour, which then stands for the base colour.
void adopt_diffuse_colors(Json& file) {
    for_each(file, "materials", [](Json& material) {
        Json* glossy = member(member(&material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
        if (!glossy) return;
        Json base = Json::object();
        if (Json* factor = member(glossy, "diffuseFactor")) base["baseColorFactor"] = std::move(*factor);
        if (Json* texture = member(glossy, "diffuseTexture")) base["baseColorTexture"] = std::move(*texture);
        material["pbrMetallicRoughness"] = std::move(base);
    });
}

void take_sources(Json& file, Asset& asset) {
    const auto take_uri = [](Json& owner) {
        Json* uri = member(&owner, "uri");
        return uri ? std::move(uri->get_ref<std::string&>()) : std::string();
    };
    for_each(file, "buffers", [&](Json& buffer) {
        asset.buffers.push_back({take_uri(buffer), buffer["byteLength"].get<std::size_t>()});
    });
    for_each(file, "images", [&](Json& image) {
        asset.images.push_back({take_uri(image), image.value("bufferView", -1)});
    });
    file.erase("buffers");
    file.erase("images");
}

void move_indices_to_attributes(Json& file) {
    for_each(file, "meshes", [](Json& mesh) {
        for_each(mesh, "primitives", [](Json& primitive) {
            Json& attributes = *primitive.emplace("attributes", Json::object()).first;
            attributes.erase(indices_attribute);
            if (const Json* indices = member(&primitive, "indices")) attributes[indices_attribute] = *indices;
            primitive.erase("indices");
        });
    });
}

void warn_of_other_channels(Json& file, Asset& asset) {
    std::size_t index = 0;
    for_each(file, "animations", [&](Json& animation) {
        for_each(animation, "channels", [&](Json& channel) {
            if (channel["target"].contains("node")) return;
            asset.warnings.push_back(sentence("channels of animation ", index, " that name no node are left out"));
        });
        ++index;
    });
}

} // namespace

Asset parse_asset(std::string_view bytes) {
    Asset asset;
    Json file;
    {
        const Container container = open_container(bytes);
        asset.binary_chunk = container.binary_chunk;
        file = parse_json(container.json);
    }
    check_version(file);
    check_required_extensions(file);
    if (member(member(&file, "extensions"), "CESIUM_RTC")) {
        asset.warnings.emplace_back("the offset of CESIUM_RTC is left out, so positions are relative to it");
    }
    adopt_diffuse_colors(file);
    file = Checker(file).object(file, Json::parse(schema), nullptr);
    take_sources(file, asset);
    move_indices_to_attributes(file);
    warn_of_other_channels(file, asset);
    file["asset"]["version"] = "2.0";

    const std::string checked = file.dump();
    file = nullptr;
    if (checked.size() > std::numeric_limits<unsigned>::max()) fail(ErrorCode::unsupported, "its JSON exceeds 4 GB");
    std::string error;
    std::string warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&asset.model, &error, &warning, checked.data(),
                                                  static_cast<unsigned>(checked.size()), "")) {
        // It catches every exception of its JSON parser, and the JSON is known to be valid.
        if (error == std::bad_alloc().what()) throw std::bad_alloc();
        malformed(error.substr(0, error.find('\n')));
    }
    return asset;
}

} // namespace pickray::io::detail::gltf
