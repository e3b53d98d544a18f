#include "oracle/view.hpp"

namespace oracle {

namespace {

// One clip coordinate, or a sum of them, as a function of the view-space point.
struct Linear {
    Point slope;
    double offset = 0;

    double operator()(Point p) const { return inner(slope, p) + offset; }
};

Linear clip_coordinate(const pr::Camera& camera, std::size_t row) {
    const auto& e = camera.projection().elements;
    return {{e[row], e[4 + row], e[8 + row]}, e[12 + row]};
}

// Zero where the clip coordinate over w equals `value`, and of the sign of `side` where it is greater.
Linear level(const pr::Camera& camera, std::size_t row, double value, double side = 1) {
    const Linear top = clip_coordinate(camera, row);
    const Linear w = clip_coordinate(camera, 3);
    return {(top.slope - w.slope * value) * side, (top.offset - w.offset * value) * side};
}

std::array<Linear, 2> depth_limits(const pr::Camera& camera) {
    const std::array<double, 2> depth = depth_values(camera.depth_range());
    const double side = depth[1] > depth[0] ? 1 : -1;
    return {level(camera, 2, depth[0], side), level(camera, 2, depth[1], -side)};
}

double y_sign(const pr::Camera& camera) { return camera.options().clip_y_down ? 1 : -1; }

} // namespace

std::array<double, 2> depth_values(pr::DepthRange range) {
    if (range == pr::DepthRange::zero_to_one) return {0, 1};
    if (range == pr::DepthRange::minus_one_to_one) return {-1, 1};
    if (range == pr::DepthRange::one_to_zero) return {1, 0};
    return {1, -1};
}

bool in_viewport(const pr::Camera& camera, pr::Vec2 cursor) {
    const pr::Viewport& port = camera.viewport();
    const double x = cursor.x * camera.options().pixel_scale;
    const double y = cursor.y * camera.options().pixel_scale;
    return x >= port.x && x < port.x + port.width && y >= port.y && y < port.y + port.height;
}

// The ray is the line where the cursor's column and row, each a plane in view space, meet.
pr::Ray ray_at(const pr::Camera& camera, pr::Vec2 cursor) {
    const pr::Viewport& port = camera.viewport();
    const double scale = camera.options().pixel_scale;
    const Linear column = level(camera, 0, 2 * (cursor.x * scale - port.x) / port.width - 1);
    const Linear row = level(camera, 1, y_sign(camera) * (2 * (cursor.y * scale - port.y) / port.height - 1));
    const auto [start, end] = depth_limits(camera);

    const Affine planes = Affine{column.slope, row.slope, start.slope, {}}.transposed();
    const Point origin = planes.undo().direction({-column.offset, -row.offset, -start.offset});
    Point along = outer(column.slope, row.slope);
    if (inner(along, start.slope) < 0) along = along * -1;
    const double closing = -inner(end.slope, along);

    const Affine view = Affine::from(camera.view());
    const Point direction = view.undo().direction(along);
    return {view.undo().direction(origin - view.origin).vec3(), unit(direction).vec3(),
            closing > 0 ? end(origin) / closing * norm(direction) : infinity};
}

std::optional<pr::Vec2> cursor_at(const pr::Camera& camera, Point point) {
    const Point seen = Affine::from(camera.view()).point(point);
    const double w = clip_coordinate(camera, 3)(seen);
    if (w <= 0) return std::nullopt;
    const pr::Viewport& port = camera.viewport();
    const double x = port.x + (clip_coordinate(camera, 0)(seen) / w + 1) / 2 * port.width;
    const double y = port.y + (y_sign(camera) * clip_coordinate(camera, 1)(seen) / w + 1) / 2 * port.height;
    return pr::Vec2{x / camera.options().pixel_scale, y / camera.options().pixel_scale};
}

std::array<pr::Plane, 2> depth_planes(const pr::Camera& camera) {
    const Affine view = Affine::from(camera.view());
    const auto in_world = [&view](const Linear& limit) {
        return pr::Plane{view.transposed().direction(limit.slope).vec3(), limit(view.origin)};
    };
    const std::array<Linear, 2> limits = depth_limits(camera);
    return {in_world(limits[0]), in_world(limits[1])};
}

} // namespace oracle
