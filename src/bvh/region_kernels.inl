// The body of `RegionKernels`, included by kernels.inl. No test here is true of NaN, which unused lanes may hold.

constexpr unsigned all_lanes = (1U << width) - 1;

/// Lets a loop over some lanes always run eight times, so that its end is never mispredicted.
PICKRAY_INLINE unsigned lane_or_first(unsigned lanes, unsigned lane) {
    return lanes >> lane & 1 ? lane : static_cast<unsigned>(std::countr_zero(lanes));
}

PICKRAY_INLINE F8 load(const Lanes& lanes) { return F8::load(lanes.data()); }
PICKRAY_INLINE Points load(const std::array<Lanes, 3>& axes) { return load(axes[0], axes[1], axes[2]); }
PICKRAY_INLINE F8 least(F8 a, F8 b, F8 c) { return min(min(a, b), c); }
PICKRAY_INLINE F8 most(F8 a, F8 b, F8 c) { return max(max(a, b), c); }
PICKRAY_INLINE F8 magnitude_of(const Points& p) { return most(abs(p[0]), abs(p[1]), abs(p[2])); }

PICKRAY_INLINE F8 value_of(const Form& form, const Points& p) {
    return p[0] * F8::all(form.terms[0]) + p[1] * F8::all(form.terms[1]) +
           (p[2] * F8::all(form.terms[2]) + F8::all(form.terms[3]));
}

PICKRAY_INLINE F8 error_of(const Form& form, F8 size) { return size * F8::all(form.slope) + F8::all(form.doubt); }

/// Values that are within `half` of `center`.
struct Spread {
    F8 center;
    F8 half;

    [[nodiscard]] PICKRAY_INLINE unsigned positive() const { return at_most(half, center); }
    [[nodiscard]] PICKRAY_INLINE unsigned negative() const { return at_most(center + half, F8::all(0)); }
};

PICKRAY_INLINE Spread between(F8 lowest, F8 highest, F8 error) {
    return {(highest + lowest) * F8::all(0.5F), (highest - lowest) * F8::all(0.5F) + error};
}

Sorted sort_footprints(const Outline& outline, const Footprints& footprints, unsigned lanes) {
    if (lanes == 0) return {};
    alignas(32) std::array<Lanes, 4> sides;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const F8 half = load(footprints.half[axis]) + F8::all(outline.pad);
        (load(footprints.center[axis]) - half).store(sides[axis].data());
        (F8::all(0) - load(footprints.center[axis]) - half).store(sides[axis + 2].data());
    }
    // The left, top, right and bottom of them all; the last two negated.
    std::array<float, 4> all{float_infinity, float_infinity, float_infinity, float_infinity};
    for (unsigned rest = lanes; rest != 0;) {
        const unsigned used = take_lane(rest);
        for (std::size_t side = 0; side < 4; ++side) all[side] = std::min(all[side], sides[side][used]);
    }
    const F8 zero = F8::all(0);
    const F8 x = load(footprints.center[0]);
    const F8 y = load(footprints.center[1]);
    const F8 half_x = load(footprints.half[0]) + F8::all(outline.pad);
    const F8 half_y = load(footprints.half[1]) + F8::all(outline.pad);

    unsigned odd = 0;
    F8 gap = F8::all(float_infinity);
    for (const Area::Run run : outline.area.edges_between(double{all[1]}, double{-all[3]})) {
        for (std::uint32_t index = run.begin; index < run.end; ++index) {
            const Outline::Edge& edge = outline.edges[index];
            if (edge.center_x + edge.half_x < all[0]) continue;
            const unsigned spanned = at_most(F8::all(edge.from_y), y) ^ at_most(F8::all(edge.to_y), y);
            if (edge.center_x - edge.half_x > -all[2]) {
                odd ^= spanned;
                continue;
            }
            const F8 normal_x = F8::all(edge.normal_x);
            const F8 normal_y = F8::all(edge.normal_y);
            const F8 side = (x - F8::all(edge.from_x)) * normal_x + (y - F8::all(edge.from_y)) * normal_y;
            odd ^= spanned & at_most(side, zero);
            gap = min(gap, most(abs(side) - (half_x * normal_x + half_y * abs(normal_y)),
                                abs(x - F8::all(edge.center_x)) - (half_x + F8::all(edge.half_x)),
                                abs(y - F8::all(edge.center_y)) - (half_y + F8::all(edge.half_y))));
        }
    }
    const F8 out_x = abs(x - F8::all(outline.viewport_center[0])) - F8::all(outline.viewport_half[0]);
    const F8 out_y = abs(y - F8::all(outline.viewport_center[1])) - F8::all(outline.viewport_half[1]);
    const unsigned in_viewport = at_most(max(out_x + half_x, out_y + half_y), zero);
    const unsigned off_viewport = at_most(zero, max(out_x - half_x, out_y - half_y));
    const unsigned clear = at_most(zero, gap) & at_most(half_x, F8::all(1e30F));
    return {lanes & clear & odd & in_viewport, lanes & ((clear & ~odd) | off_viewport)};
}

