#include "unit/scene_support.hpp"

#include <pickray/projection.hpp>

#include <set>

namespace pickray::unit {
namespace {

std::vector<double> distances(const std::vector<Hit>& hits) {
    std::vector<double> result(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) result[i] = hits[i].distance;
    return result;
}

using Distances = std::vector<double>;

// Squares at z = 0, 2 and 1, in that order.
class Stack : public testing::Test {
protected:
    [[nodiscard]] Distances seen(const Filter& filter = {}) const { return distances(scene.raycast_all(ray, filter)); }

    Scene scene;
    Mesh mesh = square();
    ObjectId low = *scene.add(mesh, {.user_data = 10});
    ObjectId high = *scene.add(mesh, {.transform = translation({0, 0, 2}), .user_data = 12, .layers = 2});
    ObjectId middle = *scene.add(mesh, {.transform = translation({0, 0, 1}), .user_data = 11});
    Ray ray = down_at(0.75, 0.25);
};

// Every corner of a cube is on its bounding sphere, and one that points along an axis is at the side of its bounds.
TEST(Instances, ATurnedMeshIsHitAtItsOutermostCorner) {
    std::vector<std::array<float, 3>> corners;
    for (const float z : {1.0F, 3.0F}) corners.insert(corners.end(), {{1, 1, z}, {3, 1, z}, {1, 3, z}, {3, 3, z}});
    const std::vector<std::uint32_t> indices{7, 6, 5, 7, 5, 3, 7, 3, 6, 0, 1, 2};
    const Mesh mesh = *Mesh::create({.positions = strided(corners), .indices = strided(indices)});
    const Mat4 upright = rotation({-1, 0, 1}, std::acos(1 / std::sqrt(3.0)));
    for (const double size : {1e-30, 1.0, 1e30}) {
        const Mat4 transform = scaling({size, 5 * size, size}) * upright;
        const Vec3 top = transform_point(transform, {3, 3, 3});
        ASSERT_NEAR(top.y / size, 15 * std::sqrt(3.0), 1e-9);
        Scene scene;
        const ObjectId id = *scene.add(mesh, {.transform = transform});
        ASSERT_TRUE(scene.add(mesh, {.transform = translation({0, -100 * size, 0}) * transform}));
        const Ray ray{top + Vec3{-3, -1e-9, 0} * size, {1, 0, 0}};
        EXPECT_EQ(scene.raycast(ray).value().object, id) << size;
    }
}

TEST_F(Stack, TheNearestHitIsDescribedInFull) {
    const Hit hit = scene.raycast({ray.origin, {0, 0, -40}}).value();
    EXPECT_EQ(hit.object, high);
    EXPECT_EQ(hit.user_data, 12U);
    EXPECT_EQ(hit.kind, HitKind::surface);
    EXPECT_EQ(hit.distance, 8);
    EXPECT_TRUE(is_close(hit.position, {0.75, 0.25, 2}));
    EXPECT_TRUE(is_close(hit.normal, {0, 0, 1}));
    EXPECT_TRUE(hit.front_face);
    EXPECT_EQ(hit.vertex_count, 3U);
    EXPECT_EQ(hit.vertices, (std::array<std::uint32_t, 3>{0, 1, 2}));
    EXPECT_TRUE(is_close(hit.barycentric, {0.25, 0.5, 0.25}));
}

TEST_F(Stack, ARayIncludesBothOfItsEnds) {
    EXPECT_EQ(distances(scene.raycast_all({{0.75, 0.25, 2}, {0, 0, -1}, 1})), (Distances{0, 1}));
    EXPECT_FALSE(scene.raycast_any({ray.origin, ray.direction, 7.999}));
}

TEST_F(Stack, ARayThatIsNotOneHitsNothing) {
    for (const Ray& bad : {Ray{{0.75, 0.25, 2}, {0, 0, 0}}, Ray{{0.75, 0.25, endless}, ray.direction},
                           Ray{{not_a_number, 0.25, 10}, ray.direction}, Ray{ray.origin, {0, 0, -endless}},
                           Ray{ray.origin, {0, not_a_number, -1}}, Ray{ray.origin, ray.direction, not_a_number},
                           Ray{ray.origin, ray.direction, -1}}) {
        EXPECT_FALSE(scene.raycast(bad) || scene.raycast_any(bad) || !scene.raycast_all(bad).empty());
    }
}

TEST_F(Stack, ADirectionMayHaveAnyLength) {
    for (const double size : {1e-310, 1e-200, 1e200, 1.7e308}) {
        EXPECT_DOUBLE_EQ(scene.raycast({ray.origin, {0, 0, -size}}).value().distance, 8) << size;
    }
}

TEST_F(Stack, APickRunsFromTheNearPlaneToTheFarPlaneWithinTheViewport) {
    const DepthRange depth = DepthRange::one_to_zero;
    const Camera camera = *Camera::create(translation({-0.5, -0.5, -3}), *orthographic({0.5, 1, 1.5, 2.5}, depth),
                                          {10, 10, 100, 100}, depth);
    const std::vector<Hit> hits = scene.pick_all(camera, {10, 10});
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].object, middle);
    EXPECT_NEAR(hits[0].distance, 0.5, 1e-12);
    for (const Vec2 cursor : {Vec2{9.9, 50}, Vec2{110, 50}, Vec2{50, 110}, Vec2{not_a_number, 50}}) {
        EXPECT_FALSE(scene.pick(camera, cursor) || scene.pick_any(camera, cursor));
        EXPECT_TRUE(scene.pick_all(camera, cursor).empty());
    }
}

