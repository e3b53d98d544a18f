#include <pickray/projection.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"
#include "view/conventions.hpp"
#include "view/screen.hpp"

#include <numbers>

namespace pickray {
namespace {

using detail::check_finite;
using detail::check_positive;
using detail::refuse;

/// The sign of view-space z in front of the camera.
double forward_sign(Handedness handedness) { return handedness == Handedness::left ? 1 : -1; }

/// The x, y and z axes of view space, in world space.
Result<std::array<Vec3, 3>> view_axes(Vec3 z, Vec3 up) {
    if (Result<> valid = check_finite(up, "up"); !valid) return valid.error();
    const Vec3 side = cross(detail::unit(up).value_or(Vec3{}), z);
    if (length(side) <= 64 * detail::double_roundoff) {
        return refuse(ErrorCode::invalid_argument, "up ", up, " is zero or lies along the line of sight");
    }
    // Taking x again from y keeps the axes perpendicular when `up` is close to the line of sight.
    const Vec3 y = normalize(cross(z, side));
    return std::array{cross(y, z), y, z};
}

Result<> check_field_of_view(double fov_y, double aspect) {
    if (Result<> valid = check_positive(fov_y, "fov_y"); !valid) return valid;
    if (fov_y >= std::numbers::pi) {
        return refuse(ErrorCode::invalid_argument, "fov_y is in radians and must be under pi, but is ", fov_y);
    }
    return check_positive(aspect, "aspect");
}

Result<> check_order(double near_distance, double far_distance) {
    if (far_distance > near_distance) return {};
    return refuse(std::isnan(far_distance) ? ErrorCode::not_finite : ErrorCode::invalid_argument, "far_distance (",
                  far_distance, ") must be greater than near_distance (", near_distance, ")");
}

/// Finite arguments can still overflow.
Result<Mat4> finished(const Mat4& matrix) {
    if (Result<> valid = check_finite(matrix, "the resulting matrix"); !valid) return valid.error();
    return matrix;
}

/// `half` is half the box's size, and `axes` those of a right-handed view.
Framing fit(Vec3 center, Vec3 half, const std::array<Vec3, 3>& axes, const FrameOptions& options) {
    const double slope = std::tan(options.fov_y / 2);
    double half_height = 0;
    double half_depth = 0;
    double distance = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const Vec3 corner{i & 1U ? half.x : -half.x, i & 2U ? half.y : -half.y, i & 4U ? half.z : -half.z};
        const double needed =
            options.margin * std::max(std::abs(dot(corner, axes[0])) / options.aspect, std::abs(dot(corner, axes[1])));
        half_height = std::max(half_height, needed);
        half_depth = std::max(half_depth, dot(corner, axes[2]));
        distance = std::max(distance, dot(corner, axes[2]) + needed / slope);
    }
    // A rod seen end on would otherwise have the eye on its tip, and a view of no height.
    const double least = detail::max_norm(half) / 100;
    distance = std::max(distance, half_depth + least);
    half_height = std::max(half_height, least);

    const double near_distance = (distance - half_depth) / 2;
    const double far_distance = (distance + half_depth) * 2;
    return {center + axes[2] * distance,
            center,
            {options.fov_y, options.aspect, near_distance, far_distance},
            {2 * half_height, options.aspect, near_distance, far_distance}};
}

} // namespace

Result<Mat4> look_at(Vec3 eye, Vec3 target, Vec3 up, Handedness handedness) {
    if (Result<> valid = detail::check_handedness(handedness); !valid) return valid.error();
    if (Result<> valid = check_finite(eye, "eye"); !valid) return valid.error();
    if (Result<> valid = check_finite(target, "target"); !valid) return valid.error();
    const std::optional<Vec3> forward = detail::unit(target - eye);
    if (!forward) return refuse(ErrorCode::invalid_argument, "eye and target are the same point");
    const Result<std::array<Vec3, 3>> axes = view_axes(*forward * forward_sign(handedness), up);
    if (!axes) return axes.error();

    Mat4 view;
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) view(i, j) = (*axes)[i][j];
        view(i, 3) = -dot((*axes)[i], eye);
    }
    return finished(view);
}

Result<Mat4> perspective(const Perspective& lens, DepthRange depth, Handedness handedness) {
    if (Result<> valid = detail::check_depth_range(depth); !valid) return valid.error();
    if (Result<> valid = detail::check_handedness(handedness); !valid) return valid.error();
    if (Result<> valid = check_field_of_view(lens.fov_y, lens.aspect); !valid) return valid.error();
    if (Result<> valid = check_positive(lens.near_distance, "near_distance"); !valid) return valid.error();
    if (Result<> valid = check_order(lens.near_distance, lens.far_distance); !valid) return valid.error();

    const detail::DepthEnds ends = detail::depth_ends(depth);
    const double span = ends.at_far - ends.at_near;
    const double ratio = lens.near_distance / (lens.far_distance - lens.near_distance); // Zero for an infinite one.
    const double zoom = 1 / std::tan(lens.fov_y / 2);
    const double sign = forward_sign(handedness);
    Mat4 projection = scaling({zoom / lens.aspect, zoom, sign * (ends.at_far + span * ratio)});
    projection(2, 3) = -span * lens.near_distance * (1 + ratio);
    projection(3, 2) = sign;
    projection(3, 3) = 0;
    return finished(projection);
}

Result<Mat4> orthographic(const Orthographic& lens, DepthRange depth, Handedness handedness) {
    if (Result<> valid = detail::check_depth_range(depth); !valid) return valid.error();
    if (Result<> valid = detail::check_handedness(handedness); !valid) return valid.error();
    if (Result<> valid = check_positive(lens.height, "height"); !valid) return valid.error();
    if (Result<> valid = check_positive(lens.aspect, "aspect"); !valid) return valid.error();
    if (!std::isfinite(lens.near_distance) || !std::isfinite(lens.far_distance)) {
        return refuse(ErrorCode::not_finite, "near_distance (", lens.near_distance, ") and far_distance (",
                      lens.far_distance, ") must be finite in an orthographic projection");
    }
    if (Result<> valid = check_order(lens.near_distance, lens.far_distance); !valid) return valid.error();

    const detail::DepthEnds ends = detail::depth_ends(depth);
    const double rate = (ends.at_far - ends.at_near) / (lens.far_distance - lens.near_distance);
    Mat4 projection = scaling({2 / (lens.height * lens.aspect), 2 / lens.height, forward_sign(handedness) * rate});
    projection(2, 3) = ends.at_near - rate * lens.near_distance;
    return finished(projection);
}

Result<Framing> frame(const Box& box, const FrameOptions& options) {
    if (box.empty()) return refuse(ErrorCode::invalid_argument, "the box is empty, so there is nothing to frame");
    if (Result<> valid = check_finite(box.size(), "the size of the box"); !valid) return valid.error();
    if (Result<> valid = check_field_of_view(options.fov_y, options.aspect); !valid) return valid.error();
    if (Result<> valid = check_positive(options.margin, "margin"); !valid) return valid.error();
    if (Result<> valid = check_finite(options.direction, "direction"); !valid) return valid.error();
    const std::optional<Vec3> forward = detail::unit(options.direction);
    if (!forward) return refuse(ErrorCode::invalid_argument, "direction has no length");
    const Result<std::array<Vec3, 3>> axes = view_axes(-*forward, options.up);
    if (!axes) return axes.error();

    const Vec3 size = box.size() == Vec3{} ? Vec3{1, 1, 1} : box.size();
    return fit(box.center(), size / 2, *axes, options);
}

} // namespace pickray
