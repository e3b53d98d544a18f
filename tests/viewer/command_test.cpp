// What Ctrl+C copies, run by a shell with the real pickray.
#include "core/settings.hpp"
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"
#include "viewer/solids.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

namespace pickray::viewer {
namespace {

class CopiedCommand : public testing::Test {
protected:
    // Unsaved edits are written there.
    void SetUp() override { setenv("TMPDIR", folder.path().c_str(), 1); }
    void TearDown() override { setenv("TMPDIR", folder.path().parent_path().c_str(), 1); }

    Host host() {
        Host host;
        host.read_clipboard = [this] { return clipboard; };
        host.write_clipboard = [this](const char* text) { clipboard = text; };
        return host;
    }

    /// Says what both found at `cursor`.
    std::string expect_same_pick(Driver& driver, Vec2 cursor) {
        driver.move(cursor);
        driver.press('C', control);
        EXPECT_EQ(driver.text("copied", "command"), clipboard);
        const std::filesystem::path answer = folder.path() / "answer.json";
        const std::string line =
            "PATH='" PICKRAY_PROGRAM_FOLDER "'; " + clipboard + " --json >'" + answer.string() + "'";
        EXPECT_EQ(std::system(line.c_str()), 0) << line;
        const nlohmann::json hits = nlohmann::json::parse(std::ifstream(answer)).at("hits");
        const std::optional<Hit> hit = driver.document().hover.value().hit;
        EXPECT_EQ(hits.size(), hit ? 1U : 0U) << line;
        if (!hit || hits.empty()) return "";
        const World& world = driver.document().world;
        const std::array<double, 3> position = hits[0].at("position");
        EXPECT_EQ(hits[0].at("object"), world.name(world.item_of(hit->user_data))) << line;
        EXPECT_LT(length(Vec3{position[0], position[1], position[2]} - hit->position), 1e-5) << line;
        return hits[0].at("object");
    }

    std::string expect_same_pick(Driver& driver, Vec3 point) {
        return expect_same_pick(driver, driver.camera().cursor_at(point).value());
    }

    Folder folder;
    std::string clipboard;
};

TEST_F(CopiedCommand, GivesTheSamePickThroughEveryLens) {
    Settings settings{.models = target_settings().models};
    Driver driver(settings, host());
    driver.send({Surface{2000, 1400, 2, 1}});
    driver.press('H');
    driver.drag({{700, 500}, {680, 520}}, MouseButton::right);
    for (const char key : {'F', 'P', '7', '7'}) {
        driver.press(key);
        EXPECT_EQ(expect_same_pick(driver, targets::chair), targets::chair_name) << key;
        EXPECT_EQ(expect_same_pick(driver, targets::wire), "wire") << key;
        EXPECT_EQ(expect_same_pick(driver, Vec3{8, -6, 0}), "") << key;
        EXPECT_EQ(clipboard.find("--ortho") != std::string::npos, key != 'F');
    }
}

TEST_F(CopiedCommand, CarriesUnsavedEditsAndThenTheSavedFile) {
    Settings settings = target_settings();
    settings.save_to = folder.path() / "it's saved.pickray";
    Driver driver(settings, host());
    const Vec2 start = targets::cursor_over(targets::chair);
    driver.click(start);
    driver.drag({start, start + Vec2{0, 300}});
    EXPECT_EQ(expect_same_pick(driver, Vec3{8, -5, 0}), targets::chair_name);
    EXPECT_TRUE(driver.document().world.editor().has_unsaved_edits());
    driver.press('S', control);
    EXPECT_EQ(expect_same_pick(driver, Vec3{8, -5, 0}), targets::chair_name);
    EXPECT_NE(clipboard.find("saved.pickray"), std::string::npos);
}

TEST_F(CopiedCommand, CarriesTheSectionTheMethodAndTheMoment) {
    Settings settings = target_settings();
    settings.models = {folder.write("solids.obj", solids::obj())};
    {
        Driver driver(settings, host());
        driver.press('S');
        EXPECT_EQ(expect_same_pick(driver, Vec3{0.2, 0.1, 0}), "full");
        EXPECT_EQ(expect_same_pick(driver, Vec3{5, 0.1, 0}), "cores");
    }
    {
        Driver driver(target_settings(), host());
        driver.press('C');
        EXPECT_EQ(expect_same_pick(driver, targets::hole), "ring");
    }
    settings.models = {target_settings().models[0].replace_filename("marked.gltf")};
    Driver driver(settings, host());
    EXPECT_EQ(expect_same_pick(driver, Vec3{6.2, 3, 1}), "blink");
    driver.press(' ');
    driver.send({}, 1.5);
    driver.send({KeyPressed{Key::character, ' '}}, 0);
    EXPECT_EQ(expect_same_pick(driver, Vec3{6.2, 3, 1}), "wall");
}

TEST_F(CopiedCommand, KeepsAnEnginesOffCentreLens) {
    const std::filesystem::path camera = folder.write("camera.json", R"({
        "view": [1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, -10, 1],
        "projection": [0.75, 0, 0, 0,  0, 1, 0, 0,  0.1, 0.2, -1.001, -1,  0, 0, -0.1001, 0],
        "viewport": [0, 0, 800, 600], "depth": "zero_to_one"})");
    const int status = run_program({PICKRAY_VIEWER_SCENE, "--camera", camera.string()}, [&](const Settings& settings) {
        Driver driver(settings, host());
        // The picture is 40 pixels to the left of the centred one, and 60 lower.
        EXPECT_EQ(expect_same_pick(driver, Vec2{509, 310}), "ring");
        EXPECT_EQ(expect_same_pick(driver, Vec2{510, 290}), "");
    });
    EXPECT_EQ(status, 0);
}

} // namespace
} // namespace pickray::viewer
