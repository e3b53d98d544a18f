#include "core/navigator.hpp"

#include <pickray/projection.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pickray::viewer {

io::Axes axes_for(Vec3 up, bool left_handed) {
    up = normalize(up);
    const Vec3 right = normalize(cross(up, std::abs(up.z) > 0.7 ? Vec3{0, -1, 0} : Vec3{0, 0, 1}));
    return {up, cross(right, up) * (left_handed ? -1 : 1), left_handed};
}

Result<Navigator> Navigator::create(const app::CameraFlags& flags, const Box& bounds) {
    const Result<app::View> view = app::resolve_view(flags, bounds);
    if (!view) return view.error();
    if (const Result<Camera> camera = app::make_camera(*view); !camera) return camera.error();
    Navigator navigator;
    navigator.view_ = *view;
    navigator.axes_ = axes_for(view->up, view->left_handed);
    navigator.fixed_near_ = flags.near_distance;
    navigator.fixed_far_ = flags.far_distance;
    return navigator;
}

Result<Navigator> Navigator::facing(const io::Axes& axes, const Box& bounds, app::Size size,
                                    std::optional<double> fov_y) {
    Result<Navigator> made =
        create({.up = axes.up, .fov_y = fov_y, .size = size, .left_handed = axes.left_handed}, bounds);
    if (!made) return made;
    Navigator navigator = *made;
    navigator.axes_ = axes;
    app::View& view = navigator.view_;
    const Vec3 to_eye = normalize(axes.front + 0.25 * navigator.side() + 0.45 * axes.up);
    view.eye = view.target + to_eye * length(view.eye - view.target);
    navigator.frame(bounds, {static_cast<double>(size.width) / size.height}, 1.03);
    return navigator;
}

app::View Navigator::view_of(const Surface& surface, const Box& bounds) const {
    const Box box = bounds.empty() ? Box{view_.target, view_.target} : bounds;
    const Vec3 ahead = forward();
    const double focus = length(view_.target - view_.eye);
    const double middle = dot(box.center() - view_.eye, ahead);
    const double reach = 0.55 * length(box.size()) + 0.001 * focus;

    // As close around the scene as they can be, since a depth buffer has only so many steps.
    app::View view = view_;
    view.size = {surface.width, surface.height};
    if (view.ortho_height) {
        view.far_distance = fixed_far_.value_or(std::max(middle, fixed_near_.value_or(middle)) + reach);
        view.near_distance = fixed_near_.value_or(std::min(middle, view.far_distance) - reach);
    } else {
        const double given_near = std::max(fixed_near_.value_or(0), 0.0);
        view.far_distance =
            fixed_far_.value_or(0) > 0 ? *fixed_far_ : std::max({middle + reach, focus, 2 * given_near});
        const double far_distance = view.far_distance;
        const double inside = std::clamp(focus / 100, far_distance * 1e-7, far_distance * 1e-3);
        view.near_distance = given_near > 0 ? given_near : std::clamp((middle - reach) / 2, inside, far_distance / 2);
    }
    return view;
}

Result<Camera> Navigator::camera(const Surface& surface, const Box& bounds) const {
    app::View view = view_of(surface, bounds);
    view.left_handed = false; // Its mirror image has the same rays.
    const Result<Camera> plain = app::make_camera(view);
    if (!plain) return plain.error();
    const Mat4 projection = is_warped() ? warp_->first * plain->projection() : plain->projection();
    return Camera::create(scaling({hand(), 1, 1}) * plain->view(), projection, plain->viewport(), plain->depth_range(),
                          {.pixel_scale = surface.pixel_scale});
}

bool Navigator::is_warped() const {
    if (!warp_) return false;
    const app::View& given = warp_->second;
    return given.eye == view_.eye && given.target == view_.target && given.ortho_height == view_.ortho_height &&
           given.left_handed == view_.left_handed;
}

void Navigator::take_axes(const io::Axes& axes) {
    const bool along = std::abs(dot(forward(), axes.up)) > 1 - 1e-9;
    if (axes.left_handed == axes_.left_handed && (along || axes.up == axes_.up)) axes_ = axes;
}

double Navigator::height_at(Vec3 point) const {
    return view_.ortho_height.value_or(2 * std::tan(view_.fov_y / 2) * std::abs(dot(point - view_.eye, forward())));
}

Vec3 Navigator::to_screen_axes(Vec3 direction) const {
    return {dot(direction, right()), dot(direction, top()), -dot(direction, forward())};
}

Vec3 Navigator::middle(const Opening& opening) const {
    return view_.target + right() * (height_at(view_.target) * opening.aspect * opening.covered / 2);
}

