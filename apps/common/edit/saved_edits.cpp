#include "common/edit/saved_edits.hpp"

#include "common/quoting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace pickray::app {
namespace {

/// What tells an item from others of its name, whatever their order in the file.
struct Likeness {
    ItemId item = 0;
    Vec3 place;
    std::uint64_t primitives = 0;
    double tolerance = 0;

    [[nodiscard]] bool fits(const Among& among) const {
        return among.primitives.value_or(primitives) == primitives &&
               length(among.place.value_or(place) - place) <= tolerance;
    }
};

/// The originals under one parent that have one name.
struct Namesakes {
    std::vector<ItemId> items;  ///< In the file's order.
    std::vector<Likeness> by_x; ///< Made when the order is found to have changed.
    double largest_tolerance = 0;
};

/// Describes the items of one model as a scene file does, and finds them by that.
class Directory {
public:
    /// Items may be added to `tree` meanwhile, but no models.
    Directory(const ItemTree& tree, const io::Model& model) : tree_(tree), model_(model) {}

    SavedNode describe(ItemId id) {
        const Item& item = tree_[id];
        SavedNode saved{{}, item.kind == ItemKind::instance, std::string(name_of(item)), {}, item.copy, item.edit};
        const std::vector<ItemId>& items = namesakes(item.parent.value_or(id), saved).items;
        if (items.size() == 1) return saved;
        // A copy goes by its original.
        const auto original = std::partition_point(items.begin(), items.end(), [&](ItemId other) {
            return std::pair(tree_[other].node, tree_[other].instance) < std::pair(item.node, item.instance);
        });
        const Likeness likeness = likeness_of(*original);
        saved.among = {static_cast<std::uint64_t>(original - items.begin()), items.size(), likeness.place,
                       likeness.primitives};
        return saved;
    }

    std::optional<ItemId> find(ItemId parent, const SavedNode& saved) {
        Namesakes& all = namesakes(parent, saved);
        const Among among = saved.among.value_or(Among{});
        if (among.count == all.items.size()) {
            const ItemId item = all.items[static_cast<std::size_t>(among.index)];
            if (!saved.among || likeness_of(item).fits(among)) return item;
        }
        if (!among.place) return std::nullopt;

        if (all.by_x.empty()) {
            for (const ItemId item : all.items)
                all.largest_tolerance =
                    std::max(all.largest_tolerance, all.by_x.emplace_back(likeness_of(item)).tolerance);
            std::sort(all.by_x.begin(), all.by_x.end(),
                      [](const auto& a, const auto& b) { return a.place.x < b.place.x; });
        }
        const double lowest = among.place->x - all.largest_tolerance;
        const double highest = among.place->x + all.largest_tolerance;
        std::optional<ItemId> found;
        auto at =
            std::partition_point(all.by_x.begin(), all.by_x.end(), [&](const auto& l) { return l.place.x < lowest; });
        for (; at != all.by_x.end() && at->place.x <= highest; ++at) {
            if (!at->fits(among)) continue;
            if (found) return std::nullopt;
            found = at->item;
        }
        return found;
    }

private:
    [[nodiscard]] std::string_view name_of(const Item& item) const {
        return item.kind == ItemKind::instance ? std::string_view() : model_.nodes()[item.node].name;
    }

    Namesakes& namesakes(ItemId parent, const SavedNode& saved) {
        const auto [entry, is_new] = families_.try_emplace(parent);
        for (std::size_t i = 0; is_new && i < tree_[parent].children.size(); ++i) {
            const ItemId id = tree_[parent].children[i];
            const Item& child = tree_[id];
            if (!child.copy)
                entry->second[{child.kind == ItemKind::instance, std::string(name_of(child))}].items.push_back(id);
        }
        return entry->second[{saved.instance, saved.name}];
    }

    /// The first original at or below `id` that draws something.
    [[nodiscard]] const Item* first_drawn(ItemId id) const {
        for (std::vector<ItemId> pending{id}; !pending.empty();) {
            const Item& item = tree_[pending.back()];
            pending.pop_back();
            if (item.copy) continue;
            if (item.first_object < item.end_object) return &item;
            pending.insert(pending.end(), item.children.rbegin(), item.children.rend());
        }
        return nullptr;
    }

