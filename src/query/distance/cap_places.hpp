#pragma once

#include "query/filter/cancellation.hpp"
#include "query/ray/caps.hpp"
#include "query/region/selected_primitives.hpp"

#include <vector>

namespace pickray::detail {

/// The places at which caps can be nearest to a point of the world, or farthest from it.
///
/// A cap is the part of a convex polygon, its plane as the others cut it, that lies inside a solid. Its outline there
/// belongs to the solid's own surface. Elsewhere the distance can be least only where it is on the whole polygon, and
/// greatest only at a corner of that. Those places are the same for all objects.
class CapPlaces {
public:
    /// There are none unless the filter has caps.
    CapPlaces(const FilterStage& filter, Vec3 point);

    /// The nearest that is within `radius`, on a cap of `object`, and taken by the filter's callback.
    [[nodiscard]] std::optional<Hit> nearest_on(const Object& object, double radius) const;

    /// Whether a cap of `object` has a corner farther than `radius`.
    [[nodiscard]] bool has_corner_beyond(const Object& object, double radius) const;

    /// Marks the triangles of a mesh that are next behind its caps within `radius`. Each is tried at one place: the
    /// nearest in front of it, moved a little towards its middle.
    void mark_faces(const Object& object, double radius, SelectedPrimitives& faces, Cancellation& cancellation) const;

private:
    void add_polygon(const Plane& plane);
    [[nodiscard]] std::optional<CapPlace> place_before(const Object& object, const Primitive& triangle,
                                                       const Plane& plane, double radius) const;
    [[nodiscard]] std::optional<Hit> cap_at(const Object& object, const CapPlace& place) const;

    const FilterStage& filter_;
    Vec3 point_;
    std::vector<CapPlace> nearest_; ///< One for each polygon, nearest first.
    std::vector<CapPlace> corners_;
};

} // namespace pickray::detail
