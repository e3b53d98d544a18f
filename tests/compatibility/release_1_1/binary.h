// What a program that was built against release 1.1 has compiled into it.
#pragma once

#include "check.h"

#include <stddef.h>

static void enumerators(void) {
    CHECK(sizeof(pickray_status) == 4 && PICKRAY_OK == 0 && PICKRAY_INVALID_ARGUMENT == 1 && PICKRAY_NOT_FINITE == 2);
    CHECK(PICKRAY_OUT_OF_RANGE == 3 && PICKRAY_UNKNOWN_OBJECT == 4 && PICKRAY_UNSUPPORTED == 7);
    CHECK(PICKRAY_LIMIT_EXCEEDED == 8 && PICKRAY_OUT_OF_MEMORY == 9 && PICKRAY_CANCELLED == 10);
    CHECK(PICKRAY_UNKNOWN_HANDLE == 100 && PICKRAY_IN_USE == 101 && PICKRAY_CALLBACK_THREW == 102);
    CHECK(sizeof(pickray_hit_kind) == 4 && PICKRAY_HIT_SURFACE == 0 && PICKRAY_HIT_LINE == 1 && PICKRAY_HIT_POINT == 2);
    CHECK(PICKRAY_HIT_VERTEX == 3 && PICKRAY_HIT_EDGE == 4 && PICKRAY_HIT_MIDPOINT == 5 && PICKRAY_HIT_CAP == 6);
    CHECK(PICKRAY_HIT_INTERSECTION == 7);
    CHECK(sizeof(pickray_depth_range) == 4 && PICKRAY_DEPTH_ZERO_TO_ONE == 0 && PICKRAY_DEPTH_MINUS_ONE_TO_ONE == 1);
    CHECK(PICKRAY_DEPTH_ONE_TO_ZERO == 2 && PICKRAY_DEPTH_ONE_TO_MINUS_ONE == 3);
    CHECK(sizeof(pickray_handedness) == 4 && PICKRAY_RIGHT_HANDED == 0 && PICKRAY_LEFT_HANDED == 1);
    CHECK(sizeof(pickray_scalar) == 4 && PICKRAY_FLOAT32 == 1 && PICKRAY_FLOAT64 == 2 && PICKRAY_UINT8 == 3);
    CHECK(PICKRAY_UINT16 == 4 && PICKRAY_UINT32 == 5 && PICKRAY_INT8 == 6 && PICKRAY_INT16 == 7 && PICKRAY_INT32 == 8);
    CHECK(PICKRAY_FLOAT16 == 10);
    CHECK(sizeof(pickray_storage) == 4 && PICKRAY_COPY == 0 && PICKRAY_BORROW == 1);
    CHECK(sizeof(pickray_wrap) == 4 && PICKRAY_WRAP_REPEAT == 0 && PICKRAY_WRAP_CLAMP == 1 && PICKRAY_WRAP_MIRROR == 2);
    CHECK(sizeof(pickray_sampling) == 4 && PICKRAY_SAMPLING_LINEAR == 0 && PICKRAY_SAMPLING_NEAREST == 1);
    CHECK(sizeof(pickray_topology) == 4 && PICKRAY_TRIANGLES == 0 && PICKRAY_LINES == 1 && PICKRAY_POINTS == 2);
    CHECK(PICKRAY_TRIANGLE_STRIP == 3 && PICKRAY_LINE_STRIP == 4);
    CHECK(sizeof(pickray_tuning) == 4 && PICKRAY_TUNING_BALANCED == 0 && PICKRAY_TUNING_FAST_QUERIES == 1);
    CHECK(sizeof(pickray_cull) == 4 && PICKRAY_CULL_NONE == 0 && PICKRAY_CULL_BACK == 1 && PICKRAY_CULL_FRONT == 2);
    CHECK(sizeof(pickray_matrix_layout) == 4 && PICKRAY_COLUMNS_4X4 == 0 && PICKRAY_ROWS_4X4 == 1);
    CHECK(PICKRAY_ROWS_3X4 == 2 && PICKRAY_COLUMNS_4X3 == 3);
    CHECK(sizeof(pickray_fit) == 4 && PICKRAY_FIT_QUICK == 0 && PICKRAY_FIT_TIGHT == 1);
    CHECK(sizeof(pickray_prefer) == 4 && PICKRAY_PREFER_KIND == 0 && PICKRAY_PREFER_FRONT == 1);
    CHECK(sizeof(pickray_reason) == 4 && PICKRAY_REASON_PICKED == 0 && PICKRAY_REASON_HIDDEN == 1);
    CHECK(PICKRAY_REASON_WRONG_LAYER == 2 && PICKRAY_REASON_OBJECT_REJECTED == 3);
    CHECK(PICKRAY_REASON_OUTSIDE_VIEWPORT == 4 && PICKRAY_REASON_BEFORE_NEAR_PLANE == 5);
    CHECK(PICKRAY_REASON_PAST_FAR_PLANE == 6 && PICKRAY_REASON_CLIPPED == 7 && PICKRAY_REASON_BACK_FACE == 8);
    CHECK(PICKRAY_REASON_FRONT_FACE == 9 && PICKRAY_REASON_CUT_OUT == 10 && PICKRAY_REASON_HIT_REJECTED == 11);
    CHECK(PICKRAY_REASON_OCCLUDED == 12 && PICKRAY_REASON_NEEDS_RADIUS == 13 && PICKRAY_REASON_MISSED == 14);
    CHECK(PICKRAY_REASON_BAD_TOLERANCE == 15 && PICKRAY_REASON_UNDER_OVERLAY == 16);
    CHECK(PICKRAY_REASON_DEPTH_BIASED == 17 && PICKRAY_REASON_BLOCKED == 18 && PICKRAY_REASON_CAPPED == 19);
    CHECK(sizeof(pickray_pointer_button) == 4 && PICKRAY_BUTTON_LEFT == 0 && PICKRAY_BUTTON_RIGHT == 1);
    CHECK(PICKRAY_BUTTON_MIDDLE == 2 && PICKRAY_BUTTON_BACK == 3 && PICKRAY_BUTTON_FORWARD == 4);
    CHECK(sizeof(pickray_pointer_event_kind) == 4 && PICKRAY_EVENT_ENTER == 0 && PICKRAY_EVENT_LEAVE == 1);
    CHECK(PICKRAY_EVENT_PRESS == 2 && PICKRAY_EVENT_RELEASE == 3 && PICKRAY_EVENT_CLICK == 4);
    CHECK(PICKRAY_EVENT_DOUBLE_CLICK == 5 && PICKRAY_EVENT_DRAG_START == 6 && PICKRAY_EVENT_DRAG == 7);
    CHECK(PICKRAY_EVENT_DRAG_END == 8 && PICKRAY_EVENT_CANCEL == 9);
    CHECK(sizeof(pickray_select_mode) == 4 && PICKRAY_SELECT_REPLACE == 0 && PICKRAY_SELECT_ADD == 1);
    CHECK(PICKRAY_SELECT_SUBTRACT == 2 && PICKRAY_SELECT_TOGGLE == 3);
    CHECK(sizeof(pickray_gizmo_mode) == 4 && PICKRAY_GIZMO_TRANSLATE == 0 && PICKRAY_GIZMO_ROTATE == 1);
    CHECK(PICKRAY_GIZMO_SCALE == 2);
    CHECK(sizeof(pickray_gizmo_handle) == 4 && PICKRAY_HANDLE_NONE == 0 && PICKRAY_HANDLE_X == 1);
    CHECK(PICKRAY_HANDLE_Y == 2 && PICKRAY_HANDLE_Z == 3 && PICKRAY_HANDLE_YZ == 4 && PICKRAY_HANDLE_ZX == 5);
    CHECK(PICKRAY_HANDLE_XY == 6 && PICKRAY_HANDLE_VIEW == 7);
    CHECK(sizeof(pickray_bool) == 4 && sizeof(pickray_object_id) == 8);
}

