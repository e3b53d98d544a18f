#include "unit/support.hpp"

#include <pickray/camera.hpp>
#include <pickray/projection.hpp>

#include <algorithm>
#include <numbers>

namespace pickray::unit {
namespace {

using enum DepthRange;
constexpr std::array depth_ranges{zero_to_one, minus_one_to_one, one_to_zero, one_to_minus_one};
constexpr double right_angle = std::numbers::pi / 2;
constexpr Viewport window{0, 0, 800, 400};

/// A right-handed projection whose view at a distance of 1 runs from -2 to 2 across and -1 to 1 up, with the given
/// row for depth.
Mat4 frustum(double z_factor, double z_offset) {
    return Mat4::from(std::array<double, 16>{0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, z_factor, -1, 0, 0, z_offset, 0});
}

struct Convention {
    DepthRange depth;
    Mat4 finite;   // From 1 to 5.
    Mat4 infinite; // From 1 on.
};

// Each solves depth = -z_factor + z_offset / distance at the two planes.
std::array<Convention, 4> conventions() {
    return {{{zero_to_one, frustum(-1.25, -1.25), frustum(-1, -1)},
             {minus_one_to_one, frustum(-1.5, -2.5), frustum(-1, -2)},
             {one_to_zero, frustum(0.25, 1.25), frustum(0, 1)},
             {one_to_minus_one, frustum(1.5, 2.5), frustum(1, 2)}}};
}

TEST(Camera, RayRunsFromNearToFarInEveryDepthRangeAndHandedness) {
    for (const Convention& convention : conventions()) {
        for (const double forward : {-1, 1}) {
            const Mat4 hand = scaling({1, 1, -forward});
            const Ray ray = Camera::create({}, convention.finite * hand, window, convention.depth)->ray_at({600, 100});
            EXPECT_TRUE(is_close(ray.origin, {1, 0.5, forward}));
            EXPECT_TRUE(is_close(ray.direction, Vec3{1, 0.5, forward} / 1.5));
            EXPECT_NEAR(ray.max_distance, 6, 1e-12);

            const Ray far_off =
                Camera::create({}, convention.infinite * hand, window, convention.depth)->ray_at({600, 100});
            EXPECT_TRUE(is_close(far_off.origin, ray.origin));
            EXPECT_TRUE(is_close(far_off.direction, ray.direction));
            EXPECT_EQ(far_off.max_distance, endless);
        }
    }
}

TEST(Camera, FarPlaneRoundedPastInfinityStillLooksForward) {
    const Ray ray = Camera::create({}, frustum(-0.9999999, -1), window, zero_to_one)->ray_at({400, 200});
    EXPECT_TRUE(is_close(ray.direction, {0, 0, -1}));
    EXPECT_EQ(ray.max_distance, endless);
}

TEST(Camera, ReversedDepthKeepsADistantFarPlane) {
    const Mat4 projection = *perspective({1, 2, 1e-3, 1e15}, one_to_zero);
    EXPECT_NEAR(Camera::create({}, projection, window, one_to_zero)->ray_at({400, 200}).max_distance, 1e15, 1e3);
}

TEST(Camera, OrthographicRaysAreParallelAndMayStartBehindTheEye) {
    for (const DepthRange depth : depth_ranges) {
        for (const Handedness hand : {Handedness::right, Handedness::left}) {
            const double forward = hand == Handedness::left ? 1 : -1;
            const Ray ray =
                Camera::create({}, *orthographic({4, 2, -3, 7}, depth, hand), window, depth)->ray_at({0, 0});
            EXPECT_TRUE(is_close(ray.origin, {-4, 2, -3 * forward}));
            EXPECT_TRUE(is_close(ray.direction, {0, 0, forward}));
            EXPECT_NEAR(ray.max_distance, 10, 1e-12);
        }
    }
}

TEST(Camera, OffAxisViewIsNotCentredOnTheLineOfSight) {
    Mat4 projection = frustum(-1.25, -1.25);
    projection(0, 2) = 1; // The view runs from 0 to 4 across.
    EXPECT_TRUE(is_close(Camera::create({}, projection, window, zero_to_one)->ray_at({400, 200}).origin, {2, 0, -1}));
}

TEST(Camera, ObliqueNearPlaneStartsEachRayOrLeavesNothingToSee) {
    Mat4 projection = frustum(-0.5, -1);
    projection(2, 1) = 2; // The near plane is 2 y - z / 2 = 1, and the far plane 2 y + z / 2 = 1.
    const Camera camera = *Camera::create({}, projection, window, zero_to_one);

    const Ray top = camera.ray_at({400, 0});
    EXPECT_TRUE(is_close(top.origin, {0, 0.4, -0.4}));
    EXPECT_TRUE(is_close(top.origin + top.direction * top.max_distance, Vec3{0, 2, -2} / 3));
    const Ray middle = camera.ray_at({400, 200});
    EXPECT_TRUE(is_close(middle.origin, {0, 0, -2}));
    EXPECT_EQ(middle.max_distance, endless);
    const Ray bottom = camera.ray_at({400, 400});
    EXPECT_TRUE(is_close(bottom.origin, {}));
    EXPECT_TRUE(is_close(bottom.direction, normalize({0, -1, -1})));
    EXPECT_LT(bottom.max_distance, 0);
}

TEST(Camera, CursorGoesThroughPixelScaleViewportAndClipY) {
    const Camera camera =
        *Camera::create({}, frustum(-1, -1), {100, 60, 800, 400}, zero_to_one, {.pixel_scale = 2, .clip_y_down = true});
    EXPECT_TRUE(is_close(camera.ray_at({50, 30}).origin, {-2, -1, -1}));
    EXPECT_TRUE(camera.cursor_at({4, 2, -2}) == Vec2(450, 230));
    EXPECT_TRUE(camera.contains({50, 30}));
    for (const Vec2 outside :
         {Vec2{49.9, 30}, Vec2{50, 29.9}, Vec2{450, 100}, Vec2{100, 230}, Vec2{not_a_number, 99}}) {
        EXPECT_FALSE(camera.contains(outside));
    }
}

TEST(Camera, ScaledViewGivesDistancesInWorldUnits) {
    const Mat4 view = scaling({10, 10, 10}) * translation({0, 0, -3});
    const Ray ray = Camera::create(view, frustum(-1.25, -1.25), window, zero_to_one)->ray_at({400, 200});
    EXPECT_TRUE(is_close(ray.origin, {0, 0, 2.9}));
    EXPECT_NEAR(ray.max_distance, 0.4, 1e-12);
}

TEST(Camera, NoCursorAtOrBehindTheEyeAndNoRayWithoutACursor) {
    const Camera camera = *Camera::create({}, frustum(-1, -1), window, zero_to_one);
    for (const Vec3 point : {Vec3{}, Vec3{1, 1, 1}, Vec3{not_a_number, 0, -1}}) EXPECT_FALSE(camera.cursor_at(point));
    for (const double bad : {not_a_number, endless}) {
        EXPECT_FALSE(intersect(camera.ray_at({bad, 0}), Sphere{{}, 100}));
    }
}

TEST(Camera, RefusesDepthThatRunsTheOtherWay) {
    const std::array<Convention, 4> all = conventions();
    for (std::size_t made = 0; made < 4; ++made) {
        for (std::size_t stated = 0; stated < 4; ++stated) {
            for (const Mat4& projection : {all[made].finite, all[made].infinite}) {
                const Result<Camera> camera = Camera::create({}, projection, window, all[stated].depth);
                if (made / 2 == stated / 2) {
                    EXPECT_TRUE(camera);
                } else {
                    EXPECT_TRUE(is_refused(camera, ErrorCode::invalid_argument, "beyond the far plane"));
                }
            }
        }
    }
    EXPECT_TRUE(is_refused(Camera::create({}, frustum(1, -1), window, zero_to_one), ErrorCode::invalid_argument,
                           "behind the eye"));
}

TEST(Camera, NamesBadInput) {
    using enum ErrorCode;
    const Mat4 good = frustum(-1, -1);
    Mat4 transposed;
    transposed.elements[11] = -5;
    EXPECT_TRUE(is_refused(Camera::create(transposed, good, window, zero_to_one), invalid_argument, "transposed"));
    EXPECT_TRUE(is_refused(Camera::create(scaling({1, 0, 1}), good, window, zero_to_one), invalid_argument, "view"));
    EXPECT_TRUE(is_refused(Camera::create({}, frustum(-1, 0), window, zero_to_one), invalid_argument, "singular"));
    EXPECT_TRUE(is_refused(Camera::create({}, frustum(endless, 1), window, zero_to_one), not_finite, "element 10"));
    EXPECT_TRUE(is_refused(Camera::create({}, good, {0, 0, 8, 0}, zero_to_one), invalid_argument, "height"));
    EXPECT_TRUE(is_refused(Camera::create({}, good, {endless, 0, 8, 8}, zero_to_one), not_finite, "viewport"));
    EXPECT_TRUE(is_refused(Camera::create({}, good, window, zero_to_one, {0}), invalid_argument, "pixel_scale"));
}

/// A camera of any convention, `scale` from what it looks at.
Camera random_camera(Dice& dice, Vec3 eye, double scale) {
    const DepthRange depth = depth_ranges[dice.below(4)];
    const Handedness hand = dice.coin() ? Handedness::left : Handedness::right;
    const double aspect = dice.between(0.5, 2);
    const double near_distance = scale * dice.power_of_ten(-3, -0.5);
    const double far_distance = scale * dice.power_of_ten(1, 4);
    Mat4 projection = *orthographic({scale, aspect, -near_distance, far_distance}, depth, hand);
    if (dice.below(4) != 0) {
        const double fov_y = dice.between(0.3, 2.5);
        const std::array far_distances{far_distance, endless};
        projection = *perspective({fov_y, aspect, near_distance, far_distances[dice.below(2)]}, depth, hand);
    }
    Mat4 skew = translation({dice.between(-1, 1), dice.between(-1, 1), 0});
    skew(2, 0) = dice.coin() ? dice.between(-0.2, 0.2) : 0;
    const Vec3 target = eye + dice.direction() * scale;
    const Mat4 view = *look_at(eye, target, dice.direction(), hand);
    return *Camera::create(view, skew * projection, {13, 7, 1080 * aspect, 1080}, depth,
                           {dice.between(1, 3), dice.coin()});
}

TEST(Camera, CursorToRayToCursorReturnsAtAnyScaleAndPlace) {
    Dice dice(2);
    for (int round = 0; round < 5000; ++round) {
        const double scale = dice.power_of_ten(-6, 6);
        const Camera camera = random_camera(dice, dice.direction() * std::min(1e7, 1e8 * scale), scale);
        const Vec2 pixel{dice.between(0, 540), dice.between(0, 1080)};
        const Ray ray = camera.ray_at(pixel / camera.options().pixel_scale);
        ASSERT_NEAR(length(ray.direction), 1, 1e-14);
        const std::optional<Vec2> back = camera.cursor_at(ray.origin + ray.direction * scale);
        ASSERT_TRUE(back) << round;
        ASSERT_LT(length(*back * camera.options().pixel_scale - pixel), 0.001) << round;
    }
}

TEST(Projection, PerspectiveIsTheTextbookMatrix) {
    for (const Convention& convention : conventions()) {
        const Mat4 finite = *perspective({right_angle, 2, 1, 5}, convention.depth);
        const Mat4 infinite = *perspective({right_angle, 2, 1, endless}, convention.depth, Handedness::left);
        const Mat4 mirrored = convention.infinite * scaling({1, 1, -1});
        for (std::size_t i = 0; i < 16; ++i) {
            EXPECT_NEAR(finite.elements[i], convention.finite.elements[i], 1e-15);
            EXPECT_NEAR(infinite.elements[i], mirrored.elements[i], 1e-15);
        }
    }
}

TEST(Projection, LookAtPutsTheTargetAheadInEitherHandedness) {
    const Vec3 eye{1, 2, 3}, target{6, 2, 3}, up{1, 0, 9};
    EXPECT_TRUE(is_close(transform_point(*look_at(eye, target, up), {6, 3, 5}), {-1, 2, -5}));
    EXPECT_TRUE(is_close(transform_point(*look_at(eye, target, up, Handedness::left), {6, 3, 5}), {1, 2, 5}));
}

TEST(Projection, NamesBadInput) {
    using enum ErrorCode;
    EXPECT_TRUE(is_refused(look_at({1, 1, 1}, {1, 1, 1}, {0, 1, 0}), invalid_argument, "same point"));
    EXPECT_TRUE(is_refused(look_at({}, {1, 2, 3}, {-3, -6, -9}), invalid_argument, "line of sight"));
    EXPECT_TRUE(is_refused(look_at({}, {endless, 0, 0}, {0, 1, 0}), not_finite, "target"));
    EXPECT_TRUE(is_refused(perspective({45}, zero_to_one), invalid_argument, "radians"));
    EXPECT_TRUE(is_refused(perspective({1, 1, 0, 1}, zero_to_one), invalid_argument, "near_distance"));
    EXPECT_TRUE(is_refused(perspective({1, 1, 2, 2}, zero_to_one), invalid_argument, "far_distance"));
    EXPECT_TRUE(is_refused(orthographic({0}, zero_to_one), invalid_argument, "height"));
    EXPECT_TRUE(is_refused(orthographic({1, 1, 0, endless}, zero_to_one), not_finite, "far_distance"));
    EXPECT_TRUE(is_refused(frame({}), invalid_argument, "empty"));
    EXPECT_TRUE(is_refused(frame({{}, {1, 1, 1}}, {.direction = {0, 2, 0}}), invalid_argument, "line of sight"));
}

/// How far the corners of `box` reach towards the edge of the view, which is at 1. Each must be in the depth range.
double reach_of(const Box& box, const Mat4& view, const Mat4& projection) {
    const Camera camera = *Camera::create(view, projection, {-1, -1, 2, 2}, zero_to_one);
    double reach = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const Vec3 corner{(i & 1U ? box.lower : box.upper).x, (i & 2U ? box.lower : box.upper).y,
                          (i & 4U ? box.lower : box.upper).z};
        const Vec2 cursor = camera.cursor_at(corner).value();
        const Ray ray = camera.ray_at(cursor);
        const double distance = dot(corner - ray.origin, ray.direction);
        EXPECT_TRUE(distance > 0 && distance < ray.max_distance);
        reach = std::max({reach, std::abs(cursor.x), std::abs(cursor.y)});
    }
    return reach;
}

TEST(Projection, FramedBoxFillsTheViewUpToTheMargin) {
    Dice dice(3);
    for (int round = 0; round < 200; ++round) {
        const double scale = dice.power_of_ten(-6, 6);
        const Vec3 lower = dice.in_cube(100 * scale);
        const Box box{lower, lower + Vec3{dice.between(1, 3), dice.between(1, 3), dice.below(3)} * scale};
        const FrameOptions options{dice.direction(), {0, 1, 0}, dice.between(0.3, 1.5), dice.between(0.5, 2), 1.25};
        const Framing framing = *frame(box, options);
        const Mat4 view = *look_at(framing.eye, framing.target, options.up);
        ASSERT_TRUE(is_close(normalize(framing.target - framing.eye), options.direction, 1e-9));
        ASSERT_NEAR(reach_of(box, view, *perspective(framing.perspective, zero_to_one)), 0.8, 1e-9);
        ASSERT_NEAR(reach_of(box, view, *orthographic(framing.orthographic, zero_to_one)), 0.8, 1e-9);
    }
}

TEST(Projection, FramesAPointAndARodSeenEndOn) {
    for (const Box box : {Box{{1, 2, 3}, {1, 2, 3}}, Box{{0, 0, -5}, {0, 0, 5}}}) {
        const Framing framing = *frame(box);
        const Mat4 view = *look_at(framing.eye, framing.target, {0, 1, 0});
        EXPECT_NEAR(reach_of(box, view, *perspective(framing.perspective, zero_to_one)), 0, 1e-12);
        EXPECT_NEAR(reach_of(box, view, *orthographic(framing.orthographic, zero_to_one)), 0, 1e-12);
    }
}

} // namespace
} // namespace pickray::unit
