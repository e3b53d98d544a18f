#include "common/narrow.hpp"
#include "demo/figures.hpp"
#include "demo/modelling.hpp"
#include "model/make_model.hpp"

#include <cmath>

// A small garden of the things that picking by bounding boxes gets wrong. The ground's top is at y = 0, and what
// stands on it is sunk in a little, so that no two faces share a plane.
namespace pickray::io::detail::demo {
namespace {

constexpr double sunk = -0.03;
constexpr Vec3 y_axis{0, 1, 0};

// The default camera looks at the middle of the scene's bounds, which is in the ring's hole, and on to the pearl.
void add_ring_and_pearl(Document& document) {
    const auto facing = quaternion(y_axis, 0.2);
    add_object(document, "ring", painted(torus(1.4, 0.23), palette::gold), {{0, 1.85, 0}, facing});
    add_object(document, "ring stand", painted(block({1.7, 0.38, 0.95}, 0.25, 0.07), palette::slate),
               {{0, sunk, 0}, facing});
    add_object(document, "pearl", painted(ball({0.6, 0.6, 0.6}), palette::coral), {{-0.48, 1.08, -1.9}});
    add_object(document, "pedestal", painted(disc(0.5, 0.6, 0.07), palette::ivory), {{-0.48, sunk, -1.9}});
}

// One mesh drawn twice, the second time under a transform that turns it inside out unless it is made up for.
void add_horns(Document& document) {
    const Curve curl = [](double t) {
        const double angle = -0.5 + 9.2 * t;
        const double radius = 0.62 * (1 - 0.85 * t);
        return Vec3{0.55 - radius * std::cos(angle), 0.32 + radius * std::sin(angle) + 0.3 * t, 0.2 * t};
    };
    const std::uint32_t horn = add_part(document, painted(tube(
                                                              curl, [](double t) { return 0.15 - 0.1 * t; }, 72),
                                                          palette::plum));
    add_node(document, "horn", {horn}, {.translation = {0.65, 0, 2.45}});
    add_node(document, "mirrored horn", {horn}, {.translation = {-0.05, 0, 2.45}, .scale = {-1, 1, 1}});
}

void add_overlapping_solids(Document& document) {
    add_object(document, "cube", painted(block({1.2, 1.2, 1.2}, 0.12, 0.09), palette::sky),
               {{4.05, sunk, 1.3}, quaternion(y_axis, -0.3)});
    add_object(document, "cone", painted(cone(0.68, 1.75), palette::apricot), {{5, 2 * sunk, 1.5}});
    add_object(document, "ball", painted(ball({0.5, 0.5, 0.5}), palette::ivory), {{4.25, 0.48, 2.2}});
}

Part thin(Topology topology, std::uint32_t srgb) {
    return {.topology = topology, .material = {.color = linear_color(srgb)}};
}

void add_bunting(Document& document, Vec3 from, Vec3 to) {
    const Vec3 height{0, 4.1, 0};
    Part poles;
    for (const Vec3 foot : {from, to}) {
        append(poles, rod(foot, foot + height, 0.055));
        append(poles, moved(ball({0.11, 0.11, 0.11}), foot + height + Vec3{0, 0.1, 0}));
    }
    add_object(document, "poles", painted(poles, palette::bark));

    constexpr std::uint32_t segments = 45;
    const auto hanging = [&](std::uint32_t i) {
        const double t = static_cast<double>(i) / segments;
        return from + (to - from) * t + height - y_axis * (0.05 + 2 * t * (1 - t));
    };
    Part wire = thin(Topology::lines, palette::ivory);
    for (std::uint32_t i = 0; i <= segments; ++i) wire.positions.push_back(narrow(hanging(i)));
    for (std::uint32_t i = 0; i < segments; ++i) wire.indices.insert(wire.indices.end(), {i, i + 1});
    add_object(document, "wire", wire);

    constexpr std::array colors{palette::coral, palette::gold, palette::sky, palette::ivory};
    Part flags;
    for (std::uint32_t i = 1; i + 3 < segments; i += 4) {
        const Vec3 left = hanging(i);
        const Vec3 right = hanging(i + 3);
        const Vec3 tip = (left + right) / 2 + Vec3{0, -0.55, 0.1 * std::sin(i)};
        for (const Vec3 corner : {left, tip, right}) {
            flags.positions.push_back(narrow(corner));
            flags.normals.push_back(narrow(normalize(cross(tip - left, right - left))));
            flags.colors.push_back(linear_color(colors[i / 4 % colors.size()]));
        }
    }
    add_object(document, "flags", flags);
}

// An icosahedron's corners are the cyclic permutations of (0, +-1, +-phi), and its edges are 2 long.
void add_cage(Document& document, Vec3 foot) {
    const double phi = (1 + std::sqrt(5.0)) / 2;
    constexpr double scale = 0.45;
    std::vector<Vec3> corners;
    for (const double a : {-1.0, 1.0}) {
        for (const double b : {-phi, phi}) corners.insert(corners.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
    Part cage = thin(Topology::lines, palette::navy);
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        cage.positions.push_back(narrow(corners[i] * scale));
        for (std::uint32_t j = 0; j < i; ++j) {
            if (length(corners[i] - corners[j]) < 2.1) cage.indices.insert(cage.indices.end(), {j, i});
        }
    }
    const Trs place{foot + y_axis * (phi * scale + 0.01), quaternion(y_axis, 0.7)};
    add_object(document, "cage", cage, place);

    constexpr int count = 90;
    Part sparks = thin(Topology::points, palette::coral);
    for (int i = 0; i < count; ++i) sparks.positions.push_back(narrow(spread_on_sphere(i, count) * 0.36));
    add_object(document, "sparks", sparks, place);
}

Document garden() {
    Document document;
    add_object(document, "ground", painted(block({13, 0.45, 6.8}, 1.3, 0.12), palette::sand), {{0, -0.45, 0}});
    add_ring_and_pearl(document);
    add_horns(document);
    add_overlapping_solids(document);
    add_robot(document, {{-4.7, 0, 1}, quaternion(y_axis, 0.45)});
    add_object(document, "lawn", painted(disc(1.45, 0.16, 0.07), palette::moss), {{4.3, -0.07, -1.6}});
    add_tree(document, {4.3, 0, -1.6});
    add_bunting(document, {-4.6, 0, -2.7}, {1.2, 0, -3});
    add_cage(document, {-2.4, 0, 1.7});
    return document;
}

} // namespace
} // namespace pickray::io::detail::demo

namespace pickray::io {

Model demo_model() { return *detail::make_model(detail::demo::garden(), {}); }

} // namespace pickray::io
