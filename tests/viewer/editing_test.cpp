// The gizmo, the outliner, the inspector and the history.
#include "core/handles.hpp"
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"

#include <gtest/gtest.h>

#include <functional>

namespace pickray::viewer {
namespace {

using targets::chair_name;
using targets::cursor_over;

constexpr double units_per_pixel = 10.0 / 300; // Where z is 0.

/// The furthest that a corner of one is from the other's.
double apart(const Box& a, const Box& b) { return std::max(length(a.lower - b.lower), length(a.upper - b.upper)); }

Box moved(const Box& box, Vec3 offset) { return {box.lower + offset, box.upper + offset}; }

const Box ring_box{{-1, -3, 0}, {5, 3, 0}};
const Box chair_box{{7, 4, 0}, {10, 8, 0}};

TEST(Gizmo, AnArrowMovesAlongItsAxisAloneAsOneStep) {
    Driver driver;
    EXPECT_EQ(driver.count("gizmo"), 0U);
    driver.click(cursor_over(targets::ring));
    EXPECT_EQ(driver.text("gizmo", "mode"), "translate");
    const Vec2 x = driver.handle("x");
    driver.drag({x, x + Vec2{20, 40}, x + Vec2{60, 0}});
    EXPECT_LT(apart(driver.bounds("ring"), moved(ring_box, {2, 0, 0})), 0.01);
    EXPECT_NEAR(driver.handle("x").x, x.x + 60, 6);
    EXPECT_NEAR(driver.numbers("move", "offset")[0], 2, 0.01);

    const Vec2 y = driver.handle("y");
    driver.drag({y, y + Vec2{25, -30}});
    EXPECT_NEAR(driver.bounds("ring").lower.x, 1, 0.01);
    EXPECT_NEAR(driver.bounds("ring").lower.y, -2, 0.1);
    EXPECT_EQ(driver.bounds("ring").lower.z, 0);
    EXPECT_EQ(driver.count("select"), 1U);
    EXPECT_EQ(driver.count("view"), 0U);

    driver.press('Z', control);
    driver.press('Z', control);
    EXPECT_EQ(driver.bounds("ring"), ring_box);
    EXPECT_FALSE(driver.document().world.editor().can_undo());
}

TEST(Gizmo, ARingTurnsAboutTheMiddleAndControlTakesSteps) {
    Driver driver;
    driver.click(cursor_over(targets::chair));
    driver.press('R');
    EXPECT_EQ(driver.text("gizmo", "mode"), "rotate");
    const Vec2 middle = cursor_over(targets::chair);
    const Vec2 arm = driver.handle("z") - middle;
    const Vec2 across{arm.y, -arm.x};
    // A few degrees short of a quarter turn.
    driver.drag({middle + arm, middle + (arm + across) * 0.7, middle + across + arm * 0.06}, MouseButton::left,
                control);
    EXPECT_LT(apart(driver.bounds(chair_name), {{6.5, 4.5, 0}, {10.5, 7.5, 0}}), 1e-6);
    EXPECT_EQ(driver.text("edit", "action"), "rotate");
}

TEST(Gizmo, AScaleHandleStretchesOneAxisAboutTheMiddle) {
    Driver driver;
    driver.click(cursor_over(targets::ring));
    driver.press('T');
    EXPECT_EQ(driver.text("gizmo", "mode"), "scale");
    const Vec2 x = driver.handle("x");
    driver.drag({x, x + Vec2{x.x - cursor_over(targets::hole).x, 0}}, MouseButton::left, control);
    EXPECT_LT(apart(driver.bounds("ring"), {{-4, -3, 0}, {8, 3, 0}}), 1e-6);
    EXPECT_EQ(driver.text("edit", "action"), "scale");
}

TEST(Gizmo, EscapeCancelsADragInEveryMode) {
    for (const auto& [key, axis] : {std::pair{'G', "x"}, {'R', "z"}, {'T', "y"}}) {
        Driver driver;
        driver.click(cursor_over(targets::ring));
        driver.press(key);
        const Vec2 start = driver.handle(axis);
        const Vec2 end = start + Vec2{40, 25};
        driver.send({MouseChanged{start, MouseButton::left, true}, MouseMoved{end}});
        EXPECT_GT(apart(driver.bounds("ring"), ring_box), 0.1) << key;
        driver.send({KeyPressed{Key::escape}, MouseMoved{end + Vec2{9, 9}}, MouseChanged{end, MouseButton::left}});
        EXPECT_EQ(driver.bounds("ring"), ring_box) << key;
        EXPECT_EQ(driver.handle(axis), start);
        EXPECT_EQ(driver.selected(), Names{"ring"});
        EXPECT_FALSE(driver.document().world.editor().has_unsaved_edits());
    }
}

TEST(Gizmo, AClickOnAHandleStillCyclesAndTellsItsPlace) {
    Driver driver;
    const Vec2 spot = cursor_over(targets::ring_over_behind);
    driver.click(spot);
    ASSERT_EQ(driver.document().handles.hovered, GizmoHandle::x);
    EXPECT_EQ(driver.document().cycling.position, 1U);
    driver.click(spot);
    EXPECT_EQ(driver.names("select"), Names{"behind"});
    EXPECT_EQ(driver.document().cycling.position, 2U);
    EXPECT_EQ(driver.document().cycling.count, 2U);
    driver.move(spot + Vec2{50, 0});
    EXPECT_EQ(driver.document().cycling.count, 0U);
}

TEST(Gizmo, SnapsTheMiddleToAVertex) {
    Driver driver;
    driver.click(cursor_over(targets::ring));
    driver.press('N');
    driver.drag({cursor_over(targets::hole), cursor_over({7, 4, 0}) + Vec2{3, -2}});
    EXPECT_LT(apart(driver.bounds("ring"), moved(ring_box, {5, 4, 0})), 1e-6);
}

TEST(Gizmo, ADragOfTheSelectionItselfSnapsAndTakesSteps) {
    Driver driver;
    const Vec2 start = cursor_over({-0.5, -2.5, 0});
    driver.click(start);
    ASSERT_EQ(driver.document().handles.hovered, GizmoHandle::none);
    driver.press('N');
    driver.drag({start, cursor_over({7, 4, 0}) + Vec2{3, -2}});
    // It is held by the middle of a pixel.
    EXPECT_LT(apart(driver.bounds("ring"), moved(ring_box, {7.5, 6.5, 0})), units_per_pixel);
    driver.press('Z', control);
    driver.press('N');
    const double step = move_step(driver.viewer().session());
    driver.drag({start, start + Vec2{2.3, -0.8} * (step / units_per_pixel)}, MouseButton::left, control);
    EXPECT_LT(apart(driver.bounds("ring"), moved(ring_box, {2 * step, step, 0})), 1e-6);
}

/// "cup" stands on "table". Each is a triangle of size 1, which starts at x = 2 and at y = 0 or 3.
Settings family_settings(const Folder& folder) {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    Settings settings = target_settings();
    settings.models = {folder.write("family.gltf", R"({"asset":{"version":"2.0"},
        "buffers":[{"uri":"corners.bin","byteLength":36}],"bufferViews":[{"buffer":0,"byteLength":36}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"scenes":[{"nodes":[0]}],
        "nodes":[{"name":"table","mesh":0,"translation":[2,0,0],"children":[1]},
                 {"name":"cup","mesh":0,"translation":[0,3,0]}]})")};
    return settings;
}

TEST(Gizmo, ChildrenFollowTheirParentAndMoveOnceIfBothAreSelected) {
    const Folder folder;
    Driver driver(family_settings(folder));
    driver.click(cursor_over({2.3, 3.3, 0}));
    driver.press('U');
    EXPECT_EQ(driver.selected(), Names{"table"});
    driver.drag({driver.handle("x"), driver.handle("x") + Vec2{3 / units_per_pixel, 0}});
    EXPECT_NEAR(driver.bounds("cup").lower.x, 5, 0.01);
    driver.press('A', control);
    driver.drag({driver.handle("x"), driver.handle("x") + Vec2{-1 / units_per_pixel, 0}});
    EXPECT_NEAR(driver.bounds("cup").lower.x, 4, 0.02);
    driver.click(cursor_over({4.3, 3.3, 0}));
    EXPECT_EQ(driver.names("select"), Names{"cup"});
}

/// What a click at each of some places would take, and the bounds of it all.
std::pair<Names, Box> survey(const Driver& driver) {
    const World& world = driver.document().world;
    Names names;
    for (const Vec3 place : {targets::ring, targets::ring_over_behind, targets::hole, targets::chair, Vec3{0, -5, 0}}) {
        const Filter filter = driver.viewer().session().filter(app::layer::selectable);
        for (const Hit& hit : world.scene().pick_all(driver.camera(), cursor_over(place) + Vec2{1, 2}, filter)) {
            names.push_back(world.label(world.item_of(hit.user_data)));
        }
    }
    return {names, world.scene().bounds(Fit::tight)};
}

TEST(History, EveryKindOfEditIsUndoneAndRedone) {
    const Folder folder;
    const auto added = folder.write("added.obj", "o added\nv -1 -6 1\nv 1 -6 1\nv 0 -3 1\nf 1 2 3\n");
    Driver driver;
    const auto on = [&](Vec3 place, const Input& key) {
        driver.click(cursor_over(targets::nothing));
        driver.click(cursor_over(place));
        driver.send({key});
    };
    const auto add = [&] {
        driver.press('O', {.control = true, .shift = true});
        driver.send({FilesDropped{{added}}});
        driver.finish_loading();
    };
    const std::vector<std::pair<std::string, std::function<void()>>> edits{
        {"add", add},
        {"duplicate",
         [&] {
             on(targets::chair, KeyPressed{Key::character, 'D', control});
         }},
        {"delete", [&] { on(targets::chair, KeyPressed{Key::erase}); }},
        {"lock",
         [&] {
             on(targets::ring, KeyPressed{Key::character, 'L', control});
         }},
        {"hide",
         [&] {
             on(targets::hole, KeyPressed{Key::character, 'H', control});
         }},
        {"isolate", [&] {
             on(targets::chair, KeyPressed{Key::character, 'I'});
         }}};
    std::vector states{survey(driver)};
    for (const auto& [action, edit] : edits) {
        edit();
        EXPECT_EQ(driver.text("edit", "action"), action);
        EXPECT_NE(survey(driver), states.back()) << action;
        states.push_back(survey(driver));
    }
    for (std::size_t i = edits.size(); i-- > 0;) {
        driver.press('Z', control);
        EXPECT_EQ(survey(driver), states[i]) << edits[i].first;
    }
    EXPECT_EQ(driver.viewer().title(), "pickray - targets.obj");
    for (std::size_t i = 0; i < edits.size(); ++i) {
        driver.press('Y', control);
        EXPECT_EQ(survey(driver), states[i + 1]) << edits[i].first;
    }
    EXPECT_EQ(driver.viewer().title(), "pickray - targets.obj and 1 more *");
}

TEST(History, SaysWhatItDidAndSelectsWhatItBringsBack) {
    Driver driver;
    const std::string& status = driver.viewer().session().status;
    driver.click(cursor_over(targets::chair));
    driver.press(Key::erase);
    driver.click(cursor_over(targets::ring));
    driver.press('Z', control);
    EXPECT_EQ(status, "Undone: Delete");
    EXPECT_EQ(driver.names("selection"), Names{chair_name});
    driver.press('Z', control);
    EXPECT_EQ(status, "Nothing to undo");

    driver.press('D', control);
    const ItemId copy = driver.document().selection.active();
    driver.press('Z', control);
    EXPECT_EQ(driver.selected(), Names{});
    driver.press('Y', control);
    EXPECT_EQ(status, "Redone: Duplicate");
    EXPECT_TRUE(driver.document().selection.contains(copy));
}

TEST(Commands, SayWhyTheyDoNothingToFaces) {
    Driver driver;
    driver.press('2');
    driver.click(cursor_over(targets::chair));
    for (const KeyPressed& key : {KeyPressed{Key::erase}, {Key::character, 'D', control}, {Key::character, 'W'}}) {
        driver.send({key});
        EXPECT_NE(driver.viewer().session().status.find("whole objects"), std::string::npos);
    }
    EXPECT_EQ(driver.count("edit"), 0U);
}

TEST(Outliner, TheEyeHidesAndTheLockBlocksClicks) {
    Driver driver;
    const Vec2 spot = cursor_over(targets::ring_over_behind);
    driver.click(row_cursor(1, -8));
    driver.click(spot);
    EXPECT_EQ(driver.names("select"), Names{"behind"});
    driver.click(row_cursor(1, -8));
    driver.click(row_cursor(1, -24));
    EXPECT_EQ(driver.text("edit", "action"), "lock");
    driver.click(spot);
    EXPECT_EQ(driver.names("select"), Names{});
    driver.click(row_cursor(1));
    EXPECT_EQ(driver.selected(), Names{"ring"});
    EXPECT_FALSE(driver.document().handles.gizmo.target());
}

TEST(Inspector, ShowsTheSelectionWhateverIsHoveredAndTakesTypedNumbers) {
    Driver driver;
    driver.click(cursor_over(targets::chair));
    driver.send({Surface{800, 720}, MouseMoved{cursor_over(targets::ring, {800, 720})}});
    const auto chair = static_cast<int>(item_named(driver.document().world, chair_name));
    const auto type = [&](const char* row, int axis, const char* number, Key last) {
        driver.click_widget("inspector", {chair, row, axis, "##number"}, 0.35 + 0.25 * axis);
        driver.type(number);
        driver.press(last);
    };
    type("Position", 1, "-2.5", Key::enter);
    EXPECT_EQ(driver.bounds(chair_name), moved(chair_box, {0, -2.5, 0}));
    type("Scale", 0, "0.5", Key::enter);
    EXPECT_LT(apart(driver.bounds(chair_name), {{3.5, 1.5, 0}, {5, 5.5, 0}}), 1e-6);
    type("Rotation", 2, "90", Key::enter);
    const Box turned{{-8, 1, 0}, {-4, 2.5, 0}};
    EXPECT_LT(apart(driver.bounds(chair_name), turned), 1e-6);
    type("Position", 0, "77", Key::escape);
    EXPECT_LT(apart(driver.bounds(chair_name), turned), 1e-6);
    EXPECT_EQ(driver.count("edit"), 3U);
    EXPECT_EQ(driver.selected(), Names{chair_name});
    for (int i = 0; i < 3; ++i) driver.press('Z', control);
    EXPECT_EQ(driver.bounds(chair_name), chair_box);
}

TEST(Inspector, TheClickedJointsNameSelectsIt) {
    Settings settings = target_settings();
    settings.models[0].replace_filename("marked.gltf");
    for (const auto& [x, joint] : {std::pair{2.2, "shoulder"}, {3.8, "팔꿈치"}}) {
        Driver driver(settings);
        driver.click(cursor_over({x, -3, 1}));
        driver.send({Surface{800, 900}});
        driver.click_widget("inspector", {"##Joint"}, 0.5);
        EXPECT_EQ(driver.selected(), Names{joint});
    }
}

TEST(Inspector, SetsMorphsAndTheAnimationOfOneModel) {
    Settings settings = target_settings();
    settings.models[0].replace_filename("marked.gltf");
    settings.models.push_back(settings.models[0]);
    Driver driver(settings);
    driver.click(cursor_over({3.2, -3, 1}));
    ASSERT_EQ(driver.selected(), Names{"arm"});
    driver.send({Surface{800, 900}});
    const World& world = driver.document().world;
    const ItemId arm = driver.document().selection.active();
    const auto& other = world.stage().models[1 - world.tree()[arm].source];

    driver.click_widget("inspector", {"animation", "next"}, 0.15);
    EXPECT_EQ(world.tree().model_of(arm)->moment.animation, 0U);
    EXPECT_FALSE(other.moment.animation);
    driver.press('Z', control);
    EXPECT_FALSE(world.tree().model_of(arm)->moment.animation);

    // The second target lifts it by 4, and this is about the middle of its slider.
    driver.click_widget("inspector", {1, "##morph"}, 0.68);
    EXPECT_NEAR(world.tree().bounds(arm, Fit::tight).lower.z, 3, 0.4);
    EXPECT_TRUE(other.moment.morphs.empty());
    driver.press('Z', control);
    EXPECT_EQ(world.tree().bounds(arm, Fit::tight).lower.z, 1);
}

} // namespace
} // namespace pickray::viewer
