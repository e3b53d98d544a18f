#include "oracle/styles.hpp"

#include "oracle/view.hpp"

namespace oracle {

namespace {

// Takes x to the right of the screen, y up it, and z to the viewer.
Affine screen_axes(const pr::Camera& camera) {
    const Affine to_world = Affine::from(camera.view()).undo();
    const pr::Mat4& m = camera.projection();
    const double y_up = camera.options().clip_y_down ? -1 : 1;
    const double ahead = inner(to_world.z, depth_planes(camera)[0].normal);
    return {unit(to_world.x * m(0, 0)), unit(to_world.y * (m(1, 1) * y_up)), unit(to_world.z * -ahead), {}};
}

} // namespace

pr::Vec2 pixel_size_at(const pr::Camera& camera, Point point) {
    const pr::Mat4& m = camera.projection();
    const double w = m(3, 2) * Affine::from(camera.view()).point(point).z + m(3, 3);
    const double span = 2 * w * camera.options().pixel_scale;
    return {span / (std::abs(m(0, 0)) * camera.viewport().width),
            span / (std::abs(m(1, 1)) * camera.viewport().height)};
}

double own_stroke_bias(const Object& object, const pr::Camera& camera, Point point) {
    if (!object.is_wide() || object.geometry()->corner_count() != 2) return 0;
    return 4 * object.desc.style.width * pixel_size_at(camera, point).y;
}

std::optional<Object> as_drawn(const Object& object, const pr::Camera& camera) {
    if (!object.follows_camera()) return object;
    const pr::DrawStyle& style = object.desc.style;
    const Affine given = Affine::from(object.desc.transform);
    const Affine axes = screen_axes(camera);
    const pr::Vec2 size = style.pixel_sized ? pixel_size_at(camera, given.origin) : pr::Vec2{1, 1};
    if (!(size.x > 0)) return std::nullopt;

    const Affine own{given.x, given.y, given.z, {}};
    const Affine linear = axes * scaled(size.x, size.y, size.y) * (style.billboard ? own : axes.transposed() * own);
    Object drawn = object;
    drawn.desc.transform = (shifted(given.origin) * linear).mat4();
    drawn.desc.style.billboard = drawn.desc.style.pixel_sized = false;
    place(drawn);
    if (style.pixel_sized) {
        // Its size is as uncertain as the depth of its origin.
        const pr::Box box = local_bounds(object.form);
        const double depth_blur = 16 * double_step * (norm(given.origin) + norm(Affine::from(camera.view()).origin));
        const pr::Vec2 farther = pixel_size_at(camera, given.origin - axes.z * depth_blur);
        drawn.blur += std::abs(farther.y - size.y) * own.stretch() * 4 * std::max(norm(box.lower), norm(box.upper));
    }
    return drawn;
}

std::vector<Object> as_drawn(const World& world, const pr::Camera& camera) {
    std::vector<Object> objects;
    for (const Object& object : world.objects()) {
        if (std::optional<Object> drawn = as_drawn(object, camera)) objects.push_back(*std::move(drawn));
    }
    return objects;
}

std::vector<Object> in_world_space(const World& world) {
    std::vector<Object> objects;
    for (const Object& object : world.objects()) {
        if (object.follows_camera()) continue;
        objects.push_back(object);
        objects.back().desc.style = {};
    }
    return objects;
}

} // namespace oracle
