#pragma once

#include "math/ray_space.hpp"
#include "query/hits.hpp"
#include "scene/object.hpp"

#include <pickray/hit.hpp>

namespace pickray::detail {

/// Takes a ray's crossings of surfaces, in no set order and before any filter.
class Collector {
public:
    explicit Collector(double max_distance) : reach_(max_distance) {}

    /// Nothing farther is offered.
    [[nodiscard]] double reach() const { return reach_; }

    /// False ends the cast.
    virtual bool take(const Object& object, const Hit& hit) = 0;

protected:
    ~Collector() = default;
    void shorten(double distance) { reach_ = distance; }

private:
    double reach_;
};

inline RaySpace space_of(const Object& object, const ShearedRay& ray, double reach) {
    return {ray, object.to_world, object.to_local, reach};
}

/// Casts a ray at one object. False if the collector ended it.
bool cast_at(const Object& object, const ShearedRay& ray, Collector& collector);

/// Casts a ray along `sight` at one triangle of the object that `space` is for. False if the collector ended it.
PICKRAY_INLINE bool cast_at(const Object& object, const Primitive& triangle, const RaySpace& space, Vec3 sight,
                            Collector& collector) {
    const std::array<Vec3, 3> corners = triangle.widened();
    const std::optional<Crossing> crossing = space.cross(corners);
    if (!crossing || !(crossing->distance >= 0 && crossing->distance <= collector.reach())) return true;
    const std::optional<Vec3> normal = front_normal(object, corners);
    return !normal || collector.take(object, hit_with(*normal, object, triangle, *crossing, sight));
}

} // namespace pickray::detail
