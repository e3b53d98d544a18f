#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

TEST(Radius, IsInCursorUnitsAtAnyDepth) {
    Scene scene;
    *scene.add(dot_at({0.5F, 0, -100}));
    const std::optional<Hit> hit = scene.pick_within(eye_camera(), {400, 400}, {2});
    ASSERT_TRUE(is_hit(hit, HitKind::point, {0.5, 0, -100}));
    EXPECT_NEAR(hit->pixel_distance, 2, 1e-9);
    EXPECT_NEAR(hit->distance, 0.999 * std::hypot(100, 0.5), 1e-9);
    EXPECT_FALSE(scene.pick_within(eye_camera(), {400, 400}, {1.99}));
    EXPECT_FALSE(scene.pick_within(eye_camera(), {400, 398}, {2.5})) << "the reach is a disc, not a square";
    EXPECT_NEAR(scene.pick_within(eye_camera({}, 2), {200, 200}, {1.5}).value().pixel_distance, 1, 1e-9);
}

TEST(Radius, PrefersPointsThenLinesThenTheSurfaceUnderTheCursorThenTheNearest) {
    Scene scene;
    const ObjectId point = *scene.add(dot_at({0.0625F, 0, -4}));
    const ObjectId line = *scene.add(wire({0.03125F, -1, -3}, {0.03125F, 1, -3}));
    const ObjectId under = *scene.add(square(), spanning({-1, -1}, {1, 1}, -9));
    const ObjectId beside = *scene.add(square(), spanning({-1, -1}, {-0.01, 1}, -1));
    for (const ObjectId id : {point, line, under, beside}) {
        EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, {8}).value().object, id);
        *scene.remove(id);
    }
}

TEST(Radius, ZeroIsAPlainPickAndBadNumbersHitNothing) {
    Scene scene;
    *scene.add(dot_at({0, 0, -4}));
    *scene.add(square(), spanning({-9, -9}, {9, 9}, -5));
    EXPECT_TRUE(is_hit(scene.pick_within(eye_camera(), {400, 400}, {0}), HitKind::surface, {0, 0, -5}));
    EXPECT_EQ(scene.pick_all_within(eye_camera(), {400, 400}, {0}).size(), 1U);
    EXPECT_TRUE(is_hit(scene.pick_within(eye_camera(), {1, 1}, {1e300}), HitKind::point, {0, 0, -4}));
    for (const double bad : {-1.0, endless, not_a_number}) {
        EXPECT_FALSE(scene.pick_within(eye_camera(), {400, 400}, {bad}));
        EXPECT_FALSE(scene.pick_within(eye_camera(), {400, 400}, {4, bad}));
        EXPECT_FALSE(scene.pick_within(eye_camera(), {bad, 400}, {4}));
        EXPECT_TRUE(scene.pick_all_within(eye_camera(), {400, 400}, {bad}).empty());
        EXPECT_FALSE(scene.snap(eye_camera(), {400, 400}, {.radius = bad}));
        EXPECT_FALSE(scene.snap(eye_camera(), {400, 400}, {.crease_angle = bad}));
    }
    EXPECT_FALSE(scene.pick_within(eye_camera(), {400, 400}, {4}, {.clip_planes = {{{0, 0, 0}, endless}}}));
    EXPECT_FALSE(Scene().pick_within(eye_camera(), {400, 400}, {4}));
}

TEST(Radius, FindsALineThatStartsBehindTheEye) {
    Scene scene;
    *scene.add(wire({0, -1, 10}, {0, -1, -10}));
    const std::optional<Hit> hit = scene.pick_within(eye_camera(), {403, 600}, {4});
    ASSERT_TRUE(is_hit(hit, HitKind::line, {0, -1, -2}));
    EXPECT_TRUE(is_close(hit->barycentric, {0.4, 0.6, 0}));
    EXPECT_FALSE(scene.pick_within(eye_camera(), {403, 200}, {4})) << "where the part behind the eye would land";
}

TEST(Radius, TakesTheNearerEndOfALineSeenEndOn) {
    Scene scene;
    *scene.add(wire({1, 1, -9}, {1, 1, -2}));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {502, 301}, {4}), HitKind::line, {1, 1, -2}));
}

