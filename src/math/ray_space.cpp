#include "math/ray_space.hpp"

#include "math/inline.hpp"

#include <tuple>
#include <utility>

namespace pickray::detail {
namespace {

double sideways(Vec3 p) { return std::abs(p.x) + std::abs(p.y); }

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
    const double nearest = least(depths);
    return nearest + dot(areas, depths - Vec3{nearest, nearest, nearest}) / total;
}

Vec3 edge_functions(const std::array<Vec3, 3>& seen) {
    const auto& [a, b, c] = seen;
    return {edge_function(b, c), edge_function(c, a), edge_function(a, b)};
}

double spread_of(const std::array<Vec3, 3>& seen) { return sideways(seen[0]) + sideways(seen[1]) + sideways(seen[2]); }

/// Zero on each axis where all three points have the same coordinate.
Vec3 rise_of(const std::array<Vec3, 3>& points) { return abs(points[1] - points[0]) + abs(points[2] - points[0]); }

/// In a sliver, or a triangle seen nearly edge-on, the products cancel and would leave the weights few digits.
bool is_sliver(Vec3 areas, double spread) { return std::abs(areas.x + areas.y + areas.z) < 0x1p-8 * spread * spread; }

PICKRAY_INLINE Crossing cross_inside(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& seen, Vec3 areas) {
    const Vec3 weights = areas / (areas.x + areas.y + areas.z);
    // Differences keep a coordinate exact where all three corners share it.
    return {mean_depth({seen[0].z, seen[1].z, seen[2].z}, abs(areas)),
            corners[0] + (corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z, weights};
}

/// The point nearest the ray on the edge between corners `i` and `j`, if it lies between them.
std::optional<Crossing> cross_edge(const std::array<Vec3, 3>& corners, const std::array<Vec3, 3>& seen, std::size_t i,
                                   std::size_t j) {
    // Neighbours run along the edge in opposite directions, and must round alike.
    if (std::tie(corners[j].x, corners[j].y, corners[j].z) < std::tie(corners[i].x, corners[i].y, corners[i].z)) {
        std::swap(i, j);
    }
    const Vec3 edge = seen[j] - seen[i];
    const double along = -(seen[i].x * edge.x + seen[i].y * edge.y) / (edge.x * edge.x + edge.y * edge.y);
    if (!(along >= 0 && along <= 1)) return std::nullopt;
    Crossing crossing{seen[i].z + edge.z * along, corners[i] + (corners[j] - corners[i]) * along, {}};
    crossing.weights[i] = 1 - along;
    crossing.weights[j] = along;
    return crossing;
}

} // namespace

/// In world space but for the object's offset, with the axes in the ray's order.
PICKRAY_INLINE RaySpace::Corners RaySpace::turn(const Corners& corners) const {
    if (only_moves_) return {ray_.in_order(corners[0]), ray_.in_order(corners[1]), ray_.in_order(corners[2])};
    const Affine turn{{to_world_.rows[ray_.x], to_world_.rows[ray_.y], to_world_.rows[ray_.z]}, {}};
    return {turn.direction(corners[0]), turn.direction(corners[1]), turn.direction(corners[2])};
}

PICKRAY_INLINE RaySpace::Corners RaySpace::see(const Corners& turned) const {
    return {ray_.shear(turned[0]) + offset_, ray_.shear(turned[1]) + offset_, ray_.shear(turned[2]) + offset_};
}

/// `level` is a world coordinate, but for the object's offset.
PICKRAY_INLINE double RaySpace::distance_to_level(std::size_t axis, double level) const {
    // Objects with different offsets agree on the sum, but far from the origin it may lose digits.
    const double offset = on_axis(to_world_.offset, axis);
    const double origin = on_axis(ray_.ray.origin, axis);
    const double sum = level + offset;
    const bool is_exact = sum - offset == level && sum - level == offset;
    return (is_exact ? sum - origin : level + (offset - origin)) / on_axis(ray_.ray.direction, axis) + 0.0;
}

std::optional<Crossing> RaySpace::cross(const Corners& corners) const {
    const Corners turned = turn(corners);
    const Corners seen = see(turned);
    const Vec3 areas = edge_functions(seen);
    const double spread = spread_of(seen);
    // More than any edge's own doubt, so what passes gets the answer that `cross_closely` would give.
    const double doubt = 2 * most_blur_ * spread;
    if (!(std::max(least(areas), -largest(areas)) > doubt) || is_sliver(areas, spread)) return cross_closely(corners);
    Crossing crossing = cross_inside(corners, seen, areas);
    // This is `level_distance` for a triangle with an area, which is level on one axis at most.
    if (const Vec3 rise = rise_of(turned); least(rise) == 0) {
        const std::size_t flat = largest_axis(-rise);
        const std::size_t axis = std::array{ray_.x, ray_.y, ray_.z}[flat];
        if (std::abs(on_axis(ray_.ray.direction, axis)) > least_level_slope) {
            crossing.distance = distance_to_level(axis, on_axis(turned[0], flat));
        }
    }
    return crossing;
}

std::optional<Crossing> RaySpace::cross_closely(const Corners& corners) const {
    const Corners seen = see(turn(corners));
    const auto& [a, b, c] = seen;
    const Vec3 areas = edge_functions(seen);
    // Moving one end of an edge changes its function by that much times the other end's distance from the ray.
    const Vec3 moved{blur(magnitude(corners[0])), blur(magnitude(corners[1])), blur(magnitude(corners[2]))};
    const Vec3 away{sideways(a), sideways(b), sideways(c)};
    const Vec3 doubt{moved.y * away.z + moved.z * away.y, moved.z * away.x + moved.x * away.z,
                     moved.x * away.y + moved.y * away.x};

    const int positive = int{areas.x > doubt.x} + int{areas.y > doubt.y} + int{areas.z > doubt.z};
    const int negative = int{areas.x < -doubt.x} + int{areas.y < -doubt.y} + int{areas.z < -doubt.z};
    if ((positive > 0) == (negative > 0)) return std::nullopt;
    if (positive + negative < 3) {
        const Vec3 size = abs(areas);
        const std::array<bool, 3> on_line{size.x <= doubt.x, size.y <= doubt.y, size.z <= doubt.z};
        if (std::optional<Crossing> crossing = cross_outline(corners, seen, on_line)) return crossing;
        const Vec3 inward = positive > 0 ? areas : -areas;
        if (!(inward.x > 0 && inward.y > 0 && inward.z > 0)) return std::nullopt;
    }
    const Vec3 trusted =
        is_sliver(areas, spread_of(seen))
            ? Vec3{precise_edge_function(b, c), precise_edge_function(c, a), precise_edge_function(a, b)}
            : areas;
    Crossing crossing = cross_inside(corners, seen, trusted);
    crossing.distance = level_distance(corners).value_or(crossing.distance);
    return crossing;
}

std::optional<double> RaySpace::level_distance(const Corners& points) const {
    const Corners turned = turn(points);
    const Vec3 rise = rise_of(turned);
    const std::array<std::size_t, 3> axes{ray_.x, ray_.y, ray_.z};
    std::optional<double> distance;
    double steepest = least_level_slope;
    for (std::size_t i = 0; i < 3; ++i) {
        const double slope = std::abs(ray_.ray.direction[axes[i]]);
        if (rise[i] != 0 || slope <= steepest) continue;
        steepest = slope;
        distance = distance_to_level(axes[i], turned[0][i]);
    }
    return distance;
}

std::optional<Crossing> RaySpace::cross_outline(const Corners& corners, const Corners& seen,
                                                const std::array<bool, 3>& on_line) const {
    for (std::size_t i = 0; i < 3; ++i) {
        if (sideways(seen[i]) > corner_blurs * blur(magnitude(corners[i]))) continue;
        Crossing crossing{level_distance({corners[i], corners[i], corners[i]}).value_or(seen[i].z), corners[i], {}};
        crossing.weights[i] = 1;
        return crossing;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        if (!on_line[i]) continue;
        const std::size_t from = (i + 1) % 3;
        const std::size_t to = (i + 2) % 3;
        std::optional<Crossing> crossing = cross_edge(corners, seen, from, to);
        if (!crossing) continue;
        crossing->distance = level_distance({corners[from], corners[to], corners[to]}).value_or(crossing->distance);
        return crossing;
    }
    return std::nullopt;
}

} // namespace pickray::detail

namespace pickray {

std::optional<FlatHit> intersect(const Ray& ray, const Triangle& triangle) {
    using namespace detail;
    const std::optional<Ray> line = unit_ray(ray);
    const std::optional<Vec3> normal = unit(cross(triangle.b - triangle.a, triangle.c - triangle.a));
    if (!line || !normal) return std::nullopt;

    // From the ray's origin, so that a triangle far from the world's keeps its digits.
    const std::array<Vec3, 3> corners{triangle.a - ray.origin, triangle.b - ray.origin, triangle.c - ray.origin};
    const double reach = std::max({magnitude(corners[0]), magnitude(corners[1]), magnitude(corners[2])});
    const std::optional<Crossing> crossing =
        RaySpace(ShearedRay(Ray{{}, line->direction}), Affine{}, Inverse{}, reach).cross(corners);
    if (!crossing || !(crossing->distance >= 0 && crossing->distance <= ray.max_distance)) return std::nullopt;
    const Vec3 weights = crossing->weights;
    const Vec3 position = triangle.a + (triangle.b - triangle.a) * weights.y + (triangle.c - triangle.a) * weights.z;
    return FlatHit{crossing->distance, position, *normal, weights};
}

} // namespace pickray
