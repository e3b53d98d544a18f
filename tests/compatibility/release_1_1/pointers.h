#pragma once

#include "check.h"

/// Gives the kind of the first event, and destroys the list.
static pickray_pointer_event_kind first_kind(pickray_list events) {
    OUTPUT(pickray_pointer_event, event);
    OK(pickray_list_event(events, 0, &event, NULL, NULL));
    END(events);
    return event.kind;
}

static void pointers(void) {
    const World w = world_of(square());
    OK(pickray_scene_set_user_data(w.scene, w.id, 11));
    pickray_pointer_tracker tracker;
    INPUT(pickray_pointer_options, options);
    options.click_radius = 2;
    options.double_click_time = 5;
    options.gestures = 1;
    OK(pickray_pointer_tracker_create(&options, &tracker));

    const pickray_pointer_button button = PICKRAY_BUTTON_RIGHT;
    const pickray_hit under = pick(w, 55, 50, NULL);
    pickray_list events;
    OUTPUT(pickray_hit, hit);
    INPUT(pickray_pointer_input, input);
    input.cursor = at(55, 50);
    input.pointer = 3;
    input.hit = &under;
    input.over_ui = 1;
    CHECK(pickray_pointer_tracker_move(tracker, &input, &events) == PICKRAY_OK && consume(events) == 0);
    input.over_ui = 0;
    OK(pickray_pointer_tracker_move(tracker, &input, &events));
    OK(pickray_pointer_tracker_hovered(tracker, 3, &hit));
    CHECK(first_kind(events) == PICKRAY_EVENT_ENTER && hit.object == w.id);

    for (size_t click = 0; click < 2; ++click) { // The second ends in a double click too.
        input.time += 3;
        OK(pickray_pointer_tracker_press(tracker, button, &input, &events));
        CHECK(first_kind(events) == PICKRAY_EVENT_PRESS);
        OK(pickray_pointer_tracker_release(tracker, button, &input, &events));
        CHECK(consume(events) == 2 + click);
    }

    pickray_bool pressed = 0, dragging = 0, gesturing = 0;
    OUTPUT(pickray_pointer_event, event);
    OUTPUT(pickray_hit, press_hit);
    CHECK(pickray_pointer_tracker_press(tracker, button, &input, &events) == PICKRAY_OK && consume(events) == 1);
    input.cursor = at(58, 50);
    OK(pickray_pointer_tracker_move(tracker, &input, &events));
    OK(pickray_list_event(events, 1, &event, &hit, &press_hit));
    CHECK(first_kind(events) == PICKRAY_EVENT_DRAG_START && event.kind == PICKRAY_EVENT_DRAG && event.button == button);
    CHECK(event.pointer == 3 && event.object == w.id && event.user_data == 11 && press_hit.object == w.id);
    CHECK(about2(event.cursor, 58, 50) && about2(event.press_cursor, 55, 50) && about2(event.delta, 3, 0));
    OK(pickray_pointer_tracker_pressed(tracker, button, 3, &pressed));
    OK(pickray_pointer_tracker_dragging(tracker, button, 3, &dragging));
    CHECK(pressed && dragging);

    input.pointer = 4;
    OK(pickray_pointer_tracker_press(tracker, button, &input, &events));
    OK(pickray_pointer_tracker_gesturing(tracker, &gesturing));
    CHECK(first_kind(events) == PICKRAY_EVENT_CANCEL && gesturing);
    CHECK(pickray_pointer_tracker_cancel_pointer(tracker, 3, &events) == PICKRAY_OK && consume(events) == 1);
    CHECK(pickray_pointer_tracker_cancel(tracker, &events) == PICKRAY_OK && first_kind(events) == PICKRAY_EVENT_LEAVE);

    CHECK(pickray_pointer_tracker_move(tracker, &input, &events) == PICKRAY_OK && consume(events) == 1);
    CHECK(pickray_pointer_tracker_drop(tracker, w.id, &events) == PICKRAY_OK && consume(events) == 1);
    CHECK(pickray_pointer_tracker_move(tracker, &input, &events) == PICKRAY_OK && consume(events) == 1);
    OK(pickray_scene_remove(w.scene, w.id));
    CHECK(pickray_pointer_tracker_drop_removed(tracker, w.scene, &events) == PICKRAY_OK && consume(events) == 1);
    END(tracker);
    end_world(w);
}

