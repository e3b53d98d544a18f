#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

constexpr SnapOptions crossings_only{.vertices = false, .edges = false, .surfaces = false, .intersections = true};

TEST(SnapKinds, RankVertexIntersectionMidpointEdgeSurfaceAndEachCanBeOff) {
    Scene scene;
    *scene.add(square(), spanning({-3, -2}, {1, 2}, -6));
    *scene.add(dot_at({0.0625F, 0, -5}));
    *scene.add(wire({-1, 0.03125F, -5}, {1, 0.03125F, -5}));
    *scene.add(wire({-0.03125F, -1, -5}, {-0.03125F, 2, -5}));
    SnapOptions options{.midpoints = true, .intersections = true};
    const auto snap = [&] { return scene.snap(flat_camera(), {400, 400}, options); };
    EXPECT_TRUE(is_hit(snap(), HitKind::vertex, {0.0625, 0, -5}));
    options.vertices = false;
    EXPECT_TRUE(is_hit(snap(), HitKind::intersection, {-0.03125, 0.03125, -5}));
    options.intersections = false;
    EXPECT_TRUE(is_hit(snap(), HitKind::midpoint, {0, 0.03125, -5}));
    options.midpoints = false;
    EXPECT_EQ(snap().value().kind, HitKind::edge);
    options.edges = false;
    EXPECT_TRUE(is_hit(snap(), HitKind::surface, {0, 0, -6}));
    options.surfaces = false;
    EXPECT_FALSE(snap());
    options.radius = 0;
    EXPECT_FALSE(snap());
}

TEST(SnapKinds, WhatIsOffStillHides) {
    Scene scene;
    *scene.add(dot_at({0, 0, -6}));
    *scene.add(square(), spanning({-3, -2}, {1, 2}, -5));
    EXPECT_FALSE(scene.snap(flat_camera(), {401, 400}, {.surfaces = false}));
}

TEST(Intersections, AreInSpaceAndNotOnTheScreen) {
    for (const float gap : {0.0F, 1e-4F}) {
        Scene scene;
        const ObjectId first = *scene.add(wire({-1, -1, -5}, {3, 3, -5}));
        *scene.add(wire({-1, 1, -5 - gap}, {1, -1, -5 - gap}));
        const std::optional<Hit> hit = scene.snap(eye_camera(), {403, 402}, crossings_only);
        ASSERT_EQ(hit.has_value(), gap == 0);
        if (!hit) continue;
        EXPECT_TRUE(is_hit(hit, HitKind::intersection, {0, 0, -5}));
        EXPECT_EQ(hit->object, first);
        EXPECT_EQ(hit->vertex_count, 2U);
        EXPECT_TRUE(is_close(hit->barycentric, {0.75, 0.25, 0}));
        *scene.add(Sphere{{0, 0, -3}, 0.01});
        EXPECT_FALSE(scene.snap(eye_camera(), {403, 402}, crossings_only)) << "hidden";
    }
}

