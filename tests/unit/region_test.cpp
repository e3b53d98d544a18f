#include "unit/region_support.hpp"

#include <cstdlib>
#include <vector>

namespace pickray::unit::regions {
namespace {

TEST_F(Regions, BadPointsAreNamed) {
    EXPECT_TRUE(is_refused(Region::box({endless, 0}, {1, 1}), ErrorCode::not_finite, "first corner"));
    EXPECT_TRUE(is_refused(Region::box({0, 0}, {1, not_a_number}), ErrorCode::not_finite, "opposite corner"));
    EXPECT_TRUE(
        is_refused(Region::lasso(std::vector<Vec2>(2)), ErrorCode::invalid_argument, "at least 3 points, but has 2"));
    const std::vector<Vec2> points{{0, 0}, {1, 0}, {not_a_number, 1}};
    EXPECT_TRUE(is_refused(Region::lasso(points), ErrorCode::not_finite, "point 2 of the lasso"));
}

TEST_F(Regions, TestGeometryNotBoundsOrVertices) {
    add_mesh({{10, 10, 5}, {90, 10, 5}, {10, 90, 5}});
    EXPECT_EQ(objects(box(60, 60, 80, 80)), Numbers{});
    EXPECT_EQ(objects(box(30, 30, 20, 20)), Numbers{0});
    EXPECT_EQ(objects(box(40, 0, 41, 100)), Numbers{0});
}

TEST_F(Regions, TheOutlineBelongsToTheRegion) {
    add_square(20, 20, 10, 5);
    EXPECT_EQ(objects(box(20, 20, 30, 30), enclosed), Numbers{0});
    EXPECT_EQ(objects(box(20, 20, 29.999, 30), enclosed), Numbers{});
    EXPECT_EQ(objects(box(30, 30, 40, 40)), Numbers{0});
    EXPECT_EQ(objects(box(30.001, 30, 40, 40)), Numbers{});
}

TEST_F(Regions, OneWithoutAreaTouchesWhatItLiesOn) {
    add_square(20, 20, 10, 5);
    EXPECT_EQ(primitives(box(28, 22, 28, 22)), Ids{0});
    EXPECT_EQ(primitives(box(22.5, 28.5, 22.5, 28.5), visible), Ids{1});
    EXPECT_EQ(objects(lasso({{0, 25}, {50, 25}, {99, 25}})), Numbers{0});
    EXPECT_EQ(objects(box(40, 0, 40, 100)), Numbers{});
}

TEST_F(Regions, AreCutToTheViewport) {
    add_square(20, 20, 10, 5);
    add_square(95, 20, 10, 5);
    add_square(101, 20, 10, 5);
    const Region vast = box(-1.7e308, -1.7e308, 1.7e308, 1.7e308);
    EXPECT_EQ(objects(vast), (Numbers{0, 1}));
    EXPECT_EQ(objects(vast, visible), (Numbers{0, 1}));
    EXPECT_EQ(objects(vast, enclosed), Numbers{0});
    EXPECT_EQ(objects(box(100.5, 0, 200, 100)), Numbers{});
    // It goes round the viewport without entering.
    EXPECT_EQ(objects(lasso({{-9, -90}, {190, -90}, {190, 190}, {180, 190}, {180, -80}, {-9, -80}}), visible),
              Numbers{});
}

TEST_F(Regions, ALassoThatCrossesItselfLeavesAHole) {
    add_square(48, 48, 4, 5);
    add_square(49, 22, 2, 5);
    const Region star = lasso({{50, 10}, {74, 82}, {12, 38}, {88, 38}, {26, 82}});
    EXPECT_EQ(objects(star), Numbers{1});
    EXPECT_EQ(objects(star, visible), Numbers{1});
}

TEST_F(Regions, AHoleInsideATriangleSpoilsEnclosingButTheWayToItDoesNot) {
    add_mesh({{10, 10, 5}, {90, 10, 5}, {50, 90, 5}});
    add_square(15, 46, 8, 5);
    const Region ring =
        lasso({{1, 50}, {1, 1}, {99, 1}, {99, 99}, {1, 99}, {1, 50}, {48, 50}, {52, 52}, {52, 48}, {48, 50}, {20, 50}});
    EXPECT_EQ(objects(ring, enclosed), Numbers{1});
}

TEST_F(Regions, NearAndFarPlanesCutAndSpoilEnclosing) {
    add_mesh({{10, 50, -10}, {50, 40, 10}, {50, 60, 10}, {60, 50, 90}, {90, 40, 120}, {90, 60, 120}});
    EXPECT_EQ(primitives(box(0, 0, 29, 100)), Ids{});
    EXPECT_EQ(primitives(box(71, 0, 100, 100)), Ids{});
    EXPECT_EQ(primitives(box(0, 0, 100, 100), visible), (Ids{0, 1}));
    EXPECT_EQ(primitives(box(0, 0, 100, 100), enclosed), Ids{});
}

TEST_F(Regions, AFloorThatPassesBehindTheEyeIsBelowTheHorizon) {
    camera = *Camera::create({}, *perspective({}, DepthRange::zero_to_one), {0, 0, 100, 100}, DepthRange::zero_to_one);
    add_mesh({{-500, -1, 500}, {500, -1, 500}, {0, -1, -500}});
    for (const SelectOptions& options : {SelectOptions{}, visible}) {
        EXPECT_EQ(objects(box(0, 0, 100, 49), options), Numbers{});
        EXPECT_EQ(objects(box(10, 80, 12, 82), options), Numbers{0});
    }
}

TEST_F(Regions, OnlyWhatClipPlanesLeaveMustBeEnclosed) {
    add_square(20, 20, 200, 5);
    filter.clip_planes = {{{-1, 0, 0}, 40}, {{0, -1, 0}, 40}};
    EXPECT_EQ(objects(box(10, 10, 41, 41), enclosed), Numbers{0});
    EXPECT_EQ(objects(box(41, 10, 90, 90)), Numbers{});
    filter.clip_planes.push_back({{0, 0, 1}, not_a_number});
    EXPECT_EQ(objects(box(0, 0, 100, 100)), Numbers{});
}

TEST_F(Regions, EnclosedAppliesToTheObjectOrToEachPrimitive) {
    add_mesh({{10, 10, 5}, {70, 70, 5}, {500, 0, 5}}, Topology::points);
    EXPECT_EQ(objects(box(0, 0, 100, 100), enclosed), Numbers{});
    EXPECT_EQ(primitives(box(0, 0, 100, 100), enclosed), (Ids{0, 1}));
    filter.accept_hit = [](const Hit& hit) { return hit.primitive != 2; };
    EXPECT_EQ(objects(box(0, 0, 100, 100), enclosed), Numbers{0});
}

TEST_F(Regions, CullingCountsOnlyWhereVisibilityDoes) {
    const ObjectId front = add_square(10, 10, 50, 5, {.cull = Cull::back});
    add_square(20, 20, 10, 9);
    EXPECT_EQ(objects(box(0, 0, 100, 100)), (Numbers{0, 1}));
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), Numbers{1});
    ASSERT_TRUE(scene.set_cull(front, Cull::front));
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), Numbers{0});
}

