#include "query/ray/occlusion.hpp"

#include "scene/scene_data.hpp"

#include <bit>

namespace pickray::detail {
namespace {

/// Each is relative. A place's coordinates come from a few operations in float. Far corners tilt a plane only by their
/// own last rounding.
constexpr double place_rounding = 6 * float_roundoff;
constexpr double corner_rounding = 2 * float_roundoff;

/// Turning a model in float leaks this much of each coordinate into the others, so that what stood on a floor at zero
/// no longer quite does. It is forgiven only where it is too fine for a depth buffer as well.
constexpr double turn_rounding = 4 * float_roundoff;

/// Whether every coordinate leaves the last six bits of a float unused, as round numbers do and rounded ones seldom.
bool are_exact(const std::array<Vec3, 3>& corners) {
    std::uint64_t bits = 0;
    for (const Vec3 corner : corners) {
        for (const double value : {corner.x, corner.y, corner.z}) bits |= std::bit_cast<std::uint64_t>(value);
    }
    return std::countr_zero(bits) >= std::numeric_limits<double>::digits - std::numeric_limits<float>::digits + 6;
}

/// A snap's hit lists only the vertices of its feature. These are the weights of its primitive's corners.
Vec3 corner_weights(const Corners& vertices, const Hit& hit) {
    if (hit.vertex_count == 3) return hit.barycentric;
    Vec3 weights;
    for (std::size_t i = 0; i < hit.vertex_count; ++i) {
        const auto corner = std::find(vertices.begin(), vertices.end(), hit.vertices[i]) - vertices.begin();
        PICKRAY_ASSERT(corner < 3);
        weights[static_cast<std::size_t>(corner)] += hit.barycentric[i];
    }
    return weights;
}

Vec3 largest_coordinates(const Box& box) {
    return merge({abs(box.lower), abs(box.lower)}, {abs(box.upper), abs(box.upper)}).upper;
}

/// The offset is in double, so a scene far from the origin is judged as finely as one near it.
double double_error(const Affine& to_world, Vec3 sizes) {
    return RaySpace::relative_margin * max_component(to_world.transform_extent(sizes)) +
           64 * double_roundoff * max_norm(to_world.offset);
}

double most_error(const Affine& to_world, Vec3 sizes) {
    const Vec3 extent = to_world.transform_extent(sizes);
    // The quarter more is for the rounding of the place itself.
    return 1.25 * ((place_rounding + corner_rounding) * length(extent) + turn_rounding * max_component(extent)) +
           double_error(to_world, sizes);
}

/// A disc faces the ray, and a stroke does as far as its line lets it.
Vec3 facing_of(const Object& object, const Hit& hit, Vec3 direction) {
    if (object.topology() == Topology::triangles) return hit.normal;
    if (object.topology() == Topology::points || hit.barycentric.x == 0 || hit.barycentric.y == 0) return direction;
    const std::array<Vec3, 3> corners = object.bvh()->primitive(hit.primitive).as_double();
    const Vec3 along = unit(object.to_world.direction(corners[1] - corners[0])).value_or(Vec3{});
    return unit(cross(along, cross(direction, along))).value_or(direction);
}

} // namespace

PositionError::PositionError(const Object& object, const Hit& hit)
    : object_(&object), lever_(max_norm(hit.position - object.to_world.offset)) {
    const ClusterBvh* const bvh = object.bvh();
    if (!bvh) {
        // A solid is kept in double, but its size may have been a float.
        const Vec3 sizes = largest_coordinates(object.shape->traits.bounds);
        if (!are_exact({sizes, {}, {}})) by_axis_ = sizes * corner_rounding;
        always_ = double_error(object.to_world, sizes);
        return;
    }
    std::array<Vec3, 3> corners = bvh->primitive(hit.primitive).as_double();
    const Vec3 weights = corner_weights(object.shape->vertices_of(hit.primitive), hit);
    // A vertex is as visible in one of its triangles as in another.
    if (hit.vertex_count == 1) corners.fill(Vec3(corners[largest_axis(weights)]));
    const auto& [a, b, c] = corners;
    by_axis_ = abs(a * weights.x + b * weights.y + c * weights.z) * place_rounding;
    if (!are_exact(corners))
        by_axis_ = by_axis_ + (abs(a) * weights.x + abs(b) * weights.y + abs(c) * weights.z) * corner_rounding;
    always_ = double_error(object.to_world, largest_coordinates(merge(merge({a, a}, {b, b}), {c, c})));
}

double PositionError::along(Vec3 normal, double distance) const {
    return dot(abs(object_->to_world.pull_back(normal)), by_axis_) +
           turn_rounding * std::min(lever_, std::abs(distance)) + always_ + distance_error(distance);
}

double PositionError::most(const Object& object, const Box& bounds) {
    return most_error(object.to_world, largest_coordinates(bounds));
}

double PositionError::most(const SceneData& scene) {
    const double reach = scene.most_reach();
    return most_error({{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {scene.most_offset(), 0, 0}}, {reach, reach, reach});
}

bool hides(const Object& occluder, const Hit& surface, Vec3 direction, double distance, const PositionError& error,
           double bias) {
    if (occluder.style.overlay != error.style().overlay) return occluder.style.overlay > error.style().overlay;
    const Vec3 normal = facing_of(occluder, surface, direction);
    // The biases go first, so that equal ones cost no digits.
    const double gap = distance - surface.distance - bias + (occluder.style.depth_bias - error.style().depth_bias);
    const double depth = gap * std::abs(dot(normal, direction));
    const double own = error.along(normal, distance);
    if (depth <= own) return false;
    // The bound for the whole mesh spares reading the triangle again.
    return depth > own + PositionError::most(occluder, occluder.shape->traits.bounds) +
                       PositionError::distance_error(surface.distance) ||
           depth > own + PositionError(occluder, surface).along(normal, surface.distance);
}

double own_stroke_bias(const FilterStage& filter, const Object& object, Vec3 position) {
    constexpr double widths = 4;
    if (object.topology() != Topology::lines || filter.half_width(object) == 0) return 0;
    const ViewFrame& frame = filter.frame();
    return widths * object.style.width * frame.unit_size.y * evaluate(frame.screen.w, position);
}

} // namespace pickray::detail
