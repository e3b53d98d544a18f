// Each primitive is cut in world space, and then measured on the screen.

#include "oracle/probe.hpp"
#include "oracle/styles.hpp"
#include "oracle/view.hpp"

#include <optional>

namespace oracle {

namespace {

struct Nearest {
    double share = 0; // Of the way from the primitive's first vertex to its last.
    double pixels = 0;
    double pixel_blur = 0;
    double share_blur = 0;
};

// With each plane moved out by `looseness` times its own uncertainty.
std::optional<Nearest> nearest_of(Point a, Point b, const std::vector<pr::Plane>& planes, double looseness, double blur,
                                  const pr::Camera& camera, pr::Vec2 cursor) {
    double from = 0;
    double to = 1;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        // A far plane's place is far less certain than the others'.
        const double far_blur = i == 1 ? 1e-7 * norm(Affine::from(camera.view()).point(a)) : 0;
        const double offset = planes[i].offset + looseness * (blur + far_blur) * norm(planes[i].normal);
        const double at_a = inner(planes[i].normal, a) + offset;
        const double at_b = inner(planes[i].normal, b) + offset;
        if (!(at_a >= 0 || at_b >= 0)) return std::nullopt;
        if (at_a < 0) from = std::max(from, at_a / (at_a - at_b));
        if (at_b < 0) to = std::min(to, at_a / (at_a - at_b));
    }
    const Point start = a + (b - a) * from;
    const Point end = a + (b - a) * to;
    const std::optional<pr::Vec2> p = cursor_at(camera, start);
    const std::optional<pr::Vec2> q = cursor_at(camera, end);
    if (from > to || !p || !q) return std::nullopt;

    const Point first{p->x - cursor.x, p->y - cursor.y, 0};
    const Point last{q->x - cursor.x, q->y - cursor.y, 0};
    const Point nearest = nearest_on_segment({}, first, last);
    const double span = norm(last - first);
    const double on_screen = span > 0 ? norm(nearest - first) / span : 0;
    // A pixel's size grows with w, and it is one over w that changes evenly across the screen.
    const double start_size = pixel_size_at(camera, start).y;
    const double end_size = pixel_size_at(camera, end).y;
    const auto share_at = [&](double seen) {
        seen = std::clamp(seen, 0.0, 1.0);
        return from + (to - from) * (seen / end_size) / (seen / end_size + (1 - seen) / start_size);
    };
    const double pixel_blur = 8 * blur / std::min(start_size, end_size) + 1e-12 * (norm(first) + norm(last)) + 1e-11;
    // A short segment's direction is uncertain, and with it the foot of the cursor.
    const double seen_blur = span > 1e-5 ? pixel_blur / span * (1 + norm(nearest) / span) : 1;
    return Nearest{share_at(on_screen), norm(nearest), pixel_blur,
                   span > 1e-5 ? share_at(on_screen + seen_blur) - share_at(on_screen - seen_blur) : to - from};
}

} // namespace

std::vector<Crossing> cross_strokes(const Object& object, const pr::Camera& camera, pr::Vec2 cursor,
                                    const pr::Filter& filter, double blur) {
    const Geometry& geometry = *object.geometry();
    const std::array<pr::Plane, 2> ends = depth_planes(camera);
    std::vector<pr::Plane> planes(ends.begin(), ends.end());
    planes.insert(planes.end(), filter.clip_planes.begin(), filter.clip_planes.end());
    const double radius = object.desc.style.width / 2;
    const std::uint32_t last = geometry.corner_count() - 1;

    std::vector<Crossing> result;
    for (std::uint32_t primitive = 0; primitive < geometry.primitive_count(); ++primitive) {
        const Point a = object.corner(primitive, 0);
        const Point b = object.corner(primitive, last);
        const std::optional<Nearest> most = nearest_of(a, b, planes, 1, blur, camera, cursor);
        if (!most || most->pixels > radius + most->pixel_blur) continue;
        const std::optional<Nearest> least = nearest_of(a, b, planes, -1, blur, camera, cursor);

        Crossing crossing;
        crossing.sure = least && least->pixels < radius - least->pixel_blur;
        const double share = last == 0 ? 0 : most->share;
        crossing.barycentric_slack = most->share_blur + (least ? std::abs(least->share - most->share) : 1) + 1e-15;
        crossing.pixel_slack = most->pixel_blur + (least ? std::abs(least->pixels - most->pixels) : radius);
        crossing.distance_slack = 8 * blur + 4 * crossing.barycentric_slack * norm(b - a);

        pr::Hit& hit = crossing.hit;
        const Point position = a + (b - a) * share;
        const pr::Ray ray = ray_at(camera, cursor_at(camera, position).value_or(cursor));
        hit.kind = last == 0 ? pr::HitKind::point : pr::HitKind::line;
        hit.primitive = primitive;
        hit.face = object.geometry()->face(primitive);
        hit.position = position.vec3();
        hit.distance = inner(position - ray.origin, ray.direction);
        hit.pixel_distance = most->pixels;
        hit.vertices = {geometry.vertex(primitive, 0), geometry.vertex(primitive, last),
                        geometry.vertex(primitive, last)};
        hit.vertex_count = last + 1;
        hit.barycentric = {1 - share, share, 0};
        result.push_back(crossing);
    }
    return result;
}

} // namespace oracle
