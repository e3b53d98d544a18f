#include "view/region_area.hpp"

#include "base/access.hpp"

#include <numbers>
#include <numeric>
#include <utility>

namespace pickray::detail {
namespace {

/// Not the middle, which is just where the edges of a symmetrical outline cross.
constexpr double golden_section = 0.3819660112501051;

double l1_norm(Vec2 v) { return std::abs(v.x) + std::abs(v.y); }

Rect edge_bounds(const RegionArea::Edge& edge) { return bounds_of(std::array{edge.from, edge.to}); }

/// Where the segment has the given x. Halves cannot overflow, and the nearer end keeps the most digits.
Vec2 point_at_x(Vec2 a, Vec2 b, double x) {
    if (std::abs(b.x - x) < std::abs(a.x - x)) std::swap(a, b);
    const double share = (x / 2 - a.x / 2) / (b.x / 2 - a.x / 2);
    return {x, a.y + (b.y / 2 - a.y / 2) * share * 2};
}

/// Cuts off what is right of `x`, then turns the rest a quarter, so that four calls cut to a rectangle.
std::vector<Vec2> cut_and_turn(const std::vector<Vec2>& outline, double x) {
    std::vector<Vec2> kept;
    kept.reserve(outline.size() + 4);
    for (std::size_t index = 0; index < outline.size(); ++index) {
        const Vec2 from = outline[index];
        const Vec2 to = after(outline, index);
        if (from.x <= x) kept.push_back(from);
        if ((from.x <= x) != (to.x <= x)) kept.push_back(point_at_x(from, to, x));
    }
    for (Vec2& point : kept) point = {point.y, -point.x};
    return kept;
}

/// Whether some line parallel to `direction` passes between the two, with room for `margin` along each axis.
bool separated_along(Vec2 direction, const RegionArea::Edge& edge, ConvexPolygon polygon, double margin) {
    double lowest = infinity;
    double highest = -infinity;
    for (const Vec2 corner : polygon) {
        const double height = cross(direction, corner - edge.from);
        lowest = std::min(lowest, height);
        highest = std::max(highest, height);
    }
    const double end = cross(direction, edge.to - edge.from);
    const double room = margin * l1_norm(direction);
    return lowest - room > std::max(end, 0.0) || highest + room < std::min(end, 0.0);
}

/// A convex polygon with an area, as the half-planes of its sides.
class Interior {
public:
    Interior(ConvexPolygon polygon, double tolerance) : polygon_(polygon), tolerance_(tolerance) {
        double area = 0;
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            area += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
        }
        const Rect bounds = bounds_of(polygon);
        turn_ = std::abs(area) > tolerance * l1_norm(bounds.upper - bounds.lower) ? std::copysign(1.0, area) : 0;
    }

    /// The shares of the way along `edge` between which it is inside. If it never is, the first is not the lower.
    [[nodiscard]] std::pair<double, double> part_of(const RegionArea::Edge& edge) const {
        std::pair<double, double> part{0, turn_ == 0 ? 0 : 1};
        for (std::size_t i = 0; i < polygon_.size(); ++i) {
            const Vec2 side = (after(polygon_, i) - polygon_[i]) * turn_;
            // Clipping can leave two corners so close that the side between them points anywhere.
            if (l1_norm(side) <= tolerance_) continue;
            const double start = cross(side, edge.from - polygon_[i]);
            const double end = cross(side, edge.to - polygon_[i]);
            if (start < 0 && end < 0) return {1, 0};
            if (start < 0) part.first = std::max(part.first, start / (start - end));
            if (end < 0) part.second = std::min(part.second, start / (start - end));
        }
        return part;
    }

    [[nodiscard]] bool holds(Vec2 point) const {
        const std::pair<double, double> part = part_of({point, point});
        return part.first < part.second;
    }

private:
    ConvexPolygon polygon_;
    double tolerance_;
    double turn_;
};

} // namespace

Rect bounds_of(ConvexPolygon corners) {
    PICKRAY_ASSERT(!corners.empty());
    Rect rect{corners.front(), corners.front()};
    for (const Vec2 corner : corners.subspan(1)) {
        rect.lower = {std::min(rect.lower.x, corner.x), std::min(rect.lower.y, corner.y)};
        rect.upper = {std::max(rect.upper.x, corner.x), std::max(rect.upper.y, corner.y)};
    }
    return rect;
}

