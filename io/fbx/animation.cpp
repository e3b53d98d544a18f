#include "fbx/animation.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace pickray::io::detail::fbx {
namespace {

constexpr std::array<std::string_view, 3> component_names{"d|X", "d|Y", "d|Z"};

class StackReader {
public:
    StackReader(const File& file, Budget& budget) : file_(file), budget_(budget) {}

    Stack read(const Object& stack) {
        Stack result{&stack};
        for (const Object* layer : stack.inputs_of("AnimationLayer")) {
            if (layer->number("Mute") == 0) result.layers.push_back(read_layer(*layer));
        }
        // There is nothing under the base for it to be added to.
        if (!result.layers.empty()) result.layers.front().mode = Layer::Mode::replace;
        return result;
    }

private:
    Layer read_layer(const Object& source) {
        Layer layer;
        const double mode = source.number("BlendMode");
        layer.mode = mode == 0 ? Layer::Mode::add : mode == 2 ? Layer::Mode::blend : Layer::Mode::replace;
        layer.composes_rotations = source.number("RotationAccumulationMode") == 0;
        layer.multiplies_scales = source.number("ScaleAccumulationMode") == 0;
        layer.weight = source.number("Weight", 100);
        for (const Object* node : source.inputs_of("AnimationCurveNode")) {
            const Track track = read_track(*node);
            for (const auto& [owner, property] : node->owners) {
                if (property.empty()) continue;
                budget_.spend(1, sizeof(Track));
                Track& added = owner == &source && property == "Weight" ? layer.weight_track.emplace(track)
                                                                        : layer.tracks.emplace_back(track);
                added.target = owner;
                added.property = property;
            }
        }
        return layer;
    }

    // A property of one number has its curve under its own name, such as "d|Visibility".
    Track read_track(const Object& node) {
        const auto component = [](std::string_view name) -> std::size_t {
            return name == component_names[1] || name == "Y" ? 1 : name == component_names[2] || name == "Z" ? 2 : 0;
        };
        Track track;
        for (const Record& property : (*node.record)["Properties70"].children) {
            const double value = property.number(first_value, std::numeric_limits<double>::quiet_NaN());
            if (property.text().starts_with("d|") && std::isfinite(value)) {
                track.constants[component(property.text())] = value;
            }
        }
        for (const auto& [input, property] : node.inputs) {
            if (input->kind != "AnimationCurve") continue;
            std::shared_ptr<const Curve>& curve = curves_[input];
            const Record& record = *input->record;
            if (!curve) {
                curve = within(sentence("animation curve ", record.integer()),
                               [&] { return std::make_shared<const Curve>(record, file_, budget_); });
            }
            if (!curve->empty()) track.curves[component(property)] = curve;
        }
        return track;
    }

    const File& file_;
    Budget& budget_;
    std::map<const Object*, std::shared_ptr<const Curve>> curves_;
};

// A track, and the slot of the rig that it sets.
struct Binding {
    Track track;
    std::size_t slot = 0;
    std::size_t property = property_count; ///< For a blend shape's weight, `property_count`.
    EulerOrder order = xyz;
};

struct BoundLayer {
    Layer settings; ///< Without its tracks.
    std::vector<Binding> bindings;
};

double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : std::copysign(std::pow(std::abs(base), exponent), base);
}

Vec3 combined(const Layer& layer, double weight, const Binding& binding, Vec3 below, Vec3 value) {
    if (layer.mode == Layer::Mode::replace) return value;
    const bool adds = layer.mode == Layer::Mode::add;
    if (binding.property == local_rotation && layer.composes_rotations) {
        const Mat4 base = euler_matrix(below, binding.order);
        const Mat4 turn = euler_matrix(value, binding.order);
        return euler_angles(base * part_of_turn(adds ? turn : turned_back(base) * turn, weight), binding.order);
    }
    const double kept = adds ? 1 : 1 - weight;
    if (binding.property != local_scaling || !layer.multiplies_scales) return below * kept + value * weight;
    for (std::size_t i = 0; i < 3; ++i) below[i] = signed_power(below[i], kept) * signed_power(value[i], weight);
    return below;
}

Rig::Values values_at(const std::vector<BoundLayer>& layers, const Rig::Values& rest, double tick) {
    Rig::Values values = rest;
    for (const auto& [layer, bindings] : layers) {
        const double percent = layer.weight_track ? layer.weight_track->at(tick, {layer.weight, 0, 0}).x : layer.weight;
        const double weight = std::clamp(percent / 100, 0.0, 1.0);
        for (const Binding& binding : bindings) {
            Vec3& value = values[binding.slot];
            value = combined(layer, weight, binding, value, binding.track.at(tick, rest[binding.slot]));
        }
    }
    return values;
}

