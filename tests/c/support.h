#pragma once

#include <pickray/pickray.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static int faults = 0;

static inline void check(int holds, const char* text, const char* file, int line) {
    if (holds) return;
    printf("%s:%d: %s\n  The last error: %s\n", file, line, text, pickray_error_message());
    ++faults;
}

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == PICKRAY_OK)
#define REFUSED(call, status, word) CHECK((call) == (status) && strstr(pickray_error_message(), word))

/// Runs the cases, and sums them up as GoogleTest does, which the scripts read.
static inline int run_cases(void (*const* cases)(void), size_t count) {
    size_t passed = 0;
    for (size_t i = 0; i < count; ++i) {
        const int before = faults;
        cases[i]();
        passed += faults == before;
    }
    printf("[==========] %d tests ran.\n[  PASSED  ] %d tests.\n", (int)count, (int)passed);
    return passed != count;
}

static inline int about(double a, double b) { return fabs(a - b) < 1e-6; }
static inline int is_at(pickray_vec3 p, double x, double y, double z) {
    return about(p.x, x) && about(p.y, y) && about(p.z, z);
}

static inline pickray_vec2 at(double x, double y) { return (pickray_vec2){x, y}; }
static inline pickray_vec3 vec3(double x, double y, double z) { return (pickray_vec3){x, y, z}; }
static inline pickray_mat4 moved(double x, double y, double z) {
    return (pickray_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

static const float square_corners[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint16_t square_indices[] = {0, 1, 2, 0, 2, 3};

static inline pickray_mesh_desc square_desc(void) {
    pickray_mesh_desc desc;
    OK(pickray_mesh_desc_init(&desc, sizeof desc));
    desc.positions = (pickray_strided){square_corners, 4, 0, PICKRAY_FLOAT32, 3};
    desc.indices = (pickray_strided){square_indices, 6, 0, PICKRAY_UINT16, 1};
    return desc;
}

/// Looks down -z from z = 10, with the near plane at z = 9. The world's (x, y) is at (50 + 10 x, 50 - 10 y).
static inline pickray_camera_desc flat_camera_desc(void) {
    pickray_camera_desc desc;
    OK(pickray_camera_desc_init(&desc, sizeof desc));
    OK(pickray_look_at(vec3(0, 0, 10), vec3(0, 0, 0), vec3(0, 1, 0), PICKRAY_RIGHT_HANDED, &desc.view));
    OK(pickray_orthographic(10, 1, 1, 100, desc.depth_range, PICKRAY_RIGHT_HANDED, &desc.projection));
    desc.viewport = (pickray_viewport){0, 0, 100, 100};
    return desc;
}

/// Two squares: one at z = 0 with user data 7, and one at z = -2 with user data 8 on layer 2.
typedef struct Stack {
    pickray_mesh mesh;
    pickray_scene scene;
    pickray_camera camera;
    pickray_object_id front;
    pickray_object_id back;
} Stack;

static inline Stack stack_of(pickray_mesh_desc mesh) {
    Stack s = {{0}, {0}, {0}, 0, 0};
    const pickray_camera_desc camera = flat_camera_desc();
    OK(pickray_mesh_create(&mesh, &s.mesh));
    OK(pickray_scene_create(&s.scene));
    OK(pickray_camera_create(&camera, &s.camera));
    pickray_object_desc desc;
    OK(pickray_object_desc_init(&desc, sizeof desc));
    desc.user_data = 7;
    OK(pickray_scene_add_mesh(s.scene, s.mesh, &desc, &s.front));
    desc.transform = moved(0, 0, -2);
    desc.user_data = 8;
    desc.layers = 2;
    OK(pickray_scene_add_mesh(s.scene, s.mesh, &desc, &s.back));
    return s;
}

static inline void destroy_stack(Stack s) {
    OK(pickray_destroy(s.mesh.handle));
    OK(pickray_destroy(s.scene.handle));
    OK(pickray_destroy(s.camera.handle));
}

static inline pickray_hit pick_at(Stack s, double x, double y, const pickray_filter* filter) {
    pickray_hit hit = {.size = sizeof hit};
    OK(pickray_scene_pick(s.scene, s.camera, at(x, y), filter, &hit));
    return hit;
}

/// Destroys the list.
static inline size_t consume(pickray_list list) {
    size_t size = 0;
    OK(pickray_list_size(list, &size));
    OK(pickray_destroy(list.handle));
    return size;
}
