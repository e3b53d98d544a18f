#pragma once

#include "common/stage.hpp"

#include <pickray/explanation.hpp>

#include <span>

namespace pickray::app {

struct PartExplanation {
    std::uint64_t user_data = 0;
    Explanation explanation;
};

/// `Scene::explain` for the one of `parts` that comes nearest to being picked, in words that name objects. Lines and
/// points are looked for within `wire_radius` cursor units, if that is not zero. There must be a part.
[[nodiscard]] PartExplanation explain_parts(const Stage& stage, const Camera& camera, Vec2 cursor,
                                            std::span<const std::uint64_t> parts, const Filter& filter,
                                            double wire_radius = 0);

} // namespace pickray::app
