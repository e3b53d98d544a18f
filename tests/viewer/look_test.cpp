// How models are shown: their axes, framing, axis views, caps, elements, and the panel in a small window.
#include "core/actions.hpp"
#include "core/compass.hpp"
#include "core/passes.hpp"
#include "core/picking.hpp"
#include "core/scenery.hpp"
#include "ui/canvas.hpp"
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"
#include "viewer/solids.hpp"

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <algorithm>
#include <sstream>

namespace pickray::viewer {
namespace {

const std::string standing_stl = "solid s\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\n"
                                 "endloop\nendfacet\nendsolid s\n";
// Left-handed, and clockwise from its front, which is -z.
const std::string standing_x = "xof 0303txt 0032\nMesh m {\n3;\n0;0;0;,\n0;1;0;,\n1;0;0;;\n1;\n3;0,1,2;;\n}\n";

/// Where a step from the origin goes on screen.
Vec2 seen_step(const Driver& driver, Vec3 step) {
    return driver.camera().cursor_at(step).value() - driver.camera().cursor_at({}).value();
}

Settings solids_settings(const Folder& folder) {
    return {.models = {folder.write("solids.obj", solids::obj())},
            .camera = {.eye = Vec3{0, 0, 10}, .target = Vec3{}, .ortho_height = 15, .size = {800, 600}}};
}

TEST(Axes, AFileWithZUpOpensUprightUnlessAFlagSetsTheView) {
    const Folder folder;
    Settings settings{.models = {folder.write("part.stl", standing_stl)}};
    {
        const Driver driver(settings);
        const Vec2 up = seen_step(driver, {0, 0, 1});
        EXPECT_LT(up.y, -4 * std::abs(up.x));
        EXPECT_GT(seen_step(driver, {1, 0, 0}).x, 0);
    }
    settings.camera.fov_y = 0.6;
    const Driver driver(settings);
    const app::View released = *app::resolve_view(settings.camera, {{0, 0, 0}, {1, 0, 1}});
    EXPECT_EQ(driver.document().navigator.view().eye, released.eye);
    EXPECT_EQ(driver.document().navigator.up(), (Vec3{0, 1, 0}));
    EXPECT_FALSE(compass_of(driver.viewer().session()));
}

TEST(Axes, ALeftHandedFileOpensFromItsFrontUnmirroredAndKeepsItsCoordinates) {
    const Folder folder;
    Driver driver(Settings{.models = {folder.write("part.x", standing_x)}, .scene = {.cull = Cull::back}});
    EXPECT_LT(driver.document().navigator.view().eye.z, 0);
    EXPECT_GT(seen_step(driver, {1, 0, 0}).x, 0);
    driver.move(driver.camera().cursor_at({0.25, 0.25, 0}).value());
    EXPECT_LT(length(driver.document().hover.value().hit.value().position - Vec3{0.25, 0.25, 0}), 0.01);
    EXPECT_EQ(driver.viewer().frame().batches.at(0).cull, Cull::front) << "clockwise on screen is drawn";
}

TEST(Axes, ALeftHandedViewHasPickraysRaysAndFollowsTheHand) {
    Settings settings = target_settings();
    settings.camera.left_handed = true;
    Driver driver(settings);
    const Ray expected = app::make_camera(driver.viewer().session().view())->ray_at({500, 100});
    EXPECT_LT(length(driver.camera().ray_at({500, 100}).direction - expected.direction), 1e-12);
    EXPECT_LT(expected.direction.x, 0);

    driver.drag({{700, 500}, {740, 530}}, MouseButton::middle);
    EXPECT_LT(length(driver.camera().cursor_at({}).value() - Vec2{440, 330}), 1e-6);
    const Vec2 before = seen_step(driver, {0, 0, 1});
    driver.drag({{700, 500}, {740, 530}}, MouseButton::right);
    EXPECT_GT(seen_step(driver, {0, 0, 1}).x, before.x + 4) << "what is near moves with the cursor";
    EXPECT_GT(seen_step(driver, {0, 0, 1}).y, before.y + 4);
}

TEST(Framing, LeavesNothingUnderThePanelOrOutsideTheWindow) {
    for (const app::Size size : {app::Size{1280, 720}, app::Size{500, 800}}) {
        Driver driver(Settings{.camera = {.size = size}});
        const double left = panel_area(driver.viewer().session().surface).right();
        const Box box = driver.document().world.scene().bounds(Fit::tight);
        for (const std::string keys : {"", "F", "PF", "9F", "8F"}) {
            for (const char key : keys) driver.press(key);
            EXPECT_NEAR(driver.camera().cursor_at(box.center()).value().x, (left + size.width) / 2, 1e-6);
            for (int i = 0; i < 8; ++i) {
                const Vec3 corner{(i & 1 ? box.upper : box.lower).x, (i & 2 ? box.upper : box.lower).y,
                                  (i & 4 ? box.upper : box.lower).z};
                const Vec2 cursor = driver.camera().cursor_at(corner).value();
                EXPECT_TRUE(cursor.x > left && driver.camera().contains(cursor)) << keys << " " << i;
            }
        }
    }
}

TEST(AxisViews, KeysLookAlongEachAxisAndAnOrbitBringsPerspectiveBack) {
    Driver driver;
    const Navigator& navigator = driver.document().navigator;
    const std::vector<std::pair<char, Vec3>> steps{{'7', {0, 0, -1}}, {'7', {0, 0, 1}},  {'8', {-1, 0, 0}},
                                                   {'8', {1, 0, 0}},  {'9', {0, -1, 0}}, {'9', {0, 1, 0}}};
    for (const auto& [key, forward] : steps) {
        driver.press(key);
        EXPECT_LT(length(navigator.forward() - forward), 1e-12) << key;
        EXPECT_LT(length(seen_step(driver, forward)), 1e-9);
    }
    driver.send({KeyPressed{Key::keypad, '7'}});
    EXPECT_GT(seen_step(driver, {1, 0, 0}).x, 1);
    EXPECT_GT(seen_step(driver, {0, 0, 1}).y, 1) << "from above, the front is at the bottom";
    driver.drag({{700, 500}, {700, 400}});
    EXPECT_FALSE(navigator.view().ortho_height);
    EXPECT_GT(navigator.view().eye.z, 1);
    EXPECT_LT(seen_step(driver, {0, 1, 0}).y, 0);
}

TEST(AxisViews, AClickOnTheCompassLooksFromThereAndSelectsNothing) {
    Driver driver(Settings{});
    const Compass compass = compass_of(driver.viewer().session()).value();
    const auto rightmost = std::max_element(compass.ends.begin(), compass.ends.end(),
                                            [](const auto& a, const auto& b) { return a.cursor.x < b.cursor.x; });
    driver.click(rightmost->cursor);
    EXPECT_LT(length(driver.document().navigator.forward() - Vec3{-1, 0, 0}), 1e-12);
    driver.click(compass.center);
    EXPECT_LT(length(driver.document().navigator.forward() - Vec3{1, 0, 0}), 1e-12);
    EXPECT_EQ(driver.count("view"), 2U);
    EXPECT_EQ(driver.count("select"), 0U);
}

TEST(Grid, SuitsTheModelsScale) {
    const Folder folder;
    for (const std::string side : {"0.002", "3", "40000"}) {
        std::ostringstream obj;
        obj << "v 0 0 0\nv " << side << " 0 0\nv 0 " << side << " 0\nf 1 2 3\n";
        const Driver driver(Settings{.models = {folder.write("m.obj", obj.str())}});
        const double cells = std::stod(side) / grid_step(driver.viewer().session());
        EXPECT_TRUE(cells > 2 && cells < 40) << side << ": " << cells;
    }
}

TEST(Shade, IsWorkedOutAgainOnlyWhenItWouldChange) {
    Driver driver;
    PassPlanner planner;
    const auto redrawn = [&] {
        std::pair<bool, bool> heights_and_shade;
        for (const Pass& pass : planner.plan(driver.viewer().frame())) {
            if (pass.target == Target::heights) heights_and_shade.first = true;
            if (pass.target == Target::shade) heights_and_shade.second = true;
        }
        return heights_and_shade;
    };
    const Vec2 chair = targets::cursor_over(targets::chair);
    EXPECT_EQ(redrawn(), std::pair(true, true));
    driver.click(chair);
    EXPECT_EQ(redrawn(), std::pair(false, false));
    driver.drag({chair, chair + Vec2{0, 30}});
    EXPECT_EQ(redrawn(), std::pair(true, true));
    driver.send({WheelTurned{1}});
    EXPECT_EQ(redrawn(), std::pair(false, true));
    driver.press('S');
    EXPECT_EQ(redrawn(), std::pair(true, true));
}

TEST(Caps, ArePickedWhereASolidIsCutUnlessSwitchedOff) {
    const Folder folder;
    Session session({}, {});
    session.surface = {800, 600};
    session.document = Document(*load(solids_settings(folder)));
    set_section(session, true);
    const auto found_at = [&](Vec2 pixel) {
        const Hit hit = drawn_at(session, session.camera().value(), pixel).value();
        const World& world = session.document.world;
        return world.name(world.item_of(hit.user_data)) + " " + to_string(hit.kind);
    };
    EXPECT_EQ(found_at(solids::in_full), "full cap");
    EXPECT_EQ(found_at(solids::in_wall), "hollow cap");
    EXPECT_EQ(found_at(solids::in_cavity), "cores surface");
    EXPECT_EQ(found_at(solids::on_sheet), "sheet surface");
    FrameBuilder frames;
    EXPECT_EQ(frames.build(session).caps.at(0).solids.size(), 2 * 2U);

    session.options.caps = false;
    EXPECT_EQ(found_at(solids::in_full), "cores surface");
    EXPECT_TRUE(frames.build(session).caps.empty());
}

TEST(Elements, ACubeHasTwelveEdgesAndWhatIsSelectedOfItIsDrawnThere) {
    const Folder folder;
    Session session({}, {});
    session.surface = {800, 600};
    session.document = Document(*load(solids_settings(folder)));
    const Piece& cube = session.document.world.pieces()[0];
    const std::vector<std::uint32_t> edges = polygon_edges(*cube.part);
    ASSERT_EQ(edges.size(), 2 * 12U);
    const auto place = [&](std::uint32_t vertex) { return cube.part->positions[vertex]; };

    const std::array items{
        Selected{cube.id, 0, {}, {5}, {{std::min(edges[0], edges[1]), std::max(edges[0], edges[1])}}, {1}}};
    session.document.elements.apply(SelectMode::replace, items);
    FrameBuilder frames;
    const std::vector<Batch>& overlays = frames.build(session).overlays;
    ASSERT_EQ(overlays.size(), 3U);
    ASSERT_EQ(overlays[0].geometry->vertices.size(), 6U);
    for (const Vertex& vertex : overlays[0].geometry->vertices) EXPECT_EQ(vertex.position[2], 2);
    EXPECT_EQ(overlays[1].geometry->vertices.front().position, place(items[0].edges[0][0]));
    EXPECT_EQ(overlays[1].geometry->vertices.back().position, place(items[0].edges[0][1]));
    EXPECT_EQ(overlays[2].geometry->vertices.front().position, place(5));

    const std::shared_ptr<const Geometry> uploaded = overlays[1].geometry;
    EXPECT_EQ(frames.build(session).overlays.at(1).geometry, uploaded);
}

TEST(Canvas, DrawsAGizmosTrianglesWithoutSeams) {
    const Driver driver;
    ImGui::NewFrame();
    const GizmoPrimitive sheer{.vertex_count = 3, .cursors = {{{1, 2}, {30, 2}, {1, 40}}}, .color = {1, 0, 0, 0.2F}};
    Canvas(driver.viewer().session().surface).primitives({&sheer, 1});
    const ImVector<ImDrawVert> drawn = ImGui::GetBackgroundDrawList()->VtxBuffer;
    ImGui::EndFrame();
    ASSERT_EQ(drawn.Size, 3);
    EXPECT_EQ(Vec2::from(drawn[1].pos), (Vec2{30, 2}));
    EXPECT_EQ(drawn[1].col, IM_COL32(255, 0, 0, 51));
}

TEST(Text, FollowsTheDisplaysScale) {
    UiContext ui({});
    const auto height_on = [&](const Surface& surface) {
        ui.begin_frame(surface, 0.1);
        const float height = ImGui::GetTextLineHeight();
        ui.end_frame();
        return height;
    };
    const float plain = height_on({800, 600});
    EXPECT_EQ(height_on({.width = 1600, .height = 1200, .ui_scale = 2}), 2 * plain);
    EXPECT_EQ(height_on({.width = 1600, .height = 1200, .pixel_scale = 2}), plain);
    EXPECT_EQ(height_on({800, 600}), plain);
}

TEST(SmallWindow, NothingInThePanelIsWiderThanItsPlaceOrTooLowToUse) {
    for (const app::Size size : {app::Size{320, 240}, app::Size{480, 360}, app::Size{640, 480}}) {
        Session session({}, {});
        session.surface = {size.width, size.height};
        session.document = Document(*load({}));
        session.document.hover =
            probe(session, session.camera().value(), session.surface.cursor_size() / 2, Purpose::hover);
        set_section(session, true);
        select_items(session, SelectMode::replace, {item_named(session.document.world, "robot")});
        UiContext ui({});
        Panel panel;
        for (const Page page : {Page::objects, Page::view, Page::keys, Page::open, Page::add, Page::save}) {
            session.options.page = page;
            for (int frame = 0; frame < 6; ++frame) {
                ui.begin_frame(session.surface, 0.1);
                // Out of sight, the page would not be laid out.
                if (ImGuiWindow* window = ImGui::FindWindowByName("panel")) window->Scroll.y = window->ScrollMax.y;
                panel.draw(session, ui.fonts());
                ui.end_frame();
            }
            int laid_out = 0;
            for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
                if (!window->Active || window->ContentSize.x == 0) continue;
                ++laid_out;
                EXPECT_LE(window->ContentSize.x, window->ContentRegionRect.GetWidth() + 1)
                    << size.width << window->Name;
                EXPECT_GE(window->Size.y, 3 * ImGui::GetFontSize()) << size.width << window->Name;
            }
            EXPECT_GE(laid_out, 2);
        }
    }
}

} // namespace
} // namespace pickray::viewer