TEST_F(Stack, WhatTheFilterRejectsHidesNothing) {
    const Filter by_object{.accept_object = [](ObjectId, std::uint64_t user_data) { return user_data != 12; }};
    const Filter by_hit{.accept_hit = [](const Hit& hit) { return hit.position.z < 1.5; }};
    const Filter by_plane{.clip_planes = {{{0, 0, -1}, 1}}}; // The plane itself is kept.
    for (const Filter& filter : {Filter{.layers = 1}, by_object, by_hit, by_plane}) {
        EXPECT_EQ(scene.raycast(ray, filter).value().object, middle);
        EXPECT_EQ(seen(filter), (Distances{9, 10}));
    }
    EXPECT_FALSE(scene.raycast_any(ray, {.layers = 0}));
    EXPECT_FALSE(scene.raycast_any(ray, {.clip_planes = {{{0, 0, not_a_number}, 0}}}));
    EXPECT_FALSE(scene.raycast_any(ray, {.clip_planes = {{{0, 0, 1}, endless}}}));
}

TEST_F(Stack, ACallbackMayQueryTheScene) {
    const Filter covered{.accept_hit = [this](const Hit& hit) {
        return scene.raycast_any({hit.position + Vec3{0, 0, 0.5}, {0, 0, 1}});
    }};
    EXPECT_EQ(seen(covered), (Distances{9, 10}));
}

TEST_F(Stack, SettingsCanBeReadBack) {
    *scene.set_transform(low, scaling({2, 3, 4}));
    *scene.set_user_data(low, 99);
    *scene.set_layers(low, 1ULL << 63U);
    *scene.set_cull(low, Cull::front);
    *scene.set_visible(low, false);
    const ObjectDesc desc = *scene.describe(low);
    EXPECT_EQ(desc.transform, scaling({2, 3, 4}));
    EXPECT_EQ(desc.user_data, 99U);
    EXPECT_EQ(desc.layers, 1ULL << 63U);
    EXPECT_EQ(desc.cull, Cull::front);
    EXPECT_FALSE(desc.visible);
    EXPECT_EQ(scene.objects(), (std::vector{low, high, middle}));
}

