#pragma once

#include "scene/object.hpp"

#include <pickray/filter.hpp>
#include <pickray/hit.hpp>

#include <optional>
#include <vector>

namespace pickray::detail {

/// Every crossing of one object's surfaces, before any filter, in their order along the ray.
std::vector<Hit> crossings_of(const Object& object, const Ray& ray);

/// What a ray would hit if the object, which passes the filter, were alone.
std::optional<Hit> first_passing(const Filter& filter, const Object& object, const std::vector<Hit>& crossings);

} // namespace pickray::detail
