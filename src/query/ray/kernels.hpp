#pragma once

#include "query/filter/filter_stage.hpp"

namespace pickray::detail {

struct RayKernels {
    /// Casts the ray at each plain object that it may meet, nearest first. False if the collector ended it.
    bool (*walk_scene)(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector);
};

inline bool cast_if_seen(const Object& object, const ShearedRay& ray, const FilterStage& filter,
                         HitCollector& collector) {
    return !filter.is_drawn(object) || object.shape->raycast(object, ray, collector);
}

/// The part of a ray's visitor that is compiled once. GCC drops a call that only prefetches, so it must be inlined, and
/// `walk` cannot force that on a function of another instruction set.
struct ScenePrefetcher {
    const SceneData& scene;

    PICKRAY_INLINE void prefetch_child(Ref child) const {
        child& leaf_bit ? scene.object_at(child).prefetch_for_ray() : prefetch_all(scene.tree().float_node(child));
    }
};

} // namespace pickray::detail
