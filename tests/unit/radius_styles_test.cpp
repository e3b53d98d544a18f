#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

constexpr Tolerance foremost{8, 0, Prefer::front};

ObjectDesc backdrop_at(double z) { return spanning({-3, -2}, {1, 2}, z); }

TEST(Front, PicksTheNearWallOfAPointCloud) {
    // Two walls of scattered points. The far one is denser on the screen, so it mostly has the point nearest the
    // cursor.
    Dice dice(4);
    std::vector<Float3> points;
    points.reserve(20000);
    for (int i = 0; i < 20000; ++i)
        points.push_back({static_cast<float>(dice.between(-2, 2)), static_cast<float>(dice.between(-2, 2)),
                          i % 2 == 0 ? -5.0F : -10.0F});
    Scene scene;
    *scene.add(soup_of(points, Topology::points));
    int on_far_wall = 0;
    for (int i = 0; i < 1600; ++i) {
        const int row = i / 40;
        const Vec2 cursor{340 + 3 * (i % 40), 340 + 3 * row};
        if (scene.pick_within(eye_camera(), cursor, {8}).value().position.z == -10) ++on_far_wall;
        ASSERT_EQ(scene.pick_within(eye_camera(), cursor, foremost).value().position.z, -5);
        ASSERT_EQ(scene.snap(eye_camera(), cursor, {.prefer = Prefer::front}).value().position.z, -5);
    }
    EXPECT_GT(on_far_wall, 1200) << "four in five";
}

TEST(Front, GoesByDepthAcrossKindsAndKeepsThePlaceNearestTheCursor) {
    Scene scene;
    const ObjectId beside = *scene.add(square(), spanning({0.05, -1}, {1, 1}, -2));
    const ObjectId line = *scene.add(wire({-0.03125F, -1, -2}, {-0.03125F, 1, -4}));
    const ObjectId point = *scene.add(dot_at({0, 0.0625F, -4}));
    const ObjectId under = *scene.add(square(), backdrop_at(-4));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 400}, foremost), HitKind::surface, {0.05, 0, -2}));
    EXPECT_EQ(scene.snap(flat_camera(), {400, 400}, {.prefer = Prefer::front}).value().object, point);
    *scene.remove(beside);
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 400}, foremost), HitKind::line, {-0.03125, 0, -3}));
    *scene.remove(line);
    EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, foremost).value().object, point) << "it lies on the surface";
    *scene.remove(point);
    EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, foremost).value().object, under);
}

TEST(Front, ListsTheForemostPointOfEachObject) {
    Scene scene;
    *scene.add(soup_of({{0, 0, -6}, {0.0625F, 0, -5}}, Topology::points));
    EXPECT_EQ(scene.pick_all_within(flat_camera(), {400, 400}, {8}).at(0).primitive, 0U);
    EXPECT_EQ(scene.pick_all_within(flat_camera(), {400, 400}, foremost).at(0).primitive, 1U);
}

TEST(Front, APreferenceOutOfRangeHitsNothing) {
    Scene scene;
    *scene.add(square(), backdrop_at(-4));
    for (const double radius : {0.0, 8.0}) {
        for (const int value : {-1, 2}) {
            const auto bad = static_cast<Prefer>(value);
            EXPECT_FALSE(scene.pick_within(flat_camera(), {400, 400}, {radius, 0, bad}));
            EXPECT_TRUE(scene.pick_all_within(flat_camera(), {400, 400}, {radius, 0, bad}).empty());
            EXPECT_FALSE(scene.snap(flat_camera(), {400, 400}, {.radius = radius, .prefer = bad}));
        }
    }
}

TEST(RadiusStyles, AHigherOverlayComesBeforeAnyKindAndHidesFromBehind) {
    Scene scene;
    const ObjectId point = *scene.add(dot_at({0.0625F, 0, -2}));
    *scene.add(square(), backdrop_at(-3));
    ObjectDesc desc = spanning({0.05, -1}, {1, 1}, -9);
    desc.style.overlay = 1;
    const ObjectId handle = *scene.add(square(), desc);
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 400}, {8}), HitKind::surface, {0.05, 0, -9}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {400, 400}), HitKind::edge, {0.05, 0, -9}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {400, 400}, {.edges = false}), HitKind::surface, {0, 0, -3}));
    const std::vector<Hit> all = scene.pick_all_within(flat_camera(), {400, 400}, {8});
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(all[0].object, handle);
    EXPECT_EQ(all[1].object, point);
}

TEST(RadiusStyles, ABiasShowsOnePointBehindAWallThatHidesThousands) {
    std::vector<Float3> points;
    Dice dice(5);
    points.reserve(3000);
    for (int i = 0; i < 3000; ++i)
        points.push_back(
            {static_cast<float>(dice.between(-0.04, 0.04)), static_cast<float>(dice.between(-0.04, 0.04)), -7});
    points[1234] = {0.07F, 0, -5.5F};
    Scene scene;
    const ObjectId cloud = *scene.add(soup_of(points, Topology::points), {.style = {.depth_bias = 0.6}});
    const ObjectId wall = *scene.add(square(), backdrop_at(-5));
    for (const Tolerance& tolerance : {Tolerance{8}, foremost})
        EXPECT_TRUE(
            is_hit(scene.pick_within(flat_camera(), {400, 400}, tolerance), HitKind::point, {0.07, 0, -5.5}, 1e-6));
    *scene.set_style(wall, {.depth_bias = 0.2});
    EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, {8}).value().object, wall);
    *scene.set_style(cloud, {.overlay = 1});
    EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, {8}).value().object, cloud);
}

