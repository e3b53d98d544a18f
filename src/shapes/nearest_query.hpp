#pragma once

#include "math/affine.hpp"
#include "math/nearest.hpp"

#include <span>

namespace pickray::detail {

/// A point of the world, for a curved shape. It takes places of the surface that the planes keep, among which is the
/// nearest to the point, or the farthest.
class NearestQuery {
public:
    Affine to_world;
    Vec3 point;
    std::span<const Plane> planes; ///< In world space.
    Extreme extreme = Extreme::nearest;

    /// Both are in the shape's own space.
    virtual void take(Vec3 place, Vec3 outward) = 0;

protected:
    ~NearestQuery() = default;
};

} // namespace pickray::detail
