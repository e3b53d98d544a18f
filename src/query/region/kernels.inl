// The body of `RegionKernels`, compiled for each instruction set. No lane, used or not, ever becomes NaN.

constexpr unsigned all_lanes = (1U << width) - 1;

PICKRAY_INLINE F8 load(const Lanes& lanes) { return F8::load(lanes.data()); }
PICKRAY_INLINE Points load(const std::array<Lanes, 3>& axes) { return load(axes[0], axes[1], axes[2]); }
PICKRAY_INLINE F8 min_of(F8 a, F8 b, F8 c) { return min(min(a, b), c); }
PICKRAY_INLINE F8 max_of(F8 a, F8 b, F8 c) { return max(max(a, b), c); }
PICKRAY_INLINE F8 max_norm_of(const Points& p) { return max_of(abs(p[0]), abs(p[1]), abs(p[2])); }

PICKRAY_INLINE F8 select(unsigned lanes, F8 chosen, F8 others) {
    const F8 gate = load(lane_gates[lanes]);
    return max(min(chosen, gate), min(others, F8::splat(0) - gate));
}

PICKRAY_INLINE F8 value_of(const BoundedPlaneF& plane, const Points& p) {
    return p[0] * F8::splat(plane.terms[0]) + p[1] * F8::splat(plane.terms[1]) +
           (p[2] * F8::splat(plane.terms[2]) + F8::splat(plane.terms[3]));
}

PICKRAY_INLINE F8 error_of(const BoundedPlaneF& plane, F8 size) {
    return size * F8::splat(plane.slope) + F8::splat(plane.error);
}

/// Values that are within `half` of `center`.
struct Interval {
    F8 center;
    F8 half;

    [[nodiscard]] PICKRAY_INLINE F8 size() const { return abs(center) + half; }
    [[nodiscard]] PICKRAY_INLINE unsigned positive() const { return less_equal(half, center); }
    [[nodiscard]] PICKRAY_INLINE unsigned negative() const { return less_equal(center + half, F8::splat(0)); }
};

/// The lanes in which x and y whose sizes sum to `size` can be divided by `w`, with room left for their products.
PICKRAY_INLINE unsigned can_divide(F8 size, F8 w) {
    return less_equal(size * F8::splat(0x1p-40F) + F8::splat(1e-30F), w);
}

/// Outside `lanes`, every quotient by it is zero.
PICKRAY_INLINE Interval as_divisor(const Interval& w, unsigned lanes) {
    return {max(w.center, load(lane_gates[lanes ^ all_lanes])), w.half};
}

PICKRAY_INLINE Interval between(F8 lowest, F8 highest, F8 error) {
    return {(highest + lowest) * F8::splat(0.5F), (highest - lowest) * F8::splat(0.5F) + error};
}

template <std::size_t Count> PICKRAY_INLINE F8 min_of(const std::array<F8, Count>& values) {
    return Count == 1 ? values[0] : min_of(values[0], values[Count / 2], values.back());
}

template <std::size_t Count> PICKRAY_INLINE F8 max_of(const std::array<F8, Count>& values) {
    return Count == 1 ? values[0] : max_of(values[0], values[Count / 2], values.back());
}

#include "query/region/outline_kernels.inl"

/// Gives the lanes that are of a size to be classified.
PICKRAY_INLINE unsigned store(const Interval& x, const Interval& y, ScreenRects& rects) {
    x.center.store(rects.center[0].data());
    y.center.store(rects.center[1].data());
    x.half.store(rects.half[0].data());
    y.half.store(rects.half[1].data());
    return less_equal(abs(x.center) + abs(y.center) + x.half + y.half, F8::splat(1e18F));
}

struct BoxLanes {
    Points center;
    Points half;
    F8 size;
    unsigned present;

    explicit PICKRAY_INLINE BoxLanes(const Node& node) : present(less_equal(load(node.sides[0]), load(node.sides[3]))) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // An unused lane's empty box becomes a point.
            const F8 lower = min(load(node.sides[axis]), max(load(node.sides[axis + 3]), F8::splat(0)));
            const Interval range = between(lower, max(load(node.sides[axis + 3]), lower), F8::splat(0));
            center[axis] = range.center;
            half[axis] = range.half;
        }
        // Twice, for the rounding of the centres and halves themselves.
        size = (max_norm_of(center) + max_of(half[0], half[1], half[2])) * F8::splat(2);
    }

    [[nodiscard]] PICKRAY_INLINE Interval interval(const BoundedPlaneF& plane) const {
        return {value_of(plane, center), half[0] * abs(F8::splat(plane.terms[0])) +
                                             half[1] * abs(F8::splat(plane.terms[1])) +
                                             half[2] * abs(F8::splat(plane.terms[2])) + error_of(plane, size)};
    }

    /// With u the quotient at the centre, form - u w is linear and zero there, so its bounds are tight.
    [[nodiscard]] PICKRAY_INLINE Interval quotient(const BoundedPlaneF& plane, const BoundedPlaneF& w_plane,
                                                   const Interval& w) const {
        const F8 u = value_of(plane, center) / w.center;
        F8 radius = error_of(plane, size) + abs(u) * error_of(w_plane, size);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            radius = radius + half[axis] * abs(F8::splat(plane.terms[axis]) - u * F8::splat(w_plane.terms[axis]));
        }
        return {u, radius / (w.center - w.half)};
    }

    [[nodiscard]] PICKRAY_INLINE unsigned place(const LocalFrustum& frustum, ScreenRects& rects) const {
        const Interval w = interval(frustum.w);
        const unsigned lanes = can_divide(interval(frustum.x).size() + interval(frustum.y).size(), w.center - w.half);
        const Interval divisor = as_divisor(w, lanes);
        return lanes & store(quotient(frustum.x, frustum.w, divisor), quotient(frustum.y, frustum.w, divisor), rects);
    }
};

