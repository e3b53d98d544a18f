#include "demo/modelling.hpp"

#include "common/image.hpp"
#include "common/narrow.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail::demo {
namespace {

/// Points that run anticlockwise about the way to the next ring, or one point that closes an end.
using Ring = std::vector<Vec3>;

Vec3 widen(const std::array<float, 3>& p) { return {p[0], p[1], p[2]}; }

// Weighting by area keeps a large flat face flat beside its narrow bevel.
void add_smooth_normals(Part& part) {
    std::vector<Vec3> sums(part.positions.size());
    for (std::size_t i = 0; i < part.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return widen(part.positions[part.indices[i + k]]); };
        const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
        for (std::size_t k = 0; k < 3; ++k) sums[part.indices[i + k]] = sums[part.indices[i + k]] + normal;
    }
    for (const Vec3 sum : sums) part.normals.push_back(narrow(normalize(sum)));
}

enum class Ends { apart, joined };

Part loft(const std::vector<Ring>& rings, Ends ends = Ends::apart) {
    Part part;
    std::vector<std::size_t> starts;
    for (const Ring& ring : rings) {
        starts.push_back(part.positions.size());
        for (const Vec3 point : ring) part.positions.push_back(narrow(point));
    }
    const auto vertex = [&](std::size_t ring, std::size_t i) {
        return static_cast<std::uint32_t>(starts[ring] + i % rings[ring].size());
    };
    const auto triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        if (a != b && b != c) part.indices.insert(part.indices.end(), {a, b, c});
    };
    for (std::size_t low = 0; low < rings.size() - (ends == Ends::joined ? 0 : 1); ++low) {
        const std::size_t high = (low + 1) % rings.size();
        for (std::size_t i = 0; i < std::max(rings[low].size(), rings[high].size()); ++i) {
            triangle(vertex(low, i), vertex(low, i + 1), vertex(high, i + 1));
            triangle(vertex(low, i), vertex(high, i + 1), vertex(high, i));
        }
    }
    add_smooth_normals(part);
    return part;
}

Ring circle(Vec3 center, Vec3 first, Vec3 second, int sides) {
    Ring ring;
    for (int i = 0; i < sides; ++i) {
        const double angle = 2 * pi * i / sides;
        ring.push_back(center + std::cos(angle) * first + std::sin(angle) * second);
    }
    return ring;
}

Ring level_circle(double height, double radius_x, double radius_z) {
    return circle({0, height, 0}, {radius_x, 0, 0}, {0, 0, -radius_z}, 40);
}

