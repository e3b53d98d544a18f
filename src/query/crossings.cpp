#include "query/crossings.hpp"

#include "query/cast.hpp"
#include "query/filtering.hpp"
#include "query/hits.hpp"

namespace pickray::detail {

std::vector<Hit> crossings_of(const Object& object, const Ray& ray) {
    class Everything final : public Collector {
    public:
        using Collector::Collector;

        bool take(const Object& /*object*/, const Hit& hit) override {
            hits.push_back(hit);
            return true;
        }

        std::vector<Hit> hits;
    };
    const std::optional<Ray> line = unit_ray(ray);
    if (!line) return {};
    Everything found(line->max_distance);
    cast_at(object, ShearedRay(*line), found);
    std::stable_sort(found.hits.begin(), found.hits.end(), comes_before);
    return std::move(found.hits);
}

std::optional<Hit> first_passing(const Filter& filter, const Object& object, const std::vector<Hit>& crossings) {
    for (const Hit& hit : crossings) {
        if (passes(filter, object, hit)) return hit;
    }
    return std::nullopt;
}

} // namespace pickray::detail
