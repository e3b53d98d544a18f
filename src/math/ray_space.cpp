#include "math/ray_space.hpp"

#include "base/inline.hpp"

#include <tuple>
#include <utility>

namespace pickray::detail {
namespace {

double xy_norm(Vec3 p) { return std::abs(p.x) + std::abs(p.y); }

/// Twice the signed area between the ray and the edge from `p` to `q`.
double edge_function(Vec3 p, Vec3 q) { return p.x * q.y - p.y * q.x; }

/// What rounding takes from a * b (Dekker, 1971). Some C libraries' `fma` is not exact, so it is not used.
double product_error(double a, double b) {
    const auto high_half = [](double v) {
        const double scaled = v * (0x1p27 + 1);
        return scaled - (scaled - v);
    };
    const double a_high = high_half(a);
    const double b_high = high_half(b);
    const double a_low = a - a_high;
    const double b_low = b - b_high;
    return ((a_high * b_high - a * b) + a_high * b_low + a_low * b_high) + a_low * b_low;
}

double precise_edge_function(Vec3 p, Vec3 q) {
    return edge_function(p, q) + (product_error(p.x, q.y) - product_error(p.y, q.x));
}

/// It rounds alike in any order of the corners, so that a triangle ties with its copy that is wound the other way.
PICKRAY_INLINE double mean_depth(Vec3 depths, Vec3 areas) {
    const double low = std::min(areas.x, areas.y);
    const double high = std::max(areas.x, areas.y);
    const double total = (low + std::min(high, areas.z)) + std::max(high, areas.z);
    // One of the three products is zero, so their order is of no account.
    const double nearest = min_component(depths);
    return nearest + dot(areas, depths - Vec3{nearest, nearest, nearest}) / total;
}

Vec3 edge_functions(const std::array<Vec3, 3>& sheared) {
    const auto& [a, b, c] = sheared;
    return {edge_function(b, c), edge_function(c, a), edge_function(a, b)};
}

double xy_size_of(const std::array<Vec3, 3>& sheared) {
    return xy_norm(sheared[0]) + xy_norm(sheared[1]) + xy_norm(sheared[2]);
}

/// Zero on each axis where all three points have the same coordinate.
Vec3 ranges_of(const std::array<Vec3, 3>& points) { return abs(points[1] - points[0]) + abs(points[2] - points[0]); }

/// In a sliver, or a triangle seen nearly edge-on, the products cancel and would leave the weights few digits.
bool is_sliver(Vec3 areas, double xy_size) {
    return std::abs(areas.x + areas.y + areas.z) < 0x1p-8 * xy_size * xy_size;
}

PICKRAY_INLINE Intersection interior_point(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& sheared,
                                           Vec3 areas) {
    const Vec3 weights = areas / (areas.x + areas.y + areas.z);
    // Differences keep a coordinate exact where all three corners share it.
    return {mean_depth({sheared[0].z, sheared[1].z, sheared[2].z}, abs(areas)),
            corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z, weights};
}

/// The point nearest the ray on the edge between corners `i` and `j`, if it lies between them.
std::optional<Intersection> edge_point(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& sheared,
                                       std::size_t i, std::size_t j) {
    // Neighbours run along the edge in opposite directions, and must round alike.
    if (std::tie(corners[j].x, corners[j].y, corners[j].z) < std::tie(corners[i].x, corners[i].y, corners[i].z)) {
        std::swap(i, j);
    }
    const Vec3 edge = sheared[j] - sheared[i];
    const double reached = -(sheared[i].x * edge.x + sheared[i].y * edge.y);
    const double squared = edge.x * edge.x + edge.y * edge.y;
    if (!(squared > 0 && reached >= 0 && reached <= squared)) return std::nullopt;
    const double along = reached / squared;
    Intersection intersection{sheared[i].z + edge.z * along, corners[i] + (corners[j] - corners[i]) * along, {}};
    intersection.weights[i] = 1 - along;
    intersection.weights[j] = along;
    return intersection;
}

} // namespace

/// In world space but for the object's offset, with the axes in the ray's order.
PICKRAY_INLINE RaySpace::Corners RaySpace::rotate(const Corners& corners) const {
    if (is_translation_) return {ray_.in_order(corners[0]), ray_.in_order(corners[1]), ray_.in_order(corners[2])};
    const Affine rotate{{to_world_.rows[ray_.x], to_world_.rows[ray_.y], to_world_.rows[ray_.z]}, {}};
    return {rotate.direction(corners[0]), rotate.direction(corners[1]), rotate.direction(corners[2])};
}

PICKRAY_INLINE RaySpace::Corners RaySpace::shear(const Corners& rotated) const {
    return {ray_.shear(rotated[0]) + offset_, ray_.shear(rotated[1]) + offset_, ray_.shear(rotated[2]) + offset_};
}

/// `level` is a world coordinate, but for the object's offset.
PICKRAY_INLINE double RaySpace::distance_to_axis_plane(std::size_t axis, double level) const {
    // Objects with different offsets agree on the sum, but far from the origin it may lose digits.
    const double offset = on_axis(to_world_.offset, axis);
    const double origin = on_axis(ray_.ray.origin, axis);
    const double sum = level + offset;
    const bool is_exact = sum - offset == level && sum - level == offset;
    return (is_exact ? sum - origin : level + (offset - origin)) / on_axis(ray_.ray.direction, axis) + 0.0;
}

std::optional<Intersection> RaySpace::intersect(const Corners& corners) const {
    PICKRAY_ASSERT(xy_error(std::max({max_norm(corners[0]), max_norm(corners[1]), max_norm(corners[2])})) <=
                   max_error_);
    const Corners rotated = rotate(corners);
    const Corners sheared = shear(rotated);
    const Vec3 areas = edge_functions(sheared);
    const double xy_size = xy_size_of(sheared);
    // More than any edge's own error, so what passes gets the answer that `intersect_near_edge` would give.
    const double edge_error = 2 * max_error_ * xy_size;
    if (!(std::max(min_component(areas), -max_component(areas)) > edge_error) || is_sliver(areas, xy_size))
        return intersect_near_edge(corners);
    Intersection intersection = interior_point(corners, sheared, areas);
    // This is `axis_plane_distance` for a triangle with an area, which is level on one axis at most.
    if (const Vec3 ranges = ranges_of(rotated); min_component(ranges) == 0) {
        const std::size_t flat = largest_axis(-ranges);
        const std::size_t axis = std::array{ray_.x, ray_.y, ray_.z}[flat];
        if (std::abs(on_axis(ray_.ray.direction, axis)) > min_plane_slope) {
            intersection.distance = distance_to_axis_plane(axis, on_axis(rotated[0], flat));
        }
    }
    return intersection;
}

std::optional<Intersection> RaySpace::intersect_near_edge(const Corners& corners) const {
    const Corners sheared = shear(rotate(corners));
    const auto& [a, b, c] = sheared;
    const Vec3 areas = edge_functions(sheared);
    // Moving one end of an edge changes its function by that much times the other end's distance from the ray.
    const Vec3 moved{xy_error(max_norm(corners[0])), xy_error(max_norm(corners[1])), xy_error(max_norm(corners[2]))};
    const Vec3 away{xy_norm(a), xy_norm(b), xy_norm(c)};
    const Vec3 edge_error{moved.y * away.z + moved.z * away.y, moved.z * away.x + moved.x * away.z,
                          moved.x * away.y + moved.y * away.x};

    const int positive = int{areas.x > edge_error.x} + int{areas.y > edge_error.y} + int{areas.z > edge_error.z};
    const int negative = int{areas.x < -edge_error.x} + int{areas.y < -edge_error.y} + int{areas.z < -edge_error.z};
    if ((positive > 0) == (negative > 0)) return std::nullopt;
    if (positive + negative < 3) {
        const Vec3 size = abs(areas);
        const std::array<bool, 3> on_line{size.x <= edge_error.x, size.y <= edge_error.y, size.z <= edge_error.z};
        if (std::optional<Intersection> intersection = intersect_boundary(corners, sheared, on_line))
            return intersection;
        const Vec3 inward = positive > 0 ? areas : -areas;
        if (!(inward.x > 0 && inward.y > 0 && inward.z > 0)) return std::nullopt;
    }
    const Vec3 trusted =
        is_sliver(areas, xy_size_of(sheared))
            ? Vec3{precise_edge_function(b, c), precise_edge_function(c, a), precise_edge_function(a, b)}
            : areas;
    Intersection intersection = interior_point(corners, sheared, trusted);
    intersection.distance = axis_plane_distance(corners).value_or(intersection.distance);
    return intersection;
}

std::optional<double> RaySpace::axis_plane_distance(const Corners& points) const {
    const Corners rotated = rotate(points);
    const Vec3 ranges = ranges_of(rotated);
    const std::array<std::size_t, 3> axes{ray_.x, ray_.y, ray_.z};
    std::optional<double> distance;
    double steepest = min_plane_slope;
    for (std::size_t i = 0; i < 3; ++i) {
        const double slope = std::abs(ray_.ray.direction[axes[i]]);
        if (ranges[i] != 0 || slope <= steepest) continue;
        steepest = slope;
        distance = distance_to_axis_plane(axes[i], rotated[0][i]);
    }
    return distance;
}

std::optional<Intersection> RaySpace::intersect_boundary(const Corners& corners, const Corners& sheared,
                                                         const std::array<bool, 3>& on_line) const {
    for (std::size_t i = 0; i < 3; ++i) {
        if (xy_norm(sheared[i]) > corner_scale * xy_error(max_norm(corners[i]))) continue;
        Intersection intersection{
            axis_plane_distance({corners[i], corners[i], corners[i]}).value_or(sheared[i].z), corners[i], {}};
        intersection.weights[i] = 1;
        return intersection;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (!on_line[i]) continue;
        const std::size_t from = (i + 1) % 3;
        const std::size_t to = (i + 2) % 3;
        std::optional<Intersection> intersection = edge_point(corners, sheared, from, to);
        if (!intersection) continue;
        intersection->distance =
            axis_plane_distance({corners[from], corners[to], corners[to]}).value_or(intersection->distance);
        return intersection;
    }
    return std::nullopt;
}

} // namespace pickray::detail

