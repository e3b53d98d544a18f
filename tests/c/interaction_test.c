#include "support.h"

/// Destroys the list.
static pickray_pointer_event last_event(pickray_list events, pickray_hit* press_hit) {
    pickray_pointer_event event = {.size = sizeof event};
    size_t size = 0;
    OK(pickray_list_size(events, &size));
    OK(pickray_list_event(events, size - 1, &event, NULL, press_hit));
    OK(pickray_destroy(events.handle));
    return event;
}

static void input_becomes_events(void) {
    const Stack s = stack_of(square_desc());
    pickray_pointer_options options;
    OK(pickray_pointer_options_init(&options, sizeof options));
    options.gestures = 1;
    pickray_pointer_tracker tracker;
    OK(pickray_pointer_tracker_create(&options, &tracker));
    const pickray_hit under = pick_at(s, 55, 50, NULL);
    pickray_pointer_input input;
    OK(pickray_pointer_input_init(&input, sizeof input));
    input.cursor = at(55, 50);
    input.hit = &under;
    input.pointer = 3;

    pickray_list events;
    pickray_hit hit = {.size = sizeof hit};
    OK(pickray_pointer_tracker_move(tracker, &input, &events));
    pickray_pointer_event event = last_event(events, NULL);
    CHECK(event.kind == PICKRAY_EVENT_ENTER && event.object == s.front && event.user_data == 7 && event.pointer == 3);
    OK(pickray_pointer_tracker_hovered(tracker, 3, &hit));
    CHECK(hit.object == s.front && is_at(hit.position, 0.5, 0, 0));
    OK(pickray_pointer_tracker_press(tracker, PICKRAY_BUTTON_RIGHT, &input, &events));
    CHECK(last_event(events, NULL).kind == PICKRAY_EVENT_PRESS);
    OK(pickray_pointer_tracker_release(tracker, PICKRAY_BUTTON_RIGHT, &input, &events));
    event = last_event(events, NULL);
    CHECK(event.kind == PICKRAY_EVENT_CLICK && event.button == PICKRAY_BUTTON_RIGHT);

    OK(pickray_pointer_tracker_press(tracker, PICKRAY_BUTTON_LEFT, &input, &events));
    CHECK(consume(events) == 1);
    pickray_bool state = 0;
    OK(pickray_pointer_tracker_pressed(tracker, PICKRAY_BUTTON_LEFT, 3, &state));
    CHECK(state);
    OK(pickray_pointer_tracker_dragging(tracker, PICKRAY_BUTTON_LEFT, 3, &state));
    CHECK(!state);
    input.cursor = at(55, 58);
    OK(pickray_pointer_tracker_move(tracker, &input, &events));
    event = last_event(events, &hit);
    CHECK(event.kind == PICKRAY_EVENT_DRAG && event.delta.y == 8 && event.press_cursor.y == 50 && event.cursor.y == 58);
    CHECK(hit.object == s.front);

    input.pointer = 4;
    OK(pickray_pointer_tracker_press(tracker, PICKRAY_BUTTON_LEFT, &input, &events));
    CHECK(consume(events) > 0);
    OK(pickray_pointer_tracker_gesturing(tracker, &state));
    CHECK(state);
    OK(pickray_pointer_tracker_cancel_pointer(tracker, 4, &events));
    consume(events);
    OK(pickray_pointer_tracker_cancel(tracker, &events));
    consume(events);
    OK(pickray_pointer_tracker_gesturing(tracker, &state));
    CHECK(!state);

    for (int removed = 0; removed < 2; ++removed) {
        OK(pickray_pointer_tracker_move(tracker, &input, &events));
        CHECK(consume(events) == 1);
        if (removed) OK(pickray_scene_remove(s.scene, s.front));
        OK(removed ? pickray_pointer_tracker_drop_removed(tracker, s.scene, &events)
                   : pickray_pointer_tracker_drop(tracker, s.front, &events));
        CHECK(last_event(events, NULL).kind == PICKRAY_EVENT_LEAVE);
    }
    OK(pickray_destroy(tracker.handle));
    destroy_stack(s);
}

