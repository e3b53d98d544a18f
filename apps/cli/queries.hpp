#pragma once

#include "cli/options.hpp"
#include "common/stage.hpp"

#include <pickray/pickray.hpp>

#include <cstdint>
#include <vector>

// The library answers for the scene's objects, each of which is one part. These answer for a person's objects: a node's
// instance with all of its parts.
namespace pickray::cli {

struct Summary {
    std::vector<std::uint64_t> objects; ///< The user data of each one's first part.
    std::uint64_t triangles = 0;
    std::uint64_t segments = 0;
    std::uint64_t points = 0;
    Box bounds;
};

[[nodiscard]] Summary summarise(const app::Stage& stage);

/// What every query at a cursor or in a region is asked of.
struct Sight {
    const app::Stage& stage;
    Camera camera;
    Filter filter;
};

/// Every surface under `cursor`, with a crossing of the seam between two parts counted once.
[[nodiscard]] std::vector<Hit> all_hits(const Sight& sight, Vec2 cursor);

/// Each object's best candidate near `cursor`, by distance.
[[nodiscard]] std::vector<Hit> all_hits_within(const Sight& sight, Vec2 cursor, const Tolerance& tolerance);

/// The user data of every part that `subject` could mean. None is a `wrong_command` that lists the names.
Result<std::vector<std::uint64_t>> find_parts(const app::Stage& stage, const Subject& subject);

struct Verdict {
    std::uint64_t user_data = 0;
    Explanation explanation;
    std::uint64_t matches = 0; ///< How many objects the parts belong to.
};

/// The explanation for whichever of `parts`, which ascend and are not empty, comes nearest to being picked.
[[nodiscard]] Verdict explain(const Sight& sight, Vec2 cursor, const std::vector<std::uint64_t>& parts);

} // namespace pickray::cli
