#include "query/ray/strokes.hpp"

#include "bvh/traversal.hpp"
#include "math/polygon.hpp"
#include "shapes/node_boxes.hpp"

namespace pickray::detail {
namespace {

/// Walks an object's tree front to back, so that a dense cloud costs little more than its front.
class StrokeCast {
public:
    StrokeCast(const StrokeTest& test, const Object& object, DepthCollector& collector)
        : test_(test), object_(object), collector_(collector), volume_(test.volume()) {
        const Plane floor = test.distance_floor();
        const LocalPlane nearness({-floor.normal, -floor.offset}, object);
        unit_ = nearness.size();
        nearness_ = nearness.in_float();
        update_limit();
    }

    [[nodiscard]] ConvexVolume volume() const { return volume_; }
    [[nodiscard]] float limit() const { return limit_; }

    unsigned test(const Tree& /*tree*/, const Node& node, float* keys) const {
        const NodeBoxes boxes(node, static_cast<float>(object_.extent()));
        const F8 least = max(F8::splat(0) - boxes.highest(nearness_), F8::splat(0));
        least.store(keys);
        unsigned lanes = boxes.lanes & less_equal(least, F8::splat(limit_));
        for (const BoundedPlaneF& side : volume_.sides()) lanes &= boxes.reach_into(side);
        return lanes;
    }

    bool visit(const Tree& tree, Ref leaf) {
        for (std::size_t lane = 0; lane < leaf_size(leaf); ++lane) {
            const std::optional<Hit> hit = test_.hit(tree.primitive(leaf, lane));
            if (!hit || !collector_.wants(Depth::of(object_.style, hit->distance))) continue;
            if (!collector_.take(object_, *hit)) return false;
            update_limit();
        }
        return true;
    }

private:
    void update_limit() {
        const double most = collector_.most_distance(object_.style.overlay, object_.style.depth_bias);
        limit_ = static_cast<float>(std::clamp(most / unit_ * (1 + 4 * float_roundoff), 1e-30, 1e30));
    }

    const StrokeTest& test_;
    const Object& object_;
    DepthCollector& collector_;
    ConvexVolume volume_;
    BoundedPlaneF nearness_; ///< Minus the distance, over `unit_`.
    double unit_ = 1;
    float limit_ = 0;
};

} // namespace

StrokeTest::StrokeTest(const FilterStage& filter, const Object& object, Vec2 cursor)
    : filter_(filter), object_(object), cursor_(cursor), radius_(filter.half_width(object)),
      screen_(filter.frame().screen.centered_on(cursor)) {
    PICKRAY_ASSERT(radius_ > 0 && object.bvh());
}

ConvexVolume StrokeTest::volume() const {
    ConvexVolume volume(object_.extent());
    const Vec2 corner{radius_ + pixel_epsilon, radius_ + pixel_epsilon};
    for (const Plane& plane : screen_.frustum({-corner, corner})) volume.cut(plane, object_.to_world);
    for (const Plane& plane : filter_.clip_planes()) volume.cut(plane, object_.to_world);
    return volume;
}

// A hit is its distance along a ray of its own, and so no farther than that along the cursor's ray from where its own
// starts. Those starts lie in a patch of the near plane, which reaches farthest at a corner.
Plane StrokeTest::distance_floor() const {
    const Ray ray = filter_.camera().ray_at(cursor_);
    const double half = radius_ + pixel_epsilon;
    double ahead = 0;
    for (const Vec2 corner : {Vec2{-half, -half}, Vec2{half, -half}, Vec2{-half, half}, Vec2{half, half}}) {
        const Ray beside = filter_.camera().ray_at(cursor_ + corner);
        if (!unit_direction(beside)) return {{}, 0};
        ahead = std::max(ahead, dot(beside.origin - ray.origin, ray.direction));
    }
    const double rounding = RaySpace::relative_margin * (max_norm(ray.origin) + ahead);
    return {ray.direction, -dot(ray.direction, ray.origin) - ahead - rounding};
}

std::optional<Hit> StrokeTest::hit(const Primitive& primitive) const {
    const bool is_line = object_.topology() == Topology::lines;
    const std::array<Vec3, 3> corners = primitive.as_double();
    const Vec3 from = object_.to_world.point(corners[0]);
    const Vec3 to = is_line ? object_.to_world.point(corners[1]) : from;
    // A place is the weights of the two ends, which keeps the ends themselves exact.
    const auto over_weights = [&](const Plane& plane) {
        return Plane{{evaluate(plane, from), evaluate(plane, to), 0}, 0};
    };
    constexpr std::array<Vec3, 2> whole{{{1, 0, 0}, {0, 1, 0}}};
    Polygon drawn({whole.data(), is_line ? 2U : 1U});
    const Projection screen{.x = over_weights(screen_.x),
                            .y = over_weights(screen_.y),
                            .w = over_weights(screen_.w),
                            .near_plane = over_weights(screen_.near_plane)};
    if (!drawn.cut(screen.near_plane) || !drawn.cut(over_weights(screen_.far_plane))) return std::nullopt;
    for (const Plane& plane : filter_.clip_planes()) {
        if (!is_finite(plane) || !drawn.cut(over_weights(plane))) return std::nullopt;
    }

    const Vec3 first = drawn.corners().front();
    const Vec3 last = drawn.corners().back();
    Vec3 place = first;
    if (first != last) {
        const ScreenSegment segment(screen, first, last);
        place = segment.point(segment.nearest());
    }
    const Vec2 offset = project(screen, place);
    if (!(evaluate(screen.w, place) > 0 && length(offset) <= radius_)) return std::nullopt;

    const auto point_at = [&](Vec3 weights) {
        const Vec3 way = corners[1] - corners[0];
        return weights.x < weights.y ? corners[1] - way * weights.x : corners[0] + way * weights.y;
    };
    // Rounding may leave a cut end just outside its plane.
    for (double step = 4 * double_roundoff; step < 1 && filter_.is_clipped(object_.to_world.point(point_at(place)));
         step *= 4) {
        place = place + ((first + last) * 0.5 - place) * step;
    }
    const Vec3 point = point_at(place);
    const Vec3 position = object_.to_world.point(point);
    // From the position alone, so that segments which share an end give it the very same distance.
    const Ray ray = filter_.camera().ray_at(cursor_ + project(screen_, position));
    const double distance = std::max(dot(position - ray.origin, ray.direction), 0.0);
    Hit hit = object_.shape->make_hit(object_, primitive, {distance, point, place}, {}, ray.direction);
    hit.pixel_distance = length(offset);
    return hit;
}

bool cast_strokes(const FilterStage& filter, const Object& object, Vec2 cursor, DepthCollector& collector) {
    if (object.is_empty() || !collector.wants(Depth::of(object.style, 0))) return true;
    const StrokeTest test(filter, object, cursor);
    StrokeCast visitor(test, object, collector);
    return Traversal().run(*object.bvh(), visitor, Demand::any);
}

} // namespace pickray::detail
