#include <pickray/region.hpp>

#include "math/errors.hpp"
#include "view/region_disc.hpp"

#include <utility>

namespace pickray {

using detail::refuse;

Region::Region(std::vector<Vec2> outline) : outline_(std::move(outline)) {}

Result<Region> Region::box(Vec2 corner, Vec2 opposite) {
    if (!detail::is_finite(corner))
        return refuse(ErrorCode::not_finite, "the box's first corner is not finite ", corner);
    if (!detail::is_finite(opposite))
        return refuse(ErrorCode::not_finite, "the box's opposite corner is not finite ", opposite);
    return Region({corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}});
}

Result<Region> Region::lasso(std::span<const Vec2> points) {
    if (points.size() < 3) {
        return refuse(ErrorCode::invalid_argument, "a lasso needs at least 3 points, but has ", points.size());
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!detail::is_finite(points[index]))
            return refuse(ErrorCode::not_finite, "point ", index, " of the lasso is not finite ", points[index]);
    }
    return Region({points.begin(), points.end()});
}

Result<Region> Region::circle(Vec2 center, double radius) {
    if (!detail::is_finite(center)) return refuse(ErrorCode::not_finite, "the circle's center is not finite ", center);
    if (!std::isfinite(radius)) return refuse(ErrorCode::not_finite, "the circle's radius is not finite: ", radius);
    if (radius < 0) return refuse(ErrorCode::invalid_argument, "the circle's radius is negative: ", radius);
    Region region(detail::inscribed_polygon({center, radius}, 0.05));
    region.data_ = {center, radius};
    return region;
}

} // namespace pickray
