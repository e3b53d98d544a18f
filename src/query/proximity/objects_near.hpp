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
        [[nodiscard]] bool enter(const ObjectTree& tree) const { return query.searches(tree); }
        [[nodiscard]] bool visit(const Object& object) const { return !query.searches(object) || action(object); }
        [[nodiscard]] double limit() const { return radius() + pixel_epsilon; }
    };
    Search search{query, radius, action};
    walk_objects(query.filter, search);
}

/// The same within the query's radius, for the objects that may have a place no deeper than `depth()`, the foremost
/// roughly first.
template <class Depth, class Action>
void for_each_object_in_front(const ProximityQuery& query, const Depth& depth, const Action& action) {
    struct Search {
        const ProximityQuery& query;
        const Depth& depth;
        const Action& action;
        Plane floor = query.distance_floor();
        const ObjectTree* tree = nullptr;

        bool enter(const ObjectTree& next) {
            tree = &next;
            return query.searches(next);
        }
        [[nodiscard]] std::optional<double> key_of(const Box& bounds) const {
            const double reach = query.radius + pixel_epsilon;
            if (query.key_of(bounds, reach).value_or(infinity) > reach) return std::nullopt;
            // The centre of a stroke may be beyond the radius, where the floor does not hold.
            return tree->kind().is_wide ? -infinity : least_in(bounds, floor) - tree->most_bias();
        }
        [[nodiscard]] bool visit(const Object& object) const { return !query.searches(object) || action(object); }
        [[nodiscard]] double limit() const { return depth(); }
    };
    Search search{query, depth, action};
    walk_objects(query.filter, search);
}

} // namespace pickray::detail
