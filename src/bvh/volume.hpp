#pragma once

#include "base/inline.hpp"
#include "math/affine.hpp"

#include <array>
#include <span>

namespace pickray::detail {

/// A linear function of a point in float. Where no coordinate is over m, it is off by less than m slope + error.
struct BoundedPlaneF {
    std::array<float, 4> terms{};
    float slope = 0;
    float error = 0;
};

/// A linear function of a point of an object, in double.
struct BoundedPlane {
    Plane plane;
    double error = 0; ///< The most that rounding moves its value anywhere on the object.

    /// `world` for the points of an object that lies within `extent` of its own origin.
    static BoundedPlane of(const Plane& world, const Affine& transform, double extent);

    /// Its value is never larger on the object.
    [[nodiscard]] double size(double extent) const {
        return dot(abs(plane.normal), {extent, extent, extent}) + std::abs(plane.offset) + error;
    }

    /// Times `scale`, and for points measured from `origin`.
    [[nodiscard]] PICKRAY_INLINE BoundedPlaneF to_float(double scale, Vec3 origin = {}) const {
        const Vec3 normal = plane.normal * scale;
        const double offset = evaluate(plane, origin) * scale;
        // A coordinate, a coefficient, their product and three sums are each rounded once.
        const double slope = 8 * float_roundoff * dot(abs(normal), {1, 1, 1});
        const double constant = 8 * float_roundoff * std::abs(offset) + 4 * error * scale + 1e-36;
        if (!(slope < 1e30 && constant < 1e30)) return {{}, 0, 1e30F};
        const auto round = [](double value) { return static_cast<float>(value); };
        return {{round(normal.x), round(normal.y), round(normal.z), round(offset)}, round(slope), round(constant)};
    }
};

/// A convex piece of mesh space, in float. Its sides are moved out by more than any rounding.
class ConvexVolume {
public:
    static constexpr std::size_t capacity = 8;

    /// All of a mesh whose coordinates are within `extent` of zero.
    explicit ConvexVolume(double extent) : extent_(std::max(extent, 1e-30)) {}

    /// Cuts off where `plane` is negative, after `transform`. Planes past the capacity are ignored, which only
    /// lets more through. For a point whose largest coordinate is m, the plane is raised by m times `slope`.
    void cut(const Plane& plane, const Affine& transform, double slope = 0);

    [[nodiscard]] double extent() const { return extent_; }

    /// Inside is where none is below minus its error. That error is each point's own, so one far-off vertex does not
    /// widen the volume for the rest.
    [[nodiscard]] std::span<const BoundedPlaneF> sides() const { return {sides_.data(), count_}; }

private:
    double extent_;
    std::array<BoundedPlaneF, capacity> sides_{};
    std::size_t count_ = 0;
};

} // namespace pickray::detail
