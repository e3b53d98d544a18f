#include "core/handles.hpp"

#include "common/values.hpp"
#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/layout.hpp"
#include "core/picking.hpp"
#include "core/scenery.hpp"

#include <pickray/drag.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

std::vector<ItemId> movable_items(const Document& document) {
    std::vector<ItemId> items;
    for (const ItemId item : document.selection.items()) {
        if (!document.world.tree()[item].inherited.locked) items.push_back(item);
    }
    return items;
}

// The middle of what is drawn, since many files have every origin in one place. A joint turns about its own.
std::optional<Mat4> find_target(const Document& document, bool at_origin) {
    const app::ItemTree& tree = document.world.tree();
    const auto can_move = [&](ItemId item) { return !tree[item].inherited.locked && tree.is_shown(item); };
    const ItemSelection& selection = document.selection;
    Box box;
    for (const Piece& piece : selection.empty() ? std::span<const Piece>() : document.world.pieces()) {
        if (!piece.visible || piece.locked || !selection.covers(piece.item)) continue;
        box = merge(box, *document.world.scene().bounds(piece.id, piece.is_posed() ? Fit::tight : Fit::quick));
    }
    if (box.empty() && std::ranges::none_of(selection.items(), can_move)) return std::nullopt;
    Mat4 target = tree.world(selection.active());
    const bool one_joint = selection.items().size() == 1 && tree.is_joint(selection.active());
    if (at_origin || one_joint || box.empty()) return target;
    for (std::size_t row = 0; row < 3; ++row) target(row, 3) = box.center()[row];
    return target;
}

GizmoOptions gizmo_options(const Session& session, bool steps) {
    const GizmoChoices& choices = session.options.gizmo;
    const double scale = session.surface.ui_scale;
    // Scaling along the world's axes would shear a turned object.
    const bool local =
        choices.local || (choices.mode == GizmoMode::scale && session.document.selection.items().size() == 1);
    GizmoOptions options{choices.mode, local, 90 * scale, 3 * scale, 6 * scale};
    if (!steps) return options;
    options.translate_step = move_step(session);
    options.rotate_step = app::to_radians(choices.turn_step);
    options.scale_step = choices.scale_step;
    return options;
}

bool takes_steps(const Session& session) { return session.options.gizmo.steps != session.held.control; }

// What is locked attracts too, and so need not be an occluder.
Filter snap_filter(const Session& session) {
    Filter filter = session.filter(app::layer::selectable | app::layer::locked);
    filter.occluder_layers = 0;
    return filter;
}

/// One step of the history. A mouse may report many moves in a frame, and only the last is applied.
class Transform : public Gesture {
public:
    explicit Transform(Document& document)
        : items_(movable_items(document)), start_(document.handles.target.value_or(Mat4{})) {
        document.world.begin_gesture();
        document.handles.change = GizmoChange{};
    }

    void follow(Session& session, const Camera& camera, const PointerEvent& drag) override {
        track(session, camera, drag.cursor);
        cursor_ = drag.cursor;
    }

    void settle(Session& session) final {
        const std::optional<Camera> camera = session.camera();
        if (!cursor_ || !camera) return;
        const GizmoChange change = change_at(session, *camera, *std::exchange(cursor_, std::nullopt));
        Handles& handles = session.document.handles;
        if (change.transform != handles.change->transform &&
            !apply_edit(session, [&](app::Editor& editor) { return editor.transform(items_, change.transform); })) {
            return;
        }
        handles.change = change;
        handles.target = change.transform * start_;
    }

    void finish(Session& session) final {
        settle(session);
        Document& document = session.document;
        const GizmoChange change = let_go(document.handles);
        document.world.end_gesture();
        // The middle of a turned selection's bounds is elsewhere, but the next turn should have the same pivot.
        document.handles.placed_for = {document.world.revision(), document.selection.revision()};
        if (change.transform == Mat4{} || !session.log.enabled()) return;
        if (change.offset == Vec3{}) return log_edit(session, change.angle != 0 ? "rotate" : "scale", items_);
        session.log.add("move", {{"objects", names_of(document.world, items_)}, {"offset", numbers_of(change.offset)}});
    }

    void abandon(Session& session) final {
        let_go(session.document.handles);
        apply_edit(session, &app::Editor::cancel_gesture);
    }

private:
    /// For every move.
    virtual void track(Session&, const Camera&, Vec2) {}
    /// For the last move of a frame.
    virtual GizmoChange change_at(Session& session, const Camera& camera, Vec2 cursor) = 0;

    static GizmoChange let_go(Handles& handles) {
        handles.gizmo.cancel_drag();
        handles.logged.clear();
        return std::exchange(handles.change, std::nullopt).value_or(GizmoChange{});
    }

    std::vector<ItemId> items_;
    Mat4 start_;
    std::optional<Vec2> cursor_;
};

/// Moves the selection by the point that was taken hold of, which is also what snaps.
class Slide final : public Transform {
public:
    /// With an `up`, a snap keeps the height along it.
    Slide(Document& document, const Drag& drag, Vec3 held, Vec3 up)
        : Transform(document), drag_(drag), held_(held), up_(up) {}

private:
    GizmoChange change_at(Session& session, const Camera& camera, Vec2 cursor) override {
        Vec3 offset = drag_.update(camera, cursor);
        const std::optional<Hit> snapped = session.options.gizmo.snap ? snap_at(session, camera, cursor) : std::nullopt;
        if (snapped) {
            offset = snapped->position - held_;
            offset = offset - up_ * dot(offset, up_);
        } else if (const double step = move_step(session); takes_steps(session) && step > 0) {
            for (std::size_t axis = 0; axis < 3; ++axis) offset[axis] = std::round(offset[axis] / step) * step;
        }
        return {.transform = translation(offset), .offset = offset, .snapped = snapped};
    }

