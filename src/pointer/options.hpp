#pragma once

#include <pickray/pointer.hpp>

#include "math/errors.hpp"

#include <cmath>
#include <utility>

namespace pickray::detail {

inline Result<> check_options(const PointerOptions& options) {
    for (const auto& [value, name] :
         {std::pair{options.click_radius, "click_radius"}, std::pair{options.double_click_time, "double_click_time"}}) {
        if (value >= 0) continue;
        return refuse(std::isnan(value) ? ErrorCode::not_finite : ErrorCode::invalid_argument, name,
                      " must be zero or more, but is ", value);
    }
    return {};
}

inline bool same_spot(Vec2 a, Vec2 b, const PointerOptions& options) { return length(a - b) <= options.click_radius; }

} // namespace pickray::detail
