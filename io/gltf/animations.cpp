#include "gltf/animations.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"
#include "gltf/accessor.hpp"
#include "gltf/pointer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pickray::io::detail::gltf {
namespace {

using Path = Channel::Path;
using Interpolation = Channel::Interpolation;

// The specifications' own pointers come near this, and a message needs the whole of one.
constexpr std::size_t longest_pointer = 160;

// Empty if the channel has none.
std::string_view pointer_of(const Json& channel) {
    const Json target = channel["target"].required();
    if (target["path"].text() != "pointer") return {};
    return target.extension("KHR_animation_pointer")["pointer"].text();
}

// A spline has an incoming tangent, a value and an outgoing tangent for each key.
std::size_t slots_of(const Channel& channel) { return channel.interpolation == Interpolation::cubic_spline ? 3 : 1; }

std::size_t components_of(Path path) {
    if (path == Path::rotation) return 4;
    return path == Path::translation || path == Path::scale ? 3 : 1;
}

// Of each `period` numbers, the one at `place`.
std::vector<double> every(const std::vector<double>& numbers, std::size_t period, std::size_t place) {
    std::vector<double> kept;
    for (std::size_t i = place; i < numbers.size(); i += period) kept.push_back(numbers[i]);
    return kept;
}

// From colours, or from alphas alone. Empty for colours that have none.
std::vector<double> read_alphas(Buffers& buffers, const Json& output) {
    const Accessor colors = open_accessor(buffers, output);
    if (colors.components == 3) return {};
    if (colors.components != 1) colors.expect_components(4, 4);
    colors.charge_copy(buffers.budget(), colors.count, sizeof(double));
    return every(colors.numbers(), colors.components, colors.components - 1);
}

// The model would refuse the whole file for these.
void check_pointer_keys(const Channel& channel) {
    const std::size_t wanted = channel.times.size() * slots_of(channel) * components_of(channel.path);
    if (channel.path != Path::morph_weights && channel.values.size() != wanted) {
        malformed("it has ", channel.values.size(), " numbers for ", channel.times.size(), " keys");
    }
    for (const std::vector<double>* numbers : {&channel.times, &channel.values}) {
        if (!std::all_of(numbers->begin(), numbers->end(), [](double each) { return std::isfinite(each); })) {
            malformed("a key is not finite");
        }
    }
    if (!std::is_sorted(channel.times.begin(), channel.times.end())) malformed("its keys are out of order");
}

// There is nothing between shown and hidden, whatever the sampler says.
void make_stepped(Channel& channel) {
    channel.values = every(channel.values, slots_of(channel), slots_of(channel) / 2);
    channel.interpolation = Interpolation::step;
}

} // namespace

std::size_t Animations::morph_target_count(std::uint32_t node) {
    const Json mesh = (*asset_)["nodes"].at(node)["mesh"].may_refer_to("meshes");
    if (!mesh) return 0;
    const auto entry = morph_target_counts_.try_emplace(mesh.index());
    std::size_t& count = entry.first->second;
    if (entry.second) {
        each_of(mesh["primitives"],
                [&](const Json& primitive) { count = std::max(count, primitive["targets"].size()); });
    }
    return count;
}

// Completes a channel that has its target. Nothing if it moves nothing.
std::optional<Channel> Animations::read_keys(const Json& animation, const Json& source, Channel channel) {
    const bool morphs = channel.path == Path::morph_weights || channel.path == Path::morph_weight;
    const std::size_t targets = morphs ? morph_target_count(channel.node) : 0;
    if (morphs && channel.morph_target >= targets) return std::nullopt;
    const Json samplers = animation["samplers"];
    const std::uint32_t index = source["sampler"].whole();
    if (index >= samplers.size()) malformed("sampler ", index, " is out of range: the animation has ", samplers.size());

    constexpr std::array<Interpolation, 3> kinds{Interpolation::linear, Interpolation::step,
                                                 Interpolation::cubic_spline};
    const Json sampler = samplers.at(index);
    channel.interpolation = kinds[sampler["interpolation"].choice({"LINEAR", "STEP", "CUBICSPLINE"})];
    channel.times = open_accessor(*buffers_, sampler["input"], 1).numbers();
    if (channel.path == Path::alpha) {
        channel.values = read_alphas(*buffers_, sampler["output"]);
        if (channel.values.empty()) return std::nullopt;
    } else {
        channel.values = open_accessor(*buffers_, sampler["output"], components_of(channel.path)).numbers();
    }
    if (channel.path == Path::morph_weights &&
        channel.values.size() != channel.times.size() * slots_of(channel) * targets) {
        malformed("it has ", channel.values.size(), " weights for ", channel.times.size(), " keys of ", targets,
                  " morph targets");
    }
    if (channel.times.empty()) return std::nullopt;
    return channel;
}

