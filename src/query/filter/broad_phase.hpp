#pragma once

#include "query/filter/filter_stage.hpp"

// Finding what may lie on the inner side of some world-space planes. These only ever let too much through.
namespace pickray::detail {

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

/// Calls `action(object)` for the objects that pass the filter and may be inside `planes`.
template <class Action>
void for_each_candidate(const FilterStage& filter, std::span<const Plane> planes, Action&& action) {
    struct Visitor {
        using Key = double;

        std::span<const Plane> planes;
        const FilterStage& filter;
        Action& action;

        ChildMask choose(Ref ref, Key* keys) const {
            const DynamicTree::Node& node = filter.scene().tree().node(ref);
            unsigned lanes = 0;
            for (std::uint32_t lane = 0; lane < node.count; ++lane) {
                keys[lane] = 0;
                lanes |= unsigned{may_touch(node.box(lane), planes) && may_touch(node.box(lane), filter.clip_planes())}
                         << lane;
            }
            return {lanes, node.children.data()};
        }

        [[nodiscard]] bool visit(Ref leaf) const {
            const Object& object = filter.scene().object_at(leaf);
            if (!object.is_empty() && filter.passes(object)) action(object);
            return true;
        }

        static Key limit() { return infinity; }
    };
    Visitor visitor{planes, filter, action};
    walk(visitor, filter.scene().tree().root());
}

} // namespace pickray::detail
