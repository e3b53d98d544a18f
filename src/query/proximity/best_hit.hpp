#pragma once

#include "query/proximity/occlusion_test.hpp"

#include <functional>
#include <optional>

namespace pickray::detail {

/// Keeps the best of the hits within the radius: by pixel distance, then as along a ray.
class BestHit {
public:
    /// Gives the hit at a place, if it counts there.
    template <class Place> using Attempt = std::function<std::optional<Hit>(Place)>;

    /// Tells what may count in a rectangle of offsets.
    using Survey = std::function<Shape::Coverage(const Rect&)>;

    /// Without an `occlusion`, hidden hits count too.
    BestHit(const ProximityQuery& query, OcclusionTest* occlusion)
        : query_(query), occlusion_(occlusion), radius_(quantized(query.radius)) {}

    [[nodiscard]] const ProximityQuery& query() const { return query_; }
    [[nodiscard]] const OcclusionTest* occlusion() const { return occlusion_; }
    [[nodiscard]] const std::optional<Hit>& best() const { return best_; }

    /// Nothing farther can win any more.
    [[nodiscard]] double radius() const { return radius_; }

    [[nodiscard]] bool would_win(const Hit& hit) const;

    /// Whether the filter's callback accepts the hit, and nothing hides it.
    [[nodiscard]] bool accepts(const Object& object, const Hit& hit);

    /// `hit` is accepted.
    void offer(const Hit& hit);

    // Alpha, callbacks and other surfaces can only be sampled. What these two offer does not depend on the hits that
    // came before, which only make them give up sooner.

    /// Offers the first place that counts, each way from a segment's nearest, which does not.
    void march(const Projection& screen, const ScreenSegment& segment, Shape::Coverage coverage,
               const Attempt<Vec3>& attempt);

    /// Offers the nearest offset in `bounds` that counts.
    void search_grid(const Rect& bounds, const Survey& survey, const Attempt<Vec2>& attempt);

private:
    const ProximityQuery& query_;
    OcclusionTest* occlusion_;
    double radius_;
    std::optional<Hit> best_;
};

/// What a search is after.
struct FeatureQuery {
    HitKind kind = HitKind::surface;
    std::optional<double> crease_angle; ///< As in `SnapOptions`.
};

/// Offers the best feature of the facets of one object, which passes the filter, or without one of the whole scene.
void find_features(BestHit& best, const Object* only, const FeatureQuery& wanted);

/// Offers the nearest point of a curved surface that the filter leaves nothing of under the cursor.
void find_silhouette(BestHit& best, const Object& object);

} // namespace pickray::detail
