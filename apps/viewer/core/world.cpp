#include "core/world.hpp"

#include "core/geometry.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

namespace pickray::viewer {

bool mirrors(const Mat4& transform) {
    const auto column = [&](std::size_t c) { return Vec3{transform(0, c), transform(1, c), transform(2, c)}; };
    return dot(cross(column(0), column(1)), column(2)) < 0;
}

World::World(app::Stage stage) : stage_(std::move(stage)) {
    pieces_.reserve(stage_.size());
    for (const app::StagedModel& staged : stage_.models) add_pieces(staged);

    while (entities_.empty() ? !pieces_.empty() : entities_.back().end < pieces_.size()) {
        const app::Stage::Parts parts = stage_.parts_with(entities_.empty() ? 0 : entities_.back().end);
        for (std::size_t i = parts.first; i < parts.end; ++i) pieces_[i].entity = entities_.size();
        entities_.push_back({parts.first, parts.end});
    }

    // By first use and not by address, so that coincident surfaces are drawn in the order that picks resolve them.
    std::map<std::pair<const Geometry*, bool>, std::size_t> first_use;
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const Piece& piece = pieces_[i];
        if (piece.geometry->indices.empty()) continue;
        order.emplace_back(first_use.try_emplace({piece.geometry.get(), mirrors(piece.transform)}, i).first->second, i);
    }
    std::sort(order.begin(), order.end());
    for (const auto& entry : order) draw_order_.push_back(entry.second);
}

void World::add_pieces(const app::StagedModel& staged) {
    std::vector<Placement> placements = *staged.model.placements(staged.moment);
    std::unordered_map<const io::Part*, std::shared_ptr<const Geometry>> at_rest;
    for (std::size_t i = 0; i < placements.size(); ++i) {
        const io::Object& object = staged.model.objects()[i];
        Piece& piece = pieces_.emplace_back();
        piece.id = staged.ids[i];
        piece.part = object.geometry.get();
        piece.cull = stage_.scene.describe(piece.id)->cull;
        piece.placement = std::move(placements[i]);
        piece.transform = piece.placement.transform;
        piece.visible = piece.placement.visible.value_or(true);
        if (piece.placement.palette.empty() && piece.placement.morph_weights.empty()) {
            std::shared_ptr<const Geometry>& shared = at_rest[piece.part];
            if (!shared) shared = make_geometry(*piece.part);
            piece.geometry = shared;
        } else {
            piece.geometry = make_geometry(*piece.part, piece.placement);
        }
        counts_[static_cast<std::size_t>(piece.part->topology)] += object.mesh.primitive_count();
    }
}

const std::string& World::name(std::size_t entity) const { return stage_.object(entities_[entity].first).name; }

Box World::bounds(std::size_t entity) const {
    Box box;
    for (std::size_t i = entities_[entity].first; i < entities_[entity].end; ++i) {
        box = merge(box, *scene().bounds(pieces_[i].id, Fit::tight));
    }
    return box;
}

const app::BoundsPicker& World::classic() {
    if (!classic_) classic_.emplace(stage_);
    return *classic_;
}

Result<> World::place(Piece& piece, Vec3 offset) {
    const Mat4 transform = translation(offset) * piece.placement.transform;
    if (Result<> moved = stage_.scene.set_transform(piece.id, transform); !moved) return moved;
    piece.transform = transform;
    classic_.reset();
    return {};
}

Result<> World::set_offset(std::size_t entity, Vec3 offset) {
    for (std::size_t i = entities_[entity].first; i < entities_[entity].end; ++i) {
        if (Result<> placed = place(pieces_[i], offset); !placed) return placed;
    }
    entities_[entity].offset = offset;
    return {};
}

void World::update_visibility(Piece& piece) {
    piece.visible = piece.placement.visible.value_or(true) && !entities_[piece.entity].hidden;
    *stage_.scene.set_visible(piece.id, piece.visible);
    classic_.reset();
}

void World::set_hidden(std::size_t entity, bool hidden) {
    entities_[entity].hidden = hidden;
    for (std::size_t i = entities_[entity].first; i < entities_[entity].end; ++i) update_visibility(pieces_[i]);
}

Result<> World::set_moment(std::size_t model, const io::Moment& moment) {
    app::StagedModel& staged = stage_.models[model];
    Result<std::vector<Placement>> placements = staged.model.placements(moment);
    if (!placements) return placements.error();
    staged.moment = moment;
    for (std::size_t i = 0; i < placements->size(); ++i) {
        Piece& piece = pieces_[staged.first_user_data + i];
        Placement& next = (*placements)[i];
        const Placement& last = piece.placement;
        const bool bent = next.palette != last.palette || next.morph_weights != last.morph_weights;
        const bool faded = next.alpha_factor != last.alpha_factor;
        if (!bent && !faded && next.visible == last.visible && next.transform == last.transform) continue;
        if (bent || faded) {
            if (Result<> posed = stage_.scene.set_placements({&piece.id, 1}, {&next, 1}); !posed) return posed;
        }
        if (bent) piece.geometry = make_geometry(*piece.part, next);
        piece.placement = std::move(next);
        update_visibility(piece);
        if (Result<> placed = place(piece, entities_[piece.entity].offset); !placed) return placed;
    }
    return {};
}

} // namespace pickray::viewer