// The target stands for the depth of interest wherever the cursor is over nothing.
void Navigator::focus_on(Vec3 point) {
    const double depth = dot(point - view_.eye, forward());
    if (!view_.ortho_height && depth > 1e-9 * length(view_.eye) && depth > 0) {
        view_.target = view_.eye + forward() * depth;
    }
}

void Navigator::orbit(Vec3 pivot, Vec2 motion) {
    constexpr double radians_per_unit = 0.007;
    constexpr double pole_margin = 0.002;
    if (lent_orthographic_) {
        // At the pivot's depth, things then keep their places on screen.
        const Vec3 deeper = forward() * dot(pivot - view_.target, forward());
        view_.eye = view_.eye + deeper;
        view_.target = view_.target + deeper;
        set_orthographic(false);
    }
    focus_on(pivot);
    const double from_up = std::acos(std::clamp(dot(forward(), up()), -1.0, 1.0));
    const double wanted =
        std::clamp(from_up + motion.y * radians_per_unit, pole_margin, std::numbers::pi - pole_margin);
    const Mat4 turn =
        rotation(up() * hand(), -motion.x * radians_per_unit) * rotation(right() * hand(), from_up - wanted);
    view_.up = up();
    view_.eye = pivot + transform_direction(turn, view_.eye - pivot);
    view_.target = pivot + transform_direction(turn, view_.target - pivot);
}

void Navigator::pan(Vec3 grabbed, Vec2 motion) {
    focus_on(grabbed);
    const Vec3 shift = (top() * motion.y - right() * motion.x) * height_at(grabbed);
    view_.eye = view_.eye + shift;
    view_.target = view_.target + shift;
}

void Navigator::zoom(Vec3 point, double factor) {
    focus_on(point);
    // Stop short of where doubles can no longer tell the eye from the target, and of where floats overflow.
    const double height = height_at(view_.target) * factor;
    if (factor < 1 ? height < 1e-9 * length(point) + 1e-15 : height > 1e15) return;
    Vec3 shift = (point - view_.eye) * (1 - factor);
    if (view_.ortho_height) {
        *view_.ortho_height *= factor;
        shift = shift - forward() * dot(shift, forward());
        view_.target = view_.target + shift;
    } else {
        view_.target = view_.target + (point - view_.target) * (1 - factor);
    }
    view_.eye = view_.eye + shift;
}

// The lens stays symmetric, so that an eye and a target still say all of the view: it steps aside instead.
void Navigator::frame(const Box& box, const Opening& opening, double margin) {
    const Result<Framing> framing =
        pickray::frame(box, {forward(), view_.up, view_.fov_y, opening.aspect * (1 - opening.covered), margin});
    if (!framing) return;
    view_.eye = framing->eye;
    view_.target = framing->target;
    if (view_.ortho_height) {
        view_.ortho_height = framing->orthographic.height;
    } else if (opening.covered > 0) {
        // Seen aslant, what is nearer than the middle of the box is farther out, so it needs more room.
        const double half_width = std::tan(view_.fov_y / 2) * opening.aspect;
        const double aside = half_width * opening.covered;
        const double room = (half_width - aside) / margin;
        double distance = length(view_.eye - view_.target);
        for (unsigned i = 0; i < 8; ++i) {
            const Vec3 half = box.size() / 2;
            const Vec3 corner =
                to_screen_axes({i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
            distance = std::max(distance, corner.z + std::abs(corner.x + aside * corner.z) / room);
        }
        view_.eye = view_.target - forward() * distance;
    }
    const Vec3 step = view_.target - middle(opening);
    view_.eye = view_.eye + step;
    view_.target = view_.target + step;
}

void Navigator::look_from(Vec3 direction, Vec3 pivot) {
    if (!view_.ortho_height) {
        set_orthographic(true);
        lent_orthographic_ = true;
    }
    const Vec3 target = to_screen_axes(view_.target - pivot);
    const double distance = length(view_.eye - view_.target);
    const double rise = dot(direction, up());
    view_.up = std::abs(rise) < 1 - 1e-9 ? up() : axes_.front * -rise;
    view_.target = {};
    view_.eye = direction;
    const Vec3 turned = pivot + right() * target.x + top() * target.y + direction * target.z;
    view_.target = turned;
    view_.eye = turned + direction * distance;
}

void Navigator::set_orthographic(bool orthographic) {
    lent_orthographic_ = false;
    const double height = height_at(view_.target);
    if (orthographic) {
        view_.ortho_height = height;
    } else {
        view_.eye = view_.target - forward() * (height / (2 * std::tan(view_.fov_y / 2)));
        view_.ortho_height.reset();
    }
}

} // namespace pickray::viewer
