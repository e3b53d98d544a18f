#pragma once

#include "query/ray/collector.hpp"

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

/// Offers the collector the hits on all that is drawn, occluders too: surfaces, caps, and points and lines with a
/// width. If the filter has a camera, `ray` is its whole ray through `cursor`. An object that the collector is shown
/// may not outlast the call. False if the collector ended it.
bool cast(const FilterStage& filter, const Ray& ray, Vec2 cursor, DepthCollector& collector);

/// The same for one placed object.
bool cast_object(const FilterStage& filter, const Object& object, const ShearedRay& ray, Vec2 cursor,
                 DepthCollector& collector);

/// As `Scene::pick` and `pick_all`, through the filter's camera.
std::optional<Hit> nearest_hit(const FilterStage& filter, Vec2 cursor);
std::vector<Hit> all_hits(const FilterStage& filter, Vec2 cursor);

/// As `Scene::raycast`, for a filter without a camera.
std::optional<Hit> nearest_hit(const FilterStage& filter, const Ray& ray);

/// What is drawn at `cursor`, be it an occluder; and what would be if one placed object were alone.
std::optional<Hit> front_hit(const FilterStage& filter, Vec2 cursor);
std::optional<Hit> front_hit(const FilterStage& filter, const Object& object, Vec2 cursor);

/// Every hit on one object's surfaces, before any filter, in their order along the ray.
std::vector<Hit> unfiltered_hits(const Object& object, const Ray& ray);

} // namespace pickray::detail
