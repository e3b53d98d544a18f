#pragma once

// Judges answers about what is near a cursor, by trying every vertex, edge and primitive. An answer must be a point
// that may be drawn and visible, and no point that surely is may beat it. Each judge gives what is wrong, or nothing.

#include "oracle/crossings.hpp"

#include <pickray/tolerance.hpp>

#include <optional>
#include <string>
#include <vector>

namespace oracle {

struct Question {
    const World& world;
    const pr::Camera& camera;
    pr::Vec2 cursor;
    pr::Filter filter; ///< Its callback on hits looks at no more than the primitive and the user data.
    pr::SnapOptions options;
};

std::string judge_pick_within(const Question& question, const std::optional<pr::Hit>& answer);
std::string judge_pick_all_within(const Question& question, const std::vector<pr::Hit>& answer);
std::string judge_snap(const Question& question, const std::optional<pr::Hit>& answer);

} // namespace oracle
