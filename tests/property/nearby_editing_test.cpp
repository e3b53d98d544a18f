// Radius picks and snaps with what an editor adds: kinds, cuts, depth first, styles, occluders and caps.
#include "property/nearby_support.hpp"

#include "oracle/view.hpp"

#include <cstdlib>

namespace property::nearby {
namespace {

const Recipe styled_mix{.objects = 7,
                        .lines = 0.2,
                        .points = 0.15,
                        .rigged = 0.3,
                        .cutouts = 0.2,
                        .detail = 3,
                        .styled = 0.6,
                        .pixels = 80};

void vary_kinds(Random& random, const Site& /*site*/, Question& q) {
    q.options.vertices = random.chance(0.6);
    q.options.edges = random.chance(0.8);
    q.options.surfaces = random.chance(0.7);
    q.options.intersections = random.chance(0.5);
    q.options.corners_only = random.chance(0.5);
    if (random.chance(0.4)) q.options.prefer = pr::Prefer::front;
}

void vary_all(Random& random, const Site& site, Question& q) {
    vary_kinds(random, site, q);
    q.filter = oracle::random_section(random, site);
}

void vary_picks(Random& random, const Site& site, Question& q) {
    q.options = {.radius = q.options.radius, .bias = q.options.bias};
    if (random.chance(0.4)) q.options.prefer = pr::Prefer::front;
    if (random.chance(0.6)) q.filter = oracle::random_section(random, site);
}

/// Judges each snap, and counts it.
auto snaps_into(Census& census) {
    return [&census](const Question& q) {
        const std::optional<pr::Hit> hit = snap(q);
        EXPECT_EQ(oracle::judge_snap(q, hit), "");
        census.count(hit);
    };
}

auto picks_into(Census& census) {
    return [&census](const Question& q) {
        const std::optional<pr::Hit> hit = pick_within(q);
        EXPECT_EQ(oracle::judge_pick_within(q, hit), "");
        census.count(hit);
    };
}

TEST(NearbyEditing, AnyChoiceOfSnapKindsAgreesWithTheOracle) {
    Census census;
    for_questions(30, mixed, snaps_into(census), vary_kinds);
    census.expect({HitKind::vertex, HitKind::midpoint, HitKind::edge});
}

TEST(NearbyEditing, CornersAgreeWithTheOracle) {
    Census census;
    std::size_t passed_over = 0;
    const auto check = [&](Question q) {
        snaps_into(census)(q);
        const std::optional<pr::Hit> corner = q.world.scene().snap(q.camera, q.cursor, q.options, q.filter);
        q.options.corners_only = false;
        if (!oracle::identical(corner, q.world.scene().snap(q.camera, q.cursor, q.options, q.filter))) ++passed_over;
    };
    for_questions(20, {.objects = 4, .shapes = 0.1, .lines = 0.3, .rigged = 0.3, .detail = 3}, check,
                  [](Random& random, const Site&, Question& q) {
                      q.options = {.radius = q.options.radius,
                                   .crease_angle = random.between(0.2, 2),
                                   .edges = false,
                                   .corners_only = true};
                  });
    census.expect({HitKind::vertex});
    EXPECT_GT(passed_over, 0U);
}

TEST(NearbyEditing, NoEdgeInsideAFaceAttractsInAnyPose) {
    std::size_t turn = 0;
    Census census;
    const auto check = [&](Random& random) {
        oracle::Geometry mesh = random.chance(0.5) ? oracle::ball(random, 4, 0.2) : oracle::terrain(random, 4, 0.3);
        if (random.chance(0.5)) oracle::unweld(mesh);
        oracle::add_morph_targets(random, mesh, 2);
        const std::uint32_t run = random.one_of({2U, 4U, 7U});
        for (std::uint32_t i = 0; i < mesh.primitive_count(); ++i) mesh.faces.push_back(i / run);
        const Site site = oracle::random_site(random);
        World world(some_ways(turn++));
        const pr::ObjectId id =
            world.add(oracle::share(mesh), {.transform = oracle::random_transform(random, site, mesh.bounds())});
        if (random.chance(0.5)) world.set_morph_weights(id, oracle::random_morph_weights(random, mesh));
        for (int i = 0; i < 12; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site, 600);
            Question q{world,
                       camera,
                       oracle::random_cursor(world, random, site, camera),
                       {},
                       {.radius = random.magnitude(2, 20), .midpoints = random.chance(0.4)}};
            if (random.chance(0.5)) q.options.crease_angle = random.between(0, 1);
            vary_kinds(random, site, q);
            snaps_into(census)(q);
        }
    };
    for_seeds(16, check, 6);
    census.expect({HitKind::midpoint, HitKind::edge});
}

TEST(NearbyEditing, CutsAndCapsAgreeWithTheOracle) {
    // The plane runs through a place that shows near the cursor.
    const auto cut_near_cursor = [](Random& random, const Site& site, Question& q) {
        const std::optional<pr::Hit> hit = q.world.scene().pick_within(q.camera, q.cursor, {q.options.radius});
        const Point normal = random.direction();
        q.filter.clip_planes.push_back({normal.vec3(), -inner(normal, hit ? hit->position : site.center)});
        q.filter.caps = random.chance(0.5);
        q.cursor = q.cursor + pr::Vec2{random.between(-0.7, 0.7), random.between(-0.7, 0.7)} * q.options.radius;
        q.options = {
            .radius = q.options.radius, .crease_angle = 2, .vertices = false, .intersections = random.chance(0.3)};
        if (random.chance(0.3)) q.options.crease_angle.reset();
        if (random.chance(0.2)) q.options.prefer = pr::Prefer::front;
    };
    Census snaps;
    Census picks;
    std::size_t on_meshes = 0;
    std::size_t on_shapes = 0;
    const auto check = [&](Question q) {
        snaps_into(snaps)(q);
        const std::optional<pr::Hit> hit = q.world.scene().snap(q.camera, q.cursor, q.options, q.filter);
        if (hit && hit->kind == HitKind::edge && hit->vertex_count != 2)
            ++(hit->vertex_count == 3 ? on_meshes : on_shapes);
        q.options.crease_angle.reset();
        if (q.filter.caps) picks_into(picks)(q);
    };
    for_questions(30, {.objects = 3, .shapes = 0.5, .rigged = 0.3, .cutouts = 0.2, .culled = 0.6, .detail = 3}, check,
                  cut_near_cursor);
    EXPECT_GE(std::min(on_meshes, on_shapes), snaps.questions / 50);
    picks.expect({HitKind::cap});
}

TEST(NearbyEditing, LinesOfALatticeMeetWhereTheOracleSays) {
    std::size_t turn = 0;
    Census census;
    const auto check = [&](Random& random) {
        const Site site = oracle::random_site(random);
        const pr::Mat4 transform = oracle::random_transform(random, site, {{0, 0, 0}, {6, 6, 2}});
        World world(some_ways(turn++));
        for (int object = 0; object < 3; ++object) {
            oracle::Geometry lattice;
            lattice.topology = object == 2 ? pr::Topology::triangles : pr::Topology::lines;
            for (int i = 0; i < (object == 2 ? 2 : 40); ++i) {
                const double level = random.below(3);
                for (std::uint32_t corner = 0; corner < lattice.corner_count(); ++corner) {
                    const std::div_t cell = std::div(static_cast<int>(random.below(49)), 7);
                    lattice.positions.push_back(Point(cell.quot, cell.rem, level).floats());
                }
            }
            world.add(oracle::share(lattice),
                      {.transform = transform, .style = {.overlay = random.one_of({0, 0, 0, 1})}});
        }
        for (int i = 0; i < 10; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site, 600);
            Question q{world,
                       camera,
                       oracle::random_cursor(world, random, site, camera),
                       oracle::random_filter(random, site),
                       {.radius = random.magnitude(2, 40), .vertices = false, .edges = false, .intersections = true}};
            if (random.chance(0.3)) q.options.prefer = pr::Prefer::front;
            snaps_into(census)(q);
        }
    };
    for_seeds(16, check, 6);
    census.expect({HitKind::intersection});
}

