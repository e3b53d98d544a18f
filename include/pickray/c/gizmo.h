#pragma once

#include <pickray/c/query.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A `Drag`, `RotateDrag` or `ScaleDrag`.
typedef struct pickray_drag {
    uint64_t handle;
} pickray_drag;

PICKRAY_API pickray_status pickray_drag_on_plane(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 point,
                                                 pickray_vec3 normal, pickray_drag* drag);
PICKRAY_API pickray_status pickray_drag_along_axis(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 point,
                                                   pickray_vec3 axis, pickray_drag* drag);
PICKRAY_API pickray_status pickray_drag_rotate_about_axis(pickray_camera camera, pickray_vec2 cursor,
                                                          pickray_vec3 pivot, pickray_vec3 axis, double radius,
                                                          pickray_drag* drag);
PICKRAY_API pickray_status pickray_drag_scale_along_axis(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 pivot,
                                                         pickray_vec3 axis, double radius, pickray_drag* drag);
PICKRAY_API pickray_status pickray_drag_scale_uniform(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 pivot,
                                                      double radius, pickray_drag* drag);
PICKRAY_API pickray_status pickray_drag_set_step(pickray_drag drag, double step);

/// The whole motion so far. What the kind of drag does not change is as at the start.
typedef struct pickray_drag_state {
    uint32_t size;
    pickray_bool solved;
    pickray_vec3 offset;
    double angle;
    double factor;
} pickray_drag_state;

PICKRAY_API pickray_status pickray_drag_update(pickray_drag drag, pickray_camera camera, pickray_vec2 cursor,
                                               pickray_drag_state* state);

typedef int32_t pickray_gizmo_mode;
enum { PICKRAY_GIZMO_TRANSLATE, PICKRAY_GIZMO_ROTATE, PICKRAY_GIZMO_SCALE };

typedef int32_t pickray_gizmo_handle;
enum {
    PICKRAY_HANDLE_NONE,
    PICKRAY_HANDLE_X,
    PICKRAY_HANDLE_Y,
    PICKRAY_HANDLE_Z,
    PICKRAY_HANDLE_YZ,
    PICKRAY_HANDLE_ZX,
    PICKRAY_HANDLE_XY,
    PICKRAY_HANDLE_VIEW
};

typedef struct pickray_gizmo_options {
    uint32_t size;
    pickray_gizmo_mode mode;
    pickray_bool local;
    uint32_t reserved;
    double gizmo_size; ///< `GizmoOptions::size`.
    double line_width;
    double tolerance;
    double translate_step;
    double rotate_step;
    double scale_step;
} pickray_gizmo_options;

PICKRAY_API pickray_status pickray_gizmo_options_init(pickray_gizmo_options* options, size_t size);

typedef struct pickray_gizmo_change {
    uint32_t size;
    uint32_t reserved;
    pickray_mat4 transform;
    pickray_vec3 offset;
    pickray_vec3 axis;
    double angle;
    pickray_vec3 factors;
} pickray_gizmo_change;

typedef struct pickray_gizmo_primitive {
    uint32_t size;
    uint32_t vertex_count;
    pickray_vec3 positions[3];
    pickray_vec2 cursors[3];
    double width;
    float color[4];
    pickray_gizmo_handle handle;
    pickray_bool highlighted;
} pickray_gizmo_primitive;

typedef struct pickray_gizmo {
    uint64_t handle;
} pickray_gizmo;

PICKRAY_API pickray_status pickray_gizmo_create(pickray_gizmo* gizmo);
PICKRAY_API pickray_status pickray_gizmo_set_options(pickray_gizmo gizmo, const pickray_gizmo_options* options);
PICKRAY_API pickray_status pickray_gizmo_set_target(pickray_gizmo gizmo, const pickray_mat4* transform);
PICKRAY_API pickray_status pickray_gizmo_clear_target(pickray_gizmo gizmo);
PICKRAY_API pickray_status pickray_gizmo_target(pickray_gizmo gizmo, pickray_mat4* transform, pickray_bool* found);

PICKRAY_API pickray_status pickray_gizmo_pick(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                              pickray_gizmo_handle* handle);
PICKRAY_API pickray_status pickray_gizmo_cursor_on(pickray_gizmo gizmo, pickray_camera camera,
                                                   pickray_gizmo_handle handle, pickray_vec2* cursor,
                                                   pickray_bool* found);
/// Read the list with `pickray_list_gizmo_primitive`.
PICKRAY_API pickray_status pickray_gizmo_draw(pickray_gizmo gizmo, pickray_camera camera, pickray_gizmo_handle hovered,
                                              pickray_list* primitives);
PICKRAY_API pickray_status pickray_list_gizmo_primitive(pickray_list list, size_t index,
                                                        pickray_gizmo_primitive* primitive);

PICKRAY_API pickray_status pickray_gizmo_begin_drag(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                                    pickray_bool* begun);
PICKRAY_API pickray_status pickray_gizmo_drag(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                              pickray_gizmo_change* change);
/// `snap`, `filter` and `snapped` are optional.
PICKRAY_API pickray_status pickray_gizmo_drag_snapping(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                                       pickray_scene scene, const pickray_object_id* moving,
                                                       size_t moving_count, const pickray_snap_options* snap,
                                                       const pickray_filter* filter, pickray_gizmo_change* change,
                                                       pickray_hit* snapped);
/// `change` is optional.
PICKRAY_API pickray_status pickray_gizmo_end_drag(pickray_gizmo gizmo, pickray_gizmo_change* change);
PICKRAY_API pickray_status pickray_gizmo_cancel_drag(pickray_gizmo gizmo);
PICKRAY_API pickray_status pickray_gizmo_dragged(pickray_gizmo gizmo, pickray_gizmo_handle* handle);

#ifdef __cplusplus
}
#endif
