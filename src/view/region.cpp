#include <pickray/region.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"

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

} // namespace pickray
