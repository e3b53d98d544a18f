#include "gltf/nodes.hpp"

#include "common/refusal.hpp"
#include "gltf/accessor.hpp"

#include <algorithm>
#include <deque>
#include <iterator>

namespace pickray::io::detail::gltf {
namespace {

using Numbers = std::vector<std::uint32_t>;

Numbers node_numbers(const Json& list) {
    Numbers numbers;
    each_of(list, [&](const Json& index) { numbers.push_back(index.refers_to("nodes").index()); });
    return numbers;
}

// Those of the default scene, else of the first scene that has any, else every root.
Numbers roots_of(const Asset& asset, const std::vector<Node>& nodes) {
    if (const Json scene = asset["scene"].may_refer_to("scenes")) return node_numbers(scene["nodes"]);
    const Json scenes = asset["scenes"];
    for (std::size_t i = 0; i < scenes.size(); ++i) {
        if (const Json roots = scenes.at(i)["nodes"]) return node_numbers(roots);
    }
    Numbers roots;
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        if (!nodes[i].parent) roots.push_back(i);
    }
    return roots;
}

Vec3 vector_of(const Json& source, double fallback) {
    const auto [x, y, z] = source.numbers<3>({fallback, fallback, fallback});
    return {x, y, z};
}

void read_transform(const Json& source, Node& node) {
    if (const Json matrix = source["matrix"]) {
        node.matrix = Mat4::from(matrix.numbers<16>({}).data());
        node.trs = to_trs(*node.matrix);
    } else {
        node.trs = {vector_of(source["translation"], 0), source["rotation"].numbers<4>({0, 0, 0, 1}),
                    vector_of(source["scale"], 1)};
    }
}

Vec3 vector_at(const Accessor& accessor, std::size_t i) {
    return {accessor.at(i, 0), accessor.at(i, 1), accessor.at(i, 2)};
}

} // namespace

std::vector<Node> read_hierarchy(const Asset& asset, Budget& budget) {
    std::vector<Node> nodes(asset["nodes"].size());
    each_of(asset["nodes"], [&](const Json& source) {
        const std::uint32_t index = source.index();
        Node& node = nodes[index];
        node.name = source["name"].spelling();
        if (node.name.empty()) node.name = source["mesh"].may_refer_to("meshes")["name"].spelling();
        budget.spend(node.name.size(), 1);
        if (const Json extensions = source["extensions"]) {
            node.visible = extensions["KHR_node_visibility"]["visible"].flag(true);
            node.selectable = extensions["KHR_node_selectability"]["selectable"].flag(true);
            node.hoverable = extensions["KHR_node_hoverability"]["hoverable"].flag(true);
        }
        for (const std::uint32_t child : node_numbers(source["children"])) {
            std::optional<std::uint32_t>& parent = nodes[child].parent;
            if (parent && *parent != index) {
                malformed("the nodes form a cycle or share a child: node ", child, " has two parents, ", *parent,
                          " and ", index);
            }
            parent = index;
        }
    });
    return nodes;
}

std::vector<bool> shown_nodes(const Asset& asset, const std::vector<Node>& nodes,
                              const std::map<std::uint32_t, Numbers>& showings) {
    struct Visit {
        std::uint32_t node = 0;
        const Numbers* animations = nullptr; ///< Those that show every hidden node above; null if none is hidden.
    };
    std::vector<Visit> pending;
    for (const std::uint32_t root : roots_of(asset, nodes)) pending.push_back({root});
    std::deque<Numbers> narrowed;
    std::vector<bool> shown(nodes.size());
    const Json sources = asset["nodes"];
    while (!pending.empty()) {
        Visit visit = pending.back();
        pending.pop_back();
        if (shown[visit.node]) continue;
        if (!nodes[visit.node].visible) {
            const auto own = showings.find(visit.node);
            if (own == showings.end()) continue;
            Numbers& both = narrowed.emplace_back();
            std::copy_if(own->second.begin(), own->second.end(), std::back_inserter(both), [&](std::uint32_t each) {
                return !visit.animations ||
                       std::binary_search(visit.animations->begin(), visit.animations->end(), each);
            });
            if (both.empty()) continue;
            visit.animations = &both;
        }
        shown[visit.node] = true;
        each_of(sources.at(visit.node)["children"], [&](const Json& child) {
            pending.push_back({child.whole(), visit.animations});
        });
    }
    return shown;
}

void read_transforms(const Asset& asset, Document& document) {
    const Json sources = asset["nodes"];
    std::vector<bool> done(document.nodes.size());
    const auto read_upwards = [&](std::optional<std::uint32_t> at) {
        for (; at && !done[*at]; at = document.nodes[*at].parent) {
            done[*at] = true;
            read_transform(sources.at(*at), document.nodes[*at]);
        }
    };
    for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
        if (!document.nodes[i].parts.empty()) read_upwards(i);
    }
    for (const Skin& skin : document.skins) std::for_each(skin.joints.begin(), skin.joints.end(), read_upwards);

    // The rest place nothing, so a fault in one is no reason to refuse the file: it stays at its parent.
    for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
        if (done[i]) continue;
        const Result<Trs> read = catching([&] {
            Node alone;
            read_transform(sources.at(i), alone);
            return alone.trs;
        });
        if (read) document.nodes[i].trs = *read;
    }
}

Skin read_skin(const Json& source, Buffers& buffers) {
    Skin skin{node_numbers(source["joints"].required()), {}};
    skin.inverse_binds.resize(skin.joints.size());
    if (!source["inverseBindMatrices"]) return skin;

    const Accessor matrices = open_accessor(buffers, source["inverseBindMatrices"], 16);
    if (matrices.count < skin.joints.size()) {
        malformed("it has ", matrices.count, " inverse bind matrices for ", skin.joints.size(), " joints");
    }
    for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        for (std::size_t c = 0; c < 16; ++c) skin.inverse_binds[i].elements[c] = matrices.at(i, c);
    }
    return skin;
}

std::optional<std::vector<Mat4>> read_instances(const Json& node, Buffers& buffers, std::uint64_t limit) {
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    const std::vector<std::string_view> names = attributes.names();
    if (names.empty()) return std::nullopt;

    // An application's own attributes may be all that gives the count.
    const std::size_t count = attributes[names.front()].refers_to("accessors")["count"].count();
    if (count > limit) fail(ErrorCode::limit_exceeded, "its count of ", count, " is past the limit on instances");
    const auto open = [&](const char* name, std::size_t components) -> std::optional<Accessor> {
        if (!attributes[name]) return std::nullopt;
        Accessor accessor = open_accessor(buffers, attributes[name], components);
        if (accessor.count != count) malformed(name, " has ", accessor.count, " elements for ", count, " instances");
        return accessor;
    };
    const std::optional<Accessor> translations = open("TRANSLATION", 3);
    const std::optional<Accessor> rotations = open("ROTATION", 4);
    const std::optional<Accessor> scales = open("SCALE", 3);

    buffers.budget().spend(count, sizeof(Mat4));
    std::vector<Mat4> instances(count);
    for (std::size_t i = 0; i < count; ++i) {
        Trs trs;
        if (translations) trs.translation = vector_at(*translations, i);
        if (scales) trs.scale = vector_at(*scales, i);
        for (std::size_t c = 0; rotations && c < 4; ++c) trs.rotation[c] = rotations->at(i, c);
        instances[i] = to_matrix(trs);
    }
    return instances;
}

} // namespace pickray::io::detail::gltf
