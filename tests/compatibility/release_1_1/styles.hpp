#pragma once

#include "check.hpp"

namespace release_1_1 {

inline void styles() {
    const pr::Camera camera = front_camera();
    pr::Scene scene;
    const pr::ObjectId front = *scene.add(square());
    const pr::ObjectId back = *scene.add(square(), {.transform = pr::translation({0, 0, -2}), .style = {.overlay = 1}});
    CHECK(scene.describe(back)->style == pr::DrawStyle{.overlay = 1});
    CHECK(scene.pick(camera, {55, 50}).value().object == back && about(height_at(scene, 0.5, 0), 0));
    CHECK(scene.explain(camera, {55, 50}, front)->reason == pr::Reason::under_overlay);

    CHECK(scene.set_style(back, {.depth_bias = 3}) && about(scene.pick(camera, {55, 50}).value().distance, 6));
    CHECK(scene.explain(camera, {55, 50}, front)->reason == pr::Reason::depth_biased);

    const pr::ObjectId dot = *scene.add(mesh_of(pr::Topology::points, {{3, 3, 0}}), {.style = {.width = 6}});
    CHECK(scene.pick(camera, {82, 20}).value().object == dot && !scene.pick(camera, {84, 20}));

    // Eight cursor units wide, and facing a camera that looks along -x.
    const auto depth = pr::DepthRange::zero_to_one;
    const pr::Camera side = *pr::Camera::create(*pr::look_at({9, 0, 0}, {}, {0, 1, 0}), *pr::perspective({}, depth),
                                                {0, 0, 100, 100}, depth);
    pr::Scene icons;
    CHECK(
        icons.add(square(), {.transform = pr::scaling({4, 4, 4}), .style = {.billboard = true, .pixel_sized = true}}));
    CHECK(icons.pick(side, {53, 50}) && !icons.pick(side, {55, 50}) && !icons.raycast_any(down_at(0, 0)));
}

inline void sections() {
    const pr::Camera camera = front_camera();
    pr::Scene scene;
    const pr::ObjectId housing = *scene.add(pr::Box{{-2, -2, -2}, {2, 2, 2}}, {.layers = 2});
    const pr::ObjectId inside = *scene.add(square());

    const pr::Filter locked{.layers = 1, .occluder_layers = 2};
    CHECK(scene.pick(camera, {55, 50}, {.layers = 1}) && !scene.pick(camera, {55, 50}, locked));
    CHECK(scene.explain(camera, {55, 50}, inside, locked)->reason == pr::Reason::blocked);

    const pr::Filter cut{.clip_planes = {{{0, 0, -1}, 1}}, .caps = true};
    const pr::Hit cap = scene.pick(camera, {55, 50}, cut).value();
    CHECK(cap.object == housing && cap.kind == pr::HitKind::cap && about(cap.position, {0.5, 0, 1}));
    CHECK(scene.explain(camera, {55, 50}, inside, cut)->reason == pr::Reason::capped);

    CHECK(named(pr::Reason::under_overlay, "under_overlay") && named(pr::Reason::depth_biased, "depth_biased"));
    CHECK(named(pr::Reason::blocked, "blocked") && named(pr::Reason::capped, "capped"));
}

} // namespace release_1_1
