#include "query/ray/caps.hpp"

namespace pickray::detail {
namespace {

/// Finds an object's nearest surfaces that a plane keeps, past a given distance. Going by the plane's own verdict
/// leaves no gap between a cap and the surface around it.
class NextSurface final : public HitCollector {
public:
    NextSurface(const Plane& plane, double past) : HitCollector(infinity), plane_(plane), past_(past) {}

    bool take(const Object& /*object*/, const Hit& hit) override {
        const double height = evaluate(plane_, hit.position);
        // A solid that ends on the plane is not cut by it.
        if (hit.distance <= past_ || height < 0 || (height == 0 && !hit.front_face)) return true;
        if (hit.distance < max_distance()) {
            back.reset();
            has_front = false;
            shorten(hit.distance);
        }
        has_front = has_front || hit.front_face;
        if (!hit.front_face && (!back || hit.primitive < back->primitive)) back = hit;
        return true;
    }

    std::optional<Hit> back;
    bool has_front = false;

private:
    const Plane& plane_;
    double past_;
};

/// A point within rounding of `plane`, moved onto it or else just to its kept side.
Vec3 onto_kept_side(const Plane& plane, Vec3 normal, Vec3 point) {
    const double slope = dot(plane.normal, normal);
    point = point - normal * (evaluate(plane, point) / slope);
    for (double step = -evaluate(plane, point) / slope; step > 0 && evaluate(plane, point) < 0; step *= 2)
        point = point + normal * step;
    return point;
}

} // namespace

std::optional<CapPlace> cap_place(const FilterStage& filter, const Ray& ray) {
    if (!filter.has_caps()) return std::nullopt;
    const Plane* last = nullptr;
    double entry = -infinity;
    for (const Plane& plane : filter.clip_planes()) {
        const double rise = dot(plane.normal, ray.direction);
        const double distance = -evaluate(plane, ray.origin) / rise;
        if (!(rise > 0 && distance > entry)) continue;
        last = &plane;
        entry = distance;
    }
    const std::optional<Vec3> normal = last ? unit(last->normal) : std::nullopt;
    if (!normal || !is_size(entry) || entry > ray.max_distance) return std::nullopt;
    const Vec3 position = onto_kept_side(*last, *normal, ray.origin + ray.direction * entry);
    if (filter.is_clipped(position)) return std::nullopt;
    return CapPlace{last, entry + 0.0, position};
}

std::optional<Hit> cap_on(const Object& object, const ShearedRay& ray, const CapPlace& place) {
    for (double past = -1;;) {
        NextSurface next(*place.plane, past);
        object.shape->raycast(object, ray, next);
        if (!next.back) return std::nullopt;
        if (!next.has_front) {
            return Hit{.object = object.id,
                       .user_data = object.user_data,
                       .primitive = next.back->primitive,
                       .kind = HitKind::cap,
                       .distance = place.distance,
                       .position = place.position,
                       .normal = Vec3{} - unit(place.plane->normal).value_or(Vec3{}),
                       .face = next.back->face};
        }
        // A front and a back at one place are a two-sided sheet, a graze or a wall between two solids. They tell
        // nothing.
        past = next.back->distance;
    }
}

} // namespace pickray::detail
