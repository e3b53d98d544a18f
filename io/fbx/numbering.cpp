#include "fbx/numbering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pickray::io::detail::fbx {
namespace {

constexpr double float_epsilon = std::numeric_limits<float>::epsilon();

struct Step {
    std::string_view property;
    std::size_t before;
    std::size_t after;
};

// A pivot is undone before the model, and a geometric transform after it.
constexpr std::array<Step, 9> unusual_steps{{{"PreRotation", 1, 0},
                                             {"PostRotation", 1, 0},
                                             {"RotationOffset", 1, 0},
                                             {"RotationPivot", 2, 0},
                                             {"ScalingOffset", 1, 0},
                                             {"ScalingPivot", 2, 0},
                                             {"GeometricTranslation", 1, 1},
                                             {"GeometricRotation", 1, 1},
                                             {"GeometricScaling", 1, 1}}};

Vec3 neutral_value(std::string_view property) { return property.ends_with("Scaling") ? Vec3{1, 1, 1} : Vec3{}; }

bool does_something(const Object& model, std::string_view property, double threshold = float_epsilon) {
    const Vec3 change = model.vector(property, neutral_value(property)) - neutral_value(property);
    return dot(change, change) > threshold;
}

bool has_pivots(const Object& model) {
    return std::any_of(unusual_steps.begin() + 2, unusual_steps.end(),
                       [&](const Step& step) { return does_something(model, step.property, 1e-5); });
}

// Whether it is one key for each axis, at the model's own value.
bool is_redundant(const Track& track) {
    const auto has_one_key = [](const auto& curve) { return curve && curve->key_count() == 1; };
    if (!std::all_of(track.curves.begin(), track.curves.end(), has_one_key)) return false;
    const Vec3 change = track.at(0, {}) - track.target->vector(track.property, neutral_value(track.property));
    return dot(change, change) < float_epsilon;
}

} // namespace

Numbering::Numbering(const std::vector<Stack>& stacks) {
    struct Tracks {
        const Object* model = nullptr;
        std::array<int, 3> counts{};
        bool moves = false;
    };
    for (const Stack& stack : stacks) {
        std::map<std::string_view, Tracks> by_name;
        for (const Layer& layer : stack.layers) {
            for (const Track& track : layer.tracks) {
                const auto* const name = std::find(property_names.data(), property_names.data() + 3, track.property);
                if (name == property_names.data() + 3 || track.target->kind != "Model") continue;
                Tracks& tracks = by_name[track.target->name];
                tracks.model = track.target;
                if (!track.has_curves()) continue;
                const int count = ++tracks.counts[static_cast<std::size_t>(name - property_names.data())];
                tracks.moves = tracks.moves || count > 1 || !is_redundant(track);
            }
        }
        for (const auto& [name, tracks] : by_name) {
            if (!tracks.moves || !has_pivots(*tracks.model)) continue;
            for (std::size_t i = 0; i < 3; ++i) animated_[name][i] = tracks.counts[i] > 0;
        }
    }
}

Numbering::Skipped Numbering::skipped_by(const Object& model) const {
    Skipped skipped;
    for (const Step& step : unusual_steps) {
        if (!does_something(model, step.property)) continue;
        skipped.before += step.before;
        const Vec3 value = model.vector(step.property);
        const bool is_flat = step.property == "GeometricScaling" &&
                             std::min({std::abs(value.x), std::abs(value.y), std::abs(value.z)}) <= float_epsilon;
        if (!is_flat) skipped.after += step.after;
    }
    if (skipped.before == 0) return {};
    const auto animated = animated_.find(model.name);
    for (std::size_t i = 0; i < 3; ++i) {
        if (does_something(model, property_names[i]) || (animated != animated_.end() && animated->second[i])) {
            ++skipped.before;
        }
    }
    return skipped;
}

} // namespace pickray::io::detail::fbx