TEST_F(Stack, TheScenesBoundsLeaveOutHiddenObjects) {
    *scene.set_visible(high, false);
    EXPECT_EQ(scene.bounds(Fit::tight), (Box{{0, 0, 0}, {1, 1, 1}}));
    EXPECT_TRUE(is_close(scene.bounds().upper, {1, 1, 1}, 1e-5));
    EXPECT_EQ(*scene.bounds(high, Fit::tight), (Box{{0, 0, 2}, {1, 1, 2}}));
    EXPECT_TRUE(Scene().bounds().empty());
}

TEST_F(Stack, EveryCallRefusesAnIdThatNamesNothing) {
    *scene.remove(high);
    const ObjectId heir = *scene.add(mesh, {translation({0, 0, 5})});
    const std::array<Mat4, 1> palette{};
    const std::array<float, 1> weights{};
    Scene other;
    const ObjectId foreign = *other.add(mesh);
    for (const ObjectId id : {high, foreign, ObjectId{}, ObjectId{heir.value + 1000}, ObjectId{~std::uint64_t{0}}}) {
        EXPECT_FALSE(scene.contains(id));
        for (const Result<>& result :
             {scene.remove(id), scene.set_transform(id, {}), scene.set_transforms({&id, 1}, palette),
              scene.set_visible(id, false), scene.set_layers(id, 0), scene.set_cull(id, Cull::front),
              scene.set_user_data(id, 0), scene.set_pose(id, palette), scene.set_morph_weights(id, weights),
              scene.set_positions(id, strided(square_corners)), scene.reset_pose(id)}) {
            EXPECT_TRUE(is_refused(result, ErrorCode::unknown_object, "id"));
        }
        EXPECT_TRUE(is_refused(scene.describe(id), ErrorCode::unknown_object, "id"));
        EXPECT_TRUE(is_refused(scene.bounds(id), ErrorCode::unknown_object, "id"));
    }
    EXPECT_EQ(seen(), (Distances{5, 9, 10}));
}

TEST(Scene, AFlattenedSliverKeepsItsFront) {
    const std::array<Float3, 3> corners{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}};
    const Mesh mesh = *Mesh::create({.positions = strided(corners)});
    // The determinants are nothing but rounding, of either sign.
    for (int i = 1; i <= 100; ++i) {
        const Mat4 turn = rotation({1, 2, 8}, 0.1 * i);
        const Mat4 transform = turn * scaling({1, 1e-13, 0}) * rotation({1, 1, 1}, 0.8);
        Scene scene;
        *scene.add(mesh, {.transform = transform});
        const Vec3 front = transform_direction(turn, {0, 0, 1});
        const std::optional<Hit> hit = scene.raycast({transform_point(transform, {0.1, -0.2, 0}) + front, -front});
        ASSERT_TRUE(hit) << i;
        EXPECT_GT(dot(hit->normal, front), 0.9) << i;
    }
}

TEST_F(Stack, AnIdIsNeverGivenOutTwice) {
    std::set<ObjectId> given{low, high, middle};
    for (int i = 0; i < 70'000; ++i) {
        *scene.remove(high);
        high = *scene.add(mesh);
        ASSERT_TRUE(given.insert(high).second);
    }
    EXPECT_EQ(scene.size(), 3U);
}

TEST_F(Stack, ARefusedTransformChangesNothing) {
    Mat4 transposed;
    transposed(3, 0) = 5;
    EXPECT_TRUE(is_refused(scene.set_transform(low, transposed), ErrorCode::invalid_argument, "transposed"));
    EXPECT_TRUE(is_refused(scene.add(mesh, {transposed}), ErrorCode::invalid_argument, "transposed"));
    EXPECT_TRUE(is_refused(scene.set_transform(low, translation({0, endless, 0})), ErrorCode::not_finite, "13"));

    const std::array ids{low, high, middle};
    const std::array<Mat4, 3> transforms{translation({5, 0, 0}), translation({5, 0, 0}), transposed};
    const std::span<const Mat4> two(transforms.data(), 2);
    EXPECT_TRUE(is_refused(scene.set_transforms(ids, transforms), ErrorCode::invalid_argument, "transforms[2]"));
    EXPECT_TRUE(is_refused(scene.set_transforms(ids, two), ErrorCode::invalid_argument, "transforms"));
    EXPECT_TRUE(
        is_refused(scene.set_transforms(std::array{low, ObjectId{}}, two), ErrorCode::unknown_object, "ids[1]"));
    EXPECT_EQ(seen(), (Distances{8, 9, 10}));
    EXPECT_EQ(scene.size(), 3U);
}

