#include "view/region_disc.hpp"

#include "simd/masked_traps.hpp"

#include <numbers>

namespace pickray::detail {

std::vector<Vec2> inscribed_polygon(const RegionCircle& circle, double sag) {
    const MaskedTraps traps;
    constexpr double largest = std::numeric_limits<double>::max();
    // A side of n is at most r pi^2 / (2 n^2) from the circle.
    const double needed = std::numbers::pi * std::sqrt(circle.radius / (2 * sag));
    const auto quarter = static_cast<std::size_t>(needed < 1024 ? std::max(std::ceil(needed / 4), 4.0) : 256);
    std::vector<Vec2> corners(4 * quarter);
    for (std::size_t step = 0; step < quarter; ++step) {
        const double angle = std::numbers::pi / 2 * static_cast<double>(step) / static_cast<double>(quarter);
        Vec2 arm = Vec2{std::cos(angle), std::sin(angle)} * circle.radius;
        for (std::size_t index = step; index < corners.size(); index += quarter, arm = {-arm.y, arm.x}) {
            const Vec2 corner = circle.center + arm;
            corners[index] = {std::clamp(corner.x, -largest, largest), std::clamp(corner.y, -largest, largest)};
        }
    }
    return corners;
}

RegionDisc::RegionDisc(const RegionCircle& circle, const Rect& window)
    : circle_(circle), diagonal_(std::hypot(window.upper.x - window.lower.x, window.upper.y - window.lower.y)),
      anchor_{std::clamp(circle.center.x, window.lower.x, window.upper.x),
              std::clamp(circle.center.y, window.lower.y, window.upper.y)} {
    const double size = std::max({std::abs(circle.center.x), std::abs(circle.center.y), circle.radius, diagonal_});
    scale_ = std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000));
    const Vec2 way = anchor_ * scale_ - circle.center * scale_;
    reach_ = std::hypot(way.x, way.y);
    if (reach_ > 0) outward_ = way / reach_;
    gap_ = std::clamp((reach_ - circle.radius * scale_) / scale_, -1e290, 1e290);
}

double RegionDisc::distance_to(Vec2 point) const {
    // With p from the centre, |p| - r is (|p|^2 - r^2) / (|p| + r), and the large terms of that cancel on paper.
    const Vec2 offset = point - anchor_;
    const Vec2 arm = outward_ * reach_;
    const double radius = circle_.radius * scale_;
    const double sum = length(offset * scale_ + arm) + radius;
    return sum > 0 ? (dot(offset, offset * scale_ + arm * 2) + gap_ * (reach_ + radius)) / sum : 0;
}

Vec2 RegionDisc::outward_at(Vec2 point) const {
    const Vec2 way = (point - anchor_) * scale_ + outward_ * reach_;
    return way / std::hypot(way.x, way.y);
}

Vec2 RegionDisc::deepest_point(ConvexPolygon polygon) const {
    if (polygon.size() == 1) return polygon.front();
    Vec2 deepest = polygon.front();
    double least = infinity;
    // Clipping can leave two corners so close that the side between them points anywhere, which parity survives.
    bool holds_anchor = false;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Vec2 from = polygon[index];
        const Vec2 to = after(polygon, index);
        const Vec2 side = to - from;
        const bool from_above = from.y <= anchor_.y;
        holds_anchor ^= from_above != (to.y <= anchor_.y) && (cross(side, anchor_ - from) > 0) == from_above;
        const double lead = dot(anchor_ - from, side) - dot(outward_, side) * reach_ / scale_;
        const Vec2 point = lead <= 0 ? from : lead >= dot(side, side) ? to : from + side * (lead / dot(side, side));
        if (const double distance = distance_to(point); distance < least) {
            least = distance;
            deepest = point;
        }
    }
    return holds_anchor ? anchor_ : deepest;
}

std::vector<Vec2> RegionDisc::polygon() const {
    if (gap_ > sag()) return {};
    if (circle_.radius <= 2 * diagonal_) return inscribed_polygon(circle_, sag());
    // Just the arc that passes the window, closed far behind it.
    constexpr int steps = 64;
    const Vec2 along{-outward_.y, outward_.x};
    std::vector<Vec2> corners{anchor_ + (along - outward_ * 4) * diagonal_,
                              anchor_ - (along + outward_ * 4) * diagonal_};
    for (int step = -steps; step <= steps; ++step) {
        const double across = diagonal_ * step / steps;
        const double sine = across / circle_.radius;
        const double drop = across * sine / (1 + std::sqrt(1 - sine * sine));
        corners.push_back(anchor_ + along * across + outward_ * (std::min(-gap_, 2 * diagonal_) - drop));
    }
    return corners;
}

} // namespace pickray::detail
