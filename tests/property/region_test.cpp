#include "oracle/view.hpp"
#include "property/region_support.hpp"

#include <pickray/projection.hpp>
#include <pickray/version.hpp>

namespace property::regions {
namespace {

constexpr oracle::Recipe everything{
    .objects = 6, .lines = 0.15, .points = 0.1, .rigged = 0.2, .cutouts = 0.2, .detail = 5};

TEST(Regions, SeeingThroughAgreesWithTheOracle) {
    oracle::TruthCount count;
    for_seeds(100, [&](Random& random) {
        World world(some_ways(random.below(3)));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, everything);
        for (int turn = 0; turn < 3; ++turn) {
            const pr::Camera camera = oracle::random_camera(random, site);
            const oracle::Area area = random_area(random, camera);
            expect_right(world, camera, area, oracle::random_filter(random, site), {}, count);
            oracle::random_edit(world, random, site, everything);
        }
    });
    expect_telling(count);
}

TEST(Regions, VisibleOnlyAgreesWithTheOracle) {
    oracle::TruthCount count;
    for_seeds(100, [&](Random& random) {
        World world(some_ways(random.below(3)));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, everything);
        const pr::Camera camera = oracle::random_camera(random, site, 40);
        const oracle::Area area = random_area(random, camera);
        const pr::SelectOptions options{.visible_only = true, .bias = random.chance(0.2) ? 0.2 * site.scale : 0};
        expect_right(world, camera, area, oracle::random_filter(random, site), options, count);
    });
    expect_telling(count);
}

/// Large enough to have parts, so that a cold one is scanned, and with many triangles in a pixel.
TEST(Regions, LargeMeshesAgreeColdOrPrepared) {
    oracle::TruthCount count;
    for_seeds(3, [&](Random& random) {
        const Site site = oracle::random_site(random);
        oracle::Geometry geometry = oracle::ball(random, 70, 0.05);
        if (random.chance(0.5)) oracle::shuffle(random, geometry);
        const pr::ObjectDesc desc{.transform = oracle::random_transform(random, site, geometry.bounds())};
        const oracle::SharedGeometry shared = oracle::share(std::move(geometry));
        const pr::Camera camera = oracle::random_camera(random, site, 300);
        const Outline outline = random_outline(random, camera);
        const auto cold_and_prepared = [&] {
            const std::string_view lanes = pr::instruction_set();
            World world({Way{.instruction_set = lanes}, Way{.instruction_set = lanes, .built = Built::fully}});
            world.add(shared, desc);
            return world;
        };
        expect_right(cold_and_prepared(), camera, outline, {}, {}, count);

        for (const pr::SelectOptions& options :
             {pr::SelectOptions{.enclosed = true}, pr::SelectOptions{.visible_only = true, .primitives = true}}) {
            const World world = cold_and_prepared();
            const pr::Region region = *pr::Region::lasso(outline);
            EXPECT_TRUE(oracle::identical(world.scene(0).select(camera, region, options),
                                          world.scene(1).select(camera, region, options)));
        }
    });
    expect_telling(count);
}

