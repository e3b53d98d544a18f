#pragma once

#include "common/stage.hpp"

#include <pickray/pickray.hpp>

#include <vector>

namespace pickray::cli {

/// What every query at a cursor or in a region is asked of.
struct Sight {
    const app::Stage& stage;
    Camera camera;
    Filter filter;
};

/// Every surface under `cursor`, with a crossing of the seam between two parts counted once.
[[nodiscard]] std::vector<Hit> all_hits(const Sight& sight, Vec2 cursor);

/// Each object's best candidate near `cursor`, by distance. An object is a node's instance with all of its parts.
[[nodiscard]] std::vector<Hit> all_hits_within(const Sight& sight, Vec2 cursor, const Tolerance& tolerance);

} // namespace pickray::cli
