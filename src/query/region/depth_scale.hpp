#pragma once

#include "query/region/marquee.hpp"

namespace pickray::detail {

/// The depth that samples are ordered by: `plane` over w. Under perspective that is -1 / w, which keeps its digits
/// however near the near plane is.
class DepthScale {
public:
    explicit DepthScale(const Screen& screen)
        : perspective_(screen.w.normal != Vec3{}), forward_(perspective_ ? screen.w : screen.near_plane),
          flat_over_w_(perspective_ ? 0 : 1 / screen.w.offset),
          slope_(length(forward_.normal) * (perspective_ ? 1 : flat_over_w_)), gain_(gain_of(screen)) {}

    [[nodiscard]] Plane plane() const { return perspective_ ? Plane{{}, -1} : forward_; }

    /// Depth depends on this alone, and grows with it.
    [[nodiscard]] const Plane& forward() const { return forward_; }

    /// No more than the depth where `forward` has this value.
    [[nodiscard]] float depth_below(double value) const {
        const double depth = !perspective_ ? value * flat_over_w_ : value > 0 ? -1 / value : -infinity;
        return narrow(depth - 4 * float_roundoff * std::abs(depth) - 1e-36);
    }

    /// A sample that is no nearer than `depth`, with what it takes to hide it, but not yet its place. `slack` and
    /// `bias` are as in `hides`: a surface must be in front of all that lies within the slack of the sample.
    [[nodiscard]] Sample sample_behind(float depth, double slack, double bias, double per_grain) const {
        const double step = (slack + bias) * slope_;
        const double shrink = 1 + depth * step;
        const float screened = narrow(!perspective_ ? depth - step : shrink > 0x1p-20 ? depth / shrink : -infinity);
        const double sideways = slack * gain_ * (perspective_ ? -screened : flat_over_w_);
        return {.screened = screened, .sway = static_cast<float>(std::min(1e30, sideways * per_grain))};
    }

private:
    static float narrow(double depth) {
        return depth > -1e37 ? static_cast<float>(std::min(depth, 1e37)) : -float_infinity;
    }

    bool perspective_;
    Plane forward_;
    double flat_over_w_; ///< Without perspective.
    double slope_;
    double gain_;
};

} // namespace pickray::detail
