#include "c/arguments.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

DrawStyle style_of(const pickray_draw_style& own) {
    return {own.overlay, own.depth_bias, own.width, own.billboard != 0, own.pixel_sized != 0};
}

ObjectDesc object_desc_in(Call& call, const pickray_object_desc* given) {
    const pickray_object_desc own = call.optional_in(given, "desc");
    return {from_c(own.transform),       own.user_data,    own.layers,
            static_cast<Cull>(own.cull), own.visible != 0, style_of(call.optional_in(own.style, "style"))};
}

Placement placement_in(Call& call, const pickray_placement& own) {
    Placement placement{from_c(own.transform), call.array(own.palette, own.joint_count, "palette")};
    const std::span<const float> weights = call.span(own.morph_weights, own.morph_weight_count, "morph_weights");
    placement.morph_weights.assign(weights.begin(), weights.end());
    if (own.visible) placement.visible = *own.visible != 0;
    if (own.alpha_factor) placement.alpha_factor = *own.alpha_factor;
    return placement;
}

/// `geometry` is null if the call has failed.
template <class Geometry>
void add_to(Call& call, Scene* scene, const Geometry* geometry, const pickray_object_desc* desc,
            pickray_object_id* id) {
    const ObjectDesc twin = object_desc_in(call, desc);
    if (!call.need(id, "id")) return;
    const Result<ObjectId> added = scene->add(*geometry, twin);
    if (call.check(added)) *id = added->value;
}

template <class Shape>
pickray_status add_solid(pickray_scene scene, const Shape* shape, std::string_view name,
                         const pickray_object_desc* desc, pickray_object_id* id) {
    return run([&](Call& call) {
        Scene* const held = call.write(scene, "scene");
        const auto twin = call.in(shape, name);
        add_to(call, held, &twin, desc, id);
    });
}

/// Checks one argument with `read(call)`, and then makes the change `apply(scene, argument)`.
template <class Read, class Apply> pickray_status change_with(pickray_scene scene, Read read, Apply apply) {
    return run([&](Call& call) {
        Scene* const held = call.write(scene, "scene");
        const auto argument = read(call);
        if (call) call.check(apply(*held, argument));
    });
}

template <class Apply> pickray_status change(pickray_scene scene, Apply apply) {
    return run([&](Call& call) {
        if (Scene* const held = call.write(scene, "scene")) call.check(apply(*held));
    });
}

template <class Shape>
pickray_status set_solid(pickray_scene scene, pickray_object_id id, const Shape* shape, std::string_view name) {
    return change_with(
        scene, [&](Call& call) { return call.in(shape, name); },
        [&](Scene& held, const auto& twin) { return held.set_shape({id}, twin); });
}

/// Writes `ask(scene)` to `answer`.
template <class T, class Ask> pickray_status look_up(pickray_scene scene, T* answer, std::string_view name, Ask ask) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        if (call.need(answer, name)) *answer = ask(*held);
    });
}

} // namespace

pickray_status pickray_scene_create(pickray_scene* scene) {
    return run([&](Call& call) {
        if (call.need(scene, "scene")) call.give(scene, Scene());
    });
}

pickray_status pickray_scene_add_mesh(pickray_scene scene, pickray_mesh mesh, const pickray_object_desc* desc,
                                      pickray_object_id* id) {
    return run([&](Call& call) {
        Scene* const held = call.write(scene, "scene");
        add_to(call, held, call.read(mesh, "mesh"), desc, id);
    });
}

pickray_status pickray_scene_add_sphere(pickray_scene scene, const pickray_sphere* sphere,
                                        const pickray_object_desc* desc, pickray_object_id* id) {
    return add_solid(scene, sphere, "sphere", desc, id);
}

pickray_status pickray_scene_add_box(pickray_scene scene, const pickray_box* box, const pickray_object_desc* desc,
                                     pickray_object_id* id) {
    return add_solid(scene, box, "box", desc, id);
}

