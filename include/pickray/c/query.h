#pragma once

#include <pickray/c/camera.h>
#include <pickray/c/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

// In every query, the filter and the options are optional. A miss is no failure: the hit's `object` is zero.

/// The callbacks are optional. They may query the scene, but not change it.
typedef struct pickray_filter {
    uint32_t size;
    pickray_bool caps;
    uint64_t layers;
    uint64_t occluder_layers;
    const pickray_plane* clip_planes;
    size_t clip_plane_count;
    pickray_bool (*accept_object)(void* context, pickray_object_id object, uint64_t user_data);
    pickray_bool (*accept_hit)(void* context, const pickray_hit* hit);
    /// Once it gives true, a selection or an explanation fails with PICKRAY_CANCELLED.
    pickray_bool (*should_cancel)(void* context);
    void* context;
} pickray_filter;

PICKRAY_API pickray_status pickray_filter_init(pickray_filter* filter, size_t size);

/// Reads the list of a query whose name has `all`.
PICKRAY_API pickray_status pickray_list_hit(pickray_list list, size_t index, pickray_hit* hit);

PICKRAY_API pickray_status pickray_scene_pick(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                              const pickray_filter* filter, pickray_hit* hit);
PICKRAY_API pickray_status pickray_scene_pick_all(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                                  const pickray_filter* filter, pickray_list* hits);
PICKRAY_API pickray_status pickray_scene_pick_any(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                                  const pickray_filter* filter, pickray_bool* found);

PICKRAY_API pickray_status pickray_scene_raycast(pickray_scene scene, const pickray_ray* ray,
                                                 const pickray_filter* filter, pickray_hit* hit);
PICKRAY_API pickray_status pickray_scene_raycast_all(pickray_scene scene, const pickray_ray* ray,
                                                     const pickray_filter* filter, pickray_list* hits);
PICKRAY_API pickray_status pickray_scene_raycast_any(pickray_scene scene, const pickray_ray* ray,
                                                     const pickray_filter* filter, pickray_bool* found);

PICKRAY_API pickray_status pickray_scene_closest(pickray_scene scene, pickray_vec3 point, double max_distance,
                                                 const pickray_filter* filter, pickray_hit* hit);

// Near the cursor. A radius, bias or angle that is negative or not finite is an error, here and in regions.

typedef int32_t pickray_prefer;
enum { PICKRAY_PREFER_KIND, PICKRAY_PREFER_FRONT };

typedef struct pickray_tolerance {
    uint32_t size;
    pickray_prefer prefer;
    double radius;
    double bias;
} pickray_tolerance;

PICKRAY_API pickray_status pickray_tolerance_init(pickray_tolerance* tolerance, size_t size);

PICKRAY_API pickray_status pickray_scene_pick_within(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                                     const pickray_tolerance* tolerance, const pickray_filter* filter,
                                                     pickray_hit* hit);
PICKRAY_API pickray_status pickray_scene_pick_all_within(pickray_scene scene, pickray_camera camera,
                                                         pickray_vec2 cursor, const pickray_tolerance* tolerance,
                                                         const pickray_filter* filter, pickray_list* hits);

typedef struct pickray_snap_options {
    uint32_t size;
    pickray_prefer prefer;
    double radius;
    double bias;
    pickray_bool vertices;
    pickray_bool intersections;
    pickray_bool midpoints;
    pickray_bool edges;
    pickray_bool surfaces;
    pickray_bool corners_only;
    const double* crease_angle; ///< Optional.
} pickray_snap_options;

PICKRAY_API pickray_status pickray_snap_options_init(pickray_snap_options* options, size_t size);

PICKRAY_API pickray_status pickray_scene_snap(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                              const pickray_snap_options* options, const pickray_filter* filter,
                                              pickray_hit* hit);

// Regions

typedef struct pickray_region {
    uint64_t handle;
} pickray_region;

PICKRAY_API pickray_status pickray_region_box(pickray_vec2 corner, pickray_vec2 opposite, pickray_region* region);
PICKRAY_API pickray_status pickray_region_lasso(const pickray_vec2* points, size_t count, pickray_region* region);
PICKRAY_API pickray_status pickray_region_circle(pickray_vec2 center, double radius, pickray_region* region);

typedef struct pickray_select_options {
    uint32_t size;
    pickray_bool enclosed;
    pickray_bool visible_only;
    pickray_bool pixels_only;
    pickray_bool primitives;
    pickray_bool vertices;
    pickray_bool edges;
    pickray_bool faces;
    double bias;
} pickray_select_options;

PICKRAY_API pickray_status pickray_select_options_init(pickray_select_options* options, size_t size);

/// One that was read from a list points into that list. To make one, clear it and set its `size`.
typedef struct pickray_selected {
    uint32_t size;
    uint32_t reserved;
    pickray_object_id object;
    uint64_t user_data;
    const uint32_t* primitives;
    size_t primitive_count;
    const uint32_t* vertices;
    size_t vertex_count;
    const uint32_t* edges; ///< Two vertex numbers for each.
    size_t edge_count;
    const uint32_t* faces;
    size_t face_count;
} pickray_selected;

PICKRAY_API pickray_status pickray_list_selected(pickray_list list, size_t index, pickray_selected* selected);

PICKRAY_API pickray_status pickray_scene_select(pickray_scene scene, pickray_camera camera, pickray_region region,
                                                const pickray_select_options* options, const pickray_filter* filter,
                                                pickray_list* selected);
PICKRAY_API pickray_status pickray_scene_overlap(pickray_scene scene, const pickray_sphere* sphere,
                                                 const pickray_select_options* options, const pickray_filter* filter,
                                                 pickray_list* selected);

// Why an object was or was not picked

typedef int32_t pickray_reason;
enum {
    PICKRAY_REASON_PICKED,
    PICKRAY_REASON_HIDDEN,
    PICKRAY_REASON_WRONG_LAYER,
    PICKRAY_REASON_OBJECT_REJECTED,
    PICKRAY_REASON_OUTSIDE_VIEWPORT,
    PICKRAY_REASON_BEFORE_NEAR_PLANE,
    PICKRAY_REASON_PAST_FAR_PLANE,
    PICKRAY_REASON_CLIPPED,
    PICKRAY_REASON_BACK_FACE,
    PICKRAY_REASON_FRONT_FACE,
    PICKRAY_REASON_CUT_OUT,
    PICKRAY_REASON_HIT_REJECTED,
    PICKRAY_REASON_OCCLUDED,
    PICKRAY_REASON_NEEDS_RADIUS,
    PICKRAY_REASON_MISSED,
    PICKRAY_REASON_BAD_TOLERANCE,
    PICKRAY_REASON_UNDER_OVERLAY,
    PICKRAY_REASON_DEPTH_BIASED,
    PICKRAY_REASON_BLOCKED,
    PICKRAY_REASON_CAPPED
};

typedef struct pickray_explanation {
    uint32_t size;
    pickray_reason reason;
    double alpha;          ///< NaN where there is none.
    double pixel_distance; ///< Likewise.
    char message[512];
} pickray_explanation;

/// Of `pickray_scene_pick`, or with a `tolerance` of `pickray_scene_pick_within`. `hit` and `occluder` are optional.
PICKRAY_API pickray_status pickray_scene_explain(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                                 pickray_object_id id, const pickray_tolerance* tolerance,
                                                 const pickray_filter* filter, pickray_explanation* explanation,
                                                 pickray_hit* hit, pickray_hit* occluder);

#ifdef __cplusplus
}
#endif
