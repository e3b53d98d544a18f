#pragma once

#include "query/nearby/contest.hpp"

namespace pickray::detail {

/// Enters the nearest point of a sphere or capsule that the filter leaves nothing of under the cursor.
void enter_rims(Contest& contest, const Object& object);

} // namespace pickray::detail