TEST_F(Regions, ATriangleBetweenPixelCentresShowsByItsCentroid) {
    add_mesh({{20.6F, 20.6F, 5},
              {20.9F, 20.6F, 5},
              {20.6F, 20.9F, 5},
              {40.6F, 20.6F, 9},
              {40.9F, 20.6F, 9},
              {40.6F, 20.9F, 9}});
    add_square(30, 10, 20, 7);
    EXPECT_EQ(primitives(box(0, 0, 100, 100), visible), (Ids{0, 0, 1}));
    EXPECT_EQ(primitives(box(0, 0, 100, 100), {.visible_only = true, .bias = 2.5}), (Ids{0, 1, 0, 1}));
    EXPECT_EQ(objects(box(0, 0, 100, 100), {.visible_only = true, .bias = -1}), Numbers{});
}

TEST_F(Regions, PixelsOnlyLeavesOutWhatNoPickFinds) {
    add_square(10, 10, 20, 5);
    add_square(15, 15, 5, 9);
    add_square(50.6F, 50.6F, 0.3F, 5);
    add_mesh({{60, 60.5, 5}, {70, 60.5, 5}}, Topology::lines);
    add_mesh({{80.5, 80.5, 5}}, Topology::points);
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), (Numbers{0, 2, 3, 4}));
    EXPECT_EQ(objects(box(0, 0, 100, 100), {.pixels_only = true}), Numbers{0});
    EXPECT_EQ(primitives(box(25, 11, 29, 14), {.pixels_only = true}), Ids{0});
    EXPECT_EQ(objects(box(0, 0, 25, 100), {.enclosed = true, .pixels_only = true}), Numbers{});
}

