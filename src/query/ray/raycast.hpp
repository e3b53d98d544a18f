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

} // namespace pickray::detail