/// The primitives of a packet.
struct PrimitiveLanes {
    std::array<Points, 3> corners;
    F8 size = F8::splat(0);

    explicit PICKRAY_INLINE PrimitiveLanes(const Packet& packet) {
        for (std::size_t k = 0; k < 3; ++k) {
            corners[k] = load(packet.corners[k]);
            size = max(size, max_norm_of(corners[k]) * F8::splat(2));
        }
    }

    [[nodiscard]] static PICKRAY_INLINE Interval over(const Points& values, F8 error) {
        return between(min_of(values), max_of(values), error);
    }

    [[nodiscard]] PICKRAY_INLINE Points values(const BoundedPlaneF& plane) const {
        return {value_of(plane, corners[0]), value_of(plane, corners[1]), value_of(plane, corners[2])};
    }

    [[nodiscard]] PICKRAY_INLINE Interval interval(const BoundedPlaneF& plane) const {
        return over(values(plane), error_of(plane, size));
    }

    [[nodiscard]] PICKRAY_INLINE unsigned place(const LocalFrustum& frustum, ScreenRects& rects,
                                                ScreenCorners<3>& polygons) const {
        const Points ws = values(frustum.w);
        const Points xs = values(frustum.x);
        const Points ys = values(frustum.y);
        const F8 w_error = error_of(frustum.w, size);
        const F8 lowest_w = min_of(ws) - w_error;
        const unsigned lanes = can_divide(
            max_norm_of(xs) + max_norm_of(ys) + error_of(frustum.x, size) + error_of(frustum.y, size), lowest_w);
        const F8 least = load(lane_gates[lanes ^ all_lanes]);
        for (std::size_t k = 0; k < 3; ++k) {
            polygons.x[k] = xs[k] / max(ws[k], least);
            polygons.y[k] = ys[k] / max(ws[k], least);
        }
        const F8 scale = F8::splat(1) / max(lowest_w, least);
        const Interval x = over(polygons.x, F8::splat(0));
        const Interval y = over(polygons.y, F8::splat(0));
        polygons.error_x = (error_of(frustum.x, size) + (abs(x.center) + x.half) * w_error) * scale;
        polygons.error_y = (error_of(frustum.y, size) + (abs(y.center) + y.half) * w_error) * scale;
        return lanes & store({x.center, x.half + polygons.error_x}, {y.center, y.half + polygons.error_y}, rects);
    }
};

template <class Bodies>
PICKRAY_INLINE LaneMasks classify_by_planes(const Bodies& bodies, std::span<const BoundedPlaneF> planes) {
    LaneMasks masks{all_lanes, 0};
    for (const BoundedPlaneF& plane : planes) {
        const Interval values = bodies.interval(plane);
        masks.inside &= values.positive();
        masks.outside |= values.negative();
    }
    return masks;
}

template <class Bodies>
PICKRAY_INLINE Containment combine(const LocalFrustum& frustum, const Bodies& bodies, unsigned lanes,
                                   unsigned projected, const CornerMasks& seen) {
    const LaneMasks clips = classify_by_planes(bodies, frustum.clips);
    const LaneMasks ends = classify_by_planes(bodies, frustum.ends);
    const unsigned in = seen.whole.inside & ends.inside;
    unsigned out = seen.whole.outside | ends.outside;
    if (projected != lanes) out |= classify_by_planes(bodies, frustum.sides).outside;
    // Most primitives on the outline have a corner on each side of it, which settles both questions.
    return {.present = lanes,
            .touching = (in | (seen.corner.inside & ends.inside)) & clips.inside,
            .disjoint = lanes & (out | clips.outside),
            .contained = lanes & (in | clips.outside),
            .escaping = lanes & (out | seen.corner.outside) & clips.inside,
            .uncut = lanes & clips.inside & ends.inside,
            .projected = projected};
}

Containment classify_boxes(const RegionAreaF& outline, const LocalFrustum& frustum, const Node& node,
                           ScreenRects& rects) {
    const BoxLanes boxes(node);
    const unsigned lanes = boxes.present;
    const unsigned projected = lanes & boxes.place(frustum, rects);
    return combine(frustum, boxes, lanes, projected, {classify_rects(outline, rects, projected), {}});
}

Containment classify_packet(const RegionAreaF& outline, const LocalFrustum& frustum, const Packet& packet,
                            unsigned lanes) {
    const PrimitiveLanes primitives(packet);
    ScreenRects rects;
    ScreenCorners<3> polygons;
    const unsigned projected = lanes & primitives.place(frustum, rects, polygons);
    return combine(frustum, primitives, lanes, projected, classify_corners(outline, rects, polygons, projected));
}

constexpr RegionKernels region_kernels{classify_rects, classify_boxes, classify_packet};
