#include "query/proximity/shadow_volumes.hpp"

#include "query/proximity/facet.hpp"
#include "query/proximity/patch_shadow.hpp"
#include "query/ray/occlusion.hpp"

namespace pickray::detail {
namespace {

/// In square cursor units. A smaller shadow costs more than it saves.
constexpr double least_area = 4;

/// In cursor units. A shadow stays this far inside its triangle, which is far more than rounding.
constexpr double inset = 1.0 / 256;

double twice_area(const Projection& screen, std::span<const Vec3> places) {
    double sum = 0;
    Vec2 from = places.empty() ? Vec2{} : project(screen, places.back());
    for (const Vec3 place : places) {
        const Vec2 to = project(screen, place);
        sum += from.x * to.y - from.y * to.x;
        from = to;
    }
    return sum;
}

} // namespace

void ShadowVolumes::add(const ProximityQuery& query, const Object& object, const Hit& surface, double bias) {
    if (surface.kind != HitKind::surface || !query.filter.is_opaque(object, surface.primitive)) return;
    if (object.bvh()) return add_facet(query, object, object.bvh()->primitive(surface.primitive), surface, bias);
    if (!object.is_well_conditioned()) return;
    for (std::uint32_t id = 0; id < object.shape->traits.facet_count; ++id) {
        const std::optional<Vec3> normal = front_normal(object, object.shape->corners_of({id}));
        if (normal && max_norm(*normal - surface.normal) < 1e-9) add_facet(query, object, {id}, surface, bias);
    }
}

void ShadowVolumes::add_facet(const ProximityQuery& query, const Object& object, const Primitive& primitive,
                              const Hit& surface, double bias) {
    const std::pair caster{object.id, primitive.id};
    if (std::any_of(shadows_.begin(), shadows_.end(), [&](const Shadow& shadow) { return shadow.caster == caster; }))
        return;
    const Facet facet(query, object, primitive);
    const Polygon outline = facet.outline({});
    const std::span<const Vec3> places = outline.corners();
    const double turning = twice_area(facet.screen(), places);
    if (!(std::abs(turning) >= 2 * least_area)) return;

    const Vec3 away = surface.front_face ? -surface.normal : surface.normal;
    const double error = facet.most_error() + 4 * PositionError::distance_error(surface.distance);
    std::vector<Plane> planes{{away, -dot(away, surface.position) - bias - error}};
    const Projection& screen = query.screen;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Vec2 from = project(facet.screen(), places[i]);
        const Vec2 way = project(facet.screen(), places[(i + 1) % places.size()]) - from;
        if (!(length(way) > 0)) continue;
        const Vec2 inward = Vec2{-way.y, way.x} / std::copysign(length(way), turning);
        const double at_cursor = -dot(inward, from) - inset;
        // Leaving out a side that is out of reach lets the shadow cover boxes that are larger than the triangle.
        if (at_cursor > query.radius + 2 * query.step) continue;
        planes.push_back(line_on(screen, inward, at_cursor));
    }
    keep(object, std::move(planes), caster);
}

void ShadowVolumes::add_patch(const ProximityQuery& query, const Object& object, const Hit& surface, double bias,
                              std::size_t most_triangles) {
    if (!object.bvh() || surface.kind != HitKind::surface || !query.filter.is_opaque(object, surface.primitive)) return;
    std::vector<Plane> planes = shadow_of_patch(query, object, surface, bias, most_triangles);
    if (!planes.empty()) keep(object, std::move(planes), {});
}

void ShadowVolumes::keep(const Object& object, std::vector<Plane> planes, std::pair<ObjectId, std::uint32_t> caster) {
    ++version_;
    const auto is_idler = [](const Shadow& a, const Shadow& b) { return a.used < b.used; };
    Shadow& slot = shadows_.size() < capacity ? shadows_.emplace_back()
                                              : *std::min_element(shadows_.begin(), shadows_.end(), is_idler);
    slot = {std::move(planes), caster, version_, version_, object.style.overlay, object.style.depth_bias};
}

bool ShadowVolumes::cover(const Object& object, std::span<const Vec3> points, double error) const {
    for (const Shadow& shadow : shadows_) {
        const auto holds = [&](Vec3 point) {
            return evaluate(shadow.planes.front(), point) > error + shadow.lift_of(object) &&
                   std::all_of(shadow.planes.begin() + 1, shadow.planes.end(),
                               [point](const Plane& side) { return evaluate(side, point) > 0; });
        };
        if (!std::all_of(points.begin(), points.end(), holds)) continue;
        shadow.used = version_;
        return true;
    }
    return false;
}

} // namespace pickray::detail