// Refuses a pointer that it cannot follow, if that changes what is picked.
std::optional<Channel> Animations::follow_pointer(const Json& animation, const Json& source, std::string_view text) {
    const Pointer pointer = split_pointer(text);
    Channel target;
    Effect effect = effect_elsewhere(pointer);
    if (pointer.list == "nodes" && pointer.index) {
        if (*pointer.index >= (*asset_)["nodes"].size()) malformed("there is no such node");
        target.node = *pointer.index;
        effect = effect_on_node(pointer.property);
    } else if (pointer.list == "materials" && pointer.index && parts_->contains(*pointer.index)) {
        const std::vector<std::uint32_t>& parts = parts_->at(*pointer.index);
        effect = effect_on_material(pointer.property, (*asset_)["materials"].at(*pointer.index),
                                    document_->parts[parts.front()].material);
        if (effect.path) {
            buffers_->budget().spend(parts.size(), sizeof(std::uint32_t));
            target.parts = parts;
        }
    }
    if (effect.changes_picking) malformed("it cannot be animated, so picks go by its value at rest");
    if (!effect.path) return std::nullopt;
    target.path = *effect.path;
    target.morph_target = effect.morph_target;

    std::optional<Channel> channel = read_keys(animation, source, std::move(target));
    if (channel) check_pointer_keys(*channel);
    if (channel && channel->path == Path::visibility) make_stepped(*channel);
    return channel;
}

std::optional<Channel> Animations::read_channel(const Json& animation, const Json& source) {
    if (const std::string_view pointer = pointer_of(source); !pointer.empty()) {
        Result<std::optional<Channel>> channel = catching([&] { return follow_pointer(animation, source, pointer); });
        if (channel) return std::move(*channel);
        if (channel.error().code == ErrorCode::limit_exceeded) throw Refusal{channel.error()};
        document_->warnings.push_back(sentence("the channel of animation ", animation.index(), " for ",
                                               in_quotes(pointer, longest_pointer),
                                               " is left out: ", channel.error().message));
        return std::nullopt;
    }
    const Json node = source["target"]["node"].may_refer_to("nodes");
    if (!node) {
        document_->warnings.push_back(
            sentence("channels of animation ", animation.index(), " that name no node are left out"));
        return std::nullopt;
    }
    const std::string_view name = source["target"]["path"].required().text();
    if (name.find('/') != std::string_view::npos) return std::nullopt;
    const std::optional<Path> path = effect_on_node("/" + std::string(name)).path;
    return path ? read_keys(animation, source, {.node = node.index(), .path = *path}) : std::nullopt;
}

Clip Animations::read(const Json& animation) {
    Clip clip{animation["name"].spelling()};
    each_of(animation["channels"], [&](const Json& source) {
        std::optional<Channel> channel =
            within("channel " + std::to_string(source.index()), [&] { return read_channel(animation, source); });
        if (channel) clip.channels.push_back(std::move(*channel));
    });
    return clip;
}

std::map<std::uint32_t, std::vector<std::uint32_t>> Animations::showings() {
    std::map<std::uint32_t, std::vector<std::uint32_t>> result;
    const std::vector<Node>& nodes = document_->nodes;
    if (std::all_of(nodes.begin(), nodes.end(), [](const Node& node) { return node.visible; })) return result;
    each_of((*asset_)["animations"], [&](const Json& animation) {
        each_of(animation["channels"], [&](const Json& source) {
            if (effect_on_node(split_pointer(pointer_of(source)).property).path != Path::visibility) return;
            const std::optional<Channel> channel = read_channel(animation, source);
            if (channel &&
                std::any_of(channel->values.begin(), channel->values.end(), [](double v) { return v != 0; })) {
                result[channel->node].push_back(animation.index());
            }
        });
    });
    return result;
}

} // namespace pickray::io::detail::gltf
