#include "query/proximity/proximity_query.hpp"

#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

/// A grid with this spacing has a point in every disc of unit diameter.
constexpr double grid_spacing = 0.7;

/// Keeps the work bounded in a viewport of any size.
constexpr double most_steps = 8192;

} // namespace

// It is where x, y and w are all zero, which takes no inverse.
Eye Eye::of(const Projection& screen) {
    const Affine forms{{screen.x.normal, screen.y.normal, screen.w.normal}, {}};
    const Eye eye{-forms.cofactors().pull_back({screen.x.offset, screen.y.offset, screen.w.offset}),
                  dot(forms.rows[0], cross(forms.rows[1], forms.rows[2]))};
    const bool is_turned = eye.value_of(screen.near_plane) > 0;
    return is_turned ? Eye{-eye.point, -eye.w} : eye;
}

ProximityQuery::ProximityQuery(const Camera& seen_by, Vec2 at, double max_radius, const FilterStage& through)
    : camera(seen_by), filter(through), cursor(at), screen(Projection::of(camera).centered_on(cursor)),
      radius(std::min(max_radius, length(screen.viewport.upper - screen.viewport.lower))),
      step(std::max(grid_spacing / std::max(camera.options().pixel_scale, 1.0), radius / most_steps)) {
    PICKRAY_ASSERT(filter.has_camera() && camera.contains(cursor) && radius >= 0);
    const std::array<Plane, 6> view = screen.frustum(screen.viewport);
    planes.reserve(view.size() + filter.clip_planes().size());
    planes.assign(view.begin(), view.end());
    for (const Plane& plane : filter.clip_planes()) planes.push_back(is_finite(plane) ? plane : Plane{{}, -1});
}

std::optional<double> ProximityQuery::key_of(const Box& bounds, double max_radius) const {
    const Vec3 center = bounds.center();
    const Vec3 half_size = bounds.size() * 0.5 + (abs(center) + bounds.size()) * (32 * double_roundoff);
    // How far a plane's value may be from that at the centre.
    const auto range = [&](const Plane& plane) {
        return dot(abs(plane.normal), half_size) + 32 * double_roundoff * std::abs(plane.offset);
    };
    const auto gap = [&](const Plane& plane) {
        return std::max(std::abs(evaluate(plane, center)) - range(plane), 0.0);
    };
    const Vec2 gaps{gap(screen.x), gap(screen.y)};
    const double w = evaluate(screen.w, center) + range(screen.w);
    if (!(w > 0) || std::max(gaps.x, gaps.y) > max_radius * w) return std::nullopt;
    const auto removes = [&](const Plane& plane) { return evaluate(plane, center) + range(plane) < 0; };
    const std::span<const Plane> cuts = planes_within(max_radius);
    if (std::any_of(cuts.begin(), cuts.end(), removes)) return std::nullopt;
    if (gaps != Vec2{}) return length(gaps / w);
    return -1 / std::max(evaluate(screen.near_plane, center) - range(screen.near_plane), 1e-100);
}

// A way along any ray is no shorter than its part along the cursor's, and the rays start within a quadrilateral.
Plane ProximityQuery::distance_floor() const {
    const Vec3 forward = ray_at({}).direction;
    const double reach = radius + 2 * step;
    const Rect area = screen.viewport.overlap({{-reach, -reach}, {reach, reach}});
    double start = -infinity;
    for (const Vec2 corner :
         {area.lower, area.upper, Vec2{area.lower.x, area.upper.y}, Vec2{area.upper.x, area.lower.y}}) {
        const Ray ray = ray_at(corner);
        // Some rays never cross an oblique near plane.
        if (!(ray.max_distance >= 0)) return {};
        start = std::max(start, dot(forward, ray.origin) + 64 * double_roundoff * max_norm(ray.origin));
    }
    constexpr double shrink = 1 - 64 * double_roundoff;
    return {forward * shrink, -start * shrink};
}

std::optional<Hit> ProximityQuery::hit_at(const Object& object, Vec2 offset) const {
    std::optional<Hit> hit = front_hit(filter, object, cursor + offset);
    if (hit && offset != Vec2{}) hit->pixel_distance = length(offset);
    return hit;
}

std::array<Plane, 6> ProximityQuery::frustum(double max_radius) const {
    const Vec2 corner{max_radius + pixel_epsilon, max_radius + pixel_epsilon};
    return screen.frustum(screen.viewport.overlap({-corner, corner}));
}

} // namespace pickray::detail
