#pragma once

// These read a camera's matrices and settings, and call nothing else of it.

#include "oracle/maths.hpp"

#include <pickray/camera.hpp>

#include <array>
#include <optional>

namespace oracle {

bool in_viewport(const pr::Camera& camera, pr::Vec2 cursor);

/// From the near plane to the far plane, with a unit direction.
pr::Ray ray_at(const pr::Camera& camera, pr::Vec2 cursor);

/// Nothing at or behind a perspective camera's eye.
std::optional<pr::Vec2> cursor_at(const pr::Camera& camera, Point point);

/// The near plane, then the far plane, in world space. Each keeps what is drawn; normals are not of unit length.
std::array<pr::Plane, 2> depth_planes(const pr::Camera& camera);

/// The depths of the near and far planes.
std::array<double, 2> depth_values(pr::DepthRange range);

} // namespace oracle
