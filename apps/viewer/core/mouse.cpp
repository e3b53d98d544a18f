#include "core/mouse.hpp"

#include "core/actions.hpp"
#include "core/compass.hpp"
#include "core/handles.hpp"
#include "core/inquiry.hpp"
#include "core/picking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

PointerButton pointer_button(MouseButton button) {
    return button == MouseButton::left    ? PointerButton::left
           : button == MouseButton::right ? PointerButton::right
                                          : PointerButton::middle;
}

Click make_click(const Session& session, const Camera& camera, Vec2 cursor, const Probe& found) {
    const Ray ray = camera.ray_at(cursor);
    if (found.hit) return {found, ray.origin, found.hit->position, cursor};
    const Box box = session.document.world.scene().bounds();
    const double past_scene = box.empty() ? 0 : length(box.center() - ray.origin) + length(box.size()) / 2;
    return {found, ray.origin, ray.origin + ray.direction * past_scene, cursor};
}

} // namespace

void Mouse::handle(Session& session, const Input& input, Owner owner) {
    if (const auto* moved = std::get_if<MouseMoved>(&input)) {
        session.held = moved->modifiers;
        move_to(session, moved->cursor);
        // Hovering waits for `refresh`: only the last of a frame's moves is seen.
        if (busy()) react(session, tracker_.move({*cursor_}));
    } else if (const auto* change = std::get_if<MouseChanged>(&input)) {
        on_button(session, *change, owner);
    } else if (const auto* wheel = std::get_if<WheelTurned>(&input)) {
        if (owner == Owner::scene && !busy()) zoom(session, wheel->notches);
    } else if (std::holds_alternative<MouseLeft>(input)) {
        if (!busy()) cursor_.reset();
    } else if (std::holds_alternative<FocusLost>(input)) {
        cancel(session);
    }
}

// The window system names a pixel, and what is drawn there is what lies at its centre.
void Mouse::move_to(Session& session, Vec2 cursor) {
    const double scale = session.surface.pixel_scale;
    cursor_ = Vec2{std::floor(cursor.x * scale) + 0.5, std::floor(cursor.y * scale) + 0.5} / scale;
    if (length(*cursor_ - cycle_spot_) > PointerOptions{}.click_radius) end_cycle(session);
}

void Mouse::on_button(Session& session, const MouseChanged& change, Owner owner) {
    const PointerButton button = pointer_button(change.button);
    if (button_ && button_ != button) return;
    if (change.down) session.held = change.modifiers;
    move_to(session, change.cursor);
    PointerInput input = look(session, owner);
    input.time = change.time;
    if (!change.down) {
        react(session, tracker_.release(button, input));
        button_.reset();
        return;
    }
    modifiers_ = change.modifiers;
    react(session, tracker_.press(button, input));
    button_ = tracker_.pressed(button) ? std::optional(button) : std::nullopt;
    if (owner == Owner::panel) session.log.add("panel");
}

void Mouse::zoom(Session& session, double notches) {
    const std::optional<Camera> camera = session.camera();
    if (!camera) return;
    const Vec2 cursor = cursor_.value_or(session.surface.cursor_size() / 2);
    session.document.navigator.zoom(point_at(session, *camera, cursor),
                                    std::pow(0.85, std::clamp(notches, -20.0, 20.0)));
    end_cycle(session);
    log_view(session);
}

PointerInput Mouse::look(Session& session, Owner owner) {
    std::optional<Probe>& hover = session.document.hover;
    const std::optional<Camera> camera = session.camera();
    hover.reset();
    session.document.cursor = owner == Owner::scene ? cursor_ : std::nullopt;
    if (camera && owner == Owner::scene && !gesture_ && camera->contains(*cursor_) &&
        !compass_end_at(session, *cursor_)) {
        hover = probe(session, *camera, *cursor_, Purpose::hover);
    }
    return {.cursor = *cursor_, .hit = hover ? hover->hit : std::nullopt, .over_ui = owner == Owner::panel};
}

void Mouse::refresh(Session& session, Owner owner) {
    Document& document = session.document;
    document.hover.reset();
    document.cursor.reset();
    if (cursor_) react(session, tracker_.move(look(session, owner)));
    if (gesture_) gesture_->settle(session);
    place_gizmo(session);
    const std::optional<Camera> camera = session.camera();
    document.handles.hovered =
        camera && document.hover ? document.handles.gizmo.pick(*camera, *cursor_) : GizmoHandle::none;
    answer_inquiry(session);
    log_hover(session);
    log_gizmo(session);
}

void Mouse::end_cycle(Session& session) {
    cycle_.reset();
    session.document.cycling = {};
}

void Mouse::log_hover(Session& session) {
    const Document& document = session.document;
    std::vector<ItemId> items;
    if (document.hover && document.hover->hit) items = {document.world.item_of(document.hover->hit->user_data)};
    if (std::exchange(logged_hover_, items) == items) return;
    session.log.add("hover", {{"objects", names_of(document.world, items)}});
}

void Mouse::cancel(Session& session) {
    react(session, tracker_.cancel());
    button_.reset();
    end_cycle(session);
}

bool Mouse::busy() const { return button_.has_value(); }

void Mouse::react(Session& session, const std::vector<PointerEvent>& events) {
    for (const PointerEvent& event : events) {
        const std::optional<Camera> camera = session.camera();
        if (gesture_ && event.kind == PointerEventKind::drag_end) std::exchange(gesture_, nullptr)->finish(session);
        if (gesture_ && event.kind == PointerEventKind::cancel) std::exchange(gesture_, nullptr)->abandon(session);
        if (!camera) continue;
        if (event.kind == PointerEventKind::drag_start) gesture_ = begin_gesture(session, *camera, event, modifiers_);
        if (gesture_ && event.kind == PointerEventKind::drag) gesture_->follow(session, *camera, event);
        if (event.kind == PointerEventKind::click && event.button == PointerButton::left) {
            click(session, *camera, event.press_cursor);
        }
    }
}

void Mouse::click(Session& session, const Camera& camera, Vec2 cursor) {
    if (const std::optional<Vec3> direction = compass_end_at(session, cursor)) return look_from(session, *direction);
    if (session.options.tool == Tool::brush) return dab(session, camera, cursor, modifiers_);
    Document& document = session.document;
    Probe found = probe(session, camera, cursor, Purpose::click);
    if (session.options.tool == Tool::measure) {
        if (found.hit) measure_to(session, found.hit->position);
        return;
    }

    // Only a click on what the last one selected goes deeper, so that Ctrl always toggles what is seen.
    const SelectMode mode = select_mode(modifiers_);
    const bool cycles = mode == SelectMode::replace && session.options.grain == Grain::objects;
    const std::optional<Hit> last = document.last_click ? document.last_click->probe.hit : std::nullopt;
    if (!cycles || !last || !document.selection.contains(document.world.item_of(last->user_data))) end_cycle(session);
    if (cycles) {
        std::vector<Hit> hits = probe_all(session, camera, cursor);
        for (Hit& hit : hits)
            hit.object = document.world.stage().id(document.world.tree()[document.world.item_of(hit.user_data)].first);
        found.hit = cycle_.next(cursor, hits);
        cycle_spot_ = cursor;
    }

    document.last_click = make_click(session, camera, cursor, found);
    if (found.hit) document.reveal = document.world.item_of(found.hit->user_data);
    change_selection(session, mode, found.hit ? choice_at(session, *found.hit) : Choice{}, "select");
    document.cycling = {cycle_.position(), cycle_.count()};
}

} // namespace pickray::viewer
