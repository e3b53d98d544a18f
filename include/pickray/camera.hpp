#pragma once

#include <pickray/export.hpp>
#include <pickray/matrix.hpp>
#include <pickray/result.hpp>
#include <pickray/shapes.hpp>
#include <pickray/vector.hpp>

#include <optional>

namespace pickray {

/// The depth that a projection gives to the near plane, then to the far plane.
enum class DepthRange {
    zero_to_one,      ///< Direct3D, Vulkan, Metal, WebGPU.
    minus_one_to_one, ///< OpenGL.
    one_to_zero,      ///< Reversed depth.
    one_to_minus_one, ///< Reversed depth in OpenGL without clip control.
};

/// The rectangle drawn to, in framebuffer pixels from the window's top left.
struct Viewport {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    constexpr Viewport() = default;
    template <detail::Number X, detail::Number Y, detail::Number W, detail::Number H>
    constexpr Viewport(X left, Y top, W columns, H rows)
        : x(static_cast<double>(left)), y(static_cast<double>(top)), width(static_cast<double>(columns)),
          height(static_cast<double>(rows)) {}

    friend constexpr bool operator==(const Viewport&, const Viewport&) = default;
};

struct CameraOptions {
    double pixel_scale = 1;   ///< Framebuffer pixels for each cursor unit.
    bool clip_y_down = false; ///< Clip-space y = -1 is the top of the viewport, as in Vulkan.
};

/// What the renderer drew with. A small value, cheap enough to create every frame.
///
/// A cursor is continuous, from the window's top left: pixel (i, j) has its centre at (i + 0.5, j + 0.5).
class PICKRAY_API Camera {
public:
    /// Refuses what is not finite, a view that is not affine, a singular matrix, an empty viewport, and a depth
    /// range that plainly runs against the projection.
    static Result<Camera> create(const Mat4& view, const Mat4& projection, const Viewport& viewport, DepthRange depth,
                                 const CameraOptions& options = {});

    /// The ray through `cursor`, from the near plane to the far plane, in world space. Its direction has unit length.
    /// A cursor outside the viewport has one too, so that a drag may leave the window. Where an oblique near
    /// plane leaves nothing to see, the ray starts at the eye and its `max_distance` is negative. A cursor that is not
    /// finite gives a ray without a direction. Neither hits anything.
    [[nodiscard]] Ray ray_at(Vec2 cursor) const;

    /// The cursor over a world `point`, perhaps outside the viewport. Nothing at or behind a perspective camera's eye.
    [[nodiscard]] std::optional<Vec2> cursor_at(Vec3 point) const;

    /// Whether `cursor` is in the viewport, which has its left and top edges but not its right and bottom ones.
    [[nodiscard]] bool contains(Vec2 cursor) const;

    [[nodiscard]] const Mat4& view() const { return view_; }
    [[nodiscard]] const Mat4& projection() const { return projection_; }
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] DepthRange depth_range() const { return depth_; }
    [[nodiscard]] const CameraOptions& options() const { return options_; }

private:
    Camera() = default;

    Mat4 view_;
    Mat4 projection_;
    Vec3 eye_;         // The origin of view space, in world space.
    Mat4 unproject_;   // From clip x, y, the share of the depth range, and 1, to a homogeneous offset from `eye_`.
    double far_w_ = 0; // That offset's w at the middle of the far plane.
    Viewport viewport_;
    DepthRange depth_ = DepthRange::zero_to_one;
    CameraOptions options_;
};

} // namespace pickray