/// Gives the lanes that are of a size to be sorted.
PICKRAY_INLINE unsigned store(const Spread& x, const Spread& y, Footprints& footprints) {
    x.center.store(footprints.center[0].data());
    y.center.store(footprints.center[1].data());
    x.half.store(footprints.half[0].data());
    y.half.store(footprints.half[1].data());
    return at_most(abs(x.center) + abs(y.center) + x.half + y.half, F8::all(1e18F));
}

struct Boxes {
    Points center;
    Points half;
    F8 size;

    explicit PICKRAY_INLINE Boxes(const Node& node) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Spread extent = between(load(node.sides[axis]), load(node.sides[axis + 3]), F8::all(0));
            center[axis] = extent.center;
            half[axis] = extent.half;
        }
        // Twice, for the rounding of the centres and halves themselves.
        size = (magnitude_of(center) + most(half[0], half[1], half[2])) * F8::all(2);
    }

    [[nodiscard]] PICKRAY_INLINE Spread spread(const Form& form) const {
        return {value_of(form, center), half[0] * abs(F8::all(form.terms[0])) + half[1] * abs(F8::all(form.terms[1])) +
                                            half[2] * abs(F8::all(form.terms[2])) + error_of(form, size)};
    }

    /// With u the quotient at the centre, form - u w is linear and zero there, so its bounds are tight.
    [[nodiscard]] PICKRAY_INLINE Spread quotient(const Form& form, const Form& w_form, const Spread& w) const {
        const F8 u = value_of(form, center) / w.center;
        F8 radius = error_of(form, size) + abs(u) * error_of(w_form, size);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            radius = radius + half[axis] * abs(F8::all(form.terms[axis]) - u * F8::all(w_form.terms[axis]));
        }
        return {u, radius / (w.center - w.half)};
    }

    [[nodiscard]] PICKRAY_INLINE unsigned place(const Lens& lens, Footprints& footprints) const {
        const Spread w = spread(lens.w);
        return w.positive() & store(quotient(lens.x, lens.w, w), quotient(lens.y, lens.w, w), footprints);
    }
};

