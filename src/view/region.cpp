#include <pickray/region.hpp>

#include "math/errors.hpp"
#include "math/numbers.hpp"

#include <utility>

namespace pickray {
namespace {

template <class... Name> Error not_finite(Vec2 point, const Name&... name) {
    return detail::refuse(ErrorCode::not_finite, name..., " is not finite (", point.x, ", ", point.y, ")");
}

} // namespace

Region::Region(std::vector<Vec2> outline) : outline_(std::move(outline)) {}

Result<Region> Region::box(Vec2 corner, Vec2 opposite) {
    if (!detail::is_finite(corner)) return not_finite(corner, "the box's first corner");
    if (!detail::is_finite(opposite)) return not_finite(opposite, "the box's opposite corner");
    return Region({corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}});
}

Result<Region> Region::lasso(std::span<const Vec2> points) {
    if (points.size() < 3) {
        return detail::refuse(ErrorCode::invalid_argument, "a lasso needs at least 3 points, but has ", points.size());
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!detail::is_finite(points[index])) return not_finite(points[index], "point ", index, " of the lasso");
    }
    return Region({points.begin(), points.end()});
}

} // namespace pickray
