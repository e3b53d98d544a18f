#include "bvh/region_probes.hpp"

namespace pickray::detail {
namespace {

/// Beyond this, the kernels decide nothing.
constexpr double largest_coordinate = 1e18;

float narrow(double value) { return static_cast<float>(std::clamp(value, -largest_coordinate, largest_coordinate)); }

Outline::Edge narrow(const Area::Edge& edge) {
    // All else follows from the rounded ends, so that the edges make one closed outline still.
    const Vec2 from{narrow(edge.from.x), narrow(edge.from.y)};
    const Vec2 to{narrow(edge.to.x), narrow(edge.to.y)};
    const Vec2 along = to - from;
    const double size = std::abs(along.x) + std::abs(along.y);
    const Vec2 normal = size > 0 ? Vec2{along.y, -along.x} / std::copysign(size, along.y) : Vec2{1, 0};
    return {narrow(from.x),
            narrow(from.y),
            narrow(to.y),
            narrow(normal.x),
            narrow(normal.y),
            narrow((from.x + to.x) / 2),
            narrow((from.y + to.y) / 2),
            narrow(std::abs(along.x) / 2),
            narrow(std::abs(along.y) / 2)};
}

} // namespace

Gauge Gauge::of(const Plane& world, const Affine& transform, double reach) {
    const Vec3 farthest = transform.spread({reach, reach, reach}) + abs(transform.offset);
    const double terms = dot(abs(world.normal), farthest) + std::abs(world.offset);
    return {pull_back(world, transform), 32 * double_roundoff * terms};
}

Outline::Outline(const Area& source, const Rect& viewport, double margin)
    : area(source), pad(source.reach() < largest_coordinate ? narrow(margin + 16 * float_roundoff * source.reach())
                                                            : float_infinity) {
    const Vec2 center = (viewport.lower + viewport.upper) / 2;
    const Vec2 half = (viewport.upper - viewport.lower) / 2;
    viewport_center = {narrow(center.x), narrow(center.y)};
    viewport_half = {narrow(half.x), narrow(half.y)};
    edges.reserve(area.edges().size());
    for (const Area::Edge& edge : area.edges()) edges.push_back(narrow(edge));
}

} // namespace pickray::detail
