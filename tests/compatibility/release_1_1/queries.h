#pragma once

#include "check.h"

static void rays(void) {
    const World w = world_of(square());
    const pickray_object_id back = add_behind(w);
    pickray_hit hit = pick(w, 55, 50, NULL);
    CHECK(hit.object == w.id && hit.kind == PICKRAY_HIT_SURFACE && hit.primitive == 0 && hit.face == 7);
    CHECK(about(hit.distance, 4) && hit.pixel_distance == 0 && about3(hit.normal, 0, 0, 1) && hit.front_face);
    CHECK(hit.vertex_count == 3 && hit.vertices[2] == 2 && about3(hit.barycentric, 0.25, 0.25, 0.5));
    CHECK(about2(hit.texcoord, 0.75, 0.5));

    pickray_list hits;
    pickray_bool found = 0;
    OK(pickray_scene_pick_all(w.scene, w.camera, at(55, 50), NULL, &hits));
    OK(pickray_list_hit(hits, 1, &hit));
    CHECK(pickray_list_hit(hits, 2, &hit) == PICKRAY_OUT_OF_RANGE);
    CHECK(consume(hits) == 2 && hit.object == back && hit.user_data == 9);
    CHECK(pickray_scene_pick_any(w.scene, w.camera, at(55, 50), NULL, &found) == PICKRAY_OK && found);

    pickray_ray ray = {.origin = {0.5, 0, -5}, .direction = {0, 0, 1}, .max_distance = INFINITY};
    CHECK(pickray_scene_raycast(w.scene, &ray, NULL, &hit) == PICKRAY_OK && about(hit.distance, 3) && !hit.front_face);
    CHECK(pickray_scene_raycast_all(w.scene, &ray, NULL, &hits) == PICKRAY_OK && consume(hits) == 2);
    ray.max_distance = 2;
    CHECK(pickray_scene_raycast_any(w.scene, &ray, NULL, &found) == PICKRAY_OK && !found);
    CHECK(pickray_scene_closest(w.scene, xyz(4, 0, 4), 6, NULL, &hit) == PICKRAY_OK && about(hit.distance, 5));
    end_world(w);
}

static pickray_bool has_data(void* data, pickray_object_id object, uint64_t user_data) {
    return object && user_data == *(const uint64_t*)data;
}
static pickray_bool hit_has_data(void* data, const pickray_hit* hit) {
    return has_data(data, hit->object, hit->user_data);
}
static pickray_bool give_up(void* context) { return context != NULL; }

static void filters(void) {
    const World w = world_of(square());
    const pickray_object_id back = add_behind(w);
    uint64_t data = 9;
    INPUT(pickray_filter, by_object);
    by_object.context = &data;
    pickray_filter by_hit = by_object, cancelling = by_object;
    by_object.accept_object = has_data;
    by_hit.accept_hit = hit_has_data;
    cancelling.should_cancel = give_up;
    CHECK(pick(w, 55, 50, &by_object).object == back && pick(w, 55, 50, &by_hit).object == back);

    OUTPUT(pickray_explanation, why);
    OUTPUT(pickray_hit, hit);
    OUTPUT(pickray_hit, occluder);
    INPUT(pickray_filter, locked);
    locked.layers = 2;
    locked.occluder_layers = 1;
    OK(pickray_scene_explain(w.scene, w.camera, at(55, 50), back, NULL, &locked, &why, &hit, &occluder));
    CHECK(why.reason == PICKRAY_REASON_BLOCKED && hit.object == back && occluder.object == w.id && isnan(why.alpha));
    CHECK(pickray_scene_explain(w.scene, w.camera, at(75, 50), back, NULL, &cancelling, &why, NULL, NULL) ==
          PICKRAY_CANCELLED);

    const pickray_sphere ball = {{0, 0, 0}, 2};
    const pickray_plane plane = {.normal = {0, 0, -1}, .offset = 1};
    INPUT(pickray_filter, cut);
    cut.clip_planes = &plane;
    cut.clip_plane_count = 1;
    cut.caps = 1;
    OK(pickray_scene_set_sphere(w.scene, w.id, &ball));
    hit = pick(w, 55, 50, &cut);
    CHECK(hit.kind == PICKRAY_HIT_CAP && about3(hit.position, 0.5, 0, 1));
    end_world(w);
}

static int snaps_to(World w, pickray_vec2 cursor, const pickray_snap_options* options, pickray_hit_kind kind, double x,
                    double y) {
    OUTPUT(pickray_hit, hit);
    OK(pickray_scene_snap(w.scene, w.camera, cursor, options, NULL, &hit));
    return hit.object && hit.kind == kind && about3(hit.position, x, y, 0);
}

