#include "support.h"

#define IS_NULL(call, name) REFUSED(call, PICKRAY_INVALID_ARGUMENT, name " is null")
#define NO_HANDLE(call) CHECK((call) == PICKRAY_UNKNOWN_HANDLE)

static void null_pointers_are_named(void) {
    const Stack s = stack_of(square_desc());
    const pickray_vec2 c = at(55, 50);
    pickray_hit hit = {.size = sizeof hit};
    pickray_object_id id = 0;
    pickray_list list;
    IS_NULL(pickray_filter_init(NULL, sizeof(pickray_filter)), "struct");
    IS_NULL(pickray_mat4_from_floats(NULL, &(pickray_mat4){{0}}), "values");
    IS_NULL(pickray_look_at(vec3(0, 0, 1), vec3(0, 0, 0), vec3(0, 1, 0), PICKRAY_LEFT_HANDED, NULL), "view");
    IS_NULL(pickray_camera_create(NULL, &(pickray_camera){0}), "desc");
    IS_NULL(pickray_camera_set(s.camera, NULL), "desc");
    IS_NULL(pickray_camera_ray_at(s.camera, c, NULL), "ray");
    IS_NULL(pickray_mesh_create(NULL, &(pickray_mesh){0}), "desc");
    IS_NULL(pickray_alpha_map_create(NULL, &(pickray_alpha_map){0}), "desc");
    IS_NULL(pickray_mesh_describe(s.mesh, NULL), "info");
    IS_NULL(pickray_interpolate(&hit, NULL, 1, &(double){0}), "attribute");
    IS_NULL(pickray_scene_create(NULL), "scene");
    IS_NULL(pickray_scene_add_mesh(s.scene, s.mesh, NULL, NULL), "id");
    IS_NULL(pickray_scene_add_sphere(s.scene, NULL, NULL, &id), "sphere");
    IS_NULL(pickray_scene_set_box(s.scene, s.front, NULL), "box");
    IS_NULL(pickray_scene_set_transform(s.scene, s.front, NULL), "transform");
    IS_NULL(pickray_scene_set_transforms(s.scene, &s.front, NULL, 1), "transforms");
    IS_NULL(pickray_scene_set_style(s.scene, s.front, NULL), "style");
    IS_NULL(pickray_scene_set_morph_weights(s.scene, s.front, NULL, 1), "weights");
    IS_NULL(pickray_scene_set_positions(s.scene, s.front, &(pickray_strided){NULL, 4, 0, PICKRAY_FLOAT32, 3}),
            "positions");
    IS_NULL(pickray_scene_set_placements(s.scene, &s.front, NULL, 1), "placements");
    IS_NULL(pickray_scene_pick(s.scene, s.camera, c, NULL, NULL), "hit");
    IS_NULL(pickray_scene_pick_all(s.scene, s.camera, c, NULL, NULL), "list");
    IS_NULL(pickray_scene_raycast(s.scene, NULL, NULL, &hit), "ray");
    IS_NULL(pickray_scene_overlap(s.scene, NULL, NULL, NULL, &list), "sphere");
    IS_NULL(pickray_scene_explain(s.scene, s.camera, c, s.front, NULL, NULL, NULL, NULL, NULL), "explanation");
    IS_NULL(pickray_region_lasso(NULL, 3, &(pickray_region){0}), "points");
    pickray_filter filter;
    OK(pickray_filter_init(&filter, sizeof filter));
    filter.clip_plane_count = 1;
    IS_NULL(pickray_scene_pick(s.scene, s.camera, c, &filter, &hit), "clip_planes");

    size_t size = 0;
    OK(pickray_scene_set_transforms(s.scene, NULL, NULL, 0));
    OK(pickray_scene_size(s.scene, &size));
    CHECK(size == 2 && id == 0 && pick_at(s, 55, 50, NULL).object == s.front);
    destroy_stack(s);
}

