// The body of `RasterKernels`, which dispatch/ compiles for each instruction set. No test here is true of NaN.

unsigned project(const TileProjection& projection, const Packet& packet, float xy_error, ScreenTriangles& triangles) {
    std::array<Points, 3> corners;
    F8 size = F8::splat(0);
    Points ws;
    for (std::size_t k = 0; k < 3; ++k) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            corners[k][axis] = load(packet.corners[k][axis]) - F8::splat(packet.corners[0][axis][0]);
        }
        size = max(size, max_norm_of(corners[k]));
        ws[k] = value_of(projection[3], corners[k]);
    }
    const F8 one = F8::splat(1);
    const F8 w_error =
        error_of(projection[3], size) * F8::splat(2); // Twice, for the divisions and the centroid's sums.
    const F8 lowest_w = min_of(ws[0], ws[1], ws[2]) - w_error;
    const std::array<F8, 5> scales{one / ws[0], one / ws[1], one / ws[2], one / (ws[0] + ws[1] + ws[2]),
                                   one / lowest_w};

    Points errors;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        F8 sum = F8::splat(0);
        F8 largest = F8::splat(0);
        for (std::size_t k = 0; k < 3; ++k) {
            const F8 value = value_of(projection[axis], corners[k]);
            const F8 quotient = value * scales[k];
            quotient.store(triangles.corners.corners[k][axis].data());
            largest = max(largest, abs(quotient));
            sum = sum + value;
        }
        (sum * scales[3]).store(triangles.centroid[axis].data());
        errors[axis] = (error_of(projection[axis], size) + largest * w_error) * scales[4];
    }
    errors[2].store(triangles.depth_error.data());
    return less_equal(w_error, lowest_w) & less_equal(errors[0], F8::splat(xy_error)) &
           less_equal(errors[1], F8::splat(xy_error)) & less_equal(errors[2], F8::splat(1e20F));
}

LaneMasks set_up(const ScreenTriangles& triangles, float xy_error, TriangleSetup& setup) {
    const std::array<Points, 3> p{load(triangles.corners.corners[0]), load(triangles.corners.corners[1]),
                                  load(triangles.corners.corners[2])};
    Points across;
    Points down;
    for (std::size_t k = 0; k < 3; ++k) {
        const Points& from = p[(k + 1) % 3];
        const Points& to = p[(k + 2) % 3];
        across[k] = from[1] - to[1];
        down[k] = to[0] - from[0];
        store({across[k], down[k], F8::splat(0) - (across[k] * from[0] + down[k] * from[1])}, setup.edges[k]);
        setup.depths[k] = triangles.corners.corners[k][2];
    }
    setup.depth_error = triangles.depth_error;
    // An edge function is a cross product of two differences within the bounds, each off by twice `xy_error`.
    const F8 error = (max_norm_of(across) + max_norm_of(down) + F8::splat(4 * xy_error)) * F8::splat(5 * xy_error);
    error.store(setup.edge_error.data());
    const Interval area{across[0] * down[1] - down[0] * across[1], error};
    return {area.positive(), area.negative()};
}

FloatBox bound(const ScreenTriangles& triangles, unsigned lanes) {
    PICKRAY_ASSERT(lanes != 0);
    alignas(32) std::array<Lanes, 3> lower;
    alignas(32) std::array<Lanes, 3> upper;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Points p = load(triangles.corners.corners[0][axis], triangles.corners.corners[1][axis],
                              triangles.corners.corners[2][axis]);
        const F8 depth_error = axis == 2 ? load(triangles.depth_error) : F8::splat(0);
        (min_of(p[0], p[1], p[2]) - depth_error).store(lower[axis].data());
        (max_of(p[0], p[1], p[2]) + depth_error).store(upper[axis].data());
    }
    FloatBox box;
    for (unsigned lane = 0; lane < width; ++lane) {
        const unsigned used = lane_or_first(lanes, lane);
        box.grow({baseline::F4::of(lower[0][used], lower[1][used], lower[2][used], 0),
                  baseline::F4::of(upper[0][used], upper[1][used], upper[2][used], 0)});
    }
    return box;
}

/// The triangles of a setup that a sample's ray may cross.
struct Coverage {
    unsigned possible;
    unsigned sure;
    alignas(32) std::array<Lanes, 3> weights;

    PICKRAY_INLINE Coverage(const TriangleSetup& setup, const Sample& sample) {
        Points edges;
        for (std::size_t k = 0; k < 3; ++k) {
            edges[k] = load(setup.edges[k][0]) * F8::splat(sample.x) + load(setup.edges[k][1]) * F8::splat(sample.y) +
                       load(setup.edges[k][2]);
        }
        const F8 zero = F8::splat(0);
        const F8 disagreement = min(max_of(edges[0], edges[1], edges[2]), zero - min_of(edges[0], edges[1], edges[2]));
        possible = setup.lanes & less_equal(disagreement, load(setup.edge_error));
        sure = setup.opaque & less_equal(disagreement + load(setup.edge_error), zero);
        store(edges, weights);
    }

