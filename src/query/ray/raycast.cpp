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
    using Key = float;

    SceneCast(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector)
        : scene_(filter.scene()), ray_(ray), filter_(filter),
          collector_(collector), slabs_{slab(0, ray.ray.direction.x), slab(1, ray.ray.direction.y),
                                        slab(2, ray.ray.direction.z)} {}

    PICKRAY_INLINE ChildMask choose(Ref ref, float* keys) const {
        const DynamicTree::FloatNode& node = scene_.tree().float_node(ref);
        const Vec3 origin = ray_.ray.origin - node.center;
        if (!(max_norm(origin) <= node.range)) return choose_in_double(scene_.tree().node(ref), keys);
        F8 entry = F8::splat(0);
        F8 exit = F8::splat(limit_);
        const auto clip = [&](const Slab& slab, double start) {
            const F8 from = F8::splat(static_cast<float>(start));
            const F8 reciprocal{slab.reciprocal, slab.reciprocal};
            entry = max(entry, (F8::load(node.sides[slab.entry_side].data()) - from) * reciprocal);
            exit = min(exit, (F8::load(node.sides[slab.exit_side].data()) - from) * reciprocal);
        };
        clip(slabs_[0], origin.x);
        clip(slabs_[1], origin.y);
        clip(slabs_[2], origin.z);
        entry.store(keys);
        return {less_equal(entry, exit), node.children.data()};
    }

    [[nodiscard]] bool visit(Ref leaf) {
        const Object& object = scene_.object_at(leaf);
        object.prefetch_for_ray();
        const bool goes_on = cast_if_seen(object, ray_, filter_, collector_);
        limit_ = key_of(collector_.max_distance());
        return goes_on;
    }

    PICKRAY_INLINE void prefetch_child(Ref child) const {
        child& leaf_bit ? scene_.object_at(child).prefetch_for_ray() : prefetch_all(scene_.tree().float_node(child));
    }

    [[nodiscard]] float limit() const { return limit_; }

private:
    struct Slab {
        F4 reciprocal;
        std::size_t entry_side;
        std::size_t exit_side;
    };

    /// A direction that is never quite zero keeps NaN out of the slab test.
    static double step_of(double along, double least) { return std::copysign(std::max(std::abs(along), least), along); }

    static Slab slab(std::size_t axis, double along) {
        const std::size_t backwards = std::signbit(along) ? 3 : 0;
        return {F4::splat(static_cast<float>(1 / step_of(along, 1e-18))), axis + backwards, axis + 3 - backwards};
    }

    /// Rounding keeps the order of distances, or makes them equal, so no key passes the limit wrongly.
    static float key_of(double distance) { return static_cast<float>(std::clamp(distance, -1.0, 1e38)); }

    /// For a node that is too small for its distance, or too large or small for a float.
    PICKRAY_NEVER_INLINE ChildMask choose_in_double(const DynamicTree::Node& node, float* keys) const {
        const Ray& ray = ray_.ray;
        // Covers the ray's share of `RaySpace::margin` and of this test's rounding. Each box holds its object's share.
        const double margin = RaySpace::relative_margin * max_norm(ray.origin);
        std::array<double, width> entries{};
        std::array<double, width> exits{};
        exits.fill(collector_.max_distance());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double reciprocal = 1 / step_of(ray.direction[axis], 1e-100);
            const double entry_origin = ray.origin[axis] + std::copysign(margin, reciprocal);
            const double exit_origin = ray.origin[axis] - std::copysign(margin, reciprocal);
            const Slab& slab = slabs_[axis];
            for (std::size_t lane = 0; lane < width; ++lane) {
                entries[lane] =
                    std::max(entries[lane], (node.sides[slab.entry_side][lane] - entry_origin) * reciprocal);
                exits[lane] = std::min(exits[lane], (node.sides[slab.exit_side][lane] - exit_origin) * reciprocal);
            }
        }
        unsigned lanes = 0;
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            keys[lane] = key_of(entries[lane]);
            lanes |= unsigned{entries[lane] <= exits[lane]} << lane;
        }
        return {lanes, node.children.data()};
    }

    const SceneData& scene_;
    const ShearedRay& ray_;
    const FilterStage& filter_;
    HitCollector& collector_;
    std::array<Slab, 3> slabs_;
    float limit_ = key_of(collector_.max_distance());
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
