// Hover, click, a gizmo and a lasso. The cursors in `main` stand in for a window's input.
//
//     cc editor.c $(pkg-config --cflags --libs pickray)
#include <pickray/pickray.h>

#include <stdio.h>
#include <stdlib.h>

static void must(pickray_status status) {
    if (status == PICKRAY_OK) return;
    fprintf(stderr, "pickray: %s\n", pickray_error_message());
    exit(1);
}

typedef struct Vertex {
    float position[3];
    float uv[2];
} Vertex;

static pickray_object_id add_wall(pickray_scene scene) {
    const Vertex vertices[] = {{{-1, -1, 0}, {0, 0}}, {{1, -1, 0}, {1, 0}}, {{1, 1, 0}, {1, 1}}, {{-1, 1, 0}, {0, 1}}};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    pickray_mesh_desc desc;
    must(pickray_mesh_desc_init(&desc, sizeof desc));
    desc.positions = (pickray_strided){vertices[0].position, 4, sizeof(Vertex), PICKRAY_FLOAT32, 3};
    desc.indices = (pickray_strided){indices, 6, 0, PICKRAY_UINT16, 1};

    pickray_mesh mesh;
    pickray_object_id wall;
    must(pickray_mesh_create(&desc, &mesh));
    must(pickray_scene_add_mesh(scene, mesh, NULL, &wall));
    must(pickray_destroy(mesh.handle));
    return wall;
}

// In an engine, pass the matrices that you draw with, through pickray_mat4_from_floats.
static pickray_camera make_camera(void) {
    pickray_camera_desc desc;
    must(pickray_camera_desc_init(&desc, sizeof desc));
    const pickray_vec3 eye = {0, 0, 10}, target = {0, 0, 0}, up = {0, 1, 0};
    must(pickray_look_at(eye, target, up, PICKRAY_RIGHT_HANDED, &desc.view));
    must(pickray_perspective(0.8, 1280.0 / 720, 0.1, 100, desc.depth_range, PICKRAY_RIGHT_HANDED, &desc.projection));
    desc.viewport = (pickray_viewport){0, 0, 1280, 720};
    pickray_camera camera;
    must(pickray_camera_create(&desc, &camera));
    return camera;
}

enum { max_outline = 1024 };

typedef struct Editor {
    pickray_scene scene;
    pickray_camera camera;
    pickray_pointer_tracker tracker;
    pickray_selection_set selection;
    pickray_gizmo gizmo;
    pickray_object_id active; // The selected object that has the gizmo.
    pickray_mat4 at_start;    // Its transform when it got the gizmo.
    pickray_vec2 outline[max_outline];
    size_t outline_count;
} Editor;

static void place_gizmo(Editor* e) {
    pickray_list items;
    size_t count;
    pickray_selected first = {.size = sizeof first};
    must(pickray_selection_set_items(e->selection, &items));
    must(pickray_list_size(items, &count));
    if (count > 0) must(pickray_list_selected(items, 0, &first));
    must(pickray_destroy(items.handle));

    e->active = first.object;
    if (!e->active) {
        must(pickray_gizmo_clear_target(e->gizmo));
        return;
    }
    pickray_object_desc desc = {.size = sizeof desc};
    must(pickray_scene_describe(e->scene, e->active, &desc, NULL));
    e->at_start = desc.transform;
    must(pickray_gizmo_set_target(e->gizmo, &e->at_start));
}

static void drag_gizmo(Editor* e, pickray_vec2 cursor) {
    pickray_gizmo_change change = {.size = sizeof change};
    pickray_mat4 moved;
    must(pickray_gizmo_drag(e->gizmo, e->camera, cursor, &change));
    must(pickray_mat4_multiply(&change.transform, &e->at_start, &moved));
    must(pickray_scene_set_transform(e->scene, e->active, &moved));
}

static void select_in_lasso(Editor* e) {
    if (e->outline_count < 3) return;
    pickray_region lasso;
    pickray_list found;
    must(pickray_region_lasso(e->outline, e->outline_count, &lasso));
    must(pickray_scene_select(e->scene, e->camera, lasso, NULL, NULL, &found));
    must(pickray_selection_set_apply_list(e->selection, PICKRAY_SELECT_REPLACE, found, NULL, NULL));
    must(pickray_destroy(found.handle));
    must(pickray_destroy(lasso.handle));
}

