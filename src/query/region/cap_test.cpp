#include "query/region/cap_test.hpp"

#include "bvh/traversal.hpp"
#include "query/ray/caps.hpp"

namespace pickray::detail {
namespace {

std::array<Vec3, 8> corners_of_bounds(const Object& object) {
    std::array<Vec3, 8> corners;
    for (std::size_t index = 0; index < corners.size(); ++index)
        corners[index] = corner_of(object.shape->traits.bounds, index);
    return corners;
}

} // namespace

CapTest::CapTest(RegionTest& region) : region_(region) {
    const RegionQuery& query = region.query();
    const Object& object = region.object();
    if (object.topology() != Topology::triangles) return;
    for (const Plane* const cap : query.cap_planes) {
        Shadow shadow{{*cap}, {}, {}};
        const auto keep = [&](const Plane& plane, bool cuts_behind) {
            shadow.world.push_back(seen_through(*cap, query.at_eye(*cap), plane, query.at_eye(plane)));
            if (cuts_behind) shadow.cuts.push_back(pull_back(plane, object.to_world));
        };
        keep(query.screen.near_plane, false);
        keep(query.screen.far_plane, true);
        for (const Plane& plane : query.filter.clip_planes()) {
            if (&plane != cap) keep(plane, true);
        }
        // A callback may take a cap and not the face behind it.
        if (query.filter.has_hit_callback()) shadow.cuts.push_back({{}, -1});
        if (is_within(corners_of_bounds(object), shadow.cuts)) continue;
        for (const Plane& plane : shadow.world) shadow.local.push_back(pull_back(plane, object.to_world));
        shadows_.push_back(std::move(shadow));
    }
}

std::optional<Hit> CapTest::find(std::span<const Vec3> triangle, Question question) {
    if (!matters()) return std::nullopt;
    const Object& object = region_.object();
    const RegionQuery& query = region_.query();
    const std::optional<Vec3> normal = front_normal(object, {triangle[0], triangle[1], triangle[2]});
    if (!normal || query.at_eye({*normal, -dot(*normal, object.to_world.point(triangle[0]))}) >= 0) return std::nullopt;
    for (const Shadow& shadow : shadows_) {
        if (is_within(triangle, shadow.cuts)) continue;
        if (std::optional<Hit> hit = find_before(triangle, shadow, question)) return hit;
    }
    return std::nullopt;
}

/// The faces of its bounds stand in for its back faces.
bool CapTest::test_shape(Question question) {
    const std::array<Vec3, 8> corners = corners_of_bounds(region_.object());
    for (const Shadow& shadow : shadows_) {
        for (std::size_t side = 0; side < 6; ++side) {
            const std::size_t first = (side & 1) << side / 2;
            const std::size_t u = std::size_t{1} << (side / 2 + 1) % 3;
            const std::size_t v = std::size_t{1} << (side / 2 + 2) % 3;
            const std::array face{corners[first], corners[first | u], corners[first | u | v], corners[first | v]};
            if (find_before(face, shadow, question)) return true;
        }
    }
    return false;
}

std::optional<Hit> CapTest::find_before(std::span<const Vec3> polygon, const Shadow& shadow, Question question) {
    const RegionQuery& query = region_.query();
    const bool inside = question == Question::touches;
    Polygon cut = clipped(polygon, shadow.local);
    if (inside) cut.cut(region_.view_planes().first(4));
    const ConvexPolygon seen = region_.project(cut.corners());
    if (seen.size() < 3) return std::nullopt;
    for (const Vec2 cursor : query.area.places_in(seen)) {
        if (query.cancellation.poll()) break;
        if ((query.camera.contains(cursor) && query.area.contains(cursor)) != inside) continue;
        const std::optional<Ray> ray = unit_ray(query.camera.ray_at(cursor));
        const std::optional<CapPlace> place = ray ? cap_place(query.filter, *ray) : std::nullopt;
        if (!place) continue;
        std::optional<Hit> hit = cap_on(region_.object(), ShearedRay(*ray), *place);
        if (hit && query.filter.passes(region_.object(), *hit)) return hit;
    }
    return std::nullopt;
}

void CapTest::for_each_triangle(PrimitiveSink& sink, bool anywhere) const {
    const Object& object = region_.object();
    for (const Shadow& shadow : shadows_) {
        ConvexVolume volume(object.extent());
        for (const Plane& side : region_.around().first(anywhere ? 0 : 4)) volume.cut(side, object.to_world);
        for (const Plane& plane : shadow.world) volume.cut(plane, object.to_world);
        if (!Traversal::overlap(*object.bvh(), volume, sink)) return;
    }
}

} // namespace pickray::detail
