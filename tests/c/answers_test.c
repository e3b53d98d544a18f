#include "support.h"

static void a_hit_has_every_member(void) {
    static const float texcoords[] = {0, 0, 1, 0, 1, 1, 0, 1};
    static const uint8_t faces[] = {5, 5};
    pickray_mesh_desc desc = square_desc();
    desc.texcoords = (pickray_strided){texcoords, 4, 0, PICKRAY_FLOAT32, 2};
    desc.faces = (pickray_strided){faces, 2, 0, PICKRAY_UINT8, 1};
    const Stack s = stack_of(desc);

    const pickray_hit hit = pick_at(s, 45, 45, NULL);
    CHECK(hit.object == s.front && hit.user_data == 7 && hit.kind == PICKRAY_HIT_SURFACE && hit.front_face);
    CHECK(hit.primitive == 1 && hit.face == 5 && about(hit.distance, 9) && hit.pixel_distance == 0);
    CHECK(is_at(hit.position, -0.5, 0.5, 0) && is_at(hit.normal, 0, 0, 1) && is_at(hit.barycentric, 0.25, 0.25, 0.5));
    CHECK(hit.vertex_count == 3 && hit.vertices[0] == 0 && hit.vertices[1] == 2 && hit.vertices[2] == 3);
    CHECK(about(hit.texcoord.x, 0.25) && about(hit.texcoord.y, 0.75));
    double values[3] = {0, 0, 42};
    OK(pickray_interpolate(&hit, &desc.texcoords, 2, values));
    CHECK(about(values[0], 0.25) && about(values[1], 0.75) && values[2] == 42);
    CHECK(pick_at(s, 5, 5, NULL).object == 0);

    pickray_mesh_info info = {.size = sizeof info};
    OK(pickray_mesh_describe(s.mesh, &info));
    CHECK(info.vertex_count == 4 && info.primitive_count == 2 && is_at(info.bounds.upper, 1, 1, 0));
    double fraction = 0;
    OK(pickray_mesh_prepare(s.mesh, INFINITY, &fraction));
    CHECK(fraction == 1);
    OK(pickray_scene_prepare(s.scene, 0.001, NULL));
    destroy_stack(s);
}

