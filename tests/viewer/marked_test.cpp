// What a file marks, hides, fades and blends. tests/cli/marked_test.cpp describes marked.gltf.
#include "core/actions.hpp"
#include "core/editing.hpp"
#include "core/picking.hpp"
#include "ui/hit_details.hpp"
#include "viewer/blended.hpp"
#include "viewer/driver.hpp"

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <map>

namespace pickray::viewer {
namespace {

const Vec2 over_ghost = targets::cursor_over({0.2, 3, 1});
const Vec2 over_shy = targets::cursor_over({3.2, 3, 1});
const Vec2 over_blink = targets::cursor_over({6.2, 3, 1});
const Vec2 over_fade = targets::cursor_over({0.2, -3, 1});

Settings scene_settings(const std::string& file, app::SceneFlags flags = {}) {
    Settings settings = target_settings();
    settings.models[0].replace_filename(file);
    settings.scene = std::move(flags);
    return settings;
}

/// The alpha that each object is drawn with, by name.
std::map<std::string, float> drawn_alphas(const Frame& frame, const World& world) {
    std::map<std::string, float> alphas;
    for (const auto* list :
         {&frame.batches, &frame.behind, &frame.front, &frame.overlays, &frame.selected.marks, &frame.hovered.marks}) {
        for (const Batch& batch : *list) {
            for (std::uint32_t i = batch.first; i < batch.first + batch.count; ++i) {
                const std::uint32_t id = frame.instances[i].id;
                if (id > 0) alphas[world.name(world.item_of(id - 1))] = batch.constants.color[3];
            }
        }
    }
    return alphas;
}

std::map<std::string, float> drawn_alphas(const Driver& driver) {
    return drawn_alphas(driver.viewer().frame(), driver.document().world);
}

TEST(Marks, HoverAndClicksEachPassThroughWhatIsMarkedForThem) {
    for (const bool classic : {false, true}) {
        Driver driver(scene_settings("marked.gltf"));
        if (classic) driver.press('C');
        EXPECT_EQ(drawn_alphas(driver).size(), 6U);
        driver.click(over_ghost);
        EXPECT_EQ(driver.names("hover"), Names{"ghost"});
        EXPECT_EQ(driver.names("select"), Names{"wall"});
        driver.click(over_ghost);
        EXPECT_EQ(driver.names("select"), Names{"wall"}) << "nor does a second click reach it";
        driver.click(over_shy);
        EXPECT_EQ(driver.names("hover"), Names{"wall"});
        EXPECT_EQ(driver.names("select"), Names{"shy"});
        driver.click(over_ghost, control);
        EXPECT_EQ(driver.names("select"), (Names{"wall", "shy"}));
    }
}

TEST(Marks, RegionsSnapsAndSelectAllLeaveOutWhatIsNotSelectable) {
    Driver driver(scene_settings("marked.gltf", {.time = 1.5}));
    driver.press('A', control);
    EXPECT_EQ(driver.selected(), (Names{"wall", "shy", "fade", "arm"}));
    driver.press('B');
    driver.drag({over_ghost, over_shy + Vec2{0, 9}});
    EXPECT_EQ(driver.selected(), (Names{"wall", "shy"}));
    driver.press('M');
    driver.click(targets::cursor_over({1, 4, 1}));
    EXPECT_NEAR(driver.document().measured.at(0).z, 0, 1e-9);
}

TEST(Marks, PlayingHidesAndFadesForDrawingAndPickingAlike) {
    Driver driver(scene_settings("marked.gltf"));
    const auto hovered_at = [&](Vec2 cursor) {
        driver.send({MouseMoved{cursor}}, 0);
        return driver.names("hover").at(0);
    };
    driver.click(over_blink);
    driver.send({KeyPressed{Key::character, ' '}}, 0);
    for (int round = 0; round < 2; ++round) {
        driver.send({}, round == 0 ? 0.5 : 1);
        EXPECT_EQ(drawn_alphas(driver).at("fade"), 0.5F);
        EXPECT_TRUE(drawn_alphas(driver).contains("blink"));
        EXPECT_EQ(hovered_at(over_blink), "blink");
        EXPECT_EQ(hovered_at(over_fade), "fade");
        driver.send({}, 1);
        EXPECT_EQ(drawn_alphas(driver).at("fade"), 0.0F);
        EXPECT_FALSE(drawn_alphas(driver).contains("blink"));
        EXPECT_EQ(hovered_at(over_blink), "wall");
        EXPECT_EQ(hovered_at(over_fade), "wall");
    }
}

TEST(Marks, AnAnimationDoesNotShowWhatTheUserHid) {
    Session session({}, {});
    session.surface = {800, 600};
    session.document = Document(*load(scene_settings("marked.gltf")));
    World& world = session.document.world;
    const auto shows_blink = [&] {
        const bool drawn = drawn_alphas(FrameBuilder().build(session), world).contains("blink");
        const Hit hit = drawn_at(session, session.camera().value(), over_blink).value();
        EXPECT_EQ(world.name(world.item_of(hit.user_data)), drawn ? "blink" : "wall");
        return drawn;
    };
    const std::array blink{item_named(world, "blink")};
    set_hidden(session, blink, true);
    for (const double time : {1.5, 0.5, 1.5}) {
        *session.document.playback.seek(world, time);
        EXPECT_FALSE(shows_blink());
    }
    set_hidden(session, blink, false);
    EXPECT_FALSE(shows_blink());
    *session.document.playback.seek(world, 0.5);
    EXPECT_TRUE(shows_blink());
}

TEST(Marks, WithEverythingHiddenTheViewFramesWhatWouldBeThere) {
    Session session({}, {});
    session.surface = {800, 600};
    session.document = Document(*load(scene_settings("marked.gltf")));
    set_hidden(session, std::array{item_named(session.document.world, "marked.gltf")}, true);
    frame_all(session);
    EXPECT_NEAR(length(session.document.navigator.view().target - Vec3{3, 0, 0.5}), 0, 1e-9);
    EXPECT_TRUE(session.camera());
    EXPECT_TRUE(FrameBuilder().build(session).instances.empty());
}

TEST(Morphs, AreDrawnAndPickedAndOutlastPlaying) {
    Driver driver(scene_settings("marked.gltf", {.morphs = {{"웃음", 0.5}}}));
    driver.press(' ');
    driver.send({MouseMoved{targets::cursor_over({3.5, -3, 3})}}, 0.25);
    const Hit hit = driver.document().hover.value().hit.value();
    EXPECT_NEAR(hit.position.z, 3, 1e-6);
    const Piece& arm = driver.document().world.pieces()[hit.user_data];
    const auto [x, y, z] = arm.geometry->vertices[0].position;
    EXPECT_NEAR(transform_point(arm.placement.transform, {x, y, z}).z, 3, 1e-6);
}

TEST(HitDetails, NameTheMaterialAndTheJoint) {
    Driver driver(scene_settings("marked.gltf"));
    driver.move(targets::cursor_over({3.5, -3, 1}));
    Fonts fonts;
    ImGui::NewFrame();
    ImGui::SetNextWindowSize({400, 400});
    ImGui::Begin("details");
    ImGui::LogToBuffer();
    draw_hit_details(driver.viewer().session(), fonts);
    const std::string shown = ImGui::GetCurrentContext()->LogBuffer.c_str();
    ImGui::LogFinish();
    ImGui::End();
    ImGui::EndFrame();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "Material skin", shown);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "Joint 팔꿈치", shown);
}

TEST(Blending, HoverFindsTheLayerThatIsDrawnInFront) {
    Settings settings = scene_settings("blended.gltf");
    settings.camera.ortho_height = 15;
    Driver driver(settings);
    for (const blended::Stack& stack : blended::stacks) {
        driver.move(blended::pixel_at(stack.place));
        EXPECT_EQ(driver.names("hover"), Names{stack.object});
        EXPECT_EQ(driver.document().world.stage().material_at(driver.document().hover.value().hit.value()),
                  stack.material);
    }
}

} // namespace
} // namespace pickray::viewer
