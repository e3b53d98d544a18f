#pragma once

#include <pickray/vector.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pickray::io::detail {

/// Whether a mesh could hold the point: it is finite and within 1e30 of zero.
inline bool is_usable(Vec3 p) { return std::abs(p.x) <= 1e30 && std::abs(p.y) <= 1e30 && std::abs(p.z) <= 1e30; }

/// Finds the origin to store a node's vertices from, so that floats keep the digits of far-off coordinates.
class OriginFinder {
public:
    /// `point` must be usable.
    void add(Vec3 point) {
        low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y), std::min(low_.z, point.z)};
        high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y), std::max(high_.z, point.z)};
    }

    /// The node's translation. It is zero for an ordinary model, and along any axis where nothing would be gained.
    [[nodiscard]] Vec3 origin() const;

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    Vec3 low_{infinity, infinity, infinity};
    Vec3 high_{-infinity, -infinity, -infinity};
};

/// A usable point as seen from `origin`.
inline std::array<float, 3> narrow(Vec3 point, Vec3 origin = {}) {
    const Vec3 local = point - origin;
    return {static_cast<float>(local.x), static_cast<float>(local.y), static_cast<float>(local.z)};
}

} // namespace pickray::io::detail
