#pragma once

#include <pickray/pickray.h>
#include <pickray/pickray.hpp>

#include <bit>
#include <optional>
#include <type_traits>

// The C structs and their C++ twins. Defaults come from the twins, so that each is stated once.
namespace pickray::c {

// These are the same doubles in the same order.
#define PICKRAY_PLAIN_TWINS(C, Cpp)                                                                                    \
    inline Cpp from_c(const C& value) { return std::bit_cast<Cpp>(value); }                                            \
    inline C to_c(const Cpp& value) { return std::bit_cast<C>(value); }

PICKRAY_PLAIN_TWINS(pickray_vec2, Vec2)
PICKRAY_PLAIN_TWINS(pickray_vec3, Vec3)
PICKRAY_PLAIN_TWINS(pickray_mat4, Mat4)
PICKRAY_PLAIN_TWINS(pickray_ray, Ray)
PICKRAY_PLAIN_TWINS(pickray_plane, Plane)
PICKRAY_PLAIN_TWINS(pickray_sphere, Sphere)
PICKRAY_PLAIN_TWINS(pickray_box, Box)
PICKRAY_PLAIN_TWINS(pickray_oriented_box, OrientedBox)
PICKRAY_PLAIN_TWINS(pickray_capsule, Capsule)
PICKRAY_PLAIN_TWINS(pickray_viewport, Viewport)
#undef PICKRAY_PLAIN_TWINS

inline ObjectId from_c(pickray_object_id id) { return {id}; }
inline pickray_bool to_c(bool value) { return value ? 1 : 0; }

template <class Enum>
requires std::is_enum_v<Enum>
constexpr std::int32_t to_c(Enum value) { return static_cast<std::int32_t>(value); }

pickray_hit to_c(const Hit& hit);
pickray_hit to_c(const std::optional<Hit>& hit);
pickray_draw_style to_c(const DrawStyle& style);
pickray_object_desc to_c(const ObjectDesc& desc);

/// What `_init` gives, and what stands for the members that a caller's older struct lacks.
template <class T> T defaults() { return {}; }
template <> pickray_camera_desc defaults();
template <> pickray_cutout defaults();
template <> pickray_draw_style defaults();
template <> pickray_filter defaults();
template <> pickray_gizmo_options defaults();
template <> pickray_object_desc defaults();
template <> pickray_placement defaults();
template <> pickray_pointer_options defaults();
template <> pickray_snap_options defaults();

} // namespace pickray::c
