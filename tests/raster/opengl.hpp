#pragma once

#include "raster/compare.hpp"

#include <pickray/projection.hpp>

#include <span>

namespace raster {

struct View {
    pr::Camera camera; ///< Its viewport is the whole framebuffer.
    pr::Handedness handedness = pr::Handedness::right;
    DepthFormat depth = DepthFormat::fixed24;
};

/// Draws the triangles and the wide points and lines of `objects` from their buffers at rest: shaders do the morphing,
/// skinning, alpha, clipping and styles, and the stencil buffer the caps. Occluders are drawn as background.
/// Alpha callbacks cannot be drawn. Throws if OpenGL 4.5 is not to be had through surfaceless EGL, or reports an error.
IdBuffer draw(std::span<const oracle::Object> objects, const View& view, const pr::Filter& filter = {});

} // namespace raster
