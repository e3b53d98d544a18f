#include "unit/support.hpp"

#include <pickray/drag.hpp>
#include <pickray/projection.hpp>

#include <numbers>

namespace pickray::unit {
namespace {

constexpr DepthRange depth = DepthRange::zero_to_one;
constexpr Vec3 up{0, 1, 0};
constexpr Vec3 ahead{0, 0, -1};

/// Looks down -z, with the cursor (0, 0) at the middle and 100 units to a slope of 1.
Camera level_camera(Vec3 eye = {0, 1, 0}) {
    return *Camera::create(translation(-eye), *perspective({std::numbers::pi / 2}, depth), {-100, -100, 200, 200},
                           depth);
}

TEST(Drag, StartsWithoutAJumpWhereverItIsGrabbed) {
    const Camera camera = level_camera();
    const Vec2 cursor{17, 60};
    for (Drag drag :
         {*Drag::on_plane(camera, cursor, {1, 0, -2}, up), *Drag::along_axis(camera, cursor, {1, 0, -2}, up)}) {
        EXPECT_TRUE(drag.solved());
        EXPECT_TRUE(drag.update(camera, cursor) == Vec3{});
    }
}

TEST(Drag, PlaneFollowsTheCursorAndHoldsStillPastTheHorizon) {
    const Camera camera = level_camera();
    Drag drag = *Drag::on_plane(camera, {0, 50}, {0, 0, -2}, {0, -3, 0});
    EXPECT_TRUE(is_close(drag.update(camera, {150, 25}), {6, 0, -2}));
    EXPECT_EQ(drag.offset().y, 0);
    for (const double y : {0.1, 0.0, -30.0, not_a_number}) {
        EXPECT_TRUE(is_close(drag.update(camera, {0, y}), {6, 0, -2})) << y;
        EXPECT_FALSE(drag.solved());
    }
    EXPECT_TRUE(is_close(drag.update(camera, {0, 100}), {0, 0, 1}));
    EXPECT_TRUE(drag.solved());
}

TEST(Drag, GrabWithoutASolutionStartsAtTheFirstOne) {
    const Camera camera = level_camera();
    Drag drag = *Drag::on_plane(camera, {0, -5}, {0, 0, -2}, up);
    EXPECT_FALSE(drag.solved());
    EXPECT_TRUE(is_close(drag.update(camera, {0, 25}), {}));
    EXPECT_TRUE(is_close(drag.update(camera, {0, 50}), {0, 0, 2}));
}

TEST(Drag, AxisIgnoresMotionAcrossItAndHoldsStillPastItsVanishingPoint) {
    const Camera camera = level_camera();
    Drag drag = *Drag::along_axis(camera, {0, 50}, {0, 0, -2}, ahead);
    EXPECT_TRUE(is_close(drag.update(camera, {80, 50}), {}));
    EXPECT_TRUE(is_close(drag.update(camera, {-40, 20}), {0, 0, -3}));
    for (const double y : {0.1, 0.0, -30.0, not_a_number}) {
        EXPECT_TRUE(is_close(drag.update(camera, {0, y}), {0, 0, -3})) << y;
        EXPECT_FALSE(drag.solved());
    }
}

TEST(Drag, AxisSeenEndOnAndPlaneSeenEdgeOnHoldStill) {
    const Camera camera = level_camera();
    for (Drag drag : {*Drag::along_axis(camera, {}, {0, 1, -2}, ahead), *Drag::on_plane(camera, {}, {0, 1, -2}, up)}) {
        EXPECT_TRUE(drag.update(camera, {30, 40}) == Vec3{});
        EXPECT_FALSE(drag.solved());
    }
}

TEST(Drag, FollowsACameraThatMoves) {
    Drag drag = *Drag::on_plane(level_camera(), {0, 50}, {0, 0, -2}, up);
    EXPECT_TRUE(is_close(drag.update(level_camera({3, 1, -10}), {0, 50}), {3, 0, -10}));
}

TEST(Drag, OrthographicPlaneGoesOnShortOfTheNearPlane) {
    const Camera camera = *Camera::create({}, *orthographic({200, 1, 0, 10}, depth), {-100, -100, 200, 200}, depth);
    Drag drag = *Drag::on_plane(camera, {}, {0, 0, -2}, {0, 1, 1});
    EXPECT_TRUE(is_close(drag.update(camera, {0, 50}), {0, -50, 50}));
}

TEST(Drag, GrabbedPointStaysUnderTheCursorAtAnyScale) {
    Dice dice(8);
    for (int round = 0; round < 500; ++round) {
        const double scale = dice.power_of_ten(-6, 6);
        const Vec3 point = dice.in_cube(1000 * scale);
        const Vec3 sight = dice.direction();
        const Mat4 projection = dice.coin() ? *perspective({1, 1, scale / 10, endless}, depth)
                                            : *orthographic({5 * scale, 1, 0, 20 * scale}, depth);
        const Camera camera =
            *Camera::create(*look_at(point - sight * (5 * scale), point, up), projection, {0, 0, 900, 900}, depth);
        const Vec3 normal = sight + dice.in_cube(0.4);
        const Vec3 motion = normalize(cross(normal, dice.direction())) * scale;
        const Vec2 from = camera.cursor_at(point).value();
        const Vec2 to = camera.cursor_at(point + motion).value();
        ASSERT_TRUE(is_close(Drag::on_plane(camera, from, point, normal)->update(camera, to), motion, 1e-8 * scale));
        ASSERT_TRUE(is_close(Drag::along_axis(camera, from, point, -motion)->update(camera, to), motion, 1e-8 * scale));
    }
}

TEST(Drag, NamesBadInput) {
    const Camera camera = level_camera();
    EXPECT_TRUE(is_refused(Drag::on_plane(camera, {}, {}, {}), ErrorCode::invalid_argument, "normal"));
    EXPECT_TRUE(is_refused(Drag::along_axis(camera, {}, {}, {endless, 0, 0}), ErrorCode::not_finite, "axis"));
    EXPECT_TRUE(is_refused(Drag::along_axis(camera, {}, {endless, 0, 0}, up), ErrorCode::not_finite, "point"));
    EXPECT_TRUE(is_refused(Drag::on_plane(camera, {not_a_number, 0}, {}, up), ErrorCode::not_finite, "cursor"));
}

} // namespace
} // namespace pickray::unit