TEST_F(Stack, ATransposedMatrixIsRefusedInAnyUnits) {
    Mat4 transposed;
    transposed(3, 0) = 5e-7;
    EXPECT_TRUE(is_refused(scene.set_transform(low, transposed), ErrorCode::invalid_argument, "transposed"));
}

TEST_F(Stack, TheLastMoveOfAnObjectInABatchCounts) {
    *scene.set_transforms(std::array{low, low}, std::array{translation({50, 0, 0}), translation({0, 0, 4})});
    *scene.set_transforms({}, {});
    EXPECT_EQ(seen(), (Distances{6, 8, 9}));
}

TEST_F(Stack, AMovedFromSceneIsEmptyAndUsable) {
    const Scene other = std::move(scene);
    EXPECT_EQ(other.raycast(ray).value().object, high);
    EXPECT_EQ(scene.size(), 0U); // NOLINT(bugprone-use-after-move)
    EXPECT_TRUE(seen().empty() && scene.objects().empty() && scene.bounds().empty() && scene.prepare().done);
    EXPECT_TRUE(is_refused(scene.remove(low), ErrorCode::unknown_object, "id"));
    *scene.add(mesh);
    EXPECT_EQ(seen(), Distances{10});
}

TEST(Scene, EqualDistancesResolveByObjectThenPrimitive) {
    const std::vector<std::uint16_t> twice{0, 2, 3, 0, 1, 2, 0, 1, 2};
    const Mesh mesh = *Mesh::create({strided(square_corners), strided(twice)});
    Scene scene;
    for (int i = 0; i < 40; ++i) *scene.add(mesh);
    *scene.remove(scene.objects()[0]);
    *scene.add(mesh);
    const std::vector<ObjectId> ids = scene.objects();
    ASSERT_TRUE(std::is_sorted(ids.begin(), ids.end()));

    const Ray ray{{0.7, 0.2, 3}, {0.01, 0.02, -1}};
    const std::vector<Hit> hits = scene.raycast_all(ray);
    ASSERT_EQ(hits.size(), 80U);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        EXPECT_EQ(hits[i].object, ids[i / 2]);
        EXPECT_EQ(hits[i].primitive, 1 + i % 2);
    }
    EXPECT_EQ(scene.raycast(ray).value().object, ids[0]);
    EXPECT_EQ(scene.raycast(ray).value().primitive, 1U);
}

TEST(Scene, ATriangleTiesWithItsCopyInAnyOrderOfCorners) {
    const std::array<Float3, 3> corners{{{0, 0, 0.1F}, {1, 0, 0.7F}, {0, 1, 0.3F}}};
    const std::array<std::uint16_t, 9> indices{0, 1, 2, 2, 1, 0, 1, 2, 0};
    const Scene scene = scene_of({.positions = strided(corners), .indices = strided(indices)});
    Dice dice(1);
    for (int i = 0; i < 200; ++i) {
        ASSERT_EQ(scene.raycast(down_at(dice.between(0.1, 0.4), dice.between(0.1, 0.4))).value().primitive, 0U);
    }
}

TEST(Scene, ASharedEdgeCountsOnceForEachObjectAndOutlinesBelongToTheMesh) {
    Scene scene;
    *scene.add(square());
    *scene.add(square());
    for (const Ray& ray : {down_at(0.5, 0.5), down_at(0, 0), down_at(1, 0.5), down_at(0, 1)}) {
        EXPECT_EQ(scene.raycast_all(ray).size(), 2U);
    }
    EXPECT_FALSE(scene.raycast(down_at(1 + 1e-12, 0.5)));
    EXPECT_FALSE(scene.raycast({{-1, 0.5, 0}, {1, 0, 0}})) << "in the plane";
}

