#include "core/scenery.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::viewer {
namespace {

/// A disc under the models as they were opened.
struct Ground {
    Vec3 center;
    double radius = 0;
    Vec3 normal;
    std::array<Vec3, 2> along;
};

std::optional<std::size_t> axis_along(Vec3 direction) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (std::abs(direction[axis]) > 1 - 1e-9) return axis;
    }
    return std::nullopt;
}

Ground ground_of(const Document& document) {
    const Box box = document.opened_bounds.empty() ? Box{{-1, -1, -1}, {1, 1, 1}} : document.opened_bounds;
    const double radius = length(box.size()) > 0 ? length(box.size()) / 2 : 1;
    const Navigator& navigator = document.navigator;
    const Vec3 up = navigator.up();
    const Vec3 forward = navigator.forward();
    // From the side the ground would be a line, so the grid stands behind the models.
    if (navigator.view().ortho_height && axis_along(forward) && std::abs(dot(forward, up)) < 1e-6) {
        return {box.center(), radius, -forward, {cross(forward, up), up}};
    }
    const double height = dot(box.size(), {std::abs(up.x), std::abs(up.y), std::abs(up.z)});
    const Vec3 front = navigator.axes().front;
    return {box.center() - up * (height / 2), radius, up, {cross(up, front), front}};
}

// The finest lines are too dense to show where the ground is nearest, so they come and go unseen.
double finest_cell(const Session& session, const Ground& ground) {
    const app::View& view = session.document.navigator.view();
    const Vec3 to_eye = view.eye - ground.center;
    const double above = dot(to_eye, ground.normal);
    const double beside = std::max(length(to_eye - ground.normal * above) - ground.radius, 0.0);
    const double nearest = std::max(std::hypot(above, beside), 1e-3 * length(to_eye) + 1e-6 * ground.radius);
    const double height = view.ortho_height.value_or(2 * std::tan(view.fov_y / 2) * nearest);
    const double unit = height * session.surface.ui_scale / session.surface.cursor_size().y;
    return std::pow(10.0, std::ceil(std::log10(2 * unit)));
}

Float4 size_of(int width, int height) {
    return {static_cast<float>(width), static_cast<float>(height), 1 / static_cast<float>(width),
            1 / static_cast<float>(height)};
}

} // namespace

double grid_step(const Session& session) { return 10 * finest_cell(session, ground_of(session.document)); }

Scenery make_scenery(const Session& session, const Camera& camera) {
    const Surface& surface = session.surface;
    const Navigator& navigator = session.document.navigator;
    const app::View& view = navigator.view();
    const Mat4& projection = camera.projection();
    // How far a point is from `origin` along `direction`, in lengths of `unit`.
    const auto row = [&](Vec3 direction, Vec3 origin, double unit) {
        return to_float4(transform_direction(camera.view(), direction) / unit,
                         dot(direction, view.eye - origin) / unit);
    };

    Scenery scenery;
    scenery.frame_size = size_of(surface.width, surface.height);
    scenery.shade_size = size_of((surface.width + 1) / 2, (surface.height + 1) / 2);
    scenery.half_view = {static_cast<float>(1 / projection(0, 0)), static_cast<float>(1 / projection(1, 1))};
    scenery.pixel_depth = static_cast<float>(2 / (projection(1, 1) * surface.height));
    scenery.pixel_scale = static_cast<float>(surface.ui_scale * surface.pixel_scale);
    const Float4 up = row(navigator.up(), {}, 1);
    scenery.up = {up[0], up[1], up[2]};
    scenery.orthographic = view.ortho_height ? 1 : 0;

    const Ground ground = ground_of(session.document);
    const double cell = finest_cell(session, ground);
    scenery.ground = row(ground.normal, ground.center, 1);
    for (std::size_t i = 0; i < 2; ++i) {
        // Cells count from a coarse line near the eye, so that floats do for a site far from the origin.
        const Vec3 along = ground.along[i];
        const double first = 100 * std::round(dot(along, view.eye) / (100 * cell));
        scenery.grid[i] = row(along, along * (first * cell), cell);
        scenery.grid_origin[i] = static_cast<float>(-first);
        scenery.grid_center[i] = static_cast<float>(dot(along, ground.center) / cell - first);
        if (const std::optional<std::size_t> axis = axis_along(along)) {
            scenery.axis_colors[i] = axis_colors[*axis];
            scenery.axis_colors[i][3] = 0.7F;
        }
    }
    scenery.grid_fade =
        static_cast<float>(cell / std::max(3 * ground.radius, 1.2 * navigator.height_at(ground.center)));
    // The grid and the shade find their rays through a lens that is centred.
    scenery.grid_alpha = session.options.show_grid && !navigator.is_warped() ? 1 : 0;

    const Box box = session.document.world.scene().bounds();
    // With a border in which nothing stands, since what is outside reads the nearest texel.
    const double half = box.empty() ? 0 : 0.52 * length(box.size());
    if (!session.options.show_shade || navigator.is_warped() || !(half > 0)) return scenery;
    const Vec3 front = navigator.axes().front;
    scenery.overhead = {row(cross(navigator.up(), front), box.center(), half), row(front, box.center(), half),
                        row(navigator.up(), box.center(), half)};
    scenery.shade = 1;
    // From close by, the heights' texels would show.
    const double extent = view.ortho_height.value_or(length(view.eye - box.center()));
    scenery.shadow = static_cast<float>(0.55 * std::min(2 * extent / half, 1.0));
    return scenery;
}

} // namespace pickray::viewer
