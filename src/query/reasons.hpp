#pragma once

#include "query/filter/filter_stage.hpp"

#include <pickray/tolerance.hpp>

#include <string>

// The words of explanations, and the reasons for which one hit loses to another.
namespace pickray::detail {

/// Such as "triangle 3 at (0, 1, 2)".
std::string place_text(const Hit& hit);
std::string pixels_text(double pixels);

/// `front` is drawn over `own`, which is under the cursor or else within the radius.
Explanation explain_cover(const FilterStage& filter, const Hit& own, const Hit& front, bool is_under_cursor);

/// Nothing hides `own`, but `pick_within` puts `picked` before it.
Explanation explain_rank(const FilterStage& filter, const Hit& own, const Hit& picked, Prefer prefer);

/// The sentence that follows another, when what hides a place is not what is picked.
std::string instead_text(const Hit& picked);

} // namespace pickray::detail
