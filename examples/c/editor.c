// Clicks a wall, drags it by a gizmo, and lassos it where it has gone. The cursors stand in for a window's input.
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

static void drag_to_the_right(pickray_scene scene, pickray_camera camera, pickray_object_id id) {
    pickray_object_desc before = {.size = sizeof before};
    must(pickray_scene_describe(scene, id, &before, NULL));
    pickray_gizmo gizmo;
    must(pickray_gizmo_create(&gizmo));
    must(pickray_gizmo_set_target(gizmo, &before.transform));

    pickray_bool begun;
    must(pickray_gizmo_begin_drag(gizmo, camera, (pickray_vec2){720, 360}, &begun));
    if (begun) {
        pickray_gizmo_change change = {.size = sizeof change};
        pickray_mat4 after;
        must(pickray_gizmo_drag(gizmo, camera, (pickray_vec2){1020, 380}, &change));
        must(pickray_mat4_multiply(&change.transform, &before.transform, &after));
        must(pickray_scene_set_transform(scene, id, &after));
        must(pickray_gizmo_end_drag(gizmo, NULL));
        printf("moved by %.2f along x\n", change.offset.x);
    }
    must(pickray_destroy(gizmo.handle));
}

static size_t count_in_lasso(pickray_scene scene, pickray_camera camera) {
    const pickray_vec2 outline[] = {{900, 300}, {1000, 320}, {950, 420}};
    pickray_region lasso;
    pickray_list selected;
    size_t count;
    must(pickray_region_lasso(outline, 3, &lasso));
    must(pickray_scene_select(scene, camera, lasso, NULL, NULL, &selected));
    must(pickray_list_size(selected, &count));
    must(pickray_destroy(selected.handle));
    must(pickray_destroy(lasso.handle));
    return count;
}

int main(void) {
    pickray_scene scene;
    must(pickray_scene_create(&scene));
    const pickray_object_id wall = add_wall(scene);
    const pickray_camera camera = make_camera();

    pickray_hit hit = {.size = sizeof hit};
    must(pickray_scene_pick(scene, camera, (pickray_vec2){700.5, 400.5}, NULL, &hit));
    if (hit.object == wall) {
        printf("triangle %u at %.2f, %.2f\n", (unsigned)hit.primitive, hit.position.x, hit.position.y);
        drag_to_the_right(scene, camera, wall);
    }
    const size_t count = count_in_lasso(scene, camera);
    printf("%u in the lasso\n", (unsigned)count);

    must(pickray_destroy(camera.handle));
    must(pickray_destroy(scene.handle));
    return count == 1 ? 0 : 1;
}
