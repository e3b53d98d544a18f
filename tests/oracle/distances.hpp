#pragma once

// Distances from a point of the world, by trying everything.

#include "oracle/world.hpp"

#include <pickray/filter.hpp>

#include <span>
#include <vector>

namespace oracle {

/// The least and greatest distance to something. The default is that of nothing.
struct Span {
    double least = infinity;
    double most = -infinity;

    void add(const Span& other) {
        least = std::min(least, other.least);
        most = std::max(most, other.most);
    }
};

/// To what the planes surely leave of something, and to what they may: rounding can move each by `blur`.
struct Reach {
    Span sure;
    Span possible;

    void add(const Reach& other) {
        sure.add(other.sure);
        possible.add(other.possible);
    }
};

/// Of a point, a segment or a flat, convex polygon.
Reach reach_of(const std::vector<Point>& corners, Point point, std::span<const pr::Plane> planes, double blur);

/// One for each primitive. A sphere or a capsule is cut into flat pieces, ever finer where they matter.
std::vector<Reach> reaches_of(const Object& object, Point point, std::span<const pr::Plane> planes);

} // namespace oracle
