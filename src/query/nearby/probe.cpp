#include "query/nearby/probe.hpp"

namespace pickray::detail {
namespace {

/// The highest value that a linear function has in each of a node's boxes.
PICKRAY_INLINE F8 highest(const Volume::Side& form, const Node& node) {
    const auto term = [&](std::size_t axis) {
        return F8::load(node.sides[form[axis] > 0 ? axis + 3 : axis].data()) * F8::all(form[axis]);
    };
    return term(0) + term(1) + term(2) + F8::all(form[3]);
}

PICKRAY_INLINE unsigned reaches_into(const Volume::Side& side, const Node& node) {
    return at_most(F8::all(0), highest(side, node));
}

/// Bounds pixel distances from below, in float and in mesh space. Over any set of points, the distance is at least the
/// least x and y over the highest w. A key is the square of that, in a unit of its own.
class DistanceBound {
public:
    DistanceBound(const Screen& screen, const Object& object) {
        const double reach = std::max(object.reach(), 1e-30);
        const Vec3 reaches{reach, reach, reach};
        const Vec3 world_reaches = object.to_world.spread(reaches) + abs(object.to_world.offset);
        const std::array<Plane, 3> world{screen.x, screen.y, screen.w};
        std::array<Plane, 3> local;
        Vec3 pads;
        Vec3 sizes;
        for (std::size_t i = 0; i < 3; ++i) {
            local[i] = pull_back(world[i], object.to_world);
            const double terms = dot(abs(local[i].normal), reaches) + std::abs(local[i].offset);
            pads[i] = 32 * double_roundoff * (dot(abs(world[i].normal), world_reaches) + std::abs(world[i].offset)) +
                      8 * float_roundoff * terms;
            sizes[i] = std::max(terms + pads[i], 1e-200);
        }
        // Each is scaled to at most one, so that it neither overflows nor vanishes in float.
        sizes.x = sizes.y = std::max(sizes.x, sizes.y);
        unit_ = sizes.x / sizes.z;

        const auto side = [&](std::size_t i, double sign) {
            const auto narrow = [&](double value) { return static_cast<float>(value / sizes[i]); };
            const Vec3 normal = local[i].normal * sign;
            return Volume::Side{narrow(normal.x), narrow(normal.y), narrow(normal.z),
                                narrow(local[i].offset * sign + pads[i])};
        };
        sides_ = {side(0, 1), side(1, 1), side(0, -1), side(1, -1)};
        w_ = side(2, 1);
        for (std::size_t i = 0; i < 4; ++i) {
            side_columns_[i] = F4::of(sides_[0][i], sides_[1][i], sides_[2][i], sides_[3][i]);
            w_columns_[i] = F4::all(w_[i]);
        }
    }

    /// No key of what is within `pixels` is higher.
    [[nodiscard]] float key_of(double pixels) const {
        const double scaled = (pixels + level_margin) / unit_;
        return static_cast<float>(std::clamp(scaled * scaled * (1 + 32 * float_roundoff), 1e-20, 1e30));
    }

    [[nodiscard]] PICKRAY_INLINE F8 keys(const Node& node) const {
        const F8 zero = F8::all(0);
        const F8 x = min(min(highest(sides_[0], node), highest(sides_[2], node)), zero);
        const F8 y = min(min(highest(sides_[1], node), highest(sides_[3], node)), zero);
        const F8 w = max(highest(w_, node), F8::all(least_w));
        return (x * x + y * y) / (w * w);
    }

    /// Whether the key of `Count` corners together is at most `limit`.
    template <std::size_t Count> [[nodiscard]] PICKRAY_INLINE bool is_within(const Float3* corners, float limit) const {
        F4 sides = F4::all(-float_infinity);
        F4 w = F4::all(least_w);
        for (std::size_t corner = 0; corner < Count; ++corner) {
            const Float3& point = corners[corner];
            const auto at = [&point](const std::array<F4, 4>& columns) {
                return columns[0] * F4::all(point[0]) + columns[1] * F4::all(point[1]) +
                       columns[2] * F4::all(point[2]) + columns[3];
            };
            sides = max(sides, at(side_columns_));
            w = max(w, at(w_columns_));
        }
        // Of two opposite sides, at most one is negative.
        const F4 gaps = min(sides, F4::all(0));
        const std::array<float, 4> squares = lanes_of(gaps * gaps);
        return (squares[0] + squares[1]) + (squares[2] + squares[3]) <= limit * w.first() * w.first();
    }

private:
    static constexpr float least_w = 1e-8F;

    std::array<Volume::Side, 4> sides_; ///< x, y, -x and -y, each raised by more than its rounding, as is w.
    Volume::Side w_;
    std::array<F4, 4> side_columns_;
    std::array<F4, 4> w_columns_;
    double unit_; ///< In cursor units.
};

class Probe final : public Sink {
public:
    Probe(const Vicinity& vicinity, const Object& object, NearSink& sink)
        : vicinity_(vicinity), object_(object), sink_(sink), bound_(vicinity.screen, object),
          limit_(bound_.key_of(sink.reach())), drawn_(object.reach()) {}

