#include "unit/nearby_support.hpp"

#include <set>
#include <utility>

namespace pickray::unit {
namespace {

/// A square from (0, 0) to (1, 1) at z = -5, which the flat camera has from (400, 400) to (500, 300).
class Explain : public testing::Test {
protected:
    Explanation why(Reason reason, const char* words, Vec2 cursor = {480, 380},
                    const Camera& camera = flat_camera()) const {
        Explanation result = *scene.explain(camera, cursor, id, filter);
        EXPECT_STREQ(to_string(result.reason), to_string(reason)) << result.message;
        EXPECT_NE(result.message.find(words), std::string::npos) << result.message;
        return result;
    }

    Explanation why_within(Reason reason, const char* words, Vec2 cursor, const Tolerance& tolerance = {8}) const {
        Explanation result = *scene.explain_within(flat_camera(), cursor, id, tolerance, filter);
        EXPECT_STREQ(to_string(result.reason), to_string(reason)) << result.message;
        EXPECT_NE(result.message.find(words), std::string::npos) << result.message;
        return result;
    }

    void move_to(double z) { *scene.set_transform(id, translation({0, 0, z})); }

    Scene scene;
    ObjectId id = *scene.add(half_cut_square(), {.transform = translation({0, 0, -5}), .user_data = 7});
    Filter filter;
};

TEST_F(Explain, GivesTheHitOfWhatIsPicked) {
    EXPECT_TRUE(is_close(why(Reason::picked, "triangle 0 at (0.8, 0.2, -5)").hit.value().position, {0.8, 0.2, -5}));
}

TEST_F(Explain, NamesWhatLeavesTheWholeObjectOut) {
    filter.accept_object = [](ObjectId, std::uint64_t) { return false; };
    why(Reason::object_rejected, "user data is 7");
    filter.layers = 0xF0;
    why(Reason::wrong_layer, "0x1, share no bit with the filter's, 0xf0");
    *scene.set_visible(id, false);
    why(Reason::hidden, "not visible");
}

TEST_F(Explain, SaysThatAnObjectOnNoLayerIsNotSelectable) {
    *scene.set_layers(id, 0);
    why(Reason::wrong_layer, "on no layer, so it is not selectable by any query");
}

TEST_F(Explain, GivesTheViewportInCursorUnits) {
    why(Reason::outside_viewport, "from (0, 0) up to (400, 400)", {480, 380}, eye_camera({}, 2));
    why(Reason::outside_viewport, "outside the viewport", {not_a_number, 0});
}

TEST_F(Explain, MeasuresTheWayToTheNearAndFarPlanes) {
    move_to(-1003);
    why(Reason::past_far_plane, "is 3 past the far plane");
    why(Reason::past_far_plane, "whole object", {10, 10});
    move_to(-0.04);
    const Hit hit = why(Reason::before_near_plane, "is 0.06 before the near plane").hit.value();
    EXPECT_NEAR(hit.distance, -0.06, 1e-12);
    EXPECT_TRUE(hit.front_face);
    move_to(5);
    why(Reason::before_near_plane, "behind the camera", {380, 420}, eye_camera());
}

TEST_F(Explain, DoesNotTakeAFloorBehindTheEyeToBeUnderTheCursor) {
    id = *scene.add(soup_of({{-99, -1, 50}, {99, -1, 50}, {0, -1, -10}}));
    EXPECT_NEAR(why(Reason::missed, "by 240 pixels", {400, 200}, eye_camera()).pixel_distance.value(), 240, 1e-9);
}

TEST_F(Explain, NamesWhatRejectsThePlaceUnderTheCursor) {
    EXPECT_EQ(why(Reason::cut_out, "alpha 0.1 is under 0.5", {430, 380}).alpha, 0.1);
    filter.accept_hit = [](const Hit&) { return false; };
    why(Reason::hit_rejected, "accept_hit");
    *scene.set_cull(id, Cull::front);
    why(Reason::front_face, "culls front faces");
    *scene.set_cull(id, Cull::back);
    *scene.set_transform(id, translation({1, 0, -5}) * rotation({0, 1, 0}, std::numbers::pi));
    why(Reason::back_face, "culls back faces");
    filter.clip_planes = {{{0, 1, 0}, 1}, {{1, 0, 0}, -2}};
    why(Reason::clipped, "clip plane 1 removes it: a x + b y + c z + d is -1.2");
    why(Reason::clipped, "removed by clip plane 1", {10, 10});
    filter.clip_planes[0].offset = not_a_number;
    why(Reason::clipped, "clip plane 0 is not finite");
}

TEST_F(Explain, NamesWhatIsInFront) {
    const ObjectId ball = *scene.add(Sphere{{0.8, 0.2, -3}, 0.5}, {.user_data = 42});
    const Explanation behind = why(Reason::occluded, "2.5 behind the object with user data 42");
    EXPECT_EQ(behind.occluder.value().object, ball);
    EXPECT_EQ(behind.hit.value().object, id);

    *scene.remove(ball);
    id = *scene.add(square(), {.transform = translation({0, 0, -5})});
    why(Reason::occluded, "exactly as far away as the object with user data 7");
}

TEST_F(Explain, MeasuresAMissToWhatIsDrawn) {
    EXPECT_NEAR(why(Reason::missed, "by 50 pixels", {530, 260}).pixel_distance.value(), 50, 1e-9);
    EXPECT_NEAR(why(Reason::missed, "pixels", {100, 350}).pixel_distance.value(), 350, 0.01) << "half is cut out";
    *scene.set_transform(id, translation({10, 0, -5}));
    EXPECT_FALSE(why(Reason::missed, "is under (1450, 350), outside the viewport").pixel_distance);
    *scene.set_transform(id, translation({0, 0, -5}) * scaling({0, 1, 1}));
    EXPECT_FALSE(why(Reason::missed, "none of it is drawn").pixel_distance);
}

TEST_F(Explain, SaysThatAFadedObjectIsDrawnNowhere) {
    MeshDesc desc = square_desc();
    desc.cutouts = {{.factor = 0.25}};
    id = *scene.add(*Mesh::create(desc), spanning({0, 0}, {1, 1}, -4));
    EXPECT_FALSE(why(Reason::missed, "under the cut-off everywhere", {5, 5}).pixel_distance);
}

TEST_F(Explain, SaysSoIfItOnlySampledWhatACallbackLeaves) {
    *scene.set_transform(id, spanning({-9, -3}, {3, 3}, -5).transform);
    int asked = 0;
    filter.accept_hit = [&asked](const Hit&) { return ++asked < 0; };
    EXPECT_FALSE(why(Reason::missed, "may be overlooked", {790, 400}).pixel_distance);
    EXPECT_LT(asked, 36000) << "a tenth of the pixels";

    // A speck that is nearer than what the samples find still counts.
    filter.accept_hit = [](const Hit& hit) {
        return hit.position.x < 0 || length(hit.position - Vec3{1, 0, -5}) < 0.01;
    };
    const Explanation found = why(Reason::missed, "pixels", {790, 400});
    EXPECT_NEAR(found.pixel_distance.value(), 289, 0.01);
    EXPECT_EQ(found.message.find("overlooked"), std::string::npos);
}

TEST_F(Explain, SaysThatLinesNeedARadius) {
    id = *scene.add(soup_of({{0, 0, -2}, {1, 0, -2}}, Topology::lines));
    EXPECT_NEAR(why(Reason::needs_radius, "20 pixels from the cursor").pixel_distance.value(), 20, 1e-9);
    move_to(9);
    EXPECT_FALSE(why(Reason::needs_radius, "None of it is in view").pixel_distance);
}

TEST_F(Explain, NamesABadClipPlaneWhereverTheCursorIs) {
    for (const Plane bad : {Plane{{0, not_a_number, 0}, 1}, Plane{{0, 1, 0}, endless}}) {
        filter.clip_planes = {{{1, 0, 0}, -9}, bad};
        for (const Vec2 cursor : {Vec2{480, 380}, Vec2{10, 10}, Vec2{-5, 10}}) {
            why(Reason::clipped, "clip plane 1 is not finite", cursor);
            why_within(Reason::clipped, "clip plane 1 is not finite", cursor);
        }
    }
}

TEST_F(Explain, NamesTheBadMemberOfATolerance) {
    why_within(Reason::bad_tolerance, "radius is negative (-1)", {480, 380}, {-1});
    why_within(Reason::bad_tolerance, "radius is not finite", {10, 10}, {endless});
    why_within(Reason::bad_tolerance, "bias is negative (-0.5)", {480, 380}, {0, -0.5});
    why_within(Reason::bad_tolerance, "bias is not finite", {480, 380}, {4, not_a_number});
}

TEST_F(Explain, TellsWhatARadiusReachesAndMisses) {
    why_within(Reason::picked, "(1, 0.2, -5), 3 pixels from the cursor", {503, 380});
    EXPECT_NEAR(why_within(Reason::missed, "by 20 pixels, and the radius is 8", {520, 380}).pixel_distance.value(), 20,
                1e-9);
    id = *scene.add(soup_of({{-2, 0, -2}, {-1, 0, -2}}, Topology::lines));
    why_within(Reason::picked, "line 0 at (-1.5, 0, -2)", {250, 403});
    why_within(Reason::missed, "by 30 pixels", {250, 430});
    why_within(Reason::needs_radius, "3 pixels", {250, 403}, {0});
    move_to(-2000);
    why_within(Reason::past_far_plane, "whole object", {250, 403});
}

TEST_F(Explain, NamesWhatRejectsThePlaceThatARadiusReaches) {
    EXPECT_EQ(why_within(Reason::cut_out, "3 pixels from triangle 1 at (0, 0.2, -5)", {397, 380}).alpha, 0.1);
    filter.accept_hit = [](const Hit&) { return false; };
    why_within(Reason::hit_rejected, "accept_hit", {503, 380});
    *scene.set_cull(id, Cull::front);
    why_within(Reason::front_face, "culls front faces", {503, 380});
    id = *scene.add(soup_of({{-2, 0, -2}}, Topology::points));
    filter = {.clip_planes = {{{1, 0, 0}, 0}}};
    why_within(Reason::clipped, "point 0 at (-2, 0, -2), but clip plane 0", {203, 400});
}

TEST_F(Explain, TellsWhatIsOutrankedFromWhatIsHidden) {
    const ObjectId dot = *scene.add(soup_of({{0.8125F, 0.25F, -4}}, Topology::points), {.user_data = 42});
    EXPECT_EQ(why_within(Reason::occluded, "points come before", {480, 380}).occluder.value().object, dot);
    *scene.set_transform(dot, translation({0, 0, -3}));
    const ObjectId wall = std::exchange(id, dot);
    EXPECT_EQ(why_within(Reason::occluded, "2 behind the object with user data 7", {480, 380}).occluder.value().object,
              wall);
    why_within(Reason::picked, "point 0", {480, 380}, {8, 2.5});
    id = *scene.add(square(), spanning({1.05, 0}, {2, 1}, -1));
    why_within(Reason::occluded, "it is nearer the cursor", {501, 350});
}

TEST_F(Explain, StopsSoonAfterItIsCancelled) {
    filter.should_cancel = [] { return true; };
    EXPECT_EQ(scene.explain(flat_camera(), {480, 380}, id, filter).error().code, ErrorCode::cancelled);
    EXPECT_TRUE(scene.pick_within(flat_camera(), {503, 380}, {8}, filter)) << "a pick is never cancelled";

    *scene.set_transform(id, spanning({-12, -3}, {3, 3}, -5).transform);
    int asked = 0;
    filter.accept_hit = [&asked](const Hit&) { return ++asked < 0; };
    filter.should_cancel = [&asked] { return asked >= 100; };
    for (const double radius : {0, 500}) {
        asked = 0;
        const Result<Explanation> result = scene.explain_within(flat_camera(), {750, 400}, id, {radius}, filter);
        ASSERT_FALSE(result);
        EXPECT_EQ(result.error().code, ErrorCode::cancelled);
        EXPECT_LT(asked, 2000);
    }
}

TEST_F(Explain, RefusesAnIdThatNamesNothing) {
    *scene.remove(id);
    EXPECT_FALSE(scene.explain(flat_camera(), {1, 1}, id));
    EXPECT_FALSE(Scene().explain(flat_camera(), {1, 1}, {}));
}

TEST(Reason, EachHasANameOfItsOwn) {
    std::set<std::string> names;
    for (int i = 0; i <= static_cast<int>(Reason::bad_tolerance); ++i) names.insert(to_string(static_cast<Reason>(i)));
    EXPECT_EQ(names.size(), 16U);
    EXPECT_EQ(names.count("unknown"), 0U);
    EXPECT_STREQ(to_string(Reason::wrong_layer), "wrong_layer");
}

} // namespace
} // namespace pickray::unit
