#pragma once

#include "query/region/region_test.hpp"

#include <vector>

namespace pickray::detail {

/// What shows in the region, in no set order. docs/rasterizer.md derives the method.
std::vector<Selected> select_visible(const RegionQuery& query, const SelectOptions& options);

} // namespace pickray::detail
