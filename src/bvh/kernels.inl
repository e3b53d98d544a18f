// The body of `BvhKernels`, which dispatch/ compiles for each instruction set.

using Points = std::array<F8, 3>;

PICKRAY_INLINE void store(const Points& points, std::array<Lanes, 3>& axes) {
    for (std::size_t axis = 0; axis < 3; ++axis) points[axis].store(axes[axis].data());
}

template <class Index>
PICKRAY_INLINE void gather_as(const Geometry& geometry, std::span<const std::uint32_t> ids, Packet& packet) {
    PICKRAY_ASSERT(!ids.empty() && ids.size() <= width);
    // Corner by corner, so that the addresses stay in registers.
    std::array<std::size_t, width> places;
    for (std::size_t lane = 0; lane < width; ++lane) {
        places[lane] = ids[std::min(lane, ids.size() - 1)] * geometry.primitive_stride;
    }
    const std::array<std::size_t, 3> offsets{0, geometry.second_corner, geometry.third_corner};
    const Geometry view = geometry;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        std::array<const std::byte*, width> points;
        for (std::size_t lane = 0; lane < width; ++lane) {
            points[lane] = view.position(view.vertex_as<Index>(places[lane] + offsets[corner]));
        }
        store(F8::load_points(points.data()), packet.corners[corner]);
    }
}

void gather(const Geometry& geometry, std::span<const std::uint32_t> ids, Packet& packet) {
    if (geometry.index_size == 4) return gather_as<std::uint32_t>(geometry, ids, packet);
    if (geometry.index_size == 2) return gather_as<std::uint16_t>(geometry, ids, packet);
    if (geometry.index_size == 1) return gather_as<std::uint8_t>(geometry, ids, packet);
    gather_as<NoIndices>(geometry, ids, packet);
}

/// Gives the sink a leaf's primitives in `lanes`. It stays out of the walks, which most leaves leave without a call.
PICKRAY_NEVER_INLINE bool offer_lanes(const Tree& tree, Ref leaf, const Packet& packet, unsigned lanes,
                                      PrimitiveSink& sink) {
    const std::size_t first = tree.first_slot(leaf);
    do {
        const unsigned lane = take_lane(lanes);
        const Corners* const vertices = tree.vertices.empty() ? nullptr : &tree.vertices[first + lane];
        if (!sink.take({tree.ids[first + lane], packet.get(lane), vertices})) return false;
    } while (lanes != 0);
    return true;
}

/// Gives the sink those primitives of a leaf that `visitor.test` lets through.
template <class Visitor>
PICKRAY_INLINE bool visit_leaf(const Visitor& visitor, const Tree& tree, Ref leaf, PrimitiveSink& sink) {
    Packet gathered;
    const Packet* packet = &gathered;
    if (tree.packets.empty()) {
        gather(*tree.geometry, tree.ids_of(leaf), gathered);
    } else {
        packet = &tree.packets[leaf_place(leaf)];
        const std::size_t first = tree.first_slot(leaf);
        prefetch(&tree.ids[first]);
        if (!tree.vertices.empty()) {
            prefetch(&tree.vertices[first]);
            prefetch(&tree.vertices[first + leaf_size(leaf) - 1]);
        }
    }
    const unsigned lanes = visitor.test(*packet) & ((1U << leaf_size(leaf)) - 1);
    return lanes == 0 || offer_lanes(tree, leaf, *packet, lanes, sink);
}

