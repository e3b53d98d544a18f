// The body of `RasterKernels`, which dispatch/ compiles for each instruction set.

/// The lanes in which x, y and depth of these sizes can be divided by `w`, with room left for their products.
PICKRAY_INLINE unsigned can_divide(const Points& sizes, F8 w) {
    return can_divide(sizes[0] + sizes[1] + sizes[2] * F8::splat(0x1p-20F), w);
}

/// The lanes that are wholly past one of the tile's sides. It needs no division, so it serves for boxes around the eye.
PICKRAY_INLINE unsigned outside_sides(const TileGrid& grid, const TileProjection& projection, const BoxLanes& boxes) {
    const BoundedPlaneF& w = projection[3];
    unsigned outside = 0;
    for (std::size_t side = 0; side < 4; ++side) {
        const BoundedPlaneF& across = projection[side / 2];
        const float half = grid.half_size[side / 2];
        BoundedPlaneF plane{{}, 2 * (across.slope + half * w.slope), 2 * (across.error + half * w.error)};
        for (std::size_t k = 0; k < 4; ++k)
            plane.terms[k] = half * w.terms[k] + (side % 2 == 0 ? across.terms[k] : -across.terms[k]);
        outside |= boxes.interval(plane).negative();
    }
    return outside;
}

void project_boxes(const TileGrid& grid, const TileProjection& projection, std::span<const BoundedPlaneF> cuts,
                   const Node& node, ScreenBoxes& result) {
    const BoxLanes boxes(node);
    const Interval w = boxes.interval(projection[3]);
    const Interval depth = boxes.interval(projection[2]);
    const unsigned projected = can_divide(
        {boxes.interval(projection[0]).size(), boxes.interval(projection[1]).size(), depth.size()}, w.center - w.half);
    const Interval divisor = as_divisor(w, projected);
    const F8 limit = F8::splat(depth_limit);

    const LaneMasks kept = classify_by_planes(boxes, cuts);
    unsigned lanes = boxes.present & ~kept.outside;
    if ((lanes & ~projected) != 0) lanes &= ~outside_sides(grid, projection, boxes);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const Interval range = boxes.quotient(projection[axis], projection[3], divisor);
        // The constant is for a ray that is within rounding of a corner, and so on it.
        const F8 half = select(projected, range.half + F8::splat(0x1p-20F), limit);
        (range.center - half).store(result.lower[axis].data());
        (range.center + half).store(result.upper[axis].data());
        lanes &= less_equal(abs(range.center), half + F8::splat(grid.half_size[axis]));
    }
    const F8 least = depth.center - depth.half;
    const F8 nearest = min(least / (divisor.center - divisor.half), least / (divisor.center + divisor.half));
    select(projected, nearest, F8::splat(-depth_limit)).store(result.nearest.data());
    result.lanes = lanes;
    result.uncut = kept.inside;
}

unsigned project(const TileProjection& projection, const Packet& packet, float xy_error, ScreenTriangles& triangles) {
    std::array<Points, 3> values; // By axis, and then by corner.
    Points ws;
    F8 size = F8::splat(0);
    for (std::size_t k = 0; k < 3; ++k) {
        Points corner;
        for (std::size_t axis = 0; axis < 3; ++axis)
            corner[axis] = load(packet.corners[k][axis]) - F8::splat(packet.corners[0][axis][0]);
        size = max(size, max_norm_of(corner));
        for (std::size_t axis = 0; axis < 3; ++axis) values[axis][k] = value_of(projection[axis], corner);
        ws[k] = value_of(projection[3], corner);
    }
    // Twice, for the divisions and the centroid's sums.
    const F8 w_error = error_of(projection[3], size) * F8::splat(2);
    const F8 lowest_w = min_of(ws) - w_error;
    Points errors;
    Points sizes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        errors[axis] = error_of(projection[axis], size);
        sizes[axis] = max_norm_of(values[axis]) + errors[axis];
    }
    const unsigned lanes = less_equal(w_error, lowest_w) & can_divide(sizes, lowest_w);
    const F8 least = load(lane_gates[lanes ^ all_lanes]);
    const F8 one = F8::splat(1);
    const std::array<F8, 5> scales{one / max(ws[0], least), one / max(ws[1], least), one / max(ws[2], least),
                                   one / max(ws[0] + ws[1] + ws[2], least), one / max(lowest_w, least)};

    for (std::size_t axis = 0; axis < 3; ++axis) {
        F8 largest = F8::splat(0);
        for (std::size_t k = 0; k < 3; ++k) {
            const F8 quotient = values[axis][k] * scales[k];
            quotient.store(triangles.corners.corners[k][axis].data());
            largest = max(largest, abs(quotient));
        }
        ((values[axis][0] + values[axis][1] + values[axis][2]) * scales[3]).store(triangles.centroid[axis].data());
        errors[axis] = (errors[axis] + largest * w_error) * scales[4];
    }
    const F8 position_error = max(errors[0], errors[1]);
    position_error.store(triangles.xy_error.data());
    errors[2].store(triangles.depth_error.data());
    return lanes & less_equal(position_error, F8::splat(xy_error));
}

