#include "gltf/materials.hpp"

#include "common/files.hpp"
#include "common/image.hpp"
#include "common/missing_textures.hpp"
#include "gltf/uri.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail::gltf {
namespace {

template <class List> bool holds(const List& list, int index) {
    return index >= 0 && static_cast<std::size_t>(index) < list.size();
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Sampler sampler_of(const tinygltf::Sampler& source) {
    return {source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST ? Sampling::nearest : Sampling::linear,
            wrap_of(source.wrapS), wrap_of(source.wrapT)};
}

// Scales, turns, then moves. The turn is anticlockwise in the picture, where v points down.
void apply_transform(const tinygltf::Value& transform, Surface& surface) {
    const auto pair = [&transform](const char* name, Vec2 fallback) {
        const tinygltf::Value& value = transform.Get(name);
        return value.IsArray() ? Vec2{value.Get(0).GetNumberAsDouble(), value.Get(1).GetNumberAsDouble()} : fallback;
    };
    const Vec2 offset = pair("offset", {0, 0});
    const Vec2 scale = pair("scale", {1, 1});
    const double angle = transform.Get("rotation").GetNumberAsDouble();
    surface.material.sampler.transform = {std::cos(angle) * scale.x,  std::sin(angle) * scale.y, offset.x,
                                          -std::sin(angle) * scale.x, std::cos(angle) * scale.y, offset.y};
    if (transform.Has("texCoord")) surface.texcoord_set = transform.Get("texCoord").GetNumberAsInt();
}

} // namespace

Image Materials::decode(const ImageSource& image) {
    const Limits& limits = source_->options.limits;
    if (image.view < 0 && image.uri.empty()) malformed("it has neither a URI nor a buffer view");
    Image decoded = image.view >= 0 ? value_of(decode_image(buffers_->view(image.view), limits))
                                    : value_of(decode_image(value_of(read_uri(source_->path, image.uri)), limits));
    buffers_->charge(decoded.rgba.size(), 1);
    return decoded;
}

std::shared_ptr<const Image> Materials::image_of(int texture, bool needed) {
    const auto& textures = asset_->model.textures;
    const int index = holds(textures, texture) ? element(textures, texture).source : -1;
    if (!holds(asset_->images, index)) {
        if (needed) warnings_->push_back(texture_left_out(sentence("texture ", texture, " has no PNG or JPEG image")));
        return nullptr;
    }
    const ImageSource& image = element(asset_->images, index);
    const std::string name = sentence("image ", index);
    if (needed) {
        if (!images_.contains(index))
            images_[index] = image_or_warning(name, *warnings_, [&] { return decode(image); });
        return images_[index];
    }
    if (!image.uri.empty() && !is_data_uri(image.uri) && looked_for_.insert(index).second) {
        const auto file = find_reference(source_->path, reference_of(source_->path, image.uri));
        if (!file) warnings_->push_back(texture_left_out(name + ": " + file.error().message));
    }
    return nullptr;
}

Surface Materials::read(int index) {
    Surface surface;
    Material& material = surface.material;
    material.double_sided = false;
    if (index < 0) return surface;

    const tinygltf::Model& model = asset_->model;
    const tinygltf::Material& source = element(model.materials, index);
    material.name = source.name;
    material.double_sided = source.doubleSided;
    if (source.alphaMode == "MASK") material.alpha_mode = AlphaMode::mask;
    if (source.alphaMode == "BLEND") material.alpha_mode = AlphaMode::blend;
    for (std::size_t i = 0; i < 4; ++i) {
        material.color[i] = static_cast<float>(std::clamp(source.pbrMetallicRoughness.baseColorFactor[i], 0.0, 1.0));
    }
    // An alpha that equals the cut-off is kept, be it a factor that is now a float, or a texel's fraction of 255.
    const double cutoff = std::clamp(source.alphaCutoff, 0.0, 2.0);
    material.alpha_cutoff = std::min<double>(cutoff, static_cast<float>(cutoff));

    const tinygltf::TextureInfo& texture = source.pbrMetallicRoughness.baseColorTexture;
    if (texture.index < 0) return surface;
    surface.texcoord_set = texture.texCoord;
    if (holds(model.textures, texture.index) && element(model.textures, texture.index).sampler >= 0) {
        material.sampler = sampler_of(element(model.samplers, element(model.textures, texture.index).sampler));
    }
    if (const tinygltf::Value* transform = extension(texture, "KHR_texture_transform")) {
        apply_transform(*transform, surface);
    }
    material.texture =
        image_of(texture.index, source_->options.all_textures || material.alpha_mode != AlphaMode::opaque);
    return surface;
}

} // namespace pickray::io::detail::gltf
