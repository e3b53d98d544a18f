#include "query/region/marquee.hpp"

namespace pickray::detail {

Marquee::Marquee(const Camera& view, std::span<const Vec2> points, const Filter& limits)
    : camera(view), filter(limits), screen(Screen::of(view)), area(points, screen.viewport),
      outline(area, screen.viewport, 0), pixel(1 / view.options().pixel_scale),
      surroundings(padded(area.bounds(), pixel)), around(screen.frustum(surroundings)),
      visible(screen.frustum(padded(screen.viewport, area.slack() / 2))) {}

void Framed::aim(const Object& object) {
    object_ = &object;
    const double reach = std::max(object.reach(), 1e-30);
    const auto gauge = [&](const Plane& plane) { return Gauge::of(plane, object.to_world, reach); };
    const auto to_unit_size = [reach](const Gauge& plane) { return plane.narrowed(1 / plane.size(reach)); };
    const auto keep = [this](const Gauge& plane) {
        planes_.push_back({plane.plane.normal, plane.plane.offset + plane.doubt});
    };

    screen_ = marquee_.screen.before(object.to_world);
    const Gauge w = gauge(marquee_.screen.w);
    const double scale = 1 / w.size(reach);
    lens_.x = gauge(marquee_.screen.x).narrowed(scale);
    lens_.y = gauge(marquee_.screen.y).narrowed(scale);
    lens_.w = w.narrowed(scale);

    planes_.clear();
    lens_.clips.clear();
    for (const Plane& plane : marquee_.filter.clip_planes) {
        const Gauge clip = gauge(plane);
        keep(clip);
        lens_.clips.push_back(to_unit_size(clip));
    }
    for (std::size_t index = 0; index < 6; ++index) {
        keep(gauge(marquee_.visible[index]));
        (index < 4 ? lens_.sides[index] : lens_.ends[index - 4]) = to_unit_size(gauge(marquee_.around[index]));
    }
}

const RegionKernels& Framed::kernels() const {
    return (object_->mesh ? object_->mesh->kernels() : quickest_kernels()).region;
}

Standing Framed::standing(const Outline& outline, Footprints& footprints) const {
    const Box bounds = object_->shape ? object_->shape->bounds({}) : object_->forest().bounds();
    if (!(magnitude(bounds) < 1e31)) return {.present = 1};
    // The kernel's bound on its rounding has room for this.
    Node node = Node::unused();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        node.sides[axis][0] = static_cast<float>(bounds.lower[axis]);
        node.sides[axis + 3][0] = static_cast<float>(bounds.upper[axis]);
    }
    return kernels().judge_boxes(outline, lens_, node, footprints);
}

Volume Framed::volume_within(std::span<const Plane> sides) const {
    Volume volume(object_->reach());
    for (const Plane& plane : sides) volume.cut(plane, object_->to_world);
    for (const Plane& plane : marquee_.filter.clip_planes) volume.cut(plane, object_->to_world);
    return volume;
}

std::span<const Vec2> Framed::project(std::span<const Vec3> corners) {
    cursors_.clear();
    for (const Vec3 corner : corners) {
        if (evaluate(screen_.w, corner) > 0) cursors_.push_back(cursor_at(corner));
    }
    return cursors_;
}

bool Framed::touches(std::span<const Vec3> polygon) {
    const std::span<const Vec2> seen = project(clipped(polygon, planes()).corners());
    return !seen.empty() && marquee_.area.touches(seen);
}

bool Framed::stays(std::span<const Vec3> polygon) {
    const Polygon cut = clipped(polygon, clip_planes());
    const std::span<const Vec3> left = cut.corners();
    if (left.empty()) return true;
    return is_within(left, view_planes()) && project(left).size() == left.size() && marquee_.area.encloses(cursors_);
}

double gain_of(const Screen& screen) {
    double gain = 0;
    for (const Vec2 corner : {screen.viewport.lower, screen.viewport.upper}) {
        gain = std::max({gain, length(screen.x.normal - screen.w.normal * corner.x),
                         length(screen.y.normal - screen.w.normal * corner.y)});
    }
    return gain;
}

bool is_within(std::span<const Vec3> points, std::span<const Plane> planes, double margin) {
    return std::all_of(planes.begin(), planes.end(), [&](const Plane& plane) {
        const double least = margin == 0 ? 0 : margin * length(plane.normal);
        return std::all_of(points.begin(), points.end(), [&](Vec3 point) { return evaluate(plane, point) >= least; });
    });
}

Vec3 centroid_weights(Topology topology) {
    if (topology == Topology::triangles) return Vec3{1, 1, 1} / 3;
    return topology == Topology::lines ? Vec3{0.5, 0.5, 0} : Vec3{1, 0, 0};
}

Vec3 point_on(const Primitive& primitive, Vec3 weights) {
    const auto [a, b, c] = primitive.widened();
    return a + (b - a) * weights.y + (c - a) * weights.z;
}

} // namespace pickray::detail
