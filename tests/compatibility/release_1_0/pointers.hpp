#pragma once

#include "check.hpp"
#include "scenes.hpp"

namespace release_1_0 {

inline bool are(const std::vector<pr::PointerEvent>& events, const std::vector<pr::PointerEventKind>& wanted) {
    std::vector<pr::PointerEventKind> kinds;
    for (const pr::PointerEvent& event : events) {
        // Later releases may add kinds.
        if (event.kind <= pr::PointerEventKind::cancel) kinds.push_back(event.kind);
    }
    return kinds == wanted;
}

inline void pointers() {
    using Button = pr::PointerButton;
    using Kind = pr::PointerEventKind;
    CHECK(distinct({Button::left, Button::right, Button::middle, Button::back, Button::forward}));
    CHECK(std::string(pr::to_string(Kind::drag_start)) == "drag_start");

    TwoSquares s;
    const auto at = [&](pr::Vec2 cursor, double time = 0) {
        return pr::PointerInput{
            .cursor = cursor, .time = time, .hit = s.scene.pick(s.camera, cursor), .over_ui = false, .pointer = 3};
    };
    const pr::PointerOptions options{.click_radius = 2, .double_click_time = 2};
    pr::PointerTracker tracker = *pr::PointerTracker::create(options);
    CHECK(are(tracker.move(at({55, 50})), {Kind::enter}) && tracker.hovered(3) && !tracker.hovered());
    CHECK(are(tracker.press(Button::left, at({55, 50})), {Kind::press}) && tracker.pressed(Button::left, 3));
    CHECK(are(tracker.release(Button::left, at({55, 50})), {Kind::release, Kind::click}));
    CHECK(are(tracker.press(Button::left, at({55, 50}, 1)), {Kind::press}));
    CHECK(are(tracker.release(Button::left, at({55, 50}, 1)), {Kind::release, Kind::click, Kind::double_click}));

    CHECK(are(tracker.press(Button::right, at({55, 50})), {Kind::press}));
    const std::vector<pr::PointerEvent> events = tracker.move(at({58, 50}));
    CHECK(are(events, {Kind::drag_start, Kind::drag}) && tracker.dragging(Button::right, 3));
    CHECK(!tracker.pressed(Button::right) && !tracker.dragging(Button::right));
    for (const pr::PointerEvent& event : events) {
        if (event.kind != Kind::drag) continue;
        CHECK(event.pointer == 3 && event.button == Button::right && event.object == s.front && event.user_data == 7);
        CHECK(about(event.cursor, {58, 50}) && about(event.press_cursor, {55, 50}) && about(event.delta, {3, 0}));
        CHECK(about(event.hit.value().position.x, 0.8) && about(event.press_hit.value().position.x, 0.5));
    }
    CHECK(are(tracker.release(Button::right, at({58, 50})), {Kind::release, Kind::drag_end}));

    const auto holding = [&] {
        pr::PointerTracker fresh;
        CHECK(are(fresh.press(Button::left, at({55, 50})), {Kind::enter, Kind::press}));
        return fresh;
    };
    const std::vector<Kind> given_up{Kind::cancel, Kind::leave};
    CHECK(are(holding().cancel(), given_up) && are(holding().cancel(3), given_up));
    CHECK(are(holding().drop(s.front), given_up));

    const std::vector<pr::Hit> hits = s.scene.pick_all(s.camera, {55, 50});
    for (pr::ClickCycle cycle : {pr::ClickCycle(), *pr::ClickCycle::create(options)}) {
        for (const pr::ObjectId id : {s.front, s.back, s.front}) CHECK(cycle.next({55, 50}, hits).value().object == id);
        cycle.reset();
        CHECK(cycle.next({55, 50}, hits).value().object == s.front);
    }
    CHECK(s.scene.remove(s.front) && are(tracker.drop_removed(s.scene), {Kind::leave}));
}

inline void drags() {
    const pr::Camera camera = front_camera();
    pr::Drag planar = *pr::Drag::on_plane(camera, {50, 50}, {0, 0, 0}, {0, 0, 1});
    CHECK(about(planar.update(camera, {60, 30}), {1, 2, 0}) && about(planar.offset(), {1, 2, 0}) && planar.solved());
    pr::Drag axial = *pr::Drag::along_axis(camera, {50, 50}, {0, 0, 0}, {0, 1, 0});
    CHECK(about(axial.update(camera, {60, 30}), {0, 2, 0}));
}

inline void selections() {
    using Mode = pr::SelectMode;
    TwoSquares s;
    pr::SelectionSet set;
    CHECK(set.empty() && set.apply(Mode::add, s.front).added.size() == 1 && set.contains(s.front));
    const pr::SelectionChange change = set.apply(Mode::replace, {s.back, 8, {1}});
    CHECK(!change.empty() && change.added.at(0).object == s.back && change.removed.at(0).object == s.front);
    CHECK(set.contains(s.back, 1) && !set.contains(s.back, 0) && set.items()[0].user_data == 8);

    set.apply(Mode::toggle, s.scene.select(s.camera, *pr::Region::box({0, 0}, {100, 100})));
    CHECK(set.size() == 1 && set.objects() == std::vector<pr::ObjectId>{s.front});
    CHECK(pr::SelectionSet(set).apply(Mode::subtract, s.front).removed.size() == 1);
    CHECK(pr::SelectionSet(set).clear().removed.size() == 1);
    CHECK(s.scene.remove(s.front) && set.drop_removed(s.scene).removed.size() == 1 && set.empty());
}

} // namespace release_1_0
