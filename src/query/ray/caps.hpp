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

/// A plane that keeps the points that are seen through what `other` keeps of the plane `cap`. Each comes with its value
/// at the eye. The ray to p meets the cap at cap(p) eye - cap(eye) p, where another plane's value is linear in p.
inline Plane seen_through(const Plane& cap, double cap_at_eye, const Plane& other, double other_at_eye) {
    return {cap.normal * other_at_eye - other.normal * cap_at_eye,
            cap.offset * other_at_eye - other.offset * cap_at_eye};
}

/// The hit at a place that is known to have the back face `primitive` next behind it.
Hit cap_hit(const Object& object, const CapPlace& place, std::uint32_t primitive);

/// The cap of a placed object, before the filter's rules for hits. Nothing if `place` is not inside it.
std::optional<Hit> cap_on(const Object& object, const ShearedRay& ray, const CapPlace& place);

} // namespace pickray::detail
