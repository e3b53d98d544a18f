#pragma once

#include "query/filter/filter_stage.hpp"

namespace pickray::detail {

/// What a ray walks in a scene of plain objects. GCC drops a call that only prefetches, so that must be inlined, and
/// `walk` cannot force it on a function of another instruction set: hence these two are compiled once.
struct PlainTarget {
    static constexpr bool grows = false;

    const ShearedRay& ray;
    const FilterStage& filter;
    HitCollector& collector;
    const SceneData& scene = filter.scene();

    [[nodiscard]] PICKRAY_INLINE const DynamicTree& boxes() const { return scene.tree(); }
    [[nodiscard]] PICKRAY_INLINE static double start() { return 0; }
    [[nodiscard]] PICKRAY_INLINE double reach() const { return collector.max_distance(); }

    [[nodiscard]] PICKRAY_INLINE bool take(Ref leaf) const {
        const Object& object = scene.object_at(leaf);
        object.prefetch_for_ray();
        return !filter.is_drawn(object) || object.shape->raycast(object, ray, collector);
    }

    PICKRAY_INLINE void prefetch_child(Ref child) const {
        child& leaf_bit ? scene.object_at(child).prefetch_for_ray() : prefetch_all(boxes().float_node(child));
    }
};

/// Takes the objects of any tree that are drawn and that a ray may meet, as they are placed.
class ObjectSink {
public:
    /// How far along the ray it still looks.
    [[nodiscard]] virtual double reach() const = 0;
    /// False ends the walk.
    virtual bool take(const Object& object) = 0;

protected:
    ~ObjectSink() = default;
};

/// What a ray walks in any tree, whose boxes grow for the camera.
struct GrownTarget {
    static constexpr bool grows = true;

    const ShearedRay& ray;
    const FilterStage& filter;
    const ObjectTree& tree;
    ObjectSink& sink;
    double first_distance;
    Plane growth; ///< A box grows by the most that this is in it.

    [[nodiscard]] PICKRAY_INLINE const DynamicTree& boxes() const { return tree.boxes(); }
    [[nodiscard]] PICKRAY_INLINE double start() const { return first_distance; }
    [[nodiscard]] PICKRAY_INLINE double reach() const { return sink.reach(); }

    [[nodiscard]] bool take(Ref leaf) const;

    PICKRAY_INLINE void prefetch_child(Ref child) const {
        child& leaf_bit ? prefetch_all(filter.scene().object_at(tree.leaf_of(child)))
                        : prefetch_all(boxes().float_node(child));
    }
};

/// Each gives its target the objects that the ray may meet, nearest first. False if the target ended it.
struct RayKernels {
    bool (*walk_scene)(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector);
    bool (*walk_grown)(const GrownTarget& target);
};

} // namespace pickray::detail
