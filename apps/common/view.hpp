#pragma once

#include "common/flags.hpp"

#include <pickray/camera.hpp>
#include <pickray/result.hpp>
#include <pickray/shapes.hpp>

#include <optional>

namespace pickray::app {

/// A camera with nothing left out.
struct View {
    Vec3 eye;
    Vec3 target;
    Vec3 up;
    double fov_y = 0;                   ///< In radians.
    std::optional<double> ortho_height; ///< If set, the view is orthographic.
    double near_distance = 0;
    double far_distance = 0;
    Size size;
    bool left_handed = false;
};

/// Fills in what `flags` leave out so that all of `bounds`, which may be empty, is in view and between the near and
/// far planes. Flags that do not go together are a `wrong_command` that names them.
Result<View> resolve_view(const CameraFlags& flags, const Box& bounds);

Result<Camera> make_camera(const View& view, DepthRange depth = DepthRange::zero_to_one);

} // namespace pickray::app
