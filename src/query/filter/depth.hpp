#pragma once

#include "math/numbers.hpp"

#include <pickray/object.hpp>

#include <cstdint>
#include <limits>
#include <tuple>

namespace pickray::detail {

/// What the depth test compares. The lesser is drawn over the greater, and the default is behind everything.
struct Depth {
    int overlay = std::numeric_limits<int>::min();
    double distance = infinity; ///< Less the depth bias.

    static Depth of(const DrawStyle& style, double distance) { return {style.overlay, distance - style.depth_bias}; }

    friend bool operator==(const Depth&, const Depth&) = default;
    friend bool operator<(const Depth& a, const Depth& b) {
        return a.overlay != b.overlay ? a.overlay > b.overlay : a.distance < b.distance;
    }
};

/// A hit's place in the order of hits. The default comes after all.
struct Rank {
    Depth depth;
    ObjectId object;
    double distance = 0; ///< Keeps an object's own hits in order where a large bias rounds them together.
    std::uint32_t primitive = 0;

    friend bool operator<(const Rank& a, const Rank& b) {
        if (a.depth != b.depth) return a.depth < b.depth;
        return std::tie(a.object, a.distance, a.primitive) < std::tie(b.object, b.distance, b.primitive);
    }
};

} // namespace pickray::detail