static void clicks_cycle(void) {
    const Stack s = stack_of(square_desc());
    pickray_list list;
    pickray_hit hits[2] = {{.size = sizeof *hits}, {.size = sizeof *hits}};
    OK(pickray_scene_pick_all(s.scene, s.camera, at(55, 50), NULL, &list));
    for (size_t i = 0; i < 2; ++i) OK(pickray_list_hit(list, i, &hits[i]));
    pickray_click_cycle cycle;
    OK(pickray_click_cycle_create(NULL, &cycle));
    size_t position = 0;
    size_t count = 0;
    for (size_t click = 0; click < 3; ++click) {
        pickray_hit hit = {.size = sizeof hit};
        OK(click == 1 ? pickray_click_cycle_next_list(cycle, at(55, 50), list, &hit)
                      : pickray_click_cycle_next(cycle, at(55, 50), hits, 2, &hit));
        OK(pickray_click_cycle_position(cycle, &position, &count));
        CHECK(hit.object == (click == 1 ? s.back : s.front) && position == click % 2 + 1 && count == 2);
    }
    CHECK(consume(list) == 2);
    CHECK(pickray_click_cycle_next_list(cycle, at(55, 50), list, &hits[0]) == PICKRAY_UNKNOWN_HANDLE);
    OK(pickray_click_cycle_reset(cycle));
    OK(pickray_click_cycle_position(cycle, &position, &count));
    CHECK(position == 0);
    OK(pickray_destroy(cycle.handle));
    destroy_stack(s);
}

static void a_selection_tells_what_changed(void) {
    const Stack s = stack_of(square_desc());
    pickray_selection_set selection;
    pickray_region region;
    pickray_list list, added, removed;
    OK(pickray_selection_set_create(&selection));
    OK(pickray_region_circle(at(50, 50), 3, &region));
    OK(pickray_scene_select(s.scene, s.camera, region, NULL, NULL, &list));
    OK(pickray_selection_set_apply_list(selection, PICKRAY_SELECT_ADD, list, &added, NULL));
    CHECK(consume(list) == 2 && consume(added) == 2);

    const uint32_t ends[] = {0, 1, 2, 3};
    pickray_selected item = {.size = sizeof item, .object = s.back, .edges = ends, .edge_count = 2};
    OK(pickray_selection_set_apply(selection, PICKRAY_SELECT_REPLACE, &item, 1, &added, &removed));
    CHECK(consume(added) == 1 && consume(removed) == 2);
    pickray_bool held = 1;
    OK(pickray_selection_set_contains(selection, s.front, &held));
    OK(pickray_selection_set_items(selection, &list));
    OK(pickray_list_selected(list, 0, &item));
    CHECK(!held && item.object == s.back && item.edge_count == 2 && memcmp(item.edges, ends, sizeof ends) == 0);
    CHECK(consume(list) == 1);

    OK(pickray_scene_remove(s.scene, s.back));
    OK(pickray_selection_set_drop_removed(selection, s.scene, &removed));
    CHECK(consume(removed) == 1);
    OK(pickray_destroy(selection.handle));
    OK(pickray_destroy(region.handle));
    destroy_stack(s);
}

/// Destroys the drag.
static pickray_drag_state dragged_to(Stack s, pickray_drag drag, double x, double y) {
    pickray_drag_state state = {.size = sizeof state};
    OK(pickray_drag_update(drag, s.camera, at(x, y), &state));
    CHECK(state.solved);
    OK(pickray_destroy(drag.handle));
    return state;
}

static void drags_follow_the_cursor(void) {
    const Stack s = stack_of(square_desc());
    const pickray_vec3 origin = vec3(0, 0, 0);
    pickray_drag drag;
    OK(pickray_drag_on_plane(s.camera, at(50, 50), origin, vec3(0, 0, 1), &drag));
    const pickray_drag_state state = dragged_to(s, drag, 60, 30);
    CHECK(is_at(state.offset, 1, 2, 0) && state.angle == 0 && state.factor == 1);
    OK(pickray_drag_along_axis(s.camera, at(50, 50), origin, vec3(1, 0, 0), &drag));
    OK(pickray_drag_set_step(drag, 0.5));
    CHECK(is_at(dragged_to(s, drag, 64, 30).offset, 1.5, 0, 0));
    OK(pickray_drag_rotate_about_axis(s.camera, at(90, 50), origin, vec3(0, 0, 1), 40, &drag));
    CHECK(about(dragged_to(s, drag, 90, 10).angle, atan(1)));
    OK(pickray_drag_scale_along_axis(s.camera, at(70, 50), origin, vec3(1, 0, 0), 20, &drag));
    CHECK(about(dragged_to(s, drag, 90, 45).factor, 2));
    OK(pickray_drag_scale_uniform(s.camera, at(70, 50), origin, 20, &drag));
    CHECK(about(dragged_to(s, drag, 80, 50).factor, 1.5));
    destroy_stack(s);
}

