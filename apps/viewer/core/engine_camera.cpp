#include "core/engine_camera.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::viewer {
namespace {

// Engines' matrices are floats.
constexpr double rounding = 1e-6;

/// Where all rays meet, unless they are parallel.
std::optional<Vec3> eye_of(const Camera& camera) {
    const Mat4& projection = camera.projection();
    if (Vec3{projection(3, 0), projection(3, 1), projection(3, 2)} == Vec3{}) return std::nullopt;
    const Mat4 back = inverse(projection).value_or(Mat4{});
    return transform_point(inverse(camera.view()).value_or(Mat4{}),
                           Vec3{back(0, 2), back(1, 2), back(2, 2)} / back(3, 2));
}

/// A view that is level orbits about the world's axis, and not about the top of its own screen.
Vec3 orbit_axis(Vec3 right, Vec3 top) {
    for (const Vec3 axis : {Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        if (std::abs(dot(axis, right)) < rounding && dot(axis, top) > 0.1) return axis;
    }
    return top;
}

} // namespace

Vec2 EngineCamera::window() const {
    const Viewport& viewport = camera.viewport();
    const Vec2 corner = Vec2{viewport.x + viewport.width, viewport.y + viewport.height} / camera.options().pixel_scale;
    return {std::max(std::ceil(corner.x), 1.0), std::max(std::ceil(corner.y), 1.0)};
}

Lens lens_of(const EngineCamera& engine, const Box& bounds) {
    const Camera& camera = engine.camera;
    const Vec2 window = engine.window();
    const Ray middle = camera.ray_at(window / 2);
    const Ray side = camera.ray_at({window.x, window.y / 2});
    const Ray upper = camera.ray_at({window.x / 2, 0});
    const std::optional<Vec3> focus = eye_of(camera);
    const Vec3 eye = focus.value_or(middle.origin);
    Vec3 forward = middle.direction;
    if (focus) {
        const Mat4 to_clip = camera.projection() * camera.view();
        forward = normalize(Vec3{to_clip(3, 0), to_clip(3, 1), to_clip(3, 2)});
        if (dot(forward, middle.direction) < 0) forward = -forward;
    }

    // Where the rays cross a plane one unit ahead, from the point straight ahead.
    const auto aside = [&](const Ray& ray) {
        const Vec3 way = focus ? ray.direction / dot(ray.direction, forward) : ray.origin - eye;
        return way - forward * dot(way, forward);
    };
    const Vec3 center = aside(middle);
    const Vec3 across = aside(side) - center;
    const Vec3 rise = aside(upper) - center;
    const Vec3 top = normalize(rise);
    const bool left_handed = dot(cross(forward, top), across) < 0;
    const Vec3 right = cross(forward, top) * (left_handed ? -1 : 1);
    const double half_height = length(rise);
    const double half_width = half_height * window.x / window.y;

    const double near_distance = dot(middle.origin - eye, forward);
    const double depth = bounds.empty() ? 0 : std::abs(dot(bounds.center() - eye, forward));
    const double aim = std::max({depth, 2 * near_distance, 1e-3 * length(bounds.empty() ? Vec3{} : bounds.size())});
    Lens lens{{.eye = eye,
               .target = eye + forward * (aim > 0 ? aim : 1),
               .up = orbit_axis(right, top),
               .size = {static_cast<int>(window.x), static_cast<int>(window.y)},
               .left_handed = left_handed},
              {},
              {}};
    (focus ? lens.flags.fov_y : lens.flags.ortho_height) = 2 * (focus ? std::atan(half_height) : half_height);

    Vec3 facing = normalize(cross(side.origin - middle.origin, upper.origin - middle.origin));
    if (dot(facing, middle.direction) < 0) facing = -facing;
    if (length(cross(facing, forward)) > 1e3 * rounding) {
        lens.clip_planes.push_back({facing, -dot(facing, middle.origin)});
    } else {
        lens.flags.near_distance = near_distance;
        const double far_distance = near_distance + middle.max_distance * dot(middle.direction, forward);
        if (std::isfinite(far_distance) && far_distance > near_distance) lens.flags.far_distance = far_distance;
    }

    Mat4 unwarp;
    unwarp(0, 0) = dot(across, right) / half_width;
    unwarp(1, 0) = dot(across, top) / half_height;
    unwarp(0, 3) = dot(center, right) / half_width;
    unwarp(1, 3) = dot(center, top) / half_height;
    if (std::max({std::abs(unwarp(0, 0) - 1), std::abs(unwarp(1, 0)), std::abs(unwarp(0, 3)), std::abs(unwarp(1, 3))}) >
        10 * rounding) {
        lens.warp = inverse(unwarp);
    }
    return lens;
}

} // namespace pickray::viewer