    /// The least and the greatest depth at which a lane may be crossed, and for a sure one the most that its plane's
    /// depth changes over `xy_error` along both axes.
    [[nodiscard]] PICKRAY_INLINE std::array<float, 3> depths(const TriangleSetup& setup, unsigned lane) const {
        const float first = setup.depths[0][lane];
        const float second = setup.depths[1][lane] - first;
        const float third = setup.depths[2][lane] - first;
        float lowest = std::min(std::min(second, third), 0.0F);
        float highest = std::max(std::max(second, third), 0.0F);
        float error = 0;
        if (sure >> lane & 1) {
            const float scale = 1 / (weights[0][lane] + weights[1][lane] + weights[2][lane]);
            const float depth = weights[1][lane] * scale * second + weights[2][lane] * scale * third;
            error = 4 * setup.edge_error[lane] * std::abs(scale) * (highest - lowest + 2 * setup.depth_error[lane]);
            lowest = std::max(lowest, depth - error);
            highest = std::min(highest, depth + error);
        }
        return {first + lowest - setup.depth_error[lane], first + highest + setup.depth_error[lane], error};
    }
};

/// Member by member: copying a whole one that was just written in pieces stalls the processor.
PICKRAY_INLINE void append(std::vector<Fragment>& list, std::uint32_t slot, float nearest, bool sure) {
    Fragment& fragment = list.emplace_back();
    fragment.slot = slot;
    fragment.nearest = nearest;
    fragment.sure = sure;
}

std::uint32_t find_single(const TriangleSetup* setups, std::span<const BinEntry> bin, float x, float y) {
    float limit = float_infinity;
    unsigned setups_met = 0;
    std::uint32_t setup = 0;
    unsigned possible = 0;
    unsigned sure = 0;
    // Which entry is met cannot be predicted, so nothing branches on that.
    for (const BinEntry& entry : bin) {
        if (entry.nearest > limit) break;
        const Coverage coverage(setups[entry.setup], {x, y});
        const unsigned met = (coverage.possible + all_lanes) >> width;
        setups_met += met;
        setup += met * entry.setup;
        possible |= coverage.possible;
        sure |= coverage.sure;
        const std::array<float, 2> limits{float_infinity, setups[entry.setup].farthest};
        limit = std::min(limit, limits[met]);
    }
    if (setups_met != 1 || sure != possible || !std::has_single_bit(sure)) return no_slot;
    return setup * width + static_cast<unsigned>(std::countr_zero(sure));
}

void find_front(const TriangleSetup* setups, std::span<const BinEntry> bin, const Sample& sample,
                std::vector<Fragment>& list) {
    PICKRAY_ASSERT(list.empty());
    float limit = sample.limit;
    for (const BinEntry& entry : bin) {
        if (entry.nearest > limit) break;
        const Coverage coverage(setups[entry.setup], sample);
        for (unsigned lanes = coverage.possible; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            const std::array<float, 3> depths = coverage.depths(setups[entry.setup], lane);
            if (depths[0] > limit) continue;
            const bool sure = (coverage.sure >> lane & 1) != 0;
            if (sure) limit = std::min(limit, depths[1]);
            append(list, entry.setup * width + lane, depths[0], sure);
        }
    }
    for (std::size_t index = list.size(); index-- > 0;) {
        if (list[index].nearest <= limit) continue;
        list[index] = list.back();
        list.pop_back();
    }
}

bool find_occluders(const TriangleSetup* setups, std::span<const BinEntry> bin, const Sample& sample,
                    std::vector<Fragment>& list) {
    for (const BinEntry& entry : bin) {
        if (entry.nearest > sample.limit) break;
        const Coverage coverage(setups[entry.setup], sample);
        const unsigned own = unsigned{entry.setup == sample.own_slot / width} << sample.own_slot % width;
        for (unsigned lanes = coverage.possible & ~own; lanes != 0;) {
            const unsigned lane = take_lane(lanes);
            const std::array<float, 3> depths = coverage.depths(setups[entry.setup], lane);
            const bool sure = (coverage.sure >> lane & 1) != 0;
            if (sure && depths[1] + depths[2] * sample.slope_margin < sample.hidden_before) return true;
            if (depths[0] <= sample.limit) append(list, entry.setup * width + lane, depths[0], sure);
        }
    }
    return false;
}

constexpr RasterKernels raster_kernels{project, set_up, bound, find_single, find_front, find_occluders};
