#include "c/arguments.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

Tolerance tolerance_in(Call& call, const pickray_tolerance* given) {
    const pickray_tolerance own = call.optional_in(given, "tolerance");
    return {call.length(own.radius, "radius"), call.length(own.bias, "bias"),
            call.enumerator(own.prefer, Prefer::front, "prefer")};
}

SelectOptions select_options_in(Call& call, const pickray_select_options* given) {
    const pickray_select_options own = call.optional_in(given, "options");
    return {.enclosed = own.enclosed != 0,
            .visible_only = own.visible_only != 0,
            .primitives = own.primitives != 0,
            .bias = call.length(own.bias, "bias"),
            .pixels_only = own.pixels_only != 0,
            .vertices = own.vertices != 0,
            .edges = own.edges != 0,
            .faces = own.faces != 0};
}

// Each checks where the answer goes, and then, if no argument has failed, asks for it.

template <class Ask> void answer(Call& call, pickray_hit* hit, Ask ask) {
    if (call.out(hit, "hit")) store(hit, to_c(ask()));
}

template <class Ask> void answer(Call& call, pickray_list* list, Ask ask) {
    if (call.need(list, "the list")) call.give(list, ask());
}

template <class Ask> void answer(Call& call, pickray_bool* found, Ask ask) {
    if (call.need(found, "found")) *found = to_c(ask());
}

/// A query of a camera: `ask(scene, camera, filter, argument)`, with the argument that `read(call)` has checked.
template <class To, class Read, class Ask>
pickray_status ask_in_view(pickray_scene scene, pickray_camera camera, const pickray_filter* filter, To* to, Read read,
                           Ask ask) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Camera* const view = call.read(camera, "camera");
        const auto argument = read(call);
        const Filter twin = filter_in(call, filter);
        answer(call, to, [&] { return ask(*held, *view, twin, argument); });
    });
}

template <class To, class Answer>
pickray_status ask_at(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor, const pickray_filter* filter,
                      To* to, Answer (Scene::*query)(const Camera&, Vec2, const Filter&) const) {
    return ask_in_view(
        scene, camera, filter, to, [&](Call&) { return from_c(cursor); },
        [&](const Scene& held, const Camera& view, const Filter& twin, Vec2 at) {
            return (held.*query)(view, at, twin);
        });
}

template <class To, class Answer, class Options, class Given>
pickray_status ask_near(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor, const Given* given,
                        const pickray_filter* filter, To* to, Options (*read)(Call&, const Given*),
                        Answer (Scene::*query)(const Camera&, Vec2, const Options&, const Filter&) const) {
    return ask_in_view(
        scene, camera, filter, to, [&](Call& call) { return read(call, given); },
        [&](const Scene& held, const Camera& view, const Filter& twin, const Options& options) {
            return (held.*query)(view, from_c(cursor), options, twin);
        });
}

template <class To, class Answer>
pickray_status ask_along(pickray_scene scene, const pickray_ray* ray, const pickray_filter* filter, To* to,
                         Answer (Scene::*query)(const Ray&, const Filter&) const) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Ray line = call.in(ray, "ray");
        const Filter twin = filter_in(call, filter);
        answer(call, to, [&] { return (held->*query)(line, twin); });
    });
}

} // namespace

pickray_status pickray_list_hit(pickray_list list, size_t index, pickray_hit* hit) {
    return run([&](Call& call) {
        const auto* const item = item_of<Hit>(call, list, index);
        answer(call, hit, [&] { return *item; });
    });
}

pickray_status pickray_scene_pick(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                  const pickray_filter* filter, pickray_hit* hit) {
    return ask_at(scene, camera, cursor, filter, hit, &Scene::pick);
}

pickray_status pickray_scene_pick_all(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                      const pickray_filter* filter, pickray_list* hits) {
    return ask_at(scene, camera, cursor, filter, hits, &Scene::pick_all);
}

pickray_status pickray_scene_pick_any(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                      const pickray_filter* filter, pickray_bool* found) {
    return ask_at(scene, camera, cursor, filter, found, &Scene::pick_any);
}

pickray_status pickray_scene_raycast(pickray_scene scene, const pickray_ray* ray, const pickray_filter* filter,
                                     pickray_hit* hit) {
    return ask_along(scene, ray, filter, hit, &Scene::raycast);
}

pickray_status pickray_scene_raycast_all(pickray_scene scene, const pickray_ray* ray, const pickray_filter* filter,
                                         pickray_list* hits) {
    return ask_along(scene, ray, filter, hits, &Scene::raycast_all);
}

pickray_status pickray_scene_raycast_any(pickray_scene scene, const pickray_ray* ray, const pickray_filter* filter,
                                         pickray_bool* found) {
    return ask_along(scene, ray, filter, found, &Scene::raycast_any);
}

