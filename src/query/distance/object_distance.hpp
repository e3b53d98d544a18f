#pragma once

#include "math/nearest.hpp"
#include "shapes/object.hpp"

#include <optional>
#include <span>

namespace pickray::detail {

/// What the clip planes leave of one object, as seen from a point of the world. This is the one place that decides
/// distances. It takes the geometry to the point, in double, so it needs no inverse and flattened objects work.
class ObjectDistance {
public:
    /// It refers to `object` and `planes`, which are finite.
    ObjectDistance(const Object& object, Vec3 point, std::span<const Plane> planes)
        : object_(object), point_(point),
          planes_(planes), from_point_{object.to_world.rows, object.to_world.offset - point} {}

    [[nodiscard]] const Object& object() const { return object_; }
    [[nodiscard]] std::span<const Plane> planes() const { return planes_; }

    /// From the object's own space to offsets from the point.
    [[nodiscard]] const Affine& from_point() const { return from_point_; }

    // Of a point, a segment or a triangle, by its corners in the object's own space.

    /// Nothing if the planes leave nothing.
    [[nodiscard]] std::optional<NearestPlace> nearest(std::span<const Vec3> corners) const;
    /// Zero if they leave nothing.
    [[nodiscard]] double farthest(std::span<const Vec3> corners) const;

    /// The corners that a facet of this object has, of the three that all are given.
    [[nodiscard]] std::span<const Vec3> used(const std::array<Vec3, 3>& corners) const {
        return {corners.data(), corner_count(object_.topology())};
    }

    /// Whether a facet is there at all, which a triangle without area is not.
    [[nodiscard]] bool is_drawn(const std::array<Vec3, 3>& corners) const {
        return object_.topology() != Topology::triangles || front_normal(object_, corners);
    }

    /// Nothing unless the facet `is_drawn`.
    [[nodiscard]] std::optional<Hit> hit_at(const Primitive& facet, const NearestPlace& place) const;

    /// For a shape without a BVH, which is one primitive. Nothing if nothing is left of it.
    [[nodiscard]] std::optional<Hit> nearest_on_solid() const;
    [[nodiscard]] double farthest_on_solid() const;

private:
    [[nodiscard]] std::array<Vec3, 3> offsets_of(std::span<const Vec3> corners) const;
    [[nodiscard]] std::optional<Hit> on_curved(Extreme extreme) const;
    [[nodiscard]] std::optional<Hit> nearest_on_facets() const;

    const Object& object_;
    Vec3 point_;
    std::span<const Plane> planes_;
    Affine from_point_;
};

} // namespace pickray::detail
