#include "bvh/traversal.hpp"
#include "query/proximity/facet.hpp"
#include "query/proximity/searches.hpp"
#include "query/ray/caps.hpp"
#include "query/ray/raycast.hpp"
#include "shapes/silhouette.hpp"

namespace pickray::detail {
namespace {

/// Makes hits of the curves that a shape offers: surfaces, or with `only_cut` edges.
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

    /// Whether a point that would have won was hidden, or rejected by the filter's callback.
    [[nodiscard]] bool rejected() const { return rejected_; }

    void take(const BorderCurve& curve, double nearest) override {
        const std::optional<Hit> hit = hit_at(curve.at(nearest));
        if (!hit || !best_.would_win(*hit)) return;
        if (best_.accepts(object_, *hit)) return best_.offer(*hit);
        rejected_ = true;
        if (!only_cut) return;
        best_.search_curve([&](double share) { return project(screen, curve.at(share).point); },
                           [&](double share) {
                               const std::optional<Hit> other = hit_at(curve.at(share));
                               return other && best_.accepts(object_, *other) ? other : std::nullopt;
                           });
    }

private:
    [[nodiscard]] std::optional<Hit> hit_at(const BorderCurve::Place& place) const {
        const auto& [point, outward, front] = place;
        const Vec2 offset = project(screen, point);
        const Ray ray = best_.query().ray_at(offset);
        const Vec3 position = object_.to_world.point(point);
        // All of a flattened solid has one normal, and the eye lies the way that is flattened.
        const bool is_flat = object_.to_world.determinant() == 0;
        const std::optional<Vec3> normal = unit(object_.to_world.cofactors().direction(is_flat ? eye : outward));
        if (!normal) return std::nullopt;
        const bool flip = is_flat ? (dot(*normal, ray.direction) < 0) != front : object_.mirrored;
        return Hit{.object = object_.id,
                   .user_data = object_.user_data,
                   .kind = only_cut ? HitKind::edge : HitKind::surface,
                   .distance = std::max(dot(position - ray.origin, ray.direction), 0.0),
                   .pixel_distance = length(offset),
                   .position = position,
                   .normal = (flip ? -*normal : *normal) + Vec3{},
                   .front_face = front};
    }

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

void sample_with_rays(BestHit& best, const Object& object, const BestHit::Survey& survey) {
    best.search_grid(screen_bounds(best.query().screen, object), survey,
                     [&](Vec2 offset) { return best.shown_at(object, offset); });
}

/// Whether a triangle may lie behind what is drawn of a clip plane in an area of the screen.
bool may_have_cap(const ProximityQuery& query, const Object& object, const Plane& plane, const Rect& area) {
    struct Any final : PrimitiveSink {
        bool take(const Primitive& /*primitive*/) override { return false; }
    } any;
    ConvexVolume behind(object.extent());
    const std::array<Plane, 6> frustum = query.screen.frustum(area);
    for (const Plane& side : std::span(frustum).first(4)) behind.cut(side, object.to_world);
    behind.cut(plane, object.to_world);
    for (const Plane& other : query.clip_planes()) {
        if (&other == &plane) continue;
        behind.cut(seen_through(plane, query.eye.value_of(plane), other, query.eye.value_of(other)), object.to_world);
    }
    return !Traversal::overlap(*object.bvh(), behind, any);
}

} // namespace

void find_silhouette(BestHit& best, const Object& object) {
    const ProximityQuery& query = best.query();
    const bool is_exact = query.filter.is_opaque(object) && !best.tests_occlusion();
    if (is_beyond(query.screen, object, best.radius() + (is_exact ? 0 : query.step))) return;
    SilhouetteHits hits(best, object);
    object.shape->find_silhouette(hits);
    if (is_exact || (!hits.rejected() && unfiltered_hits(object, query.ray_at({})).empty())) return;

    // The callback, and what is in front, make borders of their own.
    sample_with_rays(best, object, [](const Rect&) { return Shape::Coverage::unknown; });
}

void find_caps(BestHit& best, const Object& object) {
    const ProximityQuery& query = best.query();
    const std::span<const Plane> planes = query.clip_planes();
    const auto is_capped_by = [&](const Plane& plane) {
        // An open mesh has a cap wherever it is seen from its back, however far behind the plane it is.
        return query.shows_caps(plane) && (object.bvh() || least_in(object.quick_bounds(), plane) <= 0);
    };
    if (std::none_of(planes.begin(), planes.end(), is_capped_by)) return;
    // A mesh without a tree would be scanned for each survey.
    const bool surveys = object.bvh() && (object.bvh()->cluster_count() == 1 || object.bvh()->prunes());
    sample_with_rays(best, object, [&](const Rect& area) {
        const auto may_cap = [&](const Plane& plane) {
            return query.shows_caps(plane) && may_have_cap(query, object, plane, area);
        };
        if (!surveys) return Shape::Coverage::unknown;
        if (std::none_of(planes.begin(), planes.end(), may_cap)) return Shape::Coverage::none;
        return query.filter.has_hit_callback() ? Shape::Coverage::unknown : Shape::Coverage::some;
    });
}

void find_curved_cuts(BestHit& best, const Object& object) {
    const ProximityQuery& query = best.query();
    if (is_beyond(query.screen, object, best.radius())) return;
    for (std::size_t i = ProximityQuery::first_clip_plane; i < query.planes.size(); ++i) {
        if (least_in(object.quick_bounds(), query.planes[i]) > 0) continue;
        BestHit own = best.for_one();
        SilhouetteHits hits(own, object);
        hits.only_cut = i;
        // All of the cut is the rim of its cap.
        if (query.shows_caps(query.planes[i])) hits.draws_front = hits.draws_back = true;
        object.shape->find_silhouette(hits);
        best.offer(own.best());
    }
}

} // namespace pickray::detail