TEST(Intersections, ForgiveTheRoundingOfTheEnds) {
    Dice dice(3);
    const auto rounded = [](Vec3 p) {
        return Float3{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
    };
    for (int i = 0; i < 200; ++i) {
        const Vec3 place = Vec3{0, 0, -5} + dice.in_cube(1);
        const Vec3 u = dice.direction();
        const Vec3 v = dice.direction();
        // Every other one only ends on the first.
        Scene scene;
        *scene.add(
            soup_of({rounded(place - u), rounded(place + u * 2), rounded(place + v), rounded(place - v * (i % 2))},
                    Topology::lines));
        ASSERT_TRUE(is_hit(scene.snap(eye_camera(), *eye_camera().cursor_at(place) + Vec2{2, 1}, crossings_only),
                           HitKind::intersection, place, 1e-4));
    }
}

TEST(Intersections, AreNeitherAnObjectsOwnVerticesNorOverlaps) {
    Scene scene;
    *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    *scene.add(wire({0.25F, 0, -5}, {0.75F, 0, -5}));
    EXPECT_FALSE(scene.snap(flat_camera(), {499, 301}, crossings_only));
    EXPECT_FALSE(scene.snap(flat_camera(), {426, 400}, crossings_only));
    *scene.add(wire({1, 1, -5}, {2, 3, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {499, 301}, crossings_only), HitKind::intersection, {1, 1, -5}));
}

TEST(Intersections, AreOnTheEdgeThatIsDrawnOverItsTwin) {
    for (const DrawStyle& style : {DrawStyle{.overlay = 1}, DrawStyle{.depth_bias = 2}}) {
        Scene scene;
        *scene.add(wire({-1, 0, -5}, {1, 0, -5}));
        *scene.add(wire({0, -1, -5}, {0, 1, -5}));
        const ObjectId twin = *scene.add(wire({0, -1, -5}, {0, 1, -5}), {.style = style});
        *scene.add(square(), spanning({-3, -2}, {1, 2}, -4));
        EXPECT_EQ(scene.snap(flat_camera(), {402, 401}, crossings_only).value().object, twin);
    }
}

TEST(Intersections, TakeOnlyEdgesThatAttract) {
    Scene scene;
    *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    *scene.add(wire({-1, 0.5F, -5}, {4, 0.5F, -5}));
    *scene.add(Box{{2, 0, -6}, {3, 1, -5}});
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {452, 351}, crossings_only), HitKind::intersection, {0.5, 0.5, -5}));
    SnapOptions creases = crossings_only;
    creases.crease_angle = 0.5;
    EXPECT_FALSE(scene.snap(flat_camera(), {452, 351}, creases));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {502, 351}, creases), HitKind::intersection, {1, 0.5, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {602, 351}, creases), HitKind::intersection, {2, 0.5, -5}));
    EXPECT_FALSE(scene.snap(flat_camera(), {652, 351}, crossings_only)) << "a box has no diagonals";
}

TEST(Intersections, AreFoundAmongThousandsOfSpokesAndHatchingLines) {
    std::vector<Float3> fan;
    std::vector<Float3> star;
    std::vector<Float3> hatching;
    for (int i = 0; i < 2000; ++i) {
        const auto x = static_cast<float>(std::cos(i * 0.00157));
        const auto y = static_cast<float>(std::sin(i * 0.00157));
        const float shift = static_cast<float>(i - 1000) / 16384;
        fan.insert(fan.end(), {{0, 0, -5}, {x, y, -5}});
        star.insert(star.end(), {{-x, -y, -5}, {x, y, -5}});
        hatching.insert(hatching.end(), {{shift - 1, -1, -5}, {shift + 1, 1, -5}});
    }
    const auto snap_on = [](const std::vector<Float3>& lines, bool is_crossed) {
        Scene scene;
        *scene.add(soup_of(lines, Topology::lines));
        if (is_crossed) *scene.add(wire({0, 0, -6}, {0, 0, -4}));
        return scene.snap(flat_camera(), {402, 401}, crossings_only);
    };
    EXPECT_FALSE(snap_on(fan, false));
    EXPECT_FALSE(snap_on(hatching, false));
    EXPECT_TRUE(is_hit(snap_on(star, false), HitKind::intersection, {0, 0, -5}, 1e-6));
    EXPECT_TRUE(is_hit(snap_on(fan, true), HitKind::intersection, {0, 0, -5}));
    EXPECT_TRUE(is_hit(snap_on(hatching, true), HitKind::intersection, {0, 0, -5}));
}

TEST(Intersections, AreFoundOnAMeshThatIsTooDenseToTakeAtOnce) {
    std::vector<Float3> dashes;
    for (int i = 0; i < 20000; ++i) {
        const int row = i / 200;
        const float x = static_cast<float>(i % 200 - 100) / 2048;
        const float y = static_cast<float>(row - 50) / 1024;
        dashes.insert(dashes.end(), {{x, y, -5}, {x, y + 0x1p-11F, -5}});
    }
    Scene scene;
    *scene.add(soup_of(dashes, Topology::lines));
    const Vec3 place{80.0 / 2048, -30.0 / 1024 + 0x1p-12, -5};
    *scene.add(wire({0, 0, -1}, {0, 0, 1}), {.transform = translation(place)});
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {400, 400}, crossings_only), HitKind::intersection, place));
}

