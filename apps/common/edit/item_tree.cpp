#include "common/edit/item_tree.hpp"

#include "common/console.hpp"

#include <algorithm>
#include <unordered_set>

// The tree's shape: questions about it, and how it grows.
namespace pickray::app {

const StagedModel* ItemTree::model_of(ItemId id) const {
    const Source& source = source_of(id);
    return source.missing ? nullptr : &stage_.models[source.staged];
}

std::string ItemTree::label(ItemId id) const {
    const Item& item = items_[id];
    if (item.kind == ItemKind::model) {
        const std::filesystem::path& path = source_of(id).path;
        return path.empty() ? "demo scene" : to_utf8(path.has_filename() ? path.filename() : path);
    }
    std::string name = model_of(id)->model.nodes()[item.node].name;
    if (name.empty()) name = "node " + std::to_string(item.node);
    if (item.kind == ItemKind::instance) name += " [" + std::to_string(item.instance) + "]";
    return item.copy ? name + " (copy)" : name;
}

bool ItemTree::is_joint(ItemId id) const {
    return items_[id].kind == ItemKind::node && model_of(id)->model.nodes()[items_[id].node].joint;
}

bool ItemTree::is_shown(ItemId id) const {
    const Marks& marks = items_[id].inherited;
    return !marks.deleted && !marks.hidden && (marks.isolated || isolated_.empty());
}

Frames ItemTree::frames(ItemId id) const {
    const Item& item = items_[id];
    if (item.kind == ItemKind::model) return {};
    const io::Model& model = model_of(id)->model;
    const std::vector<Mat4>& nodes = poses_[source_of(id).staged].nodes;
    const Mat4& own = nodes[item.node];
    if (item.kind == ItemKind::instance) return {own, own * model.instance_transform(item.first_object)};
    const std::optional<std::uint32_t> parent = model.nodes()[item.node].parent;
    return {parent ? nodes[*parent] : Mat4{}, own};
}

Mat4 ItemTree::world(ItemId id) const { return items_[id].displacement * frames(id).node; }

Box ItemTree::bounds(ItemId id, Fit fit) const {
    Box box;
    for (const ItemId below : subtree(id)) {
        for (std::uint64_t piece = items_[below].first; piece < items_[below].end; ++piece)
            box = merge(box, *stage_.scene.bounds(stage_.id(piece), fit));
    }
    return box;
}

std::vector<ItemId> ItemTree::subtree(ItemId id) const {
    std::vector<ItemId> found;
    for (std::vector<ItemId> pending{id}; !pending.empty();) {
        const ItemId next = pending.back();
        pending.pop_back();
        if (items_[next].inherited.deleted) continue;
        found.push_back(next);
        pending.insert(pending.end(), items_[next].children.rbegin(), items_[next].children.rend());
    }
    return found;
}

std::vector<ItemId> ItemTree::topmost(std::span<const ItemId> ids) const {
    const std::unordered_set<ItemId> all(ids.begin(), ids.end());
    std::unordered_set<ItemId> seen;
    std::vector<ItemId> tops;
    for (const ItemId id : ids) {
        std::optional<ItemId> above = items_[id].parent;
        while (above && !all.contains(*above)) above = items_[*above].parent;
        if (!above && !items_[id].inherited.deleted && seen.insert(id).second) tops.push_back(id);
    }
    return tops;
}

std::span<const ItemTree::Joint> ItemTree::joints(ItemId id) const {
    const auto found = joints_.find(id);
    if (found == joints_.end()) return {};
    return found->second;
}

ItemId ItemTree::append(Item item) {
    const ItemId id = items_.size();
    if (item.parent) items_[*item.parent].children.push_back(id);
    items_.push_back(std::move(item));
    return id;
}

// Items come in the order of the nodes, so that their pieces come in the order of the objects.
void ItemTree::draft_nodes(ItemId root, const io::Model& model) {
    const std::span<const io::Node> nodes = model.nodes();
    const std::span<const io::Object> objects = model.objects();
    std::vector<bool> listed(nodes.size());
    const auto list_upwards = [&](std::optional<std::uint32_t> at) {
        for (; at && !listed[*at]; at = nodes[*at].parent) listed[*at] = true;
    };
    for (const io::Object& object : objects) list_upwards(object.node);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].joint || !nodes[node].name.empty()) list_upwards(node);
    }

    const std::size_t source = items_[root].source;
    std::vector<ItemId> ids(nodes.size());
    std::size_t next = 0;
    const auto draw = [&](ItemId id) {
        Item& item = items_[id];
        item.first_object = next;
        while (next < objects.size() && objects[next].node == item.node && objects[next].instance == item.instance)
            ++next;
        item.end_object = next;
    };
    const auto has_more = [&](std::uint32_t node) { return next < objects.size() && objects[next].node == node; };
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (!listed[node]) continue;
        ids[node] = append({.kind = ItemKind::node, .node = node, .source = source});
        draw(ids[node]);
        if (!has_more(node)) continue;
        next = items_[ids[node]].end_object = items_[ids[node]].first_object;
        while (has_more(node)) {
            draw(append({.kind = ItemKind::instance,
                         .node = node,
                         .instance = objects[next].instance,
                         .source = source,
                         .parent = ids[node]}));
        }
    }
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (!listed[node]) continue;
        const std::optional<std::uint32_t> above = nodes[node].parent;
        const ItemId parent = above ? ids[*above] : root;
        items_[ids[node]].parent = parent;
        items_[parent].children.push_back(ids[node]);
    }
}

