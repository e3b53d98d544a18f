#pragma once

#include <pickray/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t pickray_scalar;
enum {
    PICKRAY_FLOAT32 = 1,
    PICKRAY_FLOAT64 = 2,
    PICKRAY_UINT8 = 3,
    PICKRAY_UINT16 = 4,
    PICKRAY_UINT32 = 5,
    PICKRAY_INT8 = 6,
    PICKRAY_INT16 = 7,
    PICKRAY_INT32 = 8,
    PICKRAY_FLOAT16 = 10
};

/// `count` elements of `components` numbers each, in the caller's memory. Packed single numbers are grouped as the use
/// needs. All zero is no buffer.
typedef struct pickray_strided {
    const void* data;
    size_t count;
    size_t stride; ///< In bytes; zero if the elements are packed.
    pickray_scalar scalar;
    uint32_t components;
} pickray_strided;

typedef int32_t pickray_storage;
enum { PICKRAY_COPY, PICKRAY_BORROW };

/// Called once, on any thread, when the buffers of a create call are no longer needed: at once if they were copied or
/// the call failed. It is not called if the desc's `size` was refused.
typedef void (*pickray_release)(void* context);

typedef struct pickray_alpha_map_desc {
    uint32_t size;
    pickray_storage storage;
    pickray_strided texels;
    pickray_release release; ///< Optional.
    void* release_context;
    uint32_t width;
    uint32_t height;
    uint32_t row_length;
    uint32_t reserved;
} pickray_alpha_map_desc;

PICKRAY_API pickray_status pickray_alpha_map_desc_init(pickray_alpha_map_desc* desc, size_t size);

typedef struct pickray_alpha_map {
    uint64_t handle;
} pickray_alpha_map;

PICKRAY_API pickray_status pickray_alpha_map_create(const pickray_alpha_map_desc* desc, pickray_alpha_map* map);

typedef int32_t pickray_wrap;
enum { PICKRAY_WRAP_REPEAT, PICKRAY_WRAP_CLAMP, PICKRAY_WRAP_MIRROR };

typedef int32_t pickray_sampling;
enum { PICKRAY_SAMPLING_LINEAR, PICKRAY_SAMPLING_NEAREST };

typedef struct pickray_cutout {
    uint32_t size;
    uint32_t first;
    uint32_t count; ///< The default, UINT32_MAX, is all from `first` on.
    pickray_sampling sampling;
    pickray_wrap wrap_u;
    pickray_wrap wrap_v;
    double transform[6];
    double cutoff;
    double factor;
    pickray_alpha_map map; ///< Optional.
    /// Optional: gives an alpha, on any thread that queries, for as long as the mesh is in use.
    double (*callback)(void* context, uint32_t primitive, const pickray_vec3* barycentric,
                       const pickray_vec2* texcoord);
    void* context;
} pickray_cutout;

PICKRAY_API pickray_status pickray_cutout_init(pickray_cutout* cutout, size_t size);

typedef int32_t pickray_topology;
enum { PICKRAY_TRIANGLES, PICKRAY_LINES, PICKRAY_POINTS, PICKRAY_TRIANGLE_STRIP, PICKRAY_LINE_STRIP };

typedef int32_t pickray_tuning;
enum { PICKRAY_TUNING_BALANCED, PICKRAY_TUNING_FAST_QUERIES };

typedef struct pickray_draw_range {
    uint32_t index_count;
    uint32_t first_index;
    int32_t base_vertex;
} pickray_draw_range;

/// All but `positions` is optional.
typedef struct pickray_mesh_desc {
    uint32_t size;
    pickray_topology topology;
    pickray_storage storage;
    pickray_tuning tuning;
    pickray_strided positions;
    pickray_strided indices;
    pickray_strided faces;
    pickray_strided texcoords;
    pickray_strided vertex_alpha;
    pickray_strided joints;
    pickray_strided weights;
    pickray_strided extra_joints;
    pickray_strided extra_weights;
    const pickray_strided* morph_targets;
    size_t morph_target_count;
    const pickray_cutout* cutouts;
    size_t cutout_count;
    const pickray_draw_range* range;
    pickray_release release;
    void* release_context;
} pickray_mesh_desc;

PICKRAY_API pickray_status pickray_mesh_desc_init(pickray_mesh_desc* desc, size_t size);

typedef struct pickray_mesh {
    uint64_t handle;
} pickray_mesh;

PICKRAY_API pickray_status pickray_mesh_create(const pickray_mesh_desc* desc, pickray_mesh* mesh);

typedef struct pickray_mesh_info {
    uint32_t size;
    pickray_topology topology;
    uint64_t vertex_count;
    uint64_t primitive_count;
    uint64_t joint_count;
    uint64_t morph_target_count;
    uint64_t memory_usage;
    pickray_box bounds;
} pickray_mesh_info;

PICKRAY_API pickray_status pickray_mesh_describe(pickray_mesh mesh, pickray_mesh_info* info);

/// Builds for about `budget` seconds, which may be INFINITY. The optional `fraction` is 1 once all is built.
PICKRAY_API pickray_status pickray_mesh_prepare(pickray_mesh mesh, double budget, double* fraction);

/// `joint` is -1 if there is none.
PICKRAY_API pickray_status pickray_mesh_strongest_joint(pickray_mesh mesh, const pickray_hit* hit, int64_t* joint);

/// Writes `components` numbers, from 1 to 4, to `values`.
PICKRAY_API pickray_status pickray_interpolate(const pickray_hit* hit, const pickray_strided* attribute,
                                               size_t components, double* values);

#ifdef __cplusplus
}
#endif
