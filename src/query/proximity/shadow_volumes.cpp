#include "query/proximity/shadow_volumes.hpp"

#include "query/proximity/facet.hpp"

namespace pickray::detail {
namespace {

/// Every shadow is tried at every node, so there are few, and none of less than a few square pixels.
constexpr std::size_t most_shadows = 32;
constexpr double least_area = 4;

/// In cursor units. A shadow stays this far inside its triangle, which is far more than rounding.
constexpr double inset = 1.0 / 256;

double twice_area(std::span<const Vec2> corners) {
    double sum = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 to = corners[(i + 1) % corners.size()];
        sum += corners[i].x * to.y - corners[i].y * to.x;
    }
    return sum;
}

} // namespace

void ShadowVolumes::add(const ProximityQuery& query, const Object& object, const Hit& surface, double gap) {
    const std::pair caster{object.id, surface.primitive};
    if (shadows_.size() == most_shadows || std::find(casters_.begin(), casters_.end(), caster) != casters_.end())
        return;
    if (!object.bvh() || !query.filter.is_opaque(object, surface.primitive)) return;

    const Facet facet(query, object, object.bvh()->primitive(surface.primitive));
    const Polygon outline = facet.outline({});
    std::vector<Vec2> corners;
    for (const Vec3 place : outline.corners()) corners.push_back(project(facet.screen(), place));
    const double turning = twice_area(corners);
    if (!(std::abs(turning) >= 2 * least_area)) return;

    const Vec3 away = surface.front_face ? -surface.normal : surface.normal;
    Shadow shadow{{away, -dot(away, surface.position) - gap}};
    const Projection& screen = query.screen;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 way = corners[(i + 1) % corners.size()] - corners[i];
        if (way == Vec2{}) continue;
        const Vec2 inward = Vec2{-way.y, way.x} / std::copysign(length(way), turning);
        const double at_cursor = -dot(inward, corners[i]) - inset;
        // Leaving out a side that is out of reach lets the shadow cover boxes that are larger than the triangle.
        if (at_cursor > query.radius + 2 * query.step) continue;
        shadow.push_back({screen.x.normal * inward.x + screen.y.normal * inward.y + screen.w.normal * at_cursor,
                          screen.x.offset * inward.x + screen.y.offset * inward.y + screen.w.offset * at_cursor});
    }
    shadows_.push_back(std::move(shadow));
    casters_.push_back(caster);
}

bool ShadowVolumes::cover(Vec3 point) const {
    return std::any_of(shadows_.begin(), shadows_.end(), [point](const Shadow& shadow) {
        return std::all_of(shadow.begin(), shadow.end(),
                           [point](const Plane& side) { return evaluate(side, point) > 0; });
    });
}

} // namespace pickray::detail
