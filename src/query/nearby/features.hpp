#pragma once

#include "query/nearby/contest.hpp"

#include <optional>
#include <span>

namespace pickray::detail {

/// What a search is after.
struct Goal {
    HitKind kind = HitKind::surface;
    std::optional<double> crease_angle; ///< As in `SnapOptions`.
};

/// Enters the best feature of the meshes and boxes among `objects`.
void enter_features(Contest& contest, std::span<const Object* const> objects, const Goal& goal);

} // namespace pickray::detail
