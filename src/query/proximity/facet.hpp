#pragma once

#include "math/polygon.hpp"
#include "query/proximity/proximity_query.hpp"

#include <optional>

namespace pickray::detail {

/// A point stands for its own side, and a segment has one.
inline std::size_t side_count(std::span<const Vec3> corners) { return corners.size() == 2 ? 1 : corners.size(); }

/// What may attract the cursor: one of a primitive's corners, sides or sides' midpoints, or all of a triangle.
struct Feature {
    HitKind kind = HitKind::surface;
    std::uint32_t index = 0; ///< The corner, or the one that the side starts at.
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

    /// The place of that outline which is nearest the cursor.
    [[nodiscard]] std::optional<Vec3> nearest(Feature feature) const;

    /// The place of a triangle's outline that is seen at `offset`.
    [[nodiscard]] std::optional<Vec3> place_at(Vec2 offset) const;

    /// Whether a triangle is culled, edge-on or without area, so that none of it is drawn.
    [[nodiscard]] bool is_undrawn(Vec3 place) const;

    /// Nothing where it is culled or cut out. Callbacks on hits are not asked.
    [[nodiscard]] std::optional<Hit> hit(Feature feature, Vec3 place) const;

private:
    [[nodiscard]] Plane over_weights(const Plane& plane) const;
    [[nodiscard]] std::optional<Hit> plain_hit(Vec3 place) const;

    const ProximityQuery& query_;
    const Object& object_;
    Primitive primitive_;
    std::array<Vec3, 3> corners_; ///< Before the object's `to_world`.
    std::array<Vec3, 3> world_;
    Projection screen_;
    bool whole_; ///< No plane cuts it.
};

/// Whether the edge of a facet that starts at `corner` is a boundary, or the surface turns there by more than `angle`
/// radians in world space. A mesh's neighbours are found by position, however they are numbered or wound.
bool is_crease(const Object& object, const Primitive& triangle, std::uint32_t corner, double angle);

} // namespace pickray::detail
