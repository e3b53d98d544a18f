#include "query/proximity/candidates.hpp"

#include "bvh/traversal.hpp"

namespace pickray::detail {
namespace {

/// The highest value that a linear function has in each of a node's boxes.
PICKRAY_INLINE F8 highest(const ConvexVolume::Side& side, const Node& node) {
    const auto term = [&](std::size_t axis) {
        return F8::load(node.sides[side[axis] > 0 ? axis + 3 : axis].data()) * F8::splat(side[axis]);
    };
    return term(0) + term(1) + term(2) + F8::splat(side[3]);
}

PICKRAY_INLINE unsigned reaches_into(const ConvexVolume::Side& side, const Node& node) {
    return less_equal(F8::splat(0), highest(side, node));
}

} // namespace

/// Bounds pixel distances from below, in float and in mesh space. Over any set of points, the distance is at least the
/// least x and y over the highest w. A key is the square of that, in a unit of its own.
class DistanceBound {
public:
    DistanceBound(const Projection& screen, const Object& object) {
        const double extent = std::max(object.extent(), 1e-30);
        const std::array<Plane, 3> world{screen.x, screen.y, screen.w};
        std::array<Plane, 3> local;
        Vec3 margins;
        Vec3 sizes;
        for (std::size_t i = 0; i < 3; ++i) {
            const BoundedPlane bounded = BoundedPlane::of(world[i], object.to_world, extent);
            local[i] = bounded.plane;
            const double terms = dot(abs(local[i].normal), {extent, extent, extent}) + std::abs(local[i].offset);
            margins[i] = bounded.error + 8 * float_roundoff * terms;
            sizes[i] = std::max(terms + margins[i], 1e-200);
        }
        // Each is scaled to at most one, so that it neither overflows nor vanishes in float.
        sizes.x = sizes.y = std::max(sizes.x, sizes.y);
        unit_ = sizes.x / sizes.z;

        const auto side = [&](std::size_t i, double sign) {
            const auto to_float = [&](double value) { return static_cast<float>(value / sizes[i]); };
            const Vec3 normal = local[i].normal * sign;
            return ConvexVolume::Side{to_float(normal.x), to_float(normal.y), to_float(normal.z),
                                      to_float(local[i].offset * sign + margins[i])};
        };
        sides_ = {side(0, 1), side(1, 1), side(0, -1), side(1, -1)};
        w_ = side(2, 1);
        for (std::size_t i = 0; i < 4; ++i) {
            side_columns_[i] = F4::of(sides_[0][i], sides_[1][i], sides_[2][i], sides_[3][i]);
            w_columns_[i] = F4::splat(w_[i]);
        }
    }

    /// No key of what is within `pixels` is higher.
    [[nodiscard]] float key_of(double pixels) const {
        const double scaled = (pixels + pixel_epsilon) / unit_;
        return static_cast<float>(std::clamp(scaled * scaled * (1 + 32 * float_roundoff), 1e-20, 1e30));
    }

    [[nodiscard]] PICKRAY_INLINE F8 keys(const Node& node) const {
        const F8 zero = F8::splat(0);
        const F8 x = min(min(highest(sides_[0], node), highest(sides_[2], node)), zero);
        const F8 y = min(min(highest(sides_[1], node), highest(sides_[3], node)), zero);
        const F8 w = max(highest(w_, node), F8::splat(least_w));
        return (x * x + y * y) / (w * w);
    }

    /// Whether the key of `Count` corners together is at most `limit`.
    template <std::size_t Count> [[nodiscard]] PICKRAY_INLINE bool is_within(const Float3* corners, float limit) const {
        F4 sides = F4::splat(-float_infinity);
        F4 w = F4::splat(least_w);
        for (std::size_t corner = 0; corner < Count; ++corner) {
            const Float3& point = corners[corner];
            const auto at = [&point](const std::array<F4, 4>& columns) {
                return columns[0] * F4::splat(point[0]) + columns[1] * F4::splat(point[1]) +
                       columns[2] * F4::splat(point[2]) + columns[3];
            };
            sides = max(sides, at(side_columns_));
            w = max(w, at(w_columns_));
        }
        // Of two opposite sides, at most one is negative.
        const F4 gaps = min(sides, F4::splat(0));
        const std::array<float, 4> squares = lanes_of(gaps * gaps);
        return (squares[0] + squares[1]) + (squares[2] + squares[3]) <= limit * w.first() * w.first();
    }

private:
    static constexpr float least_w = 1e-8F;

    std::array<ConvexVolume::Side, 4> sides_; ///< x, y, -x and -y, each raised by more than its rounding, as is w.
    ConvexVolume::Side w_;
    std::array<F4, 4> side_columns_;
    std::array<F4, 4> w_columns_;
    double unit_; ///< In cursor units.
};

class CandidateBatch::Visitor {
public:
    Visitor(const ProximityQuery& query, const Object& object, CandidateBatch& batch)
        : query_(query), object_(object), batch_(batch), bound_(query.screen, object),
          limit_(bound_.key_of(batch.radius())), drawn_(object.extent()) {}