TEST(NearbyEditing, StyledSnapsAgreeWithTheOracle) {
    Census census;
    for_questions(30, styled_mix, snaps_into(census), vary_all);
    census.expect({HitKind::vertex, HitKind::edge});
}

TEST(NearbyEditing, StyledRadiusPicksAgreeWithTheOracle) {
    Census census;
    for_questions(40, styled_mix, picks_into(census), vary_picks);
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(NearbyEditing, EachStyledObjectsBestAgreesWithTheOracle) {
    Census census;
    const auto check = [&](const Question& q) {
        const std::vector<pr::Hit> hits = unanimous(q.world, [&](const pr::Scene& scene) {
            return scene.pick_all_within(q.camera, q.cursor, tolerance_of(q), q.filter);
        });
        EXPECT_EQ(oracle::judge_pick_all_within(q, hits), "");
        for (const pr::Hit& hit : hits) census.count(hit);
    };
    for_questions(12, styled_mix, check, vary_picks);
    census.expect({HitKind::point, HitKind::line, HitKind::surface});
}

TEST(NearbyEditing, LargeMeshesAnswerAlikeColdAndPrepared) {
    const Recipe large{
        .objects = 3, .shapes = 0.1, .lines = 0.15, .points = 0.15, .rigged = 0.3, .detail = 48, .styled = 0.4};
    std::size_t turn = 0;
    Census census;
    const auto check = [&](Random& random) {
        World world(some_ways(turn++));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, large);
        for (int i = 0; i < 10; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site, 1200);
            Question q{world,
                       camera,
                       oracle::random_cursor(world, random, site, camera),
                       {},
                       {.radius = 15, .crease_angle = 0.5}};
            vary_all(random, site, q);
            census.count(pick_within(q));
            census.count(snap(q));
        }
    };
    for_seeds(8, check, 6);
    census.expect({HitKind::vertex});
}

