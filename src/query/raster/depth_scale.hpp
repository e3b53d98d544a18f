#pragma once

#include "query/raster/kernels.hpp"
#include "query/region/region_test.hpp"

namespace pickray::detail {

/// The depth that samples are ordered by: `plane` over w. Under perspective that is -1 / w, which keeps its digits
/// however near the near plane is.
class DepthScale {
public:
    explicit DepthScale(const Projection& screen)
        : perspective_(screen.w.normal != Vec3{}), forward_(perspective_ ? screen.w : screen.near_plane),
          flat_over_w_(perspective_ ? 0 : 1 / screen.w.offset),
          slope_(length(forward_.normal) * (perspective_ ? 1 : flat_over_w_)), screen_rate_(max_screen_rate(screen)) {}

    [[nodiscard]] Plane plane() const { return perspective_ ? Plane{{}, -1} : forward_; }

    /// Depth depends on this alone, and grows with it.
    [[nodiscard]] const Plane& forward() const { return forward_; }

    /// No more than the depth where `forward` has this value.
    [[nodiscard]] float depth_below(double value) const {
        const double depth = !perspective_ ? value * flat_over_w_ : value > 0 ? -1 / value : -infinity;
        return to_float(depth - 4 * float_roundoff * std::abs(depth) - 1e-36);
    }

    /// A sample that is no nearer than `depth`, with what it takes to hide it, but not yet its place. `position_error`
    /// and `bias` are as in `hides`: a surface must be in front of all that lies within that error of the sample.
    [[nodiscard]] Sample sample_behind(float depth, double position_error, double bias, double per_xy_error) const {
        const double step = (position_error + bias) * slope_;
        const double shrink = 1 + depth * step;
        const float hidden_before = to_float(!perspective_      ? depth - step
                                             : shrink > 0x1p-20 ? depth / shrink
                                                                : -infinity);
        const double sideways = position_error * screen_rate_ * (perspective_ ? -hidden_before : flat_over_w_);
        return {.hidden_before = hidden_before,
                .slope_margin = static_cast<float>(std::min(1e30, sideways * per_xy_error))};
    }

private:
    static float to_float(double depth) {
        return depth > -1e37 ? static_cast<float>(std::min(depth, 1e37)) : -float_infinity;
    }

    bool perspective_;
    Plane forward_;
    double flat_over_w_; ///< Without perspective.
    double slope_;
    double screen_rate_;
};

} // namespace pickray::detail
