#include "oracle/crossings.hpp"

#include "oracle/probe.hpp"
#include "oracle/view.hpp"

namespace oracle {

namespace {

// Keeps what has a `margin` that is not negative. Within `slack` of zero it is kept, but in doubt.
bool keep(Crossing& crossing, double margin, double slack) {
    if (std::abs(margin) <= slack) crossing.sure = false;
    return margin >= -slack;
}

bool survives_culling(Crossing& crossing, pr::Cull cull, Point direction) {
    if (cull == pr::Cull::none) return true;
    const double facing = -inner(crossing.hit.normal, direction);
    if (!(std::abs(facing) > crossing.normal_slack) && !crossing.sure) return true;
    return crossing.hit.front_face == (cull == pr::Cull::back);
}

bool survives_alpha(Crossing& crossing, const Geometry& geometry) {
    const double step = 2 * crossing.barycentric_slack;
    double least = infinity;
    double most = -infinity;
    for (const double a : {-step, 0.0, step}) {
        for (const double b : {-step, 0.0, step}) {
            const Point near_by = crossing.hit.barycentric + Point{a, b, -a - b};
            const double margin = geometry.alpha_margin(crossing.hit.primitive, near_by);
            least = std::min(least, margin);
            most = std::max(most, margin);
        }
    }
    if (least == infinity) return true;
    constexpr double slack = 4 * float_step;
    // Over a large part of a triangle, nine samples prove nothing.
    const bool vague = step > 0.02;
    if (least <= slack || vague) crossing.sure = false;
    return most >= -slack || vague;
}

bool survives(Crossing& crossing, const Object& object, const Probe& probe, double length, const pr::Filter& filter) {
    const pr::Hit& hit = crossing.hit;
    const double slack = crossing.distance_slack;
    if (!keep(crossing, hit.distance, slack)) return false;
    // A far plane's place is far less certain than the near plane's.
    if (length < infinity && !keep(crossing, length - hit.distance, slack + 1e-7 * length)) return false;
    for (const pr::Plane& plane : filter.clip_planes) {
        if (!keep(crossing, inner(plane.normal, hit.position) + plane.offset, slack * norm(plane.normal))) return false;
    }
    if (!survives_culling(crossing, object.desc.cull, probe.direction)) return false;
    if (object.geometry() && !survives_alpha(crossing, *object.geometry())) return false;
    return !filter.accept_hit || filter.accept_hit(hit);
}

// The ray's origin may lie `start_slack` to either side of where it is given, along the ray.
std::vector<Crossing> cross_world(const World& world, const pr::Ray& ray, const pr::Filter& filter,
                                  double start_slack) {
    std::vector<Crossing> result;
    for (const Object& object : world.objects()) {
        if (!object.seen_by(filter)) continue;
        // Taking the ray into an object's space loses digits in step with the transform's condition.
        const double way = norm(Affine::from(object.desc.transform).origin - ray.origin);
        const Probe probe{ray.origin, unit(ray.direction),
                          object.blur + 8 * double_step * norm(ray.origin) + 4096 * double_step * way};
        for (Crossing& crossing : object.geometry() ? cross_triangles(object, probe) : cross_shape(object, probe)) {
            crossing.distance_slack += start_slack;
            crossing.hit.object = object.id;
            crossing.hit.user_data = object.desc.user_data;
            crossing.hit.position = (probe.origin + probe.direction * crossing.hit.distance).vec3();
            if (survives(crossing, object, probe, ray.max_distance, filter)) result.push_back(crossing);
        }
    }
    std::stable_sort(result.begin(), result.end(),
                     [](const Crossing& a, const Crossing& b) { return a.hit.distance < b.hit.distance; });
    return result;
}

} // namespace

std::vector<Crossing> crossings(const World& world, const pr::Ray& ray, const pr::Filter& filter) {
    return cross_world(world, ray, filter, 0);
}

std::vector<Crossing> crossings(const World& world, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter) {
    if (!in_viewport(camera, cursor)) return {};
    const pr::Ray ray = ray_at(camera, cursor);
    // An orthographic matrix holds its near plane only to within a few steps of the whole depth.
    const bool orthographic = camera.projection()(3, 2) == 0;
    return cross_world(world, ray, filter, orthographic ? 8 * double_step * ray.max_distance : 0);
}

bool is_clear(const std::vector<Crossing>& crossings) {
    if (!std::all_of(crossings.begin(), crossings.end(), [](const Crossing& c) { return c.sure; })) return false;
    return crossings.size() < 2 || crossings[1].hit.distance - crossings[0].hit.distance >
                                       crossings[0].distance_slack + crossings[1].distance_slack;
}

} // namespace oracle
