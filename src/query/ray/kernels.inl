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
        unsigned lanes = ~0U;
        F8 growth = F8::splat(0);
        if constexpr (Target::grows) {
            const double at_center = evaluate(this->growth, node.center);
            if (!(std::abs(at_center) + max_norm(this->growth.normal) < 1e15))
                return choose_in_double(this->boxes().node(ref), keys);
            growth = growth_of(node, at_center);
            lanes = less_equal(F8::load(node.sides[0].data()), F8::load(node.sides[3].data()));
        }
        const auto [x_entry, x_exit] = slabs_[0].distances(node, origin.x, growth);
        const auto [y_entry, y_exit] = slabs_[1].distances(node, origin.y, growth);
        const auto [z_entry, z_exit] = slabs_[2].distances(node, origin.z, growth);
        const F8 start = F8::splat(static_cast<float>(std::clamp(this->start(), -1e38, 1e38)));
        const F8 entry = max(max(x_entry, y_entry), max(z_entry, start));
        const F8 exit = min(min(x_exit, y_exit), min(z_exit, F8::splat(limit_)));
        entry.store(keys);
        return {less_equal(entry, exit) & lanes, node.children.data()};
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

        /// To each child's entry and exit, from `start` on this axis.
        [[nodiscard]] PICKRAY_INLINE std::array<F8, 2> distances(const DynamicTree::FloatNode& node, double start,
                                                                 F8 growth) const {
            const F8 from = F8::splat(static_cast<float>(start));
            const F8 entry = (F8::load(node.sides[entry_side].data()) - from) * F8::splat(reciprocal);
            const F8 exit = (F8::load(node.sides[exit_side].data()) - from) * F8::splat(reciprocal);
            if constexpr (Target::grows) {
                const F8 more = growth * F8::splat(std::abs(reciprocal));
                return {entry - more, exit + more};
            } else {
                return {entry, exit};
            }
        }
    };

    /// The boxes' own widening covers the rounding that comes from their size, and `ViewFrame::spread` the rest.
    [[nodiscard]] PICKRAY_INLINE F8 growth_of(const DynamicTree::FloatNode& node, double at_center) const {
        const auto term = [&](std::size_t axis, double slope) {
            return std::pair{node.sides[slope > 0 ? axis + 3 : axis].data(), static_cast<float>(slope)};
        };
        const Vec3 slope = this->growth.normal;
        F8 most = F8::splat(static_cast<float>(at_center));
        for (const auto& [side, factor] : {term(0, slope.x), term(1, slope.y), term(2, slope.z)})
            most = most + F8::load(side) * F8::splat(factor);
        return max(most, F8::splat(0));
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