BoundLayer bind_layer(Layer layer, Rig& rig, const Slots& slots, Budget& budget) {
    const std::vector<Track> tracks = std::exchange(layer.tracks, {});
    BoundLayer bound{std::move(layer)};
    for (const Track& track : tracks) {
        const bool is_model = track.target->kind == "Model";
        const auto named =
            std::find(property_names.begin(), property_names.end(), track.property) - property_names.begin();
        const std::size_t property = is_model ? static_cast<std::size_t>(named) : property_count;
        if (is_model && property == property_count) continue;
        const EulerOrder order = is_model ? euler_order(track.target->number("RotationOrder")) : xyz;
        for (auto [entry, end] = slots.equal_range({track.target, is_model ? "" : track.property}); entry != end;
             ++entry) {
            budget.spend(1, sizeof(Binding));
            const std::size_t slot = entry->second + (is_model ? property : 0);
            bound.bindings.push_back({track, slot, property, order});
            if (track.curves[0] ? track.curves[0]->reaches_zero() : track.constants[0] == 0) rig.allow_zero(slot);
        }
    }
    return bound;
}

// The ticks between which anything happens.
struct Span {
    double first = std::numeric_limits<double>::infinity();
    double last = -std::numeric_limits<double>::infinity();
    bool goes_on = false; ///< Some curve is extrapolated.
    bool changes = false; ///< Some curve is not level.
    bool moves = false;   ///< It has a curve of a translation, rotation or scale, or a track of a blend shape channel.

    void add(const Track& track) {
        for (const std::shared_ptr<const Curve>& curve : track.curves) {
            if (!curve) continue;
            first = std::min(first, curve->first_tick());
            last = std::max(last, curve->last_tick());
            goes_on = goes_on || curve->extrapolates();
            changes = changes || !curve->is_level();
        }
    }
};

Span span_of(const std::vector<BoundLayer>& layers) {
    Span span;
    for (const auto& [layer, bindings] : layers) {
        if (layer.weight_track) span.add(*layer.weight_track);
        for (const Binding& binding : bindings) {
            span.add(binding.track);
            span.moves = span.moves || binding.track.target->kind == "Deformer" ||
                         (binding.property <= local_scaling && binding.track.has_curves());
        }
    }
    return span;
}

} // namespace

Vec3 Track::at(double tick, Vec3 rest) const {
    for (std::size_t i = 0; i < 3; ++i) rest[i] = curves[i] ? curves[i]->at(tick) : constants[i].value_or(rest[i]);
    return rest;
}

std::vector<Stack> read_stacks(const Objects& objects, const File& file, Budget& budget) {
    StackReader reader(file, budget);
    std::vector<Stack> stacks;
    for (const Object* stack : objects.of_kind("AnimationStack")) {
        stacks.push_back(within(stack->label(), [&] { return reader.read(*stack); }));
    }
    return stacks;
}

std::vector<Clip> clips_of(const std::vector<Stack>& stacks, const std::shared_ptr<Rig>& rig, const Slots& slots,
                           const File& file, Budget& budget) {
    const double rate = ticks_per_second(file);
    std::vector<Clip> clips;
    std::vector<Clip> others; // Last, since programs keep the numbers of those that move something.
    for (const Stack& stack : stacks) {
        std::vector<BoundLayer> layers;
        for (const Layer& layer : stack.layers) layers.push_back(bind_layer(layer, *rig, slots, budget));
        Span span = span_of(layers);
        if (!span.moves && !span.changes) continue;
        if (span.first > span.last) span.first = span.last = 0;

        double start = stack.object->number("LocalStart");
        double stop = stack.object->number("LocalStop");
        if (!(start < stop && start >= -0x1p63 && stop <= 0x1p63)) {
            if (start == 0 || start != stop || !std::isfinite(start)) start = span.first;
            stop = std::max(start, span.last);
        }
        Clip clip{std::string(stack.object->name)};
        clip.start = ((span.goes_on ? start : std::clamp(span.first, start, stop)) - start) / rate;
        clip.end = ((span.goes_on ? stop : std::clamp(span.last, start, stop)) - start) / rate;
        clip.evaluator = [rig, bound = std::move(layers), start, rate](double time) {
            return rig->pose(values_at(bound, rig->rest(), start + std::round(time * rate)));
        };
        (span.moves ? clips : others).push_back(std::move(clip));
    }
    std::move(others.begin(), others.end(), std::back_inserter(clips));
    return clips;
}

} // namespace pickray::io::detail::fbx
