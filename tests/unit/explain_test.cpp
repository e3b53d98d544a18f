#include "unit/nearby_support.hpp"

#include <set>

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

TEST_F(Explain, SaysThatLinesNeedARadius) {
    id = *scene.add(soup_of({{0, 0, -2}, {1, 0, -2}}, Topology::lines));
    EXPECT_NEAR(why(Reason::needs_radius, "20 pixels from the cursor").pixel_distance.value(), 20, 1e-9);
    move_to(9);
    EXPECT_FALSE(why(Reason::needs_radius, "None of it is in view").pixel_distance);
}

TEST_F(Explain, RefusesAnIdThatNamesNothing) {
    *scene.remove(id);
    EXPECT_FALSE(scene.explain(flat_camera(), {1, 1}, id));
    EXPECT_FALSE(Scene().explain(flat_camera(), {1, 1}, {}));
}

TEST(Reason, EachHasANameOfItsOwn) {
    std::set<std::string> names;
    for (int i = 0; i <= static_cast<int>(Reason::missed); ++i) names.insert(to_string(static_cast<Reason>(i)));
    EXPECT_EQ(names.size(), 15U);
    EXPECT_EQ(names.count("unknown"), 0U);
    EXPECT_STREQ(to_string(Reason::wrong_layer), "wrong_layer");
}

} // namespace
} // namespace pickray::unit