LaneMasks set_up(const ScreenTriangles& triangles, float xy_error, TriangleSetup& setup) {
    const std::array<Points, 3> p{load(triangles.corners.corners[0]), load(triangles.corners.corners[1]),
                                  load(triangles.corners.corners[2])};
    const F8 corner_error = max(load(triangles.xy_error), F8::splat(least_error_share * xy_error));
    Points across;
    Points down;
    for (std::size_t k = 0; k < 3; ++k) {
        const Points& from = p[(k + 1) % 3];
        const Points& to = p[(k + 2) % 3];
        across[k] = from[1] - to[1];
        down[k] = to[0] - from[0];
        store({across[k], down[k], F8::splat(0) - (across[k] * from[0] + down[k] * from[1])}, setup.edges[k]);
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const F8 margin = corner_error + corner_error;
        (min_of(p[0][axis], p[1][axis], p[2][axis]) - margin).store(setup.bounds.lower[axis].data());
        (max_of(p[0][axis], p[1][axis], p[2][axis]) + margin).store(setup.bounds.upper[axis].data());
    }
    const F8 depth_error = load(triangles.depth_error);
    const F8 nearest = min_of(p[0][2], p[1][2], p[2][2]) - depth_error;
    const F8 farthest = max_of(p[0][2], p[1][2], p[2][2]) + depth_error;
    nearest.store(setup.bounds.nearest.data());
    farthest.store(setup.farthest.data());

    // An edge function is a cross product of two differences within the bounds, each off by twice a corner's error.
    const F8 error =
        (max_norm_of(across) + max_norm_of(down) + F8::splat(4) * corner_error) * F8::splat(5) * corner_error;
    error.store(setup.edge_error.data());
    const F8 area = across[0] * down[1] - down[0] * across[1];
    const F8 per_area = F8::splat(1) / max(abs(area), error);
    const F8 scale = area * per_area * per_area;
    store({p[0][2], (p[1][2] - p[0][2]) * scale, (p[2][2] - p[0][2]) * scale}, setup.plane);
    const F8 share = error * per_area;
    ((share + share * share) * F8::splat(4) * (farthest - nearest) + depth_error).store(setup.plane_error.data());
    const Interval turn{area, error + error};
    return {turn.positive(), turn.negative()};
}

/// One triangle at eight samples, or eight triangles at one.
struct TriangleLanes {
    std::array<Points, 3> edges;
    F8 edge_error;
    Points plane;
    F8 plane_error;
    F8 nearest;
    F8 farthest;

    static PICKRAY_INLINE F8 part(const Lanes& lanes) { return load(lanes); }
    static PICKRAY_INLINE F8 part(const Lanes& lanes, unsigned lane) { return F8::splat(lanes[lane]); }

    template <class... Lane> explicit PICKRAY_INLINE TriangleLanes(const TriangleSetup& setup, Lane... lane) {
        for (std::size_t k = 0; k < 3; ++k) {
            for (std::size_t term = 0; term < 3; ++term) edges[k][term] = part(setup.edges[k][term], lane...);
            plane[k] = part(setup.plane[k], lane...);
        }
        edge_error = part(setup.edge_error, lane...);
        plane_error = part(setup.plane_error, lane...);
        nearest = part(setup.bounds.nearest, lane...);
        farthest = part(setup.farthest, lane...);
    }

    [[nodiscard]] PICKRAY_INLINE F8 edge_at(std::size_t k, F8 x, F8 y) const {
        return edges[k][0] * x + (edges[k][1] * y + edges[k][2]);
    }
};

/// Where rays may cross triangles, and between which depths.
struct Fragments {
    unsigned possible;
    unsigned sure; ///< If the triangle is opaque.
    F8 nearest;
    F8 farthest;