static void cameras_turn_cursors_into_rays_and_back(void) {
    const Stack s = stack_of(square_desc());
    pickray_camera_desc desc = flat_camera_desc();
    OK(pickray_perspective(2 * atan(0.5), 1, 1, INFINITY, PICKRAY_DEPTH_ONE_TO_ZERO, PICKRAY_RIGHT_HANDED,
                           &desc.projection));
    desc.depth_range = PICKRAY_DEPTH_ONE_TO_ZERO;
    desc.pixel_scale = 2;
    desc.clip_y_down = 1;
    OK(pickray_camera_set(s.camera, &desc));
    pickray_ray ray;
    OK(pickray_camera_ray_at(s.camera, at(25, 50), &ray));
    CHECK(is_at(ray.origin, 0, 0.5, 9) && about(ray.direction.y / ray.direction.z, -0.5) && isinf(ray.max_distance));
    pickray_vec2 cursor;
    pickray_bool found = 0;
    OK(pickray_camera_cursor_at(s.camera, vec3(1, 1, 0), &cursor, &found));
    CHECK(found && about(cursor.x, 30) && about(cursor.y, 30));
    OK(pickray_camera_cursor_at(s.camera, vec3(0, 0, 11), &cursor, &found));
    CHECK(!found);
    OK(pickray_camera_contains(s.camera, at(49, 49), &found));
    CHECK(found);

    const float doubling[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    const pickray_mat4 shift = moved(1, 2, 3);
    pickray_mat4 matrix;
    OK(pickray_mat4_from_floats(doubling, &matrix));
    OK(pickray_mat4_multiply(&matrix, &shift, &matrix));
    CHECK(matrix.elements[0] == 2 && matrix.elements[14] == 6);
    CHECK(strchr(pickray_version(), '.') && *pickray_instruction_set());
    destroy_stack(s);
}

static void every_query_answers(void) {
    const Stack s = stack_of(square_desc());
    const pickray_ray ray = {{0.5, 0, 5}, {0, 0, -1}, INFINITY};
    pickray_hit hit = {.size = sizeof hit};
    pickray_list list;
    pickray_bool found = 0;
    OK(pickray_scene_pick_all(s.scene, s.camera, at(55, 50), NULL, &list));
    OK(pickray_list_hit(list, 1, &hit));
    CHECK(consume(list) == 2 && hit.object == s.back && about(hit.distance, 11));
    OK(pickray_scene_pick_any(s.scene, s.camera, at(55, 50), NULL, &found));
    CHECK(found);
    OK(pickray_scene_raycast(s.scene, &ray, NULL, &hit));
    CHECK(hit.object == s.front && about(hit.distance, 5));
    OK(pickray_scene_raycast_all(s.scene, &ray, NULL, &list));
    CHECK(consume(list) == 2);
    OK(pickray_scene_raycast_any(s.scene, &(pickray_ray){{0.5, 0, 5}, {0, 0, -1}, 4}, NULL, &found));
    CHECK(!found);
    OK(pickray_scene_closest(s.scene, vec3(4, 0, -6), 6, NULL, &hit));
    CHECK(hit.object == s.back && about(hit.distance, 5) && is_at(hit.position, 1, 0, -2));

    pickray_tolerance tolerance;
    OK(pickray_tolerance_init(&tolerance, sizeof tolerance));
    tolerance.radius = 4;
    OK(pickray_scene_pick_within(s.scene, s.camera, at(63, 50), &tolerance, NULL, &hit));
    CHECK(hit.object == s.front && about(hit.pixel_distance, 3));
    OK(pickray_scene_pick_all_within(s.scene, s.camera, at(63, 50), &tolerance, NULL, &list));
    CHECK(consume(list) == 2);

    OK(pickray_scene_snap(s.scene, s.camera, at(58, 43), NULL, NULL, &hit));
    CHECK(hit.kind == PICKRAY_HIT_VERTEX && is_at(hit.position, 1, 1, 0));
    pickray_snap_options snap;
    OK(pickray_snap_options_init(&snap, sizeof snap));
    snap.vertices = 0;
    snap.crease_angle = &(double){0.1};
    OK(pickray_scene_snap(s.scene, s.camera, at(58, 43), &snap, NULL, &hit));
    CHECK(hit.kind == PICKRAY_HIT_EDGE && is_at(hit.position, 1, 0.7, 0));

    pickray_explanation why = {.size = sizeof why};
    pickray_hit occluder = {.size = sizeof occluder};
    OK(pickray_scene_explain(s.scene, s.camera, at(55, 50), s.back, NULL, NULL, &why, &hit, &occluder));
    CHECK(why.reason == PICKRAY_REASON_OCCLUDED && *why.message && isnan(why.alpha));
    CHECK(hit.object == s.back && occluder.object == s.front);
    OK(pickray_scene_explain(s.scene, s.camera, at(66, 50), s.front, &tolerance, NULL, &why, NULL, NULL));
    CHECK(why.reason == PICKRAY_REASON_MISSED && about(why.pixel_distance, 6));
    destroy_stack(s);
}

static void regions_list_their_elements(void) {
    const Stack s = stack_of(square_desc());
    const pickray_vec2 outline[] = {{55, 35}, {65, 35}, {65, 65}, {55, 65}};
    pickray_region regions[3];
    OK(pickray_region_box(outline[0], outline[2], &regions[0]));
    OK(pickray_region_lasso(outline, 4, &regions[1]));
    OK(pickray_region_circle(at(65, 50), 12, &regions[2]));
    pickray_select_options options;
    OK(pickray_select_options_init(&options, sizeof options));
    options.vertices = options.edges = options.enclosed = 1;
    pickray_list list;
    pickray_selected item = {.size = sizeof item};
    for (size_t i = 0; i < 3; ++i) {
        OK(pickray_scene_select(s.scene, s.camera, regions[i], &options, NULL, &list));
        OK(pickray_list_selected(list, 1, &item));
        CHECK(item.object == s.back && item.user_data == 8 && item.primitive_count == 0 && item.face_count == 0);
        CHECK(item.vertex_count == 2 && item.vertices[0] == 1 && item.vertices[1] == 2);
        CHECK(item.edge_count == 1 && item.edges[0] == 1 && item.edges[1] == 2);
        CHECK(consume(list) == 2);
        OK(pickray_destroy(regions[i].handle));
    }
    OK(pickray_select_options_init(&options, sizeof options));
    options.primitives = options.faces = 1;
    OK(pickray_scene_overlap(s.scene, &(pickray_sphere){{-1, 1, 0}, 0.5}, &options, NULL, &list));
    OK(pickray_list_selected(list, 0, &item));
    CHECK(item.primitive_count == 1 && item.primitives[0] == 1 && item.face_count == 1 && item.faces[0] == 1);
    CHECK(consume(list) == 1);
    destroy_stack(s);
}

static pickray_bool is_not(void* context, pickray_object_id object, uint64_t user_data) {
    return object != 0 && user_data != *(const uint64_t*)context;
}

static pickray_bool is_deep(void* context, const pickray_hit* hit) { return context && hit->position.z < -1; }

static void filters_apply(void) {
    const Stack s = stack_of(square_desc());
    uint64_t unwanted = 7;
    pickray_filter plain;
    OK(pickray_filter_init(&plain, sizeof plain));
    plain.context = &unwanted;
    CHECK(pick_at(s, 55, 50, &plain).object == s.front);
    pickray_filter filters[] = {plain, plain, plain, plain};
    filters[0].layers = 2;
    filters[1].clip_planes = &(pickray_plane){{0, 0, -1}, -1};
    filters[1].clip_plane_count = 1;
    filters[2].accept_object = is_not;
    filters[3].accept_hit = is_deep;
    for (size_t i = 0; i < 4; ++i) CHECK(pick_at(s, 55, 50, &filters[i]).object == s.back);
    filters[0].occluder_layers = 1;
    CHECK(pick_at(s, 55, 50, &filters[0]).object == 0);

    OK(pickray_scene_set_sphere(s.scene, s.front, &(pickray_sphere){{0, 0, -1}, 0.9}));
    filters[1].caps = 1;
    const pickray_hit cap = pick_at(s, 55, 50, &filters[1]);
    CHECK(cap.kind == PICKRAY_HIT_CAP && is_at(cap.position, 0.5, 0, -1));
    destroy_stack(s);
}

static void each_shape_can_be_added_and_set(void) {
    const Stack s = stack_of(square_desc());
    const pickray_sphere sphere = {{3, 0, 0}, 1};
    const pickray_box box = {{2, -1, 0}, {4, 1, 2}};
    const pickray_oriented_box turned = {{3, 0, 0}, {3, 1, 1}, {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    const pickray_capsule capsule = {{3, 0, 0}, {3, 0, 3}, 1};
    pickray_object_id id = 0;
    OK(pickray_scene_add_sphere(s.scene, &sphere, NULL, &id));
    CHECK(about(pick_at(s, 80, 50, NULL).position.z, 1));
    OK(pickray_scene_add_box(s.scene, &box, NULL, &id));
    CHECK(about(pick_at(s, 80, 50, NULL).position.z, 2));
    OK(pickray_scene_add_oriented_box(s.scene, &turned, NULL, &id));
    CHECK(about(pick_at(s, 80, 50, NULL).position.z, 3));
    OK(pickray_scene_add_capsule(s.scene, &capsule, NULL, &id));
    CHECK(about(pick_at(s, 80, 50, NULL).position.z, 4));

    pickray_box bounds;
    OK(pickray_scene_set_box(s.scene, id, &box));
    OK(pickray_scene_object_bounds(s.scene, id, PICKRAY_FIT_TIGHT, &bounds));
    CHECK(is_at(bounds.upper, 4, 1, 2));
    OK(pickray_scene_set_oriented_box(s.scene, id, &turned));
    OK(pickray_scene_bounds(s.scene, PICKRAY_FIT_TIGHT, &bounds));
    CHECK(is_at(bounds.lower, -1, -1, -3) && is_at(bounds.upper, 4, 1, 3));
    OK(pickray_scene_set_capsule(s.scene, id, &capsule));
    CHECK(pick_at(s, 80, 50, NULL).object == id);
    OK(pickray_scene_set_mesh(s.scene, id, s.mesh));
    CHECK(pick_at(s, 80, 50, NULL).object != id);
    destroy_stack(s);
}

static void settings_are_kept_and_count(void) {
    const Stack s = stack_of(square_desc());
    pickray_draw_style style;
    OK(pickray_draw_style_init(&style, sizeof style));
    style.overlay = 1;
    style.depth_bias = 0.5;
    style.width = 3;
    style.billboard = 1;
    OK(pickray_scene_set_style(s.scene, s.back, &style));
    CHECK(pick_at(s, 55, 50, NULL).object == s.back);

    const pickray_mat4 transforms[] = {moved(1, 0, 0), moved(2, 0, 0)};
    OK(pickray_scene_set_transforms(s.scene, (pickray_object_id[]){s.front, s.back}, transforms, 2));
    CHECK(pick_at(s, 78, 50, NULL).object == s.back);
    OK(pickray_scene_set_transform(s.scene, s.back, &transforms[0]));
    OK(pickray_scene_set_visible(s.scene, s.back, 0));
    OK(pickray_scene_set_layers(s.scene, s.back, 6));
    OK(pickray_scene_set_cull(s.scene, s.back, PICKRAY_CULL_FRONT));
    OK(pickray_scene_set_user_data(s.scene, s.back, 9));
    pickray_object_desc desc = {.size = sizeof desc};
    style = (pickray_draw_style){.size = sizeof style};
    OK(pickray_scene_describe(s.scene, s.back, &desc, &style));
    CHECK(desc.transform.elements[12] == 1 && !desc.visible && desc.layers == 6 && desc.cull == PICKRAY_CULL_FRONT);
    CHECK(desc.user_data == 9 && desc.style == &style);
    CHECK(style.overlay == 1 && style.depth_bias == 0.5 && style.width == 3 && style.billboard && !style.pixel_sized);

    OK(pickray_scene_remove(s.scene, s.front));
    pickray_bool held = 1;
    size_t size = 0;
    pickray_list list;
    pickray_object_id id = 0;
    OK(pickray_scene_contains(s.scene, s.front, &held));
    OK(pickray_scene_size(s.scene, &size));
    OK(pickray_scene_objects(s.scene, &list));
    OK(pickray_list_object(list, 0, &id));
    CHECK(!held && size == 1 && id == s.back && consume(list) == 1);
    OK(pickray_scene_memory_usage(s.scene, &size));
    CHECK(size > sizeof square_corners);
    destroy_stack(s);
}

static void poses_move_what_is_picked(void) {
    static const uint8_t joints[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const float weights[16] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    static const float lift[12] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    pickray_mesh_desc desc = square_desc();
    desc.joints = (pickray_strided){joints, 4, 0, PICKRAY_UINT8, 4};
    desc.weights = (pickray_strided){weights, 4, 0, PICKRAY_FLOAT32, 4};
    desc.morph_targets = &(pickray_strided){lift, 4, 0, PICKRAY_FLOAT32, 3};
    desc.morph_target_count = 1;
    const Stack s = stack_of(desc);

    const float rows[24] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2};
    OK(pickray_scene_set_pose(s.scene, s.front, &(pickray_strided){rows, 2, 0, PICKRAY_FLOAT32, 12}, PICKRAY_ROWS_3X4));
    OK(pickray_scene_set_morph_weights(s.scene, s.front, &(float){0.5F}, 1));
    const pickray_hit hit = pick_at(s, 55, 50, NULL);
    int64_t joint = 0;
    OK(pickray_mesh_strongest_joint(s.mesh, &hit, &joint));
    CHECK(about(hit.position.z, 2.5) && joint == 1);

    const float raised[] = {-1, -1, 4, 1, -1, 4, 1, 1, 4, -1, 1, 4};
    OK(pickray_scene_move_vertices(s.scene, s.front, (uint32_t[]){0, 1, 2}, 3,
                                   &(pickray_strided){raised, 3, 0, PICKRAY_FLOAT32, 3}));
    CHECK(about(pick_at(s, 55, 50, NULL).position.z, 6.5));
    OK(pickray_scene_set_positions(s.scene, s.front, &(pickray_strided){raised, 12, 0, PICKRAY_FLOAT32, 1}));
    CHECK(about(pick_at(s, 55, 50, NULL).position.z, 4));
    OK(pickray_scene_reset_pose(s.scene, s.front));
    CHECK(about(pick_at(s, 55, 50, NULL).position.z, 0));

    pickray_placement placements[2];
    for (size_t i = 0; i < 2; ++i) OK(pickray_placement_init(&placements[i], sizeof placements[i]));
    const pickray_mat4 palette[] = {moved(0, 0, 0), moved(0, 0, -4)};
    placements[0].visible = &(pickray_bool){0};
    placements[1].transform = moved(0, 0, -1);
    placements[1].palette = palette;
    placements[1].joint_count = 2;
    placements[1].morph_weights = &(float){2};
    placements[1].morph_weight_count = 1;
    OK(pickray_scene_set_placements(s.scene, (pickray_object_id[]){s.front, s.back}, placements, 2));
    CHECK(about(pick_at(s, 55, 50, NULL).position.z, -3));
    destroy_stack(s);
}

static double upper_half(void* context, uint32_t primitive, const pickray_vec3* barycentric,
                         const pickray_vec2* texcoord) {
    return context && primitive == 1 && barycentric->z > 0 && texcoord->y > 0.5;
}

static void count_release(void* context) { ++*(int*)context; }

static void cut_outs_apply_and_borrowed_buffers_are_released(void) {
    static const float texcoords[] = {0, 0, 1, 0, 1, 1, 0, 1};
    static const uint8_t texels[] = {255, 0};
    int released = 0;
    pickray_alpha_map_desc map;
    OK(pickray_alpha_map_desc_init(&map, sizeof map));
    map.texels = (pickray_strided){texels, 2, 0, PICKRAY_UINT8, 1};
    map.width = 2;
    map.height = 1;
    map.release = count_release;
    map.release_context = &released;
    pickray_cutout cutouts[2];
    for (size_t i = 0; i < 2; ++i) OK(pickray_cutout_init(&cutouts[i], sizeof cutouts[i]));
    OK(pickray_alpha_map_create(&map, &cutouts[0].map));
    CHECK(released == 1);
    cutouts[0].count = 1;
    cutouts[0].sampling = PICKRAY_SAMPLING_NEAREST;
    cutouts[1].first = 1;
    cutouts[1].callback = upper_half;
    cutouts[1].context = &released;

    pickray_mesh_desc desc = square_desc();
    desc.texcoords = (pickray_strided){texcoords, 4, 0, PICKRAY_FLOAT32, 2};
    desc.cutouts = cutouts;
    desc.cutout_count = 2;
    desc.storage = PICKRAY_BORROW;
    desc.release = count_release;
    desc.release_context = &released;
    const Stack s = stack_of(desc);
    OK(pickray_destroy(cutouts[0].map.handle));
    OK(pickray_destroy(s.mesh.handle));
    CHECK(pick_at(s, 48, 58, NULL).object == s.front && pick_at(s, 55, 58, NULL).object == 0);
    CHECK(pick_at(s, 42, 48, NULL).object == s.front && pick_at(s, 42, 52, NULL).object == 0);
    CHECK(released == 1);
    OK(pickray_destroy(s.scene.handle));
    OK(pickray_destroy(s.camera.handle));
    CHECK(released == 2);

    REFUSED(pickray_mesh_create(&desc, &(pickray_mesh){0}), PICKRAY_UNKNOWN_HANDLE, "map");
    CHECK(released == 3);
}

static void a_range_draws_part_of_a_buffer(void) {
    pickray_mesh_desc desc = square_desc();
    desc.range = &(pickray_draw_range){3, 3, 0};
    const Stack s = stack_of(desc);
    const pickray_hit hit = pick_at(s, 45, 45, NULL);
    CHECK(hit.object == s.front && hit.primitive == 0 && hit.vertices[2] == 3 && pick_at(s, 55, 55, NULL).object == 0);
    destroy_stack(s);
}

int main(void) {
    void (*const cases[])(void) = {a_hit_has_every_member,
                                   cameras_turn_cursors_into_rays_and_back,
                                   every_query_answers,
                                   regions_list_their_elements,
                                   filters_apply,
                                   each_shape_can_be_added_and_set,
                                   settings_are_kept_and_count,
                                   poses_move_what_is_picked,
                                   cut_outs_apply_and_borrowed_buffers_are_released,
                                   a_range_draws_part_of_a_buffer};
    return run_cases(cases, sizeof cases / sizeof *cases);
}