// Offsets and sizes are in bytes, and are promised where pointers have 64 bits. A member named `reserved` is free.
#define PINNED(holds) CHECK(sizeof(void*) != 8 || (holds))
#define AT(member, offset, bytes) (offsetof(T, member) == (offset) && sizeof(((T*)0)->member) == (bytes))

static void plain_layouts(void) {
    CHECK(sizeof(pickray_list) == 8 && sizeof(pickray_camera) == 8 && sizeof(pickray_alpha_map) == 8);
    CHECK(sizeof(pickray_mesh) == 8 && sizeof(pickray_scene) == 8 && sizeof(pickray_region) == 8);
    CHECK(sizeof(pickray_pointer_tracker) == 8 && sizeof(pickray_click_cycle) == 8);
    CHECK(sizeof(pickray_selection_set) == 8 && sizeof(pickray_drag) == 8 && sizeof(pickray_gizmo) == 8);
    {
        typedef pickray_vec2 T;
        PINNED(sizeof(T) == 16 && AT(x, 0, 8) && AT(y, 8, 8));
    }
    {
        typedef pickray_vec3 T;
        PINNED(sizeof(T) == 24 && AT(x, 0, 8) && AT(y, 8, 8) && AT(z, 16, 8));
    }
    {
        typedef pickray_mat4 T;
        PINNED(sizeof(T) == 128 && AT(elements, 0, 128));
    }
    {
        typedef pickray_ray T;
        PINNED(sizeof(T) == 56 && AT(origin, 0, 24) && AT(direction, 24, 24) && AT(max_distance, 48, 8));
    }
    {
        typedef pickray_plane T;
        PINNED(sizeof(T) == 32 && AT(normal, 0, 24) && AT(offset, 24, 8));
    }
    {
        typedef pickray_sphere T;
        PINNED(sizeof(T) == 32 && AT(center, 0, 24) && AT(radius, 24, 8));
    }
    {
        typedef pickray_box T;
        PINNED(sizeof(T) == 48 && AT(lower, 0, 24) && AT(upper, 24, 24));
    }
    {
        typedef pickray_oriented_box T;
        PINNED(sizeof(T) == 120 && AT(center, 0, 24) && AT(half_size, 24, 24) && AT(axes, 48, 72));
    }
    {
        typedef pickray_capsule T;
        PINNED(sizeof(T) == 56 && AT(a, 0, 24) && AT(b, 24, 24) && AT(radius, 48, 8));
    }
    {
        typedef pickray_viewport T;
        PINNED(sizeof(T) == 32 && AT(x, 0, 8) && AT(y, 8, 8) && AT(width, 16, 8) && AT(height, 24, 8));
    }
    {
        typedef pickray_strided T;
        PINNED(sizeof(T) == 32 && AT(data, 0, 8) && AT(count, 8, 8) && AT(stride, 16, 8) && AT(scalar, 24, 4));
        PINNED(AT(components, 28, 4));
    }
    {
        typedef pickray_draw_range T;
        PINNED(sizeof(T) == 12 && AT(index_count, 0, 4) && AT(first_index, 4, 4) && AT(base_vertex, 8, 4));
    }
}

