#include "query/distance/cap_places.hpp"

#include "math/nearest.hpp"
#include "math/polygon.hpp"
#include "query/distance/near_primitives.hpp"
#include "query/filter/broad_phase.hpp"

#include <algorithm>
#include <tuple>

namespace pickray::detail {

CapPlaces::CapPlaces(const FilterStage& filter, Vec3 point) : filter_(filter), point_(point) {
    if (!filter.has_caps()) return;
    for (const Plane& plane : filter.clip_planes()) add_polygon(plane);
    std::sort(nearest_.begin(), nearest_.end(), [](const CapPlace& a, const CapPlace& b) {
        return std::tie(a.distance, a.plane) < std::tie(b.distance, b.plane);
    });
}

// Its nearest place is the point's foot on the plane, on a line where another plane cuts that, or on two such lines.
void CapPlaces::add_polygon(const Plane& plane) {
    const std::optional<Vec3> normal = unit(plane.normal);
    if (!normal) return;
    const std::span<const Plane> planes = filter_.clip_planes();
    const auto slide_onto = [](const Plane& goal, Vec3 from, Vec3 way) {
        return from - way * (evaluate(goal, from) / dot(goal.normal, way));
    };
    std::optional<CapPlace> best;
    const auto offer = [&](Vec3 position) -> std::optional<CapPlace> {
        const double size = max_norm(position) + max_norm(point_);
        const auto keeps = [&](const Plane& other) {
            return evaluate(other, position) >= -64 * double_roundoff * max_norm(other.normal) * size;
        };
        if (!is_finite(position) || !std::all_of(planes.begin(), planes.end(), keeps)) return std::nullopt;
        const CapPlace place{&plane, length(position - point_), position};
        if (!best || place.distance < best->distance) best = place;
        return place;
    };

    const Vec3 foot = slide_onto(plane, point_, *normal);
    offer(foot);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const std::optional<Vec3> line = unit(cross(*normal, planes[i].normal));
        if (!line || &planes[i] == &plane) continue;
        const Vec3 across = cross(*line, *normal);
        const Vec3 on_line = slide_onto(planes[i], foot, across);
        offer(on_line);
        for (std::size_t j = 0; j < i; ++j) {
            if (&planes[j] == &plane) continue;
            const std::optional<CapPlace> corner = offer(slide_onto(planes[j], on_line, cross(*normal, across)));
            if (corner) corners_.push_back(*corner);
        }
    }
    if (best) nearest_.push_back(*best);
}

std::optional<Hit> CapPlaces::cap_at(const Object& object, const CapPlace& place) const {
    // With no eye to look from, an open mesh would have caps on planes that pass nowhere near it.
    if (object.topology() != Topology::triangles ||
        !contains(object.shape->culling_bounds(object.to_world), {place.position, place.position})) {
        return std::nullopt;
    }
    std::optional<Hit> hit = cap_on(object, ShearedRay({place.position, *unit(place.plane->normal)}), place);
    if (!hit) return std::nullopt;
    hit->front_face = evaluate(*place.plane, point_) <= 0;
    return filter_.passes(object, *hit, callback_rules) ? hit : std::nullopt;
}

std::optional<Hit> CapPlaces::nearest_on(const Object& object, double radius) const {
    for (const CapPlace& place : nearest_) {
        if (place.distance > radius) break;
        if (const std::optional<Hit> hit = cap_at(object, place)) return hit;
    }
    return std::nullopt;
}

std::optional<CapPlace> CapPlaces::place_before(const Object& object, const Primitive& triangle, const Plane& plane,
                                                double radius) const {
    const Vec3 normal = *unit(plane.normal);
    std::array<Vec3, 3> corners = triangle.as_double();
    if (!(dot(front_normal(object, corners).value_or(Vec3{}), normal) > 0)) return std::nullopt;
    for (Vec3& corner : corners) corner = object.to_world.point(corner);
    const auto flattened = [&](Vec3 point) {
        return point - normal * (evaluate(plane, point) / dot(plane.normal, normal));
    };
    Polygon behind(corners);
    behind.cut(plane);
    for (const Plane& other : filter_.clip_planes()) {
        if (&other == &plane) continue;
        const double share = dot(other.normal, normal) / dot(plane.normal, normal);
        behind.cut({other.normal - plane.normal * share, other.offset - plane.offset * share});
    }

    const std::span<const Vec3> left = behind.corners();
    std::optional<CapPlace> best;
    for (std::size_t last = 2; last < left.size(); ++last) {
        const std::array piece{flattened(left[0]) - point_, flattened(left[last - 1]) - point_,
                               flattened(left[last]) - point_};
        const NearestPlace nearest = nearest_to_origin(piece);
        if (nearest.distance > radius || (best && best->distance <= nearest.distance)) continue;
        const Vec3 from = weighted_mean(piece, nearest.weights);
        const Vec3 way = (piece[0] + piece[1] + piece[2]) / 3 - from;
        const double room = radius - nearest.distance;
        const Vec3 offset = from + way * (room < length(way) ? room / length(way) / 2 : 0.5);
        best = CapPlace{&plane, length(offset), point_ + offset};
    }
    return best;
}

void CapPlaces::mark_faces(const Object& object, double radius, SelectedPrimitives& faces,
                           Cancellation& cancellation) const {
    if (object.topology() != Topology::triangles) return;
    for (const CapPlace& nearest : nearest_) {
        const Plane& plane = *nearest.plane;
        if (nearest.distance > radius || least_in(object.quick_bounds(), plane) > 0) continue;
        if (const std::optional<Hit> cap = cap_at(object, nearest)) faces.mark(cap->primitive);
        // A square prism around the disc in which the ball meets the plane.
        const Vec3 normal = *unit(plane.normal);
        const Vec3 u = *unit(cross(normal, std::abs(normal.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
        ConvexVolume prism(object.extent());
        prism.cut(plane, object.to_world);
        for (const Vec3 side : {u, -u, cross(normal, u), -cross(normal, u)}) {
            if (radius < max_world_coordinate) prism.cut({side, radius - dot(side, point_)}, object.to_world);
        }
        const auto offer = [&](const Primitive& triangle) {
            const std::optional<CapPlace> place =
                faces.has(triangle.id) ? std::nullopt : place_before(object, triangle, plane, radius);
            if (const std::optional<Hit> cap = place ? cap_at(object, *place) : std::nullopt)
                faces.mark(cap->primitive);
            return !cancellation.poll();
        };
        CallbackSink sink(offer);
        if (!Traversal::overlap(*object.bvh(), prism, sink)) return;
    }
}

bool CapPlaces::has_corner_beyond(const Object& object, double radius) const {
    return std::any_of(corners_.begin(), corners_.end(),
                       [&](const CapPlace& corner) { return corner.distance > radius && cap_at(object, corner); });
}

} // namespace pickray::detail
