#pragma once

#include "common/flags.hpp"

#include <pickray/camera.hpp>

#include <filesystem>

namespace pickray::viewer {

/// What --camera gives: any matrices, in any convention.
struct EngineCamera {
    std::filesystem::path file;
    Camera camera;

    /// Of the window that has the same cursors: from the origin to the viewport's far corner.
    [[nodiscard]] Vec2 window() const;
};

/// The same rays in the viewer's own terms.
struct Lens {
    app::CameraFlags flags;
    /// From the clip space of `flags` to the window's, if the lens is off centre or its pixels are not square.
    std::optional<Mat4> warp;
    std::vector<Plane> clip_planes; ///< A near plane that is not square to the view.
};

/// `bounds` give the depth that the view is aimed at.
[[nodiscard]] Lens lens_of(const EngineCamera& engine, const Box& bounds);

} // namespace pickray::viewer