static void growing_layouts(void) {
    {
        typedef pickray_hit T;
        PINNED(sizeof(T) >= 160 && AT(size, 0, 4) && AT(kind, 4, 4) && AT(object, 8, 8) && AT(user_data, 16, 8));
        PINNED(AT(primitive, 24, 4) && AT(face, 28, 4) && AT(distance, 32, 8) && AT(pixel_distance, 40, 8));
        PINNED(AT(position, 48, 24) && AT(normal, 72, 24) && AT(barycentric, 96, 24) && AT(texcoord, 120, 16));
        PINNED(AT(vertices, 136, 12) && AT(vertex_count, 148, 4) && AT(front_face, 152, 4));
    }
    {
        typedef pickray_camera_desc T;
        PINNED(sizeof(T) >= 312 && AT(size, 0, 4) && AT(depth_range, 4, 4) && AT(view, 8, 128));
        PINNED(AT(projection, 136, 128) && AT(viewport, 264, 32) && AT(pixel_scale, 296, 8) && AT(clip_y_down, 304, 4));
        PINNED(pickray_camera_desc_init(&(T){0}, 312) == PICKRAY_OK);
    }
    {
        typedef pickray_alpha_map_desc T;
        PINNED(sizeof(T) >= 72 && AT(size, 0, 4) && AT(storage, 4, 4) && AT(texels, 8, 32) && AT(release, 40, 8));
        PINNED(AT(release_context, 48, 8) && AT(width, 56, 4) && AT(height, 60, 4) && AT(row_length, 64, 4));
        PINNED(pickray_alpha_map_desc_init(&(T){0}, 72) == PICKRAY_OK);
    }
    {
        typedef pickray_cutout T;
        PINNED(sizeof(T) >= 112 && AT(size, 0, 4) && AT(first, 4, 4) && AT(count, 8, 4) && AT(sampling, 12, 4));
        PINNED(AT(wrap_u, 16, 4) && AT(wrap_v, 20, 4) && AT(transform, 24, 48) && AT(cutoff, 72, 8));
        PINNED(AT(factor, 80, 8) && AT(map, 88, 8) && AT(callback, 96, 8) && AT(context, 104, 8));
        PINNED(pickray_cutout_init(&(T){0}, 112) == PICKRAY_OK);
    }
    {
        typedef pickray_mesh_desc T;
        PINNED(sizeof(T) >= 360 && AT(size, 0, 4) && AT(topology, 4, 4) && AT(storage, 8, 4) && AT(tuning, 12, 4));
        PINNED(AT(positions, 16, 32) && AT(indices, 48, 32) && AT(faces, 80, 32) && AT(texcoords, 112, 32));
        PINNED(AT(vertex_alpha, 144, 32) && AT(joints, 176, 32) && AT(weights, 208, 32) && AT(extra_joints, 240, 32));
        PINNED(AT(extra_weights, 272, 32) && AT(morph_targets, 304, 8) && AT(morph_target_count, 312, 8));
        PINNED(AT(cutouts, 320, 8) && AT(cutout_count, 328, 8) && AT(range, 336, 8) && AT(release, 344, 8));
        PINNED(AT(release_context, 352, 8));
        PINNED(pickray_mesh_desc_init(&(T){0}, 360) == PICKRAY_OK);
    }
    {
        typedef pickray_mesh_info T;
        PINNED(sizeof(T) >= 96 && AT(size, 0, 4) && AT(topology, 4, 4) && AT(vertex_count, 8, 8));
        PINNED(AT(primitive_count, 16, 8) && AT(joint_count, 24, 8) && AT(morph_target_count, 32, 8));
        PINNED(AT(memory_usage, 40, 8) && AT(bounds, 48, 48));
    }
    {
        typedef pickray_draw_style T;
        PINNED(sizeof(T) >= 32 && AT(size, 0, 4) && AT(overlay, 4, 4) && AT(depth_bias, 8, 8) && AT(width, 16, 8));
        PINNED(AT(billboard, 24, 4) && AT(pixel_sized, 28, 4));
        PINNED(pickray_draw_style_init(&(T){0}, 32) == PICKRAY_OK);
    }
    {
        typedef pickray_object_desc T;
        PINNED(sizeof(T) >= 168 && AT(size, 0, 4) && AT(cull, 4, 4) && AT(transform, 8, 128) && AT(user_data, 136, 8));
        PINNED(AT(layers, 144, 8) && AT(visible, 152, 4) && AT(style, 160, 8));
        PINNED(pickray_object_desc_init(&(T){0}, 168) == PICKRAY_OK);
    }
    {
        typedef pickray_placement T;
        PINNED(sizeof(T) >= 184 && AT(size, 0, 4) && AT(transform, 8, 128) && AT(palette, 136, 8));
        PINNED(AT(joint_count, 144, 8) && AT(morph_weights, 152, 8) && AT(morph_weight_count, 160, 8));
        PINNED(AT(visible, 168, 8) && AT(alpha_factor, 176, 8));
        PINNED(pickray_placement_init(&(T){0}, 184) == PICKRAY_OK);
    }
    {
        typedef pickray_filter T;
        PINNED(sizeof(T) >= 72 && AT(size, 0, 4) && AT(caps, 4, 4) && AT(layers, 8, 8) && AT(occluder_layers, 16, 8));
        PINNED(AT(clip_planes, 24, 8) && AT(clip_plane_count, 32, 8) && AT(accept_object, 40, 8));
        PINNED(AT(accept_hit, 48, 8) && AT(should_cancel, 56, 8) && AT(context, 64, 8));
        PINNED(pickray_filter_init(&(T){0}, 72) == PICKRAY_OK);
    }
    {
        typedef pickray_tolerance T;
        PINNED(sizeof(T) >= 24 && AT(size, 0, 4) && AT(prefer, 4, 4) && AT(radius, 8, 8) && AT(bias, 16, 8));
        PINNED(pickray_tolerance_init(&(T){0}, 24) == PICKRAY_OK);
    }
    {
        typedef pickray_snap_options T;
        PINNED(sizeof(T) >= 56 && AT(size, 0, 4) && AT(prefer, 4, 4) && AT(radius, 8, 8) && AT(bias, 16, 8));
        PINNED(AT(vertices, 24, 4) && AT(intersections, 28, 4) && AT(midpoints, 32, 4) && AT(edges, 36, 4));
        PINNED(AT(surfaces, 40, 4) && AT(corners_only, 44, 4) && AT(crease_angle, 48, 8));
        PINNED(pickray_snap_options_init(&(T){0}, 56) == PICKRAY_OK);
    }
    {
        typedef pickray_select_options T;
        PINNED(sizeof(T) >= 40 && AT(size, 0, 4) && AT(enclosed, 4, 4) && AT(visible_only, 8, 4));
        PINNED(AT(pixels_only, 12, 4) && AT(primitives, 16, 4) && AT(vertices, 20, 4) && AT(edges, 24, 4));
        PINNED(AT(faces, 28, 4) && AT(bias, 32, 8));
        PINNED(pickray_select_options_init(&(T){0}, 40) == PICKRAY_OK);
    }
    {
        typedef pickray_selected T;
        PINNED(sizeof(T) >= 88 && AT(size, 0, 4) && AT(object, 8, 8) && AT(user_data, 16, 8) && AT(primitives, 24, 8));
        PINNED(AT(primitive_count, 32, 8) && AT(vertices, 40, 8) && AT(vertex_count, 48, 8) && AT(edges, 56, 8));
        PINNED(AT(edge_count, 64, 8) && AT(faces, 72, 8) && AT(face_count, 80, 8));
    }
    {
        typedef pickray_explanation T;
        PINNED(sizeof(T) >= 536 && AT(size, 0, 4) && AT(reason, 4, 4) && AT(alpha, 8, 8) && AT(pixel_distance, 16, 8));
        PINNED(AT(message, 24, 512));
    }
    {
        typedef pickray_pointer_options T;
        PINNED(sizeof(T) >= 24 && AT(size, 0, 4) && AT(gestures, 4, 4) && AT(click_radius, 8, 8));
        PINNED(AT(double_click_time, 16, 8));
        PINNED(pickray_pointer_options_init(&(T){0}, 24) == PICKRAY_OK);
    }
    {
        typedef pickray_pointer_input T;
        PINNED(sizeof(T) >= 48 && AT(size, 0, 4) && AT(over_ui, 4, 4) && AT(cursor, 8, 16) && AT(time, 24, 8));
        PINNED(AT(pointer, 32, 8) && AT(hit, 40, 8));
        PINNED(pickray_pointer_input_init(&(T){0}, 48) == PICKRAY_OK);
    }
    {
        typedef pickray_pointer_event T;
        PINNED(sizeof(T) >= 88 && AT(size, 0, 4) && AT(kind, 4, 4) && AT(pointer, 8, 8) && AT(object, 16, 8));
        PINNED(AT(user_data, 24, 8) && AT(cursor, 32, 16) && AT(press_cursor, 48, 16) && AT(delta, 64, 16));
        PINNED(AT(button, 80, 4));
    }
    {
        typedef pickray_drag_state T;
        PINNED(sizeof(T) >= 48 && AT(size, 0, 4) && AT(solved, 4, 4) && AT(offset, 8, 24) && AT(angle, 32, 8));
        PINNED(AT(factor, 40, 8));
    }
    {
        typedef pickray_gizmo_options T;
        PINNED(sizeof(T) >= 64 && AT(size, 0, 4) && AT(mode, 4, 4) && AT(local, 8, 4) && AT(gizmo_size, 16, 8));
        PINNED(AT(line_width, 24, 8) && AT(tolerance, 32, 8) && AT(translate_step, 40, 8) && AT(rotate_step, 48, 8));
        PINNED(AT(scale_step, 56, 8));
        PINNED(pickray_gizmo_options_init(&(T){0}, 64) == PICKRAY_OK);
    }
    {
        typedef pickray_gizmo_change T;
        PINNED(sizeof(T) >= 216 && AT(size, 0, 4) && AT(transform, 8, 128) && AT(offset, 136, 24) && AT(axis, 160, 24));
        PINNED(AT(angle, 184, 8) && AT(factors, 192, 24));
    }
    {
        typedef pickray_gizmo_primitive T;
        PINNED(sizeof(T) >= 160 && AT(size, 0, 4) && AT(vertex_count, 4, 4) && AT(positions, 8, 72));
        PINNED(AT(cursors, 80, 48) && AT(width, 128, 8) && AT(color, 136, 16) && AT(handle, 152, 4));
        PINNED(AT(highlighted, 156, 4));
    }
}