TEST(Radius, DepthDecidesBetweenPointsInLine) {
    Scene scene;
    *scene.add(soup_of({{7, 7, -21}, {11, 11, -33}, {1, 1, -3}, {5, 5, -15}}, Topology::points));
    EXPECT_EQ(scene.pick_within(eye_camera(), {531.7, 268.1}, {4}).value().primitive, 2U);
}

TEST(Radius, SeesOnlyWhatIsInTheViewport) {
    Scene scene;
    *scene.add(dot_at({-4.01F, 0, -4}));
    EXPECT_FALSE(scene.pick_within(flat_camera(), {1, 400}, {8}));
    *scene.add(wire({-4.5F, -0.5F, -4}, {-3.5F, 0.5F, -4}));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {1, 404}, {8}), HitKind::line, {-4, 0, -4}));
}

TEST(Radius, AWireOnAFloorIsVisibleHoweverFlatTheView) {
    // The floor is tilted, so that the wire's ends cannot be rounded onto it exactly.
    const auto on_floor = [](double x, double z) {
        return Float3{static_cast<float>(x), static_cast<float>(0.3 * x + 0.1 * z), static_cast<float>(z)};
    };
    Dice dice(1);
    for (int i = 0; i < 100; ++i) {
        Scene scene;
        *scene.add(soup_of({on_floor(-70, 30), on_floor(70, 30), on_floor(0, -90)}));
        const double z = dice.between(-20, -5);
        *scene.add(wire(on_floor(-3.3, z), on_floor(3.1, z)));
        const Camera camera = eye_camera(translation({0, -dice.power_of_ten(-5, 1) / 3, 0}));
        const std::optional<Hit> hit = scene.pick_within(camera, *camera.cursor_at({0, 0.1 * z, z}), {4});
        ASSERT_TRUE(is_hit(hit, HitKind::line, {0, 0.1 * z, z}, 1e-4));
    }
}

TEST(Radius, ABiasShowsWhatIsJustUnderASurfaceAtAnyPlaceInTheWorld) {
    for (const double away : {0.0, 1e7}) {
        const Mat4 there = translation({away, away, away});
        Scene scene;
        *scene.add(square(), {.transform = there * spanning({-1, -1}, {1, 1}, -5).transform});
        *scene.add(dot_at({0, 0, -5.001F}), {.transform = there});
        const Camera camera = eye_camera(*inverse(there));
        EXPECT_EQ(scene.pick_within(camera, {401, 401}, {4}).value().kind, HitKind::surface);
        EXPECT_EQ(scene.pick_within(camera, {401, 401}, {4, 0.0005}).value().kind, HitKind::surface);
        EXPECT_EQ(scene.pick_within(camera, {401, 401}, {4, 0.002}).value().kind, HitKind::point);
    }
}

TEST(Radius, WhatIsJustUnderAWideFloorIsHidden) {
    // Level, at a height that is no round number, and on a slope whose corners are exact.
    for (const auto& [height, slope] : {std::pair{0.0F, 0.0F}, std::pair{0.3F, 0.0F}, std::pair{0.0F, 0.5F}}) {
        constexpr float half = 5e5F;
        const auto corner = [z = height - 5, rise = slope](float x, float y) { return Float3{x, y, z + rise * x}; };
        for (const float above : {0.0F, -0.001F}) {
            Scene scene;
            *scene.add(soup_of({corner(-half, -half), corner(half, -half), corner(0, half)}));
            *scene.add(dot_at({0, 0, height - 5 + above}));
            EXPECT_EQ(scene.pick_within(eye_camera(), {401, 401}, {4}).value().kind,
                      above == 0 ? HitKind::point : HitKind::surface)
                << height << " " << slope;
        }
    }
}

TEST(Radius, ALargeCoordinateAlongAFloorForgivesNothingAcrossIt) {
    Scene scene;
    *scene.add(Box{{0, -1e6, -6}, {2e6, 1e6, -5}});
    *scene.add(dot_at({1e6F, 0, -5.001F}));
    EXPECT_EQ(scene.pick_within(eye_camera(translation({-1e6, 0, 0})), {401, 401}, {4}).value().kind, HitKind::surface);
}

