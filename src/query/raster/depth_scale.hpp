#pragma once

#include "query/raster/kernels.hpp"
#include "query/region/region_test.hpp"

namespace pickray::detail {

/// How far before their own depth some things may rank.
struct DepthShift {
    int overlay = 0;
    double bias = 0;
    double spread = 0; ///< Half their width, in world units for each unit of w.
};

/// The depth that samples are ordered by: `plane` over w. Under perspective that is -1 / w, which keeps its digits
/// however near the near plane is.
class DepthScale {
public:
    /// `pixel` is the size of one, in cursor units.
    DepthScale(const Projection& screen, double pixel)
        : perspective_(screen.w.normal != Vec3{}), forward_(perspective_ ? screen.w : screen.near_plane),
          flat_over_w_(perspective_ ? 0 : 1 / screen.w.offset),
          slope_(length(forward_.normal) * (perspective_ ? 1 : flat_over_w_)),
          pixel_rate_(max_screen_rate(screen) / pixel),
          is_oblique_(!(length(cross(forward_.normal, screen.near_plane.normal)) <=
                        0x1p-40 * length(forward_.normal) * length(screen.near_plane.normal))) {}

    [[nodiscard]] Plane plane() const { return perspective_ ? Plane{{}, -1} : forward_; }

    /// The least and the greatest depth of what lies `distance` along a ray.
    [[nodiscard]] std::array<float, 2> depths_along(const Ray& ray, double distance) const {
        const double value = evaluate(forward_, ray.origin) + dot(forward_.normal, ray.direction) * distance;
        const double terms =
            dot(abs(forward_.normal), abs(ray.origin) + abs(ray.direction * distance)) + std::abs(forward_.offset);
        const double error = 64 * double_roundoff * terms + 4 * float_roundoff * std::abs(value);
        return {to_float(depth_at(value - error) - 1e-36), to_float(depth_at(value + error) + 1e-36)};
    }

    /// The same for a rank. All overlays above zero are at one end of the scale, and all below it at the other.
    [[nodiscard]] std::array<float, 2> depths_along(const Ray& ray, const Depth& depth) const {
        if (depth.overlay == 0) return depths_along(ray, std::clamp(depth.distance, -1e200, 1e200));
        const float end = depth.overlay > 0 ? -depth_limit : depth_limit;
        return {end, end};
    }

    /// What lies at `depth` or behind it ranks no nearer than this, on any ray that meets it.
    [[nodiscard]] float least_ranked(float depth, const DepthShift& shift) const {
        if (shift.overlay > 0) return -depth_limit;
        if (shift.bias <= 0 && shift.spread == 0) return depth;
        constexpr double excess = 1 + 16 * float_roundoff;
        const double step = std::clamp(shift.bias, 0.0, 1e150) * slope_ * excess;
        if (!perspective_) return to_float(depth - step - (excess - 1) * std::abs(depth));
        // A stroke ranks by the distance along a ray of its own. The secants of the two rays' angles to the view differ
        // by no more than their tangents, but an oblique near plane starts them anywhere.
        if (!(depth < 0) || (shift.spread > 0 && is_oblique_)) return -depth_limit;
        return to_float(depth_at(-1 / (depth * (excess + shift.spread * slope_)) - step));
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
    bool is_oblique_;
};

} // namespace pickray::detail
