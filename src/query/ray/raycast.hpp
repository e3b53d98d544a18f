#pragma once

#include "query/filter/filter_stage.hpp"

#include <optional>
#include <vector>

// The ray queries of `Scene`, for the other queries to build on.
namespace pickray::detail {

/// Gives `keep` the hits that pass the filter. It returns how far to look from there on; a negative distance stops.
template <class Keep> class FilteredCollector final : public HitCollector {
public:
    FilteredCollector(const FilterStage& filter, const Ray& ray, Keep keep)
        : HitCollector(ray.max_distance), filter_(filter), keep_(keep) {}

    bool take(const Object& object, const Hit& hit) override {
        if (filter_.passes(object, hit)) shorten(keep_(hit));
        return max_distance() >= 0;
    }

private:
    const FilterStage& filter_;
    Keep keep_;
};

/// Offers the collector the hits on the objects that pass the filter. False if the collector ended it.
bool cast(const FilterStage& filter, const Ray& ray, HitCollector& collector);

std::optional<Hit> nearest_hit(const FilterStage& filter, const Ray& ray);
std::vector<Hit> all_hits(const FilterStage& filter, const Ray& ray);

/// Every hit on one object's surfaces, before any filter, in their order along the ray.
std::vector<Hit> unfiltered_hits(const Object& object, const Ray& ray);

/// What a ray would hit if the object, which passes the filter, were alone.
std::optional<Hit> first_passing(const FilterStage& filter, const Object& object, const std::vector<Hit>& hits);

/// How far, in world units, rounding may have moved an object's points: a few float steps of its own coordinates.
double position_error_of(const Object& object);

/// Whether a surface hides what lies `distance` along the ray of unit `direction` that crosses it at
/// `surface`. `error` is the sum of the two objects'. It is measured across the surface and `bias` along the ray, so a
/// wire on a floor stays visible however flat the view. A surface within `error + bias` of a thing never hides it.
inline bool hides(const Hit& surface, Vec3 direction, double distance, double error, double bias) {
    return (distance - surface.distance - bias) * std::abs(dot(surface.normal, direction)) > error;
}

/// The nearest surface that passes the filter and hides `point`, which is on `owner`. `ray` is the camera's ray at the
/// cursor over the point.
std::optional<Hit> find_occluder(const FilterStage& filter, const Ray& ray, const Object& owner, Vec3 point,
                                 double bias = 0);

} // namespace pickray::detail
