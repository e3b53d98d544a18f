#include "unit/support.hpp"

#include <pickray/drag.hpp>
#include <pickray/projection.hpp>

#include <numbers>

namespace pickray::unit {
namespace {

constexpr DepthRange drag_depth = DepthRange::zero_to_one;
constexpr Vec3 y_axis{0, 1, 0};
constexpr Vec3 ahead{0, 0, -1};

/// Looks down -z, with the cursor (0, 0) at the middle and 100 units to a slope of 1.
Camera level_camera(Vec3 eye = {0, 1, 0}) {
    return *Camera::create(translation(-eye), *perspective({std::numbers::pi / 2}, drag_depth), {-100, -100, 200, 200},
                           drag_depth);
}

TEST(Drag, StartsWithoutAJumpWhereverItIsGrabbed) {
    const Camera camera = level_camera();
    const Vec2 cursor{17, 60};
    for (Drag drag :
         {*Drag::on_plane(camera, cursor, {1, 0, -2}, y_axis), *Drag::along_axis(camera, cursor, {1, 0, -2}, y_axis)}) {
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
    Drag drag = *Drag::on_plane(camera, {0, -5}, {0, 0, -2}, y_axis);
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
    for (Drag drag :
         {*Drag::along_axis(camera, {}, {0, 1, -2}, ahead), *Drag::on_plane(camera, {}, {0, 1, -2}, y_axis)}) {
        EXPECT_TRUE(drag.update(camera, {30, 40}) == Vec3{});
        EXPECT_FALSE(drag.solved());
    }
}

TEST(Drag, FollowsACameraThatMoves) {
    Drag drag = *Drag::on_plane(level_camera(), {0, 50}, {0, 0, -2}, y_axis);
    EXPECT_TRUE(is_close(drag.update(level_camera({3, 1, -10}), {0, 50}), {3, 0, -10}));
}

TEST(Drag, OrthographicPlaneGoesOnShortOfTheNearPlane) {
    const Camera camera =
        *Camera::create({}, *orthographic({200, 1, 0, 10}, drag_depth), {-100, -100, 200, 200}, drag_depth);
    Drag drag = *Drag::on_plane(camera, {}, {0, 0, -2}, {0, 1, 1});
    EXPECT_TRUE(is_close(drag.update(camera, {0, 50}), {0, -50, 50}));
}

TEST(Drag, GrabbedPointStaysUnderTheCursorAtAnyScale) {
    Dice dice(8);
    for (int round = 0; round < 500; ++round) {
        const double scale = dice.power_of_ten(-6, 6);
        const Vec3 point = dice.in_cube(1000 * scale);
        const Vec3 sight = dice.direction();
        const Mat4 projection = dice.coin() ? *perspective({1, 1, scale / 10, endless}, drag_depth)
                                            : *orthographic({5 * scale, 1, 0, 20 * scale}, drag_depth);
        const Camera camera = *Camera::create(*look_at(point - sight * (5 * scale), point, y_axis), projection,
                                              {0, 0, 900, 900}, drag_depth);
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
    EXPECT_TRUE(is_refused(Drag::along_axis(camera, {}, {endless, 0, 0}, y_axis), ErrorCode::not_finite, "point"));
    EXPECT_TRUE(is_refused(Drag::on_plane(camera, {not_a_number, 0}, {}, y_axis), ErrorCode::not_finite, "cursor"));
}

constexpr double half_turn = std::numbers::pi;

TEST(Drag, GroundAndAxisSlowDownTowardsTheHorizon) {
    const Camera camera = level_camera();
    for (Drag drag : {*Drag::on_plane(camera, {0, 50}, {0, 0, -2}, y_axis),
                      *Drag::along_axis(camera, {0, 50}, {0, 0, -2}, ahead)}) {
        // Exact down to five degrees, where a tenth of a cursor unit moves it by 0.001 / tan(5 degrees)^2.
        EXPECT_TRUE(is_close(drag.update(camera, {0, 10}), {0, 0, -8}));
        for (int tenths = 99; tenths > -50; --tenths) {
            const double before = drag.offset().z;
            const double motion = before - drag.update(camera, {0, tenths / 10.0}).z;
            ASSERT_TRUE(motion >= 0 && motion < 0.131) << tenths << ": " << motion;
        }
        EXPECT_GT(drag.offset().z, -21);
        EXPECT_TRUE(is_close(drag.update(camera, {0, 25}), {0, 0, -2}));
    }
}

TEST(Drag, ComesBackOverTheHorizonElsewhereWithoutALeap) {
    const Camera camera = level_camera();
    Drag drag = *Drag::on_plane(camera, {0, 50}, {0, 0, -2}, y_axis);
    for (int tenths = 100; tenths > -10; --tenths) drag.update(camera, {0, tenths / 10.0});
    for (int tenths = -10; tenths <= 200; ++tenths) {
        const Vec3 before = drag.offset();
        ASSERT_LT(length(drag.update(camera, {100, tenths / 10.0}) - before), 0.4) << tenths;
    }
    EXPECT_TRUE(is_close(drag.offset(), {5, 0, -3}));
}

TEST(Drag, FarGrabIsCalmAndEndsUnderTheCursor) {
    const Camera camera = level_camera();
    for (Drag drag : {*Drag::on_plane(camera, {0, 2}, {0, 0, -50}, y_axis),
                      *Drag::along_axis(camera, {0, 2}, {0, 0, -50}, ahead)}) {
        // The exact answer is 50 farther.
        EXPECT_TRUE(is_close(drag.update(camera, {0, 1}), {0, 0, -0.5 / std::tan(half_turn / 36)}, 1e-9));
        EXPECT_TRUE(is_close(drag.update(camera, {0, 50}), {0, 0, 48}, 1e-9));
        EXPECT_TRUE(is_close(drag.update(camera, {0, 2}), {}, 1e-9));
    }
}

TEST(Drag, OrthographicAxisThatPointsAtTheEyeIsCalm) {
    const Camera camera =
        *Camera::create({}, *orthographic({200, 1, 0, 10}, drag_depth), {-100, -100, 200, 200}, drag_depth);
    const auto motion = [&](double slope) {
        return Drag::along_axis(camera, {}, {0, 0, -2}, {slope, 0, 1})->update(camera, {1, 0});
    };
    EXPECT_TRUE(is_close(motion(0.1), {1, 0, 10}, 1e-9));
    for (const double slope : {0.08, 0.03, 0.01}) EXPECT_NEAR(motion(slope).z, 1 / std::tan(half_turn / 36), 1e-9);
}

TEST(Drag, StepsRoundTheOffsetAndCanBeTurnedOff) {
    const Camera camera = level_camera();
    Drag planar = *Drag::on_plane(camera, {0, 50}, {0, 0, -2}, y_axis);
    ASSERT_TRUE(planar.set_step(0.75));
    EXPECT_TRUE(planar.update(camera, {40, 25}) == Vec3(1.5, 0, -2.25));
    EXPECT_TRUE(is_refused(planar.set_step(-1), ErrorCode::invalid_argument, "step"));
    EXPECT_TRUE(is_refused(planar.set_step(not_a_number), ErrorCode::not_finite, "step"));
    EXPECT_TRUE(planar.offset() == Vec3(1.5, 0, -2.25));
    ASSERT_TRUE(planar.set_step(0));
    EXPECT_TRUE(is_close(planar.offset(), {1.6, 0, -2}));

    Drag axial = *Drag::along_axis(camera, {}, {0, 1, -1}, {3, 4, 0});
    ASSERT_TRUE(axial.set_step(0.5));
    EXPECT_TRUE(is_close(axial.update(camera, {36, -48}), {0.3, 0.4, 0}));
}

constexpr Vec3 pivot{0, 1, -1}; // Under the level camera's cursor (0, 0).

TEST(RotateDrag, CountsRevolutionsBothWays) {
    const Camera camera = level_camera();
    RotateDrag drag = *RotateDrag::about_axis(camera, {80, 0}, pivot, {0, 0, 2});
    const auto turn_to = [&](int i) { return drag.update(camera, {60 * std::cos(i), -60 * std::sin(i)}); };
    for (int i = 0; i <= 20; ++i) ASSERT_NEAR(turn_to(i), i, 1e-12);
    for (int i = 20; i >= -20; --i) ASSERT_NEAR(turn_to(i), i, 1e-12);
    ASSERT_TRUE(drag.set_step(half_turn / 2));
    EXPECT_DOUBLE_EQ(drag.angle(), -6.5 * half_turn);
}

TEST(RotateDrag, IsCalmWhereTheCursorCrossesTheCentre) {
    const Camera camera = level_camera();
    for (const double miss : {0.0, 0.01, -0.01, 1.0, 10.0, 30.0}) {
        RotateDrag slow = *RotateDrag::about_axis(camera, {80, miss}, pivot, ahead);
        RotateDrag quick = slow;
        for (int x = 80; x >= -80; --x) {
            const double before = slow.angle();
            ASSERT_LE(std::abs(slow.update(camera, {x, miss}) - before), 1.0 / 20) << miss << ", " << x;
        }
        EXPECT_LE(std::abs(slow.angle()), 0.2 * std::abs(miss));
        EXPECT_NEAR(quick.update(camera, {-80, miss}), slow.angle(), 1e-12);
    }
}

TEST(RotateDrag, RollsARingThatIsSeenEdgeOn) {
    const Camera camera = level_camera();
    // About y, the near side goes to the right.
    RotateDrag drag = *RotateDrag::about_axis(camera, {-10, 0}, pivot, y_axis, 50);
    EXPECT_NEAR(drag.update(camera, {15, 1}), 0.5, 1e-12);
    EXPECT_NEAR(drag.update(camera, {15, -70}), 0.5, 1e-12);
    EXPECT_NEAR(drag.update(camera, {-510, 0}), -10, 1e-12);
}

TEST(RotateDrag, HoldsStillWithoutASolution) {
    const Camera camera = level_camera();
    RotateDrag drag = *RotateDrag::about_axis(camera, {80, 0}, pivot, ahead);
    drag.update(camera, {0, 80});
    EXPECT_NEAR(drag.update(camera, {not_a_number, 0}), half_turn / 2, 1e-12);
    EXPECT_FALSE(drag.solved());
    EXPECT_NEAR(drag.update(level_camera({0, 1, -5}), {80, 0}), half_turn / 2, 1e-12);
    EXPECT_FALSE(drag.solved());
    EXPECT_NEAR(drag.update(camera, {-80, 0}), half_turn, 1e-12);
    EXPECT_TRUE(drag.solved());
}

TEST(ScaleDrag, GrabbedPlaceFollowsTheCursorAndStopsShortOfThePivot) {
    const Camera camera = level_camera();
    for (ScaleDrag drag :
         {*ScaleDrag::along_axis(camera, {-40, 0}, pivot, {1, 0, 0}), *ScaleDrag::uniform(camera, {-40, 0}, pivot)}) {
        EXPECT_EQ(drag.factor(), 1);
        EXPECT_NEAR(drag.update(camera, {-100, 30}), 2.5, 1e-9);
        EXPECT_NEAR(drag.update(camera, {-10, 0}), 0.25, 1e-9);
        for (const double x : {0.0, 500.0}) EXPECT_NEAR(drag.update(camera, {x, 0}), 0.01, 1e-12);
        ASSERT_TRUE(drag.set_step(0.25));
        EXPECT_EQ(drag.factor(), 0.25);
        EXPECT_EQ(drag.update(camera, {-68, 0}), 1.75);
    }
}

TEST(ScaleDrag, GrabAtThePivotActsAsOneAtTheRadius) {
    const Camera camera = level_camera();
    for (const double x : {0.0, 1e-9, -3.0}) {
        EXPECT_NEAR(ScaleDrag::along_axis(camera, {x, 0}, pivot, {1, 0, 0})->update(camera, {x + 40, 0}), 1.5, 1e-9);
        EXPECT_NEAR(ScaleDrag::uniform(camera, {x, 0}, pivot)->update(camera, {x + 80, -80}), 1 + std::sqrt(2), 1e-9);
    }
    ScaleDrag end_on = *ScaleDrag::along_axis(camera, {}, pivot, ahead);
    EXPECT_EQ(end_on.update(camera, {30, 30}), 1);
    EXPECT_FALSE(end_on.solved());
}

TEST(Drag, TurnsAndScalesNameBadInput) {
    const Camera camera = level_camera();
    EXPECT_TRUE(is_refused(RotateDrag::about_axis(camera, {}, pivot, {}), ErrorCode::invalid_argument, "axis"));
    EXPECT_TRUE(
        is_refused(RotateDrag::about_axis(camera, {}, pivot, y_axis, 0), ErrorCode::invalid_argument, "radius"));
    EXPECT_TRUE(is_refused(ScaleDrag::along_axis(camera, {}, {endless, 0, 0}, y_axis), ErrorCode::not_finite, "pivot"));
    EXPECT_TRUE(is_refused(ScaleDrag::uniform(camera, {endless, 0}, pivot), ErrorCode::not_finite, "cursor"));
    EXPECT_TRUE(is_refused(ScaleDrag::uniform(camera, {}, {0, 0, 5}), ErrorCode::invalid_argument, "pivot"));
}

} // namespace
} // namespace pickray::unit
