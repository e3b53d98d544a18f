// The body of `RayKernels`, which dispatch/ compiles for each instruction set.

/// Walks a tree of objects with a ray.
template <class Target> class SceneCast : public Target {
public:
    using Key = float;

    explicit SceneCast(const Target& target)
        : Target(target), origin_(target.ray.ray.origin), slabs_{slab(0, target.ray.ray.direction.x),
                                                                 slab(1, target.ray.ray.direction.y),
                                                                 slab(2, target.ray.ray.direction.z)} {}

    ChildMask choose(Ref ref, float* keys) const {
        const DynamicTree::FloatNode& node = this->boxes().float_node(ref);
        const Vec3 origin = origin_ - node.center;
        if (!(max_norm(origin) <= node.range)) return choose_in_double(this->boxes().node(ref), keys);
        if constexpr (Target::grows) {
            const double at_center = evaluate(this->growth, node.center);
            if (!(std::abs(at_center) + max_norm(this->growth.normal) < 1e15))
                return choose_in_double(this->boxes().node(ref), keys);
            F8 radii = growth_of(node, at_center);
            return {cross_slabs(node, origin, radii, keys) & pass_near(node, origin, radii), node.children.data()};
        } else {
            return {cross_slabs(node, origin, F8::splat(0), keys), node.children.data()};
        }
    }

    [[nodiscard]] bool visit(Ref leaf) {
        const bool goes_on = this->take(leaf);
        limit_ = key_of(this->reach());
        return goes_on;
    }

    [[nodiscard]] float limit() const { return limit_; }

private:
    struct Slab {
        float reciprocal;
        std::size_t entry_side;
        std::size_t exit_side;
    };

    // GCC keeps a `const F8` in memory, so none is declared so.

    /// The children whose boxes the ray meets, once they are grown by `radii`.
    PICKRAY_INLINE unsigned cross_slabs(const DynamicTree::FloatNode& node, Vec3 origin, F8 radii, float* keys) const {
        F8 start = F8::splat(static_cast<float>(std::clamp(this->start(), -1e38, 1e38)));
        F8 entry = max(max(reach_side<true>(node, 0, origin.x, radii), reach_side<true>(node, 1, origin.y, radii)),
                       max(reach_side<true>(node, 2, origin.z, radii), start));
        F8 exit = min(min(reach_side<false>(node, 0, origin.x, radii), reach_side<false>(node, 1, origin.y, radii)),
                      min(reach_side<false>(node, 2, origin.z, radii), F8::splat(limit_)));
        entry.store(keys);
        return less_equal(entry, exit);
    }

    /// The distance to each child's entry or exit, from `from` on this axis.
    template <bool Entry>
    [[nodiscard]] PICKRAY_INLINE F8 reach_side(const DynamicTree::FloatNode& node, std::size_t axis, double from,
                                               [[maybe_unused]] F8 radii) const {
        const Slab& slab = slabs_[axis];
        F8 distance = (F8::load(node.sides[Entry ? slab.entry_side : slab.exit_side].data()) -
                       F8::splat(static_cast<float>(from))) *
                      F8::splat(slab.reciprocal);
        if constexpr (Target::grows)
            distance = distance + radii * F8::splat(Entry ? -std::abs(slab.reciprocal) : std::abs(slab.reciprocal));
        return distance;
    }

    /// The boxes' own widening covers the rounding that comes from their size, and `ViewFrame::spread` the rest.
    [[nodiscard]] PICKRAY_INLINE F8 growth_of(const DynamicTree::FloatNode& node, double at_center) const {
        F8 most = F8::splat(static_cast<float>(at_center));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double slope = on_axis(this->growth.normal, axis);
            most =
                most + F8::load(node.sides[slope > 0 ? axis + 3 : axis].data()) * F8::splat(static_cast<float>(slope));
        }
        return max(most, F8::splat(0));
    }

    /// The children in use whose bounding balls the ray's line meets. About an icon, that is half of the grown box.
    [[nodiscard]] PICKRAY_INLINE unsigned pass_near(const DynamicTree::FloatNode& node, Vec3 origin, F8 radii) const {
        std::array<F8, 3> to_center;
        std::array<F8, 3> along;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            F8 lower = F8::load(node.sides[axis].data());
            F8 half_size = (F8::load(node.sides[axis + 3].data()) - lower) * F8::splat(0.5F);
            to_center[axis] = (lower + half_size) - F8::splat(static_cast<float>(on_axis(origin, axis)));
            along[axis] = F8::splat(static_cast<float>(on_axis(this->ray.ray.direction, axis)));
            radii = radii + half_size;
        }
        F8 x = to_center[1] * along[2] - to_center[2] * along[1];
        F8 y = to_center[2] * along[0] - to_center[0] * along[2];
        F8 z = to_center[0] * along[1] - to_center[1] * along[0];
        // An unused lane's centre is not a number.
        return less_equal(x * x + y * y + z * z, radii * radii);
    }

    /// A direction that is never quite zero keeps NaN out of the slab test.
    static double step_of(double along, double least) { return std::copysign(std::max(std::abs(along), least), along); }

    static Slab slab(std::size_t axis, double along) {
        const std::size_t backwards = std::signbit(along) ? 3 : 0;
        return {static_cast<float>(1 / step_of(along, 1e-18)), axis + backwards, axis + 3 - backwards};
    }

    /// Rounding keeps the order of distances, or makes them equal, so no key passes the limit wrongly.
    static float key_of(double distance) { return static_cast<float>(std::clamp(distance, -1.0, 1e38)); }

    /// For a node that is too small for its distance, or too large or small for a float.
    PICKRAY_NEVER_INLINE ChildMask choose_in_double(const DynamicTree::Node& node, float* keys) const {
        const Ray& line = this->ray.ray;
        // Covers the ray's share of `RaySpace::margin` and of this test's rounding. Each box holds its object's share.
        const double margin = RaySpace::relative_margin * max_norm(line.origin);
        std::array<double, width> growths{};
        if constexpr (Target::grows) {
            for (std::uint32_t lane = 0; lane < node.count; ++lane)
                growths[lane] = growth_in(this->growth, node.box(lane));
        }
        std::array<double, width> entries{};
        std::array<double, width> exits{};
        entries.fill(this->start());
        exits.fill(this->reach());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double reciprocal = 1 / step_of(line.direction[axis], 1e-100);
            const double entry_origin = line.origin[axis] + std::copysign(margin, reciprocal);
            const double exit_origin = line.origin[axis] - std::copysign(margin, reciprocal);
            const Slab& slab = slabs_[axis];
            for (std::size_t lane = 0; lane < width; ++lane) {
                double entry = (node.sides[slab.entry_side][lane] - entry_origin) * reciprocal;
                double exit = (node.sides[slab.exit_side][lane] - exit_origin) * reciprocal;
                if constexpr (Target::grows) {
                    entry -= growths[lane] * std::abs(reciprocal);
                    exit += growths[lane] * std::abs(reciprocal);
                }
                entries[lane] = std::max(entries[lane], entry);
                exits[lane] = std::min(exits[lane], exit);
            }
        }
        unsigned lanes = 0;
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            keys[lane] = key_of(entries[lane]);
            lanes |= unsigned{entries[lane] <= exits[lane]} << lane;
        }
        return {lanes, node.children.data()};
    }

    Vec3 origin_;
    std::array<Slab, 3> slabs_;
    float limit_ = key_of(this->reach());
};

bool walk_scene(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector) {
    SceneCast<PlainTarget> visitor({ray, filter, collector});
    return walk(visitor, visitor.boxes().root());
}

bool walk_grown(const GrownTarget& target) {
    SceneCast<GrownTarget> visitor(target);
    return walk(visitor, visitor.boxes().root());
}

constexpr RayKernels ray_kernels{walk_scene, walk_grown};
