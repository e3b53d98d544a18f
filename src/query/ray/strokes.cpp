#include "query/ray/strokes.hpp"

#include "bvh/traversal.hpp"
#include "math/polygon.hpp"

namespace pickray::detail {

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
    class Sink final : public PrimitiveSink {
    public:
        Sink(const StrokeTest& test, const Object& object, DepthCollector& collector)
            : test_(test), object_(object), collector_(collector) {}

        bool take(const Primitive& primitive) override {
            const std::optional<Hit> hit = test_.hit(primitive);
            return !hit || !collector_.wants(Depth::of(object_.style, hit->distance)) || collector_.take(object_, *hit);
        }

    private:
        const StrokeTest& test_;
        const Object& object_;
        DepthCollector& collector_;
    };
    if (object.is_empty() || !collector.wants(Depth::of(object.style, 0))) return true;
    const StrokeTest test(filter, object, cursor);
    Sink sink(test, object, collector);
    return Traversal::overlap(*object.bvh(), test.volume(), sink);
}

} // namespace pickray::detail
