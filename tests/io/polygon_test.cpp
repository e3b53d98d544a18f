#include "common/triangulate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

namespace pickray::io::test {
namespace {

using Outline = std::vector<Vec2>;
using Indices = std::vector<std::uint32_t>;

double doubled_area(Vec2 a, Vec2 b, Vec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

Indices triangles_of(const Outline& outline, Vec3 u = {1, 0, 0}, Vec3 v = {0, 1, 0}, Vec3 origin = {}) {
    std::vector<Vec3> corners;
    for (const Vec2 p : outline) corners.push_back(origin + u * p.x + v * p.y);
    Indices triangles;
    detail::triangulate(corners, triangles);
    return triangles;
}

// Signed areas always add up to the polygon's. Unsigned ones do only if no triangle is flipped, and then the triangles
// cover each point as often as the outline winds round it.
testing::AssertionResult tiles(const Outline& outline, const Indices& triangles) {
    if (triangles.size() != 3 * (outline.size() - 2)) return testing::AssertionFailure() << "wrong count";
    double area = 0;
    for (std::size_t i = 2; i < outline.size(); ++i) area += doubled_area(outline[0], outline[i - 1], outline[i]);
    double covered = 0;
    double wound = 0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const double piece =
            doubled_area(outline.at(triangles[i]), outline.at(triangles[i + 1]), outline.at(triangles[i + 2]));
        covered += std::abs(piece);
        wound += piece;
    }
    if (std::max(std::abs(covered - std::abs(area)), std::abs(wound - area)) <= 1e-7 * std::abs(area))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "covers " << covered / 2 << " of " << area / 2;
}

/// Tries each first corner, both windings, and planes that face each way.
void expect_tiled(Outline outline) {
    const std::array<std::array<Vec3, 3>, 4> planes{{{{{1, 0, 0}, {0, 1, 0}, {}}},
                                                     {{{0, 0, 1e-6}, {0, 1e-6, 0}, {}}},
                                                     {{{1, 0, 0}, {0, 0, 1}, {5e5, 5.4e6, 100}}},
                                                     {{{2, 1, 2}, {-2, 2, 1}, {1, 2, 3}}}}};
    for (std::size_t turn = 0; turn < 2 * outline.size(); ++turn) {
        if (turn == outline.size()) std::reverse(outline.begin(), outline.end());
        std::rotate(outline.begin(), outline.begin() + 1, outline.end());
        for (const auto& [u, v, origin] : planes)
            ASSERT_TRUE(tiles(outline, triangles_of(outline, u, v, origin))) << turn;
    }
}

template <class Radius> Outline around(std::size_t corners, Radius radius) {
    Outline outline;
    for (std::size_t i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(corners);
        outline.push_back(Vec2{std::cos(angle), std::sin(angle)} * radius());
    }
    return outline;
}

TEST(Polygons, AConvexOneFansFromItsFirstCorner) {
    EXPECT_EQ(triangles_of({{0, 0}, {1, 0}, {1, 1}, {0, 1}}), (Indices{0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(triangles_of({{0, 0}, {0, 2}, {1, 2}, {2, 2}, {2, 0}}), (Indices{0, 1, 2, 0, 2, 3, 0, 3, 4}));
    const Indices huge = triangles_of(around(200'000, [] { return 1.0; }));
    for (std::size_t i = 0; i < huge.size(); i += 3) ASSERT_EQ(huge[i], 0U);
}

TEST(Polygons, ConcaveOnesAreTiled) {
    expect_tiled({{0, 0}, {4, 0}, {1, 1}, {0, 4}});
    expect_tiled({{0, 0}, {9, 0}, {9, 1}, {3, 1}, {3, 8}, {9, 8}, {9, 9}, {0, 9}});
    expect_tiled({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
}

TEST(Polygons, RepeatedCornersAndSpikesAddNoArea) {
    expect_tiled({{0, 0}, {4, 0}, {4, 0}, {1, 1}, {1, 1}, {0, 4}, {0, 0}});
    expect_tiled({{0, 0}, {4, 0}, {4, 2}, {7, 2}, {7, 5}, {7, 2}, {4, 2}, {4, 4}, {0, 4}});
    expect_tiled({{0, 0}, {1, 1}, {3, 3}, {2, 2}});
    expect_tiled({{1, 1}, {1, 1}, {1, 1}, {1, 1}});
}

TEST(Polygons, KeyholesStayOpen) {
    expect_tiled({{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}});
    expect_tiled({{0, 0},
                  {9, 0},
                  {9, 4},
                  {0, 4},
                  {0, 0},
                  {1, 1},
                  {1, 3},
                  {3, 3},
                  {5, 3},
                  {7, 3},
                  {7, 1},
                  {5, 1},
                  {5, 3},
                  {3, 3},
                  {3, 1},
                  {1, 1}});
}

TEST(Polygons, IslandsJoinedByABridgeStayApart) {
    expect_tiled({{0, 0}, {2, 0}, {2, 2}, {5, 2}, {7, 2}, {7, 4}, {5, 4}, {5, 2}, {2, 2}, {0, 2}});
    expect_tiled({{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {2, 4}, {2, 2}, {0, 2}});
    expect_tiled({{0, 0}, {2, 0}, {2, 2}, {6, 3}, {5, 6}, {7, 8}, {4, 8}, {5, 6}, {6, 3}, {2, 2}});
}

TEST(Polygons, OneThatCrossesItselfStillGivesItsTriangles) {
    EXPECT_EQ(triangles_of({{0, 0}, {3, 2}, {3, 0}, {0, 1}}).size(), 6U);
    EXPECT_EQ(triangles_of({{0, 3}, {-2, -3}, {3, 1}, {-3, 1}, {2, -3}}).size(), 9U);
}

// Adds cells of a grid one at a time, each by pushing an edge of the outline round it. Where the shape meets itself,
// that leaves slits, keyholes and pinched corners.
Outline grow_cells(std::mt19937& random, int steps) {
    Outline outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    Outline centres{{0.5, 0.5}};
    for (int step = 0; step < steps; ++step) {
        const std::size_t edge = random() % outline.size();
        const Vec2 a = outline[edge];
        const Vec2 b = outline[(edge + 1) % outline.size()];
        const Vec2 out{b.y - a.y, a.x - b.x};
        const Vec2 centre = (a + b + out) / 2;
        if (std::find(centres.begin(), centres.end(), centre) != centres.end()) continue;
        centres.push_back(centre);
        outline.insert(outline.begin() + static_cast<std::ptrdiff_t>(edge) + 1, {a + out, b + out});
    }
    return outline;
}

TEST(Polygons, RandomOnesAreTiled) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> radius(0.05, 1);
    for (int i = 0; i < 2000; ++i) {
        const Outline star = around(4 + random() % 40, [&] { return radius(random); });
        ASSERT_TRUE(tiles(star, triangles_of(star))) << i;
        const Outline cells = grow_cells(random, 1 + i % 150);
        ASSERT_TRUE(tiles(cells, triangles_of(cells))) << i;
        ASSERT_TRUE(tiles(cells, triangles_of(cells, {0.3, 0.1, 0.7}, {-0.7, 0.2, 0.1}, {1, 2, 3}))) << i;
    }
}

TEST(Polygons, HugeConcaveOnesAreTiled) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> radius(0.999, 1);
    const Outline coast = around(50'000, [&] { return radius(random); });
    EXPECT_TRUE(tiles(coast, triangles_of(coast)));

    // A spiral band has ears only at its two ends.
    Outline spiral(50'000);
    for (std::size_t i = 0; i < spiral.size() / 2; ++i) {
        const double angle = 10 + 0.05 * static_cast<double>(i);
        spiral[i] = Vec2{std::cos(angle), std::sin(angle)} * (angle + 1);
        spiral[spiral.size() - 1 - i] = Vec2{std::cos(angle), std::sin(angle)} * angle;
    }
    EXPECT_TRUE(tiles(spiral, triangles_of(spiral)));
}

} // namespace
} // namespace pickray::io::test
