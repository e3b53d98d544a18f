#include "unit/support.hpp"

#include <pickray/pickray.hpp>

#include <algorithm>
#include <numbers>

namespace pickray::unit {
namespace {

using Handle = GizmoHandle;

/// Looks down -z, or from `eye`, with the origin at the cursor (0, 0) and 100 cursor units to the world's one.
Camera gizmo_camera(Vec3 eye = {0, 0, 5}) {
    const auto range = DepthRange::zero_to_one;
    return *Camera::create(*look_at(eye, {}, {0, 1, 0}), *orthographic({8, 1, 0, 20}, range), {-400, -400, 800, 800},
                           range);
}

Gizmo gizmo_with(const GizmoOptions& options = {}, const Mat4& target = {}) {
    Gizmo gizmo;
    *gizmo.set_options(options);
    *gizmo.set_target(target);
    return gizmo;
}

GizmoChange dragged(Gizmo& gizmo, Vec2 from, Vec2 to) {
    EXPECT_TRUE(gizmo.begin_drag(gizmo_camera(), from));
    gizmo.drag(gizmo_camera(), to);
    return gizmo.end_drag();
}

float most_alpha(const std::vector<GizmoPrimitive>& primitives, Handle handle) {
    float most = 0;
    for (const GizmoPrimitive& p : primitives) most = p.handle == handle ? std::max(most, p.color[3]) : most;
    return most;
}

TEST(Gizmo, WithoutATargetHasNothing) {
    Gizmo moved = gizmo_with();
    Gizmo cleared = std::move(moved);
    ASSERT_TRUE(cleared.begin_drag(gizmo_camera(), {}));
    cleared.clear_target();
    Gizmo fresh;
    for (Gizmo* gizmo : {&fresh, &cleared, &moved}) { // NOLINT(bugprone-use-after-move)
        EXPECT_EQ(gizmo->pick(gizmo_camera(), {}), Handle::none);
        EXPECT_TRUE(gizmo->draw(gizmo_camera()).empty());
        EXPECT_FALSE(gizmo->target() || gizmo->cursor_on(gizmo_camera(), Handle::x));
        EXPECT_FALSE(gizmo->begin_drag(gizmo_camera(), {}));
        EXPECT_TRUE(gizmo->drag(gizmo_camera(), {9, 9}).transform == Mat4{} && gizmo->end_drag().transform == Mat4{});
    }
}

TEST(Gizmo, HandlesAreTakenWithinTheTolerance) {
    const Gizmo gizmo = gizmo_with();
    const auto at = [&](Vec2 cursor) { return std::string(to_string(gizmo.pick(gizmo_camera(), cursor))); };
    EXPECT_EQ(at({60, 0}), "x");
    EXPECT_EQ(at({60, 5}), "x");
    EXPECT_EQ(at({60, 9}), "none");
    EXPECT_EQ(at({0, -90}), "y");
    EXPECT_EQ(at({0, -110}), "none");
    EXPECT_EQ(at({40, -40}), "xy");
    EXPECT_EQ(at({3, 3}), "view");
    EXPECT_EQ(at({not_a_number, 0}), "none");
}

TEST(Gizmo, EdgeOnHandlesFadeAndCannotBeTaken) {
    const Gizmo arrows = gizmo_with();
    for (const Handle handle : {Handle::z, Handle::yz, Handle::zx}) {
        EXPECT_EQ(most_alpha(arrows.draw(gizmo_camera()), handle), 0);
        EXPECT_FALSE(arrows.cursor_on(gizmo_camera(), handle));
    }
    const float fading = most_alpha(arrows.draw(gizmo_camera({1, 0, 5})), Handle::z);
    EXPECT_TRUE(fading > 0 && fading < 1);
    EXPECT_EQ(most_alpha(arrows.draw(gizmo_camera({3, 0, 5})), Handle::z), 1);
    EXPECT_EQ(gizmo_with({GizmoMode::rotate}).pick(gizmo_camera(), {40, 0}), Handle::none);
}

TEST(Gizmo, OnlyTheNearHalfOfARingIsTaken) {
    const Camera camera = gizmo_camera({0, 3, 4});
    const Gizmo gizmo = gizmo_with({GizmoMode::rotate});
    EXPECT_EQ(gizmo.pick(camera, camera.cursor_at({0, 0, 0.9}).value()), Handle::y);
    EXPECT_EQ(gizmo.pick(camera, camera.cursor_at({0, 0, -0.9}).value()), Handle::none);
}

TEST(Gizmo, MarksTheHoveredHandle) {
    for (const GizmoPrimitive& p : gizmo_with().draw(gizmo_camera(), Handle::y)) {
        EXPECT_EQ(p.highlighted, p.handle == Handle::y);
    }
}

TEST(Gizmo, MovesOnlyAsItsHandleAllows) {
    Gizmo gizmo = gizmo_with();
    EXPECT_TRUE(is_close(dragged(gizmo, {60, 0}, {160, 70}).offset, {1, 0, 0}));
    EXPECT_TRUE(is_close(dragged(gizmo, {140, -40}, {90, -240}).offset, {-0.5, 2, 0}));
    EXPECT_TRUE(is_close(transform_point(gizmo.target().value(), {}), {0.5, 2, 0}));
}

TEST(Gizmo, TurnsAndScalesAboutItsOrigin) {
    Gizmo rings = gizmo_with({GizmoMode::rotate}, translation({1, 0, 0}));
    for (const double radius : {90, 110}) {
        const GizmoChange turn = dragged(rings, {100 + radius, 0}, {100, -200});
        EXPECT_NEAR(turn.angle, std::numbers::pi / 2, 1e-12);
        EXPECT_TRUE(is_close(turn.axis, {0, 0, 1}));
        EXPECT_TRUE(is_close(transform_point(turn.transform, {3, 0, 1}), {1, 2, 1}));
    }
    Gizmo cubes = gizmo_with({GizmoMode::scale}, translation({1, 0, 0}));
    EXPECT_TRUE(is_close(transform_point(dragged(cubes, {195, 0}, {290, 9}).transform, {2, 1, 1}), {3, 1, 1}, 1e-9));
    const double diagonal = 100 / std::sqrt(2);
    EXPECT_TRUE(is_close(dragged(cubes, {100, 0}, {100 + diagonal, -diagonal}).factors, {2, 2, 2}, 1e-9));
}

TEST(Gizmo, LocalAxesFollowMirroredShearedAndFlattenedTargets) {
    const auto at = [](const Mat4& target, Vec2 cursor) {
        return gizmo_with({.local = true}, target).pick(gizmo_camera(), cursor);
    };
    const Mat4 quarter = rotation({0, 0, 1}, std::numbers::pi / 2);
    Mat4 sheared;
    sheared(0, 1) = 3;
    EXPECT_EQ(at(quarter, {0, -70}), Handle::x);
    EXPECT_EQ(at(scaling({-1e-9, 5, 1}), {-70, 0}), Handle::x);
    EXPECT_EQ(at(sheared, {0, -70}), Handle::y);
    EXPECT_EQ(at(quarter * scaling({0, 1, 1}), {0, -70}), Handle::x);
    EXPECT_EQ(at(scaling({0, 0, 0}), {70, 0}), Handle::x);
    EXPECT_EQ(gizmo_with({}, quarter).pick(gizmo_camera(), {0, -70}), Handle::y);
}

TEST(Gizmo, StepsRunAlongItsAxesAndMayChangeInADrag) {
    const Mat4 turned = rotation({0, 0, 1}, std::atan2(3, 4));
    Gizmo gizmo = gizmo_with({.local = true}, turned);
    const auto over = [&](Vec3 own) { return gizmo_camera().cursor_at(transform_point(turned, own)).value(); };
    ASSERT_TRUE(gizmo.begin_drag(gizmo_camera(), over({0.4, 0.4, 0})));
    ASSERT_TRUE(gizmo.set_options({.mode = GizmoMode::scale, .translate_step = 0.5}));
    ASSERT_TRUE(gizmo.set_target(translation({9, 9, 9})));
    EXPECT_TRUE(is_close(gizmo.drag(gizmo_camera(), over({1.5, 0.5, 0})).offset, {0.8, 0.6, 0}));

    Gizmo rings = gizmo_with({.mode = GizmoMode::rotate, .rotate_step = 0.25});
    EXPECT_EQ(dragged(rings, {90, 0}, {90, -90}).angle, 0.75);
    Gizmo cubes = gizmo_with({.mode = GizmoMode::scale, .scale_step = 0.5});
    EXPECT_TRUE(dragged(cubes, {0, -95}, {0, -150}).factors == Vec3(1, 1.5, 1));
}

TEST(Gizmo, CancellingPutsTheTargetBack) {
    Gizmo gizmo = gizmo_with();
    ASSERT_TRUE(gizmo.begin_drag(gizmo_camera(), {60, 0}));
    EXPECT_FALSE(gizmo.begin_drag(gizmo_camera(), {0, -60}));
    gizmo.drag(gizmo_camera(), {260, 0});
    EXPECT_EQ(gizmo.dragged(), Handle::x);
    EXPECT_NEAR(gizmo.target().value()(0, 3), 2, 1e-12);
    gizmo.cancel_drag();
    EXPECT_EQ(gizmo.dragged(), Handle::none);
    EXPECT_TRUE(gizmo.target() == Mat4{});
}

TEST(Gizmo, SnapsToWhatStaysThroughWhatMoves) {
    const std::array<float, 9> corners{2, 1, -3, 3, 1, -3, 2, 2, -3};
    Scene scene;
    const ObjectId fixed = *scene.add(*Mesh::create({strided(corners)}));
    const std::array moving{*scene.add(Sphere{{2, 1, 0}, 1})};
    const Camera camera = gizmo_camera();
    for (const auto& [grab, offset] : {std::pair{Vec2{}, Vec3{2, 1, -3}}, std::pair{Vec2{60, 0}, Vec3{2, 0, 0}},
                                       std::pair{Vec2{40, -40}, Vec3{2, 1, 0}}}) {
        for (const std::uint64_t occluders : {0U, 1U}) {
            Gizmo gizmo = gizmo_with({.translate_step = 0.3});
            ASSERT_TRUE(gizmo.begin_drag(camera, grab));
            const GizmoChange change =
                gizmo.drag(camera, {197, -98}, scene, moving, {}, {.occluder_layers = occluders});
            EXPECT_TRUE(is_close(change.offset, offset, 1e-9));
            EXPECT_EQ(change.snapped.value().object, fixed);
            EXPECT_FALSE(gizmo.drag(camera, {150, -98}, scene, moving).snapped);
            const Filter nothing{.accept_object = [](ObjectId, std::uint64_t) { return false; }};
            EXPECT_FALSE(gizmo.drag(camera, {197, -98}, scene, moving, {}, nothing).snapped);
        }
    }
}

TEST(Gizmo, DrawsTheSweptAngle) {
    Gizmo gizmo = gizmo_with({GizmoMode::rotate});
    ASSERT_TRUE(gizmo.begin_drag(gizmo_camera(), {90, 0}));
    gizmo.drag(gizmo_camera(), {0, 90});
    double area = 0;
    for (const GizmoPrimitive& p : gizmo.draw(gizmo_camera())) {
        if (p.vertex_count != 3) continue;
        area += length(cross(p.positions[1] - p.positions[0], p.positions[2] - p.positions[0])) / 2;
        for (const Vec2 cursor : p.cursors) EXPECT_GT(std::min(cursor.x, cursor.y), -1e-3);
    }
    EXPECT_NEAR(area, std::numbers::pi * 0.81 / 4, 1e-3);
}

TEST(Gizmo, IsHiddenBehindTheEyeAndWholeInATinyWideView) {
    const auto range = DepthRange::zero_to_one;
    const Camera camera =
        *Camera::create(*look_at({1, 1, 5}, {}, {0, 1, 0}), *perspective({2.5}, range), {-100, -100, 200, 200}, range);
    EXPECT_TRUE(gizmo_with({}, translation({0, 0, 9})).draw(camera).empty());
    // The z arrow would reach behind the eye.
    const Gizmo gizmo = gizmo_with();
    EXPECT_FALSE(gizmo.cursor_on(camera, Handle::z));
    EXPECT_EQ(gizmo.pick(camera, {}), Handle::view);
    for (const GizmoPrimitive& p : gizmo.draw(camera)) {
        for (std::uint32_t i = 0; i < p.vertex_count; ++i) EXPECT_TRUE(camera.cursor_at(p.positions[i]));
    }
}

TEST(Gizmo, NamesBadInputAndChangesNothing) {
    Gizmo gizmo = gizmo_with({GizmoMode::scale});
    EXPECT_TRUE(is_refused(gizmo.set_options({.size = 0}), ErrorCode::invalid_argument, "size"));
    EXPECT_TRUE(is_refused(gizmo.set_options({.line_width = endless}), ErrorCode::not_finite, "line_width"));
    EXPECT_TRUE(is_refused(gizmo.set_options({.tolerance = -1}), ErrorCode::invalid_argument, "tolerance"));
    EXPECT_TRUE(is_refused(gizmo.set_options({.rotate_step = not_a_number}), ErrorCode::not_finite, "rotate_step"));
    EXPECT_TRUE(is_refused(gizmo.set_options({static_cast<GizmoMode>(3)}), ErrorCode::invalid_argument, "mode"));
    EXPECT_TRUE(is_refused(gizmo.set_target(translation({endless, 0, 0})), ErrorCode::not_finite, "transform"));
    EXPECT_TRUE(gizmo.options() == GizmoOptions{GizmoMode::scale} && gizmo.target() == Mat4{});
}

} // namespace
} // namespace pickray::unit