    void scan(const Geometry& buffers) {
        // A few primitives from all over the mesh bring a long reach down before the volume is chosen.
        constexpr std::uint32_t samples = 1024;
        const std::uint32_t stride = buffers.primitive_count / samples + 1;
        for (std::uint32_t id = 0; id < buffers.primitive_count; id += stride) take(buffers.primitive(id));
        for (const Plane& plane : vicinity_.frustum(sink_.reach())) drawn_.cut(plane, object_.to_world);
        for (const Plane& plane : vicinity_.cutters().subspan(2)) drawn_.cut(plane, object_.to_world);
        object_.mesh->kernels().scan_volume(buffers, drawn_, *this);
    }

    void walk(std::span<const Shadows::Shadow> shadows) {
        for (const Plane& plane : vicinity_.cutters()) drawn_.cut(plane, object_.to_world);
        const Rect& viewport = vicinity_.screen.viewport;
        const std::array<double, 4> margins{-viewport.lower.x, viewport.upper.x, -viewport.lower.y, viewport.upper.y};
        for (std::size_t i = 0; i < margins.size(); ++i) {
            if (margins[i] < sink_.reach()) drawn_.cut(vicinity_.planes[i], object_.to_world);
        }
        for (const Shadows::Shadow& shadow : shadows) {
            Volume exits(object_.reach());
            for (const Plane& side : shadow) exits.cut({-side.normal, -side.offset}, object_.to_world);
            if (exits.sides().size() == shadow.size()) exits_.push_back(exits);
        }
        ForestWalk<Probe>(object_.forest(), *this).run();
    }

    bool take(const Primitive& primitive) override {
        if (!is_wanted(primitive.corners.data())) return true;
        sink_.take(object_, primitive);
        limit_ = bound_.key_of(sink_.reach());
        return true;
    }

    [[nodiscard]] float limit() const { return limit_; }

    unsigned test(const Tree& tree, const Node& node, float* keys) const {
        const F8 squares = bound_.keys(node);
        squares.store(keys);
        unsigned lanes =
            at_most(squares, F8::all(limit_)) & at_most(F8::load(node.sides[0].data()), F8::load(node.sides[3].data()));
        if (lanes == 0) return 0;
        for (const Volume::Side& side : drawn_.sides()) lanes &= reaches_into(side, node);
        for (const Volume& exits : exits_) {
            unsigned lit = 0;
            for (const Volume::Side& side : exits.sides()) lit |= reaches_into(side, node);
            lanes &= lit;
        }
        for (unsigned wanted = lanes; wanted != 0;) {
            const Ref child = node.children[take_lane(wanted)];
            if ((child & leaf_bit) == 0) {
                prefetch_all(tree.nodes[child]);
            } else if (!tree.ids.empty()) {
                prefetch(tree.ids.data() + tree.first_slot(child));
            }
        }
        return lanes;
    }

    bool visit(const Tree& tree, Ref leaf) {
        const std::span<const std::uint32_t> ids = tree.ids_of(leaf);
        const Geometry& geometry = object_.forest().geometry();
        // Reading them all first lets their cache misses overlap.
        for (std::size_t i = 0; i < ids.size(); ++i) {
            leaf_[i] = tree.packets.empty() ? geometry.primitive(ids[i])
                                            : Primitive{ids[i], tree.packets[leaf_place(leaf)].get(i)};
        }
        for (const Primitive& primitive : std::span(leaf_).first(ids.size())) take(primitive);
        return true;
    }

private:
    [[nodiscard]] PICKRAY_INLINE bool is_wanted(const Float3* corners) const {
        if (are_points_) return bound_.is_within<1>(corners, limit_);
        if (!bound_.is_within<3>(corners, limit_)) return false;
        return !sink_.wants_corners() || std::any_of(corners, corners + 3, [this](const Float3& corner) {
            return bound_.is_within<1>(&corner, limit_);
        });
    }

    const Vicinity& vicinity_;
    const Object& object_;
    NearSink& sink_;
    bool are_points_ = object_.topology() == Topology::points;
    DistanceBound bound_;
    float limit_;
    Volume drawn_;
    std::vector<Volume> exits_; ///< For each shadow, its sides turned round: a box that touches none is inside it.
    std::array<Primitive, width> leaf_;
};

} // namespace

void walk_near(const Vicinity& vicinity, const Object& object, std::span<const Shadows::Shadow> shadows,
               NearSink& sink) {
    Probe(vicinity, object, sink).walk(shadows);
}

void scan_near(const Vicinity& vicinity, const Object& object, const Geometry& buffers, NearSink& sink) {
    Probe(vicinity, object, sink).scan(buffers);
}

} // namespace pickray::detail
