// The body of `RayKernels`, which dispatch/ compiles for each instruction set.

/// Walks the top level with a ray, and casts it at each object that it may meet.
class SceneCast : public ScenePrefetcher {
public:
    using Key = float;

    SceneCast(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector)
        : ScenePrefetcher{filter.scene()}, origin_(ray.ray.origin), ray_(ray), filter_(filter),
          collector_(collector), slabs_{slab(0, ray.ray.direction.x), slab(1, ray.ray.direction.y),
                                        slab(2, ray.ray.direction.z)} {}

    ChildMask choose(Ref ref, float* keys) const {
        const DynamicTree::FloatNode& node = scene.tree().float_node(ref);
        const Vec3 origin = origin_ - node.center;
        if (!(max_norm(origin) <= node.range)) return choose_in_double(scene.tree().node(ref), keys);
        const auto [x_entry, x_exit] = slabs_[0].distances(node, origin.x);
        const auto [y_entry, y_exit] = slabs_[1].distances(node, origin.y);
        const auto [z_entry, z_exit] = slabs_[2].distances(node, origin.z);
        const F8 entry = max(max(x_entry, y_entry), max(z_entry, F8::splat(0)));
        const F8 exit = min(min(x_exit, y_exit), min(z_exit, F8::splat(limit_)));
        entry.store(keys);
        return {less_equal(entry, exit), node.children.data()};
    }

    [[nodiscard]] bool visit(Ref leaf) {
        const Object& object = scene.object_at(leaf);
        object.prefetch_for_ray();
        const bool goes_on = cast_if_seen(object, ray_, filter_, collector_);
        limit_ = key_of(collector_.max_distance());
        return goes_on;
    }

    [[nodiscard]] float limit() const { return limit_; }

private:
    struct Slab {
        float reciprocal;
        std::size_t entry_side;
        std::size_t exit_side;

        /// To each child's entry and exit, from `start` on this axis.
        [[nodiscard]] PICKRAY_INLINE std::array<F8, 2> distances(const DynamicTree::FloatNode& node,
                                                                 double start) const {
            const F8 from = F8::splat(static_cast<float>(start));
            return {(F8::load(node.sides[entry_side].data()) - from) * F8::splat(reciprocal),
                    (F8::load(node.sides[exit_side].data()) - from) * F8::splat(reciprocal)};
        }
    };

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
        const Ray& ray = ray_.ray;
        // Covers the ray's share of `RaySpace::margin` and of this test's rounding. Each box holds its object's share.
        const double margin = RaySpace::relative_margin * max_norm(ray.origin);
        std::array<double, width> entries{};
        std::array<double, width> exits{};
        exits.fill(collector_.max_distance());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double reciprocal = 1 / step_of(ray.direction[axis], 1e-100);
            const double entry_origin = ray.origin[axis] + std::copysign(margin, reciprocal);
            const double exit_origin = ray.origin[axis] - std::copysign(margin, reciprocal);
            const Slab& slab = slabs_[axis];
            for (std::size_t lane = 0; lane < width; ++lane) {
                entries[lane] =
                    std::max(entries[lane], (node.sides[slab.entry_side][lane] - entry_origin) * reciprocal);
                exits[lane] = std::min(exits[lane], (node.sides[slab.exit_side][lane] - exit_origin) * reciprocal);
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
    const ShearedRay& ray_;
    const FilterStage& filter_;
    HitCollector& collector_;
    std::array<Slab, 3> slabs_;
    float limit_ = key_of(collector_.max_distance());
};

bool walk_scene(const ShearedRay& ray, const FilterStage& filter, HitCollector& collector) {
    SceneCast visitor(ray, filter, collector);
    return walk(visitor, filter.scene().tree().root());
}

constexpr RayKernels ray_kernels{walk_scene};
