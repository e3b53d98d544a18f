#include "query/rays.hpp"

#include "query/cast.hpp"
#include "query/filtering.hpp"
#include "query/hits.hpp"

#include <pickray/scene.hpp>

namespace pickray::detail {
namespace {

bool cast_if_seen(const Object& object, const ShearedRay& ray, const Filter& filter, Collector& collector) {
    return !passes(filter, object) || cast_at(object, ray, collector);
}

/// Walks the top level with a ray, and casts it at each object that it may meet.
class SceneCast {
public:
    using Key = double;

    SceneCast(const SceneData& scene, const ShearedRay& ray, const Filter& filter, Collector& collector)
        : scene_(scene), ray_(ray), filter_(filter), collector_(collector) {
        const Ray& unit_ray = ray.ray;
        // Covers the share of `RaySpace::margin` that comes from the ray, and the rounding of the slab test.
        const double pad = RaySpace::relative_margin * (magnitude(unit_ray.origin) + scene.tree().reach());
        const auto slab = [pad](std::size_t axis, double origin, double along) {
            const double step = std::copysign(std::max(std::abs(along), 1e-100), along);
            const double shift = std::copysign(pad, step);
            const std::size_t backwards = std::signbit(step) ? 3 : 0;
            return Slab{origin + shift, origin - shift, 1 / step, axis + backwards, axis + 3 - backwards};
        };
        const Vec3 origin = unit_ray.origin;
        const Vec3 along = unit_ray.direction;
        slabs_ = {slab(0, origin.x, along.x), slab(1, origin.y, along.y), slab(2, origin.z, along.z)};
    }

    Chosen choose(Ref ref, double* keys) const {
        const DynamicTree::Node& node = scene_.tree().node(ref);
        const double reach = limit();
        unsigned lanes = 0;
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            double entry = 0;
            double exit = reach;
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

    PICKRAY_INLINE void expect(Ref child) const {
        child& leaf_bit ? prefetch_all(scene_.object_at(child)) : prefetch_all(scene_.tree().node(child));
    }

    [[nodiscard]] double limit() const { return collector_.reach(); }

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
    const Filter& filter_;
    Collector& collector_;
    std::array<Slab, 3> slabs_;
};

/// False if the collector ended it.
bool cast(const SceneData& scene, const Ray& ray, const Filter& filter, Collector& collector) {
    const std::optional<Vec3> along = unit_direction(ray);
    if (!along) return true;
    const ShearedRay sheared(ray, *along);
    const Ref root = scene.tree().root();
    // A lone object's own bounds reject as well as the tree's would.
    if (scene.size() == 1)
        return cast_if_seen(scene.object_at(scene.tree().node(root).children[0]), sheared, filter, collector);
    SceneCast visitor(scene, sheared, filter, collector);
    return walk(visitor, root);
}

/// Gives `keep` the hits that pass the filter. It returns the reach from there on, or a negative one to stop.
template <class Keep> class Filtered final : public Collector {
public:
    Filtered(const Ray& ray, const Filter& filter, Keep keep)
        : Collector(ray.max_distance), filter_(filter), keep_(keep) {}

    bool take(const Object& object, const Hit& hit) override {
        if (passes(filter_, object, hit)) shorten(keep_(hit));
        return reach() >= 0;
    }

private:
    const Filter& filter_;
    Keep keep_;
};

/// GCC clears all of an `optional` that is initialised with a constant, which costs a ray some percent.
std::optional<Hit> no_hit() { return std::nullopt; }

/// Whether a hit is at a place that its object may report again: an edge or corner, or a flat shape.
bool may_repeat(const Hit& hit) { return hit.barycentric.x == 0 || hit.barycentric.y == 0 || hit.barycentric.z == 0; }

/// Triangles that share an edge or corner give the very same distance and position there, so repeats are neighbours.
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

} // namespace

std::optional<Hit> nearest_hit(const SceneData& scene, const Ray& ray, const Filter& filter) {
    std::optional<Hit> best = no_hit();
    Filtered collector(ray, filter, [&best](const Hit& hit) {
        if (!best || comes_before(hit, *best)) best = hit;
        return best->distance;
    });
    cast(scene, ray, filter, collector);
    return best;
}

std::vector<Hit> all_hits(const SceneData& scene, const Ray& ray, const Filter& filter) {
    std::vector<Hit> hits;
    Filtered collector(ray, filter, [&](const Hit& hit) {
        hits.push_back(hit);
        return ray.max_distance;
    });
    cast(scene, ray, filter, collector);
    std::stable_sort(hits.begin(), hits.end(), comes_before);
    drop_repeats(hits);
    return hits;
}

bool any_hit(const SceneData& scene, const Ray& ray, const Filter& filter) {
    Filtered collector(ray, filter, [](const Hit&) { return -1.0; });
    return !cast(scene, ray, filter, collector);
}

} // namespace pickray::detail

namespace pickray {

std::optional<Hit> Scene::raycast(const Ray& ray, const Filter& filter) const {
    if (!data_) return std::nullopt;
    return detail::nearest_hit(*data_, ray, filter);
}

std::vector<Hit> Scene::raycast_all(const Ray& ray, const Filter& filter) const {
    return data_ ? detail::all_hits(*data_, ray, filter) : std::vector<Hit>{};
}

bool Scene::raycast_any(const Ray& ray, const Filter& filter) const {
    return data_ && detail::any_hit(*data_, ray, filter);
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
