#pragma once

#include "view/region_disc.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace pickray::detail {

Rect bounds_of(ConvexPolygon corners);

inline Rect expanded(const Rect& rect, double margin) {
    return {rect.lower - Vec2{margin, margin}, rect.upper + Vec2{margin, margin}};
}

/// What a region covers, in cursor units: what the even-odd rule fills, and the outline itself to within rounding.
/// It answers only for what lies in the viewport. A circle answers for itself, and its edges serve only the kernels.
class RegionArea {
public:
    struct Edge {
        Vec2 from;
        Vec2 to;
    };

    /// Some of `edges()`.
    struct Run {
        std::uint32_t begin;
        std::uint32_t end;
    };

    RegionArea(const Region& region, const Rect& viewport);

    /// Of what is in the viewport; empty if that is nothing.
    [[nodiscard]] const Rect& bounds() const { return bounds_; }

    /// No coordinate of an edge is larger.
    [[nodiscard]] double extent() const { return extent_; }

    /// What is this near the outline is on it.
    [[nodiscard]] double tolerance() const { return 0x1p-36 * extent_; }

    /// The true outline is no farther than this from the edges.
    [[nodiscard]] double sag() const { return disc_ ? disc_->sag() : 0; }

    [[nodiscard]] bool contains(Vec2 point) const;

    /// Whether the outline comes within `margin` of the polygon, along each axis.
    [[nodiscard]] bool outline_meets(ConvexPolygon polygon, double margin = 0) const;

    [[nodiscard]] bool touches(ConvexPolygon polygon, double margin = 0) const;

    [[nodiscard]] bool encloses(ConvexPolygon polygon) const;

    /// Some points inside a polygon, with one in each piece into which the outline cuts it, and on the outline too.
    [[nodiscard]] std::vector<Vec2> places_in(ConvexPolygon polygon) const;

    [[nodiscard]] const std::optional<RegionDisc>& disc() const { return disc_; }

    /// Binned by height, so most come more than once.
    [[nodiscard]] std::span<const Edge> edges() const { return edges_; }

    /// Once each, every edge that comes between two heights or within a few float steps of that, and some others.
    [[nodiscard]] std::array<Run, 2> edges_between(double top, double bottom) const {
        const std::size_t first = band_at(top);
        return {{{carried_[first], carried_[first + 1]}, {begun_[first], begun_[band_at(bottom) + 1]}}};
    }

private:
    [[nodiscard]] std::size_t band_at(double y) const {
        return static_cast<std::uint32_t>(std::clamp((y - top_) * bands_per_unit_, 0.0, last_band_));
    }

    void bin_edges(const std::vector<Edge>& edges, const Rect& limits);
    template <class Test> bool any_edge_in(const Rect& rect, Test test) const;
    [[nodiscard]] bool fills(Vec2 point) const;
    [[nodiscard]] bool encloses_side(Vec2 from, Vec2 to) const;
    [[nodiscard]] bool has_hole_in(ConvexPolygon polygon) const;

    Rect bounds_{{1, 1}, {0, 0}};
    double extent_ = 0;
    std::optional<RegionDisc> disc_;

    std::vector<Edge> edges_;
    std::vector<std::uint32_t> begun_{0, 0};   ///< For each band and the end, where the edges that begin in it start.
    std::vector<std::uint32_t> carried_{0, 0}; ///< Likewise for those that come into it from above.
    double top_ = 0;
    double bands_per_unit_ = 0;
    double last_band_ = 0;
};

} // namespace pickray::detail
