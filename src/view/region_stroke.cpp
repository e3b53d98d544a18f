#include "view/region_stroke.hpp"

namespace pickray::detail {
namespace {

using Segment = std::array<Vec2, 2>;

/// Shares of the way along a segment.
struct Stretch {
    double begin = 0;
    double end = 1;

    [[nodiscard]] bool empty() const { return !(begin <= end); }

    /// Keeps where a value that is `first` at one end and `last` at the other lies between `lowest` and `highest`.
    void keep(double first, double last, double lowest, double highest) {
        if (first == last) {
            if (first < lowest || first > highest) end = -infinity;
            return;
        }
        const double a = (lowest - first) / (last - first);
        const double b = (highest - first) / (last - first);
        begin = std::max(begin, std::min(a, b));
        end = std::min(end, std::max(a, b));
    }

    [[nodiscard]] std::optional<Segment> of(const Segment& whole) const {
        if (empty()) return std::nullopt;
        return Segment{whole[0] + (whole[1] - whole[0]) * begin, whole[0] + (whole[1] - whole[0]) * end};
    }
};

std::optional<Segment> part_in(const Rect& rect, const Segment& segment) {
    Stretch stretch;
    stretch.keep(segment[0].x, segment[1].x, rect.lower.x, rect.upper.x);
    stretch.keep(segment[0].y, segment[1].y, rect.lower.y, rect.upper.y);
    return stretch.of(segment);
}

/// A stroke is convex, so that is one piece: the hull of what its two discs and the band between them hold.
std::optional<Segment> part_in(const Stroke& stroke, const Segment& segment) {
    Stretch hull{infinity, -infinity};
    const auto add = [&hull](const Stretch& part) {
        if (!part.empty()) hull = {std::min(hull.begin, part.begin), std::max(hull.end, part.end)};
    };
    const Vec2 way = segment[1] - segment[0];
    const double size = length(way);
    for (const Vec2 center : {stroke.from, stroke.to}) {
        const Vec2 offset = center - segment[0];
        const double aside = size > 0 ? std::abs(cross(way, offset)) / size : length(offset);
        if (aside > stroke.radius) continue;
        const double half_chord = std::sqrt((stroke.radius - aside) * (stroke.radius + aside));
        const double along = size > 0 ? dot(way, offset) / size : 0;
        Stretch part;
        part.keep(0, size, along - half_chord, along + half_chord);
        add(part);
    }
    const Vec2 axis = stroke.to - stroke.from;
    if (dot(axis, axis) > 0) {
        const Segment offsets{segment[0] - stroke.from, segment[1] - stroke.from};
        const double reach = stroke.radius * length(axis);
        Stretch part;
        part.keep(dot(axis, offsets[0]), dot(axis, offsets[1]), 0, dot(axis, axis));
        part.keep(cross(axis, offsets[0]), cross(axis, offsets[1]), -reach, reach);
        add(part);
    }
    return hull.of(segment);
}

Rect stroke_bounds(const Stroke& stroke) { return expanded(bounds_of(Segment{stroke.from, stroke.to}), stroke.radius); }

/// Whether a polygon's outline enters the stroke within the viewport.
bool has_edge_in(const Stroke& stroke, const RegionArea& area, const Rect& viewport) {
    const Rect bounds = stroke_bounds(stroke);
    for (const RegionArea::Run run : area.edges_between(bounds.lower.y, bounds.upper.y)) {
        for (const RegionArea::Edge& edge : area.edges().subspan(run.begin, run.end - run.begin)) {
            const std::optional<Segment> seen = part_in(viewport, {edge.from, edge.to});
            if (seen && part_in(stroke, *seen)) return true;
        }
    }
    return false;
}

} // namespace

/// Either the centre line is in what the two share, or the stroke reaches the border of that.
bool Stroke::touches(const RegionArea& area, const Rect& viewport) const {
    const auto is_touched = [&area](const std::optional<Segment>& part) { return part && area.touches(*part); };
    if (is_touched(part_in(viewport, {from, to}))) return true;
    const Stroke widest{from, to, radius + area.tolerance()};
    if (const std::optional<RegionDisc>& disc = area.disc()) {
        const Vec2 deepest = disc->deepest_point(Segment{from, to});
        const double distance = disc->distance_to(deepest);
        const Vec2 nearest = deepest - disc->outward_at(deepest) * distance;
        if (distance > widest.radius) return false;
        if (distance > 0 && !viewport.overlap({nearest, nearest}).empty()) return true;
    } else if (has_edge_in(widest, area, viewport)) {
        return true;
    }
    const std::array corners{viewport.lower, Vec2{viewport.upper.x, viewport.lower.y}, viewport.upper,
                             Vec2{viewport.lower.x, viewport.upper.y}};
    for (std::size_t side = 0; side < corners.size(); ++side) {
        if (is_touched(part_in(widest, {corners[side], after(corners, side)}))) return true;
    }
    return false;
}

bool Stroke::is_enclosed(const RegionArea& area, const Rect& viewport) const {
    const Stroke narrowest{from, to, std::max(radius - area.tolerance(), 0.0)};
    const Rect bounds = stroke_bounds(narrowest);
    const Rect seen = bounds.overlap(viewport);
    if (seen.lower != bounds.lower || seen.upper != bounds.upper) return false;
    if (const std::optional<RegionDisc>& disc = area.disc())
        return std::max(disc->distance_to(from), disc->distance_to(to)) + narrowest.radius <= 0;
    return area.encloses(Segment{from, to}) && !has_edge_in(narrowest, area, viewport);
}

} // namespace pickray::detail