class RayVisitor {
public:
    RayVisitor(const FloatRay& ray, PrimitiveSink& sink) : ray_(ray), sink_(sink) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // A direction that is never quite zero keeps infinities and NaN out of the slab test.
            const float step = std::copysign(std::max(std::abs(ray.direction[axis]), 1e-18F), ray.direction[axis]);
            const float margin = std::copysign(ray.margin, step);
            const float scale = 1 / step;
            const std::size_t backwards = (std::bit_cast<std::uint32_t>(step) >> 31) * 3 * sizeof(Lanes);
            slabs_[axis] = {F8::splat(ray.origin[axis] + margin),
                            F8::splat(ray.origin[axis] - margin),
                            F8::splat(scale),
                            F8::splat(scale * FloatRay::distance_margin),
                            axis * sizeof(Lanes) + backwards,
                            (axis + 3) * sizeof(Lanes) - backwards};
        }
    }

    [[nodiscard]] float limit() const { return ray_.limit; }

    unsigned test(const Tree& /*tree*/, const Node& node, float* keys) const {
        const F8 entry =
            max(max(slabs_[0].entry(node), slabs_[1].entry(node)), max(slabs_[2].entry(node), F8::splat(0)));
        const F8 exit =
            min(min(slabs_[0].exit(node), slabs_[1].exit(node)), min(slabs_[2].exit(node), F8::splat(limit())));
        entry.store(keys);
        return less_equal(entry, exit);
    }

    /// The shear of `RaySpace` in float. A triangle is rejected only if two of its edge functions differ in sign by
    /// more than the rounding of its coordinates and the ray's margin could account for.
    [[nodiscard]] PICKRAY_INLINE unsigned test(const Packet& packet) const {
        const Points a = shear(packet.corners[0]);
        const Points b = shear(packet.corners[1]);
        const Points c = shear(packet.corners[2]);
        const F8 u = b[0] * c[1] - b[1] * c[0];
        const F8 v = c[0] * a[1] - c[1] * a[0];
        const F8 w = a[0] * b[1] - a[1] * b[0];
        const F8 farthest = max(max(max(abs(a[0]), abs(a[1])), max(abs(b[0]), abs(b[1]))), max(abs(c[0]), abs(c[1])));
        const F8 nearest = min(min(a[2], b[2]), c[2]);
        const F8 deepest = max(max(max(a[2], b[2]), c[2]), abs(nearest));
        const F8 error =
            F8::splat(2 * ray_.margin) + (farthest + deepest) * F8::splat(8 * static_cast<float>(float_roundoff));
        // The last term is for products too small for a float.
        const F8 edge_error = (farthest + error) * error * F8::splat(5) + F8::splat(1e-36F);
        const F8 disagreement = min(max(max(u, v), w), F8::splat(0) - min(min(u, v), w));
        return less_equal(disagreement, edge_error) & less_equal(nearest - error, F8::splat(limit()));
    }

    [[nodiscard]] bool visit(const Tree& tree, Ref leaf) const { return visit_leaf(*this, tree, leaf, sink_); }

private:
    /// Moving the origin by the margin, one way for each side, widens every box for nothing.
    struct Slab {
        F8 entry_origin;
        F8 exit_origin;
        F8 entry_scale;
        F8 exit_scale;
        std::size_t entry_side; ///< In bytes, which saves a shift for each side of each node.
        std::size_t exit_side;

        static PICKRAY_INLINE F8 side(const Node& node, std::size_t offset) {
            return F8::load(reinterpret_cast<const float*>(reinterpret_cast<const std::byte*>(&node.sides) + offset));
        }

        [[nodiscard]] PICKRAY_INLINE F8 entry(const Node& node) const {
            return (side(node, entry_side) - entry_origin) * entry_scale;
        }
        [[nodiscard]] PICKRAY_INLINE F8 exit(const Node& node) const {
            return (side(node, exit_side) - exit_origin) * exit_scale;
        }
    };

    [[nodiscard]] PICKRAY_INLINE Points shear(const std::array<Lanes, 3>& axes) const {
        const F8 along = (F8::load(axes[z_].data()) - F8::splat(ray_.origin[z_])) * F8::splat(ray_.direction[z_]);
        return {F8::load(axes[x_].data()) - F8::splat(ray_.origin[x_]) - along * F8::splat(ray_.direction[x_]),
                F8::load(axes[y_].data()) - F8::splat(ray_.origin[y_]) - along * F8::splat(ray_.direction[y_]), along};
    }

    std::array<Slab, 3> slabs_;
    const FloatRay& ray_;
    PrimitiveSink& sink_;
    std::size_t z_ = ray_.axis;
    std::size_t x_ = next_axis(z_);
    std::size_t y_ = next_axis(x_);
};