namespace pickray {

std::optional<FlatHit> intersect(const Ray& ray, const Plane& plane) {
    const std::optional<Ray> line = detail::unit_ray(ray);
    const std::optional<Vec3> normal = detail::unit(plane.normal);
    if (!line || !normal || dot(plane.normal, line->direction) == 0) return std::nullopt;
    // An offset that is not finite, gives a distance that is not finite.
    const double distance = -detail::evaluate(plane, line->origin) / dot(plane.normal, line->direction);
    if (!detail::is_size(distance) || distance > line->max_distance) return std::nullopt;
    return FlatHit{std::abs(distance), line->origin + line->direction * distance, *normal, {}};
}

std::optional<FlatHit> intersect(const Ray& ray, const Triangle& triangle) {
    using namespace detail;
    const std::optional<Ray> line = unit_ray(ray);
    const std::optional<Vec3> normal = unit(cross(triangle.b - triangle.a, triangle.c - triangle.a));
    if (!line || !normal) return std::nullopt;

    // From the ray's origin, so that a triangle far from the world's keeps its digits.
    const std::array<Vec3, 3> corners{triangle.a - ray.origin, triangle.b - ray.origin, triangle.c - ray.origin};
    const double extent = std::max({max_norm(corners[0]), max_norm(corners[1]), max_norm(corners[2])});
    const std::optional<Intersection> intersection =
        RaySpace(ShearedRay(Ray{{}, line->direction}), Affine{}, InverseAffine{}, extent).intersect(corners);
    if (!intersection || !(intersection->distance >= 0 && intersection->distance <= ray.max_distance))
        return std::nullopt;
    const Vec3 weights = intersection->weights;
    const Vec3 position = triangle.a + (triangle.b - triangle.a) * weights.y + (triangle.c - triangle.a) * weights.z;
    return FlatHit{intersection->distance, position, *normal, weights};
}

} // namespace pickray
