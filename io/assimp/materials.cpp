#include "assimp/materials.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/image.hpp"
#include "common/textures.hpp"

#include <assimp/material.h>
#include <assimp/scene.h>

#include <array>
#include <span>

namespace pickray::io::detail {
namespace {

struct Texture {
    std::string name;
    Sampler sampler;
    unsigned texcoord_set = 0;
    bool has_alpha = false; ///< The material says that its alpha channel counts.
};

Wrap wrap_of(aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
    return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::clamp : Wrap::repeat;
}

// Without a name if the material has none of that type.
Texture texture_of(const aiMaterial& material, aiTextureType type) {
    Texture texture;
    aiString name;
    std::array<aiTextureMapMode, 3> modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    unsigned flags = 0;
    if (aiGetMaterialTexture(&material, type, 0, &name, nullptr, &texture.texcoord_set, nullptr, nullptr, modes.data(),
                             &flags) != aiReturn_SUCCESS) {
        return texture;
    }
    if (name == aiString("$texture_dummy.bmp")) return texture;
    aiUVTransform uv;
    aiGetMaterialUVTransform(&material, AI_MATKEY_UVTRANSFORM(type, 0), &uv);
    texture.name = name.C_Str();
    texture.has_alpha = (flags & aiTextureFlags_UseAlpha) != 0;
    // assimp's v runs up from an image's last row.
    texture.sampler = {Sampling::linear,
                       wrap_of(modes[0]),
                       wrap_of(modes[1]),
                       {uv.mScaling.x, 0, uv.mTranslation.x, 0, -uv.mScaling.y, 1.0 - uv.mTranslation.y}};
    return texture;
}

Image from_texels(const aiTexture& texture) {
    Image image{texture.mWidth, texture.mHeight};
    const std::size_t count = std::size_t{image.width} * image.height;
    if (count == 0) malformed("it is empty");
    image.rgba.reserve(4 * count);
    for (const aiTexel& texel : std::span(texture.pcData, count)) {
        image.rgba.insert(image.rgba.end(), {texel.r, texel.g, texel.b, texel.a});
    }
    return image;
}

} // namespace

Image ImportedMaterials::decode(const std::string& name) const {
    const Limits& limits = source_->options.limits;
    const aiTexture* embedded = imported_->scene->GetEmbeddedTexture(name.c_str());
    const bool in_file = !embedded || !embedded->pcData;
    const std::string bytes = in_file ? value_of(read_reference(source_->path, name, source_->options.encoding)) : "";
    return within(in_quotes(name), [&] {
        if (in_file) return value_of(decode_image(bytes, limits));
        if (embedded->mHeight > 0) return from_texels(*embedded);
        return value_of(decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, limits));
    });
}

ImportedMaterials::SharedImage ImportedMaterials::image(const std::string& name) {
    if (name.empty()) return nullptr;
    const auto [entry, is_new] = images_.try_emplace({name, ""});
    if (is_new) entry->second = image_or_warning("image", *warnings_, [&] { return decode(name); });
    return entry->second;
}

ImportedMaterials::SharedImage ImportedMaterials::image(const std::string& color, const std::string& opacity) {
    const SharedImage mask = image(opacity);
    if (!mask) return nullptr;
    const auto [entry, is_new] = images_.try_emplace({color, opacity});
    if (is_new) entry->second = std::make_shared<const Image>(combine_images(image(color).get(), mask.get()));
    return entry->second;
}

ImportedMaterials::Surface ImportedMaterials::read(unsigned index) {
    Surface surface;
    const aiScene& scene = *imported_->scene;
    if (index >= scene.mNumMaterials || !scene.mMaterials[index]) return surface;
    const aiMaterial& source = *scene.mMaterials[index];
    Material& material = surface.material;
    material.name = source.GetName().C_Str();
    if (material.name == AI_DEFAULT_MATERIAL_NAME) material.name.clear();

    aiColor4D color(1, 1, 1, 1);
    float opacity = 1;
    aiGetMaterialColor(&source, AI_MATKEY_COLOR_DIFFUSE, &color);
    aiGetMaterialFloat(&source, AI_MATKEY_OPACITY, &opacity);
    if (opacity == 0 && imported_->format == "dae") {
        // Collada exporters disagree on which end of the scale is solid.
        warnings_->push_back("material " + in_quotes(material.name) + " claims to be invisible, and is taken as solid");
        opacity = 1;
    }
    material.color = {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b), opacity};

    Texture base = texture_of(source, aiTextureType_DIFFUSE);
    if (base.name.empty()) base = texture_of(source, aiTextureType_BASE_COLOR);
    const Texture mask = texture_of(source, aiTextureType_OPACITY);
    const bool drawn = source_->options.all_textures;
    material.texture = image(drawn ? base.name : "", mask.name);
    const Texture& used = material.texture ? mask : base;
    if (material.texture || base.has_alpha || opacity < 1) material.alpha_mode = AlphaMode::blend;
    if (!material.texture && (drawn || material.alpha_mode == AlphaMode::blend)) material.texture = image(base.name);
    if (!drawn && !base.name.empty() && !scene.GetEmbeddedTexture(base.name.c_str()) &&
        !images_.contains({base.name, ""})) {
        const auto file = find_reference(source_->path, base.name, source_->options.encoding);
        if (!file) warnings_->push_back(texture_left_out("image: " + file.error().message));
    }
    material.sampler = used.sampler;
    surface.texcoord_set = used.texcoord_set;
    return surface;
}

} // namespace pickray::io::detail