PICKRAY_INLINE F8 largest_coordinate(const Points& p) { return max(max(abs(p[0]), abs(p[1])), abs(p[2])); }

/// A bit for each point on the inner side, with the margin of coordinates as large as `size`.
PICKRAY_INLINE unsigned inside(const BoundedPlaneF& side, const Points& p, F8 size) {
    const std::array<float, 4>& terms = side.terms;
    return less_equal(F8::splat(-(terms[3] + side.error)), p[0] * F8::splat(terms[0]) + p[1] * F8::splat(terms[1]) +
                                                               p[2] * F8::splat(terms[2]) +
                                                               size * F8::splat(side.slope));
}

PICKRAY_INLINE Points load(const Lanes& x, const Lanes& y, const Lanes& z) {
    return {F8::load(x.data()), F8::load(y.data()), F8::load(z.data())};
}

struct VolumeVisitor {
    const ConvexVolume& volume;
    PrimitiveSink& sink;

    static float limit() { return float_infinity; }

    unsigned test(const Tree& /*tree*/, const Node& node, float* keys) const {
        F8::splat(0).store(keys);
        Points lower = load(node.sides[0], node.sides[1], node.sides[2]);
        Points upper = load(node.sides[3], node.sides[4], node.sides[5]);
        unsigned lanes = less_equal(lower[0], upper[0]);
        // An unused lane is infinite, and zero times that would trap.
        for (F8& side : lower) side = min(side, F8::splat(static_cast<float>(volume.extent())));
        for (F8& side : upper) side = max(side, F8::splat(-static_cast<float>(volume.extent())));
        const F8 size = max(largest_coordinate(lower), largest_coordinate(upper));
        for (const BoundedPlaneF& side : volume.sides()) {
            const Points farthest{side.terms[0] > 0 ? upper[0] : lower[0], side.terms[1] > 0 ? upper[1] : lower[1],
                                  side.terms[2] > 0 ? upper[2] : lower[2]};
            lanes &= inside(side, farthest, size);
        }
        return lanes;
    }

    [[nodiscard]] unsigned test(const Packet& packet) const {
        unsigned lanes = ~0U;
        for (const BoundedPlaneF& side : volume.sides()) {
            unsigned any = 0;
            for (const std::array<Lanes, 3>& axes : packet.corners) {
                const Points corner = load(axes[0], axes[1], axes[2]);
                any |= inside(side, corner, largest_coordinate(corner));
            }
            lanes &= any;
        }
        return lanes;
    }

    [[nodiscard]] bool visit(const Tree& tree, Ref leaf) const { return visit_leaf(*this, tree, leaf, sink); }
};

bool walk_ray(const ClusterBvh& bvh, const FloatRay& ray, PrimitiveSink& sink) {
    RayVisitor visitor(ray, sink);
    return ClusterWalk<RayVisitor>(bvh, visitor).run();
}

bool walk_volume(const ClusterBvh& bvh, const ConvexVolume& volume, PrimitiveSink& sink) {
    VolumeVisitor visitor{volume, sink};
    return ClusterWalk<VolumeVisitor>(bvh, visitor).run();
}

void find_outcodes(const Geometry geometry, const ConvexVolume volume, std::uint8_t* outcodes) {
    PICKRAY_ASSERT(geometry.vertex_count > 0);
    const std::size_t last = geometry.vertex_count - 1;
    for (std::size_t first = 0; first <= last; first += width) {
        std::array<const std::byte*, width> addresses;
        if (first + width <= last) {
            const std::byte* const start = geometry.positions + first * geometry.position_stride;
            for (std::size_t lane = 0; lane < width; ++lane) addresses[lane] = start + lane * geometry.position_stride;
        } else {
            for (std::size_t lane = 0; lane < width; ++lane) {
                addresses[lane] = geometry.positions + std::min(first + lane, last) * geometry.position_stride;
            }
        }
        const Points points = F8::load_points(addresses.data());
        std::uint64_t codes = 0;
        const F8 size = largest_coordinate(points);
        for (const BoundedPlaneF& side : volume.sides())
            codes = codes << 1 | lane_bytes[inside(side, points, size) ^ 0xFF];
        std::memcpy(outcodes + first, &codes, sizeof codes);
    }
}