/// The oracle is too slow for this many, so picks stand in for it.
TEST(Regions, VisibleOnlyOfADenseMeshIsWhatPicksFind) {
    for_seeds(6, [](Random& random) {
        // Its far side shows through a few holes of one triangle, in a near side that hides it elsewhere.
        oracle::Geometry geometry = oracle::ball(random, 80, random.one_of({0.0, 0.001, 0.1}));
        for (int hole = 0; hole < 12; ++hole) {
            const auto first = geometry.indices.begin() + 3 * random.below(geometry.primitive_count());
            geometry.indices.erase(first, first + 3);
        }
        World world;
        const pr::ObjectId id = world.add(oracle::share(std::move(geometry)),
                                          {.cull = random.one_of({pr::Cull::none, pr::Cull::none, pr::Cull::back})});
        const pr::Camera camera = *pr::Camera::create(*pr::look_at((random.direction() * 3).vec3(), {}, {0, 1, 0}),
                                                      *pr::perspective({}, pr::DepthRange::zero_to_one),
                                                      {0, 0, 150, 150}, pr::DepthRange::zero_to_one);
        const Outline outline{{10.2, 20.3}, {140.7, 5.1}, {70.4, 70.9}, {160.1, 130.2}, {20.6, 145.8}};
        Members expected{{id, ~0U}};
        const auto pick = [&](pr::Vec2 cursor) {
            return oracle::fills(outline, cursor, 0) == Truth::yes ? world.scene().pick(camera, cursor) : std::nullopt;
        };
        for (const pr::Vec2 cursor : oracle::pixel_centers(camera)) {
            if (const std::optional<pr::Hit> hit = pick(cursor)) expected.insert({id, hit->primitive});
        }
        // Those whose centroids are only just behind another triangle may go either way.
        Members allowed = expected;
        const oracle::Object& ball = world.object(id);
        for (std::uint32_t k = 0; k < ball.geometry()->primitive_count(); ++k) {
            const Point centroid = (ball.corner(k, 0) + ball.corner(k, 1) + ball.corner(k, 2)) * (1.0 / 3);
            const std::optional<pr::Hit> hit = pick(*oracle::cursor_at(camera, centroid));
            if (hit && hit->primitive == k) expected.insert({id, k});
            if (hit && std::abs(inner(centroid - hit->position, hit->normal)) < 1e-5) allowed.insert({id, k});
        }
        const Members answer = members_of(
            world.scene().select(camera, *pr::Region::lasso(outline), {.visible_only = true, .primitives = true}));
        EXPECT_GT(expected.size(), 1000U);
        EXPECT_TRUE(is_subset(expected, answer));
        EXPECT_TRUE(is_subset(answer, allowed));
    });
}

TEST(Regions, HoldToPicksAndToEachOther) {
    std::size_t clicks = 0;
    for_seeds(100, [&](Random& random) {
        World world;
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, everything);
        const pr::Camera camera = oracle::random_camera(random, site, random.one_of({30U, 200U}));
        const pr::Filter filter = oracle::random_filter(random, site);
        const Outline outline = random_outline(random, camera);
        const auto select = [&](const pr::SelectOptions& options) {
            return members_of(world.scene().select(camera, *pr::Region::lasso(outline), options, filter));
        };
        for (const bool primitives : {false, true}) {
            const Members touching = select({.primitives = primitives});
            EXPECT_TRUE(is_subset(select({.visible_only = true, .primitives = primitives}), touching));
            EXPECT_TRUE(is_subset(select({.enclosed = true, .primitives = primitives}), touching));
        }
        const Members objects = select({.visible_only = true});
        const Members primitives = select({.visible_only = true, .primitives = true});
        Members picked;
        for (const pr::Vec2 cursor : oracle::pixel_centers(camera)) {
            const std::optional<pr::Hit> hit = world.scene().pick(camera, cursor, filter);
            if (!hit || oracle::fills(outline, cursor, 0) == Truth::no) continue;
            ++clicks;
            ASSERT_TRUE(objects.contains({hit->object, ~0U}) && primitives.contains({hit->object, hit->primitive}))
                << oracle::text(*hit);
            picked.insert({{hit->object, ~0U}, {hit->object, hit->primitive}});
        }
        EXPECT_TRUE(select({.primitives = true, .pixels_only = true}) == picked);
        std::erase_if(picked, [](const auto& member) { return member.second != ~0U; });
        EXPECT_TRUE(select({.pixels_only = true}) == picked);
    });
    EXPECT_GT(clicks, 0U);
}

