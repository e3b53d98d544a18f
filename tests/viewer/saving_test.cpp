// Saving, opening again, and the question before edits are lost.
#include "common/console.hpp"
#include "ui/theme.hpp"
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace pickray::viewer {
namespace {

namespace fs = std::filesystem;

class Saving : public testing::Test {
protected:
    Settings settings_saving_to(std::optional<fs::path> file) const {
        Settings settings = target_settings();
        settings.models = {model};
        settings.save_to = std::move(file);
        return settings;
    }

    /// By (2, 0, 0).
    static void move_ring(Driver& driver) {
        const Vec2 start = targets::cursor_over(targets::ring);
        driver.click(start);
        driver.drag({start + Vec2{-40, 0}, start + Vec2{20, 0}});
    }

    double saved_left_of_ring() const { return load({.models = {scene}})->world.tree().bounds(1, Fit::tight).lower.x; }

    Folder folder;
    fs::path model = folder.copy(app::path_from_utf8(PICKRAY_VIEWER_SCENE));
    fs::path scene = folder.path() / "scene.pickray";
};

TEST_F(Saving, KeepsTheEditsAndTheViewAlsoInAnotherFolder) {
    Camera camera = [&] {
        Driver driver(settings_saving_to(scene));
        move_ring(driver);
        driver.click(targets::cursor_over(targets::chair));
        driver.press(Key::erase);
        driver.drag({{700, 500}, {670, 520}}, MouseButton::right);
        EXPECT_EQ(driver.viewer().title(), "pickray - targets.obj *");
        driver.press('S', control);
        EXPECT_EQ(driver.text("saved", "file"), app::to_utf8(scene));
        EXPECT_EQ(driver.count("section"), 0U);
        EXPECT_EQ(driver.viewer().title(), "pickray - scene.pickray");
        return driver.camera();
    }();

    const Folder elsewhere;
    elsewhere.copy(model);
    fs::remove(model);
    Driver driver(Settings{.models = {elsewhere.copy(scene)}, .camera = {.size = {800, 600}}});
    EXPECT_FALSE(driver.viewer().session().notice);
    EXPECT_NEAR(driver.bounds("ring").lower.x, 1, 1e-6);
    EXPECT_EQ(driver.document().world.object_count(), 5U);
    const Vec3 on_ring{6.5, 0, 0};
    EXPECT_LT(length(driver.camera().cursor_at(on_ring).value() - camera.cursor_at(on_ring).value()), 1e-6);
    driver.click(camera.cursor_at(on_ring).value());
    EXPECT_EQ(driver.names("select"), Names{"ring"});
}

TEST_F(Saving, AsksForANameOnceAndBeforeItReplacesAnotherFile) {
    Driver driver(settings_saving_to({}));
    move_ring(driver);
    driver.press('S', control);
    EXPECT_EQ(driver.count("saved"), 0U);
    driver.type("scene");
    driver.press(Key::enter);
    EXPECT_NEAR(saved_left_of_ring(), 1, 1e-6);
    driver.press('Z', control);
    driver.press('S', control);
    EXPECT_EQ(saved_left_of_ring(), -1);

    const fs::path taken = folder.write("taken.pickray", "mine");
    driver.press('S', {.control = true, .shift = true});
    driver.type("taken");
    driver.press(Key::enter);
    EXPECT_EQ(fs::file_size(taken), 4U);
    driver.click_widget("contents", {"replace", "###Replace it"}, 0.25);
    EXPECT_EQ(driver.text("saved", "file"), app::to_utf8(taken));
}

/// With no frame between the keys, as from a quick typist on a slow machine. A new line is Enter.
std::vector<Input> keys_for(std::vector<Input> inputs, std::string_view ascii) {
    for (const char c : ascii) {
        if (c >= 'a' && c <= 'z') inputs.emplace_back(KeyPressed{Key::character, static_cast<char>(c - 'a' + 'A')});
        inputs.push_back(c == '\n' ? Input(KeyPressed{Key::enter}) : TextTyped{static_cast<char32_t>(c)});
    }
    return inputs;
}

constexpr KeyPressed save_as_key{Key::character, 'S', {.control = true, .shift = true}};

TEST_F(Saving, TheFieldKeepsTheKeysAfterAFolderAndAfterARefusal) {
    fs::create_directory(folder.path() / "builds");
    Driver driver(settings_saving_to({}));
    move_ring(driver);
    driver.send(keys_for({save_as_key}, "builds\nabsent/bike\nbike\n"));
    EXPECT_EQ(driver.count("error"), 1U);
    EXPECT_TRUE(fs::exists(folder.path() / "builds" / "bike.pickray"));
    EXPECT_EQ(driver.count("tool") + driver.count("edit"), 0U) << "no letter was taken for a shortcut";
}

TEST_F(Saving, OffersTheModelsNameAndGivesEveryNameAnExtensionThatOpenLists) {
    Driver driver(settings_saving_to({}));
    driver.send({save_as_key, KeyPressed{Key::enter}});
    EXPECT_TRUE(fs::exists(folder.path() / "targets.pickray"));
    for (const auto& [typed, name] : {std::pair{"take.2\n", "take.2.pickray"}, {"a.json\n", "a.json"}}) {
        driver.send(keys_for({save_as_key}, typed));
        EXPECT_EQ(driver.text("saved", "file"), app::to_utf8(folder.path() / name));
    }
}

TEST_F(Saving, StartsInTheFolderOfWhatWasOpenedLast) {
    const Folder elsewhere;
    Driver driver(settings_saving_to({}));
    driver.send({save_as_key, KeyPressed{Key::escape}, FilesDropped{{elsewhere.copy(model)}}});
    driver.finish_loading();
    driver.send({save_as_key, KeyPressed{Key::enter}});
    EXPECT_TRUE(fs::exists(elsewhere.path() / "targets.pickray"));
}

TEST_F(Saving, OnlyRReplacesAFileAndOtherKeysWait) {
    const fs::path taken = folder.write("taken.pickray", "mine");
    Driver driver(settings_saving_to({}));
    move_ring(driver);
    driver.send(keys_for({save_as_key}, "taken\n\n"));
    driver.send({KeyPressed{Key::erase}, KeyPressed{Key::escape}});
    EXPECT_EQ(fs::file_size(taken), 4U);
    EXPECT_EQ(driver.selected(), Names{"ring"});
    driver.send(keys_for({}, "taken\nr"));
    EXPECT_EQ(driver.text("saved", "file"), app::to_utf8(taken));
}

TEST_F(Saving, AfterSaveAsControlSWritesTheFileInTheTitle) {
    const fs::path first = folder.path() / "first.pickray";
    Driver driver(settings_saving_to(first));
    driver.send(keys_for({save_as_key}, "scene\n"));
    move_ring(driver);
    driver.press('S', control);
    EXPECT_NEAR(saved_left_of_ring(), 1, 1e-6);
    EXPECT_FALSE(fs::exists(first));
}

TEST_F(Saving, OneEscapeLeavesThePageAndThePagesKeysWorkFromItsField) {
    Driver driver(settings_saving_to({}));
    const Session& session = driver.viewer().session();
    move_ring(driver);
    driver.send({CloseRequested{}, KeyPressed{Key::enter}, KeyPressed{Key::escape}});
    EXPECT_EQ(session.options.page, Page::objects);
    EXPECT_FALSE(session.leaving);
    EXPECT_EQ(driver.selected(), Names{"ring"});
    driver.press('O', control);
    driver.send(keys_for({KeyPressed{Key::character, 'O', {.control = true, .shift = true}}}, "targets.obj\n"));
    driver.finish_loading();
    EXPECT_EQ(driver.text("edit", "action"), "add");
}

TEST_F(Saving, ARefusalThatALowPanelHasScrolledAwayIsShownOverTheScene) {
    for (const int height : {240, 600}) {
        Driver driver(settings_saving_to({}));
        driver.send({Surface{800, height}});
        driver.send(keys_for({save_as_key}, "absent/scene\n"));
        const ImDrawList& overlay = *ImGui::GetBackgroundDrawList();
        EXPECT_EQ(std::ranges::count(overlay.VtxBuffer, colors::error, &ImDrawVert::col) > 0, height == 240);
    }
}

TEST_F(Saving, ClosingAsksOnlyIfThereAreUnsavedEdits) {
    Driver driver(settings_saving_to(scene));
    move_ring(driver);
    driver.send({CloseRequested{}});
    driver.send({}, 1000);
    EXPECT_EQ(driver.text("unsaved", "before"), "close");
    driver.press(Key::escape);
    EXPECT_FALSE(driver.viewer().closed());
    EXPECT_FALSE(driver.viewer().session().is_asking());
    driver.press('Z', control);
    driver.send({CloseRequested{}});
    EXPECT_TRUE(driver.viewer().closed());
    EXPECT_FALSE(fs::exists(scene));
}

TEST_F(Saving, TheAnswerDiscardsOrSaves) {
    for (const bool saves : {false, true}) {
        Driver driver(settings_saving_to(scene));
        move_ring(driver);
        driver.send({CloseRequested{}});
        driver.click_widget("panel", {"answer", saves ? "###Save" : "###Discard"}, saves ? 0.2 : 0.5);
        EXPECT_TRUE(driver.viewer().closed());
        EXPECT_EQ(fs::exists(scene), saves);
    }
    EXPECT_NEAR(saved_left_of_ring(), 1, 1e-6);
}

TEST_F(Saving, OpeningAsksToo) {
    const fs::path other = folder.write("other.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Driver driver(settings_saving_to({}));
    move_ring(driver);
    driver.send({FilesDropped{{other}}});
    driver.finish_loading();
    EXPECT_EQ(driver.text("unsaved", "before"), "open");
    EXPECT_EQ(driver.count("ready"), 1U);
    driver.press(Key::enter);
    driver.type("scene");
    driver.press(Key::enter);
    driver.finish_loading();
    EXPECT_EQ(driver.viewer().title(), "pickray - other.obj");
    EXPECT_NEAR(saved_left_of_ring(), 1, 1e-6);
}

TEST_F(Saving, AFailedSaveIsShownAndLosesNothing) {
    for (const fs::path& file : {folder.path() / "no folder" / "scene.pickray", model}) {
        const std::uintmax_t size = fs::file_size(model);
        Driver driver(settings_saving_to(file));
        move_ring(driver);
        driver.send({CloseRequested{}, KeyPressed{Key::enter}});
        EXPECT_NE(driver.text("error", "message").find(app::to_utf8(file.filename())), std::string::npos);
        EXPECT_FALSE(driver.viewer().closed());
        EXPECT_TRUE(driver.document().world.editor().has_unsaved_edits());
        EXPECT_EQ(fs::file_size(model), size);
    }
}

TEST_F(Saving, AProgramThatOnlyReadsEventsCanStillCloseTheWindow) {
    for (const bool somebody_is_there : {false, true}) {
        Driver driver(settings_saving_to({}));
        move_ring(driver);
        driver.send({CloseRequested{}});
        if (somebody_is_there) driver.move({500, 500});
        driver.send({}, 10);
        EXPECT_NE(driver.viewer().closed(), somebody_is_there);
    }
}

TEST_F(Saving, AMissingModelIsNamedAndItsEditsOutlastASave) {
    folder.write("scene.pickray", R"({"version": 1, "models": [{"demo": true},
        {"path": "targets.obj", "nodes": [{"name": "ring", "translation": [2, 0, 0]}]}]})");
    fs::rename(model, folder.path() / "away");
    {
        Driver driver(Settings{.models = {scene}});
        EXPECT_NE(driver.viewer().session().notice.value().text.find("targets.obj"), std::string::npos);
        driver.press('A', control);
        driver.press(Key::erase);
        driver.press('S', control);
        EXPECT_EQ(driver.count("saved"), 1U);
    }
    fs::rename(folder.path() / "away", model);
    const Driver driver(Settings{.models = {scene}});
    EXPECT_EQ(driver.document().world.object_count(), 6U);
    EXPECT_EQ(driver.document().world.scene().bounds(Fit::tight).lower.x, -13);
    const app::ItemTree& tree = driver.document().world.tree();
    EXPECT_EQ(tree.bounds(tree[tree.sources()[1].root].children.at(0), Fit::tight).lower.x, 1);
}

TEST_F(Saving, ANewerVersionIsRefusedByName) {
    Driver driver;
    driver.send({FilesDropped{{folder.write("scene.pickray", R"({"version": 99, "models": []})")}}});
    driver.finish_loading();
    EXPECT_NE(driver.text("error", "message").find("version 99"), std::string::npos);
    EXPECT_EQ(driver.viewer().title(), "pickray - targets.obj");
}

} // namespace
} // namespace pickray::viewer
