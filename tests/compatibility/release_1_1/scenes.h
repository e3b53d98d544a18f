#pragma once

#include "check.h"

static void cameras(void) {
    const float floats[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    pickray_mat4 product = translation(1, 2, 3), twice;
    OK(pickray_mat4_from_floats(floats, &twice));
    OK(pickray_mat4_multiply(&twice, &product, &product));
    CHECK(product.elements[0] == 2 && product.elements[14] == 6);

    const World w = world_of(square());
    INPUT(pickray_camera_desc, desc);
    desc.depth_range = PICKRAY_DEPTH_ONE_TO_ZERO;
    desc.viewport = (pickray_viewport){0, 0, 200, 200};
    desc.pixel_scale = 2;
    desc.clip_y_down = 1;
    OK(pickray_look_at(xyz(0, 0, -5), xyz(0, 0, 0), xyz(0, 1, 0), PICKRAY_LEFT_HANDED, &desc.view));
    OK(pickray_perspective(quarter_turn, 1, 1, 11, desc.depth_range, PICKRAY_LEFT_HANDED, &desc.projection));
    OK(pickray_camera_set(w.camera, &desc));

    pickray_ray ray;
    pickray_vec2 cursor;
    pickray_bool found = 0, inside = 1;
    OK(pickray_camera_ray_at(w.camera, at(50, 50), &ray));
    CHECK(about3(ray.origin, 0, 0, -4) && about3(ray.direction, 0, 0, 1) && about(ray.max_distance, 10));
    OK(pickray_camera_cursor_at(w.camera, xyz(1, 2, 0), &cursor, &found));
    OK(pickray_camera_contains(w.camera, at(150, 50), &inside));
    CHECK(found && about2(cursor, 60, 70) && !inside);
    end_world(w);
    CHECK(pickray_camera_set(w.camera, &desc) == PICKRAY_UNKNOWN_HANDLE && pickray_error_message()[0] != '\0');
}

static void shapes(void) {
    const pickray_sphere sphere = {.center = {0.5, 0, 0}, .radius = 1};
    const pickray_box box = {.lower = {-1, -1, -1}, .upper = {1, 1, 2}};
    const pickray_oriented_box turned = {
        .center = {0, 0, 0}, .half_size = {2.5, 1, 1}, .axes = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    const pickray_capsule capsule = {.a = {-1, 0, 2}, .b = {1, 0, 2}, .radius = 1};
    const World w = world_of(square());
    CHECK(pickray_scene_set_sphere(w.scene, w.id, &sphere) == PICKRAY_OK && shows_at(w, 1));
    CHECK(pickray_scene_set_box(w.scene, w.id, &box) == PICKRAY_OK && shows_at(w, 2));
    CHECK(pickray_scene_set_oriented_box(w.scene, w.id, &turned) == PICKRAY_OK && shows_at(w, 2.5));
    CHECK(pickray_scene_set_capsule(w.scene, w.id, &capsule) == PICKRAY_OK && shows_at(w, 3));
    CHECK(pickray_scene_set_mesh(w.scene, w.id, w.mesh) == PICKRAY_OK && shows_at(w, 0));

    pickray_object_id id = 0, listed = 0;
    CHECK(pickray_scene_add_sphere(w.scene, &sphere, NULL, &id) == PICKRAY_OK && shows_at(w, 1));
    CHECK(pickray_scene_add_box(w.scene, &box, NULL, &id) == PICKRAY_OK && shows_at(w, 2));
    CHECK(pickray_scene_add_oriented_box(w.scene, &turned, NULL, &id) == PICKRAY_OK && shows_at(w, 2.5));
    CHECK(pickray_scene_add_capsule(w.scene, &capsule, NULL, &id) == PICKRAY_OK && shows_at(w, 3));

    pickray_list objects;
    pickray_box all, one;
    OK(pickray_scene_objects(w.scene, &objects));
    OK(pickray_list_object(objects, 4, &listed));
    OK(pickray_scene_bounds(w.scene, PICKRAY_FIT_TIGHT, &all));
    OK(pickray_scene_object_bounds(w.scene, id, PICKRAY_FIT_TIGHT, &one));
    CHECK(consume(objects) == 5 && listed == id && about3(all.lower, -2, -1, -2.5) && about3(one.lower, -2, -1, 1));

    pickray_bool contains = 1;
    size_t size = 0, bytes = 0;
    double fraction = 0;
    OK(pickray_scene_remove(w.scene, id));
    OK(pickray_scene_contains(w.scene, id, &contains));
    OK(pickray_scene_size(w.scene, &size));
    OK(pickray_scene_memory_usage(w.scene, &bytes));
    OK(pickray_scene_prepare(w.scene, INFINITY, &fraction));
    CHECK(!contains && size == 4 && bytes > 0 && fraction == 1);
    CHECK(pickray_scene_remove(w.scene, id) == PICKRAY_UNKNOWN_OBJECT);
    end_world(w);
}

static void settings(void) {
    const World w = world_of(square());
    const pickray_mat4 up = translation(0, 0, 1), higher = translation(0, 0, 2);
    CHECK(pickray_scene_set_transform(w.scene, w.id, &up) == PICKRAY_OK && shows_at(w, 1));
    CHECK(pickray_scene_set_transforms(w.scene, &w.id, &higher, 1) == PICKRAY_OK && shows_at(w, 2));

    INPUT(pickray_draw_style, style);
    INPUT(pickray_object_desc, desc);
    pickray_object_id over = 0;
    style.overlay = 1;
    desc.style = &style;
    CHECK(pickray_scene_add_mesh(w.scene, w.mesh, &desc, &over) == PICKRAY_OK && shows_at(w, 0));
    CHECK(pickray_scene_set_cull(w.scene, over, PICKRAY_CULL_FRONT) == PICKRAY_OK && shows_at(w, 2));
    CHECK(pickray_scene_set_visible(w.scene, w.id, 0) == PICKRAY_OK && !pick(w, 55, 50, NULL).object);

    style.depth_bias = 0.5;
    style.width = 6;
    style.billboard = 1;
    style.pixel_sized = 1;
    OK(pickray_scene_set_style(w.scene, w.id, &style));
    OK(pickray_scene_set_layers(w.scene, w.id, 4));
    OK(pickray_scene_set_user_data(w.scene, w.id, 11));
    OUTPUT(pickray_draw_style, read);
    OK(pickray_scene_describe(w.scene, w.id, &desc, &read));
    CHECK(desc.transform.elements[14] == 2 && desc.layers == 4 && desc.user_data == 11 && !desc.visible);
    CHECK(desc.cull == PICKRAY_CULL_NONE && desc.style == &read && read.overlay == 1 && read.depth_bias == 0.5);
    CHECK(read.width == 6 && read.billboard && read.pixel_sized);
    end_world(w);
}

static void count_release(void* count) { ++*(int*)count; }

static void buffers(void) {
    int releases = 0;
    const uint32_t indices[] = {0, 0, 0, 1, 2, 3};
    const pickray_draw_range range = {.index_count = 3, .first_index = 3, .base_vertex = -1};
    pickray_mesh_desc desc = square();
    desc.indices = (pickray_strided){indices, 6, 0, PICKRAY_UINT32, 1};
    desc.range = &range;
    desc.topology = PICKRAY_TRIANGLES;
    desc.tuning = PICKRAY_TUNING_FAST_QUERIES;
    desc.storage = PICKRAY_BORROW;
    const pickray_release release = count_release;
    desc.release = release;
    desc.release_context = &releases;
    const World w = world_of(desc);

    double fraction = 0;
    OUTPUT(pickray_mesh_info, info);
    OK(pickray_mesh_prepare(w.mesh, INFINITY, &fraction));
    OK(pickray_mesh_describe(w.mesh, &info));
    CHECK(fraction == 1 && info.topology == PICKRAY_TRIANGLES && info.vertex_count == 4 && info.primitive_count == 1);
    CHECK(info.joint_count == 0 && info.morph_target_count == 0 && info.memory_usage > 0);
    CHECK(about3(info.bounds.upper, 1, 1, 0) && !pick(w, 45, 50, NULL).object && releases == 0);

    double values[2];
    const pickray_hit hit = pick(w, 55, 50, NULL);
    OK(pickray_interpolate(&hit, &desc.texcoords, 2, values));
    CHECK(about(values[0], 0.75) && about(values[1], 0.5));
    end_world(w);
    CHECK(releases == 1);
}

static void poses(void) {
    // Joint 1 has three quarters of every vertex, and the morph target raises them by 2.
    const uint8_t joints[4][4] = {{0}, {0}, {0}, {0}}, extra_joints[4][4] = {{1}, {1}, {1}, {1}};
    const float weights[4][4] = {{1}, {1}, {1}, {1}}, extra_weights[4][4] = {{3}, {3}, {3}, {3}};
    const int8_t offsets[4][3] = {{0, 0, 2}, {0, 0, 2}, {0, 0, 2}, {0, 0, 2}};
    const pickray_strided target = {offsets, 4, 0, PICKRAY_INT8, 3};
    pickray_mesh_desc desc = square();
    desc.joints = (pickray_strided){joints, 4, 0, PICKRAY_UINT8, 4};
    desc.weights = (pickray_strided){weights, 4, 0, PICKRAY_FLOAT32, 4};
    desc.extra_joints = (pickray_strided){extra_joints, 4, 0, PICKRAY_UINT8, 4};
    desc.extra_weights = (pickray_strided){extra_weights, 4, 0, PICKRAY_FLOAT32, 4};
    desc.morph_targets = &target;
    desc.morph_target_count = 1;
    const World w = world_of(desc);

    int64_t joint = -1;
    const pickray_hit hit = pick(w, 55, 50, NULL);
    CHECK(pickray_mesh_strongest_joint(w.mesh, &hit, &joint) == PICKRAY_OK && joint == 1);

    const pickray_mat4 palette[] = {translation(0, 0, 0), translation(0, 0, 2)};
    const pickray_strided matrices = {palette, 2, 0, PICKRAY_FLOAT64, 16};
    const float half = 0.5F;
    CHECK(pickray_scene_set_pose(w.scene, w.id, &matrices, PICKRAY_COLUMNS_4X4) == PICKRAY_OK && shows_at(w, 1.5));
    CHECK(pickray_scene_set_morph_weights(w.scene, w.id, &half, 1) == PICKRAY_OK && shows_at(w, 2.5));
    CHECK(pickray_scene_set_positions(w.scene, w.id, &desc.positions) == PICKRAY_OK && shows_at(w, 0));

    const uint32_t vertex = 2;
    const float lifted[] = {1, 1, 2};
    const pickray_strided moved = {lifted, 1, 0, PICKRAY_FLOAT32, 3};
    CHECK(pickray_scene_move_vertices(w.scene, w.id, &vertex, 1, &moved) == PICKRAY_OK && shows_at(w, 1));
    CHECK(pickray_scene_reset_pose(w.scene, w.id) == PICKRAY_OK && shows_at(w, 0));

    const pickray_bool hidden = 0;
    INPUT(pickray_placement, placement);
    placement.transform = translation(0, 0, -3);
    placement.palette = palette;
    placement.joint_count = 2;
    placement.morph_weights = &half;
    placement.morph_weight_count = 1;
    CHECK(pickray_scene_set_placements(w.scene, &w.id, &placement, 1) == PICKRAY_OK && shows_at(w, -0.5));
    placement.visible = &hidden;
    CHECK(pickray_scene_set_placements(w.scene, &w.id, &placement, 1) == PICKRAY_OK && !pick(w, 55, 50, NULL).object);
    end_world(w);
}

static double alpha_of_context(void* alpha, uint32_t primitive, const pickray_vec3* barycentric,
                               const pickray_vec2* texcoord) {
    CHECK(primitive == 0 && about(barycentric->z, texcoord->y));
    return *(const double*)alpha;
}

static void cutouts(void) {
    int releases = 0;
    const uint8_t texels[] = {255, 0, 0};
    pickray_alpha_map map;
    INPUT(pickray_alpha_map_desc, image);
    image.texels = (pickray_strided){texels, 3, 0, PICKRAY_UINT8, 1};
    image.width = 2;
    image.height = 1;
    image.row_length = 3;
    image.storage = PICKRAY_COPY;
    image.release = count_release;
    image.release_context = &releases;
    CHECK(pickray_alpha_map_create(&image, &map) == PICKRAY_OK && releases == 1);

    // Triangle 0 is clear on the left, and on the right has a half of a half of a half.
    double alpha = 0.5;
    const float vertex_alpha[] = {0.5F, 0.5F, 0.5F, 0.5F};
    INPUT(pickray_cutout, cutout);
    cutout.first = 0;
    cutout.count = 1;
    cutout.map = map;
    cutout.sampling = PICKRAY_SAMPLING_NEAREST;
    cutout.wrap_u = PICKRAY_WRAP_MIRROR;
    cutout.wrap_v = PICKRAY_WRAP_CLAMP;
    cutout.transform[0] = -1;
    cutout.transform[2] = 1;
    cutout.cutoff = 0.1;
    cutout.factor = 0.5;
    cutout.callback = alpha_of_context;
    cutout.context = &alpha;
    pickray_mesh_desc desc = square();
    desc.vertex_alpha = (pickray_strided){vertex_alpha, 4, 0, PICKRAY_FLOAT32, 1};
    desc.cutouts = &cutout;
    desc.cutout_count = 1;
    const World w = world_of(desc);
    END(map);
    CHECK(shows_at(w, 0) && !pick(w, 45, 58, NULL).object && pick(w, 45, 50, NULL).object);

    const double faded = 0.25;
    INPUT(pickray_placement, placement);
    OUTPUT(pickray_explanation, why);
    placement.alpha_factor = &faded;
    OK(pickray_scene_set_placements(w.scene, &w.id, &placement, 1));
    OK(pickray_scene_explain(w.scene, w.camera, at(55, 50), w.id, NULL, NULL, &why, NULL, NULL));
    CHECK(why.reason == PICKRAY_REASON_CUT_OUT && about(why.alpha, 0.0625) && why.message[0] != '\0');
    end_world(w);
}
