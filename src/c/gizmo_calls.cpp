#include "c/arguments.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

template <class Start> pickray_status start_drag(pickray_camera camera, pickray_drag* drag, Start start) {
    return run([&](Call& call) {
        const Camera* const view = call.read(camera, "camera");
        if (call.need(drag, "drag")) call.give_result(drag, start(*view));
    });
}

void record_motion(pickray_drag_state& state, const Drag& drag) { state.offset = to_c(drag.offset()); }
void record_motion(pickray_drag_state& state, const RotateDrag& drag) { state.angle = drag.angle(); }
void record_motion(pickray_drag_state& state, const ScaleDrag& drag) { state.factor = drag.factor(); }

void store_change(pickray_gizmo_change* to, const GizmoChange& change) {
    store(to, {.transform = to_c(change.transform),
               .offset = to_c(change.offset),
               .axis = to_c(change.axis),
               .angle = change.angle,
               .factors = to_c(change.factors)});
}

} // namespace

pickray_status pickray_drag_on_plane(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 point,
                                     pickray_vec3 normal, pickray_drag* drag) {
    return start_drag(camera, drag, [&](const Camera& view) {
        return Drag::on_plane(view, from_c(cursor), from_c(point), from_c(normal));
    });
}

pickray_status pickray_drag_along_axis(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 point,
                                       pickray_vec3 axis, pickray_drag* drag) {
    return start_drag(camera, drag, [&](const Camera& view) {
        return Drag::along_axis(view, from_c(cursor), from_c(point), from_c(axis));
    });
}

pickray_status pickray_drag_rotate_about_axis(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 pivot,
                                              pickray_vec3 axis, double radius, pickray_drag* drag) {
    return start_drag(camera, drag, [&](const Camera& view) {
        return RotateDrag::about_axis(view, from_c(cursor), from_c(pivot), from_c(axis), radius);
    });
}

pickray_status pickray_drag_scale_along_axis(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 pivot,
                                             pickray_vec3 axis, double radius, pickray_drag* drag) {
    return start_drag(camera, drag, [&](const Camera& view) {
        return ScaleDrag::along_axis(view, from_c(cursor), from_c(pivot), from_c(axis), radius);
    });
}

pickray_status pickray_drag_scale_uniform(pickray_camera camera, pickray_vec2 cursor, pickray_vec3 pivot, double radius,
                                          pickray_drag* drag) {
    return start_drag(camera, drag, [&](const Camera& view) {
        return ScaleDrag::uniform(view, from_c(cursor), from_c(pivot), radius);
    });
}

pickray_status pickray_drag_set_step(pickray_drag drag, double step) {
    return run([&](Call& call) {
        if (AnyDrag* const held = call.write(drag, "drag"))
            call.check(std::visit([&](auto& twin) { return twin.set_step(step); }, *held));
    });
}

pickray_status pickray_drag_update(pickray_drag drag, pickray_camera camera, pickray_vec2 cursor,
                                   pickray_drag_state* state) {
    return run([&](Call& call) {
        AnyDrag* const held = call.write(drag, "drag");
        const Camera* const view = call.read(camera, "camera");
        if (!call.out(state, "state")) return;
        const auto update = [&](auto& twin) {
            twin.update(*view, from_c(cursor));
            pickray_drag_state own{.solved = to_c(twin.solved()), .factor = 1};
            record_motion(own, twin);
            return own;
        };
        store(state, std::visit(update, *held));
    });
}

pickray_status pickray_gizmo_create(pickray_gizmo* gizmo) {
    return run([&](Call& call) {
        if (call.need(gizmo, "gizmo")) call.give(gizmo, Gizmo());
    });
}

pickray_status pickray_gizmo_set_options(pickray_gizmo gizmo, const pickray_gizmo_options* options) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        const pickray_gizmo_options own = call.sized_in(options, "options");
        const GizmoMode mode = call.enumerator(own.mode, GizmoMode::scale, "mode");
        if (!call) return;
        call.check(held->set_options({mode, own.local != 0, own.gizmo_size, own.line_width, own.tolerance,
                                      own.translate_step, own.rotate_step, own.scale_step}));
    });
}

pickray_status pickray_gizmo_set_target(pickray_gizmo gizmo, const pickray_mat4* transform) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        if (call.need(transform, "transform")) call.check(held->set_target(from_c(*transform)));
    });
}

pickray_status pickray_gizmo_clear_target(pickray_gizmo gizmo) {
    return run([&](Call& call) {
        if (Gizmo* const held = call.write(gizmo, "gizmo")) held->clear_target();
    });
}

