#include "oracle/meshes.hpp"

#include <numbers>
#include <numeric>

namespace oracle {

namespace {

void add_quad(Geometry& geometry, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    if (a != b) geometry.indices.insert(geometry.indices.end(), {a, b, c});
    if (c != d && a != d) geometry.indices.insert(geometry.indices.end(), {a, c, d});
}

template <class Position> Geometry grid(std::uint32_t cells, Position position) {
    Geometry geometry;
    const auto coordinate = [cells](std::uint32_t i) { return (2.0 * i - cells) / cells; };
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const std::uint32_t at = row * (cells + 1) + column;
            geometry.positions.push_back(position(coordinate(column), coordinate(row)).floats());
            if (row < cells && column < cells) add_quad(geometry, at, at + 1, at + cells + 2, at + cells + 1);
        }
    }
    return geometry;
}

std::vector<std::uint32_t> permutation(Random& random, std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[random.below(i)]);
    return order;
}

void add_indices(Geometry& geometry) {
    if (!geometry.indices.empty()) return;
    geometry.indices.resize(geometry.positions.size());
    std::iota(geometry.indices.begin(), geometry.indices.end(), 0U);
}

} // namespace

Geometry ball(Random& random, std::uint32_t rings, double roughness) {
    Geometry geometry;
    const std::uint32_t around = 2 * rings;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        for (std::uint32_t step = 0; step < (ring % rings == 0 ? 1 : around); ++step) {
            const double down = std::numbers::pi * ring / rings;
            const double turn = std::numbers::pi * step / rings;
            const Point out{std::sin(down) * std::cos(turn), std::sin(down) * std::sin(turn), std::cos(down)};
            geometry.positions.push_back((out * random.between(1 - roughness, 1)).floats());
        }
    }
    const auto at = [&](std::uint32_t ring, std::uint32_t step) {
        return ring == 0 ? 0 : 1 + (ring - 1) * around + (ring == rings ? 0 : step % around);
    };
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t step = 0; step < around; ++step) {
            add_quad(geometry, at(ring, step + 1), at(ring, step), at(ring + 1, step), at(ring + 1, step + 1));
        }
    }
    return geometry;
}

Geometry cube(std::uint32_t cells) {
    Geometry geometry;
    for (const double s : {-1.0, 1.0}) {
        append(geometry, grid(cells, [s](double u, double v) { return Point{s * u, v, s}; }));
        append(geometry, grid(cells, [s](double u, double v) { return Point{s, s * u, v}; }));
        append(geometry, grid(cells, [s](double u, double v) { return Point{v, s, s * u}; }));
    }
    return geometry;
}

Geometry terrain(Random& random, std::uint32_t cells, double roughness) {
    return grid(cells, [&](double x, double y) { return Point{x, y, random.between(-roughness, roughness)}; });
}

Geometry soup(Random& random, std::uint32_t primitives, double size, pr::Topology topology) {
    Geometry geometry;
    geometry.topology = topology;
    for (std::uint32_t i = 0; i < primitives; ++i) {
        const Point center = random.point() * 0.7;
        for (std::uint32_t corner = 0; corner < geometry.corner_count(); ++corner) {
            geometry.positions.push_back((center + random.point() * size).floats());
        }
    }
    return geometry;
}

Geometry needles(Random& random, std::uint32_t triangles, double width) {
    Geometry geometry;
    for (std::uint32_t i = 0; i < triangles; ++i) {
        const Point tip = random.direction();
        const Point foot = random.direction();
        const Point heel = foot + random.direction() * width;
        geometry.positions.insert(geometry.positions.end(), {tip.floats(), foot.floats(), heel.floats()});
    }
    return geometry;
}

Geometry polyline(Random& random, std::uint32_t segments) {
    Geometry geometry;
    geometry.topology = pr::Topology::lines;
    Point at = random.point();
    for (std::uint32_t i = 0; i <= segments; ++i) {
        geometry.positions.push_back(at.floats());
        if (i < segments) geometry.indices.insert(geometry.indices.end(), {i, i + 1});
        at = at * 0.6 + random.point() * 0.5;
    }
    return geometry;
}

void shuffle(Random& random, Geometry& geometry) {
    const Geometry old = geometry;
    const std::vector<std::uint32_t> numbers = permutation(random, old.positions.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) geometry.positions[numbers[i]] = old.positions[i];
    geometry.indices.clear();
    for (const std::uint32_t primitive : permutation(random, old.primitive_count())) {
        for (std::uint32_t corner = 0; corner < old.corner_count(); ++corner) {
            geometry.indices.push_back(numbers[old.vertex(primitive, corner)]);
        }
    }
}

void unweld(Geometry& geometry) {
    add_indices(geometry);
    std::vector<Float3> positions;
    positions.reserve(geometry.indices.size());
    for (const std::uint32_t index : geometry.indices) positions.push_back(geometry.positions[index]);
    geometry.positions = std::move(positions);
    geometry.indices.clear();
}

void transform(Geometry& geometry, const Affine& by) {
    for (Float3& position : geometry.positions) position = by.point(position).floats();
}

void append(Geometry& geometry, const Geometry& other) {
    add_indices(geometry);
    const auto base = static_cast<std::uint32_t>(geometry.positions.size());
    geometry.positions.insert(geometry.positions.end(), other.positions.begin(), other.positions.end());
    for (std::uint32_t primitive = 0; primitive < other.primitive_count(); ++primitive) {
        for (std::uint32_t corner = 0; corner < other.corner_count(); ++corner) {
            geometry.indices.push_back(base + other.vertex(primitive, corner));
        }
    }
}

} // namespace oracle
