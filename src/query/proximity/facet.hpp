#pragma once

#include "math/polygon.hpp"
#include "query/proximity/shadow_volumes.hpp"

#include <optional>

namespace pickray::detail {

/// A point stands for its own side, and a segment has one.
inline std::size_t side_count(std::span<const Vec3> corners) { return corners.size() == 2 ? 1 : corners.size(); }

/// A part of a side, in shares of the way from its start.
struct Stretch {
    double from = 0;
    double to = 1;

    [[nodiscard]] Stretch overlap(Stretch other) const { return {std::max(from, other.from), std::min(to, other.to)}; }
    [[nodiscard]] bool holds(double share) const { return from <= share && share <= to; }

    /// Cuts it down to where a linear function, with these values at 0 and 1, is not negative.
    void keep_positive(double at_start, double at_end) {
        if (at_start < 0 && at_end < 0) *this = {1, 0};
        if ((at_start < 0) == (at_end < 0)) return;
        const double zero = at_start / (at_start - at_end);
        *this = overlap(at_start < 0 ? Stretch{zero, 1} : Stretch{0, zero});
    }
};

/// What may attract the cursor: one of a primitive's corners, sides or sides' midpoints, all of a triangle, or the edge
/// along which a clip plane cuts one.
struct Feature {
    static constexpr std::uint32_t first_cut = 3;

    HitKind kind = HitKind::surface;
    /// The corner, the one that the side starts at, or `first_cut` plus the number of the clip plane.
    std::uint32_t index = 0;
    Stretch stretch{}; ///< Of a side.

    [[nodiscard]] bool is_cut() const { return index >= first_cut; }
    [[nodiscard]] bool is_corner() const { return kind == HitKind::vertex || kind == HitKind::point; }
};

/// The weights of the ends of a triangle's cut, by a plane with these values at its corners. Nothing unless the cut has
/// a length, and something of the triangle is left beside it.
std::optional<std::array<Vec3, 2>> cut_across(Vec3 values);

/// From the heaviest corner, which keeps corners and shared coordinates exact, and is the same for neighbours.
inline Vec3 mix(const std::array<Vec3, 3>& corners, Vec3 weights) {
    const Vec3 base = corners[largest_axis(weights)];
    return base + ((corners[0] - base) * weights.x + (corners[1] - base) * weights.y + (corners[2] - base) * weights.z);
}

/// A triangle, segment or point near a cursor. A place on it is the weights of its corners.
class Facet {
public:
    Facet(const ProximityQuery& query, const Object& object, const Primitive& primitive);

    [[nodiscard]] const Object& object() const { return object_; }
    [[nodiscard]] const Primitive& primitive() const { return primitive_; }

    /// From weights to offsets.
    [[nodiscard]] const Projection& screen() const { return screen_; }

    [[nodiscard]] std::uint32_t feature_count(HitKind kind) const;

    /// The ends of a side or a cut, before any other plane has shortened it. Nothing for a plane that makes no cut.
    [[nodiscard]] std::optional<std::array<Vec3, 2>> ends(Feature feature) const;

    /// Whether a feature may show as the rim of a cap, where its own triangle is culled or cut out.
    [[nodiscard]] bool may_border_cap(Feature feature) const {
        return feature.is_cut() && query_.shows_caps(plane_of(feature));
    }

    /// The least value of a world-space plane on what is within the query's radius of a feature.
    [[nodiscard]] double least_of(const Plane& plane, Feature feature) const;

    /// What the viewport and the near, far and clip planes leave of a feature.
    [[nodiscard]] Polygon outline(Feature feature) const;

    /// At least what is within `radius` of an outline, and what sampling may look at besides.
    [[nodiscard]] Polygon within(const Polygon& outline, double radius) const;

    /// What cut-outs and callbacks may leave of the part of an outline that is seen in `area`.
    [[nodiscard]] Shape::Coverage coverage(const Polygon& outline, const Rect& area) const;

    /// No less than the `PositionError` of any place on it.
    [[nodiscard]] double most_error() const;

    /// Whether one shadow holds all of `places`, or all of a feature that is within `radius`.
    [[nodiscard]] bool is_in(const ShadowVolumes& shadows, std::span<const Vec3> places) const;
    [[nodiscard]] bool is_in(const ShadowVolumes& shadows, Feature feature, double radius) const;

    /// A quick test that mostly spares `nearest` for a side or triangle that is not within `radius`.
    [[nodiscard]] bool is_surely_beyond(Feature feature, double radius) const;

    /// The place of a feature's outline which is nearest the cursor.
    [[nodiscard]] std::optional<Vec3> nearest(Feature feature) const;

    /// The place of a triangle's outline that is seen at `offset`.
    [[nodiscard]] std::optional<Vec3> place_at(Vec2 offset) const;

    /// Whether a triangle is culled, edge-on or without area, so that none of it is drawn.
    [[nodiscard]] bool is_undrawn(Vec3 place) const;

    /// Nothing where it is culled or cut out. Callbacks on hits are not asked.
    [[nodiscard]] std::optional<Hit> hit(Feature feature, Vec3 place) const;

private:
    [[nodiscard]] Plane over_weights(const Plane& plane) const;
    [[nodiscard]] Polygon part_in(Polygon outline, const Rect& area) const;
    [[nodiscard]] const Plane& plane_of(Feature cut) const {
        return query_.clip_planes()[cut.index - Feature::first_cut];
    }
    [[nodiscard]] Polygon cut_outline(Feature cut) const;
    [[nodiscard]] std::optional<Hit> plain_hit(Vec3 place, bool even_edge_on = false) const;
    [[nodiscard]] std::optional<Hit> cut_hit(Feature cut, Vec3 place) const;

    const ProximityQuery& query_;
    const Object& object_;
    Primitive primitive_;
    std::array<Vec3, 3> corners_; ///< Before the object's `to_world`.
    std::array<Vec3, 3> world_;
    Projection screen_;
    mutable std::optional<Vec3> normal_; ///< Once a hit has needed it.
    bool whole_;                         ///< No plane cuts it.
};

/// Whether culling or a cut-out surely leaves nothing of a facet's features. This is much quicker than making a
/// `Facet`.
bool is_surely_absent(const ProximityQuery& query, const Object& object, const Primitive& primitive, HitKind kind);

/// The least rectangle that holds what `screen` makes of `points`.
Rect bounds_on(const Projection& screen, std::span<const Vec3> points);

} // namespace pickray::detail
