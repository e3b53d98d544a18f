#pragma once

#include "cli/options.hpp"
#include "cli/sight/sight.hpp"
#include "common/stage.hpp"

#include <pickray/pickray.hpp>

#include <cstdint>
#include <string>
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

/// The user data of every part that `subject` could mean. None is a `wrong_command` that blames `flag` and lists the
/// names.
Result<std::vector<std::uint64_t>> find_parts(const app::Stage& stage, const Subject& subject, const std::string& flag);

struct Verdict {
    std::uint64_t user_data = 0;
    Explanation explanation;
    std::uint64_t matches = 0; ///< How many objects the parts belong to.
};

/// The explanation for whichever of `parts`, which ascend and are not empty, comes nearest to being picked.
[[nodiscard]] Verdict explain(const Sight& sight, Vec2 cursor, const std::vector<std::uint64_t>& parts);

} // namespace pickray::cli