static void on_event(Editor* e, const pickray_pointer_event* event) {
    const pickray_selected clicked = {.size = sizeof clicked, .object = event->object};
    pickray_gizmo_handle dragged;
    pickray_bool begun;
    must(pickray_gizmo_dragged(e->gizmo, &dragged));
    switch (event->kind) {
    case PICKRAY_EVENT_ENTER: puts("hovering"); break;
    case PICKRAY_EVENT_CLICK: // On empty space, it clears the selection.
        must(pickray_selection_set_apply(e->selection, PICKRAY_SELECT_REPLACE, &clicked, 1, NULL, NULL));
        place_gizmo(e);
        break;
    case PICKRAY_EVENT_DRAG_START: // What the gizmo does not take is a lasso.
        must(pickray_gizmo_begin_drag(e->gizmo, e->camera, event->press_cursor, &begun));
        e->outline[0] = event->press_cursor;
        e->outline_count = 1;
        break;
    case PICKRAY_EVENT_DRAG:
        if (dragged != PICKRAY_HANDLE_NONE) {
            drag_gizmo(e, event->cursor);
        } else if (e->outline_count < max_outline) {
            e->outline[e->outline_count++] = event->cursor;
        }
        break;
    case PICKRAY_EVENT_DRAG_END:
        if (dragged != PICKRAY_HANDLE_NONE) {
            must(pickray_gizmo_end_drag(e->gizmo, NULL));
        } else {
            select_in_lasso(e);
        }
        place_gizmo(e);
        break;
    case PICKRAY_EVENT_CANCEL: // From pickray_pointer_tracker_cancel, as on Escape.
        must(pickray_gizmo_cancel_drag(e->gizmo));
        if (dragged != PICKRAY_HANDLE_NONE) must(pickray_scene_set_transform(e->scene, e->active, &e->at_start));
        break;
    default: break;
    }
}

typedef enum Action { MOVE, PRESS, RELEASE } Action;

static void on_mouse(Editor* e, Action action, double x, double y, double seconds) {
    pickray_hit hit = {.size = sizeof hit};
    pickray_pointer_input input;
    must(pickray_pointer_input_init(&input, sizeof input));
    input.cursor = (pickray_vec2){x, y};
    input.time = seconds;
    input.hit = &hit;
    must(pickray_scene_pick(e->scene, e->camera, input.cursor, NULL, &hit));

    pickray_list events = {0};
    if (action == MOVE) must(pickray_pointer_tracker_move(e->tracker, &input, &events));
    if (action == PRESS) must(pickray_pointer_tracker_press(e->tracker, PICKRAY_BUTTON_LEFT, &input, &events));
    if (action == RELEASE) must(pickray_pointer_tracker_release(e->tracker, PICKRAY_BUTTON_LEFT, &input, &events));
    size_t count;
    must(pickray_list_size(events, &count));
    for (size_t i = 0; i < count; ++i) {
        pickray_pointer_event event = {.size = sizeof event};
        must(pickray_list_event(events, i, &event, NULL, NULL));
        on_event(e, &event);
    }
    must(pickray_destroy(events.handle));
}

int main(void) {
    Editor e = {.camera = make_camera()};
    must(pickray_scene_create(&e.scene));
    must(pickray_pointer_tracker_create(NULL, &e.tracker));
    must(pickray_selection_set_create(&e.selection));
    must(pickray_gizmo_create(&e.gizmo));
    const pickray_object_id wall = add_wall(e.scene);

    // Click the wall, and drag its x arrow.
    on_mouse(&e, PRESS, 700, 400, 0.0);
    on_mouse(&e, RELEASE, 700, 400, 0.1);
    on_mouse(&e, PRESS, 720, 360, 1.0);
    on_mouse(&e, RELEASE, 1020, 380, 1.5);
    printf("moved by %.2f along x\n", e.at_start.elements[12]);

    // Click on nothing, and lasso the wall where it has gone.
    on_mouse(&e, PRESS, 100, 100, 2.0);
    on_mouse(&e, RELEASE, 100, 100, 2.1);
    const int cleared = !e.active;
    on_mouse(&e, PRESS, 900, 200, 3.0);
    on_mouse(&e, MOVE, 1000, 220, 3.2);
    on_mouse(&e, RELEASE, 950, 420, 3.4);

    const uint64_t handles[] = {e.gizmo.handle, e.selection.handle, e.tracker.handle, e.camera.handle, e.scene.handle};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; ++i) must(pickray_destroy(handles[i]));
    return cleared && e.active == wall ? 0 : 1;
}
