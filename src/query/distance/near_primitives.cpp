#include "query/distance/near_primitives.hpp"

#include "query/distance/distance_bounds.hpp"
#include "query/filter/broad_phase.hpp"

namespace pickray::detail {
namespace {

class NearVisitor {
public:
    NearVisitor(const ObjectDistance& from, const double& radius, PrimitiveSink& sink)
        : from_(from), bvh_(*from.object().bvh()), bounds_(from.from_point(), bvh_.extent()), radius_(radius),
          sink_(sink), limit_(bounds_.key_of(radius)), guide_(bvh_.bounds().center()) {}

    [[nodiscard]] float limit() const { return limit_; }

    PICKRAY_INLINE unsigned test(const Tree& /*tree*/, const Node& node, float* keys) const {
        const F8 distances = bounds_.keys(node);
        distances.store(keys);
        const unsigned used = less_equal(F8::load(node.sides[0].data()), F8::load(node.sides[3].data()));
        const unsigned lanes = used & less_equal(distances, F8::splat(limit_));
        return from_.planes().empty() ? lanes : not_clipped(node, lanes);
    }

    bool visit(const Tree& tree, Ref leaf) {
        Packet spare;
        const Packet& packet = packet_of(bvh_.kernels(), tree, leaf, spare);
        const F8 distances = bounds_.keys(packet);
        Lanes keys;
        distances.store(keys.data());
        for (unsigned lanes = (1U << leaf_size(leaf)) - 1; (lanes &= less_equal(distances, F8::splat(limit_))) != 0;) {
            unsigned others = lanes;
            unsigned lane = take_lane(others);
            while (others != 0) {
                const unsigned other = take_lane(others);
                lane = keys[other] < keys[lane] ? other : lane;
            }
            lanes ^= 1U << lane;

            const double before = radius_;
            const Primitive primitive{tree.ids_of(leaf)[lane], packet.get(lane)};
            if (!sink_.take(primitive)) return false;
            if (radius_ == before) continue;
            limit_ = bounds_.key_of(radius_);
            guide_ = to_double(primitive.corners[0]);
        }
        return true;
    }

    /// A cube about the ball. One of its sides faces what is nearest so far, and so cuts off most of a distant mesh.
    [[nodiscard]] ConvexVolume volume() const {
        ConvexVolume cube(bvh_.extent());
        const Vec3 x = unit(from_.from_point().point(guide_)).value_or(Vec3{1, 0, 0});
        const Vec3 y = perpendicular(x);
        for (const Vec3 axis : {x, y, cross(x, y)}) {
            for (const Vec3 side : {axis, -axis}) cube.cut({side, radius_}, from_.from_point());
        }
        for (const Plane& plane : from_.planes()) cube.cut(plane, from_.object().to_world);
        return cube;
    }

private:
    [[nodiscard]] unsigned not_clipped(const Node& node, unsigned lanes) const {
        const Affine& to_world = from_.object().to_world;
        const double margin =
            RaySpace::relative_margin * (to_world.max_scale() * bvh_.extent() + max_norm(to_world.offset));
        const auto& sides = node.sides;
        for (unsigned left = lanes; left != 0;) {
            const unsigned lane = take_lane(left);
            const Box box{{sides[0][lane], sides[1][lane], sides[2][lane]},
                          {sides[3][lane], sides[4][lane], sides[5][lane]}};
            if (!may_touch(expanded(to_world.bounds(box), margin), from_.planes())) lanes ^= 1U << lane;
        }
        return lanes;
    }

    const ObjectDistance& from_;
    const ClusterBvh& bvh_;
    DistanceBounds bounds_;
    const double& radius_;
    PrimitiveSink& sink_;
    float limit_;
    Vec3 guide_; ///< In mesh space.
};

} // namespace

bool offer_near_primitives(const ObjectDistance& from, const double& radius, Demand demand, PrimitiveSink& sink) {
    NearVisitor visitor(from, radius, sink);
    return Traversal().run(*from.object().bvh(), visitor, demand);
}

ConvexVolume kept_volume(const ObjectDistance& from) {
    ConvexVolume volume(from.object().bvh()->extent());
    for (const Plane& plane : from.planes()) volume.cut(plane, from.object().to_world);
    return volume;
}

} // namespace pickray::detail
