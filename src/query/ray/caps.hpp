#pragma once

#include "query/filter/filter_stage.hpp"

#include <optional>

// The surfaces with which a renderer closes the solids that its clip planes cut open.
namespace pickray::detail {

/// Where a ray passes from what the clip planes remove to what they keep. All of its caps are there.
struct CapPlace {
    const Plane* plane; ///< One of the filter's.
    double distance;
    Vec3 position;
};

/// Nothing if the filter has no caps, or the ray, whose direction has unit length, does not enter what is kept.
std::optional<CapPlace> cap_place(const FilterStage& filter, const Ray& ray);

/// The cap of a placed object, before the filter's rules for hits. Nothing if `place` is not inside it.
std::optional<Hit> cap_on(const Object& object, const ShearedRay& ray, const CapPlace& place);

} // namespace pickray::detail
