#include "query/region/region_test.hpp"

#include "view/region_stroke.hpp"

namespace pickray::detail {
namespace {

/// Beyond this, the kernels decide nothing.
constexpr double largest_coordinate = 1e18;

float to_float(double value) { return static_cast<float>(std::clamp(value, -largest_coordinate, largest_coordinate)); }

RegionAreaF::Edge to_float(const RegionArea::Edge& edge) {
    // All else follows from the rounded ends, so that the edges make one closed outline still.
    const Vec2 from{to_float(edge.from.x), to_float(edge.from.y)};
    const Vec2 to{to_float(edge.to.x), to_float(edge.to.y)};
    const Vec2 along = to - from;
    const double size = std::abs(along.x) + std::abs(along.y);
    const Vec2 normal = size > 0 ? Vec2{along.y, -along.x} / std::copysign(size, along.y) : Vec2{1, 0};
    return {to_float(from.x),
            to_float(from.y),
            to_float(to.y),
            to_float(normal.x),
            to_float(normal.y),
            to_float((from.x + to.x) / 2),
            to_float((from.y + to.y) / 2),
            to_float(std::abs(along.x) / 2),
            to_float(std::abs(along.y) / 2)};
}

} // namespace

RegionAreaF::RegionAreaF(const RegionArea& source, const Rect& viewport, double clearance)
    : area(source), margin(source.extent() < largest_coordinate
                               ? to_float(clearance + source.sag() + 16 * float_roundoff * source.extent())
                               : float_infinity) {
    const Vec2 center = (viewport.lower + viewport.upper) / 2;
    const Vec2 half = (viewport.upper - viewport.lower) / 2;
    viewport_center = {to_float(center.x), to_float(center.y)};
    viewport_half = {to_float(half.x), to_float(half.y)};
    edges.reserve(area.edges().size());
    for (const RegionArea::Edge& edge : area.edges()) edges.push_back(to_float(edge));
}

RegionQuery::RegionQuery(const Camera& view, const Region& region, const FilterStage& limits, Cancellation& caller)
    : camera(view), filter(limits), cancellation(caller), screen(Projection::of(view)), area(region, screen.viewport),
      outline(area, screen.viewport, 0), pixel(1 / view.options().pixel_scale),
      surroundings(expanded(area.bounds(), pixel)), around(screen.frustum(surroundings)),
      visible(screen.frustum(expanded(screen.viewport, area.tolerance() / 2))),
      central_ray(view.ray_at((screen.viewport.lower + screen.viewport.upper) / 2)) {
    if (!filter.has_caps()) return;
    for (const Plane& plane : filter.clip_planes()) {
        if (at_eye(plane) < 0) cap_planes.push_back(&plane);
    }
}

double RegionQuery::at_eye(const Plane& plane) const {
    const auto& [origin, direction, length] = central_ray;
    if (screen.w.normal == Vec3{}) return -dot(plane.normal, direction);
    return evaluate(plane, origin - direction * (evaluate(screen.w, origin) / dot(screen.w.normal, direction)));
}

Ray RegionQuery::ray_to(Vec3 point) const {
    const double w = evaluate(screen.w, point);
    if (!(w > 0)) return central_ray;
    // Under perspective the eye is where w falls to zero along any ray. This is much quicker than by way of the cursor.
    Vec3 direction = central_ray.direction;
    if (screen.w.normal != Vec3{}) {
        const double to_near = evaluate(screen.w, central_ray.origin) / dot(screen.w.normal, direction);
        direction = unit(point - central_ray.origin + direction * to_near).value_or(direction);
    }
    const double rate = dot(screen.near_plane.normal, direction);
    if (central_ray.max_distance >= 0 && rate > 0)
        return {point - direction * (evaluate(screen.near_plane, point) / rate), direction};
    const std::optional<Vec2> cursor = camera.cursor_at(point);
    return cursor ? camera.ray_at(*cursor) : central_ray;
}

void RegionTest::set_object(const Object& object) {
    object_ = &object;
    half_width_ = object.is_styled ? query_.filter.half_width(object) : 0;
    if (half_width_ > 0) widen();
    const double extent = std::max(object.extent(), 1e-30);
    const auto bounded = [&](const Plane& plane) { return BoundedPlane::of(plane, object.to_world, extent); };
    const auto to_unit_size = [extent](const BoundedPlane& plane) { return at_unit_size(plane, extent); };
    const auto keep = [this](const BoundedPlane& plane) {
        planes_.push_back({plane.plane.normal, plane.plane.offset + plane.error});
    };

    screen_ = query_.screen.before(object.to_world);
    const BoundedPlane w = bounded(query_.screen.w);
    const BoundedPlane x = bounded(query_.screen.x);
    const BoundedPlane y = bounded(query_.screen.y);
    const double scale = 1 / (w.size(extent) + 0x1p-40 * (x.size(extent) + y.size(extent)) + 1e-300);
    frustum_.x = x.to_float(scale);
    frustum_.y = y.to_float(scale);
    frustum_.w = w.to_float(scale);

    planes_.clear();
    frustum_.clips.clear();
    for (const Plane& plane : query_.filter.clip_planes()) {
        PICKRAY_ASSERT(is_finite(plane));
        const BoundedPlane clip = bounded(plane);
        keep(clip);
        frustum_.clips.push_back(to_unit_size(clip));
    }
    for (std::size_t index = 0; index < 6; ++index) {
        keep(bounded(query_.visible[index]));
        (index < 4 ? frustum_.sides[index] : frustum_.ends[index - 4]) = to_unit_size(bounded(around()[index]));
    }
}

void RegionTest::widen() {
    wide_around_ = query_.screen.frustum(expanded(query_.surroundings, half_width_));
    // An outline takes time in its edges, so one serves for widths that are alike.
    if (clearance_ >= half_width_ && clearance_ <= 4 * half_width_) return;
    clearance_ = 1.5 * half_width_;
    wide_outline_.emplace(query_.area, query_.screen.viewport, clearance_);
}

Containment RegionTest::containment(const RegionAreaF& outline, ScreenRects& rects) const {
    const Box& bounds = object_->shape->traits.bounds;
    if (!(max_norm(bounds) < 1e31)) return {.present = 1};
    // The kernel's bound on its rounding has room for this.
    Node node = Node::unused();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        node.sides[axis][0] = static_cast<float>(bounds.lower[axis]);
        node.sides[axis + 3][0] = static_cast<float>(bounds.upper[axis]);
    }
    return kernels().classify_boxes(outline, frustum_, node, rects);
}

