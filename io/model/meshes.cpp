#include "model/meshes.hpp"

#include "common/encoding.hpp"
#include "common/image.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pickray::io::detail {
namespace {

// An attribute that a part lacks is left out, rather than given with no elements.
template <class T> Strided view(const std::vector<T>& values) { return values.empty() ? Strided{} : strided(values); }

// Exporters write NaN for the normal or texture coordinate of a degenerate face, and such files draw well enough.
template <std::size_t N> void replace_non_finite(std::vector<std::array<float, N>>& attribute, float replacement) {
    for (std::array<float, N>& element : attribute) {
        std::replace_if(
            element.begin(), element.end(), [](float value) { return !std::isfinite(value); }, replacement);
    }
}

// Only a vertex that is drawn has to be finite.
void replace_unused_vertices(Part& part) {
    const auto usable = [](const std::array<float, 3>& p) { return is_usable({p[0], p[1], p[2]}); };
    if (part.indices.empty() || std::all_of(part.positions.begin(), part.positions.end(), usable)) return;
    std::vector<bool> used(part.positions.size());
    for (const std::uint32_t index : part.indices) used.at(index) = true;
    const std::array<float, 3> drawn = part.positions[part.indices.front()];
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i] && !usable(part.positions[i])) malformed("vertex ", i, " has ", unusable_coordinate);
        if (!used[i]) part.positions[i] = drawn;
    }
}

void tidy(Part& part, const std::string& encoding) {
    replace_unused_vertices(part);
    replace_non_finite(part.normals, 0);
    replace_non_finite(part.texcoords, 0);
    replace_non_finite(part.colors, 1);
    for (float& channel : part.material.color) channel = std::isnan(channel) ? 1 : std::clamp(channel, 0.0F, 1.0F);
    part.material.name = to_utf8(part.material.name, encoding);
    part.morph_names.resize(part.morph_targets.size());
    for (std::string& name : part.morph_names) name = to_utf8(name, encoding);
}

// A mesh's own numbers count from zero.
void spell_out_faces(Part& part) {
    if (!part.faces.empty() || part.first_face == 0) return;
    const std::size_t corners = part.topology == Topology::triangles ? 3 : part.topology == Topology::lines ? 2 : 1;
    part.faces.resize((part.indices.empty() ? part.positions.size() : part.indices.size()) / corners);
    std::iota(part.faces.begin(), part.faces.end(), part.first_face);
}

bool is_partly_unbound(const Part& part) {
    constexpr std::array<float, 4> none{};
    for (std::size_t i = 0; i < part.weights.size(); ++i) {
        if (part.weights[i] == none && (part.extra_weights.empty() || part.extra_weights[i] == none)) return true;
    }
    return false;
}

} // namespace

std::optional<AlphaMap> MeshMaker::alpha_map(const std::shared_ptr<const Image>& image) {
    const auto [entry, is_new] = maps_.try_emplace(image.get());
    if (is_new && has_transparency(*image)) {
        AlphaMapDesc desc;
        desc.texels = strided(image->rgba.data() + 3, image->rgba.size() / 4, 4);
        desc.width = image->width;
        desc.height = image->height;
        desc.storage = Storage::borrow;
        desc.keep_alive = image;
        entry->second = value_of(AlphaMap::create(desc));
    }
    return entry->second;
}

void MeshMaker::add_cutout(const Part& part, bool alpha_is_animated, MeshDesc& desc) {
    const Material& material = part.material;
    if (material.alpha_mode == AlphaMode::opaque || part.topology != Topology::triangles) return;
    Cutout cutout;
    cutout.cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : blend_cutoff;
    cutout.factor = material.color[3];
    cutout.sampler = material.sampler;
    if (material.texture && !part.texcoords.empty()) cutout.map = alpha_map(material.texture);
    const bool fades = std::any_of(part.colors.begin(), part.colors.end(), [](auto color) { return color[3] != 1; });

    // A material that cuts nothing out costs nothing.
    if (cutout.cutoff <= 0 || (!cutout.map && !fades && !alpha_is_animated && cutout.factor >= cutout.cutoff)) return;
    if (fades) desc.vertex_alpha = view(part.colors);
    desc.cutouts.push_back(std::move(cutout));
}

PartMesh MeshMaker::make(Part source, bool alpha_is_animated) {
    tidy(source, options_.encoding);
    if (options_.faces) spell_out_faces(source);
    const auto part = std::make_shared<const Part>(std::move(source));
    MeshDesc desc;
    desc.positions = view(part->positions);
    desc.indices = view(part->indices);
    desc.topology = part->topology;
    desc.storage = Storage::borrow;
    desc.keep_alive = part;
    desc.tuning = options_.tuning;
    desc.skin = {view(part->joints), view(part->weights), view(part->extra_joints), view(part->extra_weights)};
    for (const auto& target : part->morph_targets) desc.morph_targets.push_back(view(target));
    desc.texcoords = view(part->texcoords);
    if (options_.faces) desc.faces = view(part->faces);
    add_cutout(*part, alpha_is_animated, desc);

    const Result<Mesh> mesh = Mesh::create(desc);
    if (!mesh) malformed(mesh.error().message);
    return {part, *mesh, is_partly_unbound(*part)};
}

} // namespace pickray::io::detail