/// Several tiles, and enough hidden triangles for a cover. A centroid's own pick stands in for the oracle.
TEST(Regions, VisibleOnlyAmongManyObjectsIsWhatPicksFind) {
    for_seeds(6, [](Random& random) {
        World world;
        const oracle::SharedGeometry prop = oracle::share(oracle::ball(random, 6, 0.1));
        const oracle::SharedGeometry boulder = oracle::share(oracle::ball(random, 30, 0.02));
        for (int index = 0; index < 120; ++index) {
            const double size = index < 3 ? 1 : random.one_of({0.003, 0.05, 0.2});
            const pr::Vec3 place = (random.direction() * random.between(0, 2)).vec3();
            world.add(index < 3 ? boulder : prop,
                      {.transform = pr::translation(place) * pr::scaling({size, size, size}),
                       .cull = random.one_of({pr::Cull::none, pr::Cull::back})});
        }
        const pr::Camera camera = *pr::Camera::create(*pr::look_at((random.direction() * 4).vec3(), {}, {0, 1, 0}),
                                                      *pr::perspective({}, pr::DepthRange::zero_to_one),
                                                      {0, 0, 270, 140}, pr::DepthRange::zero_to_one);
        Members expected;
        for (const pr::Vec2 cursor : oracle::pixel_centers(camera)) {
            if (const std::optional<pr::Hit> hit = world.scene().pick(camera, cursor))
                expected.insert({{hit->object, ~0U}, {hit->object, hit->primitive}});
        }
        const auto select = [&](const pr::SelectOptions& options) {
            return members_of(world.scene().select(camera, *pr::Region::box({0, 0}, {270, 140}), options));
        };
        EXPECT_TRUE(select({.primitives = true, .pixels_only = true}) == expected);

        Members allowed = expected;
        for (const oracle::Object& object : world.objects()) {
            for (std::uint32_t k = 0; k < object.geometry()->primitive_count(); ++k) {
                const Point centroid = (object.corner(k, 0) + object.corner(k, 1) + object.corner(k, 2)) * (1.0 / 3);
                const std::optional<pr::Hit> hit =
                    world.scene().pick(camera, oracle::cursor_at(camera, centroid).value_or(pr::Vec2{-1, -1}));
                if (!hit || std::abs(inner(centroid - hit->position, hit->normal)) > 1e-5) continue;
                allowed.insert({{object.id, ~0U}, {object.id, k}});
                if (hit->object == object.id && hit->primitive == k)
                    expected.insert({{object.id, ~0U}, {object.id, k}});
            }
        }
        Members answer = select({.visible_only = true, .primitives = true});
        EXPECT_GT(expected.size(), 100U);
        EXPECT_TRUE(is_subset(expected, answer));
        EXPECT_TRUE(is_subset(answer, allowed));
        std::erase_if(answer, [](const auto& member) { return member.second != ~0U; });
        EXPECT_TRUE(select({.visible_only = true}) == answer);
    });
}

/// Specks on a grid behind a wall that is far wider than the view. Those show that are in line with a slit in it, or
/// whose coordinates are too coarse to tell that they are behind.
TEST(Regions, AWallHidesOnlyWhatIsSurelyBehindIt) {
    for_seeds(6, [](Random& random) {
        const auto mesh_of = [](const std::vector<std::array<float, 3>>& points) {
            pr::MeshDesc desc;
            desc.positions = pr::strided(points);
            return *pr::Mesh::create(desc);
        };
        const auto speck_at = [&](float z) {
            return mesh_of({{-1e-3F, -1e-3F, z}, {1e-3F, -1e-3F, z}, {0, 2e-3F, z}});
        };
        pr::Scene scene;
        Members expected;
        for (const float side : {-1.0F, 1.0F}) {
            const float slit = side * 1e-4F;
            const float end = side * static_cast<float>(random.between(20, 200));
            const pr::Mesh half =
                mesh_of({{slit, -90, 0}, {end, -90, 0}, {end, 70, 0}, {slit, -90, 0}, {end, 70, 0}, {slit, 70, 0}});
            expected.insert({*scene.add(half), ~0U});
        }
        constexpr float far_off = 1e5F;
        const pr::Mesh fine = speck_at(0);
        const pr::Mesh coarse = speck_at(far_off);
        for (int row = -30; row <= 30; ++row) {
            for (int column = -30; column <= 30; ++column) {
                const bool is_coarse = (row + 30) / 8 % 3 == 1 && (column + 30) / 8 % 3 == 1;
                const pr::Vec3 place{column * 0.04, row * 0.04, is_coarse ? -0.02 - far_off : -0.005};
                const pr::ObjectId id = *scene.add(is_coarse ? coarse : fine, {.transform = pr::translation(place)});
                if (is_coarse || column == 0) expected.insert({id, ~0U});
            }
        }
        const pr::Camera camera = *pr::Camera::create(
            *pr::look_at({0, random.between(-0.2, 0.2), 6}, {}, {random.between(-1, 1), 1, 0}),
            *pr::perspective({}, pr::DepthRange::zero_to_one), {0, 0, 250, 250}, pr::DepthRange::zero_to_one);
        for (const bool primitives : {false, true}) {
            Members answer = members_of(scene.select(camera, *pr::Region::box({0, 0}, {250, 250}),
                                                     {.visible_only = true, .primitives = primitives}));
            std::erase_if(answer, [](const auto& member) { return member.second != ~0U; });
            EXPECT_TRUE(answer == expected);
        }
    });
}

