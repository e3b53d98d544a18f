#pragma once

#include "query/proximity/occlusion_test.hpp"

#include <pickray/tolerance.hpp>

#include <functional>
#include <optional>

namespace pickray::detail {

/// Keeps the best of the hits within the radius: by pixel distance and then as along a ray, or else by depth first.
class BestHit {
public:
    /// Gives the hit at a place, if it counts there.
    template <class Place> using Attempt = std::function<std::optional<Hit>(Place)>;

    /// Tells what may count in a rectangle of offsets.
    using Survey = std::function<Shape::Coverage(const Rect&)>;

    /// Without an `occlusion`, hidden hits count too.
    BestHit(const ProximityQuery& query, OcclusionTest* occlusion, Prefer prefer = Prefer::kind)
        : query_(query), occlusion_(occlusion), prefers_front_(prefer == Prefer::front),
          radius_(quantized(query.radius)) {}

    /// An empty one that goes by pixel distance, to find the place at which one line or object competes by depth.
    [[nodiscard]] BestHit for_one() const { return {query_, occlusion_}; }

    /// An empty one like this, for another query.
    [[nodiscard]] BestHit for_query(const ProximityQuery& query) const {
        BestHit other(query, occlusion_, prefers_front_ ? Prefer::front : Prefer::kind);
        other.depth_ = depth_;
        return other;
    }

    /// Null if there are none. A stroke may show although its centre is in one.
    [[nodiscard]] const ShadowVolumes* shadows() const {
        return occlusion_ && !query_.is_widened ? &occlusion_->shadows() : nullptr;
    }

    [[nodiscard]] const ProximityQuery& query() const { return query_; }
    [[nodiscard]] bool tests_occlusion() const { return occlusion_ != nullptr; }
    [[nodiscard]] const std::optional<Hit>& best() const { return best_; }

    [[nodiscard]] bool prefers_front() const { return prefers_front_; }

    /// Nothing farther from the cursor, and nothing deeper, can win any more.
    [[nodiscard]] double radius() const { return radius_; }
    [[nodiscard]] double depth() const { return depth_; }

    /// Before any hit is offered.
    void limit_depth(double depth) { depth_ = depth; }

    [[nodiscard]] bool would_win(const Hit& hit) const;

    /// Whether the filter's callback accepts the hit, and nothing hides it.
    [[nodiscard]] bool accepts(const Object& object, const Hit& hit);

    /// What a ray at `offset` would hit of the object alone, if nothing hides that.
    [[nodiscard]] std::optional<Hit> shown_at(const Object& object, Vec2 offset);

    /// `hit` is accepted.
    void offer(const Hit& hit);
    void offer(const std::optional<Hit>& hit) {
        if (hit) offer(*hit);
    }

    // Alpha, callbacks and other surfaces can only be sampled. What these offer does not depend on the hits that
    // came before, which only make them give up sooner. They go by pixel distance.

    /// Offers the first place that counts, each way from a segment's nearest, which does not.
    void march(const Projection& screen, const ScreenSegment& segment, Shape::Coverage coverage,
               const Attempt<Vec3>& attempt);

    /// Offers the nearest place that counts on a smooth curve, which is given by shares from 0 to 1.
    void search_curve(const std::function<Vec2(double)>& offset_at, const Attempt<double>& attempt);

    /// Offers the nearest offset in `bounds` that counts.
    void search_grid(const Rect& bounds, const Survey& survey, const Attempt<Vec2>& attempt);

private:
    const ProximityQuery& query_;
    OcclusionTest* occlusion_;
    bool prefers_front_;
    double radius_;
    double depth_ = infinity;
    std::optional<Hit> best_;
};

} // namespace pickray::detail
