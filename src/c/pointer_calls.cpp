#include "c/arguments.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

PointerOptions pointer_options_in(Call& call, const pickray_pointer_options* given) {
    const pickray_pointer_options own = call.optional_in(given, "options");
    return {own.click_radius, own.double_click_time, own.gestures != 0};
}

PointerInput pointer_input_in(Call& call, const pickray_pointer_input* given) {
    const pickray_pointer_input own = call.sized_in(given, "input");
    const Hit hit = hit_in(call, call.optional_in(own.hit, "hit"));
    return {from_c(own.cursor), own.time, hit.object ? std::optional(hit) : std::nullopt, own.over_ui != 0,
            own.pointer};
}

PointerButton button_in(Call& call, pickray_pointer_button button) {
    return call.enumerator(button, PointerButton::forward, "button");
}

Selected selected_in(Call& call, const pickray_selected& own) {
    const auto numbers = [&](const std::uint32_t* first, std::size_t count, std::string_view name) {
        return call.array(first, count, name, [](std::uint32_t number) { return number; });
    };
    Selected item{{own.object},
                  own.user_data,
                  numbers(own.primitives, own.primitive_count, "primitives"),
                  numbers(own.vertices, own.vertex_count, "vertices")};
    item.faces = numbers(own.faces, own.face_count, "faces");
    if (own.edge_count > 0 && call.need(own.edges, "edges")) {
        item.edges.resize(own.edge_count);
        for (std::size_t i = 0; i < own.edge_count; ++i) item.edges[i] = {own.edges[2 * i], own.edges[2 * i + 1]};
    }
    return item;
}

/// Makes `step(tracker, argument)` on a copy, so that a tracker whose events could not be handed over is unchanged.
template <class Read, class Step>
pickray_status track(pickray_pointer_tracker tracker, pickray_list* events, Read read, Step step) {
    return run([&](Call& call) {
        PointerTracker* const held = call.write(tracker, "tracker");
        const auto argument = read(call);
        if (!call.need(events, "events")) return;
        PointerTracker next = *held;
        if (call.give(events, step(next, argument))) *held = std::move(next);
    });
}

template <class Step> pickray_status track(pickray_pointer_tracker tracker, pickray_list* events, Step step) {
    return track(
        tracker, events, [](Call&) { return 0; }, [&](PointerTracker& held, int) { return step(held); });
}

pickray_status track_button(pickray_pointer_tracker tracker, pickray_pointer_button button,
                            const pickray_pointer_input* input, pickray_list* events,
                            std::vector<PointerEvent> (PointerTracker::*step)(PointerButton, const PointerInput&)) {
    return track(
        tracker, events,
        [&](Call& call) {
            return std::pair{button_in(call, button), pointer_input_in(call, input)};
        },
        [&](PointerTracker& held, const auto& given) { return (held.*step)(given.first, given.second); });
}

pickray_status button_state(pickray_pointer_tracker tracker, pickray_pointer_button button, std::uint64_t pointer,
                            pickray_bool* state, std::string_view name,
                            bool (PointerTracker::*ask)(PointerButton, std::uint64_t) const) {
    return run([&](Call& call) {
        const PointerTracker* const held = call.read(tracker, "tracker");
        const PointerButton twin = button_in(call, button);
        if (call.need(state, name)) *state = to_c((held->*ask)(twin, pointer));
    });
}

/// The lists are made first, so that no change is made that cannot be told.
template <class Change> void change_selection(Call& call, pickray_list* added, pickray_list* removed, Change change) {
    List* const gained = call && added ? call.give(added, List()) : nullptr;
    List* const lost = call && removed ? call.give(removed, List()) : nullptr;
    if (!call) return;
    SelectionChange made = change();
    if (gained) *gained = std::move(made.added);
    if (lost) *lost = std::move(made.removed);
}

} // namespace