TEST(Corners, AreWhereLinesEndBranchOrTurn) {
    // Straight on at x = 1, by 27 degrees at x = 2, and a branch that ends on the middle of the first segment.
    Scene scene;
    *scene.add(soup_of(
        {{0, 0, -5}, {1, 0, -5}, {1, 0, -5}, {2, 0, -5}, {2, 0, -5}, {3, 0.5F, -5}, {0.5F, 0, -5}, {0.5F, 1, -5}},
        Topology::lines));
    *scene.add(dot_at({0, 2, -5}));
    const auto kind_at = [&](Vec2 cursor, std::optional<double> angle) {
        return scene.snap(flat_camera(), cursor, {.crease_angle = angle, .corners_only = true}).value().kind;
    };
    EXPECT_EQ(kind_at({402, 401}, 3), HitKind::vertex);
    EXPECT_EQ(kind_at({452, 401}, 3), HitKind::vertex);
    EXPECT_EQ(kind_at({402, 201}, 3), HitKind::vertex);
    EXPECT_EQ(kind_at({502, 401}, 0), HitKind::edge);
    EXPECT_EQ(kind_at({502, 401}, std::nullopt), HitKind::vertex);
    EXPECT_EQ(kind_at({602, 401}, 0.46), HitKind::vertex);
    EXPECT_EQ(kind_at({602, 401}, 0.47), HitKind::edge);
}

TEST(Corners, OfATiledPlateAreItsOwnFour) {
    std::vector<Float3> tiles;
    for (const Float3 origin : {Float3{0, 0, -5}, Float3{1, 0, -5}, Float3{0, 1, -5}, Float3{1, 1, -5}}) {
        for (const std::uint16_t i : square_indices)
            tiles.push_back({origin[0] + square_corners[i][0], origin[1] + square_corners[i][1], -5});
    }
    Scene scene;
    *scene.add(soup_of(tiles));
    const SnapOptions corners{.crease_angle = 0.5, .corners_only = true};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {598, 203}, corners), HitKind::vertex, {2, 2, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {598, 303}, corners), HitKind::edge, {2, 0.97, -5}));
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {498, 303}, corners), HitKind::surface, {0.98, 0.97, -5}));
}

TEST(Faces, HaveNoEdgeInsideEvenIfTheyAreBent) {
    constexpr std::array<Float3, 4> bent{{{0, 0, -5}, {1, 0, -6}, {1, 1, -5}, {0, 1, -6}}};
    for (const std::array<std::uint8_t, 2> faces :
         {std::array<std::uint8_t, 2>{7, 7}, std::array<std::uint8_t, 2>{7, 8}}) {
        Scene scene =
            scene_of({.positions = strided(bent), .indices = strided(square_indices), .faces = strided(faces)});
        const bool is_one = faces[0] == faces[1];
        const auto kind_at = [&](Vec2 cursor, const SnapOptions& options) {
            return scene.snap(flat_camera(), cursor, options).value().kind;
        };
        EXPECT_EQ(kind_at({432, 370}, {}), is_one ? HitKind::surface : HitKind::edge);
        EXPECT_EQ(kind_at({432, 370}, {.crease_angle = 0.1}), is_one ? HitKind::surface : HitKind::edge);
        EXPECT_EQ(kind_at({452, 350}, {.midpoints = true}), is_one ? HitKind::surface : HitKind::midpoint);
        EXPECT_EQ(scene.snap(flat_camera(), {498, 370}).value().face, 7U);
        *scene.add(wire({0, 1, -5}, {1, 0, -5}));
        EXPECT_EQ(scene.snap(flat_camera(), {452, 350}, crossings_only).has_value(), !is_one);
    }
}

