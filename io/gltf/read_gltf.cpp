#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "gltf/asset.hpp"
#include "gltf/materials.hpp"
#include "gltf/motion.hpp"
#include "gltf/primitive.hpp"

#include <algorithm>

namespace pickray::io::detail {
namespace gltf {
namespace {

Node read_transform(const tinygltf::Node& source) {
    Node node;
    if (!source.matrix.empty()) {
        node.matrix = Mat4::from(source.matrix.data());
        node.trs = to_trs(*node.matrix);
    }
    if (const auto& t = source.translation; !t.empty()) node.trs.translation = {t[0], t[1], t[2]};
    if (const auto& r = source.rotation; !r.empty()) node.trs.rotation = {r[0], r[1], r[2], r[3]};
    if (const auto& s = source.scale; !s.empty()) node.trs.scale = {s[0], s[1], s[2]};
    return node;
}

std::vector<Node> read_hierarchy(const tinygltf::Model& model) {
    std::vector<Node> nodes;
    nodes.reserve(model.nodes.size());
    for (const tinygltf::Node& source : model.nodes) {
        nodes.push_back(read_transform(source));
        nodes.back().name =
            source.name.empty() && source.mesh >= 0 ? element(model.meshes, source.mesh).name : source.name;
    }
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        for (const int child : model.nodes[index].children) {
            std::optional<std::uint32_t>& parent = element(nodes, child).parent;
            if (parent && *parent != index) {
                malformed("the nodes form a cycle or share a child: node ", child, " has two parents, ", *parent,
                          " and ", index);
            }
            parent = index;
        }
    }
    return nodes;
}

// Those of the default scene, else of the first scene that has any, else every root.
std::vector<int> roots_of(const tinygltf::Model& model, const std::vector<Node>& nodes) {
    if (model.defaultScene >= 0) return element(model.scenes, model.defaultScene).nodes;
    for (const tinygltf::Scene& scene : model.scenes) {
        if (!scene.nodes.empty()) return scene.nodes;
    }
    std::vector<int> roots;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!nodes[i].parent) roots.push_back(static_cast<int>(i));
    }
    return roots;
}

bool is_hidden(const tinygltf::Node& node) {
    const tinygltf::Value* visibility = extension(node, "KHR_node_visibility");
    return visibility && visibility->Has("visible") && !visibility->Get("visible").Get<bool>();
}

std::vector<bool> shown_nodes(const tinygltf::Model& model, const std::vector<Node>& nodes) {
    std::vector<bool> shown(nodes.size());
    for (std::vector<int> pending = roots_of(model, nodes); !pending.empty();) {
        const auto index = static_cast<std::size_t>(pending.back());
        pending.pop_back();
        const tinygltf::Node& node = model.nodes[index];
        if (shown[index] || is_hidden(node)) continue;
        shown[index] = true;
        pending.insert(pending.end(), node.children.begin(), node.children.end());
    }
    return shown;
}

// A file without nodes is a library of meshes, and whoever opens it wants to see them.
void place_loose_meshes(tinygltf::Model& model) {
    if (!model.nodes.empty()) return;
    model.defaultScene = -1;
    model.nodes.resize(model.meshes.size());
    for (std::size_t i = 0; i < model.nodes.size(); ++i) model.nodes[i].mesh = static_cast<int>(i);
}

// Reads only the meshes and skins that the scene shows, each once.
class Reader {
public:
    Reader(const Asset& asset, const Source& source)
        : model_(asset.model), options_(source.options), buffers_(asset, source),
          materials_(asset, source, buffers_, document_.warnings) {
        document_.warnings = asset.warnings;
    }

    Document read() {
        document_.nodes = read_hierarchy(model_);
        document_.skins.resize(model_.skins.size());
        const std::vector<bool> shown = shown_nodes(model_, document_.nodes);
        ProgressMeter meter(options_, model_.meshes.size() + model_.animations.size());
        const auto report = [&] {
            if (!meter.reach(mesh_parts_.size() + document_.clips.size())) throw Refusal{cancelled()};
        };
        for (std::size_t i = 0; i < shown.size(); ++i) {
            if (shown[i] && model_.nodes[i].mesh >= 0) furnish(i);
            report();
        }
        for (const tinygltf::Animation& animation : model_.animations) {
            document_.clips.push_back(within(sentence("animation ", document_.clips.size()),
                                             [&] { return read_animation(animation, buffers_); }));
            report();
        }
        return std::move(document_);
    }

private:
    const std::vector<std::uint32_t>& parts_of(int mesh) {
        const auto [entry, is_new] = mesh_parts_.try_emplace(mesh);
        if (!is_new) return entry->second;
        std::map<Topology, std::size_t> faces;
        for (const tinygltf::Primitive& primitive : element(model_.meshes, mesh).primitives) {
            Part part = within(sentence("primitive ", entry->second.size(), " of mesh ", mesh), [&] {
                return read_primitive(primitive, materials_.read(primitive.material), buffers_, document_.warnings);
            });
            part.first_face = static_cast<std::uint32_t>(faces[part.topology]);
            faces[part.topology] += primitive_count(part);
            entry->second.push_back(static_cast<std::uint32_t>(document_.parts.size()));
            document_.parts.push_back(std::move(part));
        }
        return entry->second;
    }

    void furnish(std::size_t index) {
        const tinygltf::Node& source = model_.nodes[index];
        Node& node = document_.nodes[index];
        const std::uint64_t limit = options_.limits.instances;
        if (std::optional<std::vector<Mat4>> instances = within(sentence("the instancing of node ", index), [&] {
                return read_instances(source, buffers_, limit - objects_);
            })) {
            if (instances->empty()) return;
            node.instances = std::move(*instances);
        }
        node.parts = parts_of(source.mesh);
        // Counted here as well as in the model, before these lists can outgrow the file.
        objects_ += std::max<std::uint64_t>(node.instances.size(), 1) * std::max<std::uint64_t>(node.parts.size(), 1);
        if (objects_ > limit) throw Refusal{too_many_objects(options_.limits)};

        const auto& weights = source.weights.empty() ? element(model_.meshes, source.mesh).weights : source.weights;
        for (const double weight : weights) node.morph_weights.push_back(static_cast<float>(weight));
        if (source.skin < 0) return;
        node.skin = static_cast<std::uint32_t>(source.skin);
        if (Skin& skin = element(document_.skins, source.skin); skin.joints.empty()) {
            skin = within(sentence("skin ", source.skin),
                          [&] { return read_skin(element(model_.skins, source.skin), buffers_); });
        }
    }

    const tinygltf::Model& model_;
    const LoadOptions& options_;
    Document document_;
    Buffers buffers_;
    Materials materials_;
    std::map<int, std::vector<std::uint32_t>> mesh_parts_;
    std::uint64_t objects_ = 0;
};

} // namespace
} // namespace gltf

Result<Document> read_gltf(const Source& source) {
    return catching([&] {
        gltf::Asset asset = gltf::parse_asset(source.bytes);
        gltf::place_loose_meshes(asset.model);
        return gltf::Reader(asset, source).read();
    });
}

} // namespace pickray::io::detail
