#pragma once

#include "query/filter/broad_phase.hpp"
#include "query/filter/cancellation.hpp"
#include "query/filter/filter_stage.hpp"
#include "view/screen.hpp"

#include <span>
#include <vector>

namespace pickray::detail {

/// A camera's eye as a homogeneous point, which may be at infinity.
struct Eye {
    Vec3 point;
    double w = 0;

    static Eye of(const Projection& screen);

    /// Of any length.
    [[nodiscard]] Vec3 direction_from(Vec3 place) const { return point - place * w; }

    /// Times a positive factor, which is the same for all planes.
    [[nodiscard]] double value_of(const Plane& plane) const { return dot(plane.normal, point) + plane.offset * w; }
};

/// The plane that keeps what is seen at the offsets where `dot(normal, offset) + at_cursor` is not negative.
inline Plane line_on(const Projection& screen, Vec2 normal, double at_cursor) {
    return {screen.x.normal * normal.x + screen.y.normal * normal.y + screen.w.normal * at_cursor,
            screen.x.offset * normal.x + screen.y.offset * normal.y + screen.w.offset * at_cursor};
}

/// The offset that is nearest the cursor.
inline Vec2 nearest_in(const Rect& area) {
    return {std::clamp(0.0, area.lower.x, area.upper.x), std::clamp(0.0, area.lower.y, area.upper.y)};
}

/// What can be seen near a cursor. An offset is a place on the screen less the cursor, in cursor units.
struct ProximityQuery {
    /// `through` has the camera. `at` is in the viewport. `max_radius` is not negative, and may be infinite.
    ProximityQuery(const Camera& seen_by, Vec2 at, double max_radius, const FilterStage& through);

    const Camera& camera;
    const FilterStage& filter;
    Vec2 cursor;
    Projection screen; ///< From world space to offsets.
    double radius;     ///< No more than covers the viewport.
    double step;       ///< Samples this far apart, in a row or a grid, miss nothing that is a pixel across.
    /// They keep what is drawn: the viewport's four sides, then `cutting_planes`.
    std::vector<Plane> planes;

    Eye eye = Eye::of(screen);

    std::optional<int> overlay; ///< If set, only its objects are searched. All still hide.
    bool is_widened = false;    ///< The radius includes the half width of the one object that is searched.

    // These are for the explanations.
    Cancellation* cancellation = nullptr;
    bool ignores_cutouts = false;
    /// Where only a callback can tell what is drawn, samples may be this share of their distance from the cursor apart.
    double coarseness = 0;
    mutable bool was_coarse = false; ///< Whether that may have changed the answer.

    /// Counts work, as `Cancellation::poll` does. Once it is true, the query's answer is of no account.
    [[nodiscard]] bool is_cancelled(std::size_t steps = 1) const { return cancellation && cancellation->poll(steps); }

    /// The spacing of samples that are `pixels` from the cursor.
    [[nodiscard]] double step_at(double pixels, Shape::Coverage coverage) const {
        if (coverage != Shape::Coverage::unknown || pixels * coarseness <= step) return step;
        was_coarse = true;
        return pixels * coarseness;
    }

    /// Their least spacing in an area, whatever is drawn there.
    [[nodiscard]] double step_in(const Rect& area) const {
        return filter.has_hit_callback() ? step_at(length(nearest_in(area)), Shape::Coverage::unknown) : step;
    }

    [[nodiscard]] bool applies_cutouts(const Object& object) const {
        return object.shape->traits.has_cutouts && !ignores_cutouts;
    }
    [[nodiscard]] bool is_faded(const Object& object) const {
        return !ignores_cutouts && FilterStage::is_faded(object);
    }

    /// Nothing if no point of `bounds` is in view and within `max_radius`. Else at most their least pixel distance:
    /// for bounds around the cursor it is negative, and grows with depth.
    [[nodiscard]] std::optional<double> key_of(const Box& bounds, double max_radius) const;

    /// What a ray at `offset` would hit if the object, which passes the filter, were alone.
    [[nodiscard]] std::optional<Hit> hit_at(const Object& object, Vec2 offset) const;

    /// The near, far and clip planes.
    [[nodiscard]] std::span<const Plane> cutting_planes() const { return std::span(planes).subspan(4); }

    /// The clip planes are those of `planes` from this one on.
    static constexpr std::size_t first_clip_plane = 6;
    [[nodiscard]] std::span<const Plane> clip_planes() const { return std::span(planes).subspan(first_clip_plane); }

    /// Whether the cuts of a clip plane are capped, and face the eye.
    [[nodiscard]] bool shows_caps(const Plane& clip_plane) const {
        return filter.has_caps() && eye.value_of(clip_plane) < 0;
    }

    [[nodiscard]] bool searches(const Object& object) const { return !overlay || object.style.overlay == *overlay; }
    [[nodiscard]] bool searches(const ObjectTree& tree) const { return !overlay || tree.top_overlay() >= *overlay; }

    /// Its distance less its object's depth bias.
    [[nodiscard]] double depth_of(const Hit& hit) const { return filter.rank_of(hit).depth.distance; }

    /// By how much the disc or stroke of a pick's hit reaches beyond its place, unless the radius includes that.
    [[nodiscard]] double rim_of(const Hit& hit) const {
        const bool may_be_wide =
            filter.scene().has_styles() && (hit.kind == HitKind::point || hit.kind == HitKind::line);
        return may_be_wide && !is_widened ? filter.half_width(*filter.scene().find(hit.object)) : 0;
    }

    /// From the cursor to what is drawn of a hit, `quantized`.
    [[nodiscard]] double gap_of(const Hit& hit) const;

    /// A linear function that is nowhere within the radius above a hit's `distance`, and only a little below it.
    [[nodiscard]] Plane distance_floor() const;

    /// Those of `planes` that may cut into what is within `max_radius`.
    [[nodiscard]] std::span<const Plane> planes_within(double max_radius) const {
        const Rect& sides = screen.viewport;
        const double room = std::min({-sides.lower.x, -sides.lower.y, sides.upper.x, sides.upper.y});
        return max_radius < room ? cutting_planes() : planes;
    }

    /// The planes that keep at least the offsets that are no longer than `max_radius`.
    [[nodiscard]] std::array<Plane, 6> frustum(double max_radius) const;

    [[nodiscard]] Ray ray_at(Vec2 offset) const { return camera.ray_at(cursor + offset); }
};

/// Pixel distances are ranked on a fine grid, so that depth and not rounding decides between things in line.
inline double quantized(double pixel_distance) {
    // Adding this leaves a double 24 bits after the point, which moves it by less than `pixel_epsilon`.
    constexpr double shift = 0x1p28;
    return (pixel_distance + shift) - shift;
}

inline double ProximityQuery::gap_of(const Hit& hit) const {
    return quantized(std::max(hit.pixel_distance - rim_of(hit), 0.0));
}

} // namespace pickray::detail
