#pragma once

#include <pickray/camera.hpp>

namespace pickray::detail {

/// What a depth range stands for: clip-space z over w at each plane.
struct DepthEnds {
    double at_near = 0;
    double at_far = 1;
    const char* name = "zero_to_one";
};

constexpr DepthEnds depth_ends(DepthRange depth) {
    switch (depth) {
    case DepthRange::zero_to_one: break;
    case DepthRange::minus_one_to_one: return {-1, 1, "minus_one_to_one"};
    case DepthRange::one_to_zero: return {1, 0, "one_to_zero"};
    case DepthRange::one_to_minus_one: return {1, -1, "one_to_minus_one"};
    }
    return {};
}

} // namespace pickray::detail