TEST_F(Regions, AWallSeenEdgeOnDoesNotShow) {
    // Its corners are rounded to floats, so at most headings it is edge-on only to within that.
    for (const double heading : {0.0, 0.3, 1.0, 2.5}) {
        const Vec3 along{std::sin(heading), 0, -std::cos(heading)};
        const auto corner = [&](double distance, float height) {
            return std::array{static_cast<float>(along.x * distance), height, static_cast<float>(along.z * distance)};
        };
        scene = {};
        add_mesh({corner(4, -1), corner(9, -1), corner(9, 1), corner(4, -1), corner(9, 1), corner(4, 1)});
        for (const double step_aside : {0.0, 1e-3}) {
            const Vec3 eye = cross(along, {0, step_aside, 0});
            camera = *Camera::create(*look_at(eye, eye + along, {0, 1, 0}), *perspective({}, DepthRange::zero_to_one),
                                     {0, 0, 100, 100}, DepthRange::zero_to_one);
            EXPECT_EQ(objects(box(0, 0, 100, 100)), Numbers{0});
            EXPECT_EQ(objects(box(0, 0, 100, 100), visible), step_aside == 0 ? Numbers{} : Numbers{0}) << heading;
        }
    }
}

TEST_F(Regions, CoincidentObjectsAllShowButOnlyTheFirstWinsPixels) {
    for (const float z : {5.0F, 5.0F, 5.0F, 9.0F, 9.0F}) add_square(20, 20, 40, z);
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), (Numbers{0, 1, 2}));
    EXPECT_EQ(objects(box(0, 0, 100, 100), {.pixels_only = true}), Numbers{0});
}

TEST_F(Regions, AHugeFloorHidesWhatIsJustUnderIt) {
    add_square(-5e5, -5e5, 1e6, 5);
    add(Sphere{{30, 30, 6.01}, 1});
    add_square(60, 60, 3, 5.01F);
    add_mesh({{80, 80, 5.01F}}, Topology::points);
    add_mesh({{20, 80, 5}}, Topology::points);
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), (Numbers{0, 4}));
}

TEST_F(Regions, AFinelyDividedWallHidesAllButWhatIsBehindACrack) {
    // Squares with vertices of their own. One column of them starts a little late, far from any pixel centre.
    Points wall;
    for (int cell = 0; cell < 50 * 50; ++cell) {
        const auto [row, column] = std::div(cell, 50);
        const float left = static_cast<float>(2 * column) + (column == 35 ? 0x1p-10F : 0);
        const auto right = static_cast<float>(2 * column + 2);
        const auto top = static_cast<float>(2 * row);
        wall.insert(wall.end(), {{left, top, 5},
                                 {right, top, 5},
                                 {right, top + 2, 5},
                                 {left, top, 5},
                                 {right, top + 2, 5},
                                 {left, top + 2, 5}});
    }
    add_mesh(wall);
    Points dots;
    Ids expected{};
    for (std::uint32_t dot = 0; dot < 100 * 100; ++dot) {
        const auto [row, column] = std::div(static_cast<int>(dot), 100);
        dots.push_back({static_cast<float>(column) + 0x1p-11F, static_cast<float>(row) + 0.25F, 9});
        if (column == 70) expected.push_back(dot);
    }
    add_mesh(dots, Topology::points);
    const std::vector<Selected> selection =
        scene.select(camera, box(0, 0, 100, 100), {.visible_only = true, .primitives = true});
    ASSERT_EQ(selection.size(), 2U);
    EXPECT_EQ(selection[1].primitives, expected);
}