/// A floor of any width and a wall through the eye, at any turn: only what is over the floor shows.
TEST(Regions, WhatIsBuriedOrEdgeOnDoesNotShow) {
    for_seeds(100, [](Random& random) {
        const pr::Mat4 turn = pr::rotation(random.direction().vec3(), random.between(0, 7));
        const pr::Vec3 eye{0, random.between(1, 9), 8};
        pr::Scene scene;
        const auto add_quad = [&](pr::Vec3 center, pr::Vec3 u, pr::Vec3 v) {
            std::vector<std::array<float, 3>> points;
            for (const pr::Vec3 corner : {-u - v, u - v, u + v, -u - v, u + v, v - u}) {
                const pr::Vec3 point = center + corner;
                points.push_back(
                    {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)});
            }
            pr::MeshDesc desc;
            desc.positions = pr::strided(points);
            return *scene.add(*pr::Mesh::create(desc), {.transform = turn});
        };
        const double half = std::pow(10, random.between(1, 6));
        const double depth = std::pow(10, random.between(-3, -1));
        const pr::ObjectId floor = add_quad({}, {half, 0, 0}, {0, 0, half});
        const pr::ObjectId rug = add_quad({1, depth, 0}, {1e-3, 0, 0}, {0, 0, 1e-3});
        add_quad({-1, -depth, 0}, {0.5, 0, 0}, {0, 0, 0.5});
        add_quad({0, 1, 0}, {0, 0.5, 0}, {0, 0, 2});
        ASSERT_TRUE(scene.add(pr::Sphere{{0, -1 - depth, 1}, 1}, {.transform = turn}));
        const pr::Camera camera = *pr::Camera::create(
            *pr::look_at(transform_point(turn, eye), {}, transform_direction(turn, {0, 1, 0})),
            *pr::perspective({}, pr::DepthRange::zero_to_one), {0, 0, 60, 60}, pr::DepthRange::zero_to_one);
        EXPECT_EQ(members_of(scene.select(camera, *pr::Region::box({0, 0}, {60, 60}), {.visible_only = true})),
                  (Members{{floor, ~0U}, {rug, ~0U}}));
    });
}

TEST(Regions, ARectangularLassoEqualsTheBox) {
    std::size_t selected = 0;
    for_seeds(60, [&](Random& random) {
        World world;
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, everything);
        const pr::Camera camera = oracle::random_camera(random, site, 100);
        const pr::Vec2 a = random_spot(random, camera, 0.2);
        const pr::Vec2 b = random_spot(random, camera, 0.2);
        // The other way round, from another corner, and with a point along a side.
        const Outline lasso{b, {b.x, a.y}, {(a.x + b.x) / 2, a.y}, a, {a.x, b.y}};
        for (int mode = 0; mode < 8; ++mode) {
            const pr::SelectOptions options{(mode & 1) != 0, (mode & 2) != 0, (mode & 4) != 0};
            const Members boxed = members_of(world.scene().select(camera, *pr::Region::box(a, b), options));
            EXPECT_TRUE(members_of(world.scene().select(camera, *pr::Region::lasso(lasso), options)) == boxed) << mode;
            selected += boxed.size();
        }
    });
    EXPECT_GT(selected, 0U);
}

} // namespace
} // namespace property::regions
