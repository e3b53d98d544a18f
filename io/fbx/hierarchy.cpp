#include "fbx/hierarchy.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <set>

namespace pickray::io::detail::fbx {
namespace {

// Models that hang on several parents multiply their branches, and a few dozen such levels would never end.
constexpr std::size_t most_places_per_model = 1000;

const Object* parent_of(const Object& model) {
    const auto found = std::find_if(model.owners.begin(), model.owners.end(), [](const Connection& connection) {
        return connection.property.empty() && connection.other->kind == "Model";
    });
    return found == model.owners.end() ? nullptr : found->other;
}

[[noreturn]] void refuse_cycle(const Object& model) {
    malformed("the nodes form a cycle: ", model.label(), " is its own ancestor");
}

} // namespace

Hierarchy::Hierarchy(const Objects& objects, const Numbering& numbering, const Limits& limits, std::vector<Node>& nodes,
                     Rig& rig, Slots& slots)
    : nodes_(nodes), rig_(rig), slots_(slots) {
    const std::vector<const Object*> models = objects.of_kind("Model");
    most_places_ = static_cast<std::size_t>(
        std::min<std::uint64_t>(models.size() * most_places_per_model, models.size() + limits.instances));
    const Place root = add_place(objects.root(), nullptr, 0);
    for (const Object* model : objects.root().inputs_of("Model")) {
        if (Numbering::is_numbered_in_place(*model)) add_branch(*model, root, numbering, true);
    }

    // What is left are effectors and models that hang on nothing, with their branches.
    for (const Object* model : models) {
        if (first_places_.contains(model)) continue;
        std::set<const Object*> climbed;
        const Object* parent = parent_of(*model);
        for (; parent && !first_places_.contains(parent); parent = parent_of(*model)) {
            if (!climbed.insert(model = parent).second) refuse_cycle(*model);
        }
        add_branch(*model, parent ? place_of(*parent) : root, numbering, false);
    }
}

std::uint32_t Hierarchy::add_node(std::optional<std::uint32_t> parent, std::size_t rig_model) {
    nodes_.push_back({.parent = parent});
    rig_.add_node(rig_model);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

// The numbers that are skipped go to bare nodes beside it, which add nothing to the hierarchy's depth.
Hierarchy::Place Hierarchy::add_place(const Object& model, const Place* parent, std::size_t skipped) {
    if (places_.size() > most_places_) {
        fail(ErrorCode::limit_exceeded, "its models hang on so many parents that they make over ", most_places_,
             " instances");
    }
    for (; skipped > 0; --skipped) add_helper(*parent);
    const std::size_t rig_model = rig_.model_count();
    slots_.emplace(Address{&model, ""},
                   rig_.add_model(model, parent ? std::optional(parent->rig_model) : std::nullopt));
    const Place place{&model, add_node(parent ? std::optional(parent->node) : std::nullopt, rig_model), rig_model};
    nodes_[place.node].name = model.name;
    first_places_.try_emplace(&model, places_.size());
    return places_.emplace_back(place);
}

void Hierarchy::add_branch(const Object& top, Place parent, const Numbering& numbering, bool in_place_only) {
    struct Level {
        Place place;
        std::vector<const Object*> children; ///< Those that are still to come, last first.
    };
    std::vector<Level> path{{parent, {&top}}};
    std::set<const Object*> on_path;
    while (!path.empty()) {
        Level& level = path.back();
        if (level.children.empty()) {
            on_path.erase(level.place.model);
            path.pop_back();
            continue;
        }
        const Object& model = *level.children.back();
        level.children.pop_back();
        if (in_place_only && !Numbering::is_numbered_in_place(model)) continue;
        if (!on_path.insert(&model).second) refuse_cycle(model);

        const Numbering::Skipped skipped = numbering.skipped_by(model);
        const Place place = add_place(model, &level.place, skipped.before);
        const std::vector<const Object*> children = model.inputs_of("Model");
        const bool has_any = std::any_of(model.inputs.begin(), model.inputs.end(),
                                         [](const Connection& input) { return input.other->kind == "Model"; });
        for (std::size_t i = 0; has_any && i < skipped.after; ++i) add_helper(place);
        path.push_back({place, {children.rbegin(), children.rend()}});
    }
}

} // namespace pickray::io::detail::fbx
