#pragma once

#include "query/proximity/proximity_query.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {

/// What a plain pick gives, found when it is first asked for.
class UnderCursor {
public:
    explicit UnderCursor(const ProximityQuery& query) : query_(query) {}

    [[nodiscard]] const std::optional<Hit>& hit() {
        if (!is_known_) hit_ = nearest_hit(query_.filter, query_.cursor);
        is_known_ = true;
        return hit_;
    }

    /// Nothing if it is of another overlay than the one that `part` searches.
    [[nodiscard]] std::optional<Hit> hit_in(const ProximityQuery& part) {
        return hit() && (!part.overlay || part.filter.rank_of(*hit_).depth.overlay == *part.overlay) ? hit_
                                                                                                     : std::nullopt;
    }

private:
    const ProximityQuery& query_;
    bool is_known_ = false;
    std::optional<Hit> hit_;
};

/// The highest overlay, below the query's own if it has one, that may have anything within the radius.
std::optional<int> next_overlay(const ProximityQuery& query, const std::optional<Hit>& under_cursor);

/// The first hit that `search(part, under_cursor)` gives, for a part of the query for each overlay from the highest.
template <class Search> std::optional<Hit> search_overlays(const ProximityQuery& query, const Search& search) {
    UnderCursor under_cursor(query);
    if (!query.filter.scene().has_styles()) return search(query, under_cursor);
    ProximityQuery part = query;
    while ((part.overlay = next_overlay(part, under_cursor.hit()))) {
        if (std::optional<Hit> hit = search(part, under_cursor)) return hit;
    }
    return std::nullopt;
}

} // namespace pickray::detail