TEST_F(Regions, AFarOffVertexChangesNothingElseOfItsMesh) {
    // Each triangle has a copy just behind it.
    Points points{{200, 0, 5}, {200, 1, 5}, {1e30F, 0, 5}};
    Ids expected;
    for (int cell = 0; cell < 400; ++cell) {
        const auto [row, column] = std::div(cell, 20);
        const auto left = static_cast<float>(column);
        const auto top = static_cast<float>(row);
        expected.push_back(static_cast<std::uint32_t>(points.size() / 3));
        for (const float z : {5.0F, 5.01F})
            points.insert(points.end(), {{left, top, z}, {left + 0.7F, top, z}, {left, top + 0.7F, z}});
    }
    add_mesh(points);
    EXPECT_EQ(primitives(box(0, 0, 100, 100), visible), expected);
}

TEST_F(Regions, AHugeViewportCostsOnlyWhatIsInIt) {
    const Mat4 projection = translation({-1, 1, 0}) * scaling({2e-7, -2e-7, 0.01});
    camera = *Camera::create({}, projection, {0, 0, 1e7, 1e7}, DepthRange::zero_to_one);
    add_square(9e6, 9e6, 40, 5);
    add_square(9e6 + 10, 9e6 + 10, 5, 9);
    add_square(100, 100, 5, 9);
    EXPECT_EQ(objects(box(0, 0, 1e7, 1e7), visible), (Numbers{0, 2}));
}

TEST_F(Regions, ACancelledSelectionGivesNothingAndStopsAsking) {
    for (int layer = 0; layer < 3000; ++layer)
        add_square(static_cast<float>(layer % 90), 10, 1, 5 + static_cast<float>(layer) / 100);
    for (int mode = 0; mode < 16; ++mode) {
        const SelectOptions options{(mode & 1) != 0, (mode & 2) != 0, (mode & 4) != 0, 0, (mode & 8) != 0};
        int calls = 0;
        int last_call = 0;
        filter.should_cancel = [&] { return ++calls == last_call; };
        EXPECT_FALSE(objects(box(0, 0, 100, 100), options).empty());
        EXPECT_GT(calls, 3);
        for (const int chosen : {1, calls / 2, calls}) {
            calls = 0;
            last_call = chosen;
            EXPECT_EQ(objects(box(0, 0, 100, 100), options), Numbers{}) << mode;
            EXPECT_EQ(calls, chosen);
        }
    }
}

TEST_F(Regions, AVisibleOnlySelectionKeepsNoSkinnedVertices) {
    Points points;
    for (int cell = 0; cell < 4000; ++cell) {
        const auto [row, column] = std::div(cell, 80);
        const auto left = static_cast<float>(column);
        const auto top = static_cast<float>(row);
        points.insert(points.end(), {{left, top, 5}, {left + 1, top, 5}, {left, top + 1, 5}});
    }
    const std::vector<std::array<std::uint8_t, 4>> joints(points.size());
    const std::vector<std::array<float, 4>> weights(points.size(), {1, 0, 0, 0});
    MeshDesc desc;
    desc.positions = strided(points);
    desc.skin.joints = strided(joints);
    desc.skin.weights = strided(weights);
    const ObjectId id = add(*Mesh::create(desc));
    scene.prepare();
    ASSERT_TRUE(scene.set_pose(id, std::array{translation({3, 3, 0})}));
    const std::size_t before = scene.memory_usage();
    EXPECT_EQ(primitives(box(0, 0, 100, 100), visible).size(), 4000U);
    EXPECT_LT(scene.memory_usage() - before, points.size());
}

TEST_F(Regions, PixelsAreTheFramebuffers) {
    add_square(0, 0, 100, 5);
    EXPECT_EQ(objects(box(10.1, 20.1, 10.4, 20.4), visible), Numbers{});
    camera = flat_camera({.pixel_scale = 2});
    EXPECT_EQ(objects(box(10.1, 20.1, 10.4, 20.4), visible), Numbers{0});
}

TEST_F(Regions, LinesShowOnASurfaceAndWhereverTheyComeOut) {
    add_mesh({{20, 20, 5}, {40, 30, 5}, {20, 30, 6}, {40, 40, 6}, {20, 45, 6}, {62, 45, 6}}, Topology::lines);
    add_square(10, 10, 50, 5);
    EXPECT_EQ(primitives(box(0, 0, 100, 100), visible), (Ids{0, 2, 0, 1}));
    EXPECT_EQ(primitives(box(0, 0, 59, 100), visible), (Ids{0, 0, 1}));
}

