#include "unit/support.hpp"

#include <pickray/shapes.hpp>

#include <algorithm>
#include <functional>

namespace pickray::unit {
namespace {

constexpr Ray along_x{{-5, 0, 0}, {3, 0, 0}};
constexpr Box cube{{-1, -1, -1}, {1, 1, 1}};

template <class Solid> void expect_chord(const Ray& ray, const Solid& solid, double entry, double exit, Vec3 normal) {
    const std::optional<SolidHit> hit = intersect(ray, solid);
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->entry, entry, 1e-12);
    EXPECT_NEAR(hit->exit, exit, 1e-12);
    EXPECT_EQ(hit->distance, entry < 0 ? hit->exit : hit->entry);
    EXPECT_TRUE(is_close(hit->position, ray.origin + normalize(ray.direction) * hit->distance));
    EXPECT_TRUE(is_close(hit->normal, normal));
}

/// Calls `check` with one solid of each kind. Each has the x axis inside it from -1 to 1.
template <class Check> void for_each_solid(Check check) {
    check(Sphere{{}, 1});
    check(cube);
    check(OrientedBox{{}, {1, 0.5, 1}, {{{0, 0, 1}, {2, 0, 0}, {0, 1, 0}}}});
    check(Capsule{{0, -2, 0}, {0, 2, 0}, 1});
    check(Capsule{{-0.5, 0, 0}, {0.5, 0, 0}, 0.5});
    check(Capsule{{}, {}, 1});
}

TEST(Shapes, DistancesAreInWorldUnitsAndFromInsideTheHitIsTheWayOut) {
    for_each_solid([](const auto& solid) {
        expect_chord(along_x, solid, 4, 6, {-1, 0, 0});
        expect_chord({{0.5, 0, 0}, {0.1, 0, 0}}, solid, -1.5, 0.5, {1, 0, 0});
        EXPECT_EQ(intersect({{-5, 0, 0}, {1e-300, 0, 0}}, solid).value().distance, 4);
    });
}

TEST(Shapes, BehindOrPastTheEndOfTheRayIsAMiss) {
    for_each_solid([](const auto& solid) {
        EXPECT_FALSE(intersect({{5, 0, 0}, {1, 0, 0}}, solid));
        EXPECT_FALSE(intersect({{-5, 0, 0}, {1, 0, 0}, 3.9}, solid));
        EXPECT_FALSE(intersect({{}, {1, 0, 0}, 0.9}, solid));
        EXPECT_TRUE(intersect({{-5, 0, 0}, {1, 0, 0}, 4}, solid));
    });
}

TEST(Shapes, BadRaysAndBadShapesHitNothing) {
    for (const Ray& ray : {Ray{}, Ray{{not_a_number, 0, 0}, {1, 0, 0}}, Ray{{-5, 0, 0}, {endless, 0, 0}},
                           Ray{{-5, 0, 0}, {1, 0, 0}, not_a_number}}) {
        for_each_solid([&](const auto& solid) { EXPECT_FALSE(intersect(ray, solid)); });
        EXPECT_FALSE(intersect(ray, Plane{{1, 0, 0}, 0}));
    }
    for (const double bad : {-1.0, not_a_number, endless}) {
        EXPECT_FALSE(intersect(along_x, Sphere{{}, bad}));
        EXPECT_FALSE(intersect(along_x, Box{{}, {1, bad, 1}}));
        EXPECT_FALSE(intersect(along_x, OrientedBox{{}, {1, 1, bad}}));
        EXPECT_FALSE(intersect(along_x, Capsule{{}, {0, 1, 0}, bad}));
    }
    EXPECT_FALSE(intersect(along_x, Box{}));
    EXPECT_FALSE(intersect(along_x, Plane{{}, 0}));
    EXPECT_FALSE(intersect(along_x, Plane{{1, 0, 0}, not_a_number}));
}

TEST(Shapes, TouchingCounts) {
    expect_chord({{-5, 1, 0}, {1, 0, 0}}, Sphere{{}, 1}, 5, 5, {0, 1, 0});
    expect_chord({{-5, 1, -1}, {1, -0.0, 0}}, cube, 4, 6, {-1, 0, 0});
    expect_chord({{-5, 1, 0}, {1, 0, 0}}, Capsule{{-1, 0, 0}, {1, 0, 0}, 1}, 4, 6, {0, 1, 0});
}

TEST(Shapes, ZeroSizesWork) {
    expect_chord(along_x, Sphere{}, 5, 5, {-1, 0, 0});
    expect_chord(along_x, Capsule{{0, -1, 0}, {0, 1, 0}, 0}, 5, 5, {-1, 0, 0});
    expect_chord(along_x, Box{{0, -1, -1}, {0, 1, 1}}, 5, 5, {-1, 0, 0});
    expect_chord(along_x, OrientedBox{{}, {0, 1, 1}}, 5, 5, {-1, 0, 0});
    EXPECT_FALSE(intersect({{-5, 1e-300, 0}, {1, 0, 0}}, Sphere{}));
}

TEST(Shapes, BoxWithAxesInOnePlaneIsAPolygon) {
    const OrientedBox square{{}, {1, 1, 1}, {{{}, {0, 1, 0}, {0, 0, 1}}}};
    const OrientedBox hexagon{{}, {1, 1, 1}, {{{0, 1, 1}, {0, 1, 0}, {0, 0, 1}}}};
    expect_chord({{-5, 0.9, 0.9}, {1, 0, 0}}, square, 5, 5, {-1, 0, 0});
    EXPECT_FALSE(intersect({{-5, 1.1, 0}, {1, 0, 0}}, square));
    expect_chord({{-5, 1.9, 1.9}, {1, 0, 0}}, hexagon, 5, 5, {-1, 0, 0});
    EXPECT_FALSE(intersect({{-5, 1.1, -1.1}, {1, 0, 0}}, hexagon));
    EXPECT_FALSE(intersect({{-5, 1, 1}, {1, 0, 0}}, OrientedBox{{}, {1, 1, 1}, {}}));
}

TEST(Shapes, TiltedFlatBoxHasNoHoles) {
    Dice dice(4);
    for (int round = 0; round < 1000; ++round) {
        const Vec3 a = dice.direction(), b = dice.direction();
        const Vec3 target = a * dice.between(-0.9, 0.9) + b * dice.between(-0.9, 0.9);
        const Vec3 direction = dice.direction();
        const Ray ray{target - direction * 5, direction};
        ASSERT_TRUE(intersect(ray, OrientedBox{{}, {1, 1, 0}, {{a, b, dice.direction()}}})) << round;
        ASSERT_TRUE(intersect(ray, OrientedBox{{}, {1, 1, 1}, {{a, b, a * 0.3 + b * 0.7}}})) << round;
    }
}

TEST(Shapes, PlaneIsHitFromEitherSideButNotAlongIt) {
    for (const double sign : {1, -1}) {
        const std::optional<FlatHit> hit = intersect(along_x, Plane{{2 * sign, 0, 0}, -4 * sign});
        ASSERT_TRUE(hit);
        EXPECT_EQ(hit->distance, 7);
        EXPECT_TRUE(is_close(hit->position, {2, 0, 0}));
        EXPECT_TRUE(is_close(hit->normal, {sign, 0, 0}));
        EXPECT_FALSE(intersect(along_x, Plane{{0, 1, 0}, sign}));
    }
    EXPECT_FALSE(intersect(along_x, Plane{{0, 1, 0}, 0}));
    EXPECT_FALSE(intersect(along_x, Plane{{1, 0, 0}, 6}));
    EXPECT_FALSE(intersect({{-5, 0, 0}, {1, 0, 0}, 4.9}, Plane{{1, 0, 0}, 0}));
}

// The reference for the random tests: convex functions that are negative just inside a solid, searched along the ray.

double level(const Sphere& sphere, Vec3 point) { return length(point - sphere.center) - sphere.radius; }

double level(const Box& box, Vec3 point) {
    const Vec3 under = box.lower - point, over = point - box.upper;
    return std::max({under.x, under.y, under.z, over.x, over.y, over.z});
}

double level(const OrientedBox& box, Vec3 point) {
    const auto volume = [](const std::array<Vec3, 3>& v) { return dot(v[0], cross(v[1], v[2])); };
    double most = -endless;
    for (std::size_t i = 0; i < 3; ++i) {
        std::array<Vec3, 3> replaced = box.axes;
        replaced[i] = point - box.center;
        most = std::max(most, std::abs(volume(replaced) / volume(box.axes)) - box.half_size[i]); // Cramer's rule.
    }
    return most;
}

double level(const Capsule& capsule, Vec3 point) {
    const Vec3 span = capsule.b - capsule.a;
    const double share = std::clamp(dot(point - capsule.a, span) / dot(span, span), 0.0, 1.0);
    return length(point - capsule.a - span * share) - capsule.radius;
}

using Profile = std::function<double(double)>;

double lowest_place(const Profile& profile, double from, double to) {
    for (int step = 0; step < 70; ++step) {
        const double third = (to - from) / 3;
        if (profile(from + third) < profile(to - third)) {
            to -= third;
        } else {
            from += third;
        }
    }
    return from;
}

double crossing(const Profile& profile, double inside, double outside) {
    for (int step = 0; step < 50; ++step) {
        const double middle = (inside + outside) / 2;
        (profile(middle) < 0 ? inside : outside) = middle;
    }
    return inside;
}

/// `make` gives a solid within about `scale` of the origin. Rays start from 10 to 1e8 times that far away.
template <class Make> void compare_with_search(Make make) {
    Dice dice(5);
    int hits = 0;
    int misses = 0;
    for (int round = 0; round < 2000; ++round) {
        SCOPED_TRACE(round);
        const double scale = dice.power_of_ten(-6, 6);
        const auto solid = make(dice, scale);
        const Vec3 through = dice.in_cube(scale);
        const Vec3 direction = dice.direction();
        const double away = scale * (dice.coin() ? 1e8 : dice.power_of_ten(1, 8));
        const std::optional<SolidHit> hit = intersect({through - direction * away, direction}, solid);

        const Profile profile = [&](double t) { return level(solid, through + direction * t); };
        const double deepest = lowest_place(profile, -10 * scale, 10 * scale);
        if (std::abs(profile(deepest)) < 1e-3 * scale) continue; // Where a ray grazes, rounding decides.
        ASSERT_EQ(hit.has_value(), profile(deepest) < 0);
        ++(hit ? hits : misses);
        if (!hit) continue;

        const double entry = crossing(profile, deepest, -10 * scale);
        const double tolerance = 1e-11 * scale + 1e-13 * away;
        ASSERT_NEAR(hit->entry - away, entry, tolerance);
        ASSERT_NEAR(hit->exit - away, crossing(profile, deepest, 10 * scale), tolerance);
        const auto slope = [&](Vec3 axis) {
            const Vec3 place = through + direction * entry;
            return level(solid, place + axis * (1e-7 * scale)) - level(solid, place - axis * (1e-7 * scale));
        };
        ASSERT_TRUE(is_close(hit->normal, normalize({slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})}), 1e-4));
    }
    EXPECT_GT(hits, 200);
    EXPECT_GT(misses, 200);
}

