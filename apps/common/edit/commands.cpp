#include "common/edit/editor.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"

#include <algorithm>
#include <system_error>

namespace pickray::app {
namespace {

Error refuse_edit(const ItemTree& tree, ItemId item, const char* cause) {
    return {ErrorCode::invalid_argument, in_quotes(tree.label(item)) + " " + cause};
}

const char* label_of(const Mat4& change) {
    const Vec3 x = transform_direction(change, {1, 0, 0});
    const Vec3 y = transform_direction(change, {0, 1, 0});
    const Vec3 z = transform_direction(change, {0, 0, 1});
    if (x == Vec3{1, 0, 0} && y == Vec3{0, 1, 0} && z == Vec3{0, 0, 1}) return "Move";
    const double growth = length(Vec3{length(x) - 1, length(y) - 1, length(z) - 1});
    return growth < 1e-9 && dot(cross(x, y), z) > 0 ? "Rotate" : "Scale";
}

/// Whether `movers` carry the whole skeleton of `mesh`, by way of other items than those above the mesh.
bool skeleton_moves_too(const ItemTree& tree, ItemId mesh, const std::unordered_set<ItemId>& movers) {
    bool any = false;
    for (const ItemTree::Joint& joint : tree.joints(mesh)) {
        if (joint.fork == mesh) continue;
        ItemId at = joint.item;
        while (at != joint.fork && !movers.contains(at)) at = tree[at].parent.value_or(joint.fork);
        if (at == joint.fork) return false;
        any = true;
    }
    return any;
}

} // namespace

template <class Change> Editor::Edits Editor::changed(std::span<const ItemId> items, Change change) const {
    Edits edits;
    for (const ItemId item : items) {
        Edit edit = tree_[item].edit;
        change(item, edit);
        if (!tree_[item].inherited.deleted && edit != tree_[item].edit) edits.emplace_back(item, edit);
    }
    return edits;
}

// A skinned mesh has two ways to be carried: by what is above it, and by its skeleton. If both move, it is held still
// for the first, and its children move by themselves.
std::vector<Editor::Mover> Editor::find_movers(std::span<const ItemId> items) const {
    std::vector<ItemId> tops = tree_.topmost(items);
    std::erase_if(tops, [&](ItemId item) { return tree_[item].inherited.locked; });
    const std::unordered_set<ItemId> chosen(tops.begin(), tops.end());

    std::vector<Mover> movers;
    std::vector<std::pair<ItemId, bool>> pending; // With whether its parent moves.
    pending.reserve(tops.size());
    for (const ItemId top : tops) pending.emplace_back(top, false);
    while (!pending.empty()) {
        const auto [id, carried] = pending.back();
        pending.pop_back();
        const Item& item = tree_[id];
        if (item.inherited.deleted) continue;
        const bool moves = !skeleton_moves_too(tree_, id, chosen);
        if (moves != carried) {
            movers.push_back({id, carried, tree_.frames(id), item.parent ? tree_[*item.parent].displacement : Mat4{},
                              item.edit.adjustment});
        }
        for (const ItemId child : item.children) pending.emplace_back(child, moves);
    }
    return movers;
}

Result<> Editor::transform(std::span<const ItemId> items, const Mat4& change) {
    const std::optional<Mat4> back = inverse(change);
    if (!back) return Error{ErrorCode::invalid_argument, "the change flattens things, or is not finite"};
    if (!in_gesture_ || !std::equal(items.begin(), items.end(), moved_.begin(), moved_.end())) {
        moved_.assign(items.begin(), items.end());
        movers_ = find_movers(items);
    }
    Edits edits;
    edits.reserve(movers_.size());
    for (const Mover& mover : movers_) {
        const std::optional<Adjustment> next =
            with_change(mover.frames, mover.to_world, mover.adjustment, mover.backwards ? *back : change);
        if (!next) return refuse_edit(tree_, mover.item, "cannot be moved while its parent is scaled to nothing");
        if (!is_sound(*next)) return refuse_edit(tree_, mover.item, "would be too large, too small or too far away");
        edits.emplace_back(mover.item, Edit{*next, tree_[mover.item].edit.marks});
    }
    return apply(label_of(change), std::move(edits));
}

TransformNumbers Editor::numbers(ItemId item) const {
    TransformNumbers shown = numbers_of(tree_.frames(item), tree_[item].edit.adjustment);
    if (typed_ && typed_->item == item && typed_->usual_angles == shown.rotation) shown.rotation = typed_->angles;
    return shown;
}

Result<> Editor::set_numbers(ItemId item, const TransformNumbers& numbers) {
    if (tree_[item].inherited.locked) return refuse_edit(tree_, item, "is locked");
    const Frames frames = tree_.frames(item);
    const Adjustment& before = tree_[item].edit.adjustment;
    TransformNumbers wanted = numbers;
    if (numbers.rotation == this->numbers(item).rotation) wanted.rotation = numbers_of(frames, before).rotation;
    const Adjustment next = with_numbers(frames, before, wanted);
    if (!is_sound(next)) return refuse_edit(tree_, item, "needs finite numbers, and no scale of zero");
    Result<> applied = apply("Transform", changed({&item, 1}, [&](ItemId, Edit& edit) { edit.adjustment = next; }));
    if (applied) typed_ = {item, numbers.rotation, numbers_of(frames, next).rotation};
    return applied;
}

Result<> Editor::reset_transform(std::span<const ItemId> items) {
    return apply("Reset transform", changed(items, [&](ItemId item, Edit& edit) {
                     if (!tree_[item].inherited.locked) edit.adjustment = {};
                 }));
}

Result<> Editor::set_hidden(std::span<const ItemId> items, bool hidden) {
    return apply(hidden ? "Hide" : "Show", changed(items, [&](ItemId, Edit& edit) { edit.marks.hidden = hidden; }));
}

Result<> Editor::set_locked(std::span<const ItemId> items, bool locked) {
    return apply(locked ? "Lock" : "Unlock", changed(items, [&](ItemId, Edit& edit) { edit.marks.locked = locked; }));
}

Result<> Editor::isolate(std::span<const ItemId> items) {
    const std::unordered_set<ItemId> chosen(items.begin(), items.end());
    std::vector<ItemId> concerned(items.begin(), items.end());
    concerned.insert(concerned.end(), tree_.isolated().begin(), tree_.isolated().end());
    return apply(items.empty() ? "End isolation" : "Isolate",
                 changed(concerned, [&](ItemId item, Edit& edit) { edit.marks.isolated = chosen.contains(item); }));
}

Result<> Editor::show_all() {
    std::vector<ItemId> concerned;
    for (ItemId item = 0; item < tree_.items().size(); ++item) {
        if (tree_[item].edit.marks.hidden || tree_[item].edit.marks.isolated) concerned.push_back(item);
    }
    return apply("Show all",
                 changed(concerned, [](ItemId, Edit& edit) { edit.marks.hidden = edit.marks.isolated = false; }));
}

Result<io::Moment> Editor::moment_of(ItemId item) const {
    const ItemId root = tree_.sources()[tree_[item].source].root;
    if (tree_[root].inherited.deleted) return refuse_edit(tree_, root, "has been deleted");
    const StagedModel* staged = tree_.model_of(root);
    if (!staged) return refuse_edit(tree_, root, "could not be loaded");
    return staged->moment;
}

Result<> Editor::set_morph(ItemId item, const std::string& name, std::optional<double> weight) {
    Result<io::Moment> moment = moment_of(item);
    if (!moment) return moment.error();
    std::vector<io::MorphWeight>& morphs = moment->morphs;
    const auto set = std::find_if(morphs.begin(), morphs.end(), [&](const auto& morph) { return morph.name == name; });
    if (set == morphs.end()) {
        if (weight) morphs.push_back({name, *weight});
    } else if (weight) {
        set->weight = *weight;
    } else {
        morphs.erase(set);
    }
    return apply("Morph", MomentChange{tree_.sources()[tree_[item].source].root, true, *std::move(moment)});
}

Result<> Editor::set_animation(ItemId item, std::optional<std::size_t> animation, double time) {
    if (const Result<io::Moment> moment = moment_of(item); !moment) return moment.error();
    return apply("Animation", MomentChange{tree_.sources()[tree_[item].source].root, false, {animation, time}});
}

Result<> Editor::play(ItemId item, std::optional<std::size_t> animation, double time) {
    if (const Result<io::Moment> moment = moment_of(item); !moment) return moment.error();
    MomentChange change{tree_.sources()[tree_[item].source].root, false, {animation, time}};
    return exchange(change);
}

Result<ItemId> Editor::add(const std::filesystem::path& file, const io::Model& model, const std::string& encoding) {
    std::error_code failure;
    std::filesystem::path path = file.empty() ? file : std::filesystem::absolute(file, failure);
    if (failure) return Error{ErrorCode::unreadable_file, to_utf8(file) + ": " + failure.message()};
    const ItemId root = tree_.draft_model({std::move(path), encoding}, StagedModel{to_utf8(file), model});
    tree_.draft_edit(root).marks.isolated = !tree_.isolated().empty(); // It should be seen.
    if (const Result<> applied = apply_drafts("Add", {&root, 1}); !applied) return applied.error();
    return root;
}

Result<std::vector<ItemId>> Editor::duplicate(std::span<const ItemId> items) {
    std::vector<ItemId> copies;
    for (const ItemId original : tree_.topmost(items)) {
        if (tree_.model_of(original)) copies.push_back(tree_.draft_copy(original, true));
    }
    if (const Result<> applied = apply_drafts("Duplicate", copies); !applied) return applied.error();
    return copies;
}

Result<> Editor::remove(std::span<const ItemId> items) {
    return apply("Delete", changed(tree_.topmost(items), [](ItemId, Edit& edit) { edit.marks.deleted = true; }));
}

} // namespace pickray::app
