#include "query/ray/caps.hpp"

#include <utility>

namespace pickray::detail {
namespace {

/// Finds an object's nearest surfaces that a plane keeps, past a given distance. Going by the plane's own verdict
/// leaves no gap between a cap and the surface around it.
class NextSurface final : public HitCollector {
public:
    NextSurface(const Plane& plane, const Ray& ray, double past)
        : HitCollector(infinity), plane_(plane), origin_error_(64 * double_roundoff * max_norm(ray.origin)),
          past_(past) {}

    bool take(const Object& /*object*/, const Hit& hit) override {
        const double height = evaluate(plane_, hit.position);
        // A solid that ends on the plane is not cut by it.
        if (hit.distance <= past_ || height < 0 || (height == 0 && !hit.front_face)) return true;
        if (hit.front_face) {
            front_ = std::min(front_, hit.distance);
        } else if (std::pair(hit.distance, hit.primitive) < back_) {
            back_ = {hit.distance, hit.primitive};
        }
        if (end() < max_distance()) shorten(end());
        return true;
    }

    /// Surfaces that are no farther apart than this may come in either order.
    [[nodiscard]] double rounding() const { return 0x1p-40 * nearest() + origin_error_; }
    [[nodiscard]] double end() const { return nearest() + rounding(); }

    [[nodiscard]] bool has_front() const { return front_ < infinity && front_ <= end(); }
    [[nodiscard]] bool has_back() const { return back_.first < infinity && back_.first <= end(); }
    [[nodiscard]] std::uint32_t back_primitive() const { return back_.second; }

private:
    [[nodiscard]] double nearest() const { return std::min(front_, back_.first); }

    const Plane& plane_;
    double origin_error_;
    double past_;
    double front_ = infinity;
    std::pair<double, std::uint32_t> back_{infinity, 0};
};

/// Sideways, in a direction that models do not favour.
Ray moved_aside(Ray ray, double distance) {
    const Vec3 other = std::abs(ray.direction.x) < 0.6 ? Vec3{0.953, 0.261, 0.154} : Vec3{0.154, 0.953, 0.261};
    ray.origin = ray.origin + cross(ray.direction, other) * distance;
    return ray;
}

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

Hit cap_hit(const Object& object, const CapPlace& place, std::uint32_t primitive) {
    return {.object = object.id,
            .user_data = object.user_data,
            .primitive = primitive,
            .kind = HitKind::cap,
            .distance = place.distance,
            .position = place.position,
            .normal = Vec3{} - unit(place.plane->normal).value_or(Vec3{}),
            .face = object.shape->face_of(primitive)};
}

std::optional<Hit> cap_on(const Object& object, const ShearedRay& ray, const CapPlace& place) {
    std::optional<ShearedRay> aside;
    for (double past = -1;;) {
        NextSurface next(*place.plane, ray.ray, past);
        object.shape->raycast(object, aside ? *aside : ray, next);
        if (!next.has_back()) return std::nullopt;
        if (!next.has_front()) return cap_hit(object, place, next.back_primitive());
        // Snaps aim at edges and vertices, where the faces of a fold meet in no order. Just beside it they have one.
        // If they are still at one place, they are a two-sided sheet or a wall between two solids, and tell nothing.
        if (aside) {
            past = next.end();
        } else {
            aside.emplace(moved_aside(ray.ray, 256 * next.rounding()), ray.ray.direction);
        }
    }
}

} // namespace pickray::detail
