#include "query/proximity/best_hit.hpp"
#include "query/proximity/candidates.hpp"

// Thousands of primitives may lie within the radius, and testing one may take many rays. So the search goes in batches:
// each gathers the next few features by pixel distance, which keeps the walk narrow, and tests them in that order.
namespace pickray::detail {
namespace {

bool has_features(const Object& object, HitKind kind) {
    if (object.shape->traits.facet_count == 0) return false;
    switch (kind) {
    case HitKind::point: return object.topology() == Topology::points;
    case HitKind::line: return object.topology() == Topology::lines;
    case HitKind::surface: return object.topology() == Topology::triangles;
    case HitKind::vertex: return true;
    default: return object.topology() != Topology::points;
    }
}

/// Looks for a place that counts on a feature whose nearest does not.
void sample(BestHit& best, const Facet& facet, Feature feature) {
    const BestHit::Attempt<Vec3> attempt = [&](Vec3 place) {
        const std::optional<Hit> hit = facet.hit(feature, place);
        return hit && best.accepts(facet.object(), *hit) ? hit : std::nullopt;
    };
    const Polygon outline = facet.outline(feature);
    const std::span<const Vec3> corners = outline.corners();
    if (corners.size() < 2) return;
    for (std::size_t i = 0; i < side_count(corners); ++i) {
        const ScreenSegment side(facet.screen(), corners[i], corners[(i + 1) % corners.size()]);
        const std::optional<Hit> hit = corners.size() > 2 ? attempt(side.point(side.nearest())) : std::nullopt;
        hit ? best.offer(*hit) : best.march(facet.screen(), side, attempt);
    }
    if (corners.size() == 2) return;
    best.search_grid(bounds_on(facet.screen(), corners), [&](Vec2 offset) {
        const std::optional<Vec3> place = facet.place_at(offset);
        return place ? attempt(*place) : std::nullopt;
    });
}

void test_candidate(BestHit& best, const Candidate& candidate, const FeatureQuery& wanted) {
    const Object& object = *candidate.object;
    const Facet facet(best.query(), object, candidate.primitive);
    const std::optional<Hit> hit = facet.hit(candidate.feature, candidate.place);
    if (hit ? !best.would_win(*hit) : facet.is_undrawn(candidate.place)) return;
    if (wanted.crease_angle && !is_crease(object, candidate.primitive, candidate.feature.index, *wanted.crease_angle)) {
        return;
    }
    if (hit && best.accepts(object, *hit)) return best.offer(*hit);
    sample(best, facet, candidate.feature);
}

/// On a dense mesh the answer is mostly within a fraction of the radius, so it pays to look there first if a narrow
/// search is much the quicker.
bool suits_a_narrow_batch(std::span<const Object* const> objects) {
    bool any_dense = false;
    for (const Object* object : objects) {
        if (!object->bvh() || object->bvh()->cluster_count() == 1) continue;
        if (!object->bvh()->prunes()) return false;
        any_dense = true;
    }
    return any_dense;
}

} // namespace

void find_features(BestHit& best, std::span<const Object* const> objects, const FeatureQuery& wanted) {
    std::vector<const Object*> sources;
    for (const Object* object : objects) {
        if (has_features(*object, wanted.kind)) sources.push_back(object);
    }
    if (sources.empty()) return;

    constexpr std::size_t largest_batch = 1 << 16;
    // Where nothing can be hidden, the nearest seldom fails.
    std::size_t enough = best.occlusion() ? 12 : 1;
    for (double done = -1; done < best.radius();) {
        const bool is_narrow = done < 0 && suits_a_narrow_batch(sources);
        CandidateBatch batch(best.query(), wanted.kind, done, best.radius() / (is_narrow ? 16 : 1), enough);
        std::span<const ShadowVolumes::Shadow> shadows;
        if (best.occlusion()) shadows = best.occlusion()->shadows().all();
        for (const Object* object : sources) batch.search(*object, shadows);

        const std::span<const Candidate> candidates = batch.in_order();
        for (const Candidate& candidate : candidates) {
            if (candidate.pixels > best.radius() || best.query().is_cancelled(4)) return;
            test_candidate(best, candidate, wanted);
        }
        done = batch.radius();
        if (candidates.size() >= enough) enough = std::min(enough * 4, largest_batch);
    }
}

} // namespace pickray::detail
