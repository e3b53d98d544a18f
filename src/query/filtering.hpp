#pragma once

#include "scene/object.hpp"

#include <pickray/explanation.hpp>
#include <pickray/filter.hpp>

#include <algorithm>

// The one place where the filter is applied. `Reason::picked` stands for passing.
namespace pickray::detail {

inline Reason judge(const Filter& filter, const Object& object) {
    if (!object.visible) return Reason::hidden;
    if ((object.layers & filter.layers) == 0) return Reason::wrong_layer;
    if (filter.accept_object && !filter.accept_object(object.id, object.user_data)) return Reason::object_rejected;
    return Reason::picked;
}

inline bool is_clipped(const Filter& filter, Vec3 point) {
    return std::any_of(filter.clip_planes.begin(), filter.clip_planes.end(), [point](const Plane& plane) {
        const double side = evaluate(plane, point);
        return !(side >= 0 && side < infinity);
    });
}

inline bool is_culled(const Object& object, bool front_face) {
    return object.cull == (front_face ? Cull::front : Cull::back);
}

/// Of a hit as `hit_on` makes it, on an object that passes.
inline Reason judge(const Filter& filter, const Object& object, const Hit& hit) {
    if (!filter.clip_planes.empty() && is_clipped(filter, hit.position)) return Reason::clipped;
    if (object.topology() == Topology::triangles) {
        if (is_culled(object, hit.front_face)) return hit.front_face ? Reason::front_face : Reason::back_face;
        if (object.mesh && object.mesh->cutouts().is_absent(hit, object.alpha_factor)) return Reason::cut_out;
    }
    if (filter.accept_hit && !filter.accept_hit(hit)) return Reason::hit_rejected;
    return Reason::picked;
}

template <class... Subject> bool passes(const Filter& filter, const Subject&... subject) {
    return judge(filter, subject...) == Reason::picked;
}

} // namespace pickray::detail
