#pragma once

#include "query/proximity/shadow_volumes.hpp"

#include <functional>
#include <optional>

namespace pickray::detail {

/// Says whether the surfaces of a scene hide a hit, and learns from those that do.
class OcclusionTest {
public:
    OcclusionTest(const ProximityQuery& query, std::span<const Object* const> owners, double bias)
        : query_(query), owners_(owners), bias_(bias) {}

    /// `owner` is one of the constructor's.
    [[nodiscard]] bool is_visible(const Object& owner, Vec3 point);

    /// The nearest surface that hides `point`.
    [[nodiscard]] std::optional<Hit> occluder(const Object& owner, Vec3 point) const;

    [[nodiscard]] const ShadowVolumes& shadows() const { return shadows_; }

private:
    const ProximityQuery& query_;
    std::span<const Object* const> owners_;
    double bias_;
    std::optional<double> max_error_; ///< Of the owners.
    ShadowVolumes shadows_;
    std::pair<const Object*, Vec3> last_hidden_; ///< A vertex comes once for each of its triangles, in a row.
};

/// Keeps the best of the hits within the radius: by pixel distance, then as along a ray.
class BestHit {
public:
    /// Gives the hit at a place, if it counts there.
    template <class Place> using Attempt = std::function<std::optional<Hit>(Place)>;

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
    void march(const Projection& screen, const ScreenSegment& segment, const Attempt<Vec3>& attempt);

    /// Offers the nearest offset in `bounds` that counts.
    void search_grid(const Rect& bounds, const Attempt<Vec2>& attempt);

private:
    const ProximityQuery& query_;
    OcclusionTest* occlusion_;
    double radius_;
    std::optional<Hit> best_;
};

/// The least rectangle that holds what `screen` makes of `points`.
Rect bounds_on(const Projection& screen, std::span<const Vec3> points);

/// What a search is after.
struct FeatureQuery {
    HitKind kind = HitKind::surface;
    std::optional<double> crease_angle; ///< As in `SnapOptions`.
};

/// Offers the best feature of the facets of `objects`.
void find_features(BestHit& best, std::span<const Object* const> objects, const FeatureQuery& wanted);

/// Offers the nearest point of a curved surface that the filter leaves nothing of under the cursor.
void find_silhouette(BestHit& best, const Object& object);

} // namespace pickray::detail
