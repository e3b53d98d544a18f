#include "common/edit/item_tree.hpp"

#include <algorithm>
#include <numeric>

// How the tree's edits reach the scene.
namespace pickray::app {

Result<ItemTree::Pose> ItemTree::pose_at(const StagedModel& staged, const io::Moment& moment) {
    Result<std::vector<Placement>> objects = staged.model.placements(moment);
    if (!objects) return Error{objects.error().code, staged.file + ": " + objects.error().message};
    return Pose{*staged.model.node_transforms(moment), *std::move(objects)};
}

/// Hands marks and displacements down from `tops`. Gives each item that may be drawn differently for it, once.
std::vector<ItemId> ItemTree::inherit(std::span<const ItemId> tops) {
    ++visit_;
    visits_.resize(items_.size());
    std::vector<ItemId> touched;
    const auto touch = [&](ItemId id) {
        if (std::exchange(visits_[id], visit_) != visit_) touched.push_back(id);
    };
    const Item nothing;
    std::vector<ItemId> pending;
    for (const ItemId top : tops) {
        if (visits_[top] != visit_) pending.push_back(top);
        while (!pending.empty()) {
            const ItemId id = pending.back();
            pending.pop_back();
            touch(id);
            Item& item = items_[id];
            const Item& parent = item.parent ? items_[*item.parent] : nothing;
            const Marks& own = item.edit.marks;
            const Marks& above = parent.inherited;
            if (item.inherited.deleted != (own.deleted || above.deleted)) ++revision_;
            item.inherited = {own.hidden || above.hidden, own.locked || above.locked, own.isolated || above.isolated,
                              own.deleted || above.deleted};
            item.displacement = item.edit.adjustment == Adjustment{}
                                    ? parent.displacement
                                    : parent.displacement * displacement(frames(id), item.edit.adjustment);
            if (own.isolated && !item.inherited.deleted) {
                isolated_.insert(id);
            } else {
                isolated_.erase(id);
            }
            pending.insert(pending.end(), item.children.begin(), item.children.end());
        }
    }
    const std::size_t walked = touched.size(); // It grows below.
    for (std::size_t i = 0; i < walked; ++i) {
        const auto followers = followers_.find(touched[i]);
        if (followers != followers_.end()) std::for_each(followers->second.begin(), followers->second.end(), touch);
    }
    return touched;
}

// A skinned mesh follows both what is above it and what is above each joint, and what is above both only once. Its
// transform takes the first, so these are the rest. They do not change while a whole character is dragged.
std::vector<std::optional<Mat4>> ItemTree::joint_displacements(ItemId id) const {
    std::vector<std::optional<Mat4>> all;
    for (const Joint& joint : joints(id)) {
        std::optional<Mat4>& product = all.emplace_back();
        if (items_[joint.item].displacement == items_[joint.fork].displacement) continue;
        for (ItemId at = joint.item; at != joint.fork; at = items_[at].parent.value_or(joint.fork)) {
            const Adjustment& adjustment = items_[at].edit.adjustment;
            if (adjustment != Adjustment{}) product = displacement(frames(at), adjustment) * product.value_or(Mat4{});
        }
    }
    return all;
}

Placement ItemTree::placement_of(ItemId id, std::size_t object, std::span<const std::optional<Mat4>> joints) const {
    Placement placement = poses_[source_of(id).staged].objects[object];
    if (std::any_of(joints.begin(), joints.end(), [](const std::optional<Mat4>& joint) { return joint.has_value(); })) {
        // The palette leads to the mesh's space, and the joints are displaced in the model's.
        const Mat4 to_model =
            inverse(model_of(id)->model.instance_transform(object)).value_or(Mat4{}) * placement.transform;
        const Mat4 to_mesh = inverse(to_model).value_or(Mat4{});
        for (std::size_t i = 0; i < placement.palette.size(); ++i) {
            if (const std::optional<Mat4>& joint = joints[i])
                placement.palette[i] = to_mesh * *joint * to_model * placement.palette[i];
        }
    }
    if (items_[id].displacement != Mat4{}) placement.transform = items_[id].displacement * placement.transform;
    placement.visible = placement.visible.value_or(true) && is_shown(id);
    return placement;
}

std::uint64_t ItemTree::layers_for(ItemId id, const io::Object& object) const {
    const Marks& marks = items_[id].inherited;
    if (marks.deleted) return 0;
    if (!marks.locked) return layers_of(object);
    // What the file lets picks pass through does not stop them for being locked.
    return (layers_of(object) & ~(layer::selectable | layer::hoverable)) | (object.selectable ? layer::locked : 0);
}

/// On an error the stage is as it was, but what the items inherit is not.
Result<> ItemTree::refresh(std::span<const ItemId> tops) {
    std::vector<ItemId> touched = inherit(tops);
    if (stage_is_isolated_ == isolated_.empty()) {
        touched.resize(items_.size());
        std::iota(touched.begin(), touched.end(), ItemId{0});
    }

    std::vector<PieceChange> changes;
    std::vector<ObjectId> ids;
    std::vector<Placement> placements;
    for (const ItemId id : touched) {
        const Item& item = items_[id];
        if (item.first == item.end) continue;
        const std::vector<std::optional<Mat4>> joints = joint_displacements(id);
        for (std::uint64_t user_data = item.first; user_data < item.end; ++user_data) {
            const StagedPiece& piece = stage_.pieces[static_cast<std::size_t>(user_data)];
            const Placement& last = piece.placement;
            Placement next = placement_of(id, piece.object, joints);
            const PieceChange change{user_data, next.transform != last.transform,
                                     next.palette != last.palette || next.morph_weights != last.morph_weights};
            if (!change.moved && !change.bent && next.visible == last.visible &&
                next.alpha_factor == last.alpha_factor &&
                layers_for(id, stage_.object(user_data)) == stage_.scene.describe(piece.id)->layers)
                continue;
            if (!change.bent) {
                next.palette.clear();
                next.morph_weights.clear();
            }
            changes.push_back(change);
            ids.push_back(piece.id);
            placements.push_back(std::move(next));
        }
    }
    if (const Result<> placed = stage_.scene.set_placements(ids, placements); !placed)
        return Error{placed.error().code, "something would be too large or too far away: " + placed.error().message};

    stage_is_isolated_ = !isolated_.empty();
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const auto [user_data, moved, bent] = changes[i];
        Placement& kept = stage_.pieces[static_cast<std::size_t>(user_data)].placement;
        if (!bent) {
            placements[i].palette = std::move(kept.palette);
            placements[i].morph_weights = std::move(kept.morph_weights);
        }
        kept = std::move(placements[i]);
        *stage_.scene.set_layers(ids[i], layers_for(item_of(user_data), stage_.object(user_data)));
        PieceChange& noted = changes_[user_data];
        noted = {user_data, noted.moved || moved, noted.bent || bent};
    }
    return {};
}

