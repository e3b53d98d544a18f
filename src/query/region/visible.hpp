#pragma once

#include "query/region/leaves.hpp"

#include <span>

namespace pickray::detail {

/// Marks what shows of each subject in the region. The subjects are all that may lie around it.
void mark_shown(const Marquee& marquee, std::span<Subject> subjects, double bias);

} // namespace pickray::detail
