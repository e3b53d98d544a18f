// How things in the window lie to a `RegionAreaF`. Part of kernels.inl.

/// Eight points or eight triangles in the window. Each corner is known to within the errors.
template <std::size_t Count> struct ScreenCorners {
    std::array<F8, Count> x;
    std::array<F8, Count> y;
    F8 error_x;
    F8 error_y;
};

/// How points or triangles lie to an outline, each as a whole and by any one of its corners.
struct CornerMasks {
    LaneMasks whole;
    LaneMasks corner;
};

/// The left, top, right and bottom of some lanes together; the last two negated.
PICKRAY_INLINE std::array<float, 4> sides_of(const Interval& x, const Interval& y, unsigned lanes) {
    alignas(32) std::array<Lanes, 4> sides;
    (x.center - x.half).store(sides[0].data());
    (y.center - y.half).store(sides[1].data());
    (F8::splat(0) - x.center - x.half).store(sides[2].data());
    (F8::splat(0) - y.center - y.half).store(sides[3].data());
    std::array<float, 4> all{float_infinity, float_infinity, float_infinity, float_infinity};
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned used = lane_or_first(lanes, lane);
        for (std::size_t side = 0; side < 4; ++side) all[side] = std::min(all[side], sides[side][used]);
    }
    return all;
}

PICKRAY_INLINE LaneMasks classify_by_viewport(const RegionAreaF& outline, const Interval& x, const Interval& y) {
    const F8 out_x = abs(x.center - F8::splat(outline.viewport_center[0])) - F8::splat(outline.viewport_half[0]);
    const F8 out_y = abs(y.center - F8::splat(outline.viewport_center[1])) - F8::splat(outline.viewport_half[1]);
    return {less_equal(max(out_x + x.half, out_y + y.half), F8::splat(0)),
            less_equal(F8::splat(0), max(out_x - x.half, out_y - y.half))};
}

/// From the lanes that are `clear` of the outline, and those with an `odd` number of its edges to their right.
PICKRAY_INLINE LaneMasks classify_by_parity(unsigned lanes, unsigned clear, unsigned odd, LaneMasks viewport) {
    return {lanes & clear & odd & viewport.inside, lanes & ((clear & ~odd) | viewport.outside)};
}

/// One pass over the edges serves the polygons and their corners. The rectangles hold the polygons and their errors.
template <std::size_t Count>
PICKRAY_INLINE CornerMasks classify_corners(const RegionAreaF& outline, const ScreenRects& rects,
                                            const ScreenCorners<Count>& polygons, unsigned lanes) {
    if (lanes == 0) return {};
    const F8 zero = F8::splat(0);
    const F8 margin = F8::splat(outline.margin);
    const Interval x{load(rects.center[0]), load(rects.half[0]) + margin};
    const Interval y{load(rects.center[1]), load(rects.half[1]) + margin};
    const F8 error_x = polygons.error_x + margin;
    const F8 error_y = polygons.error_y + margin;
    const std::array<float, 4> all = sides_of(x, y, lanes);

    std::array<unsigned, Count> odd{};
    F8 gap = F8::splat(float_infinity);
    std::array<F8, Count> corner_gaps;
    for (F8& corner_gap : corner_gaps) corner_gap = gap;
    for (const RegionArea::Run run : outline.area.edges_between(double{all[1]}, double{-all[3]})) {
        for (std::uint32_t index = run.begin; index < run.end; ++index) {
            const RegionAreaF::Edge& edge = outline.edges[index];
            if (edge.center_x + edge.half_x < all[0]) continue;
            std::array<unsigned, Count> spanned;
            for (std::size_t k = 0; k < Count; ++k) {
                spanned[k] =
                    less_equal(F8::splat(edge.from_y), polygons.y[k]) ^ less_equal(F8::splat(edge.to_y), polygons.y[k]);
            }
            if (edge.center_x - edge.half_x > -all[2]) {
                for (std::size_t k = 0; k < Count; ++k) odd[k] ^= spanned[k];
                continue;
            }
            const F8 normal_x = F8::splat(edge.normal_x);
            const F8 normal_y = F8::splat(edge.normal_y);
            const F8 room = error_x * normal_x + error_y * abs(normal_y);
            const F8 apart = max(abs(x.center - F8::splat(edge.center_x)) - (x.half + F8::splat(edge.half_x)),
                                 abs(y.center - F8::splat(edge.center_y)) - (y.half + F8::splat(edge.half_y)));
            std::array<F8, Count> sides;
            for (std::size_t k = 0; k < Count; ++k) {
                sides[k] = (polygons.x[k] - F8::splat(edge.from_x)) * normal_x +
                           (polygons.y[k] - F8::splat(edge.from_y)) * normal_y;
                odd[k] ^= spanned[k] & less_equal(sides[k], zero);
                corner_gaps[k] = min(corner_gaps[k], max(abs(sides[k]) - room, apart));
            }
            gap = min(gap, max(max(min_of(sides), zero - max_of(sides)) - room, apart));
        }
    }
    const unsigned bounded = less_equal(x.half, F8::splat(1e30F));
    CornerMasks corner_masks{
        classify_by_parity(lanes, bounded & less_equal(zero, gap), odd[0], classify_by_viewport(outline, x, y)), {}};
    for (std::size_t k = 0; k < Count; ++k) {
        const LaneMasks corner =
            classify_by_parity(lanes, bounded & less_equal(zero, corner_gaps[k]), odd[k],
                               classify_by_viewport(outline, {polygons.x[k], error_x}, {polygons.y[k], error_y}));
        corner_masks.corner.inside |= corner.inside;
        corner_masks.corner.outside |= corner.outside;
    }
    return corner_masks;
}

LaneMasks classify_rects(const RegionAreaF& outline, const ScreenRects& rects, unsigned lanes) {
    const ScreenCorners<1> centers{
        {load(rects.center[0])}, {load(rects.center[1])}, load(rects.half[0]), load(rects.half[1])};
    return classify_corners(outline, rects, centers, lanes).whole;
}
