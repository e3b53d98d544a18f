#include "unit/nearby_support.hpp"

#include <algorithm>
#include <limits>

namespace pickray::unit {
namespace {

constexpr DrawStyle icon{.billboard = true, .pixel_sized = true};

/// A square from (-1, -1) to (1, 1), which the flat camera has from (300, 300) to (500, 500).
ObjectId add_sheet(Scene& scene, double z, const DrawStyle& style = {}) {
    ObjectDesc desc = spanning({-1, -1}, {1, 1}, z);
    desc.style = style;
    return *scene.add(square(), desc);
}

std::vector<ObjectId> objects_in(const std::vector<Hit>& hits) {
    std::vector<ObjectId> ids(hits.size());
    for (std::size_t i = 0; i < hits.size(); ++i) ids[i] = hits[i].object;
    return ids;
}

TEST(Overlay, RanksBeforeDepthButNotInWorldSpace) {
    Scene scene;
    const ObjectId sky = add_sheet(scene, -1, {.overlay = std::numeric_limits<int>::min()});
    const ObjectId wall = add_sheet(scene, -2);
    const ObjectId far_handle = add_sheet(scene, -9, {.overlay = 1});
    const ObjectId handle = add_sheet(scene, -8, {.overlay = 1});
    const ObjectId label = add_sheet(scene, -20, {.overlay = std::numeric_limits<int>::max()});
    add_sheet(scene, -2000, {.overlay = 5});
    EXPECT_EQ(objects_in(scene.pick_all(flat_camera(), {420, 410})),
              (std::vector{label, handle, far_handle, wall, sky}));
    EXPECT_NEAR(scene.pick(flat_camera(), {420, 410}).value().distance, 19.9, 1e-9);
    EXPECT_EQ(objects_in(scene.raycast_all({{0.2, 0.1, 0}, {0, 0, -1}, 100})),
              (std::vector{sky, wall, handle, far_handle, label}));
}

TEST(DepthBias, PutsADecalBeforeItsWallAndKeepsItsDistance) {
    Scene scene;
    const ObjectId wall = add_sheet(scene, -5);
    const ObjectId decal = add_sheet(scene, -5.25, {.depth_bias = 0.5});
    const Hit hit = scene.pick(flat_camera(), {420, 410}).value();
    EXPECT_EQ(hit.object, decal);
    EXPECT_NEAR(hit.distance, 5.15, 1e-9);
    EXPECT_TRUE(is_close(hit.position, {0.2, -0.1, -5.25}));
    EXPECT_EQ(scene.raycast(down_at(0.2, 0.1)).value().object, wall);
    *scene.set_style(decal, {.depth_bias = 0.2});
    EXPECT_EQ(scene.pick(flat_camera(), {420, 410}).value().object, wall);
    *scene.set_style(wall, {.depth_bias = -0.1});
    EXPECT_EQ(scene.pick(flat_camera(), {420, 410}).value().object, decal);
}

TEST(DepthBias, MovesNothingAcrossTheNearOrFarPlane) {
    Scene scene;
    add_sheet(scene, -1001, {.depth_bias = 10});
    add_sheet(scene, -0.05, {.depth_bias = -10});
    EXPECT_FALSE(scene.pick_any(flat_camera(), {420, 410}));
    const ObjectId ball = *scene.add(Sphere{{0, 0, -5}, 1}, {.style = {.depth_bias = 1e300}});
    EXPECT_TRUE(scene.pick(flat_camera(), {420, 410}).value().front_face);
    *scene.set_style(ball, {.depth_bias = -1e300});
    EXPECT_TRUE(scene.pick(flat_camera(), {420, 410}).value().front_face);
}

TEST(Width, APointIsADiscThatHidesWhatIsBehind) {
    Scene scene;
    const ObjectId wall = add_sheet(scene, -9);
    const ObjectId cloud =
        *scene.add(soup_of({{0, 0, -8}, {0.03F, 0, -4}}, Topology::points), {.style = {.width = 10}});
    const Hit hit = scene.pick(eye_camera(), {400, 400}).value();
    EXPECT_TRUE(hit.object == cloud && hit.kind == HitKind::point && hit.vertex_count == 1);
    EXPECT_EQ(hit.primitive, 1U) << "the foremost, not the nearest to the cursor";
    EXPECT_NEAR(hit.pixel_distance, 3, 1e-6);
    EXPECT_TRUE(is_close(hit.position, {0.03, 0, -4}, 1e-8));
    EXPECT_EQ(scene.pick_all(eye_camera(), {400, 400}).size(), 3U);
    EXPECT_EQ(scene.pick(eye_camera(), {396.5, 403.5}).value().object, cloud);
    EXPECT_EQ(scene.pick(eye_camera(), {396.4, 403.6}).value().object, wall);
    EXPECT_EQ(scene.raycast({{}, {0, 0, -1}}).value().object, wall);
    *scene.set_style(cloud, {});
    EXPECT_EQ(scene.pick(eye_camera(), {400, 400}).value().object, wall);
}

TEST(Width, TheFrontOfADistantCloudIsFoundOffCentre) {
    Dice dice(1);
    std::vector<Float3> points(5000);
    for (Float3& point : points) {
        for (float& coordinate : point) coordinate = static_cast<float>(dice.between(-1, 1));
    }
    Scene scene;
    *scene.add(soup_of(points, Topology::points), {.transform = translation({300, 0, -400}), .style = {.width = 10}});
    scene.prepare();
    // Each point's own ray starts on the near plane, 0.1 deep.
    const auto distance_of = [](const Float3& point) {
        const Vec3 place = Vec3{point[0], point[1], point[2]} + Vec3{300, 0, -400};
        return length(place) * (1 + 0.1 / place.z);
    };
    const auto front = std::min_element(points.begin(), points.end(), [&](const Float3& a, const Float3& b) {
        return distance_of(a) < distance_of(b);
    });
    for (const Vec2 cursor : {Vec2{700, 400}, Vec2{697.5, 401}, Vec2{702.5, 399}})
        EXPECT_EQ(scene.pick(eye_camera(), cursor).value().primitive,
                  static_cast<std::uint32_t>(front - points.begin()));
    EXPECT_EQ(scene.pick_all(eye_camera(), {700, 400}).size(), points.size());
}

TEST(Width, ALineIsAStrokeWithRoundEndsWhoseJointsCountOnce) {
    Scene scene;
    *scene.add(soup_of({{0, 0, -5}, {1, 0, -5}, {1, 0, -5}, {1, 1, -7}}, Topology::lines), {.style = {.width = 10}});
    const Hit hit = scene.pick(flat_camera(), {425, 404}).value();
    EXPECT_TRUE(hit.kind == HitKind::line && is_close(hit.position, {0.25, 0, -5}));
    EXPECT_TRUE(is_close(hit.barycentric, {0.75, 0.25, 0}));
    EXPECT_FALSE(scene.pick_any(flat_camera(), {425, 405.1}));
    EXPECT_TRUE(scene.pick_any(flat_camera(), {396.5, 403.5}));
    EXPECT_FALSE(scene.pick_any(flat_camera(), {396.4, 403.6}));
    EXPECT_EQ(scene.pick_all(flat_camera(), {502, 402}).size(), 1U);
}

TEST(Width, PlanesCutTheCentreLineAndTheViewportDoesNot) {
    Scene scene;
    *scene.add(soup_of({{-1, 0, -5}, {1, 0, -5}, {0, -1, 1}, {0, -1, -4}}, Topology::lines), {.style = {.width = 10}});
    *scene.add(soup_of({{-4.02F, 3, -5}}, Topology::points), {.style = {.width = 10}});
    const Filter left_part{.clip_planes = {{{-3, 0, 0}, 1}}};
    EXPECT_TRUE(is_close(scene.pick(flat_camera(), {437, 400}, left_part).value().position, {1.0 / 3, 0, -5}));
    EXPECT_FALSE(scene.pick_any(flat_camera(), {439, 400}, left_part));
    EXPECT_TRUE(is_close(scene.pick(eye_camera(), {403, 600}).value().position, {0, -1, -2}, 1e-9))
        << "it starts behind the eye";
    EXPECT_NEAR(scene.pick(flat_camera(), {1, 100}).value().pixel_distance, 3, 1e-4);
}

/// Each convention at once, or none, about a point far from the origin.
std::vector<Camera> conventions_about(Vec3 target) {
    std::vector<Camera> cameras;
    for (int i = 0; i < 32; ++i) {
        const Handedness hand = i & 1 ? Handedness::left : Handedness::right;
        const DepthRange depth = i & 2 ? DepthRange::one_to_zero : DepthRange::minus_one_to_one;
        const Mat4 lens = i & 4 ? *orthographic({.height = 8}, depth, hand) : *perspective({}, depth, hand);
        // Off-axis, and with pixels that are not square.
        const Mat4 projection = translation({0.2, -0.1, 0}) * scaling({0.7, 1, 1}) * lens;
        const Mat4 view = *look_at(target + Vec3{3, 4, -5}, target + Vec3{1, 0, 0}, {0.2, 1, 0}, hand);
        // A picture that is turned a quarter, as on a phone, with the view's turn folded into the projection.
        const Mat4 quarter = i & 16 ? rotation({0, 0, 1}, std::numbers::pi / 2) : Mat4{};
        cameras.push_back(
            *Camera::create(view, quarter * projection, {30, 20, 900, 700}, depth, {i & 8 ? 1.5 : 1, (i & 8) != 0}));
    }
    return cameras;
}

TEST(Icon, CoversItsPixelsUnderEveryConvention) {
    const Vec3 place{1e7, -2e6, 3e5};
    Scene scene;
    *scene.add(square(), {.transform = translation(place) * scaling({40, 20, 1}), .cull = Cull::back, .style = icon});
    for (const Camera& camera : conventions_about(place)) {
        const Vec2 origin = camera.cursor_at(place).value();
        const Hit hit = scene.pick(camera, origin + Vec2{30, -5}).value();
        EXPECT_TRUE(hit.front_face && hit.primitive == 0);
        EXPECT_TRUE(is_close(hit.barycentric, {0.25, 0.5, 0.25}, 1e-5));
        EXPECT_TRUE(scene.pick_any(camera, origin + Vec2{39.99, -19.99}));
        for (const Vec2 beside : {Vec2{40.01, -10}, Vec2{-0.01, -10}, Vec2{20, -20.01}, Vec2{20, 0.01}})
            EXPECT_FALSE(scene.pick_any(camera, origin + beside));
    }
    EXPECT_FALSE(scene.raycast_any({place + Vec3{0.5, 0.2, 10}, {0, 0, -1}}));
}

TEST(Billboard, TurnsAfterItsOwnRotationWithZToTheViewer) {
    Scene scene;
    const Mat4 turned = translation({0, 0, -5}) * rotation({0, 0, 1}, std::numbers::pi / 2);
    *scene.add(Sphere{{1, 0, 2}, 0.25}, {.transform = turned, .style = {.billboard = true}});
    const Camera from_the_right = eye_camera(*look_at({6, 0, -5}, {0, 0, -5}, {0, 1, 0}));
    const Hit hit = scene.pick(from_the_right, {400, 300}).value();
    EXPECT_TRUE(is_close(hit.position - hit.normal * 0.25, {2, 1, -5}));
}

TEST(PixelSized, KeepsItsTurnInTheWorldAndIsAbsentBehindTheEye) {
    Scene scene;
    const ObjectId arrow = *scene.add(Capsule{{}, {0, 0, -100}, 5}, {.style = {.pixel_sized = true}});
    for (const double distance : {1.0, 700.0}) {
        const Camera camera = eye_camera(*look_at({distance, 0, 0}, {}, {0, 1, 0}));
        EXPECT_TRUE(scene.pick_any(camera, {504.5, 400}));
        EXPECT_FALSE(scene.pick_any(camera, {505.5, 400}));
    }
    *scene.set_transform(arrow, translation({0, 0, 1}) * scaling({1, 1, -100}));
    EXPECT_FALSE(scene.pick_any(eye_camera(), {400, 400}));
    EXPECT_EQ(scene.explain(eye_camera(), {400, 400}, arrow)->reason, Reason::before_near_plane);
}

TEST(PixelSized, APickLooksAtFewOfManyIconsBesideALargeOne) {
    Scene scene;
    const Mesh quad = square();
    *scene.add(quad, {.transform = translation({-20, -20, -10}) * scaling({300, 300, 1}), .style = icon});
    for (int i = 0; i < 2500; ++i) {
        const Vec3 place = Vec3{i % 50, i / 50, 0} * 0.4 - Vec3{10, 10, 10};
        *scene.add(quad, {.transform = translation(place) * scaling({8, 8, 1}), .style = icon});
    }
    int asked = 0;
    const Filter counting{.accept_object = [&asked](ObjectId, std::uint64_t) { return ++asked > 0; }};
    EXPECT_EQ(scene.pick_all(eye_camera(), {404, 397}, counting).size(), 1U);
    EXPECT_LE(asked, 4);
}

TEST(Style, ABatchMayResizeAnIconTwice) {
    Scene scene;
    const ObjectId id =
        *scene.add(square(), {.transform = translation({0, 0, -5}) * scaling({10, 10, 1}), .style = icon});
    for (const auto& [first, last] :
         {std::pair{300.0, 10.0}, {10.0, 300.0}, {40.0, 300.0}, {90.0, 90.0}, {300.0, 40.0}}) {
        const std::array to{translation({2, 0, -5}) * scaling({first, first, 1}),
                            translation({0, 0, -5}) * scaling({last, last, 1})};
        *scene.set_transforms(std::array{id, id}, to);
        EXPECT_EQ(scene.pick_all(eye_camera(), {399 + last, 402 - last}).size(), 1U) << last;
        EXPECT_FALSE(scene.pick_any(eye_camera(), {401 + last, 399}));
    }
}

TEST(Style, BadValuesAreNamedAndChangeNothing) {
    Scene scene;
    const DrawStyle style{2, -0.5, 3, true, false};
    const ObjectId id = add_sheet(scene, -5, style);
    EXPECT_TRUE(is_refused(scene.set_style(id, {.depth_bias = endless}), ErrorCode::not_finite, "style.depth_bias"));
    EXPECT_TRUE(is_refused(scene.set_style(id, {.width = not_a_number}), ErrorCode::not_finite, "style.width"));
    EXPECT_TRUE(is_refused(scene.add(square(), {.style = {.width = -2}}), ErrorCode::invalid_argument,
                           "style.width is negative (-2)"));
    EXPECT_TRUE(is_refused(scene.set_style({}, {}), ErrorCode::unknown_object, "null"));
    EXPECT_EQ(scene.describe(id)->style, style);
    EXPECT_EQ(scene.size(), 1U);
}

TEST(Style, ExtremeValuesStillGiveAnswers) {
    constexpr double most = std::numeric_limits<double>::max();
    Scene scene;
    const ObjectId dot =
        *scene.add(soup_of({{1, 1, -5}}, Topology::points), {.style = {.depth_bias = -most, .width = most}});
    EXPECT_EQ(scene.pick(eye_camera(), {3, 700}).value().object, dot);
    const ObjectId vast =
        *scene.add(square(), {.transform = translation({0, 0, -5}) * scaling({1e90, 1e90, 1}), .style = icon});
    EXPECT_FALSE(scene.pick_all(eye_camera(), {700, 300}).empty());
    *scene.set_mesh(vast, soup_of({}));
    EXPECT_EQ(scene.pick_all(eye_camera(), {700, 300}).size(), 1U);
    EXPECT_TRUE(scene.bounds(vast)->empty());
}

TEST(Style, BoundsHoldEveryTurnOfABillboardAndTheOriginOfAnIcon) {
    Scene scene;
    const ObjectId id =
        *scene.add(square(), {.transform = translation({1, 2, 3}) * scaling({3, 4, 1}), .style = {.billboard = true}});
    EXPECT_TRUE(is_close(scene.bounds(id)->lower, {-4, -3, -2}, 1e-9) &&
                is_close(scene.bounds().upper, {6, 7, 8}, 1e-9));
    *scene.set_style(id, icon);
    EXPECT_EQ(scene.bounds(Fit::tight), (Box{{1, 2, 3}, {1, 2, 3}}));
}

TEST(SetMesh, KeepsEverySettingAndDropsThePose) {
    Scene scene;
    const ObjectDesc desc{translation({0, 0, -5}), 7, 6, Cull::back, true, {.overlay = 1}};
    const ObjectId id = *scene.add(square(), desc);
    const std::array<Float3, 4> moved{{{2, 0, 0}, {3, 0, 0}, {3, 1, 0}, {2, 1, 0}}};
    *scene.set_positions(id, strided(moved));
    *scene.set_mesh(id, square());
    EXPECT_EQ(scene.pick(flat_camera(), {480, 380}).value().user_data, 7U);
    *scene.set_shape(id, Sphere{{-2, 0, 0}, 1});
    EXPECT_TRUE(is_close(scene.pick(flat_camera(), {200, 400}).value().position, {-2, 0, -4}));
    EXPECT_FALSE(scene.pick_any(flat_camera(), {480, 380}));
    *scene.set_mesh(id, soup_of({{0, 0, 0}, {1, 0, 0}}, Topology::lines));
    EXPECT_EQ(scene.pick_within(flat_camera(), {450, 403}, {5}).value().kind, HitKind::line);
    const ObjectDesc now = *scene.describe(id);
    EXPECT_TRUE(now.transform == desc.transform && now.layers == 6 && now.cull == Cull::back &&
                now.style == desc.style);
}

TEST(SetMesh, RefusesWhatAddWouldAndChangesNothing) {
    Scene scene;
    const ObjectId id = add_sheet(scene, -5);
    EXPECT_TRUE(
        is_refused(scene.set_shape(id, Capsule{{}, {}, -1}), ErrorCode::invalid_argument, "radius is negative"));
    EXPECT_TRUE(is_refused(scene.set_shape(id, Sphere{{}, 1e100}), ErrorCode::limit_exceeded, "the sphere takes"));
    EXPECT_TRUE(is_refused(scene.set_mesh({}, square()), ErrorCode::unknown_object, "null"));
    EXPECT_EQ(scene.pick(flat_camera(), {420, 410}).value().vertex_count, 3U);
}

} // namespace
} // namespace pickray::unit
