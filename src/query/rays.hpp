#pragma once

#include "scene/scene_data.hpp"

#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <optional>
#include <vector>

// The ray queries of `Scene`, for the other queries to build on.
namespace pickray::detail {

std::optional<Hit> nearest_hit(const SceneData& scene, const Ray& ray, const Filter& filter);
std::vector<Hit> all_hits(const SceneData& scene, const Ray& ray, const Filter& filter);
bool any_hit(const SceneData& scene, const Ray& ray, const Filter& filter);

} // namespace pickray::detail
