#include "model/make_model.hpp"

#include "common/encoding.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"
#include "model/animation.hpp"
#include "model/meshes.hpp"
#include "model/state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <unordered_set>

namespace pickray::io::detail {
namespace {

std::string label(const char* kind, std::size_t index, const std::string& name) {
    return name.empty() ? sentence(kind, ' ', index) : sentence(kind, ' ', index, " (", in_quotes(name), ")");
}

// Climbs from each node to one whose depth is known, so that no depth of hierarchy uses the call stack.
std::vector<std::uint32_t> order_parents_first(const std::vector<Node>& nodes, const Limits& limits) {
    constexpr std::uint64_t climbing = std::numeric_limits<std::uint64_t>::max();
    std::vector<std::uint64_t> depths(nodes.size());
    std::vector<std::uint32_t> order;
    std::vector<std::uint32_t> path;
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        std::optional<std::uint32_t> at = start;
        for (; at && depths.at(*at) == 0; at = nodes[*at].parent) {
            depths[*at] = climbing;
            path.push_back(*at);
        }
        std::uint64_t depth = at ? depths[*at] : 0;
        if (at && depth == climbing) {
            malformed("the nodes form a cycle: ", label("node", *at, nodes[*at].name), " is its own ancestor");
        }
        for (; !path.empty(); path.pop_back()) {
            if (++depth > limits.node_depth) {
                fail(ErrorCode::limit_exceeded, "node ", path.back(),
                     " is nested deeper than the limit on node depth (", limits.node_depth, ")");
            }
            depths[path.back()] = depth;
            order.push_back(path.back());
        }
    }
    return order;
}

// A matrix that was inverted in float has rounding errors in its last row.
bool make_affine(Mat4& matrix) {
    for (std::size_t column = 0; column < 4; ++column) {
        const double exact = column == 3 ? 1 : 0;
        if (std::abs(matrix(3, column) - exact) > 1e-3) return false;
        matrix(3, column) = exact;
    }
    return true;
}

void settle_matrices(Document& document) {
    constexpr const char* not_affine = " is not affine: its last row is not 0, 0, 0, 1. It may be transposed";
    for (std::size_t i = 0; i < document.nodes.size(); ++i) {
        Node& node = document.nodes[i];
        if (node.matrix && !make_affine(*node.matrix)) {
            malformed("the matrix of ", label("node", i, node.name), not_affine);
        }
    }
    for (std::size_t i = 0; i < document.skins.size(); ++i) {
        std::vector<Mat4>& matrices = document.skins[i].inverse_binds;
        for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
            if (!make_affine(matrices[joint])) malformed("inverse bind matrix ", joint, " of skin ", i, not_affine);
        }
    }
}

std::size_t instance_count(const Node& node) { return std::max<std::size_t>(node.instances.size(), 1); }

std::size_t count_objects(const Document& document, const Limits& limits) {
    std::uint64_t count = 0;
    for (const Node& node : document.nodes) {
        for (const std::uint32_t part : node.parts) {
            if (!document.parts.at(part).positions.empty()) count += instance_count(node);
        }
        if (count > limits.instances) throw Refusal{too_many_objects(limits)};
    }
    return static_cast<std::size_t>(count);
}

void check_joints(const Document& document, const Node& node, const Mesh& mesh) {
    if (!node.skin) return;
    const std::size_t joints = document.skins.at(*node.skin).joints.size();
    if (mesh.joint_count() > joints) {
        malformed("joint ", mesh.joint_count() - 1, " is out of range: skin ", *node.skin, " has ", joints, " joints");
    }
}

// Notes what the animations can hide or fade, and hands each node's flags down to those below it.
void settle_flags(ModelState& model) {
    std::vector<Node>& nodes = model.document.nodes;
    model.can_hide.resize(nodes.size());
    for (const Clip& clip : model.document.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path == Channel::Path::visibility) model.can_hide.at(channel.node) = true;
            if (channel.path == Channel::Path::alpha)
                model.fading_parts.insert(channel.parts.begin(), channel.parts.end());
        }
    }
    for (const std::uint32_t index : model.parents_first) {
        Node& node = nodes[index];
        if (!node.visible || (node.parent && model.can_hide[*node.parent])) model.can_hide[index] = true;
        if (!node.parent) continue;
        node.selectable = node.selectable && nodes[*node.parent].selectable;
        node.hoverable = node.hoverable && nodes[*node.parent].hoverable;
    }
}