Vec3 random_half_size(Dice& dice, double scale) { return Vec3{0.5, 0.5, 0.5} * scale + dice.in_cube(0.4 * scale); }

TEST(Shapes, SphereAgreesWithASearchAtAnyScaleAndDistance) {
    compare_with_search([](Dice& dice, double scale) {
        return Sphere{dice.in_cube(scale / 2), dice.between(0.1, 1) * scale};
    });
}

TEST(Shapes, BoxAgreesWithASearchAtAnyScaleAndDistance) {
    compare_with_search([](Dice& dice, double scale) {
        return Box{-random_half_size(dice, scale), random_half_size(dice, scale)};
    });
}

TEST(Shapes, ShearedBoxAgreesWithASearchAtAnyScaleAndDistance) {
    compare_with_search([](Dice& dice, double scale) {
        OrientedBox box{dice.in_cube(scale / 2), random_half_size(dice, scale)};
        for (Vec3& axis : box.axes) axis = axis * (dice.coin() ? 1 : -1) + dice.in_cube(0.3);
        return box;
    });
}

TEST(Shapes, CapsuleAgreesWithASearchAtAnyScaleAndDistance) {
    compare_with_search([](Dice& dice, double scale) {
        return Capsule{dice.in_cube(scale), dice.in_cube(scale), dice.between(0.1, 0.7) * scale};
    });
}

TEST(Shapes, RayAlongATiltedCapsuleMeetsItsEnds) {
    Dice dice(6);
    for (int round = 0; round < 500; ++round) {
        const Vec3 axis = dice.direction();
        const Vec3 aside = normalize(cross(axis, dice.direction())) * 0.6;
        expect_chord({aside - axis * 5, axis}, Capsule{{}, axis * 3, 1}, 4.2, 8.8, aside - axis * 0.8);
    }
}

} // namespace
} // namespace pickray::unit
