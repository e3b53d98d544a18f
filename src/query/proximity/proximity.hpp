#pragma once

#include "query/proximity/proximity_query.hpp"

#include <pickray/tolerance.hpp>

#include <optional>

// The radius queries of `Scene`, for the explanations to build on.
namespace pickray::detail {

inline bool is_valid(Prefer prefer) { return prefer == Prefer::kind || prefer == Prefer::front; }

/// As `Scene::pick_within`, for a radius above zero.
std::optional<Hit> pick_near(const ProximityQuery& query, double bias, Prefer prefer = Prefer::kind);

/// The best place of one placed object, which passes the filter, whether or not something hides it.
std::optional<Hit> nearest_on(const ProximityQuery& query, const Object& object, Prefer prefer = Prefer::kind);

/// The foremost surface, cap or stroke that hides `hit`, which is on `owner`.
std::optional<Hit> nearest_occluder(const ProximityQuery& query, const Object& owner, const Hit& hit, double bias);

} // namespace pickray::detail
