#pragma once

#include <pickray/pickray.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) require((holds) != 0, __FILE__, __LINE__, #holds)
#define OK(call) require((call) == PICKRAY_OK, __FILE__, __LINE__, #call)
#define END(thing) OK(pickray_destroy((thing).handle))

/// Declares a struct that goes in, with its defaults.
#define INPUT(type, name)                                                                                              \
    type name;                                                                                                         \
    OK(type##_init(&(name), sizeof(name)))
#define OUTPUT(type, name) type name = {.size = sizeof(type)}

static void require(int holds, const char* file, int line, const char* text) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s (the last error was: %s)\n", file, line, text, pickray_error_message());
    exit(1);
}

static pickray_vec2 at(double x, double y) { return (pickray_vec2){.x = x, .y = y}; }
static pickray_vec3 xyz(double x, double y, double z) { return (pickray_vec3){.x = x, .y = y, .z = z}; }

static int about(double a, double b) { return a - b < 1e-5 && b - a < 1e-5; }
static int about2(pickray_vec2 a, double x, double y) { return about(a.x, x) && about(a.y, y); }
static int about3(pickray_vec3 a, double x, double y, double z) {
    return about(a.x, x) && about(a.y, y) && about(a.z, z);
}

static pickray_mat4 translation(double x, double y, double z) {
    return (pickray_mat4){.elements = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

/// Gives the size of a list, and destroys it.
static size_t consume(pickray_list list) {
    size_t size = 0;
    OK(pickray_list_size(list, &size));
    END(list);
    return size;
}

static const double quarter_turn = 1.5707963267948966;
static const float corners[4][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
static const float corner_texcoords[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
static const uint16_t corner_indices[6] = {0, 1, 2, 0, 2, 3};
static const uint8_t one_polygon[2] = {7, 7};

/// Two units wide, about the origin and facing +z. Triangle 0 is the lower right half, and both are face 7.
static pickray_mesh_desc square(void) {
    INPUT(pickray_mesh_desc, desc);
    desc.positions = (pickray_strided){
        .data = corners, .count = 4, .stride = sizeof *corners, .scalar = PICKRAY_FLOAT32, .components = 3};
    desc.indices = (pickray_strided){corner_indices, 6, 0, PICKRAY_UINT16, 1};
    desc.texcoords = (pickray_strided){corner_texcoords, 4, 0, PICKRAY_FLOAT32, 2};
    desc.faces = (pickray_strided){one_polygon, 2, 0, PICKRAY_UINT8, 1};
    return desc;
}

/// A scene of one object, and a camera that sees from z = 4 to z = -6, with (x, y) under the cursor (50 + 10 x, 50 - 10
/// y).
typedef struct World {
    pickray_scene scene;
    pickray_camera camera;
    pickray_mesh mesh;
    pickray_object_id id;
} World;

static World world_of(pickray_mesh_desc mesh) {
    World w;
    INPUT(pickray_camera_desc, desc);
    desc.view = translation(0, 0, -5);
    desc.viewport = (pickray_viewport){.x = 0, .y = 0, .width = 100, .height = 100};
    OK(pickray_orthographic(10, 1, 1, 11, desc.depth_range, PICKRAY_RIGHT_HANDED, &desc.projection));
    OK(pickray_camera_create(&desc, &w.camera));
    OK(pickray_scene_create(&w.scene));
    OK(pickray_mesh_create(&mesh, &w.mesh));
    OK(pickray_scene_add_mesh(w.scene, w.mesh, NULL, &w.id));
    return w;
}

static void end_world(World w) {
    END(w.mesh);
    END(w.scene);
    END(w.camera);
}

/// Another instance of the mesh, at z = -2, on layer 2 and with the user data 9.
static pickray_object_id add_behind(World w) {
    pickray_object_id id = 0;
    INPUT(pickray_object_desc, desc);
    desc.transform = translation(0, 0, -2);
    desc.layers = 2;
    desc.user_data = 9;
    OK(pickray_scene_add_mesh(w.scene, w.mesh, &desc, &id));
    return id;
}

static pickray_hit pick(World w, double x, double y, const pickray_filter* filter) {
    OUTPUT(pickray_hit, hit);
    OK(pickray_scene_pick(w.scene, w.camera, at(x, y), filter, &hit));
    return hit;
}

/// Whether what is under the cursor (55, 50) is at this z.
static int shows_at(World w, double z) {
    const pickray_hit hit = pick(w, 55, 50, NULL);
    return hit.object && about3(hit.position, 0.5, 0, z);
}