ItemId ItemTree::draft_model(Source source, std::optional<StagedModel> model) {
    const ItemId root = source.root = append({.source = sources_.size()});
    source.staged = stage_.models.size();
    sources_.push_back(std::move(source));
    if (model) draft_nodes(root, stage_.models.emplace_back(*std::move(model)).model);
    return root;
}

ItemId ItemTree::draft_copy(ItemId original, bool with_edits) {
    const ItemId top = items_.size();
    std::size_t source = items_[original].source;
    if (items_[original].kind == ItemKind::model) {
        const StagedModel staged = *model_of(original);
        sources_.push_back({sources_[source].path, sources_[source].encoding, {}, stage_.models.size(), top});
        stage_.models.push_back({staged.file, staged.model, staged.moment});
        source = sources_.size() - 1;
    }
    std::vector<std::pair<ItemId, std::optional<ItemId>>> pending{{original, items_[original].parent}};
    while (!pending.empty()) {
        const auto [from, parent] = pending.back();
        pending.pop_back();
        const Item& old = items_[from];
        const ItemId made = append({.kind = old.kind,
                                    .copy = from == original ? old.kind != ItemKind::model : old.copy,
                                    .node = old.node,
                                    .instance = old.instance,
                                    .source = source,
                                    .parent = parent,
                                    .first_object = old.first_object,
                                    .end_object = old.end_object,
                                    .edit = with_edits ? old.edit : Edit{}});
        // A deleted original comes along, deleted, since it may be a joint.
        const std::vector<ItemId>& children = items_[from].children;
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
            const Item& below = items_[*child];
            if (!below.copy || (with_edits && !below.edit.marks.deleted)) pending.emplace_back(*child, made);
        }
    }
    return top;
}

// A joint is reached by going up from the mesh and then down through originals. So a copy of a mesh alone follows the
// same skeleton, and a copy of a whole character follows its own.
void ItemTree::find_joints(ItemId id) {
    const Item& item = items_[id];
    if (item.first_object == item.end_object) return;
    const io::Model& model = model_of(id)->model;
    std::span<const std::uint32_t> nodes;
    for (std::size_t object = item.first_object; object < item.end_object; ++object) {
        if (model.joint_nodes(object).size() > nodes.size()) nodes = model.joint_nodes(object);
    }
    if (nodes.empty()) return;

    std::unordered_map<std::uint32_t, Joint> reached;
    for (std::optional<ItemId> at = id; at; at = items_[*at].parent) {
        if (items_[*at].kind == ItemKind::node) reached[items_[*at].node] = {*at, *at};
    }
    const ItemId root = source_of(id).root;
    std::vector<Joint>& joints = joints_[id];
    for (const std::uint32_t node : nodes) {
        std::vector<std::uint32_t> path;
        std::optional<std::uint32_t> at = node;
        for (; at && !reached.contains(*at); at = model.nodes()[*at].parent) path.push_back(*at);
        Joint joint = at ? reached[*at] : Joint{root, root};
        for (; !path.empty(); path.pop_back()) {
            const std::vector<ItemId>& children = items_[joint.item].children;
            joint.item = *std::partition_point(children.begin(), children.end(), [&](ItemId child) {
                const Item& other = items_[child];
                return !other.copy && (other.kind == ItemKind::instance || other.node < path.back());
            });
            reached[path.back()] = joint;
        }
        joints.push_back(joint);
        followers_[joint.item].push_back(id);
    }
}

Result<> ItemTree::take_flags(const SceneFlags& flags) {
    cull_ = flags.cull;
    return stage_.choose_moments(flags);
}

} // namespace pickray::app
