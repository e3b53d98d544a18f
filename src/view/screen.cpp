#include "view/screen.hpp"

#include <tuple>
#include <utility>

namespace pickray::detail {
namespace {

Plane mix(double p, const Plane& a, double q, const Plane& b) {
    return {a.normal * p + b.normal * q, a.offset * p + b.offset * q};
}

Plane row(const Mat4& matrix, std::size_t index) {
    return {{matrix(index, 0), matrix(index, 1), matrix(index, 2)}, matrix(index, 3)};
}

} // namespace

Projection Projection::of(const Camera& camera) {
    const Viewport& pixels = camera.viewport();
    const double scale = camera.options().pixel_scale;
    const Rect viewport{Vec2{pixels.x, pixels.y} / scale,
                        Vec2{pixels.x + pixels.width, pixels.y + pixels.height} / scale};
    const Vec2 center = (viewport.lower + viewport.upper) / 2;
    const Vec2 half = (viewport.upper - viewport.lower) / 2;

    const DepthEnds depth = depth_ends(camera.depth_range());
    const double lowest_depth = std::min(depth.at_near, depth.at_far);
    const bool reversed = depth.at_far < depth.at_near;

    const Mat4& projection = camera.projection();
    const Plane w = row(projection, 3);
    const Plane above_lowest = mix(1, row(projection, 2), -lowest_depth, w);
    const Plane below_highest = mix(-1, row(projection, 2), 1, w);
    const Projection in_view_space{
        mix(half.x, row(projection, 0), center.x, w),
        mix(camera.options().clip_y_down ? half.y : -half.y, row(projection, 1), center.y, w),
        w,
        reversed ? below_highest : above_lowest,
        reversed ? above_lowest : below_highest,
        viewport};
    return in_view_space.before(Affine::from(camera.view()));
}

Projection Projection::before(const Affine& transform) const {
    return {pull_back(x, transform),          pull_back(y, transform),         pull_back(w, transform),
            pull_back(near_plane, transform), pull_back(far_plane, transform), viewport};
}

Projection Projection::centered_on(Vec2 cursor) const {
    return {mix(1, x, -cursor.x, w),
            mix(1, y, -cursor.y, w),
            w,
            near_plane,
            far_plane,
            {viewport.lower - cursor, viewport.upper - cursor}};
}

std::array<Plane, 6> Projection::frustum(const Rect& rect) const {
    return {mix(1, x, -rect.lower.x, w),
            mix(-1, x, rect.upper.x, w),
            mix(1, y, -rect.lower.y, w),
            mix(-1, y, rect.upper.y, w),
            near_plane,
            far_plane};
}

ScreenSegment::ScreenSegment(const Projection& screen, Vec3 from, Vec3 to)
    : ends_{{{from, project(screen, from), evaluate(screen.w, from)},
             {to, project(screen, to), evaluate(screen.w, to)}}} {
    auto& [a, b] = ends_;
    // Neighbours run along an edge in opposite directions, and must round alike.
    if (std::tie(b.offset.x, b.offset.y) < std::tie(a.offset.x, a.offset.y)) std::swap(a, b);
    const Vec2 way = b.offset - a.offset;
    if (dot(way, way) > pixel_epsilon * pixel_epsilon) {
        nearest_ = std::clamp(-dot(a.offset, way) / dot(way, way), 0.0, 1.0);
    } else {
        nearest_ = evaluate(screen.near_plane, b.point) < evaluate(screen.near_plane, a.point) ? 1 : 0;
    }
}

Vec3 ScreenSegment::point(double share) const {
    const auto& [a, b] = ends_;
    // One over w is what changes evenly across the screen.
    const double along = share * a.w / (share * a.w + (1 - share) * b.w);
    return a.point * (1 - along) + b.point * along;
}

} // namespace pickray::detail
