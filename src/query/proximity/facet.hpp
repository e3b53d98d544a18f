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
};

/// What may attract the cursor: one of a primitive's corners, sides or sides' midpoints, or all of a triangle.
struct Feature {
    HitKind kind = HitKind::surface;
    std::uint32_t index = 0; ///< The corner, or the one that the side starts at.
    Stretch stretch{};       ///< Of a side.
};

/// A triangle, segment or point near a cursor. A place on it is the weights of its corners.
class Facet {
public:
    Facet(const ProximityQuery& query, const Object& object, const Primitive& primitive);

    [[nodiscard]] const Object& object() const { return object_; }
    [[nodiscard]] const Primitive& primitive() const { return primitive_; }

    /// From weights to offsets.
    [[nodiscard]] const Projection& screen() const { return screen_; }

    [[nodiscard]] std::uint32_t feature_count(HitKind kind) const;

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
    [[nodiscard]] std::optional<Hit> plain_hit(Vec3 place) const;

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
