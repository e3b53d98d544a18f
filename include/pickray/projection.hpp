#pragma once

#include <pickray/camera.hpp>
#include <pickray/export.hpp>
#include <pickray/matrix.hpp>
#include <pickray/result.hpp>
#include <pickray/shapes.hpp>

namespace pickray {

/// A right-handed camera looks down its -z axis, a left-handed one down +z.
enum class Handedness { right, left };

struct Perspective {
    double fov_y = 0.7853981633974483; ///< The vertical field of view, in radians.
    double aspect = 1;                 ///< Width over height.
    double near_distance = 0.1;
    double far_distance = 1000; ///< May be infinite.
};

struct Orthographic {
    double height = 2; ///< Of the view, in world units.
    double aspect = 1; ///< Width over height.
    double near_distance = 0;
    double far_distance = 1000;
};

/// A view matrix. Refuses an eye on its target, and an `up` along the line of sight.
PICKRAY_API Result<Mat4> look_at(Vec3 eye, Vec3 target, Vec3 up, Handedness handedness = Handedness::right);

/// Projection matrices, for the same handedness as the view.
PICKRAY_API Result<Mat4> perspective(const Perspective& lens, DepthRange depth,
                                     Handedness handedness = Handedness::right);
PICKRAY_API Result<Mat4> orthographic(const Orthographic& lens, DepthRange depth,
                                      Handedness handedness = Handedness::right);

struct FrameOptions {
    Vec3 direction{0, 0, -1}; ///< The line of sight, of any length but zero.
    Vec3 up{0, 1, 0};
    double fov_y = 0.7853981633974483; ///< In radians.
    double aspect = 1;                 ///< Width over height.
    double margin = 1.1;               ///< 1 lets the box touch the edge of the view.
};

/// A place from which a whole box is in view, through either lens.
struct Framing {
    Vec3 eye;
    Vec3 target;
    Perspective perspective;
    Orthographic orthographic;
};

/// Refuses an empty box. A box that is a single point is framed as if it were one unit across.
PICKRAY_API Result<Framing> frame(const Box& box, const FrameOptions& options = {});

} // namespace pickray
