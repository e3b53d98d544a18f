#include "common/narrow.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace pickray::io::detail {

Vec3 OriginFinder::origin() const {
    constexpr double float_reach = 8192; // Up to here, floats are less than half a thousandth apart.
    constexpr double dwarfed = 1024;     // At this many times its size from zero, a mesh loses ten of its bits.
    if (low_.x > high_.x) return {};
    const Vec3 size = high_ - low_;
    const double largest = std::max({size.x, size.y, size.z});
    Vec3 origin;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double centre = (low_[axis] + high_[axis]) / 2;
        const double away = std::abs(centre);
        const bool far_off = away + size[axis] / 2 > float_reach && away >= size[axis] / 4;
        if (!far_off && !(largest > 0 && away > dwarfed * largest)) continue;
        // From a round origin, coordinates that were exact floats stay exact.
        const double step = std::exp2(std::floor(std::log2(largest)) - 8);
        origin[axis] = step > 0 ? centre - std::remainder(centre, step) : centre;
    }
    return origin;
}

} // namespace pickray::io::detail
