#pragma once

#include "query/filter/broad_phase.hpp"
#include "query/proximity/proximity_query.hpp"

namespace pickray::detail {

/// Calls `action(object)`, until it returns false, for the objects that pass the filter and may be within `radius()`,
/// which may shrink meanwhile. The nearest to the cursor come roughly first and, of those around it, the foremost.
template <class Radius, class Action>
void for_each_object_near(const ProximityQuery& query, const Radius& radius, const Action& action) {
    struct Search {
        const ProximityQuery& query;
        const Radius& radius;
        const Action& action;

        [[nodiscard]] std::optional<double> key_of(const Box& bounds) const { return query.key_of(bounds, limit()); }
        [[nodiscard]] bool visit(const Object& object) const { return action(object); }
        [[nodiscard]] double limit() const { return radius() + pixel_epsilon; }
    };
    Search search{query, radius, action};
    walk_objects(query.filter, search);
}

} // namespace pickray::detail