    Likeness likeness_of(ItemId id) {
        if (rest_.empty()) rest_ = *model_.node_transforms();
        const Item& item = tree_[id];
        const std::optional<std::uint32_t> parent =
            item.kind == ItemKind::instance ? item.node : model_.nodes()[item.node].parent;
        const Mat4 to_parent = parent ? inverse(rest_[*parent]).value_or(Mat4{}) : Mat4{};

        Likeness likeness{id, transform_point(to_parent * rest_[item.node], {})};
        double size = length(likeness.place);
        if (const Item* drawn = first_drawn(id)) {
            Box box;
            for (std::size_t i = drawn->first_object; i < drawn->end_object; ++i) {
                box = merge(box, model_.objects()[i].mesh.bounds());
                likeness.primitives += model_.objects()[i].mesh.primitive_count();
            }
            const Mat4 placed = to_parent * rest_[drawn->node] * model_.instance_transform(drawn->first_object);
            likeness.place = transform_point(placed, box.center());
            size = length(transform_direction(placed, box.size()));
        }
        likeness.tolerance = 1e-5 * size + 1e-9 * length(likeness.place);
        if (!std::isfinite(likeness.tolerance)) return {id, {}, likeness.primitives, 0};
        return likeness;
    }

    const ItemTree& tree_;
    const io::Model& model_;
    std::vector<Mat4> rest_;
    std::unordered_map<ItemId, std::map<std::pair<bool, std::string>, Namesakes>> families_; ///< By parent.
};

std::vector<std::size_t> animations_named(const io::Model& model, const std::string& name) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < model.animations().size(); ++i) {
        if (model.animations()[i].name == name) found.push_back(i);
    }
    return found;
}

void save_moment(const StagedModel& staged, SavedModel& saved) {
    saved.morphs.insert(saved.morphs.begin(), staged.moment.morphs.begin(), staged.moment.morphs.end());
    if (!staged.moment.animation) return;
    const std::string& name = staged.model.animations()[*staged.moment.animation].name;
    const std::vector<std::size_t> all = animations_named(staged.model, name);
    const auto index = std::find(all.begin(), all.end(), *staged.moment.animation) - all.begin();
    saved.animation = {name, {static_cast<std::uint64_t>(index), all.size()}, staged.moment.time};
}

/// The items below `root` that need an entry, parents first: those with something to say, and all above them.
std::vector<ItemId> items_to_save(const ItemTree& tree, ItemId root, const Leftovers& leftovers) {
    std::unordered_set<ItemId> needed;
    const auto need = [&](std::optional<ItemId> at) {
        while (at && needed.insert(*at).second) at = tree[*at].parent;
    };
    std::unordered_set<ItemId> anchors;
    for (const Leftovers::Node& node : leftovers.nodes) anchors.insert(node.below.value_or(root));

    std::vector<ItemId> all;
    for (std::vector<ItemId> pending{root}; !pending.empty();) {
        const ItemId id = pending.back();
        pending.pop_back();
        const Item& item = tree[id];
        if (item.copy && item.inherited.deleted) continue;
        if (item.copy || item.edit != Edit{} || anchors.contains(id)) need(id);
        all.push_back(id);
        pending.insert(pending.end(), item.children.rbegin(), item.children.rend());
    }
    std::erase_if(all, [&](ItemId id) { return id == root || !needed.contains(id); });
    return all;
}

void restore_moment(const io::Model& model, const SavedModel& saved, io::Moment& moment, Leftovers& leftovers) {
    const std::vector<std::string>& known = model.names().morphs;
    for (const io::MorphWeight& morph : saved.morphs)
        (std::find(known.begin(), known.end(), morph.name) != known.end() ? moment.morphs : leftovers.morphs)
            .push_back(morph);
    if (!saved.animation) return;
    const std::vector<std::size_t> all = animations_named(model, saved.animation->name);
    if (all.size() == saved.animation->among.count) {
        moment.animation = all[static_cast<std::size_t>(saved.animation->among.index)];
        moment.time = saved.animation->time;
    } else {
        leftovers.animation = saved.animation;
    }
}