static void a_gizmo_is_drawn_taken_and_dragged(void) {
    const Stack s = stack_of(square_desc());
    pickray_gizmo gizmo;
    OK(pickray_gizmo_create(&gizmo));
    pickray_gizmo_options options;
    OK(pickray_gizmo_options_init(&options, sizeof options));
    options.gizmo_size = 40;
    OK(pickray_gizmo_set_options(gizmo, &options));
    pickray_mat4 target = moved(0, 0, 0);
    OK(pickray_gizmo_set_target(gizmo, &target));

    pickray_vec2 grip;
    pickray_bool done = 0;
    pickray_gizmo_handle handle = PICKRAY_HANDLE_NONE;
    OK(pickray_gizmo_cursor_on(gizmo, s.camera, PICKRAY_HANDLE_X, &grip, &done));
    OK(pickray_gizmo_pick(gizmo, s.camera, grip, &handle));
    CHECK(done && grip.x > 50 && grip.x <= 91 && handle == PICKRAY_HANDLE_X);

    pickray_list list;
    size_t count = 0;
    size_t highlighted = 0;
    OK(pickray_gizmo_draw(gizmo, s.camera, handle, &list));
    OK(pickray_list_size(list, &count));
    for (size_t i = 0; i < count; ++i) {
        pickray_gizmo_primitive part = {.size = sizeof part};
        OK(pickray_list_gizmo_primitive(list, i, &part));
        CHECK(part.highlighted == (part.handle == PICKRAY_HANDLE_X) && part.vertex_count >= 2 && part.color[3] > 0);
        CHECK(about(part.cursors[1].x, 50 + 10 * part.positions[1].x));
        highlighted += part.highlighted != 0;
    }
    CHECK(highlighted > 0 && consume(list) > highlighted);

    pickray_gizmo_change change = {.size = sizeof change};
    OK(pickray_gizmo_begin_drag(gizmo, s.camera, grip, &done));
    OK(pickray_gizmo_dragged(gizmo, &handle));
    OK(pickray_gizmo_drag(gizmo, s.camera, at(grip.x - 20, 10), &change));
    CHECK(done && handle == PICKRAY_HANDLE_X && is_at(change.offset, -2, 0, 0) && is_at(change.factors, 1, 1, 1));
    pickray_hit snapped = {.size = sizeof snapped};
    OK(pickray_gizmo_drag_snapping(gizmo, s.camera, at(62, 41), s.scene, &s.front, 1, NULL, NULL, &change, &snapped));
    CHECK(snapped.object == s.back && about(change.transform.elements[12], 1));
    OK(pickray_gizmo_end_drag(gizmo, NULL));
    OK(pickray_gizmo_begin_drag(gizmo, s.camera, at(grip.x + 10, grip.y), &done));
    OK(pickray_gizmo_drag(gizmo, s.camera, at(10, 10), &change));
    OK(pickray_gizmo_cancel_drag(gizmo));
    OK(pickray_gizmo_target(gizmo, &target, &done));
    CHECK(done && about(target.elements[12], 1));
    OK(pickray_gizmo_clear_target(gizmo));
    OK(pickray_gizmo_target(gizmo, &target, &done));
    CHECK(!done);
    OK(pickray_destroy(gizmo.handle));
    destroy_stack(s);
}

int main(void) {
    void (*const cases[])(void) = {input_becomes_events, clicks_cycle, a_selection_tells_what_changed,
                                   drags_follow_the_cursor, a_gizmo_is_drawn_taken_and_dragged};
    return run_cases(cases, sizeof cases / sizeof *cases);
}
