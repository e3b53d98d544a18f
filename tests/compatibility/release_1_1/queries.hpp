#pragma once

#include "check.hpp"

namespace release_1_1 {

inline void fronts() {
    const pr::Camera camera = front_camera();
    pr::Scene scene;
    const pr::ObjectId cloud = *scene.add(mesh_of(pr::Topology::points, {{0.1F, 0, 0}, {0.3F, 0, 1}}));
    CHECK(scene.pick_within(camera, {50, 50}, {.radius = 4, .prefer = pr::Prefer::kind}).value().primitive == 0);
    CHECK(scene.pick_within(camera, {50, 50}, {.radius = 4, .prefer = pr::Prefer::front}).value().primitive == 1);
    CHECK(scene.snap(camera, {50, 50}, {.radius = 4, .prefer = pr::Prefer::front}).value().primitive == 1);

    CHECK(scene.explain_within(camera, {50, 50}, cloud, {.radius = 4})->reason == pr::Reason::picked);
    CHECK(scene.explain_within(camera, {50, 50}, cloud, {.radius = 4}, {.layers = 2})->reason ==
          pr::Reason::wrong_layer);
    CHECK(scene.explain_within(camera, {50, 50}, cloud, {.radius = -1})->reason == pr::Reason::bad_tolerance);
    CHECK(named(pr::Reason::bad_tolerance, "bad_tolerance"));

    const pr::Filter stop{.should_cancel = [] { return true; }};
    CHECK(scene.explain(camera, {90, 50}, cloud, stop).error().code == pr::ErrorCode::cancelled);
}

inline void snaps() {
    const pr::Camera camera = front_camera();
    pr::Scene scene;
    CHECK(scene.add(square()));
    CHECK(scene.add(mesh_of(pr::Topology::line_strip, {{2, 0, 0}, {2.5F, 0, 0}, {4.5F, 0, 0}})));
    CHECK(scene.add(mesh_of(pr::Topology::lines, {{4, -1, 0}, {4, 2, 0}})));
    const auto snaps_to = [&](pr::Vec2 cursor, pr::SnapOptions options, const std::string& kind, pr::Vec3 position) {
        options.radius = 3;
        const pr::Hit hit = scene.snap(camera, cursor, options).value();
        return named(hit.kind, kind) && about(hit.position, position);
    };
    CHECK(snaps_to({59, 42}, {}, "vertex", {1, 1, 0}));
    CHECK(snaps_to({59, 42}, {.vertices = false}, "edge", {1, 0.8, 0}));
    CHECK(snaps_to({59, 42}, {.vertices = false, .edges = false}, "surface", {0.9, 0.8, 0}));
    CHECK(!scene.snap(camera, {51, 50}, {.radius = 3, .surfaces = false})); // The diagonal is inside a face.
    CHECK(snaps_to({89, 48}, {.intersections = true}, "intersection", {4, 0, 0}));
    CHECK(snaps_to({76, 49}, {.crease_angle = 0.5}, "vertex", {2.5, 0, 0}));
    CHECK(snaps_to({76, 49}, {.crease_angle = 0.5, .corners_only = true}, "edge", {2.6, 0, 0}));

    CHECK(named(pr::HitKind::line, "line") && named(pr::HitKind::point, "point"));
    CHECK(named(pr::HitKind::midpoint, "midpoint") && named(pr::HitKind::cap, "cap"));
    CHECK(named(pr::HitKind::intersection, "intersection"));
}

inline void regions() {
    const pr::Camera camera = front_camera();
    pr::Scene scene;
    CHECK(scene.add(square()));
    const pr::Region brush = *pr::Region::circle({60, 40}, 3);
    CHECK(about(std::hypot(brush.outline()[0].x - 60, brush.outline()[0].y - 40), 3));
    const pr::Selected corner = scene.select(camera, brush, {.vertices = true, .edges = true, .faces = true}).at(0);
    CHECK(corner.vertices == Numbers{2} && corner.edges == Edges{{1, 2}, {2, 3}} && corner.faces == Numbers{7});
    CHECK(scene.select(camera, brush, {}, {.should_cancel = [] { return true; }}).empty());

    // A speck between the centres of pixels.
    CHECK(scene.add(square(), {.transform = pr::translation({1.1, 1.1, 0}) * pr::scaling({0.01, 0.01, 1})}));
    CHECK(scene.select(camera, brush, {.visible_only = true}).size() == 2);
    CHECK(scene.select(camera, brush, {.pixels_only = true}).size() == 1);
}

inline void distances() {
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(square());
    const pr::Hit hit = scene.closest({4, 0, 4}, 6).value();
    CHECK(hit.object == id && about(hit.distance, 5) && about(hit.position, {1, 0, 0}));
    CHECK(!scene.closest({4, 0, 4}, 4) && !scene.closest({4, 0, 4}, 6, {.layers = 2}));

    const pr::Sphere ball{{1, 1, 0.5}, 1};
    CHECK(scene.overlap(ball).at(0).object == id &&
          scene.overlap(ball, {.vertices = true}).at(0).vertices == Numbers{2});
    CHECK(scene.overlap(ball, {.enclosed = true}).empty() && scene.overlap(ball, {}, {.layers = 2}).empty());
    CHECK(scene.overlap(ball, {}, {.should_cancel = [] { return true; }}).empty());
}

inline void selections() {
    pr::Scene scene;
    const std::vector<pr::ObjectId> ids{*scene.add(square()), *scene.add(square())};
    pr::SelectionSet set;
    CHECK(set.apply(pr::SelectMode::add, ids).added.size() == 2 && set.objects() == ids);

    set.apply(pr::SelectMode::replace, pr::Selected{.object = ids[0], .vertices = {0, 1}, .edges = {{0, 1}}});
    set.apply(pr::SelectMode::toggle, pr::Selected{.object = ids[0], .vertices = {1, 2}, .faces = {7}});
    CHECK(set.size() == 1);
    const pr::Selected& held = set.items()[0];
    CHECK(held.vertices == Numbers{0, 2} && held.edges == Edges{{0, 1}} && held.faces == Numbers{7});
}

} // namespace release_1_1