    static std::optional<Hit> snap_at(const Session& session, const Camera& camera, Vec2 cursor) {
        const Document& document = session.document;
        Filter filter = snap_filter(session);
        filter.accept_object = [&](ObjectId, std::uint64_t piece) {
            return !document.selection.covers(document.world.item_of(piece));
        };
        return document.world.scene().snap(camera, cursor, snap_options(session), filter);
    }

    Drag drag_;
    Vec3 held_;
    Vec3 up_;
};

class DragHandle final : public Transform {
public:
    explicit DragHandle(Document& document) : Transform(document) {
        for (const Piece& piece : document.world.pieces()) {
            if (document.selection.covers(piece.item)) moving_.push_back(piece.id);
        }
    }

private:
    // A turn counts its revolutions by the way that the cursor went.
    void track(Session& session, const Camera& camera, Vec2 cursor) override {
        session.document.handles.gizmo.drag(camera, cursor);
    }

    GizmoChange change_at(Session& session, const Camera& camera, Vec2 cursor) override {
        Gizmo& gizmo = session.document.handles.gizmo;
        session.check(gizmo.set_options(gizmo_options(session, takes_steps(session))));
        if (!session.options.gizmo.snap) return gizmo.drag(camera, cursor);
        return gizmo.drag(camera, cursor, session.document.world.scene(), moving_, snap_options(session),
                          snap_filter(session));
    }

    std::vector<ObjectId> moving_;
};

bool has_gizmo(const Session& session) {
    return session.options.tool == Tool::pointer && session.options.grain == Grain::objects;
}

// A selection that something hides is drawn through it, so it can be taken hold of through it too.
std::optional<Vec3> selection_at(Session& session, const Camera& camera, Vec2 cursor) {
    const Document& document = session.document;
    for (const Hit& hit : probe_all(session, camera, cursor)) {
        if (document.selection.covers(document.world.item_of(hit.user_data))) return hit.position;
    }
    return std::nullopt;
}

} // namespace

double move_step(const Session& session) {
    return session.options.gizmo.move_step > 0 ? session.options.gizmo.move_step : grid_step(session);
}

void place_gizmo(Session& session) {
    Document& document = session.document;
    Handles& handles = document.handles;
    if (!handles.change) {
        const std::pair now{document.world.revision(), document.selection.revision()};
        const bool at_origin = session.options.gizmo.at_origin;
        if (now.second != handles.placed_for.second) handles.logged.clear();
        if (now != handles.placed_for || at_origin != handles.placed_at_origin) {
            handles.target = find_target(document, at_origin);
        }
        handles.placed_for = now;
        handles.placed_at_origin = at_origin;
        session.check(handles.gizmo.set_options(gizmo_options(session, false)));
    }
    if (!has_gizmo(session) || !handles.target || !handles.gizmo.set_target(*handles.target)) {
        handles.gizmo.clear_target();
    }
}

void log_gizmo(Session& session) {
    Handles& handles = session.document.handles;
    const std::optional<Camera> camera = session.camera();
    if (!session.log.enabled() || !camera) return;
    const std::optional<Vec2> middle =
        handles.gizmo.target() ? camera->cursor_at(transform_point(*handles.target, {})) : std::nullopt;
    // One that is being dragged shows only that handle.
    Gizmo idle;
    if (!middle || !idle.set_options(handles.gizmo.options()) || !idle.set_target(*handles.target)) {
        return handles.logged.clear();
    }
    const char* mode = to_string(idle.options().mode);
    EventLog::Lists places;
    std::vector<std::string> unreachable;
    std::string news = mode;
    for (const GizmoHandle handle : {GizmoHandle::x, GizmoHandle::y, GizmoHandle::z}) {
        const std::optional<Vec2> on = idle.cursor_on(*camera, handle);
        const bool covered = on && session.options.show_panel && panel_area(session.surface).contains(*on);
        if (!on || covered) unreachable.emplace_back(to_string(handle));
        const Vec2 pixel{std::floor(on.value_or(*middle).x), std::floor(on.value_or(*middle).y)};
        places[to_string(handle)] = {pixel.x, pixel.y};
        news += (on && !covered ? " " : " !") + std::to_string(pixel.x) + "," + std::to_string(pixel.y);
    }
    if (std::exchange(handles.logged, news) == news) return;
    session.log.add("gizmo", {{"mode", mode}, {"handles", places}, {"unreachable", unreachable}});
}

std::unique_ptr<Gesture> begin_transform(Session& session, const Camera& camera, Vec2 cursor, Modifiers modifiers) {
    place_gizmo(session);
    Document& document = session.document;
    Gizmo& gizmo = document.handles.gizmo;
    if (!gizmo.target()) return nullptr;

    // The middle of the arrows is the selection itself, which slides with the very point that was taken hold of.
    const GizmoChoices& choices = session.options.gizmo;
    const bool middle = choices.mode == GizmoMode::translate && gizmo.pick(camera, cursor) == GizmoHandle::view;
    const bool slides = modifiers.shift || (middle && !choices.snap && !choices.steps);
    if (!slides && gizmo.begin_drag(camera, cursor)) return std::make_unique<DragHandle>(document);

    std::optional<Vec3> held = selection_at(session, camera, cursor);
    if (!held && middle) held = transform_point(*document.handles.target, {});
    if (!held) return nullptr;
    const Vec3 normal = modifiers.shift ? document.navigator.up() : document.navigator.forward();
    const Result<Drag> drag = Drag::on_plane(camera, cursor, *held, normal);
    return drag ? std::make_unique<Slide>(document, *drag, *held, modifiers.shift ? normal : Vec3{}) : nullptr;
}

} // namespace pickray::viewer
