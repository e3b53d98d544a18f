#include <pickray/camera.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"
#include "view/conventions.hpp"
#include "view/screen.hpp"

namespace pickray {
namespace {

using detail::refuse;

Result<> check_window(const Viewport& viewport, const CameraOptions& options) {
    if (!detail::is_finite(Vec2{viewport.x, viewport.y})) {
        return refuse(ErrorCode::not_finite, "the viewport's corner is not finite (", viewport.x, ", ", viewport.y,
                      ")");
    }
    if (Result<> valid = detail::check_positive(viewport.width, "the viewport's width"); !valid) return valid;
    if (Result<> valid = detail::check_positive(viewport.height, "the viewport's height"); !valid) return valid;
    return detail::check_positive(options.pixel_scale, "pixel_scale");
}

/// An unprojected point's w is one over its clip-space w: positive in front of the eye, and falling with distance under
/// perspective. An orthographic projection keeps it constant, so either direction of depth is a possible camera.
Result<> check_depth(const Mat4& unproject, const detail::DepthEnds& ends) {
    // An oblique near plane may pass behind the eye in part of the view, so take the corner where it is nearest.
    const double near_w = unproject(3, 3) + std::abs(unproject(3, 0)) + std::abs(unproject(3, 1));
    const bool backwards = unproject(3, 2) > 16 * detail::float_roundoff * std::abs(near_w);
    if (near_w > 0 && !backwards) return {};
    return refuse(ErrorCode::invalid_argument, "the depth range ", ends.name,
                  " does not fit the projection: it puts the near plane ",
                  backwards ? "beyond the far plane. Reversed depth is one_to_zero or one_to_minus_one, and ordinary "
                              "depth is zero_to_one or minus_one_to_one"
                            : "behind the eye");
}

double clip_y_sign(const CameraOptions& options) { return options.clip_y_down ? 1 : -1; }

} // namespace

Result<Camera> Camera::create(const Mat4& view, const Mat4& projection, const Viewport& viewport, DepthRange depth,
                              const CameraOptions& options) {
    if (Result<> valid = detail::check_depth_range(depth); !valid) return valid.error();
    if (Result<> valid = detail::check_affine(view, "the view matrix"); !valid) return valid.error();
    if (Result<> valid = detail::check_finite(projection, "the projection matrix"); !valid) return valid.error();
    if (Result<> valid = check_window(viewport, options); !valid) return valid.error();

    Mat4 exactly_affine = view;
    for (std::size_t j = 0; j < 4; ++j) exactly_affine(3, j) = j == 3 ? 1 : 0;
    std::optional<Mat4> to_world = inverse(exactly_affine);
    if (!to_world) return refuse(ErrorCode::invalid_argument, "the view matrix is singular");
    std::optional<Mat4> to_view = inverse(projection);
    if (!to_view) return refuse(ErrorCode::invalid_argument, "the projection matrix is singular");

    Camera camera;
    camera.view_ = view;
    camera.projection_ = projection;
    camera.viewport_ = viewport;
    camera.depth_ = depth;
    camera.options_ = options;

    // The eye is added last, so that its distance from the origin costs a ray's direction no precision.
    camera.eye_ = transform_point(*to_world, {});
    for (std::size_t i = 0; i < 3; ++i) (*to_world)(i, 3) = 0;
    const detail::DepthEnds ends = detail::depth_ends(depth);
    const Mat4 to_clip = translation({0, 0, ends.at_near}) * scaling({1, 1, ends.at_far - ends.at_near});
    camera.unproject_ = *to_world * (*to_view * to_clip);
    // Going by way of the near plane would round away the distant far plane that reversed depth can hold.
    camera.far_w_ = (*to_view)(3, 3) + (*to_view)(3, 2) * ends.at_far;

    if (Result<> valid = check_depth(camera.unproject_, ends); !valid) return valid.error();
    return camera;
}

Ray Camera::ray_at(Vec2 cursor) const {
    const Vec2 pixel = cursor * options_.pixel_scale - Vec2{viewport_.x, viewport_.y};
    const double x = 2 * pixel.x / viewport_.width - 1;
    const double y = (2 * pixel.y / viewport_.height - 1) * clip_y_sign(options_);

    const Mat4& m = unproject_;
    const Vec3 start =
        Vec3{m(0, 0), m(1, 0), m(2, 0)} * x + Vec3{m(0, 1), m(1, 1), m(2, 1)} * y + Vec3{m(0, 3), m(1, 3), m(2, 3)};
    const Vec3 step{m(0, 2), m(1, 2), m(2, 2)};
    const double tilt = m(3, 0) * x + m(3, 1) * y;
    const double near_w = m(3, 3) + tilt;
    const double far_w = far_w_ + tilt;

    // The far point less the near point, times both their w. The far one's is zero under an infinite far plane, and
    // negative past that, so never divide by it for the direction.
    const Vec3 toward = step * near_w - start * m(3, 2);
    const std::optional<Vec3> direction = detail::unit(toward);
    if (!direction) return {eye_, {}, -1};
    if (near_w <= 0) return {eye_ + step / m(3, 2), *direction, -1};
    return {eye_ + start / near_w, *direction,
            far_w > 0 ? dot(toward, *direction) / (near_w * far_w) : detail::infinity};
}

std::optional<Vec2> Camera::cursor_at(Vec3 point) const {
    const Vec3 seen = transform_direction(view_, point - eye_);
    const Vec3 clip = transform_point(projection_, seen);
    const double w = dot({projection_(3, 0), projection_(3, 1), projection_(3, 2)}, seen) + projection_(3, 3);
    if (!(w > 0)) return std::nullopt;
    const Vec2 pixel{viewport_.x + (clip.x / w + 1) * viewport_.width / 2,
                     viewport_.y + (clip.y / w * clip_y_sign(options_) + 1) * viewport_.height / 2};
    if (!detail::is_finite(pixel)) return std::nullopt;
    return pixel / options_.pixel_scale;
}

bool Camera::contains(Vec2 cursor) const {
    const Vec2 pixel = cursor * options_.pixel_scale;
    return pixel.x >= viewport_.x && pixel.x < viewport_.x + viewport_.width && pixel.y >= viewport_.y &&
           pixel.y < viewport_.y + viewport_.height;
}

} // namespace pickray