TEST(Scene, WhatLiesOnAFloorTiesWithItFromAnyAngle) {
    Scene scene;
    const ObjectId rug = *scene.add(square());
    *scene.add(square(), {translation({-3, -4, 0}) * scaling({7, 11, 1})});
    *scene.add(Box{{-2, -2, -3}, {3, 2, 0}});
    const Filter cut_at_the_floor{.clip_planes = {{{0, 0, -1}, 0}}};
    Dice dice(2);
    for (int i = 0; i < 200; ++i) {
        const Vec3 target{dice.between(0.1, 0.9), dice.between(0.1, 0.9), 0};
        const Vec3 eye{dice.between(-9, 9), dice.between(-9, 9), dice.between(0.5, 9)};
        const std::vector<Hit> hits = scene.raycast_all({eye, target - eye}, cut_at_the_floor);
        ASSERT_EQ(hits.size(), 4U);
        ASSERT_EQ(hits[0].object, rug);
        ASSERT_EQ(hits[0].distance, hits[2].distance);
        ASSERT_EQ(distances(scene.raycast_all({target, eye - target})), (Distances{0, 0, 0}));
    }
}

TEST(Scene, TheFrontStaysTheFrontUnderAMirror) {
    Scene scene;
    const ObjectId id = *scene.add(square(), {.transform = scaling({-1, 1, 1}), .cull = Cull::back});
    const Ray up{{-0.75, 0.25, -1}, {0, 0, 1}};
    EXPECT_TRUE(is_close(scene.raycast(down_at(-0.75, 0.25)).value().normal, {0, 0, 1}));
    EXPECT_FALSE(scene.raycast(up));

    *scene.set_cull(id, Cull::front);
    EXPECT_FALSE(scene.raycast(down_at(-0.75, 0.25)));
    EXPECT_FALSE(scene.raycast(up).value().front_face);
    EXPECT_TRUE(is_close(scene.raycast(up).value().normal, {0, 0, 1}));
}

TEST(Scene, AZeroDeterminantCountsAsNotMirrored) {
    Scene scene;
    const ObjectId id = *scene.add(square(), {scaling({-1, 1, 0})});
    EXPECT_TRUE(is_close(scene.raycast(down_at(-0.75, 0.25)).value().normal, {0, 0, -1}));
    for (const Vec3 factors : {Vec3{0, 1, 1}, Vec3{0, 0, 0}}) {
        *scene.set_transform(id, scaling(factors));
        EXPECT_FALSE(scene.raycast(down_at(0, 0))) << "it has no area left";
    }
}

TEST(Scene, AShapeIsASurface) {
    Scene scene;
    const ObjectId id = *scene.add(Sphere{{0, 0, 0}, 1}, {scaling({1, 1, 2})});
    EXPECT_EQ(distances(scene.raycast_all(down_at(0, 0))), (Distances{8, 12}));

    const Ray from_inside{{0, 0, 0}, {0, 0, -1}};
    const Hit way_out = scene.raycast(from_inside).value();
    EXPECT_EQ(way_out.distance, 2);
    EXPECT_FALSE(way_out.front_face);
    EXPECT_TRUE(is_close(way_out.normal, {0, 0, -1}));
    EXPECT_EQ(way_out.vertex_count, 0U);
    *scene.set_cull(id, Cull::back);
    EXPECT_FALSE(scene.raycast(from_inside));
}

TEST(Scene, ABoxWithoutThicknessIsHit) {
    Scene scene;
    *scene.add(Box{{0, 0, 1}, {1, 1, 1}});
    *scene.add(OrientedBox{{5, 0, 1}, {1, 1, 0}});
    for (const Ray& ray : {down_at(0.5, 0.5), down_at(5.5, 0.5)}) {
        EXPECT_EQ(scene.raycast(ray).value().distance, 9);
        EXPECT_TRUE(is_close(scene.raycast(ray).value().normal, {0, 0, 1}));
    }
}

