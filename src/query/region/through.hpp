#pragma once

#include "query/region/marks.hpp"
#include "query/region/marquee.hpp"

#include <pickray/region.hpp>

namespace pickray::detail {

/// No marks yet, for `object`.
inline Marks blank_marks(const Object& object, const SelectOptions& options) {
    return {object.mesh ? object.forest().geometry().primitive_count : 1, options.primitives};
}

/// What the region selects of an object when it sees through things, whatever `options.visible_only` says.
Marks select_through(Framed& framed, const SelectOptions& options);

} // namespace pickray::detail