/// Each vertex takes one load, which reaches into the next.
template <class Index>
PICKRAY_INLINE std::optional<FloatBox> packed_bounds_as(const Geometry& geometry, PrimitiveRange range,
                                                        std::uint32_t limit) {
    const std::byte* const indices = geometry.indices + range.begin * geometry.primitive_stride;
    const std::size_t count = (range.end - range.begin) * geometry.primitive_stride / sizeof(Index);
    if (limit == 0 || count % 8 != 0) return std::nullopt;
    const auto highest = static_cast<Index>(std::min<std::uint32_t>(limit - 1, std::numeric_limits<Index>::max()));
    if (any_above(indices, count, highest)) return std::nullopt;

    // The indices of a later run arrive while these are worked on.
    const std::size_t ahead = range.end + 4 * RunTree::run_size < geometry.primitive_count ? 3 * count : 0;
    std::array<FloatBox, 4> boxes;
    for (std::size_t i = 0; i < count; i += 8) {
        prefetch(indices + (i + ahead) * sizeof(Index));
        for (std::size_t k = 0; k < 8; ++k) {
            const std::size_t vertex = read_unaligned<Index>(indices + (i + k) * sizeof(Index));
            boxes[k % 4].grow(read_unaligned<baseline::F4>(geometry.positions + vertex * sizeof(Float3)));
        }
    }
    for (std::size_t k = 1; k < 4; ++k) boxes[0].grow(boxes[k]);
    return boxes[0];
}

std::optional<FloatBox> packed_bounds(const Geometry& geometry, PrimitiveRange range, std::uint32_t limit) {
    if (geometry.index_size == 4) return packed_bounds_as<std::uint32_t>(geometry, range, limit);
    if (geometry.index_size == 2) return packed_bounds_as<std::uint16_t>(geometry, range, limit);
    return packed_bounds_as<std::uint8_t>(geometry, range, limit);
}

bool grow_by_points(const std::byte* points, std::size_t groups, FloatBox& bounds) {
    // Eight points are three loads, in each lane of which the axis is always the same.
    Points lower{F8::splat(float_infinity), F8::splat(float_infinity), F8::splat(float_infinity)};
    Points upper{F8::splat(-float_infinity), F8::splat(-float_infinity), F8::splat(-float_infinity)};
    F8 poison = F8::splat(0);
    constexpr std::size_t ahead = 24;
    for (std::size_t group = 0; group < groups; ++group) {
        const std::byte* const later = points + std::min(group + ahead, groups - 1) * 3 * sizeof(Lanes);
        prefetch(later);
        prefetch(later + 64);
        Points values;
        for (std::size_t i = 0; i < 3; ++i) {
            values[i] = F8::load(reinterpret_cast<const float*>(points + (3 * group + i) * sizeof(Lanes)));
            lower[i] = min(lower[i], values[i]);
            upper[i] = max(upper[i], values[i]);
        }
        poison = poison + (values[0] + values[1] + values[2]) * F8::splat(0);
    }
    std::array<Lanes, 3> least;
    std::array<Lanes, 3> most;
    store(lower, least);
    store(upper, most);
    for (std::size_t offset = 0; offset < sizeof least; offset += sizeof(Float3)) {
        bounds.grow({baseline::F4::load_point(reinterpret_cast<const std::byte*>(&least) + offset),
                     baseline::F4::load_point(reinterpret_cast<const std::byte*>(&most) + offset)});
    }
    return less_equal(poison, poison) == 0xFF;
}

/// Compilers vectorise it.
IndexSpan index_span(std::span<const std::uint32_t> indices) {
    std::uint32_t lowest = ~0U;
    std::uint32_t highest = 0;
    for (const std::uint32_t index : indices) {
        lowest = index < lowest ? index : lowest;
        highest = index > highest ? index : highest;
    }
    return {lowest, highest};
}

constexpr BvhKernels bvh_kernels{walk_ray,      walk_volume,    find_outcodes, gather,
                                 packed_bounds, grow_by_points, index_span};
