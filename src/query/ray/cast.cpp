#include "query/ray/caps.hpp"
#include "query/ray/kernels.hpp"
#include "query/ray/raycast.hpp"
#include "query/ray/strokes.hpp"

namespace pickray::detail {
namespace {

/// Gives `action` the objects of a tree that the ray may meet from `start` on, and up to `reach()`.
template <class Reach, class Action>
bool walk_tree(const FilterStage& filter, const ObjectTree& tree, const ShearedRay& ray, double start,
               const Reach& reach, const Action& action) {
    class Sink final : public ObjectSink {
    public:
        Sink(const Reach& given_reach, const Action& given_action) : reach_(given_reach), action_(given_action) {}

        [[nodiscard]] double reach() const override { return reach_(); }
        bool take(const Object& object) override { return action_(object); }

    private:
        const Reach& reach_;
        const Action& action_;
    };
    if (tree.size() == 0 || reach() < start) return true;
    Sink sink(reach, action);
    const double spread = filter.spread_of(tree);
    return best_instruction_set().ray.walk_grown(
        {ray, filter, tree, sink, start, spread > 0 ? filter.frame().growth(spread) : Plane{{}, 0}});
}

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
        return tree.kind().is_wide || walk_tree(filter, tree, ray, place->distance, reach, offer);
    });
}

bool cast_styled(const FilterStage& filter, const ShearedRay& ray, Vec2 cursor, DepthCollector& collector) {
    return filter.for_each_tree([&](const ObjectTree& tree) {
        if (!tree.kind().is_styled) return true;
        const auto offer = [&](const Object& object) {
            return offer_primitives(filter, object, ray, cursor, collector);
        };
        if (!tree.kind().is_wide)
            return walk_tree(
                filter, tree, ray, 0, [&] { return reach_in(filter, tree, collector); }, offer);
        // A stroke's distance is along a ray of its own, so distances along this one bound nothing.
        return !filter.has_camera() || !collector.wants({tree.top_overlay(), -tree.most_bias()}) ||
               walk_tree(
                   filter, tree, ray, -infinity, [] { return infinity; }, offer);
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
        return PlainTarget{ray, filter, collector}.take(scene.tree().node(scene.tree().root()).children[0]);
    return best_instruction_set().ray.walk_scene(ray, filter, collector);
}

} // namespace

bool GrownTarget::take(Ref leaf) const {
    const Object& stored = filter.scene().object_at(tree.leaf_of(leaf));
    prefetch_all(stored);
    if (!filter.is_drawn(stored)) return true;
    if (!tree.kind().follows_camera) return sink.take(stored);
    const std::optional<Object> placed = filter.place(stored);
    return !placed || sink.take(*placed);
}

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

bool cast_object(const FilterStage& filter, const Object& object, const ShearedRay& ray, Vec2 cursor,
                 DepthCollector& collector) {
    const std::optional<CapPlace> place = cap_place(filter, ray.ray);
    return (!place || offer_cap(filter, object, ray, *place, collector)) &&
           offer_primitives(filter, object, ray, cursor, collector);
}

} // namespace pickray::detail
