#include "property/nearby_support.hpp"

#include "oracle/view.hpp"

#include <pickray/projection.hpp>

#include <set>

namespace property::nearby {
namespace {

TEST(Nearby, RadiusPicksAgreeWithTheOracle) {
    Census census;
    for_questions(80, mixed, [&](Question q) {
        q.options.crease_angle.reset();
        const std::optional<pr::Hit> hit = pick_within(q);
        EXPECT_EQ(oracle::judge_pick_within(q, hit), "");
        census.count(hit);
    });
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(Nearby, RimsOfShapesAndCutoutsAgreeWithTheOracle) {
    for (const Recipe& recipe : {Recipe{.objects = 2, .shapes = 1, .flattened = 0.15, .culled = 0.6},
                                 Recipe{.objects = 2, .shapes = 0, .cutouts = 1, .detail = 3}}) {
        Census census;
        for_questions(30, recipe, [&](Question q) {
            q.options = {.radius = 3 * q.options.radius};
            const std::optional<pr::Hit> hit = pick_within(q);
            EXPECT_EQ(oracle::judge_pick_within(q, hit), "");
            census.count(hit);
        });
        census.expect({HitKind::surface});
    }
}

TEST(Nearby, EachObjectsBestAgreesWithTheOracle) {
    Census census;
    for_questions(20, mixed, [&](Question q) {
        q.options.crease_angle.reset();
        const std::vector<pr::Hit> hits = unanimous(q.world, [&](const pr::Scene& scene) {
            return scene.pick_all_within(q.camera, q.cursor, {q.options.radius}, q.filter);
        });
        EXPECT_EQ(oracle::judge_pick_all_within(q, hits), "");
        for (const pr::Hit& hit : hits) census.count(hit);
    });
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(Nearby, SnapsAgreeWithTheOracle) {
    Census census;
    for_questions(80, mixed, [&](const Question& q) {
        const std::optional<pr::Hit> hit = snap(q);
        EXPECT_EQ(oracle::judge_snap(q, hit), "");
        census.count(hit);
    });
    census.expect({HitKind::vertex, HitKind::midpoint, HitKind::edge});
}

// Meshes of several clusters are scanned while they are cold, and take several batches of search.
TEST(Nearby, LargeMeshesAnswerAlikeColdAndPrepared) {
    const Recipe large{.objects = 3, .shapes = 0.1, .lines = 0.15, .points = 0.15, .rigged = 0.3, .detail = 48};
    Census census;
    for_questions(4, large, [&](const Question& q) {
        census.count(pick_within(q));
        census.count(snap(q));
    });
    census.expect({HitKind::vertex});
}

/// 400 x 400, looking at the origin from about four units away.
pr::Camera camera_from(Point direction) {
    constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
    const pr::Mat4 view = *pr::look_at((direction * 4).vec3(), {}, oracle::perpendicular(direction).vec3());
    return *pr::Camera::create(view, *pr::perspective({.fov_y = 0.8}, depth), {0, 0, 400, 400}, depth);
}

TEST(Nearby, AFarPartOfAMeshChangesNoAnswer) {
    std::size_t turn = 0;
    Census census;
    for_seeds(12, [&](Random& random) {
        oracle::Geometry globe = oracle::ball(random, 8, 0.1);
        World plain;
        plain.add(oracle::share(globe));
        oracle::Geometry far = oracle::terrain(random, 1);
        oracle::transform(far, oracle::shifted(random.direction() * random.magnitude(1e5, 1e9)) * oracle::scaled(64));
        oracle::append(globe, far);
        World world(some_ways(turn++));
        world.add(oracle::share(globe));
        for (int i = 0; i < 20; ++i) {
            const pr::Camera camera = camera_from(random.direction());
            Question q{world, camera, {random.between(80, 320), random.between(80, 320)}, {}, {.radius = 10}};
            if (random.chance(0.5)) q.options.crease_angle = random.between(0, 0.5);
            const std::optional<pr::Hit> hit = snap(q);
            census.count(hit);
            EXPECT_EQ(oracle::judge_snap(q, hit), "");
            EXPECT_TRUE(oracle::identical(hit, plain.scene().snap(camera, q.cursor, q.options)));
            EXPECT_TRUE(oracle::identical(pick_within(q), plain.scene().pick_within(camera, q.cursor, {10})));
            EXPECT_TRUE(
                oracle::identical(world.scene().pick_all(camera, q.cursor), plain.scene().pick_all(camera, q.cursor)));
        }
    });
    census.expect({HitKind::vertex, HitKind::edge});
}

/// Tiles a rectangle of the plane z = 0 by cutting it at random, which leaves T-junctions all over.
void tile(Random& random, pr::Vec2 lower, pr::Vec2 upper, int cuts, oracle::Geometry& tiles) {
    if (cuts == 0) {
        for (const int i : {0, 1, 3, 0, 3, 2})
            tiles.positions.push_back(Point{(i & 1 ? upper : lower).x, (i & 2 ? upper : lower).y, 0}.floats());
        return;
    }
    const auto axis = cuts % 2 == 0 ? &pr::Vec2::x : &pr::Vec2::y;
    pr::Vec2 end = upper;
    pr::Vec2 start = lower;
    start.*axis = end.*axis = std::lerp(lower.*axis, upper.*axis, random.between(0.2, 0.8));
    tile(random, lower, end, cuts - 1, tiles);
    tile(random, start, upper, cuts - 1, tiles);
}

TEST(Nearby, OnlyTheRimOfAFlatPlateAttractsHoweverItIsTiled) {
    std::size_t turn = 0;
    Census census;
    for_seeds(24, [&](Random& random) {
        oracle::Geometry plate;
        tile(random, {-1, -1}, {1, 1}, 5, plate);
        // Turning it in its own coordinates rounds each junction off its edge.
        const oracle::Affine turned = random.chance(0.7) ? random.turn() : oracle::Affine{};
        oracle::transform(plate, turned);
        World world(some_ways(turn++));
        world.add(oracle::share(plate));
        const pr::Camera camera = camera_from(turned.direction({0, 0, 1}));
        const pr::Filter no_vertices{.accept_hit = [](const pr::Hit& hit) { return hit.kind != HitKind::vertex; }};
        const double pixels_per_unit = 200 / (4 * std::tan(0.4));
        for (int i = 0; i < 40; ++i) {
            const Point place{random.between(-1, 1), random.between(-1, 1), 0};
            const pr::Vec2 cursor = *camera.cursor_at(turned.point(place).vec3());
            const Question q{world, camera, cursor, no_vertices, {.radius = 20, .crease_angle = 0.01}};
            const pr::Hit hit = snap(q).value();
            census.count(hit);
            const double to_rim = (1 - std::max(std::abs(place.x), std::abs(place.y))) * pixels_per_unit;
            EXPECT_EQ(hit.kind, to_rim < 20 ? HitKind::edge : HitKind::surface);
            EXPECT_NEAR(hit.pixel_distance, to_rim < 20 ? to_rim : 0, 1e-3);

            const Question plain{world, camera, cursor, {}, {.radius = 5, .crease_angle = 0.1}};
            EXPECT_EQ(oracle::judge_snap(plain, snap(plain)), "");
        }
    });
    census.expect({HitKind::edge});
}

// Shadows and remembered occluders only save time. A callback that accepts everything rules out the shadows.
TEST(Nearby, WhatShowsThroughHolesInADenseMeshIsFound) {
    std::size_t turn = 0;
    Census census;
    for_seeds(
        10,
        [&](Random& random) {
            oracle::Geometry screen = oracle::terrain(random, random.one_of({2U, 40U, 90U}), 0.004);
            for (std::uint32_t holes = screen.primitive_count() / 300; holes > 0; --holes) {
                const auto first = screen.indices.begin() + std::ptrdiff_t{3} * random.below(screen.primitive_count());
                screen.indices.erase(first, first + 3);
            }
            const pr::Topology topology = turn % 2 == 0 ? pr::Topology::points : pr::Topology::lines;
            oracle::Geometry behind =
                oracle::soup(random, topology == pr::Topology::points ? 30000 : 2000, 0.05, topology);
            oracle::transform(behind, oracle::shifted({0, 0, -0.1}) * oracle::scaled(0.9, 0.9, 0.1));
            World world(some_ways(turn++));
            world.add(oracle::share(screen));
            world.add(oracle::share(behind));
            const pr::Filter by_rays{.accept_hit = [](const pr::Hit&) { return true; }};
            for (int i = 0; i < 8; ++i) {
                const pr::Camera camera = camera_from(unit(Point{0, 0, 1} + random.point() * 0.5));
                const pr::Vec2 cursor{random.between(130, 270), random.between(130, 270)};
                const Question q{world, camera, cursor, {}, {.radius = 25, .bias = random.one_of({0.0, 0.0, 0.003})}};
                const std::optional<pr::Hit> hit = pick_within(q);
                census.count(hit);
                EXPECT_TRUE(
                    oracle::identical(hit, world.scene().pick_within(camera, cursor, {25, q.options.bias}, by_rays)));
            }
        },
        6);
    census.expect({HitKind::point, HitKind::line});
}

TEST(Nearby, ShadowsChangeNoAnswerUnderAnyCameraTransformOrClipPlane) {
    Census census;
    const auto check = [&](Random& random) {
        const Site site = oracle::random_site(random);
        const pr::Mat4 transform = oracle::random_transform(random, site, {{-1, -1, -1}, {1, 1, 1}});
        World world;
        const oracle::Form shell = random.chance(0.2)
                                       ? oracle::Form(pr::Box{{-0.6, -0.6, -0.6}, {0.6, 0.6, 0.6}})
                                       : oracle::share(oracle::ball(random, random.one_of({4U, 30U}), 0.01));
        world.add(shell,
                  {.transform = transform, .cull = random.one_of({pr::Cull::none, pr::Cull::back, pr::Cull::front})});
        oracle::Geometry inside =
            oracle::soup(random, 8000, 0.01, random.one_of({pr::Topology::points, pr::Topology::lines}));
        oracle::transform(inside, oracle::scaled(0.62));
        world.add(oracle::share(inside), {.transform = transform});
        for (int i = 0; i < 6; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site, 300);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const pr::Tolerance tolerance{random.between(5, 30), random.one_of({0.0, 0.0, 0.1}) * site.scale};
            pr::Filter filter{.clip_planes = oracle::random_filter(random, site).clip_planes};
            const std::optional<pr::Hit> hit = world.scene().pick_within(camera, cursor, tolerance, filter);
            census.count(hit);
            filter.accept_hit = [](const pr::Hit&) { return true; };
            const std::optional<pr::Hit> by_rays = world.scene().pick_within(camera, cursor, tolerance, filter);
            // A callback also makes the rims of surfaces a matter of sampling.
            const auto wire = [](const std::optional<pr::Hit>& any) {
                return any && any->kind != HitKind::surface ? any : std::nullopt;
            };
            EXPECT_TRUE(oracle::identical(wire(hit), wire(by_rays)));
        }
    };
    for_seeds(30, check, 10);
    census.expect({HitKind::point, HitKind::line});
}

TEST(Nearby, ExplainWithinSaysPickedExactlyWhenPickWithinDoes) {
    std::set<pr::Reason> reasons;
    for_questions(15, mixed, [&](const Question& q) {
        const pr::Tolerance tolerance{q.options.radius, q.options.bias};
        const std::optional<pr::Hit> picked = pick_within(q);
        const std::vector<pr::Hit> reached = q.world.scene().pick_all_within(q.camera, q.cursor, tolerance, q.filter);
        for (const oracle::Object& object : q.world.objects()) {
            const pr::Explanation why =
                *q.world.scene().explain_within(q.camera, q.cursor, object.id, tolerance, q.filter);
            SCOPED_TRACE(why.message);
            reasons.insert(why.reason);
            const bool is_picked = picked && picked->object == object.id;
            const bool is_reached = std::any_of(reached.begin(), reached.end(),
                                                [&](const pr::Hit& hit) { return hit.object == object.id; });
            EXPECT_EQ(why.reason == pr::Reason::picked, is_picked);
            EXPECT_EQ(why.reason == pr::Reason::occluded, is_reached && !is_picked);
            EXPECT_TRUE(oracle::identical(why.occluder, why.reason == pr::Reason::occluded ? picked : std::nullopt));
            EXPECT_GT(why.pixel_distance.value_or(oracle::infinity), q.options.radius - 1);
        }
    });
    EXPECT_GE(reasons.size(), 6U);
}

void expect_borne_out(const Question& q, const oracle::Object& object, const pr::Explanation& why) {
    pr::Filter alone = q.filter;
    alone.accept_object = [&object](pr::ObjectId id, std::uint64_t) { return id == object.id; };
    const std::vector<oracle::Crossing> crossings = oracle::crossings(q.world, q.camera, q.cursor, alone);
    const bool is_under = why.reason == pr::Reason::picked || why.reason == pr::Reason::occluded;
    const bool is_left_out = why.reason == pr::Reason::hidden || why.reason == pr::Reason::wrong_layer ||
                             why.reason == pr::Reason::object_rejected;
    EXPECT_EQ(is_left_out, !object.seen_by(q.filter));
    if (is_left_out) return;
    EXPECT_EQ(why.reason == pr::Reason::outside_viewport, !oracle::in_viewport(q.camera, q.cursor));
    EXPECT_EQ(oracle::judge_nearest(crossings, is_under ? why.hit : std::nullopt), "");
    if (!why.pixel_distance) return;

    // The radius that it names is the least that finds the object.
    const auto found_within = [&](double radius) {
        return q.world.scene().pick_within(q.camera, q.cursor, {radius}, alone).has_value();
    };
    EXPECT_TRUE(found_within(*why.pixel_distance + 1e-6));
    EXPECT_FALSE(found_within(*why.pixel_distance - 1e-3));
}

TEST(Nearby, ExplainSaysPickedExactlyWhenPickDoes) {
    std::set<pr::Reason> reasons;
    std::size_t questions = 0;
    for_questions(30, mixed, [&](const Question& q) {
        ++questions;
        const std::optional<pr::Hit> picked = q.world.scene().pick(q.camera, q.cursor, q.filter);
        for (const oracle::Object& object : q.world.objects()) {
            const pr::Explanation why = *q.world.scene().explain(q.camera, q.cursor, object.id, q.filter);
            SCOPED_TRACE(why.message);
            reasons.insert(why.reason);
            EXPECT_EQ(why.reason == pr::Reason::picked, picked && picked->object == object.id);
            EXPECT_TRUE(oracle::identical(why.occluder, why.reason == pr::Reason::occluded ? picked : std::nullopt));
            EXPECT_EQ(why.message,
                      q.world.scene(1).explain(q.camera, q.cursor, q.world.id_in(1, object.id), q.filter)->message);
            expect_borne_out(q, object, why);
        }
    });
    EXPECT_GE(reasons.size(), std::clamp<std::size_t>(questions / 24, 6, 13));
}

} // namespace
} // namespace property::nearby