ConvexVolume RegionTest::volume_within(std::span<const Plane> sides) const {
    ConvexVolume volume(object_->extent());
    for (const Plane& plane : sides) volume.cut(plane, object_->to_world);
    for (const Plane& plane : query_.filter.clip_planes()) volume.cut(plane, object_->to_world);
    return volume;
}

std::span<const Vec2> RegionTest::project(std::span<const Vec3> corners) {
    cursors_.clear();
    for (const Vec3 corner : corners) {
        if (evaluate(screen_.w, corner) > 0) cursors_.push_back(cursor_at(corner));
    }
    return cursors_;
}

bool RegionTest::touches(std::span<const Vec3> polygon) {
    if (half_width_ > 0) {
        const std::array<Plane, 6> reach = screen_.frustum(expanded(query_.surroundings, 2 * half_width_));
        Polygon line = clipped(polygon, clip_planes());
        line.cut(view_planes().last(2));
        line.cut(std::span(reach).first(4));
        return !project(line.corners()).empty() &&
               Stroke{cursors_.front(), cursors_.back(), half_width_}.touches(query_.area, query_.screen.viewport);
    }
    const std::span<const Vec2> seen = project(clipped(polygon, planes()).corners());
    return !seen.empty() && query_.area.touches(seen);
}

bool RegionTest::is_contained(std::span<const Vec3> polygon) {
    const Polygon cut = clipped(polygon, clip_planes());
    const std::span<const Vec3> left = cut.corners();
    if (left.empty()) return true;
    if (!is_within(left, view_planes()) || project(left).size() != left.size()) return false;
    return half_width_ > 0
               ? Stroke{cursors_.front(), cursors_.back(), half_width_}.is_enclosed(query_.area, query_.screen.viewport)
               : query_.area.encloses(cursors_);
}

double max_screen_rate(const Projection& screen) {
    double rate = 0;
    for (const Vec2 corner : {screen.viewport.lower, screen.viewport.upper}) {
        rate = std::max({rate, length(screen.x.normal - screen.w.normal * corner.x),
                         length(screen.y.normal - screen.w.normal * corner.y)});
    }
    return rate;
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
    const auto [a, b, c] = primitive.as_double();
    if (weights.x == 0) return weights.y == 0 ? c : b + (c - b) * weights.z;
    return a + (b - a) * weights.y + (c - a) * weights.z;
}

} // namespace pickray::detail
