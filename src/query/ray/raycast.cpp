#include "query/ray/raycast.hpp"

#include "query/ray/kernels.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {

bool cast(const FilterStage& filter, const Ray& ray, HitCollector& collector) {
    const SceneData& scene = filter.scene();
    const std::optional<Vec3> along = unit_direction(ray);
    if (!along) return true;
    const ShearedRay sheared(ray, *along);
    const Ref root = scene.tree().root();
    // A lone object's own bounds reject as well as the tree's would.
    if (scene.size() == 1)
        return cast_if_seen(scene.object_at(scene.tree().node(root).children[0]), sheared, filter, collector);
    return best_instruction_set().ray.walk_scene(sheared, filter, collector);
}

namespace {

/// GCC clears all of an `optional` that is initialised with a constant, which costs a ray some percent.
std::optional<Hit> no_hit() { return std::nullopt; }

/// Whether a hit is at a place that its object may report again: an edge or corner, or a flat shape.
bool may_repeat(const Hit& hit) { return hit.barycentric.x == 0 || hit.barycentric.y == 0 || hit.barycentric.z == 0; }

/// In the order along the ray. Hits are large, so only their addresses are sorted.
std::vector<Hit> in_order(std::vector<Hit> hits) {
    if (std::is_sorted(hits.begin(), hits.end(), comes_before)) return hits;
    std::vector<const Hit*> order(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) order[i] = &hits[i];
    std::stable_sort(order.begin(), order.end(), [](const Hit* a, const Hit* b) { return comes_before(*a, *b); });
    std::vector<Hit> sorted;
    sorted.reserve(hits.size());
    for (const Hit* const hit : order) sorted.push_back(*hit);
    return sorted;
}

/// Triangles that share an edge or corner give the very same distance and position there, so repeats are neighbours.
void drop_repeats(std::vector<Hit>& sorted) {
    PICKRAY_ASSERT(std::is_sorted(sorted.begin(), sorted.end(), comes_before));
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

} // namespace

std::optional<Hit> nearest_hit(const FilterStage& filter, const Ray& ray) {
    std::optional<Hit> best = no_hit();
    FilteredCollector collector(filter, ray, [&best](const Hit& hit) {
        if (!best || comes_before(hit, *best)) best = hit;
        return best->distance;
    });
    cast(filter, ray, collector);
    return best;
}

std::vector<Hit> all_hits(const FilterStage& filter, const Ray& ray) {
    std::vector<Hit> hits;
    FilteredCollector collector(filter, ray, [&](const Hit& hit) {
        hits.push_back(hit);
        return ray.max_distance;
    });
    cast(filter, ray, collector);
    hits = in_order(std::move(hits));
    drop_repeats(hits);
    return hits;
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
    return in_order(std::move(found.hits));
}

} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::raycast(const Ray& ray, const Filter& filter) const {
    if (!data_) return std::nullopt;
    return detail::nearest_hit({*data_, filter}, ray);
}

std::vector<Hit> Scene::raycast_all(const Ray& ray, const Filter& filter) const {
    return data_ ? detail::all_hits({*data_, filter}, ray) : std::vector<Hit>{};
}

bool Scene::raycast_any(const Ray& ray, const Filter& filter) const {
    if (!data_) return false;
    const detail::FilterStage stage(*data_, filter);
    detail::FilteredCollector collector(stage, ray, [](const Hit&) { return -1.0; });
    return !detail::cast(stage, ray, collector);
}

std::optional<Hit> Scene::pick(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    return camera.contains(cursor) ? raycast(camera.ray_at(cursor), filter) : std::nullopt;
}

std::vector<Hit> Scene::pick_all(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    return camera.contains(cursor) ? raycast_all(camera.ray_at(cursor), filter) : std::vector<Hit>{};
}

bool Scene::pick_any(const Camera& camera, Vec2 cursor, const Filter& filter) const {
    return camera.contains(cursor) && raycast_any(camera.ray_at(cursor), filter);
}

} // namespace pickray
