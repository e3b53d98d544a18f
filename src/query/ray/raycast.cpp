#include "query/ray/raycast.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

bool cast_if_seen(const Object& object, const ShearedRay& ray, const FilterStage& filter, HitCollector& collector) {
    return !filter.passes(object) || object.shape->raycast(object, ray, collector);
}

/// Walks the top level with a ray, and casts it at each object that it may meet.
class SceneCast {
public:
    using Key = double;

    SceneCast(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector)
        : scene_(filter.scene()), ray_(ray), filter_(filter), collector_(collector) {
        const Ray& unit_ray = ray.ray;
        // Covers the share of `RaySpace::margin` that comes from the ray, and the rounding of the slab test.
        const double margin = RaySpace::relative_margin * (max_norm(unit_ray.origin) + scene_.tree().extent());
        const auto slab = [margin](std::size_t axis, double origin, double along) {
            const double step = std::copysign(std::max(std::abs(along), 1e-100), along);
            const double shift = std::copysign(margin, step);
            const std::size_t backwards = std::signbit(step) ? 3 : 0;
            return Slab{origin + shift, origin - shift, 1 / step, axis + backwards, axis + 3 - backwards};
        };
        const Vec3 origin = unit_ray.origin;
        const Vec3 along = unit_ray.direction;
        slabs_ = {slab(0, origin.x, along.x), slab(1, origin.y, along.y), slab(2, origin.z, along.z)};
    }

    ChildMask choose(Ref ref, double* keys) const {
        const DynamicTree::Node& node = scene_.tree().node(ref);
        const double max_distance = limit();
        unsigned lanes = 0;
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            double entry = 0;
            double exit = max_distance;
            for (const Slab& slab : slabs_) {
                const double in = (node.sides[slab.entry_side][lane] - slab.entry_origin) * slab.reciprocal;
                const double out = (node.sides[slab.exit_side][lane] - slab.exit_origin) * slab.reciprocal;
                entry = entry > in ? entry : in;
                exit = exit < out ? exit : out;
            }
            keys[lane] = entry;
            lanes |= unsigned{entry <= exit} << lane;
        }
        return {lanes, node.children.data()};
    }

    [[nodiscard]] bool visit(Ref leaf) const { return cast_if_seen(scene_.object_at(leaf), ray_, filter_, collector_); }

    PICKRAY_INLINE void prefetch_child(Ref child) const {
        child& leaf_bit ? prefetch_all(scene_.object_at(child)) : prefetch_all(scene_.tree().node(child));
    }

    [[nodiscard]] double limit() const { return collector_.max_distance(); }

private:
    struct Slab {
        double entry_origin;
        double exit_origin;
        double reciprocal;
        std::size_t entry_side;
        std::size_t exit_side;
    };

    const SceneData& scene_;
    const ShearedRay& ray_;
    const FilterStage& filter_;
    HitCollector& collector_;
    std::array<Slab, 3> slabs_;
};

} // namespace

bool cast(const FilterStage& filter, const Ray& ray, HitCollector& collector) {
    const SceneData& scene = filter.scene();
    const std::optional<Vec3> along = unit_direction(ray);
    if (!along) return true;
    const ShearedRay sheared(ray, *along);
    const Ref root = scene.tree().root();
    // A lone object's own bounds reject as well as the tree's would.
    if (scene.size() == 1)
        return cast_if_seen(scene.object_at(scene.tree().node(root).children[0]), sheared, filter, collector);
    SceneCast visitor(sheared, filter, collector);
    return walk(visitor, root);
}

namespace {

/// GCC clears all of an `optional` that is initialised with a constant, which costs a ray some percent.
std::optional<Hit> no_hit() { return std::nullopt; }

/// Whether a hit is at a place that its object may report again: an edge or corner, or a flat shape.
bool may_repeat(const Hit& hit) { return hit.barycentric.x == 0 || hit.barycentric.y == 0 || hit.barycentric.z == 0; }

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
    std::stable_sort(hits.begin(), hits.end(), comes_before);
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
    std::stable_sort(found.hits.begin(), found.hits.end(), comes_before);
    return std::move(found.hits);
}

std::optional<Hit> first_passing(const FilterStage& filter, const Object& object, const std::vector<Hit>& hits) {
    for (const Hit& hit : hits) {
        if (filter.passes(object, hit)) return hit;
    }
    return std::nullopt;
}

double position_error_of(const Object& object) {
    const Box& bounds = object.shape->traits.bounds;
    const Vec3 extent = merge({abs(bounds.lower), abs(bounds.lower)}, {abs(bounds.upper), abs(bounds.upper)}).upper;
    // The offset is in double, so a scene far from the origin is judged as finely as one near it.
    return 8 * float_roundoff * max_component(object.to_world.transform_extent(extent)) +
           64 * double_roundoff * max_norm(object.to_world.offset);
}

std::optional<Hit> find_occluder(const FilterStage& filter, const Ray& ray, const Object& owner, Vec3 point,
                                 double bias) {
    const double distance = dot(point - ray.origin, ray.direction);
    const double own_error = position_error_of(owner) + 64 * double_roundoff * distance;
    // The way to a cursor and back rounds more than this does.
    const Ray to_point{point - ray.direction * distance, ray.direction, distance - bias - own_error};
    const auto is_hiding = [&](const Hit& surface) {
        return hides(surface, ray.direction, distance,
                     own_error + position_error_of(*filter.scene().find(surface.object)), bias);
    };

    std::optional<Hit> nearest = nearest_hit(filter, to_point);
    if (!nearest || is_hiding(*nearest)) return nearest;
    for (const Hit& surface : all_hits(filter, to_point)) {
        if (is_hiding(surface)) return surface;
    }
    return std::nullopt;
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
