#include "bvh/volume.hpp"
#include "query/proximity/best_hit.hpp"
#include "query/proximity/facet.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

/// Makes hits of the points that a shape offers.
class SilhouetteHits final : public SilhouetteQuery {
public:
    SilhouetteHits(BestHit& best, const Object& object) : best_(best), object_(object) {
        screen = best.query().screen.before(object.to_world);
        draws_front = FilterStage::draws(object, true);
        draws_back = FilterStage::draws(object, false);
        for (const Plane& plane : best.query().planes) planes.push_back(pull_back(plane, object.to_world));
        const Eye local = Eye::of(screen);
        eye = local.point;
        eye_w = local.w;
    }

    /// Whether the filter's callback rejected a point that would have won.
    [[nodiscard]] bool rejected() const { return rejected_; }

    void take(Vec3 point, Vec3 outward, bool front) override {
        const Vec2 offset = project(screen, point);
        const Ray ray = best_.query().ray_at(offset);
        const Vec3 position = object_.to_world.point(point);
        // All of a flattened solid has one normal, and the eye lies the way that is flattened.
        const bool is_flat = object_.to_world.determinant() == 0;
        const std::optional<Vec3> normal = unit(object_.to_world.cofactors().direction(is_flat ? eye : outward));
        if (!normal) return;
        const bool flip = is_flat ? (dot(*normal, ray.direction) < 0) != front : object_.mirrored;
        const Hit hit{.object = object_.id,
                      .user_data = object_.user_data,
                      .distance = std::max(dot(position - ray.origin, ray.direction), 0.0),
                      .pixel_distance = length(offset),
                      .position = position,
                      .normal = (flip ? -*normal : *normal) + Vec3{},
                      .front_face = front};
        if (!best_.would_win(hit)) return;
        if (best_.accepts(object_, hit)) return best_.offer(hit);
        rejected_ = true;
    }

private:
    BestHit& best_;
    const Object& object_;
    bool rejected_ = false;
};

/// Holds the offsets at which an object is seen.
Rect screen_bounds(const Projection& screen, const Object& object) {
    const Box box = object.quick_bounds();
    std::array<Vec3, 8> corners;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        corners[i] = corner_of(box, i);
        if (!(evaluate(screen.w, corners[i]) > 0)) return screen.viewport;
    }
    return bounds_on(screen, corners).overlap(screen.viewport);
}

/// Whether all of an object lies beyond the tangent to the circle of `radius` that faces the object's middle. For a
/// round object this is far tighter than its bounds.
bool is_beyond(const Projection& screen, const Object& object, double radius) {
    const Vec3 middle = object.to_world.offset;
    const std::optional<Vec3> way = unit({evaluate(screen.x, middle), evaluate(screen.y, middle), 0});
    if (!way) return false;
    const Plane outside = line_on(screen, {way->x, way->y}, -radius - 2 * pixel_epsilon);
    const Affine onto_normal{{outside.normal, {}, {}}, {outside.offset, 0, 0}};
    return object.shape->quick_bounds(onto_normal * object.to_world).lower.x >
           4 * BoundedPlane::of(outside, object.to_world, object.extent()).error;
}

} // namespace

void find_silhouette(BestHit& best, const Object& object) {
    const ProximityQuery& query = best.query();
    if (is_beyond(query.screen, object, best.radius() + (query.filter.is_opaque(object) ? 0 : query.step))) return;
    SilhouetteHits hits(best, object);
    object.shape->find_silhouette(hits);
    if (query.filter.is_opaque(object) || (!hits.rejected() && unfiltered_hits(object, query.ray_at({})).empty()))
        return;

    // The callback makes borders of its own.
    best.search_grid(
        screen_bounds(query.screen, object), [](const Rect&) { return Shape::Coverage::unknown; },
        [&](Vec2 offset) { return query.hit_at(object, offset); });
}

} // namespace pickray::detail
