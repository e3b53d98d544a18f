#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "gltf/animations.hpp"
#include "gltf/asset.hpp"
#include "gltf/materials.hpp"
#include "gltf/nodes.hpp"
#include "gltf/primitive.hpp"

#include <algorithm>

namespace pickray::io::detail {
namespace gltf {
namespace {

// About what a model and a scene keep for one object.
constexpr std::uint64_t object_size = 256;

// Reads only the meshes and skins that the scene can show, each once.
class Reader {
public:
    Reader(const Asset& asset, const Source& source)
        : asset_(asset), options_(source.options), buffers_(asset, source),
          materials_(asset, source, buffers_, document_.warnings),
          animations_(asset, buffers_, document_, parts_by_material_),
          meter_(options_, asset["meshes"].size() + asset["animations"].size()),
          always_restarts_(asset.declares("KHR_mesh_primitive_restart")) {}

    Document read() {
        if (const Json extensions = asset_["extensions"]; extensions.is_object() && extensions["CESIUM_RTC"]) {
            document_.warnings.emplace_back("the offset of CESIUM_RTC is left out, so positions are relative to it");
        }
        document_.axes.stated = true;
        // VRM 1 is another extension, and faces as glTF does.
        if (asset_.declares("VRM")) document_.axes.front = {0, 0, -1};
        document_.nodes = read_hierarchy(asset_, buffers_.budget());
        document_.skins.resize(asset_["skins"].size());
        const std::vector<bool> shown = shown_nodes(asset_, document_.nodes, animations_.showings());
        each_of(asset_["nodes"], [&](const Json& node) {
            if (shown[node.index()] && node["mesh"]) furnish(node);
            report();
        });
        read_transforms(asset_, document_);
        if (document_.nodes.empty()) place_loose_meshes();
        each_of(asset_["animations"], [&](const Json& animation) {
            document_.clips.push_back(
                within(sentence("animation ", animation.index()), [&] { return animations_.read(animation); }));
            report();
        });
        return std::move(document_);
    }

private:
    struct MeshParts {
        std::vector<std::uint32_t> parts;
        std::size_t morph_targets = 0; ///< Of all the parts together.
        std::size_t skinned_parts = 0;
    };

    void report() {
        if (!meter_.reach(meshes_.size() + document_.clips.size())) throw Refusal{cancelled()};
    }

    Part read_part(const Json& mesh, const Json& primitive) {
        const Json material = primitive["material"].may_refer_to("materials");
        Part part =
            read_primitive(primitive, materials_.read(material), always_restarts_, buffers_, document_.warnings);
        if (!part.morph_targets.empty()) part.morph_names = read_morph_names(mesh, primitive, part, buffers_.budget());
        if (material && !part.positions.empty()) {
            parts_by_material_[material.index()].push_back(static_cast<std::uint32_t>(document_.parts.size()));
        }
        return part;
    }

    const MeshParts& parts_of(const Json& mesh) {
        const auto entry = meshes_.try_emplace(mesh.index());
        MeshParts& made = entry.first->second;
        if (!entry.second) return made;
        std::map<Topology, std::size_t> faces;
        each_of(mesh["primitives"], [&](const Json& primitive) {
            Part part = within(sentence("primitive ", primitive.index(), " of mesh ", mesh.index()),
                               [&] { return read_part(mesh, primitive); });
            part.first_face = static_cast<std::uint32_t>(faces[part.topology]);
            faces[part.topology] += primitive_count(part);
            made.morph_targets += part.morph_targets.size();
            made.skinned_parts += part.joints.empty() ? 0U : 1U;
            made.parts.push_back(static_cast<std::uint32_t>(document_.parts.size()));
            document_.parts.push_back(std::move(part));
        });
        return made;
    }

    // Gives a node that has its instances and its skin the mesh. `weights` are its own, if any.
    void place(Node& node, const Json& mesh, const Json& weights) {
        const MeshParts& made = parts_of(mesh);
        // Counted here as well as in the model, before these lists can outgrow the file.
        const std::uint64_t instances = std::max<std::uint64_t>(node.instances.size(), 1);
        objects_ += instances * std::max<std::uint64_t>(made.parts.size(), 1);
        if (objects_ > options_.limits.instances) throw Refusal{too_many_objects(options_.limits)};

        // Each object has its own name, morph weights and palette.
        const Json given = weights ? weights : mesh["weights"];
        const std::uint64_t joints = node.skin ? document_.skins[*node.skin].joints.size() : 0;
        within("the objects of mesh " + std::to_string(mesh.index()), [&] {
            buffers_.budget().spend(instances * made.parts.size(), object_size + node.name.size());
            buffers_.budget().spend(instances * made.morph_targets + given.size(), sizeof(float));
            buffers_.budget().spend(instances * made.skinned_parts, joints * sizeof(Mat4));
        });
        node.parts = made.parts;
        if (made.morph_targets == 0) return;
        each_of(given, [&](const Json& weight) { node.morph_weights.push_back(static_cast<float>(weight.number())); });
    }

    void furnish(const Json& source) {
        Node& node = document_.nodes[source.index()];
        if (source["extensions"]) {
            std::optional<std::vector<Mat4>> instances =
                within(sentence("the instancing of node ", source.index()),
                       [&] { return read_instances(source, buffers_, options_.limits.instances - objects_); });
            if (instances && instances->empty()) return;
            if (instances) node.instances = std::move(*instances);
        }
        if (const Json skin = source["skin"].may_refer_to("skins")) {
            node.skin = skin.index();
            if (Skin& made = document_.skins[skin.index()]; made.joints.empty()) {
                made = within(sentence("skin ", skin.index()), [&] { return read_skin(skin, buffers_); });
                // The model lists each skin's joints by name.
                for (const std::uint32_t joint : made.joints)
                    buffers_.budget().spend(document_.nodes[joint].name.size(), 1);
            }
        }
        place(node, source["mesh"].refers_to("meshes"), source["weights"]);
    }

    // A file without nodes is a library of meshes, and whoever opens it wants to see them.
    void place_loose_meshes() {
        each_of(asset_["meshes"], [&](const Json& mesh) {
            Node& node = document_.nodes.emplace_back();
            node.name = mesh["name"].spelling();
            place(node, mesh, mesh["weights"]);
            report();
        });
    }

    const Asset& asset_;
    const LoadOptions& options_;
    Document document_;
    PartsByMaterial parts_by_material_;
    Buffers buffers_;
    Materials materials_;
    Animations animations_;
    ProgressMeter meter_;
    bool always_restarts_;
    std::map<std::uint32_t, MeshParts> meshes_;
    std::uint64_t objects_ = 0;
};

} // namespace
} // namespace gltf

Result<Document> read_gltf(const Source& source) {
    return catching([&] {
        const gltf::Asset asset = gltf::parse_asset(source.bytes, source.options.encoding);
        return gltf::Reader(asset, source).read();
    });
}

} // namespace pickray::io::detail
