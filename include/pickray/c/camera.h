#pragma once

#include <pickray/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t pickray_depth_range;
enum {
    PICKRAY_DEPTH_ZERO_TO_ONE,
    PICKRAY_DEPTH_MINUS_ONE_TO_ONE,
    PICKRAY_DEPTH_ONE_TO_ZERO,
    PICKRAY_DEPTH_ONE_TO_MINUS_ONE
};

typedef int32_t pickray_handedness;
enum { PICKRAY_RIGHT_HANDED, PICKRAY_LEFT_HANDED };

/// In framebuffer pixels from the window's top left.
typedef struct pickray_viewport {
    double x, y, width, height;
} pickray_viewport;

typedef struct pickray_camera_desc {
    uint32_t size;
    pickray_depth_range depth_range; ///< Zero to one at first. OpenGL needs PICKRAY_DEPTH_MINUS_ONE_TO_ONE.
    pickray_mat4 view;
    pickray_mat4 projection;
    pickray_viewport viewport;
    double pixel_scale;
    pickray_bool clip_y_down;
    uint32_t reserved;
} pickray_camera_desc;

PICKRAY_API pickray_status pickray_camera_desc_init(pickray_camera_desc* desc, size_t size);

typedef struct pickray_camera {
    uint64_t handle;
} pickray_camera;

PICKRAY_API pickray_status pickray_camera_create(const pickray_camera_desc* desc, pickray_camera* camera);
/// For each new frame.
PICKRAY_API pickray_status pickray_camera_set(pickray_camera camera, const pickray_camera_desc* desc);

PICKRAY_API pickray_status pickray_camera_ray_at(pickray_camera camera, pickray_vec2 cursor, pickray_ray* ray);
/// `found` is false for a point at or behind a perspective camera's eye.
PICKRAY_API pickray_status pickray_camera_cursor_at(pickray_camera camera, pickray_vec3 point, pickray_vec2* cursor,
                                                    pickray_bool* found);
PICKRAY_API pickray_status pickray_camera_contains(pickray_camera camera, pickray_vec2 cursor, pickray_bool* contains);

PICKRAY_API pickray_status pickray_look_at(pickray_vec3 eye, pickray_vec3 target, pickray_vec3 up,
                                           pickray_handedness handedness, pickray_mat4* view);
/// `fov_y` is in radians, and `far_distance` may be INFINITY.
PICKRAY_API pickray_status pickray_perspective(double fov_y, double aspect, double near_distance, double far_distance,
                                               pickray_depth_range depth_range, pickray_handedness handedness,
                                               pickray_mat4* projection);
PICKRAY_API pickray_status pickray_orthographic(double height, double aspect, double near_distance, double far_distance,
                                                pickray_depth_range depth_range, pickray_handedness handedness,
                                                pickray_mat4* projection);

#ifdef __cplusplus
}
#endif