pickray_status pickray_scene_add_oriented_box(pickray_scene scene, const pickray_oriented_box* box,
                                              const pickray_object_desc* desc, pickray_object_id* id) {
    return add_solid(scene, box, "box", desc, id);
}

pickray_status pickray_scene_add_capsule(pickray_scene scene, const pickray_capsule* capsule,
                                         const pickray_object_desc* desc, pickray_object_id* id) {
    return add_solid(scene, capsule, "capsule", desc, id);
}

pickray_status pickray_scene_remove(pickray_scene scene, pickray_object_id id) {
    return change(scene, [&](Scene& held) { return held.remove({id}); });
}

pickray_status pickray_scene_set_mesh(pickray_scene scene, pickray_object_id id, pickray_mesh mesh) {
    return change_with(
        scene, [&](Call& call) { return call.read(mesh, "mesh"); },
        [&](Scene& held, const Mesh* twin) { return held.set_mesh({id}, *twin); });
}

pickray_status pickray_scene_set_sphere(pickray_scene scene, pickray_object_id id, const pickray_sphere* sphere) {
    return set_solid(scene, id, sphere, "sphere");
}

pickray_status pickray_scene_set_box(pickray_scene scene, pickray_object_id id, const pickray_box* box) {
    return set_solid(scene, id, box, "box");
}

pickray_status pickray_scene_set_oriented_box(pickray_scene scene, pickray_object_id id,
                                              const pickray_oriented_box* box) {
    return set_solid(scene, id, box, "box");
}

pickray_status pickray_scene_set_capsule(pickray_scene scene, pickray_object_id id, const pickray_capsule* capsule) {
    return set_solid(scene, id, capsule, "capsule");
}

pickray_status pickray_scene_set_transform(pickray_scene scene, pickray_object_id id, const pickray_mat4* transform) {
    return change_with(
        scene, [&](Call& call) { return call.in(transform, "transform"); },
        [&](Scene& held, const Mat4& twin) { return held.set_transform({id}, twin); });
}

pickray_status pickray_scene_set_transforms(pickray_scene scene, const pickray_object_id* ids,
                                            const pickray_mat4* transforms, size_t count) {
    return change_with(
        scene,
        [&](Call& call) {
            return std::pair{call.array(ids, count, "ids"), call.array(transforms, count, "transforms")};
        },
        [](Scene& held, const auto& lists) { return held.set_transforms(lists.first, lists.second); });
}

pickray_status pickray_scene_set_visible(pickray_scene scene, pickray_object_id id, pickray_bool visible) {
    return change(scene, [&](Scene& held) { return held.set_visible({id}, visible != 0); });
}

pickray_status pickray_scene_set_layers(pickray_scene scene, pickray_object_id id, uint64_t layers) {
    return change(scene, [&](Scene& held) { return held.set_layers({id}, layers); });
}

pickray_status pickray_scene_set_cull(pickray_scene scene, pickray_object_id id, pickray_cull cull) {
    return change(scene, [&](Scene& held) { return held.set_cull({id}, static_cast<Cull>(cull)); });
}

pickray_status pickray_scene_set_user_data(pickray_scene scene, pickray_object_id id, uint64_t user_data) {
    return change(scene, [&](Scene& held) { return held.set_user_data({id}, user_data); });
}

pickray_status pickray_scene_set_style(pickray_scene scene, pickray_object_id id, const pickray_draw_style* style) {
    return change_with(
        scene, [&](Call& call) { return style_of(call.sized_in(style, "style")); },
        [&](Scene& held, const DrawStyle& twin) { return held.set_style({id}, twin); });
}

pickray_status pickray_scene_set_pose(pickray_scene scene, pickray_object_id id, const pickray_strided* palette,
                                      pickray_matrix_layout layout) {
    return change_with(
        scene, [&](Call& call) { return strided_in(call, palette, "palette"); },
        [&](Scene& held, const Strided& twin) { return held.set_pose({id}, twin, static_cast<MatrixLayout>(layout)); });
}

