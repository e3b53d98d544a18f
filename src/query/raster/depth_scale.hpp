#pragma once

#include "query/raster/kernels.hpp"
#include "query/region/region_test.hpp"

namespace pickray::detail {

/// The depth that samples are ordered by: `plane` over w. Under perspective that is -1 / w, which keeps its digits
/// however near the near plane is.
class DepthScale {
public:
    /// `pixel` is the size of one, in cursor units.
    DepthScale(const Projection& screen, double pixel)
        : perspective_(screen.w.normal != Vec3{}), forward_(perspective_ ? screen.w : screen.near_plane),
          flat_over_w_(perspective_ ? 0 : 1 / screen.w.offset),
          slope_(length(forward_.normal) * (perspective_ ? 1 : flat_over_w_)),
          pixel_rate_(max_screen_rate(screen) / pixel) {}

    [[nodiscard]] Plane plane() const { return perspective_ ? Plane{{}, -1} : forward_; }

    /// The least and the greatest depth of what lies `distance` along a ray.
    [[nodiscard]] std::array<float, 2> depths_along(const Ray& ray, double distance) const {
        const double value = evaluate(forward_, ray.origin) + dot(forward_.normal, ray.direction) * distance;
        const double terms =
            dot(abs(forward_.normal), abs(ray.origin) + abs(ray.direction * distance)) + std::abs(forward_.offset);
        const double error = 64 * double_roundoff * terms + 4 * float_roundoff * std::abs(value);
        return {to_float(depth_at(value - error) - 1e-36), to_float(depth_at(value + error) + 1e-36)};
    }

    /// For a sample that is no nearer than `depth`. `position_error` is the sum of both sides' in `hides`: a surface
    /// must be in front of all that lies within that error of the sample.
    [[nodiscard]] HidingDepth hiding_depth(float depth, double position_error, double bias, float xy_error) const {
        constexpr HidingDepth never{-float_infinity, 0};
        const double step = (position_error + std::min(bias, 1e150)) * slope_;
        const double shrink = perspective_ ? 1 + depth * step : 1;
        if (!(shrink > 0x1p-20)) return never;
        const float before = to_float(perspective_ ? depth / shrink : depth - step);
        const double sideways = position_error * pixel_rate_ * over_w(before) / xy_error;
        return sideways < 0x1p40 ? HidingDepth{before, static_cast<float>(sideways)} : never;
    }

    /// How much depth changes from pixel to pixel on a plane whose normal is at an angle with this tangent to the view.
    [[nodiscard]] double gradient(float depth, double tangent) const {
        return tangent * slope_ / pixel_rate_ * (perspective_ ? over_w(depth) : 1 / flat_over_w_);
    }

private:
    static float to_float(double depth) {
        return static_cast<float>(std::clamp<double>(depth, -depth_limit, depth_limit));
    }

    [[nodiscard]] double over_w(float depth) const { return perspective_ ? -depth : flat_over_w_; }

    [[nodiscard]] double depth_at(double value) const {
        return perspective_ ? -1 / std::max(value, 1e-40) : value * flat_over_w_;
    }

    bool perspective_;
    Plane forward_;      ///< Depth depends on this alone, and grows with it.
    double flat_over_w_; ///< Without perspective.
    double slope_;
    double pixel_rate_;
};

} // namespace pickray::detail
