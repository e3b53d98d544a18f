#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

/// GCC clears all of an `optional` that is initialised with a constant, which costs a ray some percent.
std::optional<Hit> no_hit() { return std::nullopt; }

/// Whether a hit is at a place that its object may report again: an edge or corner, or a flat shape.
bool may_repeat(const Hit& hit) {
    return hit.kind != HitKind::point && hit.kind != HitKind::cap &&
           (hit.barycentric.x == 0 || hit.barycentric.y == 0 || hit.barycentric.z == 0);
}

/// Hits are large, so only their addresses are sorted.
template <class Order> std::vector<Hit> in_order(std::vector<Hit> hits, const Order& is_before) {
    if (std::is_sorted(hits.begin(), hits.end(), is_before)) return hits;
    std::vector<const Hit*> order(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) order[i] = &hits[i];
    std::stable_sort(order.begin(), order.end(), [&](const Hit* a, const Hit* b) { return is_before(*a, *b); });
    std::vector<Hit> sorted;
    sorted.reserve(hits.size());
    for (const Hit* const hit : order) sorted.push_back(*hit);
    return sorted;
}

/// Primitives that share an edge or corner give the very same distance and position there, so repeats are neighbours.
void drop_repeats(std::vector<Hit>& sorted) {
    std::size_t kept = 0;
    const Hit* seam = nullptr;
    for (const Hit& hit : sorted) {
        if (may_repeat(hit)) {
            if (seam && seam->object == hit.object && seam->distance == hit.distance &&
                seam->position == hit.position) {
                continue;
            }
            seam = &sorted[kept];
        }
        sorted[kept++] = hit;
    }
    sorted.resize(kept);
}

/// Keeps the hit that is drawn over all others.
class FrontCollector final : public DepthCollector {
public:
    FrontCollector(const FilterStage& filter, const Ray& ray, std::optional<Hit>& front)
        : DepthCollector(ray), filter_(filter), front_(front) {}

    bool take(const Object& object, const Hit& hit) override {
        if (!filter_.passes(object, hit) || (front_ && !(filter_.rank_of(object, hit) < filter_.rank_of(*front_))))
            return true;
        front_ = hit;
        limit_to(filter_.depth_of(object, hit.distance));
        return true;
    }

private:
    const FilterStage& filter_;
    std::optional<Hit>& front_;
};

/// Keeps the hits up to the first on an occluder, and perhaps some behind it.
class ListCollector final : public DepthCollector {
public:
    ListCollector(const FilterStage& filter, const Ray& ray) : DepthCollector(ray), filter_(filter) {}

    bool take(const Object& object, const Hit& hit) override {
        if (!filter_.passes(object, hit)) return true;
        if (!filter_.is_occluder(object)) {
            hits.push_back(hit);
        } else if (const Rank rank = filter_.rank_of(object, hit); !end || rank < *end) {
            end = rank;
            limit_to(rank.depth);
        }
        return true;
    }

    std::vector<Hit> hits;
    std::optional<Rank> end;

private:
    const FilterStage& filter_;
};

/// Ends the cast at the first hit that passes.
class AnyCollector final : public DepthCollector {
public:
    AnyCollector(const FilterStage& filter, const Ray& ray) : DepthCollector(ray), filter_(filter) {}

    bool take(const Object& object, const Hit& hit) override { return !filter_.passes(object, hit); }

private:
    const FilterStage& filter_;
};

PICKRAY_INLINE std::optional<Hit> first_along(const FilterStage& filter, const Ray& ray, Vec2 cursor) {
    std::optional<Hit> front = no_hit();
    FrontCollector collector(filter, ray, front);
    cast(filter, ray, cursor, collector);
    if (filter.has_occluders() && front && filter.is_occluder(*filter.scene().find(front->object))) front.reset();
    return front;
}

std::vector<Hit> all_along(const FilterStage& filter, const Ray& ray, Vec2 cursor) {
    ListCollector found(filter, ray);
    cast(filter, ray, cursor, found);
    if (found.end) std::erase_if(found.hits, [&](const Hit& hit) { return *found.end < filter.rank_of(hit); });
    std::vector<Hit> hits =
        in_order(std::move(found.hits), [&](const Hit& a, const Hit& b) { return filter.comes_before(a, b); });
    drop_repeats(hits);
    return hits;
}

bool any_along(const FilterStage& filter, const Ray& ray, Vec2 cursor) {
    if (filter.has_occluders()) return first_along(filter, ray, cursor).has_value();
    AnyCollector collector(filter, ray);
    return !cast(filter, ray, cursor, collector);
}

} // namespace

std::optional<Hit> nearest_hit(const FilterStage& filter, const Ray& ray) {
    PICKRAY_ASSERT(!filter.has_camera());
    return first_along(filter, ray, {});
}

std::optional<Hit> nearest_hit(const FilterStage& filter, Vec2 cursor) {
    return first_along(filter, filter.camera().ray_at(cursor), cursor);
}

std::vector<Hit> all_hits(const FilterStage& filter, Vec2 cursor) {
    return all_along(filter, filter.camera().ray_at(cursor), cursor);
}

std::optional<Hit> front_hit(const FilterStage& filter, Vec2 cursor) {
    const Ray ray = filter.camera().ray_at(cursor);
    std::optional<Hit> front;
    FrontCollector collector(filter, ray, front);
    cast(filter, ray, cursor, collector);
    return front;
}

std::optional<Hit> front_hit(const FilterStage& filter, const Object& object, Vec2 cursor) {
    const std::optional<Ray> ray = unit_ray(filter.camera().ray_at(cursor));
    std::optional<Hit> front;
    if (!ray) return front;
    FrontCollector collector(filter, *ray, front);
    cast_object(filter, object, ShearedRay(*ray), cursor, collector);
    return front;
}

std::vector<Hit> unfiltered_hits(const Object& object, const Ray& ray) {
    class Everything final : public HitCollector {
    public:
        using HitCollector::HitCollector;

        bool take(const Object& /*object*/, const Hit& hit) override {
            hits.push_back(hit);
            return true;
        }

        std::vector<Hit> hits;
    };
    const std::optional<Ray> line = unit_ray(ray);
    if (!line) return {};
    Everything found(line->max_distance);
    object.shape->raycast(object, ShearedRay(*line), found);
    return in_order(std::move(found.hits), comes_before);
}

} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::raycast(const Ray& ray, const Filter& filter) const {
    if (!data_) return std::nullopt;
    return detail::nearest_hit({*data_, filter}, ray);
}

std::vector<Hit> Scene::raycast_all(const Ray& ray, const Filter& filter) const {
    return data_ ? detail::all_along({*data_, filter}, ray, {}) : std::vector<Hit>{};
}

bool Scene::raycast_any(const Ray& ray, const Filter& filter) const {
    return data_ && detail::any_along({*data_, filter}, ray, {});
}

std::optional<Hit> Scene::pick(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    if (!data_ || !camera.contains(cursor)) return std::nullopt;
    return detail::nearest_hit({*data_, filter, camera}, cursor);
}

std::vector<Hit> Scene::pick_all(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    if (!data_ || !camera.contains(cursor)) return {};
    return detail::all_hits({*data_, filter, camera}, cursor);
}

bool Scene::pick_any(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    return data_ && camera.contains(cursor) &&
           detail::any_along({*data_, filter, camera}, camera.ray_at(cursor), cursor);
}

} // namespace pickray
