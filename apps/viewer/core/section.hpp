#pragma once

#include <pickray/matrix.hpp>
#include <pickray/shapes.hpp>

#include <algorithm>
#include <cmath>

namespace pickray::viewer {

/// Whether `box` has something on both sides of `plane`.
[[nodiscard]] inline bool crosses(const Plane& plane, const Box& box) {
    const Vec3 slope{std::abs(plane.normal.x), std::abs(plane.normal.y), std::abs(plane.normal.z)};
    return !box.empty() && std::abs(dot(plane.normal, box.center()) + plane.offset) < dot(box.size(), slope) / 2;
}

/// A clip plane across one of the world's axes, which slides through a box.
struct Section {
    Box range;
    std::size_t axis = 0;
    double position = 0;      ///< Along `axis`.
    bool keeps_lower = false; ///< Otherwise what lies above `position` is kept.

    /// Through the middle of `box`, with the half nearer to an eye that looks along `forward` cut away.
    static Section facing(const Box& box, Vec3 forward, std::size_t axis) {
        return {box, axis, box.center()[axis], forward[axis] < 0};
    }

    /// The unit vector of `axis`.
    [[nodiscard]] Vec3 direction() const { return {int{axis == 0}, int{axis == 1}, int{axis == 2}}; }

    [[nodiscard]] Plane plane() const {
        return keeps_lower ? Plane{-direction(), position} : Plane{direction(), -position};
    }

    [[nodiscard]] Vec3 center() const {
        Vec3 point = range.center();
        point[axis] = position;
        return point;
    }

    void slide_to(double wanted) { position = std::clamp(wanted, range.lower[axis], range.upper[axis]); }

    /// From the square between (-1, -1, 0) and (1, 1, 0) to the part of the plane that is drawn.
    [[nodiscard]] Mat4 placement() const {
        Mat4 axes = scaling({0, 0, 0});
        for (std::size_t column = 0; column < 3; ++column) {
            const std::size_t row = (axis + 1 + column) % 3;
            axes(row, column) = 0.5 * range.size()[row] + 0.02 * length(range.size());
        }
        return translation(center()) * axes;
    }
};

} // namespace pickray::viewer
