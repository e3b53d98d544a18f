#include "common/view.hpp"

#include "common/values.hpp"

#include <pickray/projection.hpp>

#include <algorithm>
#include <cmath>

namespace pickray::app {
namespace {

constexpr Vec3 y_axis{0, 1, 0};
constexpr Vec3 z_axis{0, 0, 1};

bool parallel(Vec3 a, Vec3 b) { return length(cross(normalize(a), normalize(b))) < 1e-9; }

double aspect_of(Size size) { return static_cast<double>(size.width) / size.height; }

// From the front, a little to the right and above, so that three sides of a box show. The front is +z, or -y where z
// is up, and the other way in left-handed coordinates.
Vec3 default_direction(const View& view) {
    const Vec3 up = normalize(view.up);
    const Vec3 right = normalize(cross(up, std::abs(up.z) > 0.7 ? -y_axis : z_axis));
    return -normalize((view.left_handed ? cross(up, right) : cross(right, up)) + 0.25 * right + 0.45 * up);
}

Result<> place_eye(View& view, const CameraFlags& flags, const Box& box) {
    view.up = flags.up.value_or(y_axis);
    view.target = flags.target.value_or(box.center());
    if (!flags.eye) {
        // Framing aims at a box's centre, so grow the box until the target is that.
        const Box mirrored{2 * view.target - box.upper, 2 * view.target - box.lower};
        const Result<Framing> framing =
            frame(merge(box, mirrored), {default_direction(view), view.up, view.fov_y, aspect_of(view.size), 1.03});
        if (!framing) return wrong_command("cannot frame the scene without --eye: " + framing.error().message);
        view.eye = framing->eye;
        return {};
    }
    view.eye = *flags.eye;
    if (view.eye == view.target) {
        if (flags.target) return wrong_command("--eye and --target are the same point");
        view.target = view.eye + default_direction(view) * std::max(length(box.size()), 1.0);
    }
    if (parallel(view.target - view.eye, view.up)) {
        if (flags.up) return wrong_command("--up lies along the line from --eye to --target");
        view.up = (view.eye.y > view.target.y) != view.left_handed ? -z_axis : z_axis;
    }
    return {};
}

Result<> place_planes(View& view, const CameraFlags& flags, const Box& box) {
    const Vec3 forward = normalize(view.target - view.eye);
    const double middle = dot(box.center() - view.eye, forward);
    const double reach = dot(box.size(), {std::abs(forward.x), std::abs(forward.y), std::abs(forward.z)}) / 2;
    const double scale = std::max(std::abs(middle) + length(box.size()), length(view.target - view.eye));
    const double nearest = middle - reach;

    view.far_distance = flags.far_distance.value_or(2 * std::max(scale, flags.near_distance.value_or(0)));
    if (view.ortho_height) {
        // What is behind a given eye is not meant to be seen.
        view.near_distance = flags.near_distance.value_or(flags.eye ? 0 : std::min(0.0, nearest - scale / 100));
    } else {
        if (flags.near_distance && *flags.near_distance <= 0) {
            return wrong_command("--near must be more than 0 unless the view is orthographic");
        }
        if (view.far_distance <= 0) return wrong_command("--far must be more than 0 unless the view is orthographic");
        // Distances count from the near plane, so keep it close to the eye.
        const double close = std::min(std::max(nearest / 100, scale * 1e-8), view.far_distance / 100);
        view.near_distance = flags.near_distance.value_or(close);
    }
    if (!(view.near_distance < view.far_distance)) return wrong_command("--far must be more than --near");
    return {};
}

} // namespace

Result<View> resolve_view(const CameraFlags& flags, const Box& bounds) {
    const Box box = bounds.empty() ? Box{{-1, -1, -1}, {1, 1, 1}} : bounds;
    View view;
    view.fov_y = flags.fov_y.value_or(to_radians(45));
    view.ortho_height = flags.ortho_height;
    view.size = flags.size;
    view.left_handed = flags.left_handed;
    if (const Result<> placed = place_eye(view, flags, box); !placed) return placed.error();
    if (const Result<> placed = place_planes(view, flags, box); !placed) return placed.error();
    return view;
}

Result<Camera> make_camera(const View& view, DepthRange depth) {
    const auto refusal = [](const char* flags, const Error& cause) {
        return wrong_command(std::string(flags) + " give no camera: " + cause.message);
    };
    const Handedness hand = view.left_handed ? Handedness::left : Handedness::right;
    const Result<Mat4> to_view = look_at(view.eye, view.target, view.up, hand);
    if (!to_view) return refusal("--eye, --target and --up", to_view.error());

    const char* lens_flags = view.ortho_height ? "--ortho, --near and --far" : "--fov, --near and --far";
    const double aspect = aspect_of(view.size);
    const Result<Mat4> projection =
        view.ortho_height
            ? orthographic({*view.ortho_height, aspect, view.near_distance, view.far_distance}, depth, hand)
            : perspective({view.fov_y, aspect, view.near_distance, view.far_distance}, depth, hand);
    if (!projection) return refusal(lens_flags, projection.error());

    Result<Camera> camera = Camera::create(*to_view, *projection, {0, 0, view.size.width, view.size.height}, depth);
    if (!camera) return refusal(lens_flags, camera.error());
    return camera;
}

} // namespace pickray::app
