#include "oracle/probe.hpp"

#include <optional>

namespace oracle {

namespace {

using Corners = std::array<Point, 3>;

Point flat(Point p) { return {p.x, p.y, 0}; }

bool plainly_beside(const Corners& c, double blur) {
    return std::min({c[0].x, c[1].x, c[2].x}) > blur || std::max({c[0].x, c[1].x, c[2].x}) < -blur ||
           std::min({c[0].y, c[1].y, c[2].y}) > blur || std::max({c[0].y, c[1].y, c[2].y}) < -blur;
}

// In the probe's frame, the line is the z axis: it meets the triangle if the flattened triangle holds (0, 0).
std::optional<Crossing> cross_triangle(const Corners& c, double blur) {
    std::array<double, 3> areas{};
    double to_outline = infinity;
    double perimeter = 0;
    double flat_perimeter = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const Point p = c[(i + 1) % 3];
        const Point q = c[(i + 2) % 3];
        areas[i] = outer(p, q - p).z;
        to_outline = std::min(to_outline, norm(nearest_on_segment({}, flat(p), flat(q))));
        perimeter += norm(q - p);
        flat_perimeter += norm(flat(q - p));
    }
    const double area = areas[0] + areas[1] + areas[2];
    const bool has_width = std::abs(area) > blur * flat_perimeter;
    const bool inside = has_width && areas[0] * area >= 0 && areas[1] * area >= 0 && areas[2] * area >= 0;
    if (!inside && to_outline > blur) return std::nullopt;

    Crossing crossing;
    crossing.sure = to_outline > blur;
    crossing.barycentric_slack = has_width ? 2 * blur * flat_perimeter / std::abs(area) : 1;
    const Point weights = has_width ? Point{areas[0], areas[1], areas[2]} * (1 / area) : Point{1, 1, 1} * (1.0 / 3);
    const double depth = std::max({c[0].z, c[1].z, c[2].z}) - std::min({c[0].z, c[1].z, c[2].z});
    crossing.hit.barycentric = weights.vec3();
    crossing.hit.distance = inner(weights, {c[0].z, c[1].z, c[2].z});
    crossing.distance_slack = 2 * blur + crossing.barycentric_slack * depth;
    crossing.normal_slack = 2 * blur * perimeter / norm(outer(c[1] - c[0], c[2] - c[0]));
    return crossing;
}

} // namespace

std::vector<Crossing> cross_triangles(const Object& object, const Probe& probe) {
    const Geometry& geometry = *object.geometry();
    if (geometry.topology != pr::Topology::triangles) return {};

    const Point across = perpendicular(probe.direction);
    const Affine to_frame = Affine{across, outer(probe.direction, across), probe.direction, {}}.transposed();
    std::vector<Point> seen = object.vertices;
    for (Point& vertex : seen) vertex = to_frame.direction(vertex - probe.origin);

    std::vector<Crossing> result;
    const std::uint32_t count = geometry.primitive_count();
    for (std::uint32_t triangle = 0; triangle < count; ++triangle) {
        const std::array<std::uint32_t, 3> v{geometry.vertex(triangle, 0), geometry.vertex(triangle, 1),
                                             geometry.vertex(triangle, 2)};
        const Corners corners{seen[v[0]], seen[v[1]], seen[v[2]]};
        if (plainly_beside(corners, probe.blur)) continue;
        std::optional<Crossing> crossing = cross_triangle(corners, probe.blur);
        if (!crossing) continue;

        pr::Hit& hit = crossing->hit;
        hit.primitive = triangle;
        hit.face = object.geometry()->face(triangle);
        hit.vertices = v;
        hit.vertex_count = 3;
        hit.texcoord = geometry.texcoord(triangle, hit.barycentric);
        hit.normal = object.normal(triangle).vec3();
        hit.front_face = inner(hit.normal, probe.direction) < 0;
        result.push_back(*crossing);
    }
    return result;
}

} // namespace oracle
