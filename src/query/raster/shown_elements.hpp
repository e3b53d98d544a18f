#pragma once

#include "query/region/region_elements.hpp"

namespace pickray::detail {

/// The vertices and edges of one mesh that have shown at samples of their own.
struct ShownElements {
    explicit ShownElements(const Geometry& geometry)
        : primitives(geometry.primitive_count, true), vertices(geometry.vertex_count, true),
          tried_vertices(geometry.vertex_count, true), sides(3 * geometry.primitive_count, true) {}

    SelectedPrimitives primitives; ///< Between them, these have all the rest.
    SelectedPrimitives vertices;
    SelectedPrimitives tried_vertices; ///< Those, and the ones that are known to be hidden.
    SelectedPrimitives sides;          ///< Three for each primitive.
};

/// Appends the lists of the object that `region` is set to. `shown` has its primitives that show. `elements` is null if
/// it has none but those.
void report_shown(RegionTest& region, const SelectOptions& options, const SelectedPrimitives& shown,
                  const ShownElements* elements, std::vector<Selected>& selection);

} // namespace pickray::detail
