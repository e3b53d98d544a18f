#pragma once

#include "common/document.hpp"

#include <vector>

namespace pickray::io::detail {

/// Throws a Refusal unless the channel has keys, in order, and a finite value of the right size for each.
void check_channel(const Channel& channel);

/// The value of a checked channel at `time`; before the first key and after the last, that key's.
std::vector<double> sample(const Channel& channel, double time);

} // namespace pickray::io::detail