TEST(Scene, RefusesAShapeThatIsNotOne) {
    Scene scene;
    EXPECT_TRUE(is_refused(scene.add(Sphere{{}, -1}), ErrorCode::invalid_argument, "radius"));
    EXPECT_TRUE(is_refused(scene.add(Sphere{{0, not_a_number, 0}, 1}), ErrorCode::not_finite, "sphere"));
    EXPECT_TRUE(is_refused(scene.add(Capsule{{}, {1, 0, 0}, -1}), ErrorCode::invalid_argument, "radius"));
    EXPECT_TRUE(is_refused(scene.add(Capsule{{}, {endless, 0, 0}, 1}), ErrorCode::not_finite, "capsule"));
    EXPECT_TRUE(is_refused(scene.add(Box{{1, 0, 0}, {0, 1, 1}}), ErrorCode::invalid_argument, "box"));
    EXPECT_TRUE(is_refused(scene.add(OrientedBox{{}, {1, -1, 1}}), ErrorCode::invalid_argument, "half_size"));
    EXPECT_EQ(scene.size(), 0U);
}

// The square, with one joint and a morph target that lifts it by 1. Vertex 3 has no weight.
class Rig : public testing::Test {
protected:
    static Mesh mesh() {
        const std::vector<std::array<std::uint8_t, 4>> joints(4, {1, 0, 0, 0});
        const std::vector<std::array<std::uint8_t, 4>> weights{{255, 0, 0, 0}, {7, 0, 0, 0}, {128, 0, 0, 0}, {}};
        const std::vector<Float3> lift(4, Float3{0, 0, 1});
        MeshDesc desc = square_desc();
        desc.skin = {strided(joints), strided(weights)};
        desc.morph_targets = {strided(lift)};
        return *Mesh::create(desc);
    }

    [[nodiscard]] double height() const { return scene.raycast(down_at(0.75, 0.25)).value().position.z; }

    Scene scene;
    ObjectId id = *scene.add(mesh());
    std::array<Mat4, 2> palette{Mat4{}, translation({0, 0, 3}) * scaling({1, 1, 2})};
    std::array<Float3, 4> sunk{{{0, 0, -4}, {1, 0, -4}, {1, 1, -4}, {0, 1, -4}}};
};

TEST_F(Rig, MorphsThenSkinsThenTransforms) {
    *scene.set_pose(id, palette);
    EXPECT_NEAR(height(), 3, 1e-6);
    *scene.set_morph_weights(id, std::array{-0.5});
    EXPECT_NEAR(height(), 2, 1e-6);
    *scene.set_transform(id, scaling({1, 1, 3}));
    EXPECT_NEAR(height(), 6, 1e-6);
    *scene.reset_pose(id);
    EXPECT_EQ(height(), 0);
}

TEST_F(Rig, AVertexWithoutWeightStaysAtRest) {
    *scene.set_pose(id, palette);
    EXPECT_NEAR(scene.raycast(down_at(0.25, 0.75)).value().position.z, 1.5, 1e-6);
}

TEST_F(Rig, PositionsAreCopiedAndTakeThePlaceOfThePose) {
    *scene.set_pose(id, palette);
    *scene.set_positions(id, strided(sunk));
    sunk.fill({});
    EXPECT_EQ(height(), -4);
    *scene.set_morph_weights(id, std::array{1.0F});
    EXPECT_EQ(height(), 1);
}

TEST_F(Rig, APaletteMayBeLongerThanTheMeshNeeds) {
    *scene.set_pose(id, std::vector<Mat4>(50, translation({0, 0, 1})));
    EXPECT_NEAR(height(), 1, 1e-6);
}

