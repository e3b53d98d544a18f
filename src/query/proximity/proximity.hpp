#pragma once

#include "query/proximity/proximity_query.hpp"

#include <optional>

// The radius queries of `Scene`, for the explanations to build on.
namespace pickray::detail {

/// As `Scene::pick_within`, for a radius above zero.
std::optional<Hit> pick_near(const ProximityQuery& query, double bias);

/// The point of one object, which passes the filter, that is nearest the cursor, whether or not something hides it.
std::optional<Hit> nearest_on(const ProximityQuery& query, const Object& object);

/// The nearest surface that hides `hit`, which is on `owner`.
std::optional<Hit> nearest_occluder(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias);

} // namespace pickray::detail
