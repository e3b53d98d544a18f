#include "gltf/materials.hpp"

#include "common/files.hpp"
#include "common/image.hpp"
#include "common/textures.hpp"
#include "gltf/uri.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail::gltf {
namespace {

// OpenGL's numbers.
constexpr std::uint32_t gl_nearest = 9728;
constexpr std::uint32_t gl_clamp_to_edge = 33071;
constexpr std::uint32_t gl_mirrored_repeat = 33648;

Wrap wrap_of(const Json& mode) {
    if (mode.whole(0) == gl_clamp_to_edge) return Wrap::clamp;
    return mode.whole(0) == gl_mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Sampler sampler_of(const Json& source) {
    return {source["magFilter"].whole(0) == gl_nearest ? Sampling::nearest : Sampling::linear, wrap_of(source["wrapS"]),
            wrap_of(source["wrapT"])};
}

// A number that counts for picking only if the material can cut something out.
double alpha_number(const Json& value, double fallback, const Material& material) {
    if (material.alpha_mode == AlphaMode::opaque) return value.lenient_number(fallback);
    return value.number(fallback);
}

void read_color(const Json& factor, Material& material) {
    if (!factor) return;
    if (factor.size() != 3) factor.expect_size(4);
    for (std::size_t i = 0; i < factor.size(); ++i) {
        const double channel = i < 3 ? factor.at(i).lenient_number(1) : alpha_number(factor.at(i), 1, material);
        material.color[i] = static_cast<float>(std::clamp(channel, 0.0, 1.0));
    }
}

// Scales, turns, then moves. The turn is anticlockwise in the picture, where v points down.
void apply_transform(const Json& transform, Surface& surface) {
    const auto pair = [&](const char* name, double fallback) {
        const Json value = transform[name];
        if (value) value.expect_size(2);
        return Vec2{alpha_number(value.at(0), fallback, surface.material),
                    alpha_number(value.at(1), fallback, surface.material)};
    };
    const Vec2 offset = pair("offset", 0);
    const Vec2 scale = pair("scale", 1);
    const double angle = alpha_number(transform["rotation"], 0, surface.material);
    surface.material.sampler.transform = {std::cos(angle) * scale.x,  std::sin(angle) * scale.y, offset.x,
                                          -std::sin(angle) * scale.x, std::cos(angle) * scale.y, offset.y};
    surface.texcoord_set = transform["texCoord"].whole(surface.texcoord_set);
}

} // namespace

BaseColor base_color_of(const Json& material) {
    if (const Json glossy = material.extension("KHR_materials_pbrSpecularGlossiness")) {
        return {glossy["diffuseFactor"], glossy["diffuseTexture"],
                "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor",
                "/extensions/KHR_materials_pbrSpecularGlossiness/diffuseTexture"};
    }
    const Json metallic = material["pbrMetallicRoughness"];
    return {metallic["baseColorFactor"], metallic["baseColorTexture"], "/pbrMetallicRoughness/baseColorFactor",
            "/pbrMetallicRoughness/baseColorTexture"};
}

Image Materials::decode(std::string_view bytes) {
    const Limits& limits = source_->options.limits;
    buffers_->budget().expand_image(value_of(count_pixels(bytes, limits)));
    return value_of(decode_image(bytes, limits));
}

const Materials::Lookup& Materials::look_up(const Json& image, bool needed) {
    const auto [entry, is_new] = lookups_.try_emplace({image.index(), needed});
    Lookup& lookup = entry->second;
    if (!is_new) return lookup;
    const std::string name = sentence("image ", image.index());
    const std::string_view uri = image["uri"].text();
    if (!needed) {
        if (uri.empty() || is_data_uri(uri)) return lookup;
        const auto file = find_reference(source_->path, reference_of(*source_, uri), source_->options.encoding);
        if (!file) lookup.warnings.push_back(texture_left_out(name + ": " + file.error().message));
    } else if (const Json view = image["bufferView"].may_refer_to("bufferViews")) {
        lookup.image = image_or_warning(name, lookup.warnings, [&] { return decode(buffers_->bytes_of(view)); });
    } else {
        std::shared_ptr<const Image>& decoded = by_uri_[uri];
        if (!decoded) {
            decoded = image_or_warning(name, lookup.warnings, [&] {
                if (uri.empty()) malformed("it has neither a URI nor a buffer view");
                return decode(buffers_->read_uri(uri));
            });
        }
        lookup.image = decoded;
    }
    return lookup;
}

// The WebP image is the one that is drawn, and the plain one its fallback.
std::shared_ptr<const Image> Materials::image_of(const Json& texture, bool needed) {
    const Lookup* failed = nullptr;
    for (const Json& source : {texture.extension("EXT_texture_webp")["source"], texture["source"]}) {
        if (!source || source.whole() >= (*asset_)["images"].size()) continue;
        const Lookup& lookup = look_up(source.refers_to("images"), needed);
        if (lookup.warnings.empty()) return lookup.image;
        failed = &lookup;
    }
    if (failed) {
        warnings_->push_back(failed->warnings.front());
    } else if (needed) {
        warnings_->push_back(
            texture_left_out(sentence("texture ", texture.index(), " has no PNG, JPEG or WebP image")));
    }
    return nullptr;
}

Surface Materials::read_surface(const Json& source) {
    constexpr std::array<AlphaMode, 3> modes{AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend};
    Surface surface;
    Material& material = surface.material;
    material.name = source["name"].spelling();
    material.double_sided = source["doubleSided"].flag(false);
    material.alpha_mode = modes[source["alphaMode"].choice({"OPAQUE", "MASK", "BLEND"})];
    const BaseColor base = base_color_of(source);
    read_color(base.factor, material);
    // An alpha that equals the cut-off is kept, be it a factor that is now a float, or a texel's fraction of 255.
    const Json given = source["alphaCutoff"];
    const double cutoff =
        std::clamp(material.alpha_mode == AlphaMode::mask ? given.number(0.5) : given.lenient_number(0.5), 0.0, 2.0);
    material.alpha_cutoff = std::min<double>(cutoff, static_cast<float>(cutoff));

    if (!base.texture["index"]) return surface;
    const Json texture = (*asset_)["textures"].at(base.texture["index"].whole());
    surface.texcoord_set = base.texture["texCoord"].whole(0);
    if (const Json sampler = texture["sampler"].may_refer_to("samplers")) material.sampler = sampler_of(sampler);
    if (const Json transform = base.texture.extension("KHR_texture_transform")) apply_transform(transform, surface);
    material.texture = image_of(texture, source_->options.all_textures || material.alpha_mode != AlphaMode::opaque);
    return surface;
}

const Surface& Materials::read(const Json& material) {
    if (!material) return default_;
    auto entry = surfaces_.find(material.index());
    if (entry == surfaces_.end()) entry = surfaces_.emplace(material.index(), read_surface(material)).first;
    return entry->second;
}

} // namespace pickray::io::detail::gltf