std::vector<std::string> warnings_of(const Leftovers& leftovers) {
    std::vector<std::string> nodes;
    for (const auto& [saved, below] : leftovers.nodes) {
        if (!below) continue;
        const std::string number = saved.among ? " " + std::to_string(saved.among->index) : "";
        nodes.push_back(saved.instance       ? "instance" + number
                        : saved.name.empty() ? "unnamed node" + number
                                             : in_quotes(saved.name));
    }
    std::vector<std::string> morphs;
    morphs.reserve(leftovers.morphs.size());
    for (const io::MorphWeight& morph : leftovers.morphs) morphs.push_back(morph.name);

    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& what) {
        warnings.push_back("cannot find " + what + " as saved; those edits are kept, but not applied");
    };
    if (!nodes.empty()) warn(first_few(nodes));
    if (leftovers.animation) warn("the animation " + in_quotes(leftovers.animation->name));
    if (!morphs.empty()) warn((morphs.size() == 1 ? "the morph " : "the morphs ") + first_few_in_quotes(morphs));
    return warnings;
}

} // namespace

SavedModel save_edits(const ItemTree& tree, ItemId root) {
    const Source& source = tree.sources()[tree[root].source];
    const Leftovers& leftovers = source.leftovers;
    SavedModel saved{{}, source.encoding, tree[root].edit, leftovers.animation, leftovers.morphs, {}};

    std::unordered_map<ItemId, std::optional<std::size_t>> entries{{root, std::nullopt}};
    if (const StagedModel* staged = tree.model_of(root)) {
        save_moment(*staged, saved);
        Directory directory(tree, staged->model);
        for (const ItemId id : items_to_save(tree, root, leftovers)) {
            entries[id] = saved.nodes.size();
            saved.nodes.emplace_back(directory.describe(id)).parent = entries[tree[id].parent.value_or(root)];
        }
    }
    // These come last, so that newer edits of the same node win if it is ever found again.
    std::vector<std::optional<std::size_t>> own_entries;
    for (const auto& [node, below] : leftovers.nodes) {
        std::optional<std::size_t>& entry = own_entries.emplace_back();
        const std::optional<std::size_t> parent = node.parent ? own_entries[*node.parent] : std::nullopt;
        // What was below a copy goes when the copy is deleted.
        if (below ? !entries.contains(*below) : !parent) continue;
        entry = saved.nodes.size();
        saved.nodes.emplace_back(node).parent = below ? entries[*below] : parent;
    }
    return saved;
}

Result<std::vector<std::string>> restore_edits(ItemTree& tree, ItemId root, const SavedModel& saved,
                                               std::uint64_t most_copied) {
    tree.draft_edit(root) = saved.edit;
    Leftovers& leftovers = tree.leftovers(root);
    const StagedModel* staged = tree.model_of(root);
    std::optional<Directory> directory;
    if (staged) {
        restore_moment(staged->model, saved, tree.draft_moment(root), leftovers);
        directory.emplace(tree, staged->model);
    } else {
        leftovers.animation = saved.animation;
        leftovers.morphs = saved.morphs;
    }

    struct Outcome {
        std::optional<ItemId> item;
        std::optional<std::size_t> leftover;
    };
    std::vector<Outcome> outcomes;
    std::unordered_set<ItemId> claimed;
    const std::size_t originals = tree.items().size();
    for (const SavedNode& node : saved.nodes) {
        const Outcome parent = node.parent ? outcomes[*node.parent] : Outcome{root, {}};
        std::optional<ItemId> item = directory && parent.item ? directory->find(*parent.item, node) : std::nullopt;
        if (item && node.copy) item = tree.draft_copy(*item, false);
        if (tree.items().size() - originals > most_copied) {
            return Error{ErrorCode::limit_exceeded,
                         "its copies are more than the limit on instances (" + std::to_string(most_copied) + ")"};
        }
        if (item && claimed.insert(*item).second) {
            tree.draft_edit(*item) = node.edit;
            outcomes.push_back({item, {}});
        } else {
            outcomes.push_back({{}, leftovers.nodes.size()});
            leftovers.nodes.push_back({node, parent.item});
            leftovers.nodes.back().saved.parent = parent.leftover;
        }
    }
    return staged ? warnings_of(leftovers) : std::vector<std::string>{};
}

} // namespace pickray::app
