#pragma once

#include "check.hpp"

#include <algorithm>
#include <utility>

namespace release_1_1 {

inline void pointers() {
    const auto left = pr::PointerButton::left;
    pr::PointerTracker tracker = *pr::PointerTracker::create({.gestures = true});
    CHECK(tracker.press(left, {.pointer = 1}).at(0).kind == pr::PointerEventKind::press && !tracker.gesturing());
    CHECK(tracker.press(left, {.pointer = 2}).at(0).kind == pr::PointerEventKind::cancel && tracker.gesturing());

    pr::Scene scene;
    CHECK(scene.add(square()) && scene.add(square(), {.transform = pr::translation({0, 0, -2})}));
    const std::vector<pr::Hit> hits = scene.pick_all(front_camera(), {55, 50});
    pr::ClickCycle cycle;
    CHECK(cycle.position() == 0 && cycle.count() == 0);
    CHECK(cycle.next({55, 50}, hits) && cycle.position() == 1 && cycle.count() == 2);
}

inline void drags() {
    const pr::Camera camera = front_camera();
    pr::Drag slide = *pr::Drag::along_axis(camera, {50, 50}, {}, {1, 0, 0});
    CHECK(slide.set_step(0.5) && about(slide.update(camera, {66, 40}), {1.5, 0, 0}));

    pr::RotateDrag turn = *pr::RotateDrag::about_axis(camera, {90, 50}, {}, {0, 0, 1}, 40);
    CHECK(about(turn.update(camera, {80, 20}), quarter_turn / 2) && turn.solved());
    CHECK(turn.set_step(0.5) && about(turn.angle(), 1));
    CHECK(about(pr::RotateDrag::about_axis(camera, {90, 50}, {}, {0, 0, 1})->angle(), 0));

    pr::ScaleDrag stretch = *pr::ScaleDrag::along_axis(camera, {70, 50}, {}, {1, 0, 0}, 20);
    CHECK(about(stretch.update(camera, {82, 40}), 1.6) && stretch.solved());
    CHECK(stretch.set_step(0.5) && about(stretch.factor(), 1.5));
    CHECK(about(pr::ScaleDrag::along_axis(camera, {80, 50}, {}, {1, 0, 0})->update(camera, {65, 50}), 0.5));
    CHECK(about(pr::ScaleDrag::uniform(camera, {60, 50}, {}, 10)->update(camera, {80, 50}), 3));
    CHECK(about(pr::ScaleDrag::uniform(camera, {80, 50}, {})->update(camera, {110, 50}), 2));
}

inline void gizmo_handles() {
    using Handle = pr::GizmoHandle;
    const pr::Camera camera = front_camera();
    pr::Gizmo made;
    CHECK(!made.target() && made.draw(camera).empty() && made.options() == pr::GizmoOptions{});
    CHECK(made.set_options({.size = 40, .line_width = 2, .tolerance = 3}) && made.set_target({}));
    pr::Gizmo gizmo = std::move(made);
    CHECK(gizmo.options().size == 40 && gizmo.options().mode == pr::GizmoMode::translate && gizmo.target());
    CHECK(gizmo.pick(camera, {75, 53}) == Handle::x && gizmo.pick(camera, {75, 58}) == Handle::none);
    CHECK(gizmo.pick(camera, {50, 25}) == Handle::y && gizmo.pick(camera, {50, 50}) == Handle::view);
    CHECK(gizmo.pick(camera, gizmo.cursor_on(camera, Handle::xy).value()) == Handle::xy);
    CHECK(!gizmo.cursor_on(camera, Handle::z) && !gizmo.cursor_on(camera, Handle::yz)); // They are edge on.

    const std::vector<pr::GizmoPrimitive> drawn = gizmo.draw(camera, Handle::x);
    CHECK(std::any_of(drawn.begin(), drawn.end(), [](const pr::GizmoPrimitive& p) {
        return p.handle == Handle::x && p.highlighted && p.vertex_count == 2 && p.width > 0 && p.color[3] > 0;
    }));
    for (const pr::GizmoPrimitive& p : drawn) {
        CHECK(about(p.cursors[1], {50 + 10 * p.positions[1].x, 50 - 10 * p.positions[1].y}));
    }

    // The target's x runs up the screen.
    CHECK(gizmo.set_options({.local = true, .size = 40}) && gizmo.set_target(pr::rotation({0, 0, 1}, quarter_turn)));
    CHECK(gizmo.pick(camera, {50, 25}) == Handle::x);
    gizmo.clear_target();
    CHECK(!gizmo.target());
    gizmo = pr::Gizmo();
    CHECK(!gizmo.options().local);

    CHECK(named(Handle::none, "none") && named(Handle::x, "x") && named(Handle::y, "y") && named(Handle::z, "z"));
    CHECK(named(Handle::yz, "yz") && named(Handle::zx, "zx") && named(Handle::xy, "xy") && named(Handle::view, "view"));
    CHECK(named(pr::GizmoMode::translate, "translate") && named(pr::GizmoMode::rotate, "rotate"));
    CHECK(named(pr::GizmoMode::scale, "scale"));
}

inline void gizmo_drags() {
    const pr::Camera camera = front_camera();
    pr::Gizmo gizmo;
    CHECK(gizmo.set_options({.size = 40, .translate_step = 0.5}) && gizmo.set_target({}));
    CHECK(!gizmo.begin_drag(camera, {5, 95}) && gizmo.begin_drag(camera, {75, 50}));
    CHECK(gizmo.dragged() == pr::GizmoHandle::x && about(gizmo.drag(camera, {91, 45}).offset, {1.5, 0, 0}));
    CHECK(about(gizmo.end_drag().transform(0, 3), 1.5) && about(gizmo.target().value()(0, 3), 1.5));

    pr::Scene scene;
    const std::array ids{*scene.add(square(), {.transform = pr::translation({2.25, 2, 0})})};
    CHECK(gizmo.set_options({.size = 40}) && gizmo.set_target({}) && gizmo.begin_drag(camera, {75, 50}));
    const pr::GizmoChange change = gizmo.drag(camera, {83, 21}, scene, {});
    CHECK(about(change.snapped.value().position, {3.25, 3, 0}) && about(change.offset, {3.25, 0, 0}));
    CHECK(!gizmo.drag(camera, {83, 21}, scene, ids, {.radius = 4}).snapped);
    CHECK(!gizmo.drag(camera, {83, 21}, scene, {}, {}, {.layers = 2}).snapped);
    gizmo.cancel_drag();
    CHECK(gizmo.dragged() == pr::GizmoHandle::none && about(gizmo.target().value()(0, 3), 0));

    // An eighth of a turn about z, from wherever the ring is taken.
    CHECK(gizmo.set_options({.mode = pr::GizmoMode::rotate, .size = 40, .rotate_step = 0.5}));
    const pr::Vec2 spoke = gizmo.cursor_on(camera, pr::GizmoHandle::z).value() - pr::Vec2{50, 50};
    CHECK(gizmo.begin_drag(camera, {50 + spoke.x, 50 + spoke.y}));
    const pr::GizmoChange turn = gizmo.drag(camera, {50 + spoke.x + spoke.y, 50 + spoke.y - spoke.x});
    CHECK(about(turn.axis, {0, 0, 1}) && about(turn.angle, 1));
    gizmo.cancel_drag();

    CHECK(gizmo.set_options({.mode = pr::GizmoMode::scale, .size = 40, .scale_step = 0.5}));
    const pr::Vec2 cube = gizmo.cursor_on(camera, pr::GizmoHandle::x).value();
    CHECK(gizmo.begin_drag(camera, cube));
    CHECK(about(gizmo.drag(camera, {50 + 2.1 * (cube.x - 50), 50}).factors, {2, 1, 1}));
}

} // namespace release_1_1
