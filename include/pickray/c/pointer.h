#pragma once

#include <pickray/c/query.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t pickray_pointer_button;
enum { PICKRAY_BUTTON_LEFT, PICKRAY_BUTTON_RIGHT, PICKRAY_BUTTON_MIDDLE, PICKRAY_BUTTON_BACK, PICKRAY_BUTTON_FORWARD };

typedef struct pickray_pointer_options {
    uint32_t size;
    pickray_bool gestures;
    double click_radius;
    double double_click_time;
} pickray_pointer_options;

PICKRAY_API pickray_status pickray_pointer_options_init(pickray_pointer_options* options, size_t size);

typedef struct pickray_pointer_input {
    uint32_t size;
    pickray_bool over_ui;
    pickray_vec2 cursor;
    double time;
    uint64_t pointer;
    const pickray_hit* hit; ///< Optional, and it may be a miss.
} pickray_pointer_input;

PICKRAY_API pickray_status pickray_pointer_input_init(pickray_pointer_input* input, size_t size);

typedef int32_t pickray_pointer_event_kind;
enum {
    PICKRAY_EVENT_ENTER,
    PICKRAY_EVENT_LEAVE,
    PICKRAY_EVENT_PRESS,
    PICKRAY_EVENT_RELEASE,
    PICKRAY_EVENT_CLICK,
    PICKRAY_EVENT_DOUBLE_CLICK,
    PICKRAY_EVENT_DRAG_START,
    PICKRAY_EVENT_DRAG,
    PICKRAY_EVENT_DRAG_END,
    PICKRAY_EVENT_CANCEL
};

typedef struct pickray_pointer_event {
    uint32_t size;
    pickray_pointer_event_kind kind;
    uint64_t pointer;
    pickray_object_id object;
    uint64_t user_data;
    pickray_vec2 cursor;
    pickray_vec2 press_cursor;
    pickray_vec2 delta;
    pickray_pointer_button button;
    uint32_t reserved;
} pickray_pointer_event;

/// Reads a tracker's `events`. `hit` and `press_hit` are optional.
PICKRAY_API pickray_status pickray_list_event(pickray_list list, size_t index, pickray_pointer_event* event,
                                              pickray_hit* hit, pickray_hit* press_hit);

/// Turns input and hits into events.
typedef struct pickray_pointer_tracker {
    uint64_t handle;
} pickray_pointer_tracker;

/// `options` is optional.
PICKRAY_API pickray_status pickray_pointer_tracker_create(const pickray_pointer_options* options,
                                                          pickray_pointer_tracker* tracker);

PICKRAY_API pickray_status pickray_pointer_tracker_move(pickray_pointer_tracker tracker,
                                                        const pickray_pointer_input* input, pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_press(pickray_pointer_tracker tracker, pickray_pointer_button button,
                                                         const pickray_pointer_input* input, pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_release(pickray_pointer_tracker tracker,
                                                           pickray_pointer_button button,
                                                           const pickray_pointer_input* input, pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_cancel(pickray_pointer_tracker tracker, pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_cancel_pointer(pickray_pointer_tracker tracker, uint64_t pointer,
                                                                  pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_drop(pickray_pointer_tracker tracker, pickray_object_id object,
                                                        pickray_list* events);
PICKRAY_API pickray_status pickray_pointer_tracker_drop_removed(pickray_pointer_tracker tracker, pickray_scene scene,
                                                                pickray_list* events);

PICKRAY_API pickray_status pickray_pointer_tracker_hovered(pickray_pointer_tracker tracker, uint64_t pointer,
                                                           pickray_hit* hit);
PICKRAY_API pickray_status pickray_pointer_tracker_pressed(pickray_pointer_tracker tracker,
                                                           pickray_pointer_button button, uint64_t pointer,
                                                           pickray_bool* pressed);
PICKRAY_API pickray_status pickray_pointer_tracker_dragging(pickray_pointer_tracker tracker,
                                                            pickray_pointer_button button, uint64_t pointer,
                                                            pickray_bool* dragging);
PICKRAY_API pickray_status pickray_pointer_tracker_gesturing(pickray_pointer_tracker tracker, pickray_bool* gesturing);

/// Steps through the objects under one spot as it is clicked again and again.
typedef struct pickray_click_cycle {
    uint64_t handle;
} pickray_click_cycle;

/// `options` is optional.
PICKRAY_API pickray_status pickray_click_cycle_create(const pickray_pointer_options* options,
                                                      pickray_click_cycle* cycle);
PICKRAY_API pickray_status pickray_click_cycle_next(pickray_click_cycle cycle, pickray_vec2 cursor,
                                                    const pickray_hit* hits, size_t count, pickray_hit* hit);
/// The same with a query's list.
PICKRAY_API pickray_status pickray_click_cycle_next_list(pickray_click_cycle cycle, pickray_vec2 cursor,
                                                         pickray_list hits, pickray_hit* hit);
/// As in "2 of 5".
PICKRAY_API pickray_status pickray_click_cycle_position(pickray_click_cycle cycle, size_t* position, size_t* count);
PICKRAY_API pickray_status pickray_click_cycle_reset(pickray_click_cycle cycle);

typedef int32_t pickray_select_mode;
enum { PICKRAY_SELECT_REPLACE, PICKRAY_SELECT_ADD, PICKRAY_SELECT_SUBTRACT, PICKRAY_SELECT_TOGGLE };

/// What is selected. Read its lists with `pickray_list_selected`. `added` and `removed` are optional.
typedef struct pickray_selection_set {
    uint64_t handle;
} pickray_selection_set;

PICKRAY_API pickray_status pickray_selection_set_create(pickray_selection_set* selection);
/// Replacing with no items clears it.
PICKRAY_API pickray_status pickray_selection_set_apply(pickray_selection_set selection, pickray_select_mode mode,
                                                       const pickray_selected* items, size_t count, pickray_list* added,
                                                       pickray_list* removed);
/// The same with a query's list.
PICKRAY_API pickray_status pickray_selection_set_apply_list(pickray_selection_set selection, pickray_select_mode mode,
                                                            pickray_list items, pickray_list* added,
                                                            pickray_list* removed);
PICKRAY_API pickray_status pickray_selection_set_drop_removed(pickray_selection_set selection, pickray_scene scene,
                                                              pickray_list* removed);
PICKRAY_API pickray_status pickray_selection_set_contains(pickray_selection_set selection, pickray_object_id object,
                                                          pickray_bool* contains);
PICKRAY_API pickray_status pickray_selection_set_items(pickray_selection_set selection, pickray_list* items);

#ifdef __cplusplus
}
#endif
