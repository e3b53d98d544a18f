#pragma once

#include "check.hpp"

namespace release_1_0 {

inline void cameras() {
    using Depth = pr::DepthRange;
    const pr::Viewport viewport{20, 40, 400.0F, 200.0};
    CHECK(viewport.x == 20 && viewport.y == 40 && viewport.width == 400 && viewport.height == 200);
    CHECK(refused(pr::Camera::create({}, {}, pr::Viewport{}, Depth::zero_to_one), pr::ErrorCode::invalid_argument));

    const pr::Perspective lens{.fov_y = quarter_turn, .aspect = 2, .near_distance = 1, .far_distance = 11};
    for (const Depth depth :
         {Depth::zero_to_one, Depth::minus_one_to_one, Depth::one_to_zero, Depth::one_to_minus_one}) {
        for (const pr::Handedness hand : {pr::Handedness::right, pr::Handedness::left}) {
            const pr::Mat4 view = *pr::look_at({0, 0, 5}, {0, 0, 0}, {0, 1, 0}, hand);
            const pr::Mat4 projection = *pr::perspective(lens, depth, hand);
            const pr::Camera camera = *pr::Camera::create(view, projection, viewport, depth, {.pixel_scale = 2});
            CHECK(camera.view() == view && camera.projection() == projection && camera.viewport() == viewport);
            CHECK(camera.depth_range() == depth && camera.options().pixel_scale == 2);

            const pr::Ray ray = camera.ray_at({110, 70});
            CHECK(about(ray.origin, {0, 0, 4}) && about(ray.direction, {0, 0, -1}) && about(ray.max_distance, 10));
            CHECK(about(camera.cursor_at({1, 1, 0}).value(), {hand == pr::Handedness::right ? 120 : 100, 60}));
            CHECK(!camera.cursor_at({0, 0, 6}) && camera.contains({10, 20}) && !camera.contains({210, 20}));
        }
    }
}

inline void lenses() {
    const auto depth = pr::DepthRange::zero_to_one;
    const pr::Orthographic lens{.height = 4, .aspect = 2, .near_distance = 1, .far_distance = 3};
    const pr::Mat4 projection = *pr::orthographic(lens, depth, pr::Handedness::left);
    const pr::CameraOptions vulkan{.clip_y_down = true};
    const pr::Ray ray = pr::Camera::create({}, projection, {0, 0, 200, 100}, depth, vulkan)->ray_at({0, 0});
    CHECK(about(ray.origin, {-4, -2, 1}) && about(ray.direction, {0, 0, 1}) && about(ray.max_distance, 2));

    const pr::FrameOptions options{.direction = {-1, 0, 0}, .up = {0, 0, 1}, .fov_y = 1, .aspect = 2, .margin = 1.5};
    const pr::Framing framing = *pr::frame({{0, 0, 0}, {2, 2, 2}}, options);
    CHECK(about(framing.target, {1, 1, 1}) && about(pr::normalize(framing.target - framing.eye), options.direction));
    const pr::Mat4 view = *pr::look_at(framing.eye, framing.target, options.up);
    for (const pr::Mat4& framed :
         {*pr::perspective(framing.perspective, depth), *pr::orthographic(framing.orthographic, depth)}) {
        const pr::Camera camera = *pr::Camera::create(view, framed, {0, 0, 200, 100}, depth);
        CHECK(camera.contains(camera.cursor_at({2, 2, 2}).value()));
    }
    CHECK(!pr::frame(pr::Box{}));
}

} // namespace release_1_0
