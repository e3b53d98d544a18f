#pragma once

#include "query/proximity/best_hit.hpp"

// Each offers a `BestHit` what it finds. An object that is named passes the filter.
namespace pickray::detail {

/// What a search is after. The last two are as in `SnapOptions`.
struct FeatureQuery {
    HitKind kind = HitKind::surface;
    std::optional<double> crease_angle{};
    bool corners_only = false;
};

/// The features of the facets of one object, or without one of the whole scene. Points and lines that a pick
/// takes with their width are left out, unless the query is widened.
void find_features(BestHit& best, const Object* only, const FeatureQuery& wanted);

/// Whether any triangle of an object may have a place within the radius that is no deeper than `depth`.
bool has_facet_before(const ProximityQuery& query, const Object& object, double depth);

/// The places where two edges, lines or cuts of facets meet.
void find_intersections(BestHit& best, std::optional<double> crease_angle);

/// The nearest point of a curved surface of which nothing counts under the cursor.
void find_silhouette(BestHit& best, const Object& object);

/// The nearest point of the caps of an object, where none is under the cursor. They are sampled.
void find_caps(BestHit& best, const Object& object);

/// The curves in which the clip planes cut a curved surface, as edges.
void find_curved_cuts(BestHit& best, const Object& object);

} // namespace pickray::detail