TEST(Radius, AWireShowsOnAFloorThatWasTurnedInFloat) {
    // A quarter turn in float leaves a cosine of 4e-8, which tilts the floor through the wire.
    Scene scene;
    const Mat4 turn = rotation({1, 0, 0}, -static_cast<double>(std::numbers::pi_v<float> / 2));
    *scene.add(square(), {.transform = turn * spanning({-50, -50}, {50, 50}, 0).transform});
    const Camera camera = eye_camera(*look_at({0, 30, 1}, {}, {0, 1, 0}));
    for (const float z : {-20.0F, 20.0F}) {
        *scene.add(wire({-1, 0, z}, {1, 0, z}));
        EXPECT_TRUE(is_hit(scene.pick_within(camera, *camera.cursor_at({0, 0, z}), {4}), HitKind::line, {0, 0, z}));
    }
}

TEST(Radius, ReachesOneOpaqueTexelOfAClearTexture) {
    std::vector<std::uint8_t> texels(std::size_t{50} * 50);
    texels[10 * 50 + 30] = 255;
    MeshDesc desc = square_desc();
    desc.texcoords = strided(square_corners[0].data(), square_corners.size(), sizeof(Float3));
    desc.cutouts = {{.map = *AlphaMap::create({.texels = strided(texels), .width = 50, .height = 50}),
                     .sampler = {.sampling = Sampling::nearest}}};
    Scene scene;
    *scene.add(*Mesh::create(desc), spanning({0, 0}, {2, 2}, -5));
    // The texel runs from (520, 360) to (524, 356).
    EXPECT_NEAR(scene.pick_within(flat_camera(), {20, 358}, {600}).value().pixel_distance, 500, 0.01);
    EXPECT_FALSE(scene.pick_within(flat_camera(), {20, 358}, {499}));
}

TEST(Radius, APartlyHiddenLineOffersItsNearestVisiblePoint) {
    Scene scene;
    *scene.add(wire({-1, 0, -6}, {1, 0, -6}));
    const ObjectId wall = *scene.add(square(), spanning({-0.06, -1}, {0.05, 1}, -5));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 402}, {8}), HitKind::line, {0.05, 0, -6}, 1e-4));
    EXPECT_EQ(scene.pick_within(flat_camera(), {400, 402}, {5}).value().object, wall);
    *scene.set_cull(wall, Cull::front);
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 402}, {8}), HitKind::line, {0, 0, -6}));
}

TEST(Radius, FindsTheOnePointThatShowsAmongThousands) {
    std::vector<Float3> points;
    Dice dice(2);
    for (int i = 0; i < 20000; ++i) {
        const Vec3 p = dice.in_cube(0.08);
        points.push_back({static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z - 6)});
    }
    points[12345] = {0.07F, 0, -4.999F};
    Scene scene;
    *scene.add(soup_of(points, Topology::points));
    *scene.add(square(), spanning({-1, -1}, {1, 1}, -5));
    for (int pass = 0; pass < 2; ++pass) {
        EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, {8}).value().primitive, 12345U);
        EXPECT_EQ(scene.pick_within(flat_camera(), {400, 400}, {6}).value().kind, HitKind::surface);
        scene.prepare();
    }
}

TEST(Radius, ReachesTheRimOfACutoutAClipPlaneOrACallback) {
    Scene scene;
    const ObjectId leaf = *scene.add(half_cut_square(), spanning({0, 0}, {1, 1}, -5));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {445, 380}, {8}), HitKind::surface, {0.5, 0.2, -5}, 1e-4));
    EXPECT_FALSE(scene.pick_within(flat_camera(), {441, 380}, {8}));
    const Filter clipping{.clip_planes = {{{1, 0, 0}, -0.75}}};
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {470, 380}, {8}, clipping), HitKind::surface, {0.75, 0.2, -5}));

    const Filter choosy{.accept_hit = [](const Hit& hit) { return hit.position.x >= 0.6; }};
    EXPECT_TRUE(
        is_hit(scene.pick_within(flat_camera(), {455, 380}, {8}, choosy), HitKind::surface, {0.6, 0.2, -5}, 1e-4));
    *scene.remove(leaf);
    *scene.add(Sphere{{0, 0, -5}, 1});
    EXPECT_TRUE(
        is_hit(scene.pick_within(flat_camera(), {455, 400}, {8}, choosy), HitKind::surface, {0.6, 0, -4.2}, 1e-4));
}

