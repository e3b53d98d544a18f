#pragma once

#include "query/proximity/proximity_query.hpp"

#include <vector>

namespace pickray::detail {

/// The shadow of a patch of small triangles: the part of an opaque mesh around the cursor that is at about the depth
/// of `surface` and faces the same way. It gives planes as in `ShadowVolumes::Shadow`, or none if the patch does not
/// cover the cursor or has more than `most_triangles`.
std::vector<Plane> shadow_of_patch(const ProximityQuery& query, const Object& object, const Hit& surface, double bias,
                                   std::size_t most_triangles);

} // namespace pickray::detail
