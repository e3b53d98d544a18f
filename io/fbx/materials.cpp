#include "fbx/materials.hpp"

#include "common/base64.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/image.hpp"
#include "common/textures.hpp"
#include "fbx/euler.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace pickray::io::detail::fbx {
namespace {

using Properties = std::span<const std::string_view>;

constexpr std::array<std::string_view, 7> color_properties{"DiffuseColor",
                                                           "Maya|DiffuseTexture",
                                                           "Maya|baseColor",
                                                           "Maya|TEX_color_map",
                                                           "3dsMax|Parameters|base_color_map",
                                                           "3dsMax|main|base_color_map",
                                                           "3dsMax|main|baseColorMap"};

constexpr std::array<std::string_view, 6> opacity_properties{
    "TransparentColor", "TransparencyFactor",           "Maya|FalloffTexture",
    "Maya|opacity",     "3dsMax|Parameters|cutout_map", "3dsMax|main|opacity_map"};

// Of a Texture or a Video, which spell the second one differently.
std::array<std::string_view, 2> file_names(const Object& object) {
    const Record& record = *object.record;
    return {record["RelativeFilename"].text(), record[record["FileName"] ? "FileName" : "Filename"].text()};
}

std::string_view file_name(const Object& object) {
    const auto [relative, absolute] = file_names(object);
    return relative.empty() ? absolute : relative;
}

// A layered texture stands for its first layer.
const Object* texture_on(const Object& material, Properties properties) {
    for (const std::string_view wanted : properties) {
        for (const auto& [input, property] : material.inputs) {
            if (property != wanted) continue;
            for (const Object* texture : input->kind == "Texture" ? std::vector{input} : input->inputs_of("Texture")) {
                if (!file_name(*texture).empty()) return texture;
            }
        }
    }
    return nullptr;
}

// FBX's v runs up from an image's last row.
Sampler sampler_of(const Object& texture) {
    const Record& shift = (*texture.record)["ModelUVTranslation"];
    const Record& size = (*texture.record)["ModelUVScaling"];
    const Vec3 offset =
        texture.sets("Translation") ? texture.vector("Translation") : Vec3{shift.number(0), shift.number(1), 0};
    const Vec3 scale =
        texture.sets("Scaling") ? texture.vector("Scaling") : Vec3{size.number(0, 1), size.number(1, 1), 1};
    const Vec3 turn_pivot = texture.vector("TextureRotationPivot");
    const Vec3 scale_pivot = texture.vector("TextureScalingPivot");
    const Mat4 m = translation(offset + turn_pivot) * euler_matrix(texture.vector("Rotation"), xyz) *
                   translation(scale_pivot - turn_pivot) * scaling(scale) * translation(-scale_pivot);
    const auto wrap = [&](std::string_view property) {
        return texture.number(property) == 1 ? Wrap::clamp : Wrap::repeat;
    };
    return {Sampling::linear,
            wrap("WrapModeU"),
            wrap("WrapModeV"),
            {m(0, 0), m(0, 1), m(0, 3), -m(1, 0), -m(1, 1), 1 - m(1, 3)}};
}

double opacity_of(const Object& material) {
    if (material.property("Opacity")) return material.number("Opacity", 1);
    const Vec3 through = material.vector("TransparentColor") * material.number("TransparencyFactor");
    return 1 - (through.x + through.y + through.z) / 3;
}

} // namespace

Materials::Materials(const Objects& objects, const File& file, const Source& source, std::vector<std::string>& warnings)
    : is_text_(file.is_text), source_(source), warnings_(warnings) {
    // Of several videos that show one file, only one has its content.
    for (const Object* video : objects.of_kind("Video")) {
        const Record& content = (*video->record)["Content"];
        if (content.text().empty()) continue;
        for (const std::string_view name : file_names(*video)) {
            if (!name.empty()) contents_.try_emplace(name, &content);
        }
    }
    const float grey = srgb_to_linear(0.8);
    surfaces_[nullptr].material.color = {grey, grey, grey, 1};
}

const Materials::Surface& Materials::surface(const Object* material) {
    const auto known = surfaces_.find(material);
    return known != surfaces_.end() ? known->second : surfaces_.emplace(material, read(*material)).first->second;
}

const Record* Materials::embedded(const Object& texture) const {
    std::vector<const Object*> holders = texture.inputs_of("Video");
    holders.push_back(&texture);
    for (const Object* holder : holders) {
        for (const std::string_view name : file_names(*holder)) {
            if (const auto found = contents_.find(name); found != contents_.end()) return found->second;
        }
    }
    return nullptr;
}

std::string Materials::embedded_bytes(const Record& content) const {
    std::string joined;
    for (std::size_t i = 0; i < content.values.size(); ++i) joined += content.text(i);
    return is_text_ ? value_of(decode_base64(joined)) : joined;
}

// The first of its two names that leads to a file.
std::string_view Materials::reference(const Object& texture) const {
    for (const std::string_view name : file_names(texture)) {
        if (find_reference(source_.path, name, source_.options.encoding)) return name;
    }
    return file_name(texture);
}

Materials::SharedImage Materials::image(const Object* texture) {
    if (!texture) return nullptr;
    const auto [entry, is_new] = images_.try_emplace(file_name(*texture));
    if (!is_new) return entry->second;
    return entry->second = image_or_warning("image", warnings_, [&] {
               const Record* content = embedded(*texture);
               const std::string file =
                   content ? "" : value_of(read_reference(source_.path, reference(*texture), source_.options.encoding));
               return within(in_quotes(file_name(*texture)), [&] {
                   return value_of(decode_image(content ? embedded_bytes(*content) : file, source_.options.limits));
               });
           });
}

Materials::SharedImage Materials::image(const Object* color, const Object* opacity) {
    const SharedImage mask = image(opacity);
    if (!mask) return nullptr;
    const auto [entry, is_new] = combined_.try_emplace({image(color), mask});
    if (is_new) entry->second = std::make_shared<const Image>(combine_images(entry->first.first.get(), mask.get()));
    return entry->second;
}

Materials::Surface Materials::read(const Object& source) {
    Surface surface;
    Material& material = surface.material;
    material.name = source.name;
    const Object* base = texture_on(source, color_properties);
    const Object* mask = texture_on(source, opacity_properties);
    const bool drawn = source_.options.all_textures;

    // A texture takes the place of the value that it is connected to.
    const Vec3 color =
        base ? Vec3{1, 1, 1} : source.vector("DiffuseColor", {1, 1, 1}) * source.number("DiffuseFactor", 1);
    const double opacity = mask ? 1 : opacity_of(source);
    material.color = {srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z),
                      static_cast<float>(std::clamp(opacity, 0.0, 1.0))};
    if (opacity < blend_cutoff) warnings_.push_back(source.label() + " is wholly transparent, so it cannot be picked");

    material.texture = image(drawn ? base : nullptr, mask);
    const Object* used = material.texture ? mask : base;
    if (material.texture || opacity < 1) material.alpha_mode = AlphaMode::blend;
    if (!material.texture && (drawn || opacity < 1)) material.texture = image(base);
    if (base && !embedded(*base) && !images_.contains(file_name(*base))) {
        const auto file = find_reference(source_.path, reference(*base), source_.options.encoding);
        if (!file) warnings_.push_back(texture_left_out("image: " + file.error().message));
    }
    if (used) {
        material.sampler = sampler_of(*used);
        surface.uv_set = used->text("UVSet");
    }
    return surface;
}

} // namespace pickray::io::detail::fbx