TEST(Radius, SkipsWhatIsCulledOrEdgeOn) {
    Scene scene;
    const ObjectId id = *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {503, 296}, {5}), HitKind::surface, {1, 1, -5}));
    *scene.set_cull(id, Cull::front);
    EXPECT_FALSE(scene.pick_within(flat_camera(), {503, 296}, {5}));
    *scene.add(soup_of({{0, 0, -2}, {1, 0, -2}, {0, 0, -3}}));
    EXPECT_FALSE(scene.pick_within(flat_camera(), {450, 401}, {5}));
}

TEST(Radius, ReachesTheSilhouettesOfShapes) {
    Scene scene;
    const ObjectId ball = *scene.add(Sphere{{0, 0, -5}, 3});
    // The tangent from the eye is 4 long, so the outline is 400 * 3 / 4 pixels from the middle.
    const std::optional<Hit> hit = scene.pick_within(eye_camera(), {703, 400}, {4});
    ASSERT_TRUE(is_hit(hit, HitKind::surface, {2.4, 0, -3.2}, 1e-6));
    EXPECT_NEAR(hit->pixel_distance, 3, 1e-9);
    EXPECT_TRUE(is_close(hit->normal, {0.8, 0, 0.6}, 1e-6));

    *scene.set_transform(ball, translation({0, 0, -2}) * scaling({1, 0.5, 0}));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {400, 247}, {4}), HitKind::surface, {0, 1.5, -2}, 1e-6));
    *scene.remove(ball);

    *scene.add(Capsule{{-1, 0, -5}, {1, 0, -5}, 0.001});
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {430, 397}, {4}), HitKind::surface, {0.3, 0.001, -5}));
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {503, 400}, {4}), HitKind::surface, {1.001, 0, -5}, 1e-6));
}

TEST(Radius, ReachesTheRimOfASphereThatIsCutToARing) {
    Scene scene;
    *scene.add(Sphere{{0, 0, -5}, 1});
    const Filter slab{.clip_planes = {{{0, 0, -1}, -4.2}, {{0, 0, 1}, 5.6}}};
    EXPECT_TRUE(
        is_hit(scene.pick_within(flat_camera(), {457, 400}, {4}, slab), HitKind::surface, {0.6, 0, -4.2}, 1e-6));
    EXPECT_FALSE(scene.pick_within(flat_camera(), {455, 400}, {4}, slab));
}

TEST(Radius, ReachesTheRimOfACapsuleThatIsCutAlongItsAxis) {
    Scene scene;
    *scene.add(Capsule{{-2, 0, -5}, {2, 0, -5}, 1});
    const Filter top{.clip_planes = {{{0, 1, 0}, -0.6}}};
    EXPECT_TRUE(is_hit(scene.pick_within(flat_camera(), {450, 343}, {4}, top), HitKind::surface, {0.5, 0.6, -4.2}));
}

TEST(Radius, ListsEachObjectOnceHiddenOrNot) {
    Scene scene;
    const ObjectId line = *scene.add(wire({-1, 0.02F, -7}, {1, 0.02F, -7}));
    const ObjectId ball = *scene.add(Sphere{{0, 0, -5}, 1});
    const ObjectId beside = *scene.add(square(), spanning({0.03, -1}, {1, 1}, -2));
    *scene.add(dot_at({1, 1, -1}));
    std::vector<ObjectId> ids;
    for (const Hit& hit : scene.pick_all_within(flat_camera(), {400, 400}, {4})) ids.push_back(hit.object);
    EXPECT_EQ(ids, (std::vector{beside, ball, line}));
}