static void null_stale_and_mistaken_handles_are_refused(void) {
    const Stack gone = stack_of(square_desc());
    destroy_stack(gone);
    const Stack s = stack_of(square_desc()); // It takes the same places in the table.
    pickray_selection_set selection, other;
    OK(pickray_selection_set_create(&selection));
    OK(pickray_selection_set_create(&other));
    const uint64_t handles[] = {0, gone.scene.handle, gone.mesh.handle, gone.camera.handle, other.handle,
                                1, UINT64_MAX};
    for (size_t i = 0; i < sizeof handles / sizeof *handles; ++i) {
        const uint64_t h = handles[i];
        pickray_hit hit = {.size = sizeof hit};
        pickray_list list = {0};
        pickray_object_id id = 0;
        size_t size = 0;
        NO_HANDLE(pickray_scene_pick((pickray_scene){h}, s.camera, at(0, 0), NULL, &hit));
        NO_HANDLE(pickray_scene_pick(s.scene, (pickray_camera){h}, at(0, 0), NULL, &hit));
        NO_HANDLE(pickray_scene_select(s.scene, s.camera, (pickray_region){h}, NULL, NULL, &list));
        NO_HANDLE(pickray_scene_add_mesh(s.scene, (pickray_mesh){h}, NULL, &id));
        NO_HANDLE(pickray_scene_add_mesh((pickray_scene){h}, s.mesh, NULL, &id));
        NO_HANDLE(pickray_scene_set_mesh(s.scene, s.front, (pickray_mesh){h}));
        NO_HANDLE(pickray_scene_remove((pickray_scene){h}, s.front));
        NO_HANDLE(pickray_mesh_prepare((pickray_mesh){h}, 0, NULL));
        NO_HANDLE(pickray_list_size((pickray_list){h}, &size));
        NO_HANDLE(pickray_list_hit((pickray_list){h}, 0, &hit));
        NO_HANDLE(pickray_pointer_tracker_cancel((pickray_pointer_tracker){h}, &list));
        NO_HANDLE(pickray_click_cycle_reset((pickray_click_cycle){h}));
        NO_HANDLE(pickray_selection_set_apply_list(selection, PICKRAY_SELECT_ADD, (pickray_list){h}, &list, NULL));
        NO_HANDLE(pickray_drag_set_step((pickray_drag){h}, 1));
        NO_HANDLE(pickray_gizmo_end_drag((pickray_gizmo){h}, NULL));
        if (h != other.handle) NO_HANDLE(pickray_destroy(h));
        CHECK(list.handle == 0 && id == 0);
    }
    REFUSED(pickray_scene_remove(s.scene, gone.front), PICKRAY_UNKNOWN_OBJECT, "another scene");
    OK(pickray_destroy(selection.handle));
    OK(pickray_destroy(other.handle));
    destroy_stack(s);
}

static void bad_values_are_named(void) {
    const Stack s = stack_of(square_desc());
    pickray_hit hit = {.size = sizeof hit};
    pickray_mesh mesh = {0};
    pickray_mesh_desc desc = square_desc();
    desc.positions.count = 3;
    REFUSED(pickray_mesh_create(&desc, &mesh), PICKRAY_OUT_OF_RANGE, "ind");
    desc.positions.scalar = 99;
    REFUSED(pickray_mesh_create(&desc, &mesh), PICKRAY_INVALID_ARGUMENT, "positions has no valid scalar");
    desc = square_desc();
    desc.topology = -1;
    REFUSED(pickray_mesh_create(&desc, &mesh), PICKRAY_INVALID_ARGUMENT, "topology");
    CHECK(mesh.handle == 0);

    const pickray_mat4 broken = moved(NAN, 0, 0);
    REFUSED(pickray_scene_set_transform(s.scene, s.front, &broken), PICKRAY_NOT_FINITE, "transform");
    REFUSED(pickray_scene_set_cull(s.scene, s.front, 3), PICKRAY_INVALID_ARGUMENT, "cull");
    REFUSED(pickray_scene_prepare(s.scene, NAN, NULL), PICKRAY_NOT_FINITE, "budget");
    const pickray_tolerance tolerance = {.size = sizeof tolerance, .radius = -1};
    REFUSED(pickray_scene_pick_within(s.scene, s.camera, at(0, 0), &tolerance, NULL, &hit), PICKRAY_INVALID_ARGUMENT,
            "radius");

    pickray_list list;
    OK(pickray_scene_objects(s.scene, &list));
    REFUSED(pickray_list_hit(list, 0, &hit), PICKRAY_INVALID_ARGUMENT, "another kind");
    REFUSED(pickray_list_object(list, 2, &(pickray_object_id){0}), PICKRAY_OUT_OF_RANGE, "index");
    CHECK(consume(list) == 2);
    destroy_stack(s);
}

