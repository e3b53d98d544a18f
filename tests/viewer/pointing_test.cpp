// What the mouse and the keys do to the scene.
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace pickray::viewer {
namespace {

using targets::chair_name;
using targets::cursor_over;

constexpr double pixel = 10.0 / 300; // In world units, where z is 0.

MouseChanged left_button(Vec2 cursor, bool down) { return {cursor, MouseButton::left, down}; }

// The point of the plane z = 0 at the centre of the pixel that holds `cursor`.
Vec3 under(Vec2 cursor) { return Vec3{std::floor(cursor.x) + 0.5 - 400, 300 - std::floor(cursor.y) - 0.5, 0} * pixel; }

Vec2 on_screen(const Driver& driver, Vec3 point) { return driver.camera().cursor_at(point).value(); }

TEST(Click, SelectsTheNearestAndEmptySpaceClears) {
    Driver driver;
    driver.click(cursor_over(targets::ring_over_behind));
    EXPECT_EQ(driver.names("select"), Names{"ring"});
    EXPECT_FALSE(driver.viewer().frame().selected.marks.empty());
    driver.click(cursor_over(targets::hole));
    EXPECT_EQ(driver.names("select"), Names{"behind"});
    driver.click(cursor_over(targets::nothing));
    EXPECT_EQ(driver.lines()[driver.lines().size() - 2], "{\"event\":\"select\",\"objects\":[]}\n");
    EXPECT_EQ(driver.count("select"), 3U);
    EXPECT_TRUE(driver.viewer().frame().selected.marks.empty());
}

TEST(Click, ControlTogglesWhatIsSeen) {
    Driver driver;
    driver.click(cursor_over(targets::chair));
    driver.click(cursor_over(targets::ring_over_behind), control);
    EXPECT_EQ(driver.names("select"), (Names{"ring", chair_name}));
    driver.click(cursor_over(targets::ring_over_behind), control);
    EXPECT_EQ(driver.names("select"), Names{chair_name});
    driver.click(cursor_over(targets::nothing), control);
    EXPECT_EQ(driver.names("select"), Names{chair_name});
}

TEST(Click, AgainStepsThroughWhatIsBehindUntilTheCursorLeaves) {
    Driver driver;
    const Vec2 spot = cursor_over(targets::ring_over_behind);
    for (const char* name : {"ring", "behind", "ring"}) {
        driver.click(spot);
        EXPECT_EQ(driver.names("select"), Names{name});
    }
    driver.move(spot + Vec2{50, 0});
    driver.click(spot);
    EXPECT_EQ(driver.names("select"), Names{"ring"});
}

TEST(Click, SurfacesAreExactToThePixelButWiresAreForgiving) {
    Driver driver;
    driver.click({549, 250}); // The ring's right edge is at x = 550.
    EXPECT_EQ(driver.names("select"), Names{"ring"});
    driver.click({550, 230});
    EXPECT_EQ(driver.names("select"), Names{});
    driver.click(cursor_over(targets::wire) + Vec2{0, 3});
    EXPECT_EQ(driver.names("select"), Names{"wire"});
}

TEST(Click, ClassicPickingTakesTheRingThroughItsHoleAndDrawsBoxesAndRay) {
    Driver driver;
    const std::size_t plain = driver.viewer().frame().instances.size();
    driver.press('C');
    EXPECT_EQ(driver.viewer().frame().instances.size(), plain + 6);
    driver.click(cursor_over(targets::hole));
    EXPECT_EQ(driver.names("select"), Names{"ring"});
    EXPECT_EQ(driver.viewer().frame().instances.size(), plain + 6 + 2); // The ray, and the ring's outline.
}

TEST(Hover, FollowsTheCursorAndEndsAtThePanelAndTheWindowsEdge) {
    Driver driver;
    driver.move(cursor_over(targets::ring));
    EXPECT_EQ(driver.names("hover"), Names{"ring"});
    EXPECT_LT(length(driver.document().hover->hit->position - under(cursor_over(targets::ring))), 1e-6);
    driver.move(cursor_over(targets::under_panel));
    EXPECT_EQ(driver.names("hover"), Names{});
    driver.send({MouseMoved{cursor_over(targets::ring)}, MouseLeft{}});
    EXPECT_FALSE(driver.document().hover);
}

TEST(Panel, TakesAClickThatComesWithTheMoveOntoIt) {
    Driver driver;
    const Vec2 panel = cursor_over(targets::under_panel);
    const Vec2 ring = cursor_over(targets::ring);
    driver.send({MouseMoved{ring}, MouseMoved{panel}, left_button(panel, true), left_button(panel, false),
                 MouseMoved{ring}, left_button(ring, true), left_button(ring, false), left_button(panel, true),
                 left_button(panel, false)});
    EXPECT_EQ(driver.count("panel"), 2U);
    EXPECT_EQ(driver.count("select"), 1U);
    EXPECT_EQ(driver.selected(), Names{"ring"});

    driver.press('H');
    driver.click(panel);
    EXPECT_EQ(driver.names("select"), Names{"under panel"});
}

TEST(Panel, TakesAllOfItsAreaAndNoMore) {
    // Among these clicks is one on Save, which must not write among the sources.
    const Folder folder;
    Settings settings = target_settings();
    settings.models = {folder.copy(settings.models[0])};
    settings.save_to = folder.path() / "scene.pickray";
    Driver driver(settings);
    const std::vector<double> area = driver.numbers("ready", "panel");
    for (double y = area[1]; y < area[1] + area[3]; y += 9) {
        for (const double across : {0.0, 0.2, 0.45, 0.7, 0.999}) driver.click({area[0] + across * area[2], y});
        driver.finish_loading();
        ASSERT_EQ(driver.count("select"), 0U) << y;
    }
    driver.send({KeyPressed{Key::escape}});
    driver.press('V');
    driver.click({area[0] + area[2], 300});
    EXPECT_EQ(driver.count("select"), 1U);
}

TEST(Panel, LeavesMostOfAWindowFree) {
    for (const int side : {200, 800, 2000}) {
        const Area area = panel_area({side, side});
        EXPECT_LT(area.corner.x + area.size.x, 0.51 * side);
        EXPECT_LE(area.corner.y + area.size.y, side);
    }
}

TEST(Panel, KeepsItsOwnDragsAndWheelButNotTheScenes) {
    Driver driver;
    const Vec2 panel = cursor_over(targets::under_panel);
    driver.drag({panel, cursor_over(targets::ring)});
    driver.send({MouseMoved{panel}, WheelTurned{3}});
    EXPECT_EQ(driver.document().navigator.view().eye, targets::eye);
    driver.drag({cursor_over(targets::ring), panel});
    EXPECT_EQ(driver.count("view"), 1U);
    EXPECT_EQ(driver.count("select"), 0U);
}

TEST(Navigation, OrbitTurnsAboutThePickedPointAndSelectsNothing) {
    for (const MouseButton button : {MouseButton::left, MouseButton::right}) {
        Driver driver;
        const Vec2 start = cursor_over(targets::chair);
        const Vec3 pivot = under(start);
        driver.drag({start, start + Vec2{-30, 10}, start + Vec2{-60, 40}}, button);
        const Vec3 eye = driver.document().navigator.view().eye;
        EXPECT_GT(eye.x, 1); // Dragging left and down shows the right side and the top.
        EXPECT_GT(eye.y, 1);
        EXPECT_NEAR(length(eye - pivot), length(targets::eye - pivot), 1e-6);
        EXPECT_LT(length(on_screen(driver, pivot) - start - Vec2{0.5, 0.5}), 1e-4);
        EXPECT_EQ(driver.count("select"), 0U);
    }
}

TEST(Navigation, ADragThatComesBackIsNoClickAndThePoleIsNeverPassed) {
    Driver driver;
    const Vec2 start = cursor_over(targets::ring);
    driver.drag({start, start + Vec2{40, 0}, start});
    EXPECT_EQ(driver.count("select"), 0U);
    driver.drag({start, start + Vec2{0, 5000}});
    EXPECT_LT(driver.document().navigator.forward().y, -0.999);
    EXPECT_LT(driver.document().navigator.forward().z, 0);
}

TEST(Navigation, PanAndZoomKeepThePointUnderTheCursorThroughEitherLens) {
    for (const bool orthographic : {false, true}) {
        Driver driver;
        if (orthographic) driver.press('P');
        const Vec2 start = cursor_over(targets::chair);
        const Vec2 end = start + Vec2{-80, 50};
        const Vec3 point = under(start);
        driver.drag({start, end}, MouseButton::middle);
        EXPECT_LT(length(on_screen(driver, point) - end - Vec2{0.5, 0.5}), 1e-4);
        driver.send({WheelTurned{4}});
        EXPECT_LT(length(on_screen(driver, point) - end - Vec2{0.5, 0.5}), 1e-4);
        EXPECT_GT(length(on_screen(driver, point + Vec3{1, 0, 0}) - end), 1.5 / pixel);
        EXPECT_EQ(driver.camera().projection()(3, 3), orthographic ? 1 : 0);
    }
}

TEST(Navigation, NoAmountOfZoomLosesTheCamera) {
    for (const double notches : {20.0, -20.0}) {
        Driver driver;
        driver.move(cursor_over(targets::chair));
        driver.send(std::vector<Input>(300, WheelTurned{notches}));
        EXPECT_TRUE(driver.viewer().session().camera());
        driver.send({KeyPressed{Key::home}});
        driver.click(on_screen(driver, targets::chair));
        EXPECT_EQ(driver.names("select"), Names{chair_name});
    }
}

TEST(Navigation, FramingFillsTheViewWithTheSelection) {
    Driver driver;
    driver.click(cursor_over(targets::chair));
    driver.press('F');
    EXPECT_LT(length(on_screen(driver, targets::chair) - Vec2{400, 300}), 1e-3);
    const double top = on_screen(driver, {8.5, 8, 0}).y;
    EXPECT_GT(top, 0);
    EXPECT_LT(top, 150);
}

TEST(Move, FollowsTheCursorAndIsUndoneExactly) {
    Driver driver;
    const Vec2 start = cursor_over(targets::chair);
    const Box before = driver.bounds(chair_name);
    driver.click(start);
    driver.drag({start, start + Vec2{0, 100}, start + Vec2{30, 300}});
    EXPECT_LT(length(driver.bounds(chair_name).lower - before.lower - Vec3{1, -10, 0}), 1e-6);
    EXPECT_EQ(driver.count("select"), 1U);
    EXPECT_EQ(driver.names("hover"), Names{chair_name});

    driver.press('Z', control);
    EXPECT_EQ(driver.bounds(chair_name), before);
    EXPECT_EQ(driver.names("hover"), Names{});
    driver.press('Z', control);
    driver.press('Y', control);
    EXPECT_EQ(driver.count("undo"), 1U);
    EXPECT_EQ(driver.names("hover"), Names{chair_name});
}

TEST(Move, IsAbandonedOnEscapeLostFocusOrMinimising) {
    for (const Input& interruption : {Input{KeyPressed{Key::escape}}, Input{FocusLost{}}, Input{Surface{}}}) {
        Driver driver;
        const Vec2 start = cursor_over(targets::chair);
        const Vec2 end = start + Vec2{0, 100};
        const Box before = driver.bounds(chair_name);
        driver.click(start);
        driver.send({left_button(start, true), MouseMoved{end}});
        EXPECT_NE(driver.bounds(chair_name), before);
        driver.send({interruption, Surface{800, 600}, left_button(end, false)});
        EXPECT_EQ(driver.bounds(chair_name), before);
        EXPECT_EQ(driver.selected(), Names{chair_name});
        EXPECT_FALSE(driver.document().world.editor().can_undo());
    }
}

TEST(Surface, PicksStayRightThroughResizingMinimisingAndScaling) {
    Driver driver;
    for (const Surface& surface : {Surface{1300, 900}, Surface{2000, 1400, 2, 1}, Surface{1800, 1200, 1, 1.5}}) {
        EXPECT_FALSE(driver.send({Surface{}}));
        EXPECT_TRUE(driver.send({surface}));
        EXPECT_EQ(driver.viewer().frame().width, surface.width);
        driver.click(cursor_over(targets::chair, surface.cursor_size()));
        EXPECT_EQ(driver.names("select"), Names{chair_name});
        driver.click(cursor_over(targets::hole, surface.cursor_size()));
        EXPECT_EQ(driver.names("select"), Names{"behind"});
    }
}

TEST(Region, ABoxTakesWhatIsVisibleUnlessXRayIsOn) {
    Driver driver;
    const std::vector<Vec2> across_ring{cursor_over({6, -4, 0}), cursor_over({-2, 2, 0})};
    driver.press('B');
    driver.drag(across_ring);
    EXPECT_EQ(driver.names("select"), (Names{"ring", "behind"}));
    driver.press('X');
    driver.drag(across_ring);
    EXPECT_EQ(driver.names("select"), (Names{"ring", "behind", "hidden"}));
    driver.press('E');
    driver.drag(across_ring);
    EXPECT_EQ(driver.names("select"), (Names{"behind", "hidden"}));
    driver.drag({cursor_over({6, 3.5, 0}), cursor_over({11, 9, 0})}, MouseButton::left, shift);
    EXPECT_EQ(driver.names("select"), (Names{"behind", "hidden", chair_name}));
    EXPECT_EQ(driver.document().navigator.view().eye, targets::eye);
}

TEST(Region, AConcaveLassoLeavesOutWhatItGoesAround) {
    Driver driver;
    driver.press('L');
    std::vector<Vec2> path;
    for (const Vec3 corner : {Vec3{6, 9, 0}, {11, 9, 0}, {11, -8, 0}, {-1, -8, 0}, {-1, -5, 0}, {6, -5, 0}}) {
        path.push_back(cursor_over(corner));
    }
    driver.drag(path);
    EXPECT_EQ(driver.names("select"), (Names{chair_name, "wire"}));
    driver.drag({path[0], path[1]});
    EXPECT_EQ(driver.names("select"), Names{});
}

TEST(Faces, AClickOrRegionTakesWholePolygons) {
    Driver driver;
    driver.press('2');
    driver.click(cursor_over(targets::ring));
    ASSERT_EQ(driver.document().elements.size(), 1U);
    EXPECT_EQ(driver.document().elements.items()[0].primitives, (std::vector<std::uint32_t>{4, 5}));
    EXPECT_EQ(driver.viewer().frame().selected.marks.at(0).geometry->indices.size(), 6U);
    driver.press('B');
    driver.drag({cursor_over({1, -2.9, 0}), cursor_over({1.4, -2.7, 0})}, MouseButton::left, shift);
    EXPECT_EQ(driver.document().elements.items()[0].primitives, (std::vector<std::uint32_t>{0, 1, 4, 5}));
    EXPECT_EQ(driver.numbers("select", "primitives"), std::vector{4.0});
}

TEST(Measure, SnapsToCornersAndSelectsNothing) {
    Driver driver;
    driver.press('M');
    driver.click(cursor_over({7, 4, 0}) + Vec2{3, -4});
    driver.click(cursor_over({10, 8, 0}) + Vec2{5, -2});
    EXPECT_NEAR(driver.numbers("measure", "distance")[0], 5, 1e-9);
    EXPECT_EQ(driver.count("select"), 0U);
}

TEST(Section, CutsWhatIsPickedAndSlidesByItsHandle) {
    Driver driver;
    driver.press('S');
    EXPECT_EQ(driver.numbers("section", "plane"), (std::vector<double>{0, 0, -1, -5}));
    EXPECT_EQ(driver.viewer().frame().batches.front().constants.clips[0], (Float4{0, 0, -1, -15}));
    driver.click(cursor_over(targets::ring_over_behind));
    EXPECT_EQ(driver.names("select"), Names{"behind"});

    driver.drag({{700, 500}, {560, 500}}, MouseButton::right);
    const Vec3 handle = driver.document().section->center();
    driver.drag({on_screen(driver, handle), on_screen(driver, handle + Vec3{0, 0, 3})});
    EXPECT_NEAR(driver.numbers("section", "plane")[3], -2, 0.15);
    EXPECT_EQ(driver.count("select"), 1U);
}

} // namespace
} // namespace pickray::viewer
