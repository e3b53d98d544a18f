#include "property/region_support.hpp"

#include <pickray/projection.hpp>

#include <map>

namespace property::regions {
namespace {

constexpr oracle::Recipe styled_scene{.objects = 6,
                                      .lines = 0.2,
                                      .points = 0.15,
                                      .rigged = 0.2,
                                      .cutouts = 0.15,
                                      .detail = 4,
                                      .styled = 0.6,
                                      .pixels = 25};

TEST(StyledRegions, AgreeWithTheOracle) {
    oracle::TruthCount count;
    for_seeds(
        60,
        [&](Random& random) {
            World world(some_ways(random.below(3)));
            const Site site = oracle::random_site(random);
            oracle::populate(world, random, site, styled_scene);
            for (const bool visible_only : {false, true}) {
                const pr::Camera camera = oracle::random_camera(random, site, visible_only ? 30 : 200);
                const oracle::Area area = random_area(random, camera);
                const double bias = random.chance(0.2) ? 0.2 * site.scale : 0;
                expect_right(world, camera, area, oracle::random_section(random, site),
                             {.visible_only = visible_only, .bias = bias}, count);
                oracle::random_edit(world, random, site, styled_scene);
            }
        },
        8);
    expect_telling(count, 2);
}

void expect_as_picked(const World& world, const pr::Camera& camera, const oracle::Area& area, const pr::Filter& filter,
                      std::map<pr::HitKind, std::size_t>& kinds) {
    Members primitives;
    Members objects;
    for (const pr::Vec2 cursor : oracle::pixel_centers(camera)) {
        const std::optional<pr::Hit> hit =
            oracle::fills(area, cursor, 0) == Truth::no ? std::nullopt : world.scene().pick(camera, cursor, filter);
        if (!hit) continue;
        ++kinds[hit->kind];
        primitives.insert({{hit->object, ~0U}, {hit->object, hit->primitive}});
        objects.insert({hit->object, ~0U});
    }
    const auto select = [&](const pr::SelectOptions& options) {
        return members_of(world.scene().select(camera, region_of(area), options, filter));
    };
    EXPECT_TRUE(select({.primitives = true, .pixels_only = true}) == primitives);
    EXPECT_TRUE(select({.pixels_only = true}) == objects);
    Members shown = select({.visible_only = true, .primitives = true});
    EXPECT_TRUE(is_subset(primitives, shown));
    std::erase_if(shown, [](const auto& member) { return member.second != ~0U; });
    EXPECT_TRUE(select({.visible_only = true}) == shown);
    EXPECT_TRUE(is_subset(shown, select({})));
    EXPECT_TRUE(is_subset(primitives, select({.primitives = true})));
}

TEST(StyledRegions, PixelsOnlyIsWhatPicksFind) {
    std::map<pr::HitKind, std::size_t> kinds;
    for_seeds(
        150,
        [&](Random& random) {
            World world;
            const Site site = oracle::random_site(random);
            oracle::Recipe recipe = styled_scene;
            recipe.objects = random.one_of({4U, 20U});
            oracle::populate(world, random, site, recipe);
            const pr::Camera camera = oracle::random_camera(random, site, random.one_of({30U, 30U, 60U, 150U}));
            const oracle::Area area = random_area(random, camera);
            expect_as_picked(world, camera, area, oracle::random_section(random, site), kinds);
        },
        20);
    for (const pr::HitKind kind : {pr::HitKind::surface, pr::HitKind::line, pr::HitKind::point, pr::HitKind::cap})
        EXPECT_GT(kinds[kind], 0U) << to_string(kind);
}

/// Large enough that a cold one is scanned for what lies around the region: a cloud of discs, and a slab of a solid.
TEST(StyledRegions, LargeColdMeshesAreWhatPicksFind) {
    std::map<pr::HitKind, std::size_t> kinds;
    for_seeds(
        2,
        [&](Random& random) {
            const auto depth = pr::DepthRange::zero_to_one;
            const pr::Camera camera = *pr::Camera::create(*pr::look_at({0, 0, 3}, {}, {0, 1, 0}),
                                                          *pr::perspective({}, depth), {0, 0, 100, 100}, depth);
            const oracle::Area brush({random.between(11, 14), random.between(45, 55)}, 6);
            for (const bool is_cloud : {true, false}) {
                oracle::Geometry geometry = oracle::ball(random, 60, 0.02);
                oracle::shuffle(random, geometry);
                if (is_cloud) geometry.topology = pr::Topology::points;
                World world;
                world.add(oracle::share(std::move(geometry)), {.style = {.width = 5}});
                const pr::Filter slab{.clip_planes = {{{0, 0, -1}, 0.5}, {{0, 0, 1}, 0}}, .caps = true};
                const auto select = [&] {
                    return world.scene().select(camera, region_of(brush), {.visible_only = true, .primitives = true},
                                                slab);
                };
                const std::vector<pr::Selected> cold = select();
                expect_as_picked(world, camera, brush, slab, kinds);
                world.scene().prepare();
                EXPECT_TRUE(oracle::identical(select(), cold));
            }
        },
        1);
    EXPECT_GT(kinds[pr::HitKind::cap], 0U);
    EXPECT_GT(kinds[pr::HitKind::point], 0U);
}

/// Several tiles and a cover: a dense ball hides specks, but for those that a style brings out.
TEST(StyledRegions, ACoverHidesOnlyWhatRanksBehindIt) {
    for_seeds(
        2,
        [](Random& random) {
            World world;
            Members expected{{world.add(oracle::share(oracle::ball(random, 40, 0))), ~0U}};
            oracle::Geometry speck;
            speck.positions = {{-1e-4F, -1e-4F, 0}, {1e-4F, -1e-4F, 0}, {0, 2e-4F, 0}};
            const oracle::SharedGeometry shared = oracle::share(speck);
            for (int index = 0; index < 600; ++index) {
                const pr::DrawStyle style{.overlay = random.one_of({0, 0, 0, 1, -1}),
                                          .depth_bias = random.one_of({0.0, 0.1, 2.0, 9.0, -3.0}),
                                          .billboard = random.chance(0.3)};
                // Each is about one unit behind the ball's front, or half of one before it.
                const bool is_before = random.chance(0.3);
                const pr::Vec3 place{random.between(-0.4, 0.4), random.between(-0.4, 0.4), is_before ? 1.5 : 0};
                const pr::ObjectId id = world.add(shared, {.transform = pr::translation(place), .style = style});
                if (style.overlay > 0 || (style.overlay == 0 && style.depth_bias > (is_before ? -1 : 1)))
                    expected.insert({id, ~0U});
            }
            const auto depth = pr::DepthRange::zero_to_one;
            const pr::Camera camera = *pr::Camera::create(*pr::look_at({0, 0, 4}, {}, {0, 1, 0}),
                                                          *pr::perspective({}, depth), {0, 0, 200, 200}, depth);
            const pr::Region all = *pr::Region::box({0, 0}, {200, 200});
            EXPECT_TRUE(members_of(world.scene().select(camera, all, {.visible_only = true})) == expected);
        },
        1);
}

/// Regions of many pixels, in which caps are drawn: solids that overlap, mirrored and culled, under two planes.
TEST(StyledRegions, DrawnCapsAreWhatPicksFind) {
    std::map<pr::HitKind, std::size_t> kinds;
    for_seeds(
        6,
        [&](Random& random) {
            const auto depth = pr::DepthRange::zero_to_one;
            const pr::Perspective lens{.far_distance = random.one_of({3.2, 100.0, 100.0})};
            const pr::Camera camera = *pr::Camera::create(*pr::look_at({0.3, 0.2, 3}, {}, {0, 1, 0}),
                                                          *pr::perspective(lens, depth), {0, 0, 140, 40}, depth);
            World world;
            for (int index = 0; index < 3; ++index) {
                const pr::Vec3 place{random.between(-0.6, 0.6), random.between(-0.6, 0.6), random.between(-0.6, 0)};
                world.add(oracle::share(oracle::ball(random, 12, 0.2)),
                          {.transform = pr::translation(place) * pr::scaling({random.one_of({-0.8, 0.8}), 0.8, 0.8}),
                           .cull = random.one_of({pr::Cull::none, pr::Cull::back, pr::Cull::front}),
                           .style = {.depth_bias = random.one_of({0.0, 0.0, 0.1})}});
            }
            const pr::Filter wedge{.clip_planes = {{{0.5, 0.1, -1}, 0}, {{-0.5, 0, -1}, 0.1}}, .caps = true};
            expect_as_picked(world, camera, oracle::Area({70, 20}, 69), wedge, kinds);
        },
        1);
    EXPECT_GT(kinds[pr::HitKind::cap], 0U);
}

} // namespace
} // namespace property::regions
