#pragma once

// What a camera makes of styles. It must have a view that only turns and moves, and a projection that does not turn the
// picture, as `random_camera` gives.

#include "oracle/world.hpp"

#include <pickray/camera.hpp>

#include <optional>
#include <vector>

namespace oracle {

/// The world size of a cursor unit, across and up the screen, at the depth of `point`. Negative behind the eye.
pr::Vec2 pixel_size_at(const pr::Camera& camera, Point point);

/// How far in front an object's own strokes may be without hiding a vertex or a snap: four widths.
double own_stroke_bias(const Object& object, const pr::Camera& camera, Point point);

/// The object with the transform, and so the vertices, that it is drawn with. It is no longer a billboard or
/// pixel-sized. Nothing if it is pixel-sized and its origin is behind the eye.
std::optional<Object> as_drawn(const Object& object, const pr::Camera& camera);
std::vector<Object> as_drawn(const World& world, const pr::Camera& camera);

/// The objects that a query without a camera sees, without their styles.
std::vector<Object> in_world_space(const World& world);

} // namespace oracle
