#include "query/ray/caps.hpp"
#include "query/ray/kernels.hpp"
#include "query/ray/raycast.hpp"
#include "query/ray/strokes.hpp"

namespace pickray::detail {
namespace {

/// Walks any tree of objects with a ray from `start` on, growing its boxes for the camera. `reach()` says how far to
/// look, and `action` takes each object that is drawn, as it is placed.
template <class Reach, class Action> class GrownCast {
public:
    using Key = double;

    GrownCast(const FilterStage& filter, const ObjectTree& tree, const Ray& ray, double start, Reach reach,
              Action action)
        : filter_(filter), tree_(tree), ray_(ray), start_(start), reach_(reach), action_(action) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double along = ray.direction[axis];
            reciprocal_[axis] = 1 / std::copysign(std::max(std::abs(along), 1e-100), along);
        }
    }

    bool run() { return limit() < start_ || walk(*this, tree_.boxes().root()); }

    ChildMask choose(Ref ref, double* keys) const {
        const DynamicTree::Node& node = tree_.boxes().node(ref);
        const double margin = RaySpace::relative_margin * max_norm(ray_.origin);
        unsigned lanes = 0;
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            const Box box = expanded(filter_.drawn_bounds(tree_, node.box(lane)), margin);
            double entry = start_;
            double exit = limit();
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const double a = (box.lower[axis] - ray_.origin[axis]) * reciprocal_[axis];
                const double b = (box.upper[axis] - ray_.origin[axis]) * reciprocal_[axis];
                entry = std::max(entry, std::min(a, b));
                exit = std::min(exit, std::max(a, b));
            }
            keys[lane] = entry;
            lanes |= unsigned{entry <= exit} << lane;
        }
        return {lanes, node.children.data()};
    }

    [[nodiscard]] bool visit(Ref leaf) const {
        const Object& stored = filter_.scene().object_at(tree_.leaf_of(leaf));
        if (!filter_.is_drawn(stored)) return true;
        if (!tree_.kind().follows_camera) return action_(stored);
        const std::optional<Object> placed = filter_.place(stored);
        return !placed || action_(*placed);
    }

    [[nodiscard]] double limit() const { return reach_(); }

private:
    const FilterStage& filter_;
    const ObjectTree& tree_;
    const Ray& ray_;
    Vec3 reciprocal_;
    double start_;
    Reach reach_;
    Action action_;
};

bool offer_cap(const FilterStage& filter, const Object& object, const ShearedRay& ray, const CapPlace& place,
               DepthCollector& collector) {
    if (!collector.wants(filter.depth_of(object, place.distance))) return true;
    const std::optional<Hit> cap = cap_on(object, ray, place);
    return !cap || collector.take(object, *cap);
}

/// All but its cap.
bool offer_primitives(const FilterStage& filter, const Object& object, const ShearedRay& ray, Vec2 cursor,
                      DepthCollector& collector) {
    if (filter.half_width(object) > 0) return cast_strokes(filter, object, cursor, collector);
    const DrawStyle& style = filter.style_of(object);
    collector.aim(style.overlay, style.depth_bias);
    return collector.max_distance() < 0 || object.shape->raycast(object, ray, collector);
}

/// How far the collector still looks on the objects of a tree.
double reach_in(const FilterStage& filter, const ObjectTree& tree, const DepthCollector& collector) {
    return filter.has_camera() ? collector.reach(tree.top_overlay(), tree.most_bias()) : collector.reach(0, 0);
}

/// The back face that makes a cap may be any distance behind it, so no hit shortens this walk.
bool cast_caps(const FilterStage& filter, const ShearedRay& ray, DepthCollector& collector) {
    const std::optional<CapPlace> place = cap_place(filter, ray.ray);
    return !place || filter.for_each_tree([&](const ObjectTree& tree) {
        const auto reach = [&] { return reach_in(filter, tree, collector) >= place->distance ? infinity : -1; };
        const auto offer = [&](const Object& object) { return offer_cap(filter, object, ray, *place, collector); };
        return tree.kind().is_wide || GrownCast(filter, tree, ray.ray, place->distance, reach, offer).run();
    });
}

bool cast_styled(const FilterStage& filter, const ShearedRay& ray, Vec2 cursor, DepthCollector& collector) {
    return filter.for_each_tree([&](const ObjectTree& tree) {
        if (!tree.kind().is_styled) return true;
        const auto offer = [&](const Object& object) {
            return offer_primitives(filter, object, ray, cursor, collector);
        };
        if (!tree.kind().is_wide)
            return GrownCast(
                       filter, tree, ray.ray, 0, [&] { return reach_in(filter, tree, collector); }, offer)
                .run();
        // A stroke's distance is along a ray of its own, so distances along this one bound nothing.
        return !filter.has_camera() || !collector.wants({tree.top_overlay(), -tree.most_bias()}) ||
               GrownCast(
                   filter, tree, ray.ray, -infinity, [] { return infinity; }, offer)
                   .run();
    });
}

PICKRAY_NEVER_INLINE bool cast_beyond_plain(const FilterStage& filter, const ShearedRay& ray, Vec2 cursor,
                                            DepthCollector& collector) {
    return cast_caps(filter, ray, collector) && cast_styled(filter, ray, cursor, collector);
}

PICKRAY_INLINE bool cast_plain(const FilterStage& filter, const ShearedRay& ray, HitCollector& collector) {
    const SceneData& scene = filter.scene();
    // A lone object's own bounds reject as well as the tree's would.
    if (scene.plain_tree().size() == 1)
        return cast_if_seen(scene.object_at(scene.tree().node(scene.tree().root()).children[0]), ray, filter,
                            collector);
    return best_instruction_set().ray.walk_scene(ray, filter, collector);
}

} // namespace

bool cast(const FilterStage& filter, const Ray& ray, Vec2 cursor, DepthCollector& collector) {
    const std::optional<Vec3> along = unit_direction(ray);
    if (!along) return true;
    const ShearedRay sheared(ray, *along);
    if (filter.scene().has_styles() || filter.has_caps()) {
        if (!cast_beyond_plain(filter, sheared, cursor, collector)) return false;
        if (filter.scene().plain_tree().size() == 0) return true;
    }
    collector.aim(0, 0);
    return collector.max_distance() < 0 || cast_plain(filter, sheared, collector);
}

bool cast(const FilterStage& filter, const Ray& ray, HitCollector& collector) {
    const std::optional<Vec3> along = unit_direction(ray);
    return !along || cast_plain(filter, ShearedRay(ray, *along), collector);
}

bool cast_object(const FilterStage& filter, const Object& object, const ShearedRay& ray, Vec2 cursor,
                 DepthCollector& collector) {
    const std::optional<CapPlace> place = cap_place(filter, ray.ray);
    return (!place || offer_cap(filter, object, ray, *place, collector)) &&
           offer_primitives(filter, object, ray, cursor, collector);
}

} // namespace pickray::detail