    [[nodiscard]] ConvexVolume volume() const {
        ConvexVolume near_enough(object_.extent());
        for (const Plane& plane : query_.frustum(batch_.radius())) near_enough.cut(plane, object_.to_world);
        for (const Plane& plane : query_.cutting_planes().subspan(2)) near_enough.cut(plane, object_.to_world);
        return near_enough;
    }

    void run(std::span<const ShadowVolumes::Shadow> shadows) {
        for (const Plane& plane : query_.cutting_planes()) drawn_.cut(plane, object_.to_world);
        const Rect& viewport = query_.screen.viewport;
        const std::array<double, 4> margins{-viewport.lower.x, viewport.upper.x, -viewport.lower.y, viewport.upper.y};
        for (std::size_t i = 0; i < margins.size(); ++i) {
            if (margins[i] < batch_.radius()) drawn_.cut(query_.planes[i], object_.to_world);
        }
        for (const ShadowVolumes::Shadow& shadow : shadows) {
            ConvexVolume exits(object_.extent());
            for (const Plane& side : shadow) exits.cut({-side.normal, -side.offset}, object_.to_world);
            if (exits.sides().size() == shadow.size()) exits_.push_back(exits);
        }
        Traversal().run(*object_.bvh(), *this, Demand::nearest);
    }

    [[nodiscard]] float limit() const { return limit_; }

    unsigned test(const Tree& tree, const Node& node, float* keys) const {
        const F8 squares = bound_.keys(node);
        squares.store(keys);
        unsigned lanes = less_equal(squares, F8::splat(limit_)) &
                         less_equal(F8::load(node.sides[0].data()), F8::load(node.sides[3].data()));
        if (lanes == 0) return 0;
        for (const ConvexVolume::Side& side : drawn_.sides()) lanes &= reaches_into(side, node);
        for (const ConvexVolume& exits : exits_) {
            unsigned lit = 0;
            for (const ConvexVolume::Side& side : exits.sides()) lit |= reaches_into(side, node);
            lanes &= lit;
        }
        for (unsigned wanted = lanes; wanted != 0;) {
            const Ref child = node.children[take_lane(wanted)];
            if ((child & leaf_bit) == 0) {
                prefetch_all(tree.nodes[child]);
            } else if (!tree.is_top()) {
                prefetch(tree.ids.data() + tree.first_slot(child));
            }
        }
        return lanes;
    }

    bool visit(const Tree& tree, Ref leaf) {
        // Reading them all first lets their cache misses overlap.
        for (std::size_t lane = 0; lane < leaf_size(leaf); ++lane) leaf_[lane] = tree.primitive(leaf, lane);
        for (const Primitive& primitive : std::span(leaf_).first(leaf_size(leaf))) {
            if (!is_wanted(primitive.corners.data())) continue;
            batch_.take(object_, primitive);
            limit_ = bound_.key_of(batch_.radius());
        }
        return true;
    }

private:
    [[nodiscard]] PICKRAY_INLINE bool is_wanted(const Float3* corners) const {
        if (are_points_) return bound_.is_within<1>(corners, limit_);
        if (!bound_.is_within<3>(corners, limit_)) return false;
        return batch_.kind_ != HitKind::vertex || std::any_of(corners, corners + 3, [this](const Float3& corner) {
                   return bound_.is_within<1>(&corner, limit_);
               });
    }

    const ProximityQuery& query_;
    const Object& object_;
    CandidateBatch& batch_;
    bool are_points_ = object_.topology() == Topology::points;
    DistanceBound bound_;
    float limit_;
    ConvexVolume drawn_;
    std::vector<ConvexVolume> exits_; ///< Each shadow's sides, turned round: a box that touches none is in it.
    std::array<Primitive, width> leaf_;
};

void CandidateBatch::search(const Object& object, std::span<const ShadowVolumes::Shadow> shadows) {
    if (object.bvh()) return Visitor(query_, object, *this).run(shadows);
    for (std::uint32_t id = 0; id < object.shape->traits.facet_count; ++id) take(object, {id});
}

void CandidateBatch::take(const Object& object, const Primitive& primitive) {
    const Facet facet(query_, object, primitive);
    for (Feature feature{kind_, 0}; feature.index < facet.feature_count(kind_); ++feature.index) {
        const std::optional<Vec3> place = facet.nearest(feature);
        if (!place) continue;
        const double pixels = quantized(length(project(facet.screen(), *place)));
        if (!(pixels > floor_ && pixels <= radius_)) continue;
        found_.push_back({pixels, evaluate(facet.screen().near_plane, *place), &object, primitive, feature, *place});
    }
    if (found_.size() < full_) return;

    const auto last = found_.begin() + static_cast<std::ptrdiff_t>(enough_) - 1;
    std::nth_element(found_.begin(), last, found_.end(),
                     [](const Candidate& a, const Candidate& b) { return a.pixels < b.pixels; });
    radius_ = last->pixels;
    std::erase_if(found_, [this](const Candidate& candidate) { return candidate.pixels > radius_; });
    full_ = 2 * found_.size();
}

std::span<const Candidate> CandidateBatch::in_order() {
    std::sort(found_.begin(), found_.end(), [](const Candidate& a, const Candidate& b) { return a.rank() < b.rank(); });
    return found_;
}

} // namespace pickray::detail
