#pragma once

#include "math/errors.hpp"

#include <pickray/projection.hpp>

namespace pickray::detail {

inline Result<> check_depth_range(DepthRange depth) {
    return check_enumerator(depth, DepthRange::one_to_minus_one, "depth", "DepthRange");
}

inline Result<> check_handedness(Handedness handedness) {
    return check_enumerator(handedness, Handedness::left, "handedness", "Handedness");
}

} // namespace pickray::detail