static void cycles(void) {
    const World w = world_of(square());
    const pickray_object_id back = add_behind(w);
    pickray_click_cycle cycle;
    pickray_list list;
    pickray_hit hits[2] = {{.size = sizeof(pickray_hit)}, {.size = sizeof(pickray_hit)}};
    OK(pickray_click_cycle_create(NULL, &cycle));
    OK(pickray_scene_pick_all(w.scene, w.camera, at(55, 50), NULL, &list));
    for (size_t i = 0; i < 2; ++i) OK(pickray_list_hit(list, i, &hits[i]));

    size_t position = 0, count = 0;
    OUTPUT(pickray_hit, hit);
    CHECK(pickray_click_cycle_next(cycle, at(55, 50), hits, 2, &hit) == PICKRAY_OK && hit.object == w.id);
    CHECK(pickray_click_cycle_next_list(cycle, at(55, 50), list, &hit) == PICKRAY_OK && hit.object == back);
    CHECK(pickray_click_cycle_position(cycle, &position, &count) == PICKRAY_OK && position == 2 && count == 2);
    OK(pickray_click_cycle_reset(cycle));
    CHECK(pickray_click_cycle_position(cycle, &position, &count) == PICKRAY_OK && position == 0 && count == 0);
    END(list);
    END(cycle);
    end_world(w);
}

static void selections(void) {
    const World w = world_of(square());
    const pickray_selected back = {.size = sizeof back, .object = add_behind(w)};
    const pickray_sphere ball = {{0, 0, 0}, 9};
    pickray_selection_set set;
    pickray_list both, added, removed, items;
    pickray_bool contains = 1;
    OK(pickray_selection_set_create(&set));
    OK(pickray_scene_overlap(w.scene, &ball, NULL, NULL, &both));
    OK(pickray_selection_set_apply(set, PICKRAY_SELECT_REPLACE, &back, 1, NULL, NULL));
    OK(pickray_selection_set_apply_list(set, PICKRAY_SELECT_TOGGLE, both, &added, &removed));
    OK(pickray_selection_set_contains(set, back.object, &contains));
    OK(pickray_selection_set_items(set, &items));
    CHECK(consume(both) == 2 && consume(added) == 1 && consume(removed) == 1 && consume(items) == 1 && !contains);
    OK(pickray_scene_remove(w.scene, w.id));
    CHECK(pickray_selection_set_drop_removed(set, w.scene, &removed) == PICKRAY_OK && consume(removed) == 1);
    END(set);
    end_world(w);
}

/// Moves a drag to a cursor, and destroys it.
static pickray_drag_state dragged_to(World w, pickray_drag drag, double x, double y) {
    OUTPUT(pickray_drag_state, state);
    CHECK(pickray_drag_update(drag, w.camera, at(x, y), &state) == PICKRAY_OK && state.solved);
    END(drag);
    return state;
}

static void drags(void) {
    const World w = world_of(square());
    const pickray_vec3 origin = {0, 0, 0}, x = {1, 0, 0}, z = {0, 0, 1};
    pickray_drag drag;
    OK(pickray_drag_on_plane(w.camera, at(50, 50), origin, z, &drag));
    CHECK(about3(dragged_to(w, drag, 66, 40).offset, 1.6, 1, 0));
    OK(pickray_drag_along_axis(w.camera, at(50, 50), origin, x, &drag));
    OK(pickray_drag_set_step(drag, 0.5));
    CHECK(about3(dragged_to(w, drag, 66, 40).offset, 1.5, 0, 0));
    OK(pickray_drag_rotate_about_axis(w.camera, at(90, 50), origin, z, 40, &drag));
    CHECK(about(dragged_to(w, drag, 80, 20).angle, quarter_turn / 2));
    OK(pickray_drag_scale_along_axis(w.camera, at(70, 50), origin, x, 20, &drag));
    CHECK(about(dragged_to(w, drag, 82, 40).factor, 1.6));
    OK(pickray_drag_scale_uniform(w.camera, at(60, 50), origin, 10, &drag));
    CHECK(about(dragged_to(w, drag, 80, 50).factor, 3));
    end_world(w);
}