// A program that was built when the structs were shorter stands in for one of today's under a later library.
static void shorter_structs_get_defaults_and_are_not_overrun(void) {
    const Stack s = stack_of(square_desc());
    pickray_object_desc desc;
    memset(&desc, 0xAB, sizeof desc);
    OK(pickray_object_desc_init(&desc, offsetof(pickray_object_desc, user_data)));
    CHECK(desc.user_data == UINT64_C(0xABABABABABABABAB));
    desc.transform = moved(0, 0, 1);
    pickray_object_id id = 0;
    OK(pickray_scene_add_mesh(s.scene, s.mesh, &desc, &id));

    pickray_hit hit = {.size = offsetof(pickray_hit, primitive), .primitive = 99};
    OK(pickray_scene_pick(s.scene, s.camera, at(55, 50), NULL, &hit));
    CHECK(hit.object == id && hit.user_data == 0 && hit.primitive == 99 &&
          hit.size == offsetof(pickray_hit, primitive));

    struct {
        uint32_t size, reserved;
        pickray_mat4 transform;
    } placements[] = {{sizeof *placements, 0, moved(3, 0, 0)}, {sizeof *placements, 0, moved(-3, 0, 0)}};
    OK(pickray_scene_set_placements(s.scene, (pickray_object_id[]){id, s.back}, (const pickray_placement*)placements,
                                    2));
    CHECK(pick_at(s, 80, 51, NULL).object == id && pick_at(s, 20, 51, NULL).object == s.back);

    hit.size = 0;
    REFUSED(pickray_scene_pick(s.scene, s.camera, at(55, 50), NULL, &hit), PICKRAY_INVALID_ARGUMENT, "size");
    hit.size = sizeof hit + 8;
    REFUSED(pickray_scene_pick(s.scene, s.camera, at(55, 50), NULL, &hit), PICKRAY_UNSUPPORTED, "larger");
    destroy_stack(s);
}

static pickray_bool meddle(void* context, const pickray_hit* hit) {
    const Stack* const s = context;
    REFUSED(pickray_scene_remove(s->scene, hit->object), PICKRAY_IN_USE, "scene");
    CHECK(pickray_destroy(s->scene.handle) == PICKRAY_IN_USE && pickray_destroy(s->camera.handle) == PICKRAY_IN_USE);
    return pick_at(*s, 55, 50, NULL).object != hit->object;
}

static pickray_bool at_once(void* context) { return context != NULL; }

static void callbacks_may_query_and_cancel_but_not_change(void) {
    Stack s = stack_of(square_desc());
    pickray_filter filter;
    OK(pickray_filter_init(&filter, sizeof filter));
    filter.context = &s;
    filter.accept_hit = meddle;
    CHECK(pick_at(s, 55, 50, &filter).object == s.back);

    filter.accept_hit = NULL;
    filter.should_cancel = at_once;
    pickray_region region;
    pickray_list list = {0};
    OK(pickray_region_circle(at(50, 50), 5, &region));
    CHECK(pickray_scene_select(s.scene, s.camera, region, NULL, &filter, &list) == PICKRAY_CANCELLED &&
          list.handle == 0);
    OK(pickray_destroy(region.handle));
    destroy_stack(s);
}

int main(void) {
    void (*const cases[])(void) = {null_pointers_are_named, null_stale_and_mistaken_handles_are_refused,
                                   bad_values_are_named, shorter_structs_get_defaults_and_are_not_overrun,
                                   callbacks_may_query_and_cancel_but_not_change};
    return run_cases(cases, sizeof cases / sizeof *cases);
}
