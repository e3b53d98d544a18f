#pragma once

#include "query/filter/filter_stage.hpp"

// Finding what may lie on the inner side of some world-space planes. These only ever let too much through.
namespace pickray::detail {

/// No more than the least value that `plane` has in `bounds`.
inline double least_in(const Box& bounds, const Plane& plane) {
    const Vec3 slope = abs(plane.normal);
    const Vec3 half_size = bounds.size() * 0.5;
    return evaluate(plane, bounds.center()) - dot(slope, half_size) -
           64 * double_roundoff * (dot(slope, abs(bounds.center()) + half_size) + std::abs(plane.offset));
}

/// Whether any of `box` may be inside all of `planes`.
inline bool may_touch(const Box& box, std::span<const Plane> planes) {
    const Vec3 center = box.center();
    const Vec3 half_size = box.size() * 0.5;
    return std::none_of(planes.begin(), planes.end(), [&](const Plane& plane) {
        const Vec3 slope = abs(plane.normal);
        const double rounding = 16 * double_roundoff * (dot(slope, abs(center) + half_size) + std::abs(plane.offset));
        return evaluate(plane, center) + dot(slope, half_size) + rounding < 0;
    });
}

/// What a walk visits: the objects that pass the filter, or the occluders too.
enum class Include { selectable, occluders };

/// Walks the objects as they are placed, tree by tree, depth first and lowest key first. The search has
///
///     std::optional<double> key_of(const Box& bounds); // of one object or of many; nothing drops them all
///     bool visit(const Object& object);                // false ends the walk
///     double limit();                                  // what waits with a higher key is dropped
///     bool enter(const ObjectTree& tree);              // optional: false skips that tree
///
/// Returns false if the search ended it.
template <class Search>
bool walk_objects(const FilterStage& filter, Search& search, Include include = Include::selectable) {
    struct Visitor {
        using Key = double;

        const FilterStage& filter;
        const ObjectTree& tree;
        Search& search;
        Include include;
        double spread = filter.spread_of(tree);

        ChildMask choose(Ref ref, Key* keys) const {
            const DynamicTree::Node& node = tree.boxes().node(ref);
            unsigned lanes = 0;
            for (std::uint32_t lane = 0; lane < node.count; ++lane) {
                const Box bounds = spread > 0 ? filter.frame().grown(node.box(lane), spread) : node.box(lane);
                const std::optional<double> key = search.key_of(bounds);
                if (!key || *key > limit() || !may_touch(bounds, filter.clip_planes())) continue;
                keys[lane] = *key;
                lanes |= 1U << lane;
            }
            return {lanes, node.children.data()};
        }

        [[nodiscard]] bool visit(Ref leaf) const {
            const Object& stored = filter.scene().object_at(tree.leaf_of(leaf));
            if (stored.is_empty() || !(include == Include::occluders ? filter.is_drawn(stored) : filter.passes(stored)))
                return true;
            const Object* const object = filter.placed(stored);
            return !object || search.visit(*object);
        }

        [[nodiscard]] Key limit() const { return search.limit(); }
    };
    return filter.for_each_tree([&](const ObjectTree& tree) {
        if constexpr (requires { search.enter(tree); }) {
            if (!search.enter(tree)) return true;
        }
        Visitor visitor{filter, tree, search, include};
        return walk(visitor, tree.boxes().root());
    });
}

/// Calls `action(object)` for the objects that pass the filter and may be inside `planes`.
template <class Action>
void for_each_candidate(const FilterStage& filter, std::span<const Plane> planes, Action&& action,
                        Include include = Include::selectable) {
    struct Search {
        std::span<const Plane> planes;
        Action& action;

        [[nodiscard]] std::optional<double> key_of(const Box& bounds) const {
            return may_touch(bounds, planes) ? std::optional(0.0) : std::nullopt;
        }

        [[nodiscard]] bool visit(const Object& object) const {
            action(object);
            return true;
        }

        static double limit() { return infinity; }
    };
    Search search{planes, action};
    walk_objects(filter, search, include);
}

} // namespace pickray::detail
