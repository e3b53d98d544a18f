#pragma once

#include "query/region/marquee.hpp"

// `Framed::touches` and `Framed::stays` for the whole surface of a shape. A curved one is followed to within a
// ten-thousandth of a cursor unit.
namespace pickray::detail {

bool solid_touches(Framed& framed);
bool solid_stays(Framed& framed);

} // namespace pickray::detail
