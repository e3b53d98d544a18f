#include "view/view_frame.hpp"

namespace pickray::detail {
namespace {

/// The unit vector along `axis` on which `plane` rises.
Vec3 rising(Vec3 axis, const Plane& plane) { return unit(dot(axis, plane.normal) < 0 ? -axis : axis).value_or(Vec3{}); }

/// The normal of the image plane, away from the viewer.
Vec3 forward_of(const Camera& camera, const Projection& screen) {
    if (screen.w.normal != Vec3{}) return rising(screen.w.normal, screen.w);
    // A parallel projection may slant its rays, as a cavalier one does, or its near plane, as a mirror's does.
    const bool has_oblique_near_plane = camera.projection()(2, 0) != 0 || camera.projection()(2, 1) != 0;
    return rising(has_oblique_near_plane ? cross(screen.x.normal, screen.y.normal) : screen.near_plane.normal,
                  screen.near_plane);
}

} // namespace

ViewFrame::ViewFrame(const Camera& camera) : screen(Projection::of(camera)), back(-forward_of(camera, screen)) {
    right = rising(cross(screen.y.normal, back), screen.x);
    up = -rising(cross(right, back), screen.y);
    unit_size = {1 / dot(screen.x.normal, right), -1 / dot(screen.y.normal, up)};
}

std::optional<Affine> ViewFrame::place(const Affine& transform, const DrawStyle& style) const {
    Vec2 size{1, 1};
    if (style.pixel_sized) {
        const double w = evaluate(screen.w, transform.offset);
        if (!(w > 0)) return std::nullopt;
        size = unit_size * w;
    }
    const Affine own{transform.rows, {}};
    // From the object to the screen's axes, and from those to the world.
    const Affine seen = style.billboard ? own : Affine{{right, up, back}, {}} * own;
    const Vec3 x = right * size.x;
    const Vec3 y = up * size.y;
    const Vec3 z = back * size.y;
    return Affine{{seen.pull_back({x.x, y.x, z.x}), seen.pull_back({x.y, y.y, z.y}), seen.pull_back({x.z, y.z, z.z})},
                  transform.offset};
}

double ViewFrame::spread(double pixel_reach, double half_width) const {
    const double skew = std::abs(dot(screen.x.normal, up)) * unit_size.x * unit_size.y;
    // The excess covers the rounding of placing and of a test in float, and an object's share of `RaySpace::margin`.
    const double size = (std::max(unit_size.x, unit_size.y) + skew) * (1 + 64 * float_roundoff);
    const double deepest = 1 + pixel_reach * size * std::abs(dot(screen.w.normal, back));
    return std::min(size * (pixel_reach + half_width * deepest), 1e100);
}

Plane ViewFrame::growth(double spread) const {
    // Far from the origin w is a small difference of large terms. A box's own margin covers the rounding of the others.
    return {screen.w.normal * spread, (screen.w.offset + 64 * double_roundoff * std::abs(screen.w.offset)) * spread};
}

} // namespace pickray::detail