pickray_status pickray_list_event(pickray_list list, size_t index, pickray_pointer_event* event, pickray_hit* hit,
                                  pickray_hit* press_hit) {
    return run([&](Call& call) {
        const auto* const item = item_of<PointerEvent>(call, list, index);
        if (!call.out(event, "event") || !call.optional_out(hit, "hit") || !call.optional_out(press_hit, "press_hit"))
            return;
        store(event, {.kind = to_c(item->kind),
                      .pointer = item->pointer,
                      .object = item->object.value,
                      .user_data = item->user_data,
                      .cursor = to_c(item->cursor),
                      .press_cursor = to_c(item->press_cursor),
                      .delta = to_c(item->delta),
                      .button = to_c(item->button)});
        store(hit, to_c(item->hit));
        store(press_hit, to_c(item->press_hit));
    });
}

pickray_status pickray_pointer_tracker_create(const pickray_pointer_options* options,
                                              pickray_pointer_tracker* tracker) {
    return run([&](Call& call) {
        const PointerOptions twin = pointer_options_in(call, options);
        if (call.need(tracker, "tracker")) call.give_result(tracker, PointerTracker::create(twin));
    });
}

pickray_status pickray_pointer_tracker_move(pickray_pointer_tracker tracker, const pickray_pointer_input* input,
                                            pickray_list* events) {
    return track(
        tracker, events, [&](Call& call) { return pointer_input_in(call, input); },
        [](PointerTracker& held, const PointerInput& twin) { return held.move(twin); });
}

pickray_status pickray_pointer_tracker_press(pickray_pointer_tracker tracker, pickray_pointer_button button,
                                             const pickray_pointer_input* input, pickray_list* events) {
    return track_button(tracker, button, input, events, &PointerTracker::press);
}

pickray_status pickray_pointer_tracker_release(pickray_pointer_tracker tracker, pickray_pointer_button button,
                                               const pickray_pointer_input* input, pickray_list* events) {
    return track_button(tracker, button, input, events, &PointerTracker::release);
}

pickray_status pickray_pointer_tracker_cancel(pickray_pointer_tracker tracker, pickray_list* events) {
    return track(tracker, events, [](PointerTracker& held) { return held.cancel(); });
}

pickray_status pickray_pointer_tracker_cancel_pointer(pickray_pointer_tracker tracker, uint64_t pointer,
                                                      pickray_list* events) {
    return track(tracker, events, [&](PointerTracker& held) { return held.cancel(pointer); });
}

pickray_status pickray_pointer_tracker_drop(pickray_pointer_tracker tracker, pickray_object_id object,
                                            pickray_list* events) {
    return track(tracker, events, [&](PointerTracker& held) { return held.drop({object}); });
}

pickray_status pickray_pointer_tracker_drop_removed(pickray_pointer_tracker tracker, pickray_scene scene,
                                                    pickray_list* events) {
    return track(
        tracker, events, [&](Call& call) { return call.read(scene, "scene"); },
        [](PointerTracker& held, const Scene* twin) { return held.drop_removed(*twin); });
}

pickray_status pickray_pointer_tracker_hovered(pickray_pointer_tracker tracker, uint64_t pointer, pickray_hit* hit) {
    return run([&](Call& call) {
        const PointerTracker* const held = call.read(tracker, "tracker");
        if (call.out(hit, "hit")) store(hit, to_c(held->hovered(pointer)));
    });
}

pickray_status pickray_pointer_tracker_pressed(pickray_pointer_tracker tracker, pickray_pointer_button button,
                                               uint64_t pointer, pickray_bool* pressed) {
    return button_state(tracker, button, pointer, pressed, "pressed", &PointerTracker::pressed);
}

pickray_status pickray_pointer_tracker_dragging(pickray_pointer_tracker tracker, pickray_pointer_button button,
                                                uint64_t pointer, pickray_bool* dragging) {
    return button_state(tracker, button, pointer, dragging, "dragging", &PointerTracker::dragging);
}

pickray_status pickray_pointer_tracker_gesturing(pickray_pointer_tracker tracker, pickray_bool* gesturing) {
    return run([&](Call& call) {
        const PointerTracker* const held = call.read(tracker, "tracker");
        if (call.need(gesturing, "gesturing")) *gesturing = to_c(held->gesturing());
    });
}