static void nearby(void) {
    const World w = world_of(square());
    const pickray_object_id back = add_behind(w);
    pickray_list hits;
    OUTPUT(pickray_hit, hit);
    OUTPUT(pickray_explanation, why);
    INPUT(pickray_tolerance, tolerance);
    tolerance.radius = 4;
    tolerance.bias = 0.5;
    tolerance.prefer = PICKRAY_PREFER_FRONT;
    OK(pickray_scene_pick_within(w.scene, w.camera, at(63, 50), &tolerance, NULL, &hit));
    OK(pickray_scene_pick_all_within(w.scene, w.camera, at(63, 50), &tolerance, NULL, &hits));
    CHECK(hit.object == w.id && about(hit.pixel_distance, 3) && consume(hits) == 2);
    OK(pickray_scene_explain(w.scene, w.camera, at(66, 50), w.id, &tolerance, NULL, &why, NULL, NULL));
    CHECK(why.reason == PICKRAY_REASON_MISSED && about(why.pixel_distance, 6));

    const double angle = 0.5;
    INPUT(pickray_snap_options, snap);
    snap.radius = 3;
    snap.bias = 0.5;
    snap.prefer = PICKRAY_PREFER_KIND;
    snap.crease_angle = &angle;
    snap.corners_only = 1;
    snap.midpoints = 1;
    CHECK(snaps_to(w, at(59, 42), &snap, PICKRAY_HIT_VERTEX, 1, 1));
    CHECK(snaps_to(w, at(59, 51), &snap, PICKRAY_HIT_MIDPOINT, 1, 0));
    snap.vertices = 0;
    CHECK(snaps_to(w, at(59, 42), &snap, PICKRAY_HIT_EDGE, 1, 0.8));
    snap.edges = 0;
    CHECK(snaps_to(w, at(59, 42), &snap, PICKRAY_HIT_SURFACE, 0.9, 0.8));
    snap.surfaces = 0;
    CHECK(pickray_scene_snap(w.scene, w.camera, at(59, 42), &snap, NULL, &hit) == PICKRAY_OK && !hit.object);

    const pickray_mat4 beside = translation(0.5, 0.5, 0);
    OK(pickray_scene_set_transform(w.scene, back, &beside));
    snap.intersections = 1;
    CHECK(snaps_to(w, at(59, 54), &snap, PICKRAY_HIT_INTERSECTION, 1, -0.5));
    end_world(w);
}

static size_t count_in(World w, pickray_region region, const pickray_select_options* options) {
    pickray_list list;
    OK(pickray_scene_select(w.scene, w.camera, region, options, NULL, &list));
    return consume(list);
}

static void regions(void) {
    const World w = world_of(square());
    const pickray_object_id back = add_behind(w);
    const pickray_vec2 outline[] = {{45, 45}, {55, 45}, {50, 55}};
    pickray_region box, lasso, circle;
    OK(pickray_region_box(at(30, 30), at(70, 70), &box));
    OK(pickray_region_lasso(outline, 3, &lasso));
    OK(pickray_region_circle(at(60, 40), 3, &circle));

    INPUT(pickray_select_options, options);
    pickray_select_options enclosed = options, visible = options, pixels = options;
    enclosed.enclosed = 1;
    visible.visible_only = 1;
    pixels.pixels_only = 1;
    CHECK(count_in(w, lasso, NULL) == 2 && count_in(w, lasso, &enclosed) == 0 && count_in(w, box, &enclosed) == 2);
    CHECK(count_in(w, box, &visible) == 1 && count_in(w, box, &pixels) == 1);
    visible.bias = 3;
    CHECK(count_in(w, box, &visible) == 2);

    pickray_list list;
    OUTPUT(pickray_selected, item);
    options.primitives = options.vertices = options.edges = options.faces = 1;
    OK(pickray_scene_select(w.scene, w.camera, circle, &options, NULL, &list));
    OK(pickray_list_selected(list, 1, &item));
    CHECK(item.object == back && item.user_data == 9 && item.primitive_count == 2 && item.primitives[1] == 1);
    CHECK(item.vertex_count == 1 && item.vertices[0] == 2 && item.face_count == 1 && item.faces[0] == 7);
    CHECK(item.edge_count == 2 && item.edges[0] == 1 && item.edges[3] == 3 && consume(list) == 2);

    const pickray_sphere ball = {{1, 1, 0.5}, 1};
    CHECK(pickray_scene_overlap(w.scene, &ball, NULL, NULL, &list) == PICKRAY_OK && consume(list) == 1);
    END(box);
    END(lasso);
    END(circle);
    end_world(w);
}