    PICKRAY_INLINE Fragments(const TriangleLanes& triangles, F8 x, F8 y) {
        const Points edges{triangles.edge_at(0, x, y), triangles.edge_at(1, x, y), triangles.edge_at(2, x, y)};
        const F8 zero = F8::splat(0);
        const F8 disagreement = min(max_of(edges), zero - min_of(edges));
        possible = less_equal(disagreement, triangles.edge_error);
        sure = less_equal(disagreement + triangles.edge_error, zero);
        const F8 depth = triangles.plane[0] + (edges[1] * triangles.plane[1] + edges[2] * triangles.plane[2]);
        nearest = max(depth - triangles.plane_error, triangles.nearest);
        farthest = min(depth + triangles.plane_error, triangles.farthest);
    }
};

#include "query/raster/pixel_kernels.inl"

/// The boxes that may hold something in front of one sample.
template <class Places>
PICKRAY_INLINE unsigned boxes_over(const ScreenBoxes& boxes, const Places& samples, unsigned sample) {
    const F8 x = F8::splat(samples.x[sample]);
    const F8 y = F8::splat(samples.y[sample]);
    const F8 gap = max(max(load(boxes.lower[0]) - x, x - load(boxes.upper[0])),
                       max(load(boxes.lower[1]) - y, y - load(boxes.upper[1])));
    return boxes.lanes & less_equal(gap, F8::splat(samples.xy_error)) &
           less_equal(load(boxes.nearest), F8::splat(samples.limit[sample]));
}

LanesBySample find_boxes(const ScreenBoxes& boxes, const Samples& samples, unsigned live) {
    LanesBySample found = 0;
    while (live != 0) {
        const unsigned sample = take_lane(live);
        found |= LanesBySample{boxes_over(boxes, samples, sample)} << width * sample;
    }
    return found;
}

/// For samples with this `error_scale`.
PICKRAY_INLINE TriangleLanes widened(const TriangleSetup& setup, float error_scale) {
    TriangleLanes triangles(setup);
    triangles.edge_error = triangles.edge_error * F8::splat(error_scale);
    triangles.plane_error = triangles.plane_error * F8::splat(error_scale * error_scale);
    return triangles;
}

/// The triangles that may be in front of one sample, at which they have these fragments.
template <class Places>
PICKRAY_INLINE unsigned triangles_over(const TriangleSetup& setup, const Fragments& fragments, const Places& samples,
                                       unsigned sample) {
    return boxes_over(setup.bounds, samples, sample) & fragments.possible &
           less_equal(fragments.nearest, F8::splat(samples.limit[sample]));
}

unsigned find_occluders(const TriangleSetup& setup, const Samples& samples, unsigned live, HidingDepth hiding,
                        LanesBySample& undecided) {
    const TriangleLanes triangles = widened(setup, samples.error_scale);
    const F8 margin = min(triangles.plane_error, F8::splat(0x1p64F)) * F8::splat(hiding.slope_margin);
    unsigned hidden = 0;
    undecided = 0;
    while (live != 0) {
        const unsigned sample = take_lane(live);
        const Fragments fragments(triangles, F8::splat(samples.x[sample]), F8::splat(samples.y[sample]));
        const unsigned possible = triangles_over(setup, fragments, samples, sample);
        const unsigned sure = possible & setup.opaque & fragments.sure &
                              ~less_equal(F8::splat(hiding.before), fragments.farthest + margin);
        hidden |= unsigned{sure != 0} << sample;
        undecided |= LanesBySample{sure != 0 ? 0 : possible} << width * sample;
    }
    return hidden;
}

unsigned find_batch_boxes(const ScreenBoxes& boxes, const BatchedSamples& samples, SampleSet live,
                          LanesOfBatch& found) {
    LanesOfBatch sets{};
    unsigned any = 0;
    while (live != 0) {
        const unsigned sample = take_sample(live);
        const unsigned lanes = boxes_over(boxes, samples, sample);
        sets[sample] = static_cast<std::uint8_t>(lanes);
        any |= lanes;
    }
    found = sets;
    return any;
}

SampleSet find_batch_triangles(const TriangleSetup& setup, const BatchedSamples& samples, SampleSet live,
                               LanesOfBatch& found) {
    const TriangleLanes triangles = widened(setup, samples.error_scale);
    SampleSet any = 0;
    while (live != 0) {
        const unsigned sample = take_sample(live);
        const Fragments fragments(triangles, F8::splat(samples.x[sample]), F8::splat(samples.y[sample]));
        const unsigned lanes = triangles_over(setup, fragments, samples, sample);
        found[sample] = static_cast<std::uint8_t>(lanes);
        any |= SampleSet{lanes != 0} << sample;
    }
    return any;
}

constexpr RasterKernels raster_kernels{project_boxes,       project, set_up,     find_pixels,    may_show,
                                       find_shown,          draw,    find_boxes, find_occluders, find_batch_boxes,
                                       find_batch_triangles};
