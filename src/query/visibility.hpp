#pragma once

#include "scene/scene_data.hpp"

#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <optional>

// Whether a surface hides a point.
namespace pickray::detail {

/// How far, in world units, rounding may have moved an object's points: a few float steps of its own coordinates.
double slack_of(const Object& object);

/// Whether a surface hides what lies `distance` along the ray of unit direction `sight` that crosses it at `surface`.
/// `slack` is the sum of the two objects'. It is measured across the surface and `bias` along the ray, so a wire on a
/// floor stays visible however flat the view. Nothing is hidden by a surface that is within `slack + bias` of it.
inline bool hides(const Hit& surface, Vec3 sight, double distance, double slack, double bias) {
    return (distance - surface.distance - bias) * std::abs(dot(surface.normal, sight)) > slack;
}

/// The nearest surface that passes the filter and hides `point`, which is on `owner`. `ray` is the camera's ray at the
/// cursor over the point.
std::optional<Hit> find_occluder(const SceneData& scene, const Filter& filter, const Ray& ray, const Object& owner,
                                 Vec3 point, double bias = 0);

} // namespace pickray::detail
