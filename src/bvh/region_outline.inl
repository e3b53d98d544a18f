// How things in the window lie to an `Outline`. Part of region_kernels.inl.

/// Eight points or eight triangles in the window. Each corner is known to within the blur.
template <std::size_t Count> struct Figures {
    std::array<F8, Count> x;
    std::array<F8, Count> y;
    F8 blur_x;
    F8 blur_y;
};

/// How figures lie to an outline, each as a whole and by any one of its corners.
struct Placing {
    Sorted whole;
    Sorted corner;
};

/// The left, top, right and bottom of some lanes together; the last two negated.
PICKRAY_INLINE std::array<float, 4> sides_of(const Spread& x, const Spread& y, unsigned lanes) {
    alignas(32) std::array<Lanes, 4> sides;
    (x.center - x.half).store(sides[0].data());
    (y.center - y.half).store(sides[1].data());
    (F8::all(0) - x.center - x.half).store(sides[2].data());
    (F8::all(0) - y.center - y.half).store(sides[3].data());
    std::array<float, 4> all{float_infinity, float_infinity, float_infinity, float_infinity};
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned used = lane_or_first(lanes, lane);
        for (std::size_t side = 0; side < 4; ++side) all[side] = std::min(all[side], sides[side][used]);
    }
    return all;
}

PICKRAY_INLINE Sorted sort_by_viewport(const Outline& outline, const Spread& x, const Spread& y) {
    const F8 out_x = abs(x.center - F8::all(outline.viewport_center[0])) - F8::all(outline.viewport_half[0]);
    const F8 out_y = abs(y.center - F8::all(outline.viewport_center[1])) - F8::all(outline.viewport_half[1]);
    return {at_most(max(out_x + x.half, out_y + y.half), F8::all(0)),
            at_most(F8::all(0), max(out_x - x.half, out_y - y.half))};
}

/// From the lanes that are `clear` of the outline, and those with an `odd` number of its edges to their right.
PICKRAY_INLINE Sorted sort_by_parity(unsigned lanes, unsigned clear, unsigned odd, Sorted viewport) {
    return {lanes & clear & odd & viewport.inside, lanes & ((clear & ~odd) | viewport.outside)};
}

/// One pass over the edges serves the figures and their corners. The footprints hold the figures, blur and all.
template <std::size_t Count>
PICKRAY_INLINE Placing sort_figures(const Outline& outline, const Footprints& footprints, const Figures<Count>& figures,
                                    unsigned lanes) {
    if (lanes == 0) return {};
    const F8 zero = F8::all(0);
    const F8 pad = F8::all(outline.pad);
    const Spread x{load(footprints.center[0]), load(footprints.half[0]) + pad};
    const Spread y{load(footprints.center[1]), load(footprints.half[1]) + pad};
    const F8 blur_x = figures.blur_x + pad;
    const F8 blur_y = figures.blur_y + pad;
    const std::array<float, 4> all = sides_of(x, y, lanes);

    std::array<unsigned, Count> odd{};
    F8 gap = F8::all(float_infinity);
    std::array<F8, Count> corner_gaps;
    for (F8& corner_gap : corner_gaps) corner_gap = gap;
    for (const Area::Run run : outline.area.edges_between(double{all[1]}, double{-all[3]})) {
        for (std::uint32_t index = run.begin; index < run.end; ++index) {
            const Outline::Edge& edge = outline.edges[index];
            if (edge.center_x + edge.half_x < all[0]) continue;
            std::array<unsigned, Count> spanned;
            for (std::size_t k = 0; k < Count; ++k) {
                spanned[k] = at_most(F8::all(edge.from_y), figures.y[k]) ^ at_most(F8::all(edge.to_y), figures.y[k]);
            }
            if (edge.center_x - edge.half_x > -all[2]) {
                for (std::size_t k = 0; k < Count; ++k) odd[k] ^= spanned[k];
                continue;
            }
            const F8 normal_x = F8::all(edge.normal_x);
            const F8 normal_y = F8::all(edge.normal_y);
            const F8 room = blur_x * normal_x + blur_y * abs(normal_y);
            const F8 apart = max(abs(x.center - F8::all(edge.center_x)) - (x.half + F8::all(edge.half_x)),
                                 abs(y.center - F8::all(edge.center_y)) - (y.half + F8::all(edge.half_y)));
            std::array<F8, Count> sides;
            for (std::size_t k = 0; k < Count; ++k) {
                sides[k] =
                    (figures.x[k] - F8::all(edge.from_x)) * normal_x + (figures.y[k] - F8::all(edge.from_y)) * normal_y;
                odd[k] ^= spanned[k] & at_most(sides[k], zero);
                corner_gaps[k] = min(corner_gaps[k], max(abs(sides[k]) - room, apart));
            }
            gap = min(gap, max(max(least(sides), zero - most(sides)) - room, apart));
        }
    }
    const unsigned bounded = at_most(x.half, F8::all(1e30F));
    Placing placing{sort_by_parity(lanes, bounded & at_most(zero, gap), odd[0], sort_by_viewport(outline, x, y)), {}};
    for (std::size_t k = 0; k < Count; ++k) {
        const Sorted corner = sort_by_parity(lanes, bounded & at_most(zero, corner_gaps[k]), odd[k],
                                             sort_by_viewport(outline, {figures.x[k], blur_x}, {figures.y[k], blur_y}));
        placing.corner.inside |= corner.inside;
        placing.corner.outside |= corner.outside;
    }
    return placing;
}

Sorted sort_footprints(const Outline& outline, const Footprints& footprints, unsigned lanes) {
    const Figures<1> centers{
        {load(footprints.center[0])}, {load(footprints.center[1])}, load(footprints.half[0]), load(footprints.half[1])};
    return sort_figures(outline, footprints, centers, lanes).whole;
}
