#include "query/proximity/facet.hpp"

namespace pickray::detail {
namespace {

constexpr std::array<Vec3, 3> pure_weights{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

std::uint32_t next(std::uint32_t corner) { return corner == 2 ? 0 : corner + 1; }

/// From the heaviest corner, which keeps corners and shared coordinates exact, and is the same for neighbours.
Vec3 mix(const std::array<Vec3, 3>& corners, Vec3 weights) {
    const Vec3 base = corners[largest_axis(weights)];
    return base + ((corners[0] - base) * weights.x + (corners[1] - base) * weights.y + (corners[2] - base) * weights.z);
}

/// Leaves a mesh's hit with the vertices of the feature alone.
void narrow_to(Feature feature, Hit& hit) {
    hit.kind = feature.kind;
    if (hit.vertex_count == 0 || feature.kind == HitKind::surface) return;
    const bool is_corner = feature.kind == HitKind::vertex || feature.kind == HitKind::point;
    const std::uint32_t first = feature.index;
    const std::uint32_t last = is_corner ? first : next(first);
    hit.vertices = {hit.vertices[first], hit.vertices[last], hit.vertices[last]};
    hit.barycentric = {hit.barycentric[first], is_corner ? 0 : hit.barycentric[last], 0};
    hit.vertex_count = is_corner ? 1 : 2;
}

} // namespace

Facet::Facet(const ProximityQuery& query, const Object& object, const Primitive& primitive)
    : query_(query), object_(object), primitive_(primitive),
      corners_(object.shape->corners_of(primitive)), world_{object.to_world.point(corners_[0]),
                                                            object.to_world.point(corners_[1]),
                                                            object.to_world.point(corners_[2])},
      screen_{.x = over_weights(query.screen.x),
              .y = over_weights(query.screen.y),
              .w = over_weights(query.screen.w),
              .near_plane = over_weights(query.screen.near_plane)},
      whole_(std::all_of(query.planes.begin(), query.planes.end(),
                         [this](const Plane& plane) { return max_component(-over_weights(plane).normal) <= 0; })) {}

Plane Facet::over_weights(const Plane& plane) const {
    return {{evaluate(plane, world_[0]), evaluate(plane, world_[1]), evaluate(plane, world_[2])}, 0};
}

std::uint32_t Facet::feature_count(HitKind kind) const {
    if (kind == HitKind::vertex) return corner_count(object_.topology());
    return kind == HitKind::edge || kind == HitKind::midpoint ? object_.shape->traits.edge_count : 1;
}

Polygon Facet::outline(Feature feature) const {
    PICKRAY_ASSERT(feature.index < feature_count(feature.kind));
    std::array<Vec3, 3> corners{pure_weights[feature.index], pure_weights[next(feature.index)], pure_weights[2]};
    if (feature.kind == HitKind::midpoint) corners[0] = (corners[0] + corners[1]) * 0.5;
    const bool is_side = feature.kind == HitKind::edge || feature.kind == HitKind::line;
    Polygon polygon({corners.data(), feature.kind == HitKind::surface ? 3U : is_side ? 2U : 1U});
    if (whole_) return polygon;
    for (const Plane& plane : query_.planes) {
        if (!polygon.cut(over_weights(plane))) break;
    }
    return polygon;
}

std::optional<Vec3> Facet::nearest(Feature feature) const {
    if (feature.kind == HitKind::surface) {
        if (const std::optional<Vec3> under_cursor = place_at({})) return under_cursor;
    }
    if (whole_ && (feature.kind == HitKind::vertex || feature.kind == HitKind::point))
        return pure_weights[feature.index];
    const Polygon polygon = outline(feature);
    const std::span<const Vec3> corners = polygon.corners();
    std::optional<Vec3> best;
    double least = infinity;
    for (std::size_t i = 0; i < side_count(corners); ++i) {
        Vec3 place = corners[i];
        if (corners.size() > 1) {
            const ScreenSegment side(screen_, place, corners[(i + 1) % corners.size()]);
            place = side.point(side.nearest());
        }
        const Vec2 offset = project(screen_, place);
        if (dot(offset, offset) < least) {
            least = dot(offset, offset);
            best = place;
        }
    }
    return best;
}

std::optional<Vec3> Facet::place_at(Vec2 offset) const {
    const Vec3 w = screen_.w.normal;
    const Vec3 areas = cross(screen_.x.normal - w * offset.x, screen_.y.normal - w * offset.y);
    const Vec3 place = areas / (areas.x + areas.y + areas.z);
    if (!(place.x >= 0 && place.y >= 0 && place.z >= 0 && is_finite(place))) return std::nullopt;
    const auto keeps = [&](const Plane& plane) { return evaluate(over_weights(plane), place) >= 0; };
    if (!whole_ && !std::all_of(query_.planes.begin(), query_.planes.end(), keeps)) return std::nullopt;
    return place;
}

std::optional<Hit> Facet::plain_hit(Vec3 place) const {
    const Vec2 offset = project(screen_, place);
    const Ray ray = query_.ray_at(offset);
    const Vec3 point = mix(corners_, place);
    const Intersection intersection{std::max(dot(object_.to_world.point(point) - ray.origin, ray.direction), 0.0),
                                    point, place};
    std::optional<Hit> hit = hit_on(object_, primitive_, corners_, intersection, ray.direction);
    if (!hit) return std::nullopt;
    // Anything flatter is edge-on, as far as the ray's direction is known.
    constexpr double least_slope = 1024 * double_roundoff;
    if (hit->kind == HitKind::surface && std::abs(dot(hit->normal, ray.direction)) < least_slope) {
        return std::nullopt;
    }
    hit->pixel_distance = length(offset);
    return hit;
}

bool Facet::is_undrawn(Vec3 place) const {
    if (object_.topology() != Topology::triangles) return false;
    const std::optional<Hit> hit = plain_hit(place);
    return !hit || !FilterStage::draws(object_, hit->front_face);
}

std::optional<Hit> Facet::hit(Feature feature, Vec3 place) const {
    std::optional<Hit> hit = plain_hit(place);
    // The clip planes have cut the outline already, and asking them again would lose what lies on them.
    if (!hit || !(query_.ignores_cutouts || query_.filter.passes(object_, *hit, material_rules))) return std::nullopt;
    narrow_to(feature, *hit);
    return hit;
}

} // namespace pickray::detail