RegionArea::RegionArea(const Region& region, const Rect& viewport) {
    // Cutting leaves edges along the cut that were no part of the outline, so cut well outside the viewport.
    const Rect guard = expanded(viewport, l1_norm(viewport.upper - viewport.lower) / 16);
    extent_ =
        std::max(max_norm(Vec3{guard.lower.x, guard.lower.y, 0}), max_norm(Vec3{guard.upper.x, guard.upper.y, 0}));
    if (const std::optional<RegionCircle>& circle = Access::data(region)) disc_.emplace(*circle, guard);
    std::vector<Vec2> points = disc_ ? disc_->polygon() : std::vector(region.outline().begin(), region.outline().end());
    for (const double x : {guard.upper.x, guard.upper.y, -guard.lower.x, -guard.lower.y}) {
        points = cut_and_turn(points, x);
    }
    if (points.empty()) return;

    std::vector<Edge> edges(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) edges[index] = {points[index], after(points, index)};
    const Rect limits = expanded(bounds_of(points), tolerance());
    bounds_ = expanded(limits, sag()).overlap(viewport);
    bin_edges(edges, limits);
}

void RegionArea::bin_edges(const std::vector<Edge>& edges, const Rect& limits) {
    const double height = limits.upper.y - limits.lower.y;
    const double margin = 64 * float_roundoff * extent_;
    double climbed = 0;
    for (const Edge& edge : edges) climbed += std::abs(edge.to.y - edge.from.y) + 2 * margin;
    // However the outline zigzags, an edge is in about eight bands on average at most.
    const auto count = static_cast<double>(edges.size());
    const double bands = std::ceil(std::min(count, 8 * count * height / climbed));
    top_ = limits.lower.y;
    bands_per_unit_ = bands / height;
    last_band_ = bands - 1;

    // Calls `place` with each slot that an edge takes: its first band's, then the later ones', which come after those.
    const auto band_count = static_cast<std::size_t>(bands);
    const auto each_slot = [&](auto place) {
        for (const Edge& edge : edges) {
            const std::size_t first = band_at(std::min(edge.from.y, edge.to.y) - margin);
            const std::size_t last = band_at(std::max(edge.from.y, edge.to.y) + margin);
            place(first, edge);
            for (std::size_t band = first + 1; band <= last; ++band) place(band_count + band, edge);
        }
    };
    std::vector<std::uint32_t> starts(2 * band_count + 1);
    each_slot([&](std::size_t slot, const Edge&) { ++starts[slot + 1]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto middle = starts.begin() + static_cast<std::ptrdiff_t>(band_count);
    begun_.assign(starts.begin(), middle + 1);
    carried_.assign(middle, starts.end());
    edges_.resize(starts.back());
    each_slot([&](std::size_t slot, const Edge& edge) { edges_[starts[slot]++] = edge; });
}

template <class Test> bool RegionArea::any_edge_in(const Rect& rect, Test test) const {
    for (const Run run : edges_between(rect.lower.y, rect.upper.y)) {
        for (std::uint32_t index = run.begin; index < run.end; ++index) {
            const Edge& edge = edges_[index];
            if (!edge_bounds(edge).overlap(rect).empty() && test(edge)) return true;
        }
    }
    return false;
}

bool RegionArea::fills(Vec2 point) const {
    bool odd = false;
    any_edge_in({point, {infinity, point.y}}, [&](const Edge& edge) {
        const bool from_above = edge.from.y <= point.y;
        const bool spans = from_above != (edge.to.y <= point.y);
        odd ^= spans && (cross(edge.to - edge.from, point - edge.from) > 0) == from_above;
        return false;
    });
    return odd;
}

bool RegionArea::contains(Vec2 point) const {
    return disc_ ? disc_->distance_to(point) <= tolerance() : fills(point) || outline_meets({&point, 1});
}

bool RegionArea::touches(ConvexPolygon polygon, double margin) const {
    if (disc_) return disc_->distance_to(disc_->deepest_point(polygon)) <= margin * std::numbers::sqrt2 + tolerance();
    return outline_meets(polygon, margin) || fills(polygon.front());
}

bool RegionArea::outline_meets(ConvexPolygon polygon, double margin) const {
    if (disc_) {
        const auto reaches_out = [&](Vec2 corner) {
            return -disc_->distance_to(corner) <= margin * std::numbers::sqrt2 + tolerance();
        };
        return std::any_of(polygon.begin(), polygon.end(), reaches_out) && touches(polygon, margin);
    }
    margin += tolerance();
    return any_edge_in(expanded(bounds_of(polygon), margin), [&](const Edge& edge) {
        if (separated_along(edge.to - edge.from, edge, polygon, margin)) return false;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            if (separated_along(after(polygon, i) - polygon[i], edge, polygon, margin)) return false;
        }
        return true;
    });
}

bool RegionArea::encloses(ConvexPolygon polygon) const {
    if (!disc_ && !outline_meets(polygon)) return fills(polygon.front());
    // The outline may only graze the polygon, or cross it twice along one line, so look at each side of it.
    if (!std::all_of(polygon.begin(), polygon.end(), [this](Vec2 corner) { return contains(corner); })) return false;
    if (disc_) return true;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        if (!encloses_side(polygon[i], after(polygon, i))) return false;
    }
    return !has_hole_in(polygon);
}