TEST(RadiusStyles, TheRadiusReachesTheRimOfADiscWhichHidesWhatIsBehind) {
    Scene scene;
    *scene.add(soup_of({{0, 0, -5}, {0.0625F, 0, -6}}, Topology::points), {.style = {.width = 20}});
    *scene.add(dot_at({-0.0625F, 0, -7}));
    const std::optional<Hit> hit = scene.pick_within(flat_camera(), {387, 400}, {8});
    ASSERT_TRUE(is_hit(hit, HitKind::point, {0, 0, -5}));
    EXPECT_NEAR(hit->pixel_distance, 13, 1e-9);
    EXPECT_FALSE(scene.pick_within(flat_camera(), {387, 400}, {2.9}));
    EXPECT_FALSE(scene.snap(flat_camera(), {387, 400}));
    EXPECT_EQ(scene.pick_within(flat_camera(), {406, 400}, {1}).value().primitive, 0U) << "both cover the cursor";
    EXPECT_EQ(scene.pick_within(flat_camera(), {414, 400}, {1}).value().primitive, 1U) << "though its centre is hidden";
}

TEST(RadiusStyles, AWideLineThatIsSeenEndOnHidesItsFarEnd) {
    Scene scene;
    *scene.add(soup_of({{0, 0, -5}, {0.03125F, 0, -6}, {0.03125F, 0, -6}, {0.0625F, 0, -7}}, Topology::lines),
               {.style = {.width = 20}});
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {407, 400}), HitKind::vertex, {0.03125, 0, -6}));
}

TEST(RadiusStyles, AnIconSnapsWhereTheCameraDrawsIt) {
    Scene scene;
    *scene.add(square(), {.transform = scaling({32, 32, 32}), .style = {.billboard = true, .pixel_sized = true}});
    // From 10 along x, the screen's right is -z and a pixel is 1 / 40.
    const Camera camera = eye_camera(*look_at({10, 0, 0}, {}, {0, 1, 0}));
    EXPECT_TRUE(is_hit(scene.snap(camera, {434, 366}), HitKind::vertex, {0, 0.8, -0.8}));
    EXPECT_TRUE(is_hit(scene.pick_within(camera, {435, 380}, {4}), HitKind::surface, {0, 0.5, -0.8}));
}

TEST(RadiusStyles, AnOccluderIsNeverGivenAndLeavesWhatShowsBesideIt) {
    Scene scene;
    const ObjectId floor = *scene.add(square(), backdrop_at(-6));
    *scene.add(dot_at({0, 0, -5}));
    ObjectDesc desc = spanning({-1, -1}, {0.05, 1}, -4);
    desc.layers = 2;
    *scene.add(square(), desc);
    const Filter locked{.layers = 1, .occluder_layers = 2};
    EXPECT_FALSE(scene.pick_within(flat_camera(), {400, 400}, {4}, locked));
    EXPECT_FALSE(scene.snap(flat_camera(), {400, 400}, {}, locked));
    for (const double radius : {0.0, 4.0})
        EXPECT_TRUE(scene.pick_all_within(flat_camera(), {400, 400}, {radius}, locked).empty());
    for (const Tolerance& tolerance : {Tolerance{8}, foremost}) {
        EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 400}, tolerance, locked), HitKind::surface,
                           {0.05, 0, -6}, 1e-4));
        const std::vector<Hit> all = scene.pick_all_within(flat_camera(), {400, 400}, tolerance, locked);
        ASSERT_EQ(all.size(), 1U);
        EXPECT_EQ(all[0].object, floor);
    }
}

TEST(RadiusStyles, ACapHidesWhatIsInsideAndIsReachedFromBeside) {
    Scene scene;
    *scene.add(Box{{0, -1, -6}, {1, 1, -4}}, {.cull = Cull::back});
    *scene.add(dot_at({0.5F, 0, -5.5F}));
    Filter section{.clip_planes = {{{0, 0, -1}, -5}}};
    EXPECT_EQ(scene.snap(flat_camera(), {451, 400}, {}, section).value().kind, HitKind::vertex);
    section.caps = true;
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {451, 400}, {}, section), HitKind::cap, {0.51, 0, -5}));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {397, 400}, {4}, section), HitKind::cap, {0, 0, -5}, 1e-4));
}

TEST(RadiusStyles, AWideLineHidesItsOwnFarVerticesButNotItsNeighbors) {
    // A curve that recedes in steps of two pixels, and one more segment far behind its middle.
    std::vector<Float3> ends;
    const auto step = [](int i) { return Float3{static_cast<float>(i) / 50, 0, -5 - static_cast<float>(i) / 50}; };
    for (int i = 0; i < 50; ++i) ends.insert(ends.end(), {step(i), step(i + 1)});
    ends.insert(ends.end(), {{0.51F, 0.02F, -9}, {0.51F, 2, -9}});
    Scene scene;
    *scene.add(soup_of(ends, Topology::lines), {.style = {.width = 10}});

    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {450.5, 398}), HitKind::vertex, {0.5, 0, -5.5}, 1e-6));
    const std::vector<std::uint32_t> shown =
        scene.select(flat_camera(), *Region::box({0, 0}, {800, 800}), {.visible_only = true, .vertices = true})
            .at(0)
            .vertices;
    EXPECT_EQ(shown.size(), 101U);
    EXPECT_EQ(std::count(shown.begin(), shown.end(), 100U), 0);
}

} // namespace
} // namespace pickray::unit