pickray_status pickray_gizmo_target(pickray_gizmo gizmo, pickray_mat4* transform, pickray_bool* found) {
    return run([&](Call& call) {
        const Gizmo* const held = call.read(gizmo, "gizmo");
        if (call.need(transform, "transform") && call.need(found, "found")) store(transform, found, held->target());
    });
}

pickray_status pickray_gizmo_pick(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                  pickray_gizmo_handle* handle) {
    return run([&](Call& call) {
        const Gizmo* const held = call.read(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        if (call.need(handle, "handle")) *handle = to_c(held->pick(*view, from_c(cursor)));
    });
}

pickray_status pickray_gizmo_cursor_on(pickray_gizmo gizmo, pickray_camera camera, pickray_gizmo_handle handle,
                                       pickray_vec2* cursor, pickray_bool* found) {
    return run([&](Call& call) {
        const Gizmo* const held = call.read(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        const GizmoHandle twin = call.enumerator(handle, GizmoHandle::view, "handle");
        if (call.need(cursor, "cursor") && call.need(found, "found"))
            store(cursor, found, held->cursor_on(*view, twin));
    });
}

pickray_status pickray_gizmo_draw(pickray_gizmo gizmo, pickray_camera camera, pickray_gizmo_handle hovered,
                                  pickray_list* primitives) {
    return run([&](Call& call) {
        const Gizmo* const held = call.read(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        const GizmoHandle twin = call.enumerator(hovered, GizmoHandle::view, "hovered");
        if (call.need(primitives, "primitives")) call.give(primitives, held->draw(*view, twin));
    });
}

pickray_status pickray_list_gizmo_primitive(pickray_list list, size_t index, pickray_gizmo_primitive* primitive) {
    return run([&](Call& call) {
        const auto* const item = item_of<GizmoPrimitive>(call, list, index);
        if (!call.out(primitive, "primitive")) return;
        pickray_gizmo_primitive own{.vertex_count = item->vertex_count,
                                    .width = item->width,
                                    .handle = to_c(item->handle),
                                    .highlighted = to_c(item->highlighted)};
        for (std::size_t i = 0; i < item->positions.size(); ++i) {
            own.positions[i] = to_c(item->positions[i]);
            own.cursors[i] = to_c(item->cursors[i]);
        }
        std::copy(item->color.begin(), item->color.end(), own.color);
        store(primitive, own);
    });
}

pickray_status pickray_gizmo_begin_drag(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                        pickray_bool* begun) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        if (call.need(begun, "begun")) *begun = to_c(held->begin_drag(*view, from_c(cursor)));
    });
}

pickray_status pickray_gizmo_drag(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                  pickray_gizmo_change* change) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        if (call.out(change, "change")) store_change(change, held->drag(*view, from_c(cursor)));
    });
}

pickray_status pickray_gizmo_drag_snapping(pickray_gizmo gizmo, pickray_camera camera, pickray_vec2 cursor,
                                           pickray_scene scene, const pickray_object_id* moving, size_t moving_count,
                                           const pickray_snap_options* snap, const pickray_filter* filter,
                                           pickray_gizmo_change* change, pickray_hit* snapped) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        const Camera* const view = call.read(camera, "camera");
        const Scene* const around = call.read(scene, "scene");
        const std::vector<ObjectId> ids = call.array(moving, moving_count, "moving");
        const SnapOptions options = snap_options_in(call, snap);
        const Filter twin = filter_in(call, filter);
        if (!call.out(change, "change") || !call.optional_out(snapped, "snapped")) return;
        const GizmoChange made = held->drag(*view, from_c(cursor), *around, ids, options, twin);
        store_change(change, made);
        store(snapped, to_c(made.snapped));
    });
}

pickray_status pickray_gizmo_end_drag(pickray_gizmo gizmo, pickray_gizmo_change* change) {
    return run([&](Call& call) {
        Gizmo* const held = call.write(gizmo, "gizmo");
        if (call.optional_out(change, "change")) store_change(change, held->end_drag());
    });
}

pickray_status pickray_gizmo_cancel_drag(pickray_gizmo gizmo) {
    return run([&](Call& call) {
        if (Gizmo* const held = call.write(gizmo, "gizmo")) held->cancel_drag();
    });
}

pickray_status pickray_gizmo_dragged(pickray_gizmo gizmo, pickray_gizmo_handle* handle) {
    return run([&](Call& call) {
        const Gizmo* const held = call.read(gizmo, "gizmo");
        if (call.need(handle, "handle")) *handle = to_c(held->dragged());
    });
}
