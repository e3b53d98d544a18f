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

template <std::size_t Count> PICKRAY_INLINE F8 least(const std::array<F8, Count>& values) {
    return Count == 1 ? values[0] : least(values[0], values[Count / 2], values.back());
}

template <std::size_t Count> PICKRAY_INLINE F8 most(const std::array<F8, Count>& values) {
    return Count == 1 ? values[0] : most(values[0], values[Count / 2], values.back());
}

#include "bvh/region_outline.inl"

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

/// The primitives of a packet.
struct Hulls {
    std::array<Points, 3> corners;
    F8 size = F8::all(0);

    explicit PICKRAY_INLINE Hulls(const Packet& packet) {
        for (std::size_t k = 0; k < 3; ++k) {
            corners[k] = load(packet.corners[k]);
            size = max(size, magnitude_of(corners[k]) * F8::all(2));
        }
    }

    [[nodiscard]] static PICKRAY_INLINE Spread over(const Points& values, F8 error) {
        return between(least(values), most(values), error);
    }

    [[nodiscard]] PICKRAY_INLINE Points values(const Form& form) const {
        return {value_of(form, corners[0]), value_of(form, corners[1]), value_of(form, corners[2])};
    }

    [[nodiscard]] PICKRAY_INLINE Spread spread(const Form& form) const {
        return over(values(form), error_of(form, size));
    }

    [[nodiscard]] PICKRAY_INLINE unsigned place(const Lens& lens, Footprints& footprints, Figures<3>& figures) const {
        const Points ws = values(lens.w);
        for (std::size_t k = 0; k < 3; ++k) {
            figures.x[k] = value_of(lens.x, corners[k]) / ws[k];
            figures.y[k] = value_of(lens.y, corners[k]) / ws[k];
        }
        const F8 w_error = error_of(lens.w, size);
        const Spread w = over(ws, w_error);
        const F8 scale = F8::all(1) / (w.center - w.half);
        const Spread x = over(figures.x, F8::all(0));
        const Spread y = over(figures.y, F8::all(0));
        figures.blur_x = (error_of(lens.x, size) + (abs(x.center) + x.half) * w_error) * scale;
        figures.blur_y = (error_of(lens.y, size) + (abs(y.center) + y.half) * w_error) * scale;
        return w.positive() &
               store({x.center, x.half + figures.blur_x}, {y.center, y.half + figures.blur_y}, footprints);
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
PICKRAY_INLINE Standing judge(const Lens& lens, const Bodies& bodies, unsigned lanes, unsigned placed,
                              const Placing& seen) {
    const Sorted clips = sort_by_planes(bodies, lens.clips);
    const Sorted ends = sort_by_planes(bodies, lens.ends);
    const unsigned in = seen.whole.inside & ends.inside;
    unsigned out = seen.whole.outside | ends.outside;
    if (placed != lanes) out |= sort_by_planes(bodies, lens.sides).outside;
    // Most primitives on the outline have a corner on each side of it, which settles both questions.
    return {.present = lanes,
            .touching = (in | (seen.corner.inside & ends.inside)) & clips.inside,
            .missing = lanes & (out | clips.outside),
            .staying = lanes & (in | clips.outside),
            .escaping = lanes & (out | seen.corner.outside) & clips.inside,
            .uncut = lanes & clips.inside & ends.inside,
            .placed = placed};
}

Standing judge_boxes(const Outline& outline, const Lens& lens, const Node& node, Footprints& footprints) {
    const Boxes boxes(node);
    const unsigned lanes = at_most(load(node.sides[0]), load(node.sides[3]));
    const unsigned placed = lanes & boxes.place(lens, footprints);
    return judge(lens, boxes, lanes, placed, {sort_footprints(outline, footprints, placed), {}});
}

Standing judge_packet(const Outline& outline, const Lens& lens, const Packet& packet, unsigned lanes) {
    const Hulls hulls(packet);
    Footprints footprints;
    Figures<3> figures;
    const unsigned placed = lanes & hulls.place(lens, footprints, figures);
    return judge(lens, hulls, lanes, placed, sort_figures(outline, footprints, figures, placed));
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

std::uint32_t find_sole(const Sheet* sheets, std::span<const Layer> layers, float x, float y) {
    float limit = float_infinity;
    unsigned sheets_met = 0;
    std::uint32_t sheet = 0;
    unsigned possible = 0;
    unsigned sure = 0;
    // Which layer is met cannot be predicted, so nothing branches on that.
    for (const Layer& layer : layers) {
        if (layer.nearest > limit) break;
        const Coverage coverage(sheets[layer.sheet], {x, y});
        const unsigned met = (coverage.possible + all_lanes) >> width;
        sheets_met += met;
        sheet += met * layer.sheet;
        possible |= coverage.possible;
        sure |= coverage.sure;
        const std::array<float, 2> limits{float_infinity, sheets[layer.sheet].farthest};
        limit = std::min(limit, limits[met]);
    }
    if (sheets_met != 1 || sure != possible || !std::has_single_bit(sure)) return no_slot;
    return sheet * width + static_cast<unsigned>(std::countr_zero(sure));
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
                                       make_sheet, bound,           find_sole,   find_front,   find_screen};