TEST(Cuts, AttractAsEdgesWithTheTrianglesVerticesAndWeights) {
    Scene scene;
    *scene.add(square(), spanning({-6, -6}, {6, 6}, 0));
    constexpr DepthRange depth = DepthRange::zero_to_one;
    const Camera camera = *Camera::create(*look_at({0, 0, 50}, {}, {0, 1, 0}), *orthographic({.height = 20}, depth),
                                          {0, 0, 800, 800}, depth);
    for (const bool caps : {false, true}) {
        const Filter section{.clip_planes = {{{-1, 0, 0}, 1}}, .caps = caps};
        for (const SnapOptions& options : {SnapOptions{}, SnapOptions{.midpoints = true, .crease_angle = 1}}) {
            const std::optional<Hit> hit = scene.snap(camera, {436, 520}, options, section);
            ASSERT_TRUE(is_hit(hit, HitKind::edge, {1, -3, 0}));
            EXPECT_EQ(hit->vertex_count, 3U);
            EXPECT_EQ(hit->vertices, (std::array<std::uint32_t, 3>{0, 1, 2}));
            EXPECT_TRUE(is_close(hit->barycentric, Vec3{5, 4, 3} / 12));
        }
        EXPECT_EQ(scene.snap(camera, {436, 520}, {.edges = false}, section).value().kind, HitKind::surface);
        EXPECT_TRUE(is_hit(scene.snap(camera, {436, 637}, crossings_only, section), HitKind::intersection, {1, -6, 0}));
    }
}

TEST(Cuts, AlongASmoothEdgeOrByTheSamePlaneTwiceAttract) {
    Scene scene;
    *scene.add(square(), spanning({0, 0}, {1, 1}, -5));
    const SnapOptions creases{.crease_angle = 1};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {432, 372}, creases, {.clip_planes = {{{1, -1, 0}, 0}}}),
                       HitKind::edge, {0.3, 0.3, -5}));
    const Plane plane{{-0.3, 0, 0}, 0.21};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {472, 380}, creases, {.clip_planes = {plane, plane}}), HitKind::edge,
                       {0.7, 0.2, -5}));
}

TEST(Cuts, OfSolidsAttractWhereTheyOrTheirCapsAreDrawn) {
    for (const Cull cull : {Cull::none, Cull::back}) {
        for (const bool caps : {false, true}) {
            Scene scene;
            *scene.add(Sphere{{0, 0, -5}, 1}, {.cull = cull});
            *scene.add(Box{{2, 0, -6}, {3, 1, -4}}, {.cull = cull});
            *scene.add(Capsule{{-3, -1, -5}, {-3, 1, -5}, 1}, {.cull = cull});
            // It leaves less than half, so only back faces are seen, and the box's walls are edge-on.
            const Filter section{.clip_planes = {{{0, 0, -1}, -5.6}}, .caps = caps};
            for (const auto& [cursor, place] :
                 {std::pair{Vec2{477, 400}, Vec3{0.8, 0, -5.6}}, std::pair{Vec2{603, 370}, Vec3{2, 0.3, -5.6}},
                  std::pair{Vec2{183, 370}, Vec3{-2.2, 0.3, -5.6}}}) {
                const std::optional<Hit> hit = scene.snap(flat_camera(), cursor, {}, section);
                if (cull == Cull::back && !caps) {
                    EXPECT_FALSE(hit);
                } else {
                    EXPECT_TRUE(is_hit(hit, HitKind::edge, place, 1e-6)) << caps;
                }
            }
        }
    }
}

TEST(Cuts, OfASphereOfferTheirNearestVisiblePlace) {
    Scene scene;
    *scene.add(Sphere{{0, 0, -5}, 1});
    *scene.add(Sphere{{0.8, 0.01, -2}, 0.04});
    const Filter section{.clip_planes = {{{0, 0, 1}, 4.4}}};
    EXPECT_TRUE(is_hit(scene.snap(flat_camera(), {483, 400}, {}, section), HitKind::edge,
                       {std::sqrt(0.64 - 0.0009), -0.03, -4.4}, 1e-4));
}

} // namespace
} // namespace pickray::unit
