#include "query/proximity/overlays.hpp"

#include "query/filter/broad_phase.hpp"

namespace pickray::detail {

std::optional<int> next_overlay(const ProximityQuery& query, const std::optional<Hit>& under_cursor) {
    struct Search {
        const ProximityQuery& query;
        std::optional<int> highest{};
        int top = 0; ///< Of the tree that is walked.

        void note(int overlay) {
            if (!query.overlay || overlay < *query.overlay) highest = std::max(highest.value_or(overlay), overlay);
        }

        bool enter(const ObjectTree& tree) {
            top = tree.top_overlay();
            return tree.kind().overlay != 0 && !(highest >= top);
        }
        [[nodiscard]] std::optional<double> key_of(const Box& bounds) const { return query.key_of(bounds, limit()); }
        bool visit(const Object& object) {
            note(object.style.overlay);
            return true;
        }
        [[nodiscard]] double limit() const { return highest >= top ? -infinity : query.radius + pixel_epsilon; }
    };
    Search search{query};
    // Most objects are there, and looking for one would cost as much as searching them.
    search.note(0);
    // A cap may show although the back face that makes it is out of view.
    if (under_cursor) search.note(query.filter.rank_of(*under_cursor).depth.overlay);
    walk_objects(query.filter, search);
    return search.highest;
}

} // namespace pickray::detail