pickray_status pickray_scene_closest(pickray_scene scene, pickray_vec3 point, double max_distance,
                                     const pickray_filter* filter, pickray_hit* hit) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Filter twin = filter_in(call, filter);
        answer(call, hit, [&] { return held->closest(from_c(point), max_distance, twin); });
    });
}

pickray_status pickray_scene_pick_within(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                         const pickray_tolerance* tolerance, const pickray_filter* filter,
                                         pickray_hit* hit) {
    return ask_near(scene, camera, cursor, tolerance, filter, hit, tolerance_in, &Scene::pick_within);
}

pickray_status pickray_scene_pick_all_within(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                             const pickray_tolerance* tolerance, const pickray_filter* filter,
                                             pickray_list* hits) {
    return ask_near(scene, camera, cursor, tolerance, filter, hits, tolerance_in, &Scene::pick_all_within);
}

pickray_status pickray_scene_snap(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                  const pickray_snap_options* options, const pickray_filter* filter, pickray_hit* hit) {
    return ask_near(scene, camera, cursor, options, filter, hit, snap_options_in, &Scene::snap);
}

pickray_status pickray_region_box(pickray_vec2 corner, pickray_vec2 opposite, pickray_region* region) {
    return run([&](Call& call) {
        if (call.need(region, "region")) call.give_result(region, Region::box(from_c(corner), from_c(opposite)));
    });
}

pickray_status pickray_region_lasso(const pickray_vec2* points, size_t count, pickray_region* region) {
    return run([&](Call& call) {
        const std::vector<Vec2> outline = call.array(points, count, "points");
        if (call.need(region, "region")) call.give_result(region, Region::lasso(outline));
    });
}

pickray_status pickray_region_circle(pickray_vec2 center, double radius, pickray_region* region) {
    return run([&](Call& call) {
        if (call.need(region, "region")) call.give_result(region, Region::circle(from_c(center), radius));
    });
}

pickray_status pickray_list_selected(pickray_list list, size_t index, pickray_selected* selected) {
    return run([&](Call& call) {
        const auto* const item = item_of<Selected>(call, list, index);
        if (!call.out(selected, "selected")) return;
        store(selected, {.object = item->object.value,
                         .user_data = item->user_data,
                         .primitives = item->primitives.data(),
                         .primitive_count = item->primitives.size(),
                         .vertices = item->vertices.data(),
                         .vertex_count = item->vertices.size(),
                         .edges = item->edges.empty() ? nullptr : item->edges.front().data(),
                         .edge_count = item->edges.size(),
                         .faces = item->faces.data(),
                         .face_count = item->faces.size()});
    });
}

pickray_status pickray_scene_select(pickray_scene scene, pickray_camera camera, pickray_region region,
                                    const pickray_select_options* options, const pickray_filter* filter,
                                    pickray_list* selected) {
    return ask_in_view(
        scene, camera, filter, selected,
        [&](Call& call) {
            return std::pair{call.read(region, "region"), select_options_in(call, options)};
        },
        [](const Scene& held, const Camera& view, const Filter& twin, const auto& asked) {
            return held.select(view, *asked.first, asked.second, twin);
        });
}

pickray_status pickray_scene_overlap(pickray_scene scene, const pickray_sphere* sphere,
                                     const pickray_select_options* options, const pickray_filter* filter,
                                     pickray_list* selected) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Sphere ball = call.in(sphere, "sphere");
        call.length(ball.radius, "radius");
        const SelectOptions asked = select_options_in(call, options);
        const Filter twin = filter_in(call, filter);
        answer(call, selected, [&] { return held->overlap(ball, asked, twin); });
    });
}

pickray_status pickray_scene_explain(pickray_scene scene, pickray_camera camera, pickray_vec2 cursor,
                                     pickray_object_id id, const pickray_tolerance* tolerance,
                                     const pickray_filter* filter, pickray_explanation* explanation, pickray_hit* hit,
                                     pickray_hit* occluder) {
    return run([&](Call& call) {
        const Scene* const held = call.read(scene, "scene");
        const Camera* const view = call.read(camera, "camera");
        const Tolerance within = tolerance_in(call, tolerance);
        const Filter twin = filter_in(call, filter);
        if (!call.out(explanation, "explanation") || !call.optional_out(hit, "hit") ||
            !call.optional_out(occluder, "occluder"))
            return;
        const Result<Explanation> why = tolerance ? held->explain_within(*view, from_c(cursor), {id}, within, twin)
                                                  : held->explain(*view, from_c(cursor), {id}, twin);
        if (!call.check(why)) return;
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        pickray_explanation own{.reason = to_c(why->reason),
                                .alpha = why->alpha.value_or(none),
                                .pixel_distance = why->pixel_distance.value_or(none)};
        copy_text(own.message, why->message);
        store(explanation, own);
        store(hit, to_c(why->hit));
        store(occluder, to_c(why->occluder));
    });
}