TEST_F(Regions, ASphereIsRound) {
    add(Sphere{{50, 50, 50}, 20});
    const double corner = 50 + 20 / std::sqrt(2.0);
    EXPECT_EQ(objects(box(corner - 0.001, corner - 0.001, 90, 90)), Numbers{0});
    EXPECT_EQ(objects(box(corner + 0.001, corner + 0.001, 90, 90)), Numbers{});
    const auto diamond = [](double r) { return lasso({{50 - r, 50}, {50, 50 - r}, {50 + r, 50}, {50, 50 + r}}); };
    EXPECT_EQ(objects(diamond(20 * std::sqrt(2.0) + 0.001), enclosed), Numbers{0});
    EXPECT_EQ(objects(diamond(20 * std::sqrt(2.0) - 0.001), enclosed), Numbers{});
}

TEST_F(Regions, AShapeIsASurfaceSoASliceOfItIsARing) {
    add(Capsule{{50, 50, 20}, {50, 50, 80}, 10});
    filter.clip_planes = {{{0, 0, 1}, -40}, {{0, 0, -1}, 60}};
    EXPECT_EQ(objects(box(44, 44, 56, 56)), Numbers{});
    EXPECT_EQ(objects(box(42, 42, 56, 56)), Numbers{0});
}

TEST_F(Regions, AShapeFlattenedOntoTheOutlineIsEnclosed) {
    add(Sphere{{}, 10}, {.transform = translation({30, 50, 50}) * scaling({0, 1, 1})});
    EXPECT_EQ(objects(box(30, 30, 70, 70), enclosed), Numbers{0});
}

TEST_F(Regions, ATinyShapeShowsByItsCentre) {
    add(Sphere{{20, 20, 5}, 0.1});
    add(Sphere{{40, 40, 50}, 0.1});
    add(Box{{30, 30, 10}, {50, 50, 20}});
    EXPECT_EQ(objects(box(0, 0, 100, 100), visible), (Numbers{0, 2}));
}

TEST_F(Regions, TheHitCallbackIsOfferedTheDistanceThatAPickWould) {
    camera =
        *Camera::create(*look_at({1, 2, 9}, {}, {0, 1, 0}), *perspective({.near_distance = 2}, DepthRange::zero_to_one),
                        {0, 0, 100, 100}, DepthRange::zero_to_one);
    add_mesh({{1, 1, 0}, {3, 1, 0}, {2, 4, 0}});
    std::optional<Hit> offered;
    filter.accept_hit = [&offered](const Hit& hit) { return (offered = hit).has_value(); };
    ASSERT_EQ(objects(box(0, 0, 100, 100)), Numbers{0});
    const Ray ray = camera.ray_at(*camera.cursor_at({2, 2, 0}));
    EXPECT_NEAR(offered->distance, length(Vec3{2, 2, 0} - ray.origin), 1e-12);
    EXPECT_TRUE(offered->front_face);
}

TEST_F(Regions, ALongSelectionAscends) {
    Numbers all;
    for (int index = 0; index < 10000; ++index) {
        all.push_back(scene.size());
        add(Sphere{{1 + index * 37 % 97, 1 + index * 11 % 89, 5}, 0.1});
    }
    EXPECT_EQ(objects(box(0, 0, 100, 100)), all);
}

TEST_F(Regions, TheHitCallbackIsOfferedCentroids) {
    add_mesh({{0, 0, 6}, {90, 0, 6}, {0, 30, 6}});
    filter.accept_hit = [](const Hit& hit) {
        return is_close(hit.position, {30, 10, 6}) && std::abs(hit.distance - 6) < 1e-9 && !hit.front_face;
    };
    EXPECT_EQ(objects(box(1, 1, 2, 2)), Numbers{0});
    filter.accept_hit = [](const Hit&) { return false; };
    EXPECT_EQ(objects(box(0, 0, 100, 100)), Numbers{});
}

} // namespace
} // namespace pickray::unit::regions