bool RegionArea::encloses_side(Vec2 from, Vec2 to) const {
    const Vec2 side = to - from;
    if (l1_norm(side) <= tolerance()) return true;
    std::vector<double> stops{0, 1};
    const auto stop_at = [&](Vec2 point) {
        stops.push_back(std::clamp(dot(point - from, side) / dot(side, side), 0.0, 1.0));
    };
    any_edge_in(expanded(edge_bounds({from, to}), tolerance()), [&](const Edge& edge) {
        const double start = cross(side, edge.from - from);
        const double end = cross(side, edge.to - from);
        if ((start < 0) != (end < 0)) stop_at(edge.from + (edge.to - edge.from) * (start / (start - end)));
        if (std::abs(start) <= tolerance() * l1_norm(side)) stop_at(edge.from);
        return false;
    });
    std::sort(stops.begin(), stops.end());
    for (std::size_t i = 1; i < stops.size(); ++i) {
        if (!contains(from + side * ((stops[i - 1] + stops[i]) / 2))) return false;
    }
    return true;
}

std::vector<Vec2> RegionArea::places_in(ConvexPolygon polygon) const {
    Vec2 middle;
    for (const Vec2 corner : polygon) middle = middle + corner / static_cast<double>(polygon.size());
    std::vector<Vec2> places{middle};
    const auto add_inset = [&](Vec2 point) { places.push_back(point + (middle - point) * 0x1p-20); };
    for (const Vec2 corner : polygon) add_inset(corner);
    if (disc_) {
        // What a disc leaves of a convex polygon has a corner in each piece, and what it takes is one piece.
        const Vec2 deepest = disc_->deepest_point(polygon);
        places.push_back(deepest);
        add_inset(deepest);
        return places;
    }
    const Interior interior(polygon, tolerance());
    any_edge_in(bounds_of(polygon), [&](const Edge& edge) {
        const std::pair<double, double> part = interior.part_of(edge);
        if (!(part.first < part.second)) return false;
        const Vec2 along = edge.to - edge.from;
        const Vec2 point = edge.from + along * (part.first + (part.second - part.first) * golden_section);
        const Vec2 step = Vec2{along.y, -along.x} * (8 * tolerance() / std::max(l1_norm(along), tolerance()));
        places.push_back(point);
        places.push_back(contains(point + step) ? point - step : point + step);
        return false;
    });
    return places;
}

bool RegionArea::has_hole_in(ConvexPolygon polygon) const {
    const Interior interior(polygon, tolerance());
    return any_edge_in(bounds_of(polygon), [&](const Edge& edge) {
        const std::pair<double, double> part = interior.part_of(edge);
        const Vec2 along = edge.to - edge.from;
        if (!(part.first < part.second) || l1_norm(along) <= tolerance()) return false;
        const Vec2 point = edge.from + along * (part.first + (part.second - part.first) * golden_section);
        const Vec2 step = Vec2{along.y, -along.x} * (8 * tolerance() / l1_norm(along));
        const auto in_hole = [&](Vec2 beside) { return interior.holds(beside) && !contains(beside); };
        return in_hole(point + step) || in_hole(point - step);
    });
}

} // namespace pickray::detail
