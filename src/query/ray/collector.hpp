#pragma once

#include "query/filter/filter_stage.hpp"

namespace pickray::detail {

/// Takes hits up to a `Depth`. How far along the ray that is depends on the style of what is hit, so a cast aims it at
/// each object in turn.
class DepthCollector : public HitCollector {
public:
    explicit DepthCollector(const Ray& ray) : HitCollector(ray.max_distance), end_(ray.max_distance) {}

    [[nodiscard]] bool wants(const Depth& depth) const { return !(limit_ < depth); }

    /// No hit that is wanted has a greater distance, on things with at most this overlay and bias. It may be negative.
    [[nodiscard]] double most_distance(int overlay, double bias) const {
        if (overlay != limit_.overlay) return overlay > limit_.overlay ? infinity : -1;
        if (bias == 0) return limit_.distance;
        return limit_.distance + bias + 4 * double_roundoff * std::max(std::abs(limit_.distance), std::abs(bias));
    }

    /// The same for a hit on the ray itself, which ends.
    [[nodiscard]] double reach(int overlay, double bias) const { return std::min(end_, most_distance(overlay, bias)); }

    void aim(int overlay, double bias) {
        overlay_ = overlay;
        bias_ = bias;
        shorten(reach(overlay, bias));
    }

protected:
    ~DepthCollector() = default;

    /// What is behind `depth` need not be offered any more.
    void limit_to(const Depth& depth) {
        limit_ = depth;
        shorten(reach(overlay_, bias_));
    }

private:
    using HitCollector::shorten;

    double end_;
    Depth limit_;
    int overlay_ = 0;
    double bias_ = 0;
};

} // namespace pickray::detail