/// Eight points or eight triangles.
template <std::size_t Count> struct Hulls {
    std::array<Points, Count> corners;
    F8 size = F8::all(0);

    explicit PICKRAY_INLINE Hulls(const std::array<Lanes, 3>* axes) {
        for (std::size_t k = 0; k < Count; ++k) {
            corners[k] = load(axes[k]);
            size = max(size, magnitude_of(corners[k]) * F8::all(2));
        }
    }

    [[nodiscard]] static PICKRAY_INLINE Spread over(const std::array<F8, Count>& values, F8 error) {
        return between(least(values[0], values[Count / 2], values.back()),
                       most(values[0], values[Count / 2], values.back()), error);
    }

    [[nodiscard]] PICKRAY_INLINE std::array<F8, Count> values(const Form& form) const {
        std::array<F8, Count> result;
        for (std::size_t k = 0; k < Count; ++k) result[k] = value_of(form, corners[k]);
        return result;
    }

    [[nodiscard]] PICKRAY_INLINE Spread spread(const Form& form) const {
        return over(values(form), error_of(form, size));
    }

    [[nodiscard]] PICKRAY_INLINE unsigned place(const Lens& lens, Footprints& footprints) const {
        const std::array<F8, Count> ws = values(lens.w);
        std::array<F8, Count> xs = values(lens.x);
        std::array<F8, Count> ys = values(lens.y);
        for (std::size_t k = 0; k < Count; ++k) {
            xs[k] = xs[k] / ws[k];
            ys[k] = ys[k] / ws[k];
        }
        const F8 w_error = error_of(lens.w, size);
        const Spread w = over(ws, w_error);
        const F8 scale = F8::all(1) / (w.center - w.half);
        Spread x = over(xs, F8::all(0));
        Spread y = over(ys, F8::all(0));
        x.half = x.half + (error_of(lens.x, size) + (abs(x.center) + x.half) * w_error) * scale;
        y.half = y.half + (error_of(lens.y, size) + (abs(y.center) + y.half) * w_error) * scale;
        return w.positive() & store(x, y, footprints);
    }
};

template <class Bodies> PICKRAY_INLINE Sorted sort_by_planes(const Bodies& bodies, std::span<const Form> planes) {
    Sorted sorted{all_lanes, 0};
    for (const Form& plane : planes) {
        const Spread values = bodies.spread(plane);
        sorted.inside &= values.positive();
        sorted.outside |= values.negative();
    }
    return sorted;
}

template <class Bodies>
PICKRAY_INLINE Standing judge(const Outline& outline, const Lens& lens, const Bodies& bodies, unsigned lanes,
                              Footprints& footprints) {
    const Sorted clips = sort_by_planes(bodies, lens.clips);
    const Sorted ends = sort_by_planes(bodies, lens.ends);
    const unsigned placed = lanes & bodies.place(lens, footprints);
    const Sorted seen = sort_footprints(outline, footprints, placed);
    const unsigned in = seen.inside & ends.inside;
    unsigned out = seen.outside | ends.outside;
    if (placed != lanes) out |= sort_by_planes(bodies, lens.sides).outside;
    return {.present = lanes,
            .touching = in & clips.inside,
            .missing = lanes & (out | clips.outside),
            .staying = lanes & (in | clips.outside),
            .escaping = lanes & out & clips.inside,
            .uncut = lanes & clips.inside & ends.inside,
            .placed = placed};
}

Standing judge_boxes(const Outline& outline, const Lens& lens, const Node& node, Footprints& footprints) {
    return judge(outline, lens, Boxes(node), at_most(load(node.sides[0]), load(node.sides[3])), footprints);
}

Standing judge_packet(const Outline& outline, const Lens& lens, const Packet& packet, unsigned lanes) {
    Footprints footprints;
    Standing standing = judge(outline, lens, Hulls<3>(packet.corners.data()), lanes, footprints);
    // Most primitives on the outline have a corner on each side of it, which settles both questions.
    for (const std::array<Lanes, 3>& axes : packet.corners) {
        const unsigned open =
            lanes & ~((standing.touching | standing.missing) & (standing.staying | standing.escaping));
        if (open == 0) break;
        const Standing corner = judge(outline, lens, Hulls<1>(&axes), open, footprints);
        standing.touching |= corner.touching;
        standing.escaping |= corner.escaping;
    }
    return standing;
}

