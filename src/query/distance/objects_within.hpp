#pragma once

#include "query/filter/broad_phase.hpp"

namespace pickray::detail {

/// Whether a query in world space can find anything about `point`. The radius may be infinite.
inline bool can_search(const FilterStage& filter, Vec3 point, double radius) {
    return is_finite(point) && max_norm(point) <= max_world_coordinate && radius >= 0 &&
           (filter.clip_planes().empty() || !filter.explain_bad_plane());
}

/// Calls `action(object)`, until it returns false, for the objects that pass the filter and may be within `radius` of
/// `point`, roughly nearest first. The action may lower `radius`.
template <class Action>
void for_each_object_within(const FilterStage& filter, Vec3 point, const double& radius, const Action& action) {
    struct Search {
        Vec3 point;
        const double& radius;
        const Action& action;

        [[nodiscard]] std::optional<double> key_of(const Box& bounds) const {
            const Vec3 below = bounds.lower - point;
            const Vec3 above = point - bounds.upper;
            const Vec3 gap{std::max({below.x, above.x, 0.0}), std::max({below.y, above.y, 0.0}),
                           std::max({below.z, above.z, 0.0})};
            return dot(gap, gap);
        }

        [[nodiscard]] bool visit(const Object& object) const { return action(object); }

        /// Each box holds its own object's share of the rounding.
        [[nodiscard]] double limit() const { return radius * radius * (1 + RaySpace::relative_margin); }
    };
    Search search{point, radius, action};
    walk_objects(filter, search);
}

} // namespace pickray::detail
