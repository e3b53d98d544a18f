#pragma once

#include <pickray/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pickray_draw_style {
    uint32_t size;
    int32_t overlay;
    double depth_bias;
    double width;
    pickray_bool billboard;
    pickray_bool pixel_sized;
} pickray_draw_style;

PICKRAY_API pickray_status pickray_draw_style_init(pickray_draw_style* style, size_t size);

typedef int32_t pickray_cull;
enum { PICKRAY_CULL_NONE, PICKRAY_CULL_BACK, PICKRAY_CULL_FRONT };

typedef struct pickray_object_desc {
    uint32_t size;
    pickray_cull cull;
    pickray_mat4 transform;
    uint64_t user_data;
    uint64_t layers;
    pickray_bool visible;
    uint32_t reserved;
    const pickray_draw_style* style; ///< Optional.
} pickray_object_desc;

PICKRAY_API pickray_status pickray_object_desc_init(pickray_object_desc* desc, size_t size);

typedef struct pickray_scene {
    uint64_t handle;
} pickray_scene;

PICKRAY_API pickray_status pickray_scene_create(pickray_scene* scene);

// Objects. `desc` is optional.

PICKRAY_API pickray_status pickray_scene_add_mesh(pickray_scene scene, pickray_mesh mesh,
                                                  const pickray_object_desc* desc, pickray_object_id* id);
PICKRAY_API pickray_status pickray_scene_add_sphere(pickray_scene scene, const pickray_sphere* sphere,
                                                    const pickray_object_desc* desc, pickray_object_id* id);
PICKRAY_API pickray_status pickray_scene_add_box(pickray_scene scene, const pickray_box* box,
                                                 const pickray_object_desc* desc, pickray_object_id* id);
PICKRAY_API pickray_status pickray_scene_add_oriented_box(pickray_scene scene, const pickray_oriented_box* box,
                                                          const pickray_object_desc* desc, pickray_object_id* id);
PICKRAY_API pickray_status pickray_scene_add_capsule(pickray_scene scene, const pickray_capsule* capsule,
                                                     const pickray_object_desc* desc, pickray_object_id* id);
PICKRAY_API pickray_status pickray_scene_remove(pickray_scene scene, pickray_object_id id);

PICKRAY_API pickray_status pickray_scene_set_mesh(pickray_scene scene, pickray_object_id id, pickray_mesh mesh);
PICKRAY_API pickray_status pickray_scene_set_sphere(pickray_scene scene, pickray_object_id id,
                                                    const pickray_sphere* sphere);
PICKRAY_API pickray_status pickray_scene_set_box(pickray_scene scene, pickray_object_id id, const pickray_box* box);
PICKRAY_API pickray_status pickray_scene_set_oriented_box(pickray_scene scene, pickray_object_id id,
                                                          const pickray_oriented_box* box);
PICKRAY_API pickray_status pickray_scene_set_capsule(pickray_scene scene, pickray_object_id id,
                                                     const pickray_capsule* capsule);

PICKRAY_API pickray_status pickray_scene_set_transform(pickray_scene scene, pickray_object_id id,
                                                       const pickray_mat4* transform);
PICKRAY_API pickray_status pickray_scene_set_transforms(pickray_scene scene, const pickray_object_id* ids,
                                                        const pickray_mat4* transforms, size_t count);
PICKRAY_API pickray_status pickray_scene_set_visible(pickray_scene scene, pickray_object_id id, pickray_bool visible);
PICKRAY_API pickray_status pickray_scene_set_layers(pickray_scene scene, pickray_object_id id, uint64_t layers);
PICKRAY_API pickray_status pickray_scene_set_cull(pickray_scene scene, pickray_object_id id, pickray_cull cull);
PICKRAY_API pickray_status pickray_scene_set_user_data(pickray_scene scene, pickray_object_id id, uint64_t user_data);
PICKRAY_API pickray_status pickray_scene_set_style(pickray_scene scene, pickray_object_id id,
                                                   const pickray_draw_style* style);

// Poses

typedef int32_t pickray_matrix_layout;
enum { PICKRAY_COLUMNS_4X4, PICKRAY_ROWS_4X4, PICKRAY_ROWS_3X4, PICKRAY_COLUMNS_4X3 };

PICKRAY_API pickray_status pickray_scene_set_pose(pickray_scene scene, pickray_object_id id,
                                                  const pickray_strided* palette, pickray_matrix_layout layout);
PICKRAY_API pickray_status pickray_scene_set_morph_weights(pickray_scene scene, pickray_object_id id,
                                                           const float* weights, size_t count);
PICKRAY_API pickray_status pickray_scene_set_positions(pickray_scene scene, pickray_object_id id,
                                                       const pickray_strided* positions);
PICKRAY_API pickray_status pickray_scene_move_vertices(pickray_scene scene, pickray_object_id id,
                                                       const uint32_t* vertices, size_t count,
                                                       const pickray_strided* positions);
PICKRAY_API pickray_status pickray_scene_reset_pose(pickray_scene scene, pickray_object_id id);

/// All but `transform` is optional, and stays as it is if it is left out.
typedef struct pickray_placement {
    uint32_t size;
    uint32_t reserved;
    pickray_mat4 transform;
    const pickray_mat4* palette;
    size_t joint_count;
    const float* morph_weights;
    size_t morph_weight_count;
    const pickray_bool* visible;
    const double* alpha_factor;
} pickray_placement;

PICKRAY_API pickray_status pickray_placement_init(pickray_placement* placement, size_t size);

PICKRAY_API pickray_status pickray_scene_set_placements(pickray_scene scene, const pickray_object_id* ids,
                                                        const pickray_placement* placements, size_t count);

// Contents

typedef int32_t pickray_fit;
enum { PICKRAY_FIT_QUICK, PICKRAY_FIT_TIGHT };

PICKRAY_API pickray_status pickray_scene_contains(pickray_scene scene, pickray_object_id id, pickray_bool* contains);
PICKRAY_API pickray_status pickray_scene_size(pickray_scene scene, size_t* size);
/// Read the list with `pickray_list_object`.
PICKRAY_API pickray_status pickray_scene_objects(pickray_scene scene, pickray_list* objects);
PICKRAY_API pickray_status pickray_list_object(pickray_list list, size_t index, pickray_object_id* id);
/// `style` is optional. `desc->style` is set to it.
PICKRAY_API pickray_status pickray_scene_describe(pickray_scene scene, pickray_object_id id, pickray_object_desc* desc,
                                                  pickray_draw_style* style);
/// Of all that is visible, and of one object.
PICKRAY_API pickray_status pickray_scene_bounds(pickray_scene scene, pickray_fit fit, pickray_box* bounds);
PICKRAY_API pickray_status pickray_scene_object_bounds(pickray_scene scene, pickray_object_id id, pickray_fit fit,
                                                       pickray_box* bounds);
PICKRAY_API pickray_status pickray_scene_memory_usage(pickray_scene scene, size_t* bytes);
/// `pickray_mesh_prepare` for every mesh.
PICKRAY_API pickray_status pickray_scene_prepare(pickray_scene scene, double budget, double* fraction);

#ifdef __cplusplus
}
#endif