unsigned flatten(const TileLens& lens, const Packet& packet, float grain, Flats& flats) {
    std::array<Points, 3> corners;
    F8 size = F8::all(0);
    Points ws;
    for (std::size_t k = 0; k < 3; ++k) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            corners[k][axis] = load(packet.corners[k][axis]) - F8::all(packet.corners[0][axis][0]);
        }
        size = max(size, magnitude_of(corners[k]));
        ws[k] = value_of(lens[3], corners[k]);
    }
    const F8 one = F8::all(1);
    const F8 w_error = error_of(lens[3], size) * F8::all(2); // Twice, for the divisions and the centroid's sums.
    const F8 lowest_w = least(ws[0], ws[1], ws[2]) - w_error;
    const std::array<F8, 5> scales{one / ws[0], one / ws[1], one / ws[2], one / (ws[0] + ws[1] + ws[2]),
                                   one / lowest_w};

    Points errors;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        F8 sum = F8::all(0);
        F8 largest = F8::all(0);
        for (std::size_t k = 0; k < 3; ++k) {
            const F8 value = value_of(lens[axis], corners[k]);
            const F8 quotient = value * scales[k];
            quotient.store(flats.corners.corners[k][axis].data());
            largest = max(largest, abs(quotient));
            sum = sum + value;
        }
        (sum * scales[3]).store(flats.centroid[axis].data());
        errors[axis] = (error_of(lens[axis], size) + largest * w_error) * scales[4];
    }
    errors[2].store(flats.blur.data());
    return at_most(w_error, lowest_w) & at_most(errors[0], F8::all(grain)) & at_most(errors[1], F8::all(grain)) &
           at_most(errors[2], F8::all(1e20F));
}

Sorted make_sheet(const Flats& flats, float grain, Sheet& sheet) {
    const std::array<Points, 3> p{load(flats.corners.corners[0]), load(flats.corners.corners[1]),
                                  load(flats.corners.corners[2])};
    Points across;
    Points down;
    for (std::size_t k = 0; k < 3; ++k) {
        const Points& from = p[(k + 1) % 3];
        const Points& to = p[(k + 2) % 3];
        across[k] = from[1] - to[1];
        down[k] = to[0] - from[0];
        store({across[k], down[k], F8::all(0) - (across[k] * from[0] + down[k] * from[1])}, sheet.edges[k]);
        sheet.depths[k] = flats.corners.corners[k][2];
    }
    sheet.blur = flats.blur;
    // An edge function is a cross product of two differences within the bounds, each off by up to two grains.
    const F8 doubt = (magnitude_of(across) + magnitude_of(down) + F8::all(4 * grain)) * F8::all(5 * grain);
    doubt.store(sheet.doubt.data());
    const Spread area{across[0] * down[1] - down[0] * across[1], doubt};
    return {area.positive(), area.negative()};
}

FloatBox bound(const Flats& flats, unsigned lanes) {
    alignas(32) std::array<Lanes, 3> lower;
    alignas(32) std::array<Lanes, 3> upper;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Points p =
            load(flats.corners.corners[0][axis], flats.corners.corners[1][axis], flats.corners.corners[2][axis]);
        const F8 blur = axis == 2 ? load(flats.blur) : F8::all(0);
        (least(p[0], p[1], p[2]) - blur).store(lower[axis].data());
        (most(p[0], p[1], p[2]) + blur).store(upper[axis].data());
    }
    FloatBox box;
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned used = lane_or_first(lanes, lane);
        box.grow({baseline::F4::of(lower[0][used], lower[1][used], lower[2][used], 0),
                  baseline::F4::of(upper[0][used], upper[1][used], upper[2][used], 0)});
    }
    return box;
}

/// The triangles of a sheet that a sample's ray may cross.
struct Coverage {
    unsigned possible;
    unsigned sure;
    alignas(32) std::array<Lanes, 3> weights;