Result<> ItemTree::pose_and_stage_drafts() {
    while (poses_.size() < stage_.models.size()) {
        const StagedModel& staged = stage_.models[poses_.size()];
        Result<Pose> pose = pose_at(staged, staged.moment);
        if (!pose) return pose.error();
        poses_.push_back(*std::move(pose));
    }
    std::vector<ItemId> tops;
    for (ItemId id = first_draft_; id < items_.size(); ++id) {
        const std::optional<ItemId> parent = items_[id].parent;
        if (!parent || *parent < first_draft_) tops.push_back(id);
        find_joints(id);
    }
    inherit(tops);

    std::vector<StagedPiece> pieces;
    std::vector<ItemId> owners;
    for (ItemId id = first_draft_; id < items_.size(); ++id) {
        const Item& item = items_[id];
        if (item.inherited.deleted) continue;
        const std::vector<std::optional<Mat4>> joints = joint_displacements(id);
        for (std::size_t object = item.first_object; object < item.end_object; ++object) {
            pieces.push_back({source_of(id).staged, object, placement_of(id, object, joints)});
            owners.push_back(id);
        }
    }
    if (Result<> added = stage_.add(std::move(pieces), cull_); !added) return added;
    for (const ItemId id : owners) {
        Item& item = items_[id];
        const std::uint64_t user_data = owners_.size();
        if (item.first == item.end) item.first = user_data;
        item.end = user_data + 1;
        owners_.push_back(id);
        if (item.inherited.locked)
            *stage_.scene.set_layers(stage_.id(user_data), layers_for(id, stage_.object(user_data)));
    }
    return refresh({});
}

Result<> ItemTree::stage_drafts() {
    Result<> staged = pose_and_stage_drafts();
    if (!staged) {
        while (poses_.size() < stage_.models.size()) {
            const StagedModel& unposed = stage_.models[poses_.size()];
            poses_.push_back(*pose_at(unposed, {})); // Loading has tried this moment.
        }
        for (ItemId id = first_draft_; id < items_.size(); ++id) {
            items_[id].edit.marks.deleted = items_[id].inherited.deleted = true;
            isolated_.erase(id);
        }
    }
    first_draft_ = items_.size();
    ++revision_;
    return staged;
}

Result<> ItemTree::exchange(std::vector<std::pair<ItemId, Edit>>& edits) {
    std::vector<ItemId> tops;
    tops.reserve(edits.size());
    for (auto& [id, edit] : edits) {
        std::swap(items_[id].edit, edit);
        tops.push_back(id);
    }
    Result<> refreshed = refresh(tops);
    if (refreshed) return refreshed;
    for (auto at = edits.rbegin(); at != edits.rend(); ++at) std::swap(items_[at->first].edit, at->second);
    inherit(tops);
    return refreshed;
}

Result<> ItemTree::set_moment(ItemId root, const io::Moment& moment) {
    const std::size_t staged = source_of(root).staged;
    Result<Pose> pose = pose_at(stage_.models[staged], moment);
    if (!pose) return pose.error();
    std::swap(poses_[staged], *pose);
    Result<> refreshed = refresh({&root, 1});
    if (refreshed) {
        stage_.models[staged].moment = moment;
    } else {
        std::swap(poses_[staged], *pose);
        inherit({&root, 1});
    }
    return refreshed;
}

std::vector<PieceChange> ItemTree::take_changes() {
    std::vector<PieceChange> changes;
    changes.reserve(changes_.size());
    for (const auto& entry : changes_) changes.push_back(entry.second);
    changes_.clear();
    return changes;
}

} // namespace pickray::app
