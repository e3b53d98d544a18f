#pragma once

#include "query/filtering.hpp"
#include "scene/scene_data.hpp"

#include <span>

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

/// Calls `action(object)`, until it returns false, for the objects that pass the filter and may be inside `planes`.
template <class Action>
bool search_objects(const SceneData& scene, std::span<const Plane> planes, const Filter& filter, Action&& action) {
    struct Visitor {
        using Key = double;

        const SceneData& scene;
        std::span<const Plane> planes;
        const Filter& filter;
        Action& action;

        Chosen choose(Ref ref, Key* keys) const {
            const DynamicTree::Node& node = scene.tree().node(ref);
            unsigned lanes = 0;
            for (std::uint32_t lane = 0; lane < node.count; ++lane) {
                keys[lane] = 0;
                lanes |= unsigned{may_touch(node.box(lane), planes) && may_touch(node.box(lane), filter.clip_planes)}
                         << lane;
            }
            return {lanes, node.children.data()};
        }

        [[nodiscard]] bool visit(Ref leaf) const {
            const Object& object = scene.object_at(leaf);
            return object.is_vacant() || !passes(filter, object) || action(object);
        }

        static Key limit() { return infinity; }
    };
    Visitor visitor{scene, planes, filter, action};
    return walk(visitor, scene.tree().root());
}

/// Calls `action(primitive)`, until it returns false, for the primitives of a mesh object that may be inside `planes`.
template <class Action> bool search_primitives(const Object& object, std::span<const Plane> planes, Action&& action) {
    class Adapter final : public Sink {
    public:
        explicit Adapter(Action& callable) : action_(callable) {}
        bool take(const Primitive& primitive) override { return action_(primitive); }

    private:
        Action& action_;
    };
    if (object.is_vacant()) return true;
    Volume volume(object.reach());
    for (const Plane& plane : planes) volume.cut(plane, object.to_world);
    Adapter sink(action);
    return object.mesh->kernels().search(object.forest(), volume, sink);
}

} // namespace pickray::detail