// A callback that accepts everything rules out the shadows.
TEST(NearbyEditing, ShadowsDropNothingThatAnOverlayOrABiasShows) {
    Census census;
    const auto check = [&](Random& random) {
        const Site site = oracle::random_site(random);
        const pr::Mat4 transform = oracle::random_transform(random, site, {{-1, -1, -1}, {1, 1, 1}});
        const auto style = [&] {
            return pr::DrawStyle{random.one_of({0, 0, 0, 1, -1}), random.one_of({0.0, 0.1, 0.4, -0.2}) * site.scale};
        };
        World world;
        world.add(oracle::share(oracle::ball(random, random.one_of({3U, 30U}), 0.01)),
                  {.transform = transform, .layers = 2, .style = style()});
        for (int i = 0; i < 3; ++i) {
            oracle::Geometry inside =
                oracle::soup(random, 3000, 0.01, random.one_of({pr::Topology::points, pr::Topology::lines}));
            oracle::transform(inside, oracle::scaled(0.5));
            world.add(oracle::share(inside), {.transform = transform, .style = style()});
        }
        for (int i = 0; i < 4; ++i) {
            const pr::Camera camera = oracle::random_camera(random, site, 300);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const pr::Tolerance tolerance{random.between(5, 20), 0,
                                          random.one_of({pr::Prefer::kind, pr::Prefer::front})};
            pr::Filter filter{.layers = 1, .occluder_layers = 2};
            const std::vector<pr::Hit> hits = world.scene().pick_all_within(camera, cursor, tolerance, filter);
            const std::optional<pr::Hit> hit = world.scene().pick_within(camera, cursor, tolerance, filter);
            census.count(hit);
            filter.accept_hit = [](const pr::Hit&) { return true; };
            EXPECT_TRUE(oracle::identical(hit, world.scene().pick_within(camera, cursor, tolerance, filter)));
            EXPECT_TRUE(oracle::identical(hits, world.scene().pick_all_within(camera, cursor, tolerance, filter)));
        }
    };
    for_seeds(16, check, 8);
    census.expect({HitKind::point, HitKind::line});
}

} // namespace
} // namespace property::nearby