TEST(Snap, PrefersAVertexThenAMidpointThenAnEdgeThenTheSurface) {
    Scene scene;
    *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    const std::optional<Hit> vertex = scene.snap(flat_camera(), {499, 305});
    ASSERT_TRUE(is_hit(vertex, HitKind::vertex, {1, 1, -5}));
    EXPECT_EQ(vertex->vertex_count, 1U);
    EXPECT_EQ(vertex->vertices[0], 2U);
    EXPECT_EQ(vertex->primitive, 0U) << "the lower of the two that share it";

    const std::optional<Hit> edge = scene.snap(flat_camera(), {498, 355});
    ASSERT_TRUE(is_hit(edge, HitKind::edge, {1, 0.45, -5}));
    EXPECT_EQ(edge->vertex_count, 2U);
    EXPECT_EQ(edge->vertices[0], 1U);
    EXPECT_EQ(edge->vertices[1], 2U);
    EXPECT_TRUE(is_close(edge->barycentric, {0.55, 0.45, 0}));

    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {498, 355}, {.midpoints = true}), HitKind::midpoint, {1, 0.5, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {470, 380}), HitKind::surface, {0.7, 0.2, -5}));
    EXPECT_FALSE(scene.snap(flat_camera(), {509, 350}));
}

TEST(Snap, TakesLineEndsAndPointsAsVertices) {
    Scene scene;
    *scene.add(wire({0, 0, -5}, {1, 0, -5}));
    *scene.add(dot_at({0, 1, -5}));
    EXPECT_EQ(scene.snap(flat_camera(), {496, 401}).value().vertices[0], 1U);
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {402, 302}), HitKind::vertex, {0, 1, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {430, 402}, {.crease_angle = 1}), HitKind::edge, {0.3, 0, -5}));
}

TEST(Snap, SkipsVerticesThatAreHiddenClippedOrCutOut) {
    Scene scene;
    *scene.add(half_cut_square(), spanning({0, 0}, {1, 1}, -5));
    EXPECT_FALSE(scene.snap(flat_camera(), {402, 398}));
    const Filter clipping{.clip_planes = {{{0, -1, 0}, 0.98}}};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {502, 299}, {}, clipping), HitKind::edge, {1, 0.98, -5}));
    *scene.add(Sphere{{1, 0, -3}, 0.03});
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {500.5, 399}), HitKind::edge, {1, 0.03, -5}, 1e-4));
}

TEST(Snap, ShowsTheCallbackTheHitThatItWouldGive) {
    Scene scene;
    *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    const Filter no_vertices{.accept_hit = [](const Hit& hit) { return hit.kind != HitKind::vertex; }};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {501, 305}, {}, no_vertices), HitKind::edge, {1, 0.95, -5}));
}