pickray_status pickray_click_cycle_create(const pickray_pointer_options* options, pickray_click_cycle* cycle) {
    return run([&](Call& call) {
        const PointerOptions twin = pointer_options_in(call, options);
        if (call.need(cycle, "cycle")) call.give_result(cycle, ClickCycle::create(twin));
    });
}

pickray_status pickray_click_cycle_next(pickray_click_cycle cycle, pickray_vec2 cursor, const pickray_hit* hits,
                                        size_t count, pickray_hit* hit) {
    return run([&](Call& call) {
        ClickCycle* const held = call.write(cycle, "cycle");
        const std::vector<Hit> twins =
            call.array(hits, count, "hits", [&](const pickray_hit& own) { return hit_in(call, own); });
        if (call.out(hit, "hit")) store(hit, to_c(held->next(from_c(cursor), twins)));
    });
}

pickray_status pickray_click_cycle_next_list(pickray_click_cycle cycle, pickray_vec2 cursor, pickray_list hits,
                                             pickray_hit* hit) {
    return run([&](Call& call) {
        ClickCycle* const held = call.write(cycle, "cycle");
        const auto* const twins = items_of<Hit>(call, hits, "hits");
        if (call.out(hit, "hit")) store(hit, to_c(held->next(from_c(cursor), *twins)));
    });
}

pickray_status pickray_click_cycle_position(pickray_click_cycle cycle, size_t* position, size_t* count) {
    return run([&](Call& call) {
        const ClickCycle* const held = call.read(cycle, "cycle");
        if (!call.need(position, "position") || !call.need(count, "count")) return;
        *position = held->position();
        *count = held->count();
    });
}

pickray_status pickray_click_cycle_reset(pickray_click_cycle cycle) {
    return run([&](Call& call) {
        if (ClickCycle* const held = call.write(cycle, "cycle")) held->reset();
    });
}

pickray_status pickray_selection_set_create(pickray_selection_set* selection) {
    return run([&](Call& call) {
        if (call.need(selection, "selection")) call.give(selection, SelectionSet());
    });
}

pickray_status pickray_selection_set_apply(pickray_selection_set selection, pickray_select_mode mode,
                                           const pickray_selected* items, size_t count, pickray_list* added,
                                           pickray_list* removed) {
    return run([&](Call& call) {
        SelectionSet* const held = call.write(selection, "selection");
        const SelectMode how = call.enumerator(mode, SelectMode::toggle, "mode");
        const std::vector<Selected> twins =
            call.array(items, count, "items", [&](const pickray_selected& own) { return selected_in(call, own); });
        change_selection(call, added, removed, [&] { return held->apply(how, twins); });
    });
}

pickray_status pickray_selection_set_apply_list(pickray_selection_set selection, pickray_select_mode mode,
                                                pickray_list items, pickray_list* added, pickray_list* removed) {
    return run([&](Call& call) {
        SelectionSet* const held = call.write(selection, "selection");
        const SelectMode how = call.enumerator(mode, SelectMode::toggle, "mode");
        const auto* const twins = items_of<Selected>(call, items, "items");
        change_selection(call, added, removed, [&] { return held->apply(how, *twins); });
    });
}

pickray_status pickray_selection_set_drop_removed(pickray_selection_set selection, pickray_scene scene,
                                                  pickray_list* removed) {
    return run([&](Call& call) {
        SelectionSet* const held = call.write(selection, "selection");
        const Scene* const twin = call.read(scene, "scene");
        change_selection(call, nullptr, removed, [&] { return held->drop_removed(*twin); });
    });
}

pickray_status pickray_selection_set_contains(pickray_selection_set selection, pickray_object_id object,
                                              pickray_bool* contains) {
    return run([&](Call& call) {
        const SelectionSet* const held = call.read(selection, "selection");
        if (call.need(contains, "contains")) *contains = to_c(held->contains({object}));
    });
}

pickray_status pickray_selection_set_items(pickray_selection_set selection, pickray_list* items) {
    return run([&](Call& call) {
        const SelectionSet* const held = call.read(selection, "selection");
        if (call.need(items, "items")) call.give(items, std::vector(held->items().begin(), held->items().end()));
    });
}