/// Takes `handle` in a mode, and says how far from the middle of the view that was.
static pickray_vec2 take(World w, pickray_gizmo gizmo, pickray_gizmo_mode mode, pickray_gizmo_handle handle) {
    const pickray_mat4 origin = translation(0, 0, 0);
    INPUT(pickray_gizmo_options, options);
    options.mode = mode;
    options.local = 1;
    options.gizmo_size = 40;
    options.line_width = 2;
    options.tolerance = 3;
    options.translate_step = options.rotate_step = options.scale_step = 0.5;
    OK(pickray_gizmo_set_options(gizmo, &options));
    OK(pickray_gizmo_set_target(gizmo, &origin));

    pickray_vec2 cursor;
    pickray_bool found = 0, begun = 0;
    pickray_gizmo_handle picked = PICKRAY_HANDLE_NONE, dragged = PICKRAY_HANDLE_NONE;
    OK(pickray_gizmo_cursor_on(gizmo, w.camera, handle, &cursor, &found));
    OK(pickray_gizmo_pick(gizmo, w.camera, cursor, &picked));
    OK(pickray_gizmo_begin_drag(gizmo, w.camera, cursor, &begun));
    OK(pickray_gizmo_dragged(gizmo, &dragged));
    CHECK(found && begun && picked == handle && dragged == handle);
    return at(cursor.x - 50, cursor.y - 50);
}

static void gizmos(void) {
    const World w = world_of(square());
    pickray_gizmo gizmo;
    OUTPUT(pickray_gizmo_change, change);
    OK(pickray_gizmo_create(&gizmo));

    pickray_vec2 from = take(w, gizmo, PICKRAY_GIZMO_ROTATE, PICKRAY_HANDLE_Z);
    OK(pickray_gizmo_drag(gizmo, w.camera, at(50 + from.x + from.y, 50 + from.y - from.x), &change));
    CHECK(about3(change.axis, 0, 0, 1) && about(change.angle, 1)); // An eighth of a turn, in steps.
    OK(pickray_gizmo_cancel_drag(gizmo));

    from = take(w, gizmo, PICKRAY_GIZMO_SCALE, PICKRAY_HANDLE_X);
    OK(pickray_gizmo_drag(gizmo, w.camera, at(50 + 2.1 * from.x, 50), &change));
    CHECK(about3(change.factors, 2, 1, 1));
    OK(pickray_gizmo_end_drag(gizmo, NULL));

    OUTPUT(pickray_hit, snapped);
    from = take(w, gizmo, PICKRAY_GIZMO_TRANSLATE, PICKRAY_HANDLE_X);
    OK(pickray_gizmo_drag_snapping(gizmo, w.camera, at(61, 41), w.scene, NULL, 0, NULL, NULL, &change, &snapped));
    CHECK(about3(snapped.position, 1, 1, 0) && about3(change.offset, 1, 0, 0));
    OK(pickray_gizmo_drag_snapping(gizmo, w.camera, at(61, 41), w.scene, &w.id, 1, NULL, NULL, &change, &snapped));
    CHECK(!snapped.object);
    OK(pickray_gizmo_drag(gizmo, w.camera, at(50 + from.x - 16, 50), &change));
    OK(pickray_gizmo_end_drag(gizmo, &change));

    pickray_mat4 target;
    pickray_bool found = 0;
    OK(pickray_gizmo_target(gizmo, &target, &found));
    CHECK(found && about(target.elements[12], -1.5) && about(change.transform.elements[12], -1.5));

    pickray_list drawn;
    size_t count = 0, shafts = 0;
    OK(pickray_gizmo_draw(gizmo, w.camera, PICKRAY_HANDLE_X, &drawn));
    OK(pickray_list_size(drawn, &count));
    for (size_t i = 0; i < count; ++i) {
        OUTPUT(pickray_gizmo_primitive, p);
        OK(pickray_list_gizmo_primitive(drawn, i, &p));
        CHECK(about2(p.cursors[1], 50 + 10 * p.positions[1].x, 50 - 10 * p.positions[1].y));
        if (p.handle == PICKRAY_HANDLE_X && p.highlighted && p.vertex_count == 2 && p.width > 0 && p.color[3] > 0)
            ++shafts;
    }
    CHECK(consume(drawn) > 0 && shafts > 0);

    OK(pickray_gizmo_clear_target(gizmo));
    CHECK(pickray_gizmo_target(gizmo, &target, &found) == PICKRAY_OK && !found);
    END(gizmo);
    end_world(w);
}
