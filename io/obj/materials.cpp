#include "obj/materials.hpp"

#include "common/encoding.hpp"
#include "common/image.hpp"
#include "common/textures.hpp"
#include "obj/library.hpp"

#include <map>
#include <tuple>
#include <utility>

namespace pickray::io::detail::obj {
namespace {

using Texture = TextureCache::Texture;

// MTL has one statement for leaves and for stained glass. A stencil is mostly either clear or solid.
bool is_stencil(const Image& image) {
    std::size_t partial = 0;
    for (std::size_t i = 3; i < image.rgba.size(); i += 4)
        partial += image.rgba[i] >= 16 && image.rgba[i] < 240 ? 1U : 0U;
    return 4 * partial <= std::size_t{image.width} * image.height;
}

const Definition* find_definition(const Library& library, const std::string& name) {
    const auto& all = library.definitions;
    auto found = all.find(name);
    if (found == all.end()) found = all.find(before_comment(name));
    // The definition may be the one with the comment, if no other could be meant.
    if (found == all.end()) {
        const auto is_meant = [&](auto entry) { return entry != all.end() && before_comment(entry->first) == name; };
        if (const auto first = all.lower_bound(name + " #"); is_meant(first) && !is_meant(std::next(first)))
            found = first;
    }
    return found == all.end() ? nullptr : &found->second;
}

// MeshLab and several photogrammetry programs wrote `Tr 1` for solid. Nobody means a model of which nothing shows.
bool is_hidden_by_tr(const Library& library, const Contents& contents, const std::vector<bool>& used) {
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (!used[i]) continue;
        const Definition* const found = i == 0 ? nullptr : find_definition(library, to_utf8(contents.materials[i]));
        if (found == nullptr || found->dissolve || found->alpha_map || found->transparency != 1.0) return false;
    }
    return true;
}

class MaterialMaker {
public:
    MaterialMaker(const LoadOptions& options, std::vector<std::string>& warnings)
        : textures_(options, warnings), warnings_(warnings) {}

    Result<> apply(const Definition& definition, Material& material) {
        Result<Texture> color = Texture();
        Result<Texture> alpha = Texture();
        if (definition.color_map) color = textures_.for_drawing(definition.library, definition.color_map->file);
        if (!color) return color.error();
        if (definition.alpha_map) alpha = textures_.load(definition.library, definition.alpha_map->file);
        if (!alpha) return alpha.error();

        // Exporters write a black colour, or no opacity, where they mean that a map takes its place.
        if (definition.color && !(definition.color_map && *definition.color == Vec3{})) {
            material.color = to_color(*definition.color, 1);
        }
        double opacity = definition.dissolve.value_or(1 - definition.transparency.value_or(0));
        if (opacity == 0 && definition.alpha_map) opacity = 1;
        if (opacity < blend_cutoff) {
            warnings_.push_back("material " + in_quotes(material.name) +
                                " is wholly transparent, so it cannot be picked");
        }
        material.color[3] = static_cast<float>(opacity);
        material.alpha_mode = opacity < 1 ? AlphaMode::blend : AlphaMode::opaque;

        if (*alpha) {
            const Combination& combination = combined(*color, *alpha, definition.alpha_map->channel);
            material.texture = combination.texture;
            material.sampler = definition.alpha_map->sampler;
            material.alpha_mode = opacity == 1 && combination.stencil ? AlphaMode::mask : AlphaMode::blend;
        } else if (*color) {
            // A colour map's own alpha does not count.
            material.texture = opacity < 1 ? combined(*color, nullptr, 0).texture : *color;
            material.sampler = definition.color_map->sampler;
        }
        return {};
    }

private:
    struct Combination {
        Texture texture;
        bool stencil = false;
    };

    const Combination& combined(const Texture& color, const Texture& alpha, char channel) {
        Combination& entry = combinations_[{color, alpha, channel}];
        if (!entry.texture) {
            entry.texture = std::make_shared<const Image>(combine_images(color.get(), alpha.get(), channel));
            entry.stencil = is_stencil(*entry.texture);
        }
        return entry;
    }

    TextureCache textures_;
    std::vector<std::string>& warnings_;
    std::map<std::tuple<Texture, Texture, char>, Combination> combinations_;
};

} // namespace

Result<std::vector<Material>> make_materials(Contents& contents, const Source& source) {
    std::vector<bool> used(contents.materials.size());
    for (const Object& object : contents.objects) {
        for (const std::size_t material : object.materials) used[material] = true;
    }
    Library library = read_libraries(source.path, contents.libraries, source.options.encoding, contents.warnings);
    if (is_hidden_by_tr(library, contents, used)) {
        for (auto& entry : library.definitions) entry.second.transparency.reset();
        contents.warnings.emplace_back("every material has 'Tr 1', which would hide the model; took them as solid");
    }
    MaterialMaker maker(source.options, contents.warnings);
    std::vector<Material> materials(used.size());
    for (std::size_t i = 1; i < materials.size(); ++i) {
        if (!used[i]) continue;
        Material& material = materials[i];
        material.name = to_utf8(contents.materials[i]);
        if (const Definition* const found = find_definition(library, material.name)) {
            if (const Result<> applied = maker.apply(*found, material); !applied) return applied.error();
        } else if (library.complete && !contents.libraries.empty()) {
            contents.warnings.push_back("material " + in_quotes(material.name) + " is in no material file");
        }
    }
    return materials;
}

} // namespace pickray::io::detail::obj