TEST_F(Rig, ARefusedPoseChangesNothing) {
    *scene.set_pose(id, palette);
    EXPECT_TRUE(is_refused(scene.set_pose(id, {palette.data(), 1}), ErrorCode::out_of_range, "palette"));
    palette[1](3, 1) = 4;
    EXPECT_TRUE(is_refused(scene.set_pose(id, palette), ErrorCode::invalid_argument, "palette[1]"));
    palette[1](3, 1) = not_a_number;
    EXPECT_TRUE(is_refused(scene.set_pose(id, palette), ErrorCode::not_finite, "palette[1]"));
    EXPECT_TRUE(is_refused(scene.set_morph_weights(id, std::array{1.0, 1.0}), ErrorCode::invalid_argument, "weights"));
    EXPECT_TRUE(is_refused(scene.set_morph_weights(id, std::array{endless}), ErrorCode::not_finite, "weights[0]"));
    EXPECT_TRUE(
        is_refused(scene.set_positions(id, strided(sunk.data(), 3, 12)), ErrorCode::invalid_argument, "positions"));
    sunk[2][0] = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(is_refused(scene.set_positions(id, strided(sunk)), ErrorCode::not_finite, "vertex 2"));
    EXPECT_NEAR(height(), 3, 1e-6);
}

TEST_F(Rig, APlacementMovesAndBendsAtOnce) {
    Placement placement{scaling({1, 1, 3}), {palette.begin(), palette.end()}, {-0.5F}};
    *scene.set_placements({&id, 1}, {&placement, 1});
    EXPECT_NEAR(height(), 6, 1e-6);
    placement = {translation({0, 0, 1})};
    *scene.set_placements({&id, 1}, {&placement, 1});
    EXPECT_NEAR(height(), 3, 1e-6);
    EXPECT_TRUE(Scene().set_placements({}, {}));
}

TEST_F(Rig, RefusedPlacementsChangeNothing) {
    *scene.set_pose(id, palette);
    const ObjectId plain = *scene.add(square(), {translation({5, 0, 0})});
    const Placement good{translation({0, 0, 1}), {Mat4{}, translation({0, 0, 5})}, {1}};
    const auto place = [&](ObjectId last, const Placement& its) {
        return scene.set_placements(std::array{id, id, last}, std::array{good, good, its});
    };
    EXPECT_TRUE(is_refused(place(plain, good), ErrorCode::invalid_argument, "placements[2]"));
    EXPECT_TRUE(is_refused(place(plain, {translation({not_a_number, 0, 0})}), ErrorCode::not_finite, "placements[2]"));
    EXPECT_TRUE(is_refused(place(id, {.morph_weights = {1, 1}}), ErrorCode::invalid_argument, "morph targets"));
    EXPECT_TRUE(is_refused(place({}, {}), ErrorCode::unknown_object, "ids[2]"));
    EXPECT_TRUE(is_refused(scene.set_placements({&id, 1}, {}), ErrorCode::invalid_argument, "placements has 0"));
    EXPECT_NEAR(height(), 3, 1e-6);
    EXPECT_TRUE(scene.raycast(down_at(5.5, 0.25)));
}

TEST_F(Rig, APoseThatOverflowsAFloatIsRefused) {
    palette[1] = scaling({1e39, 1, 1});
    EXPECT_FALSE(scene.set_pose(id, palette));
    EXPECT_FALSE(scene.set_morph_weights(id, std::array{1e39}));
    EXPECT_EQ(height(), 0);
}

TEST_F(Rig, OnlyAMeshWithASkinOrTargetsTakesThem) {
    const ObjectId plain = *scene.add(square());
    const ObjectId shape = *scene.add(Sphere{{}, 1});
    EXPECT_TRUE(is_refused(scene.set_pose(plain, palette), ErrorCode::invalid_argument, "skin"));
    EXPECT_TRUE(is_refused(scene.set_morph_weights(plain, std::array{1.0}), ErrorCode::invalid_argument, "morph"));
    EXPECT_TRUE(is_refused(scene.set_pose(shape, palette), ErrorCode::invalid_argument, "shape"));
    EXPECT_TRUE(is_refused(scene.set_positions(shape, strided(sunk)), ErrorCode::invalid_argument, "shape"));
}

} // namespace
} // namespace pickray::unit
