#include "core/world.hpp"

#include "core/geometry.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pickray::viewer {

bool mirrors(const Mat4& transform) {
    const auto column = [&](std::size_t c) { return Vec3{transform(0, c), transform(1, c), transform(2, c)}; };
    return dot(cross(column(0), column(1)), column(2)) < 0;
}

Addition::Addition(std::filesystem::path from, io::Model loaded) : file(std::move(from)), model(std::move(loaded)) {
    for (const io::Object& object : model.objects()) {
        const io::Part& part = *object.geometry;
        if (part.joints.empty() && part.morph_targets.empty() && !geometry.contains(&part)) {
            geometry[&part] = make_geometry(part);
        }
    }
}

World::World(app::Editor editor) : editor_(std::move(editor)) {
    pieces_.reserve(stage().size());
    catch_up();
}

std::string World::name(ItemId item) const {
    return draws(item) ? stage().object(tree()[item].first).name : tree().label(item);
}

std::string World::label(ItemId item) const {
    const app::Item& entry = tree()[item];
    if (!draws(item)) return tree().label(item);
    const bool instance = entry.kind == app::ItemKind::instance;
    return name(item) + (instance ? " [" + std::to_string(entry.instance) + "]" : "") + (entry.copy ? " (copy)" : "");
}

const app::BoundsPicker& World::classic() {
    if (!classic_) classic_.emplace(stage());
    return *classic_;
}

Result<ItemId> World::add(Addition addition, const std::string& encoding) {
    return edit([&](app::Editor& editor) {
        Result<ItemId> root = editor.add(addition.file, addition.model, encoding);
        if (root) at_rest_.merge(addition.geometry);
        return root;
    });
}

void World::catch_up() {
    ++revision_;
    const std::vector<app::PieceChange> changes = editor_.take_changes();
    const std::size_t known = pieces_.size();
    bool regroup = known < stage().size();
    for (const app::PieceChange& change : changes) {
        if (change.user_data >= known) continue;
        const Mat4& transform = pieces_[change.user_data].placement.transform;
        const bool mirrored = mirrors(transform);
        read_piece(change.user_data, change.bent);
        regroup = regroup || mirrored != mirrors(transform);
    }
    for (std::size_t i = known; i < stage().size(); ++i) {
        const ObjectId id = stage().id(i);
        pieces_.push_back({id, stage().object(i).geometry.get(), item_of(i), scene().describe(id)->cull});
        read_piece(i, true);
    }
    if (regroup) sort_for_drawing();
    if (regroup || !changes.empty()) classic_.reset();
    if (std::exchange(counted_, tree().revision()) != tree().revision()) count_contents();
}

void World::read_piece(std::size_t index, bool bent) {
    Piece& piece = pieces_[index];
    piece.placement = stage().placement(index);
    piece.visible = piece.placement.visible.value_or(true);
    locked_count_ -= piece.locked ? 1 : 0;
    piece.locked = tree()[piece.item].inherited.locked;
    locked_count_ += piece.locked ? 1 : 0;
    if (!bent) return;
    if (piece.is_posed()) {
        piece.geometry = make_geometry(*piece.part, piece.placement);
        return;
    }
    std::shared_ptr<const Geometry>& shared = at_rest_[piece.part];
    if (!shared) shared = make_geometry(*piece.part);
    piece.geometry = shared;
}

// By first use and not by address, so that coincident surfaces are drawn in the order that picks resolve them.
void World::sort_for_drawing() {
    std::map<std::pair<const Geometry*, bool>, std::size_t> first_use;
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const Piece& piece = pieces_[i];
        if (piece.geometry->indices.empty()) continue;
        const std::pair group(piece.geometry.get(), mirrors(piece.placement.transform));
        order.emplace_back(first_use.try_emplace(group, i).first->second, i);
    }
    std::sort(order.begin(), order.end());
    draw_order_.clear();
    for (const auto& entry : order) draw_order_.push_back(entry.second);
}

void World::count_contents() {
    counts_ = {};
    object_count_ = 0;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const app::Item& item = tree()[pieces_[i].item];
        if (item.inherited.deleted) continue;
        object_count_ += item.first == i ? 1 : 0;
        counts_[static_cast<std::size_t>(pieces_[i].part->topology)] += stage().object(i).mesh.primitive_count();
    }
}

} // namespace pickray::viewer
