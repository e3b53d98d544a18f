#pragma once

#include "math/numbers.hpp"

#include <array>
#include <span>
#include <vector>

namespace pickray::detail {

/// A convex polygon that planes cut down. One corner makes a point and two a segment, which stay so.
///
/// The corners may be in any space in which the planes are linear. In that of a triangle's weights, a plane is its
/// values at the triangle's three corners, with an offset of zero.
class Polygon {
public:
    explicit Polygon(std::span<const Vec3> corners);

    /// Keeps where `plane` is not negative. False if nothing is left.
    bool cut(const Plane& plane);
    bool cut(std::span<const Plane> planes);

    /// In their first order of turning.
    [[nodiscard]] std::span<const Vec3> corners() const {
        return {size_ > few_.size() ? many_.data() : few_.data(), size_};
    }

private:
    void append(Vec3 corner);

    std::array<Vec3, 8> few_;
    std::vector<Vec3> many_; ///< All of the corners, once they are too many for `few_`.
    std::size_t size_ = 0;
};

} // namespace pickray::detail
