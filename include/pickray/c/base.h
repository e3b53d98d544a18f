// Every call gives a status, and one that fails changes nothing. No call throws or aborts.
//
// A pointer may be null only where it is called optional, or where its count is zero. Nothing that it points to is used
// after the call, but for borrowed buffers.
//
// A struct that begins with `size` may grow in later versions. Fill one that goes in with its `_init` function, then
// set what you need; of one that comes out, set just `size`. An array of them steps by the `size` of its first.
//
// Handles are checked: a zero or destroyed one is an error. Any number of threads may read what a handle names at once.
// A call that would change or destroy it meanwhile, from a callback too, gives PICKRAY_IN_USE.
#pragma once

#include <pickray/export.hpp>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t pickray_bool;

typedef int32_t pickray_status;
enum {
    PICKRAY_OK = 0,
    PICKRAY_INVALID_ARGUMENT = 1,
    PICKRAY_NOT_FINITE = 2,
    PICKRAY_OUT_OF_RANGE = 3,
    PICKRAY_UNKNOWN_OBJECT = 4,
    PICKRAY_UNSUPPORTED = 7, ///< A struct of a later version than the library's.
    PICKRAY_LIMIT_EXCEEDED = 8,
    PICKRAY_OUT_OF_MEMORY = 9,
    PICKRAY_CANCELLED = 10,
    PICKRAY_UNKNOWN_HANDLE = 100,
    PICKRAY_IN_USE = 101,
    PICKRAY_CALLBACK_THREW = 102
};

/// The cause of this thread's last failure, valid until its next. Never null.
PICKRAY_API const char* pickray_error_message(void);

PICKRAY_API const char* pickray_version(void);
PICKRAY_API const char* pickray_instruction_set(void);

/// Takes the `handle` of anything that a call has made. What else needs it, as a scene does its meshes, keeps it.
PICKRAY_API pickray_status pickray_destroy(uint64_t handle);

/// The answer of a call that has any number of them. Each such call names the function that reads an item.
typedef struct pickray_list {
    uint64_t handle;
} pickray_list;

PICKRAY_API pickray_status pickray_list_size(pickray_list list, size_t* size);

typedef struct pickray_vec2 {
    double x, y;
} pickray_vec2;

typedef struct pickray_vec3 {
    double x, y, z;
} pickray_vec3;

/// The translation is in elements 12 to 14.
typedef struct pickray_mat4 {
    double elements[16];
} pickray_mat4;

/// From sixteen floats in the same order.
PICKRAY_API pickray_status pickray_mat4_from_floats(const float* values, pickray_mat4* matrix);
/// Applies `b` first and then `a`. `product` may be either.
PICKRAY_API pickray_status pickray_mat4_multiply(const pickray_mat4* a, const pickray_mat4* b, pickray_mat4* product);

typedef struct pickray_ray {
    pickray_vec3 origin;
    pickray_vec3 direction;
    double max_distance; ///< May be INFINITY.
} pickray_ray;

typedef struct pickray_plane {
    pickray_vec3 normal;
    double offset;
} pickray_plane;

typedef struct pickray_sphere {
    pickray_vec3 center;
    double radius;
} pickray_sphere;

typedef struct pickray_box {
    pickray_vec3 lower;
    pickray_vec3 upper;
} pickray_box;

typedef struct pickray_oriented_box {
    pickray_vec3 center;
    pickray_vec3 half_size;
    pickray_vec3 axes[3];
} pickray_oriented_box;

typedef struct pickray_capsule {
    pickray_vec3 a;
    pickray_vec3 b;
    double radius;
} pickray_capsule;

/// Names an object of one scene. Zero names nothing.
typedef uint64_t pickray_object_id;

typedef int32_t pickray_hit_kind;
enum {
    PICKRAY_HIT_SURFACE,
    PICKRAY_HIT_LINE,
    PICKRAY_HIT_POINT,
    PICKRAY_HIT_VERTEX,
    PICKRAY_HIT_EDGE,
    PICKRAY_HIT_MIDPOINT,
    PICKRAY_HIT_CAP,
    PICKRAY_HIT_INTERSECTION
};

typedef struct pickray_hit {
    uint32_t size;
    pickray_hit_kind kind;
    pickray_object_id object; ///< Zero if nothing was hit.
    uint64_t user_data;
    uint32_t primitive;
    uint32_t face;
    double distance;
    double pixel_distance;
    pickray_vec3 position;
    pickray_vec3 normal;
    pickray_vec3 barycentric;
    pickray_vec2 texcoord;
    uint32_t vertices[3];
    uint32_t vertex_count;
    pickray_bool front_face;
    uint32_t reserved;
} pickray_hit;

#ifdef __cplusplus
}
#endif