pickray_status pickray_scene_set_morph_weights(pickray_scene scene, pickray_object_id id, const float* weights,
                                               size_t count) {
    return change_with(
        scene, [&](Call& call) { return call.span(weights, count, "weights"); },
        [&](Scene& held, std::span<const float> twin) { return held.set_morph_weights({id}, twin); });
}

pickray_status pickray_scene_set_positions(pickray_scene scene, pickray_object_id id,
                                           const pickray_strided* positions) {
    return change_with(
        scene, [&](Call& call) { return strided_in(call, positions, "positions"); },
        [&](Scene& held, const Strided& twin) { return held.set_positions({id}, twin); });
}

pickray_status pickray_scene_move_vertices(pickray_scene scene, pickray_object_id id, const uint32_t* vertices,
                                           size_t count, const pickray_strided* positions) {
    return change_with(
        scene,
        [&](Call& call) {
            return std::pair{call.span(vertices, count, "vertices"), strided_in(call, positions, "positions")};
        },
        [&](Scene& held, const auto& lists) { return held.move_vertices({id}, lists.first, lists.second); });
}

pickray_status pickray_scene_reset_pose(pickray_scene scene, pickray_object_id id) {
    return change(scene, [&](Scene& held) { return held.reset_pose({id}); });
}

pickray_status pickray_scene_set_placements(pickray_scene scene, const pickray_object_id* ids,
                                            const pickray_placement* placements, size_t count) {
    const auto read = [&](Call& call) {
        const auto convert = [&](const pickray_placement& own) { return placement_in(call, own); };
        return std::pair{call.array(ids, count, "ids"), call.array(placements, count, "placements", convert)};
    };
    return change_with(scene, read,
                       [](Scene& held, const auto& lists) { return held.set_placements(lists.first, lists.second); });
}

pickray_status pickray_scene_contains(pickray_scene scene, pickray_object_id id, pickray_bool* contains) {
    return look_up(scene, contains, "contains", [&](const Scene& held) { return to_c(held.contains({id})); });
}

pickray_status pickray_scene_size(pickray_scene scene, size_t* size) {
    return look_up(scene, size, "size", [](const Scene& held) { return held.size(); });
}

pickray_status pickray_scene_memory_usage(pickray_scene scene, size_t* bytes) {
    return look_up(scene, bytes, "bytes", [](const Scene& held) { return held.memory_usage(); });
}

pickray_status pickray_scene_objects(pickray_scene scene, pickray_list* objects) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        if (call.need(objects, "objects")) call.give(objects, held->objects());
    });
}

pickray_status pickray_list_object(pickray_list list, size_t index, pickray_object_id* id) {
    return run([&](Call& call) {
        const auto* const item = item_of<ObjectId>(call, list, index);
        if (call.need(id, "id")) *id = item->value;
    });
}

pickray_status pickray_scene_describe(pickray_scene scene, pickray_object_id id, pickray_object_desc* desc,
                                      pickray_draw_style* style) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        if (!call.out(desc, "desc") || !call.optional_out(style, "style")) return;
        const Result<ObjectDesc> found = held->describe({id});
        if (!call.check(found)) return;
        pickray_object_desc own = to_c(*found);
        own.style = style;
        store(desc, own);
        store(style, to_c(found->style));
    });
}

pickray_status pickray_scene_bounds(pickray_scene scene, pickray_fit fit, pickray_box* bounds) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Fit twin = call.enumerator(fit, Fit::tight, "fit");
        if (call.need(bounds, "bounds")) *bounds = to_c(held->bounds(twin));
    });
}

pickray_status pickray_scene_object_bounds(pickray_scene scene, pickray_object_id id, pickray_fit fit,
                                           pickray_box* bounds) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        if (!call.need(bounds, "bounds")) return;
        const Result<Box> found = held->bounds({id}, static_cast<Fit>(fit));
        if (call.check(found)) *bounds = to_c(*found);
    });
}

pickray_status pickray_scene_prepare(pickray_scene scene, double budget, double* fraction) {
    return run([&](Call& call) { prepare_for(call, call.read(scene, "scene"), budget, fraction); });
}
