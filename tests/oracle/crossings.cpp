#include "oracle/crossings.hpp"

#include "oracle/probe.hpp"
#include "oracle/styles.hpp"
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
    if (hit.kind == pr::HitKind::cap) return true;
    for (const pr::Plane& plane : filter.clip_planes) {
        if (!keep(crossing, inner(plane.normal, hit.position) + plane.offset, slack * norm(plane.normal))) return false;
    }
    if (!survives_culling(crossing, object.desc.cull, probe.direction)) return false;
    return !object.geometry() || survives_alpha(crossing, *object.geometry());
}

// Each plane that the line enters by has a cap if the next of `surfaces` is a back face, and the other planes keep it.
std::vector<Crossing> caps_among(std::vector<Crossing> surfaces, const Probe& probe, const pr::Filter& filter) {
    std::sort(surfaces.begin(), surfaces.end(),
              [](const Crossing& a, const Crossing& b) { return a.hit.distance < b.hit.distance; });
    std::vector<Crossing> caps;
    for (const pr::Plane& plane : filter.clip_planes) {
        const double rise = inner(plane.normal, probe.direction);
        if (!(rise > 0)) continue;
        Crossing cap;
        cap.hit.kind = pr::HitKind::cap;
        cap.hit.distance = -(inner(plane.normal, probe.origin) + plane.offset) / rise;
        cap.hit.normal = (unit(plane.normal) * -1).vec3();
        cap.distance_slack =
            (2 * probe.blur + 16 * double_step * std::abs(cap.hit.distance)) * norm(plane.normal) / rise;
        const Point position = probe.origin + probe.direction * cap.hit.distance;
        const auto keeps = [&](const pr::Plane& other) {
            return &other == &plane ||
                   keep(cap, inner(other.normal, position) + other.offset, cap.distance_slack * norm(other.normal));
        };
        if (!std::all_of(filter.clip_planes.begin(), filter.clip_planes.end(), keeps)) continue;

        std::vector<Crossing> behind = surfaces;
        std::erase_if(behind, [&](const Crossing& surface) { return surely_before(surface, cap); });
        const auto is_later = [&](const Crossing& surface) { return surely_before(behind.front(), surface); };
        if (!behind.empty() && behind.front().sure && surely_before(cap, behind.front()) &&
            std::all_of(behind.begin() + 1, behind.end(), is_later)) {
            behind.resize(1);
        } else {
            cap.sure = false;
        }
        for (const Crossing& surface : behind) {
            cap.hit.primitive = surface.hit.primitive;
            cap.hit.face = surface.hit.face;
            if (!surface.hit.front_face || !surface.sure) caps.push_back(cap);
        }
    }
    return caps;
}

// Segments that meet give their common end once.
void doubt_repeats(std::span<Crossing> strokes) {
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        for (std::size_t j = 0; j < i && strokes[i].hit.kind == pr::HitKind::line; ++j) {
            const double gap = norm(Point(strokes[i].hit.position) - strokes[j].hit.position);
            if (gap <= strokes[i].distance_slack + strokes[j].distance_slack) strokes[i].sure = false;
        }
    }
}

// A ray, and the camera and cursor that it comes from, if any.
struct Sight {
    pr::Ray ray;
    const pr::Camera* camera = nullptr;
    pr::Vec2 cursor;
    double start_slack = 0; // The ray's origin may lie this far to either side of where it is given, along the ray.
};

// `object` is where it is drawn.
void cross_object(const Object& object, const Sight& sight, const pr::Filter& filter, std::vector<Crossing>& result) {
    if (!object.seen_by(filter) && !object.occludes(filter)) return;
    const pr::Ray& ray = sight.ray;
    // Taking the ray into an object's space loses digits in step with the transform's condition.
    const double way = norm(Affine::from(object.desc.transform).origin - ray.origin);
    const Probe probe{ray.origin, unit(ray.direction),
                      object.blur + 8 * double_step * norm(ray.origin) + 4096 * double_step * way};
    const bool is_wide = sight.camera && object.is_wide();
    std::vector<Crossing> found =
        is_wide             ? cross_strokes(object, *sight.camera, sight.cursor, filter, probe.blur + sight.start_slack)
        : object.geometry() ? cross_triangles(object, probe)
                            : cross_shape(object, probe);
    if (filter.caps && !is_wide) {
        const std::vector<Crossing> caps = caps_among(found, probe, filter);
        found.insert(found.end(), caps.begin(), caps.end());
    }
    const std::size_t first = result.size();
    for (Crossing& crossing : found) {
        crossing.distance_slack += sight.start_slack;
        crossing.hit.object = object.id;
        crossing.hit.user_data = object.desc.user_data;
        crossing.overlay = sight.camera ? object.desc.style.overlay : 0;
        crossing.depth_bias = sight.camera ? object.desc.style.depth_bias : 0;
        crossing.occluder = object.occludes(filter);
        if (!is_wide) crossing.hit.position = (probe.origin + probe.direction * crossing.hit.distance).vec3();
        if ((is_wide || survives(crossing, object, probe, ray.max_distance, filter)) &&
            (!filter.accept_hit || filter.accept_hit(crossing.hit))) {
            result.push_back(crossing);
        }
    }
    doubt_repeats(std::span(result).subspan(first));
}

std::vector<Crossing> cross_all(std::span<const Object> objects, const Sight& sight, const pr::Filter& filter) {
    std::vector<Crossing> result;
    for (const Object& object : objects) {
        if (!object.follows_camera()) {
            cross_object(object, sight, filter, result);
        } else if (const std::optional<Object> drawn = sight.camera ? as_drawn(object, *sight.camera) : std::nullopt) {
            cross_object(*drawn, sight, filter, result);
        }
    }
    std::stable_sort(result.begin(), result.end(), [](const Crossing& a, const Crossing& b) {
        return a.overlay != b.overlay ? a.overlay > b.overlay : a.depth() < b.depth();
    });
    return result;
}

} // namespace

std::vector<Crossing> crossings(const World& world, const pr::Ray& ray, const pr::Filter& filter) {
    return cross_all(world.objects(), {.ray = ray}, filter);
}

std::vector<Crossing> crossings(const World& world, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter) {
    return crossings(world.objects(), camera, cursor, filter);
}

std::vector<Crossing> crossings(std::span<const Object> drawn, const pr::Camera& camera, pr::Vec2 cursor,
                                const pr::Filter& filter) {
    if (!in_viewport(camera, cursor)) return {};
    const pr::Ray ray = ray_at(camera, cursor);
    // An orthographic matrix holds its near plane only to within a few steps of the whole depth.
    const bool orthographic = camera.projection()(3, 2) == 0;
    return cross_all(drawn, {ray, &camera, cursor, orthographic ? 8 * double_step * ray.max_distance : 0}, filter);
}

bool is_clear(const std::vector<Crossing>& crossings) {
    if (!std::all_of(crossings.begin(), crossings.end(), [](const Crossing& c) { return c.sure; })) return false;
    return crossings.size() < 2 || surely_before(crossings[0], crossings[1]);
}

} // namespace oracle