// Four quarter circles, pushed apart by `reach` in x and z.
Ring rounded_rectangle(double height, Vec2 reach, double radius) {
    constexpr int steps = 10;
    constexpr std::array<Vec2, 4> signs{{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
    Ring ring;
    double quarter = 0;
    for (const Vec2 sign : signs) {
        for (int i = 0; i <= steps; ++i) {
            const double angle = (quarter + static_cast<double>(i) / steps) * pi / 2;
            ring.emplace_back(sign.x * reach.x + radius * std::cos(angle), height,
                              -sign.y * reach.y - radius * std::sin(angle));
        }
        ++quarter;
    }
    return ring;
}

Part bevelled(double height, double bevel, const std::function<Ring(double y, double inset)>& outline) {
    constexpr int steps = 4;
    std::vector<Ring> rings{Ring{Vec3{}}};
    for (int i = 0; i <= steps; ++i) {
        const double angle = pi / 2 * i / steps;
        rings.push_back(outline(bevel * (1 - std::cos(angle)), bevel * (1 - std::sin(angle))));
    }
    for (int i = 0; i <= steps; ++i) {
        const double angle = pi / 2 * i / steps;
        rings.push_back(outline(height - bevel * (1 - std::sin(angle)), bevel * (1 - std::cos(angle))));
    }
    rings.push_back({Vec3{0, height, 0}});
    return loft(rings);
}

template <class T> void extend(std::vector<T>& list, const std::vector<T>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

} // namespace

Part ball(Vec3 radii) {
    constexpr int steps = 20;
    std::vector<Ring> rings{Ring{Vec3{0, -radii.y, 0}}};
    for (int i = 1; i < steps; ++i) {
        const double angle = pi * i / steps;
        rings.push_back(level_circle(-radii.y * std::cos(angle), radii.x * std::sin(angle), radii.z * std::sin(angle)));
    }
    rings.push_back({Vec3{0, radii.y, 0}});
    return loft(rings);
}

Part torus(double radius, double thickness) {
    std::vector<Ring> rings;
    for (const Vec3 outward : circle({}, {1, 0, 0}, {0, 1, 0}, 80)) {
        rings.push_back(circle(outward * radius, outward * thickness, {0, 0, -thickness}, 24));
    }
    return loft(rings, Ends::joined);
}

Part cone(double radius, double height) {
    constexpr std::array<Vec2, 7> profile{
        {{0.95, 0}, {0.99, 0.012}, {1, 0.035}, {0.985, 0.06}, {0.53, 0.51}, {0.075, 0.96}, {0.045, 0.988}}};
    std::vector<Ring> rings{Ring{Vec3{}}};
    for (const Vec2 point : profile)
        rings.push_back(level_circle(point.y * height, point.x * radius, point.x * radius));
    rings.push_back({Vec3{0, height, 0}});
    return loft(rings);
}

Part block(Vec3 size, double corner, double bevel) {
    const Vec2 reach{size.x / 2 - corner, size.z / 2 - corner};
    return bevelled(size.y, bevel, [&](double y, double inset) { return rounded_rectangle(y, reach, corner - inset); });
}

Part disc(double radius, double height, double bevel) {
    return bevelled(height, bevel,
                    [&](double y, double inset) { return level_circle(y, radius - inset, radius - inset); });
}

Part tube(const Curve& path, const Taper& radius, int steps) {
    const auto heading = [&](double t) {
        return normalize(path(std::min(t + 1e-3, 1.0)) - path(std::max(t - 1e-3, 0.0)));
    };
    // Carrying one side direction along the path keeps the tube from twisting.
    Vec3 side{0.1, 0.2, 1};
    std::vector<Ring> rings{Ring{path(0) - heading(0) * radius(0)}};
    const auto add_ring = [&](double t, double cap_angle) {
        const Vec3 ahead = heading(t);
        side = normalize(side - ahead * dot(side, ahead));
        const double width = radius(t) * std::cos(cap_angle);
        rings.push_back(
            circle(path(t) + ahead * radius(t) * std::sin(cap_angle), side * width, cross(ahead, side) * width, 16));
    };
    for (int i = -3; i < 0; ++i) add_ring(0, i * pi / 8);
    for (int i = 0; i <= steps; ++i) add_ring(static_cast<double>(i) / steps, 0);
    for (int i = 1; i <= 3; ++i) add_ring(1, i * pi / 8);
    rings.push_back({path(1) + heading(1) * radius(1)});
    return loft(rings);
}

Part rod(Vec3 from, Vec3 to, double radius) {
    return tube([&](double t) { return from + (to - from) * t; }, [&](double) { return radius; });
}

Part moved(Part part, const Mat4& transform) {
    for (auto& position : part.positions) position = narrow(transform_point(transform, widen(position)));
    for (auto& normal : part.normals) normal = narrow(normalize(transform_direction(transform, widen(normal))));
    return part;
}

Part moved(Part part, Vec3 offset) { return moved(std::move(part), translation(offset)); }

void append(Part& part, const Part& addition) {
    const auto first = static_cast<std::uint32_t>(part.positions.size());
    for (const std::uint32_t index : addition.indices) part.indices.push_back(first + index);
    extend(part.positions, addition.positions);
    extend(part.normals, addition.normals);
    extend(part.joints, addition.joints);
    extend(part.weights, addition.weights);
}

std::array<float, 4> linear_color(std::uint32_t srgb) {
    const auto channel = [&](int shift) { return srgb_to_linear((srgb >> shift & 0xffU) / 255.0); };
    return {channel(16), channel(8), channel(0), 1};
}

Part painted(Part solid, std::uint32_t srgb) {
    solid.material.color = linear_color(srgb);
    solid.material.double_sided = false;
    return solid;
}

std::array<double, 4> quaternion(Vec3 axis, double radians) {
    const Vec3 v = normalize(axis) * std::sin(radians / 2);
    return {v.x, v.y, v.z, std::cos(radians / 2)};
}

Vec3 spread_on_sphere(int i, int count) {
    const double golden_angle = pi * (3 - std::sqrt(5.0));
    const double y = 1 - (2.0 * i + 1) / count;
    const double radius = std::sqrt(1 - y * y);
    return {radius * std::cos(i * golden_angle), y, radius * std::sin(i * golden_angle)};
}

std::uint32_t add_part(Document& document, Part part) {
    document.parts.push_back(std::move(part));
    return static_cast<std::uint32_t>(document.parts.size() - 1);
}

std::uint32_t add_node(Document& document, std::string name, std::vector<std::uint32_t> parts, const Trs& trs) {
    document.nodes.push_back({.name = std::move(name), .trs = trs, .parts = std::move(parts)});
    return static_cast<std::uint32_t>(document.nodes.size() - 1);
}

std::uint32_t add_object(Document& document, std::string name, Part part, const Trs& trs) {
    return add_node(document, std::move(name), {add_part(document, std::move(part))}, trs);
}

} // namespace pickray::io::detail::demo
