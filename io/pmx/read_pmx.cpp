#include "common/assemble.hpp"
#include "common/image.hpp"
#include "common/influences.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "common/textures.hpp"
#include "pmx/file.hpp"
#include "pmx/morphs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace pickray::io::detail::pmx {
namespace {

// Node 0 is the root, node 1 has the parts, and the bones follow in the file's order.
constexpr std::uint32_t mesh_node = 1;
constexpr std::uint32_t first_bone_node = 2;

Vec3 to_vec3(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

float finite_or(float value, float otherwise) { return std::isfinite(value) ? value : otherwise; }

std::array<float, 4> linear_color(const std::array<float, 4>& color) {
    return {srgb_to_linear(color[0]), srgb_to_linear(color[1]), srgb_to_linear(color[2]),
            std::clamp(finite_or(color[3], 1), 0.0F, 1.0F)};
}

// Editors let a bone be its own ancestor. At rest its parent makes no difference, so the loop is simply cut.
void cut_cycles(std::vector<Bone>& bones) {
    std::vector<std::uint32_t> reached_from(bones.size(), none);
    for (std::uint32_t start = 0; start < bones.size(); ++start) {
        for (std::uint32_t at = start; at != none && reached_from[at] == none; at = bones[at].parent) {
            reached_from[at] = start;
            if (bones[at].parent != none && reached_from[bones[at].parent] == start) bones[at].parent = none;
        }
    }
}

/// Joints have the numbers of the file's bones. One more, the mesh's own node, holds the vertices that follow none.
void add_skeleton(const std::vector<Bone>& bones, Document& document) {
    const auto place_of = [&](std::uint32_t bone) {
        return bone != none && is_usable(to_vec3(bones[bone].position)) ? to_vec3(bones[bone].position) : Vec3{};
    };
    Skin& skin = document.skins.emplace_back();
    for (std::uint32_t i = 0; i < bones.size(); ++i) {
        const std::uint32_t parent = bones[i].parent;
        document.nodes.push_back({.name = bones[i].name,
                                  .parent = parent == none ? 0 : first_bone_node + parent,
                                  .trs = {place_of(i) - place_of(parent)}});
        skin.joints.push_back(first_bone_node + i);
        skin.inverse_binds.push_back(translation(-place_of(i)));
    }
    document.nodes[mesh_node].skin = 0;
}

/// A face of a point material is its distinct corners, and one of a line material its distinct edges.
void add_primitives(const Surface& surface, std::span<const std::uint32_t> corners, Part& part) {
    if (!surface.points && !surface.lines) {
        part.indices.assign(corners.begin(), corners.end());
        return;
    }
    part.topology = surface.points ? Topology::points : Topology::lines;
    for (std::size_t at = 0; at < corners.size(); at += 3) {
        std::vector<std::uint32_t> distinct;
        for (const std::uint32_t corner : corners.subspan(at, 3)) {
            if (std::find(distinct.begin(), distinct.end(), corner) == distinct.end()) distinct.push_back(corner);
        }
        const std::size_t count = surface.points || distinct.size() == 3 ? distinct.size() : 1;
        for (std::size_t i = 0; i < count; ++i) {
            part.indices.push_back(distinct[i]);
            if (surface.lines) part.indices.push_back(distinct[(i + 1) % distinct.size()]);
            part.faces.push_back(part.first_face + static_cast<std::uint32_t>(at / 3));
        }
    }
}

class Builder {
public:
    Builder(const File& file, const Source& source)
        : file_(file), source_(source), textures_(source.options, document_.warnings), copies_(file.vertices.size()) {}

    Document build() {
        document_.nodes = {{.name = file_.name}, {.name = file_.name, .parent = 0}};
        if (!file_.bones.empty()) add_skeleton(file_.bones, document_);
        ProgressMeter meter(source_.options, file_.materials.size(), 0.1, 0.9);
        for (std::size_t i = 0; i < file_.materials.size(); ++i) {
            if (!meter.reach(i)) throw Refusal{cancelled()};
            if (file_.materials[i].index_count >= 3) add_part(file_.materials[i]);
        }
        if (document_.parts.empty()) throw Refusal{no_geometry("no material draws a face")};
        if (const std::size_t unused = file_.indices.size() / 3 - faces_; unused > 0) {
            document_.warnings.push_back("left out " + counted(unused, "face") + " that no material draws");
        }
        add_morphs(file_, copies_, source_, document_);
        return std::move(document_);
    }

private:
    void add_part(const Surface& surface) {
        const Limits& limits = source_.options.limits;
        if (document_.parts.size() >= limits.instances) throw Refusal{too_many_objects(limits)};
        Part part;
        part.first_face = faces_;
        faces_ += surface.index_count / 3;
        const std::size_t corners = surface.index_count - surface.index_count % 3;
        add_primitives(surface, std::span(file_.indices).subspan(surface.first_index, corners), part);
        copy_vertices(surface, part);
        part.material = material_of(surface, part);
        document_.nodes[mesh_node].parts.push_back(static_cast<std::uint32_t>(document_.parts.size()));
        document_.parts.push_back(std::move(part));
    }

    /// Takes the vertices that the part's indices name, in the file's order, and renumbers those.
    void copy_vertices(const Surface& surface, Part& part) {
        const auto number = static_cast<std::uint32_t>(document_.parts.size());
        std::vector<std::uint32_t> used;
        for (const std::uint32_t index : part.indices) {
            if (!copies_[index].empty() && copies_[index].back().part == number) continue;
            copies_[index].push_back({number});
            used.push_back(index);
        }
        std::sort(used.begin(), used.end());
        for (const std::uint32_t index : used) {
            const Vertex& vertex = file_.vertices[index];
            if (!is_usable(to_vec3(vertex.position))) malformed("vertex ", index, " has ", unusable_coordinate);
            copies_[index].back().vertex = static_cast<std::uint32_t>(part.positions.size());
            part.positions.push_back(vertex.position);
            part.normals.push_back(to_normal(to_vec3(vertex.normal)));
            part.texcoords.push_back({finite_or(vertex.texcoord[0], 0), finite_or(vertex.texcoord[1], 0)});
            if (surface.vertex_colors) part.colors.push_back(linear_color(vertex.color));
        }
        for (std::uint32_t& index : part.indices) index = copies_[index].back().vertex;
        for (std::size_t i = 0; i < used.size() && !file_.bones.empty(); ++i) bind(file_.vertices[used[i]], part, i);
    }

    void bind(const Vertex& vertex, Part& part, std::size_t number) {
        influences_.clear();
        for (std::size_t i = 0; i < vertex.bones.size(); ++i) {
            if (vertex.bones[i] == none || !(finite_or(vertex.weights[i], 0) > 0)) continue;
            influences_.push_back({static_cast<double>(vertex.bones[i]), vertex.weights[i]});
        }
        if (influences_.empty()) {
            if (Skin& skin = document_.skins[0]; skin.joints.size() == file_.bones.size()) {
                skin.joints.push_back(mesh_node);
                skin.inverse_binds.emplace_back();
            }
            influences_.push_back({static_cast<double>(file_.bones.size()), 1});
        }
        bind_vertex(part, number, influences_);
    }

    Material material_of(const Surface& surface, const Part& part) {
        Material material{surface.name, linear_color(surface.diffuse)};
        // Direct3D draws the clockwise side in a left-handed space, which is the front as pickray has it.
        material.double_sided = surface.double_sided;
        bool blends = material.color[3] < 1 ||
                      std::any_of(part.colors.begin(), part.colors.end(), [](auto color) { return color[3] < 1; });
        if (surface.texture != none && !file_.textures[surface.texture].empty()) {
            const auto& [image, transparent] = texture(surface.texture);
            blends = blends || transparent;
            if (transparent || source_.options.all_textures) material.texture = image;
        }
        material.alpha_mode = blends ? AlphaMode::blend : AlphaMode::opaque;
        return material;
    }

    /// The image, and whether it uses its alpha. Nothing but its pixels tells, so every one is decoded.
    const std::pair<TextureCache::Texture, bool>& texture(std::uint32_t index) {
        const auto [entry, is_new] = images_.try_emplace(index);
        if (is_new) {
            const TextureCache::Texture image = value_of(textures_.load(source_.path, file_.textures[index]));
            entry->second = {image, image && has_transparency(*image)};
        }
        return entry->second;
    }

    const File& file_;
    const Source& source_;
    Document document_;
    TextureCache textures_;
    std::map<std::uint32_t, std::pair<TextureCache::Texture, bool>> images_;
    Copies copies_;
    std::uint32_t faces_ = 0;
    std::vector<Influence> influences_;
};

} // namespace
} // namespace pickray::io::detail::pmx

namespace pickray::io::detail {

Result<Document> read_pmx(const Source& source) {
    return catching([&] {
        pmx::File file = pmx::parse(source.bytes);
        pmx::cut_cycles(file.bones);
        return pmx::Builder(file, source).build();
    });
}

} // namespace pickray::io::detail