void add_objects(ModelState& model, const LoadOptions& options) {
    Document& document = model.document;
    const std::size_t total = count_objects(document, options.limits);
    model.objects.reserve(total);
    ProgressMeter meter(options, total);
    MeshMaker maker(options);
    std::vector<std::optional<PartMesh>> meshes(document.parts.size());

    for (std::uint32_t index = 0; index < document.nodes.size(); ++index) {
        Node& node = document.nodes[index];
        std::vector<std::pair<std::uint32_t, const PartMesh*>> drawn;
        for (std::uint32_t number = 0; number < node.parts.size(); ++number) {
            Part& part = document.parts[node.parts[number]];
            std::optional<PartMesh>& made = meshes[node.parts[number]];
            if (!made && part.positions.empty()) continue;
            within(sentence("part ", number, " of ", label("node", index, node.name)), [&] {
                if (!made) made = maker.make(std::move(part), model.fading_parts.contains(node.parts[number]));
                check_joints(document, node, made->mesh);
                node.morph_weights.resize(std::max(node.morph_weights.size(), made->mesh.morph_target_count()));
                drawn.emplace_back(number, &*made);
            });
        }
        if (drawn.empty()) continue;

        const std::string name = node.name.empty() ? sentence("node ", index) : to_utf8(node.name, options.encoding);
        for (std::uint32_t instance = 0; instance < instance_count(node); ++instance) {
            for (const auto& [number, made] : drawn) {
                model.objects.push_back(
                    {name, index, instance, number, made->part, made->mesh, node.selectable, node.hoverable});
                model.partly_unbound.push_back(made->partly_unbound);
            }
        }
        if (!meter.reach(model.objects.size())) throw Refusal{cancelled()};
    }
}

void add_names(ModelState& model, const std::string& encoding) {
    const Document& document = model.document;
    model.nodes.reserve(document.nodes.size());
    for (const Node& node : document.nodes) model.nodes.push_back({to_utf8(node.name, encoding), node.parent});
    for (const Skin& skin : document.skins) {
        std::vector<std::string>& names = model.joint_names.emplace_back();
        for (const std::uint32_t joint : skin.joints) {
            model.nodes.at(joint).joint = true;
            names.push_back(model.nodes[joint].name);
        }
    }
    const auto collector = [](std::vector<std::string>& list) {
        return [&list, seen = std::unordered_set<std::string_view>()](const std::string& name) mutable {
            if (!name.empty() && seen.insert(name).second) list.push_back(name);
        };
    };
    auto add_object = collector(model.names.objects);
    auto add_material = collector(model.names.materials);
    auto add_joint = collector(model.names.joints);
    auto add_morph = collector(model.names.morphs);
    std::unordered_set<const Part*> parts;
    std::unordered_set<std::uint32_t> skins;
    for (const Object& object : model.objects) {
        if (object.instance > 0) continue;
        add_object(object.name);
        if (parts.insert(object.geometry.get()).second) {
            add_material(object.geometry->material.name);
            for (const std::string& name : object.geometry->morph_names) add_morph(name);
        }
        const std::optional<std::uint32_t> skin = document.nodes[object.node].skin;
        if (!skin || !skins.insert(*skin).second) continue;
        for (const std::string& name : model.joint_names[*skin]) add_joint(name);
    }
}

Animation describe(const Clip& clip, std::size_t index, const std::string& encoding) {
    Animation animation{to_utf8(clip.name, encoding), clip.start, clip.end};
    const std::string place = label("animation", index, clip.name);
    for (std::size_t i = 0; i < clip.channels.size(); ++i) {
        const Channel& channel = clip.channels[i];
        within(sentence(place, ", the channel for node ", channel.node), [&] { check_channel(channel); });
        animation.start = i == 0 ? channel.times.front() : std::min(animation.start, channel.times.front());
        animation.end = i == 0 ? channel.times.back() : std::max(animation.end, channel.times.back());
    }
    return animation;
}

Model build(Document source, const LoadOptions& options) {
    const auto model = std::make_shared<ModelState>();
    Document& document = model->document = std::move(source);
    model->parents_first = order_parents_first(document.nodes, options.limits);
    settle_matrices(document);
    for (std::size_t i = 0; i < document.clips.size(); ++i) {
        model->animations.push_back(describe(document.clips[i], i, options.encoding));
    }
    settle_flags(*model);
    add_objects(*model, options);
    add_names(*model, options.encoding);
    document.parts = {};

    std::set<std::string_view> seen;
    for (const std::string& warning : document.warnings) {
        if (seen.insert(warning).second) model->warnings.push_back(to_utf8(warning));
    }

    // Transforms that are not finite are the file's fault, so they are refused now and not when they are first used.
    placements_at(*model, {});
    return Access::model(model);
}

} // namespace

Result<Model> make_model(Document document, const LoadOptions& options) {
    return catching([&] { return build(std::move(document), options); });
}

} // namespace pickray::io::detail