TEST(Snap, FindsCreasesByPositionAndInWorldSpace) {
    // Two triangles with vertices of their own, folded by 45 degrees along x = 0. The second is wound the other way.
    Scene scene;
    const ObjectId roof =
        *scene.add(soup_of({{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {2e-16F, 1, 0}, {1, 0, -1}}),
                   {.transform = translation({0, 0, -5})});
    const auto kind_at = [&](Vec2 cursor, double angle) {
        return scene.snap(flat_camera(), cursor, {.midpoints = true, .crease_angle = angle}).value().kind;
    };
    EXPECT_EQ(kind_at({402, 370}, 0.77), HitKind::edge);
    EXPECT_EQ(kind_at({402, 401}, 0.77), HitKind::midpoint);
    EXPECT_EQ(kind_at({402, 401}, 0.8), HitKind::surface);
    EXPECT_EQ(kind_at({370, 331}, 3), HitKind::edge) << "a boundary";
    *scene.set_transform(roof, translation({0, 0, -5}) * scaling({1, 1, 0}));
    EXPECT_EQ(kind_at({402, 370}, 0), HitKind::surface);
}

TEST(Snap, TakesNoTJunctionOnAFlatSurfaceForACrease) {
    // The side x = 0 runs from y = -2 to 2. Beyond it, two shorter sides cover it from -2 to 1, and `drop` folds them.
    const auto plate = [](float drop) {
        return soup_of({{0, -2, -5},
                        {0, 2, -5},
                        {-3, 0, -5},
                        {0, -2, -5},
                        {3, 0, -5 - drop},
                        {0, -0.7F, -5},
                        {0, -0.7F, -5},
                        {3, 0, -5 - drop},
                        {0, 1, -5}});
    };
    Scene flat;
    *flat.add(plate(0));
    const SnapOptions creases{.midpoints = true, .crease_angle = 0.3};
    for (const Vec2 cursor : {Vec2{398, 550}, Vec2{402, 401}, Vec2{402, 330}})
        EXPECT_EQ(flat.snap(flat_camera(), cursor, creases).value().kind, HitKind::surface) << cursor.y;
    EXPECT_TRUE(is_hit(flat.snap(flat_camera(), {398, 250}, creases), HitKind::edge, {0, 1.5, -5})) << "left open";
    const Filter edges{.accept_hit = [](const Hit& hit) { return hit.kind == HitKind::edge && hit.primitive == 0; }};
    EXPECT_TRUE(is_hit(flat.snap(flat_camera(), {398, 304}, creases, edges), HitKind::edge, {0, 1, -5}));

    Scene folded;
    *folded.add(plate(3));
    EXPECT_TRUE(is_hit(folded.snap(flat_camera(), {398, 560}, creases), HitKind::edge, {0, -1.6, -5}));
}

TEST(Snap, TakesNoEdgeThatLiesOnAFaceOfItsOwnPlaneForACrease) {
    Scene scene;
    *scene.add(soup_of({{-3, -3, -5}, {3, -3, -5}, {0, 3, -5}, {0, -1, -5}, {1, -1, -5}, {0, 1, -5}}));
    EXPECT_EQ(scene.snap(flat_camera(), {398, 420}, {.crease_angle = 0.3}).value().kind, HitKind::surface);
    EXPECT_EQ(scene.snap(flat_camera(), {398, 420}).value().kind, HitKind::edge);
}

TEST(Snap, AFarQuadOfTheSameMeshClosesNoGapAndFlattensNoCrease) {
    const auto kind_at = [](float gap, float drop) {
        Scene scene;
        *scene.add(soup_of({{0, -2, -5},
                            {0, 2, -5},
                            {-3, 0, -5},
                            {gap, 2, -5},
                            {gap, -2, -5},
                            {3, 0, -5 - drop},
                            {3e7F, 0, 0},
                            {3e7F, 9, 0},
                            {3e7F, 0, 9}}));
        return scene.snap(flat_camera(), {398, 420}, {.crease_angle = 0.001}).value().kind;
    };
    EXPECT_EQ(kind_at(0, 0), HitKind::surface);
    EXPECT_EQ(kind_at(0.01F, 0), HitKind::edge);
    EXPECT_EQ(kind_at(0, 0.015F), HitKind::edge);
}

TEST(Snap, TakesTheLowestOfThousandsOfCoincidentThings) {
    Scene scene;
    const Mesh mesh = square();
    const ObjectId first = *scene.add(mesh, spanning({0, 0}, {1, 1}, -5));
    for (int i = 0; i < 3000; ++i) *scene.add(mesh, spanning({0, 0}, {1, 1}, -5));
    for (const Vec2 cursor : {Vec2{500, 300}, Vec2{503, 298}, Vec2{503, 350}}) {
        EXPECT_EQ(scene.snap(flat_camera(), cursor).value().object, first);
        EXPECT_EQ(scene.pick_within(flat_camera(), cursor, {8}).value().object, first);
    }
}

TEST(Snap, TakesABoxByItsCornersAndEdgesAlone) {
    Scene scene;
    *scene.add(Box{{0, 0, -6}, {1, 1, -5}});
    const std::optional<Hit> corner = scene.snap(flat_camera(), {503, 297});
    ASSERT_TRUE(is_hit(corner, HitKind::vertex, {1, 1, -5}));
    EXPECT_EQ(corner->vertex_count, 0U);
    EXPECT_TRUE(is_close(corner->normal, {0, 0, 1}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {430, 297}), HitKind::edge, {0.3, 1, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {450, 350}), HitKind::surface, {0.5, 0.5, -5}));
    // Under perspective the corner (1, 1, -6) is at (466.7, 333.3), behind the front face.
    EXPECT_EQ(scene.snap(eye_camera(), {466, 334}).value().kind, HitKind::surface);
}

} // namespace
} // namespace pickray::unit