    PICKRAY_INLINE Coverage(const Sheet& sheet, const Sample& sample) {
        Points edges;
        for (std::size_t k = 0; k < 3; ++k) {
            edges[k] = load(sheet.edges[k][0]) * F8::all(sample.x) + load(sheet.edges[k][1]) * F8::all(sample.y) +
                       load(sheet.edges[k][2]);
        }
        const F8 zero = F8::all(0);
        const F8 disagreement = min(most(edges[0], edges[1], edges[2]), zero - least(edges[0], edges[1], edges[2]));
        possible = sheet.lanes & at_most(disagreement, load(sheet.doubt));
        sure = sheet.solid & at_most(disagreement + load(sheet.doubt), zero);
        store(edges, weights);
    }

    /// The least and the greatest depth at which a lane may be crossed, and for a sure one the most that its plane's
    /// depth changes over a grain along both axes.
    [[nodiscard]] PICKRAY_INLINE std::array<float, 3> depths(const Sheet& sheet, unsigned lane) const {
        const float first = sheet.depths[0][lane];
        const float second = sheet.depths[1][lane] - first;
        const float third = sheet.depths[2][lane] - first;
        float lowest = std::min(std::min(second, third), 0.0F);
        float highest = std::max(std::max(second, third), 0.0F);
        float error = 0;
        if (sure >> lane & 1) {
            const float scale = 1 / (weights[0][lane] + weights[1][lane] + weights[2][lane]);
            const float depth = weights[1][lane] * scale * second + weights[2][lane] * scale * third;
            error = 4 * sheet.doubt[lane] * std::abs(scale) * (highest - lowest + 2 * sheet.blur[lane]);
            lowest = std::max(lowest, depth - error);
            highest = std::min(highest, depth + error);
        }
        return {first + lowest - sheet.blur[lane], first + highest + sheet.blur[lane], error};
    }
};

/// Member by member: copying a whole one that was just written in pieces stalls the processor.
PICKRAY_INLINE void append(std::vector<Contender>& list, std::uint32_t slot, float nearest, bool sure) {
    Contender& contender = list.emplace_back();
    contender.slot = slot;
    contender.nearest = nearest;
    contender.sure = sure;
}

void find_front(const Sheet* sheets, std::span<const Layer> layers, const Sample& sample,
                std::vector<Contender>& list) {
    float limit = sample.limit;
    for (const Layer& layer : layers) {
        if (layer.nearest > limit) break;
        const Coverage coverage(sheets[layer.sheet], sample);
        for (unsigned lanes = coverage.possible; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            const std::array<float, 3> depths = coverage.depths(sheets[layer.sheet], lane);
            if (depths[0] > limit) continue;
            const bool sure = (coverage.sure >> lane & 1) != 0;
            if (sure) limit = std::min(limit, depths[1]);
            append(list, layer.sheet * width + lane, depths[0], sure);
        }
    }
    for (std::size_t index = list.size(); index-- > 0;) {
        if (list[index].nearest <= limit) continue;
        list[index] = list.back();
        list.pop_back();
    }
}

bool find_screen(const Sheet* sheets, std::span<const Layer> layers, const Sample& sample,
                 std::vector<Contender>& list) {
    for (const Layer& layer : layers) {
        if (layer.nearest > sample.limit) break;
        const Coverage coverage(sheets[layer.sheet], sample);
        const unsigned own = unsigned{layer.sheet == sample.own_slot / width} << sample.own_slot % width;
        for (unsigned lanes = coverage.possible & ~own; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            const std::array<float, 3> depths = coverage.depths(sheets[layer.sheet], lane);
            const bool sure = (coverage.sure >> lane & 1) != 0;
            if (sure && depths[1] + depths[2] * sample.sway < sample.screened) return true;
            if (depths[0] <= sample.limit) append(list, layer.sheet * width + lane, depths[0], sure);
        }
    }
    return false;
}

constexpr RegionKernels region_kernels{gather,     sort_footprints, judge_boxes, judge_packet, flatten,
                                       make_sheet, bound,           find_front,  find_screen};
