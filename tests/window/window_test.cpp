// Real input from xdotool to the real programs, on a display of the test's own. The Windows programs are in the folder
// PICKRAY_WINDOWS_BIN and run under Wine. Every step waits for what the program logs or shows, never for a time.
#include "viewer/blended.hpp"
#include "viewer/folder.hpp"
#include "viewer/solids.hpp"
#include "viewer/targets.hpp"
#include "window/process.hpp"
#include "window/screen.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <memory>
#include <sstream>
#include <thread>

namespace window {
namespace {

using pickray::Vec2;
using pickray::Vec3;
using targets::cursor_over;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

std::filesystem::path screen_folder() {
    return std::filesystem::temp_directory_path() / ("pickray-screen-" + std::to_string(getpid()));
}

class Display : public testing::Environment {
    void SetUp() override {
        std::filesystem::create_directory(screen_folder());
        server_ = std::make_unique<Process>(Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24",
                                                  "-nolisten", "tcp", "-noreset", "-fbdir", screen_folder()});
        setenv("DISPLAY", (":" + server_->read_line().value()).c_str(), 1);
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
        unsetenv("WAYLAND_DISPLAY");
    }
    void TearDown() override {
        server_.reset();
        std::filesystem::remove_all(screen_folder());
    }

    std::unique_ptr<Process> server_;
};

[[maybe_unused]] const testing::Environment* const display = testing::AddGlobalTestEnvironment(new Display);

Words under_wine(const std::string& program) {
    const char* folder = std::getenv("PICKRAY_WINDOWS_BIN");
    if (!folder || !std::getenv("WINEPREFIX")) {
        throw std::runtime_error("PICKRAY_WINDOWS_BIN or WINEPREFIX is not set; scripts/test --all sets both");
    }
    return {"wine", folder + ("/" + program)};
}

// One call, so that its steps arrive as close together as they can.
std::string xdotool(const std::string& steps) {
    Words command{"xdotool"};
    std::istringstream words(steps);
    for (std::string word; words >> word;) command.push_back(word);
    return Process(command).finish();
}

class Program {
public:
    Program(const Words& command, const std::string& ready) : process_(command) {
        ready_ = next({ready});
        id_ = std::to_string(std::stoul(xdotool("search --sync --onlyvisible --name ^pickray")));
        xdotool("windowfocus " + id_); // There is no window manager to do it.
    }

    /// The next line that holds one of `texts`.
    std::string next(const Words& texts) {
        for (;;) {
            const std::optional<std::string> line = process_.read_line();
            if (!line) throw std::runtime_error("the program ended before it logged " + texts[0]);
            for (const std::string& text : texts) {
                if (line->find(text) != std::string::npos) return *line;
            }
        }
    }

    [[nodiscard]] std::string move(Vec2 to) const {
        return " mousemove --window " + id_ + " " + std::to_string(std::lround(to.x)) + " " +
               std::to_string(std::lround(to.y)) + " ";
    }
    [[nodiscard]] std::string click(Vec2 at) const { return move(at) + "click --delay 0 1 "; }
    [[nodiscard]] const std::string& id() const { return id_; }
    [[nodiscard]] const std::string& ready() const { return ready_; }

private:
    Process process_;
    std::string ready_;
    std::string id_;
};

std::string event(const std::string& name) { return R"("event":")" + name + '"'; }

std::string selection(const Words& names) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "\"" : ",\"") + name + '"';
    return R"({"event":"select","objects":[)" + list + "]}";
}

Words viewer_on(const std::string& front_end) {
    return front_end == "OpenGL" ? Words{PICKRAY_VIEW} : under_wine("pickray-view.exe");
}

class FrontEnd : public testing::TestWithParam<std::string> {
protected:
    static Words command() {
        Words words = viewer_on(GetParam());
        words.insert(words.end(), {PICKRAY_VIEWER_SCENE, "--eye=0,0,10", "--target=0,0,0", "--fov=90", "--size=800x600",
                                   "--log-events"});
        return words;
    }

    /// Sends `steps`, and gives the first event that says who took them.
    std::string outcome(const std::string& steps) {
        if (!steps.empty()) xdotool(steps);
        return viewer.next({event("select"), event("panel"), event("view")});
    }

    Program viewer{command(), event("ready")};
};

TEST_P(FrontEnd, ClicksSelectWhatIsDrawn) {
    EXPECT_EQ(viewer.ready(), R"({"event":"ready","panel":[10,10,270,580],"size":[800,600]})");
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::ring))), selection({"ring"}));
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::hole))), selection({"behind"}));
    EXPECT_EQ(outcome("keydown ctrl" + viewer.click(cursor_over(targets::chair))),
              selection({"behind", targets::chair_name}));
    xdotool("keyup ctrl");
    // The ring's right edge is at x = 550.
    EXPECT_EQ(outcome(viewer.click({549, 250})), selection({"ring"}));
    EXPECT_EQ(outcome(viewer.click({550, 230})), selection({}));
}

TEST_P(FrontEnd, ThePanelAndAnOrbitSelectNothing) {
    const std::string panel = R"({"event":"panel"})";
    xdotool(viewer.move(cursor_over(targets::ring)));
    viewer.next({R"({"event":"hover","objects":["ring"]})"});
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::under_panel))), panel);
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::hole))), selection({"behind"}));

    const Vec2 pivot = cursor_over(targets::chair);
    const std::string orbit = viewer.move(pivot) + "mousedown 1" + viewer.move(pivot + Vec2{-30, 5}) +
                              viewer.move(pivot + Vec2{-60, 20}) + "mouseup 1";
    EXPECT_NE(outcome(orbit).find(event("view")), std::string::npos);
    // Any selection that the orbit had logged would come first.
    EXPECT_EQ(outcome(viewer.click(pivot)), selection({targets::chair_name}));
}

TEST_P(FrontEnd, PicksAreRightAfterAResize) {
    const Vec2 size{1100, 900};
    xdotool("windowsize " + viewer.id() + " 1100 900");
    viewer.next({R"({"event":"resize","size":[1100,900])"});
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::chair, size))), selection({targets::chair_name}));
    EXPECT_EQ(outcome(viewer.click(cursor_over(targets::hole, size))), selection({"behind"}));
    // The ring's right edge is now at x = 775.
    EXPECT_EQ(outcome(viewer.click({774, 380})), selection({"ring"}));
    EXPECT_EQ(outcome(viewer.click({775, 350})), selection({}));
}

TEST_P(FrontEnd, ALassoTakesWhatItHoldsAndNotWhatItGoesAround) {
    xdotool(viewer.move(cursor_over(targets::ring)));
    viewer.next({event("hover")});
    xdotool("key l");
    viewer.next({R"("tool":"lasso")"});
    xdotool(viewer.move(cursor_over({6, 9, 0})) + "mousedown 1");
    for (const Vec3 corner : {Vec3{11, 9, 0}, {11, -8, 0}, {-1, -8, 0}, {-1, -5, 0}, {6, -5, 0}}) {
        xdotool(viewer.move(cursor_over(corner)));
        viewer.next({event("lasso")}); // Windows merges the moves that a busy program has not yet taken.
    }
    EXPECT_EQ(outcome("mouseup 1"), selection({targets::chair_name, "wire"}));
}

INSTANTIATE_TEST_SUITE_P(Both, FrontEnd, testing::Values("OpenGL", "Direct3D11"),
                         [](const auto& front_end) { return front_end.param; });

// In the corner the cursor hovers over nothing, and tells where the window is.
Vec2 corner_of(const Program& viewer) {
    std::istringstream place(xdotool(viewer.move({0, 0}) + "getmouselocation"));
    Vec2 corner;
    place.ignore(64, ':') >> corner.x;
    place.ignore(64, ':') >> corner.y;
    return corner;
}

// Nothing says when the X server has shown a frame.
bool soon(const std::function<bool()>& holds) {
    for (int tries = 0; tries < 600 && !holds(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return holds();
}

/// On the inspector's field for the position's y: the first that has the green stripe of that axis.
std::optional<Vec2> find_position_y(Vec2 corner) {
    for (int y = 350; y < 480; y += 2) {
        for (int x = 130; x < 160; ++x) {
            const Vec3 color = screen_color(screen_folder(), corner + Vec2{x, y});
            if (length(color - Vec3{128, 199, 56}) < 20) return Vec2{x + 25, y + 6};
        }
    }
    return std::nullopt;
}

/// The ring of targets.obj is selected, in a program that can save.
class Editing : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        Words words = viewer_on(GetParam());
        words.insert(words.end(), {PICKRAY_VIEWER_SCENE, "--eye=0,0,10", "--target=0,0,0", "--fov=90", "--size=800x600",
                                   "--log-events", "--save-to", scene});
        viewer.emplace(words, event("ready"));
        ASSERT_EQ(selected_at(targets::ring), selection({"ring"}));
    }

    /// Sends `steps`, and gives the next event of that name.
    Json after(const std::string& steps, const std::string& name) {
        if (!steps.empty()) xdotool(steps);
        return Json::parse(viewer->next({event(name)}));
    }

    std::string selected_at(Vec3 place) {
        xdotool(viewer->click(cursor_over(place)));
        return viewer->next({event("select")});
    }

    static Vec2 handle(const Json& gizmo, const char* axis) {
        const std::array<double, 2> place = gizmo.at("handles").at(axis);
        return {place[0], place[1]};
    }

    /// Leaves the button down.
    std::string pull(Vec2 from, Vec2 by) const { return viewer->move(from) + "mousedown 1" + viewer->move(from + by); }

    Json saved_ring() const { return Json::parse(std::ifstream(scene)).at("models").at(0).at("nodes").at(0); }

    pickray::viewer::Folder folder;
    std::filesystem::path scene = folder.path() / "scene.pickray";
    std::optional<Program> viewer;
};

TEST_P(Editing, HandlesMoveAndScaleAndTheSavedSceneOpensAsItWas) {
    // A unit is 30 pixels, and the ring's middle is at x = 460.
    const Json moved = after(pull(handle(after("", "gizmo"), "x"), {60, 0}) + "mouseup 1", "move");
    EXPECT_NEAR(moved.at("offset").at(0), 2, 0.01);
    EXPECT_EQ(moved.at("offset").at(1), 0);
    Json gizmo = after("key t", "gizmo");
    while (gizmo.at("mode") != "scale") gizmo = after("", "gizmo");
    const Vec2 y = handle(gizmo, "y");
    EXPECT_EQ(after(pull(y, {0, y.y - 300}) + "mouseup 1", "edit").at("action"), "scale");
    after("key ctrl+z", "undo");
    after("key ctrl+y", "redo");
    EXPECT_TRUE(after("key ctrl+s", "saved").at("file").get<std::string>().ends_with("scene.pickray"));
    EXPECT_NEAR(saved_ring().at("scale").at(1), 2, 0.05);

    // Wine's window outlasts its program for a moment, so the same one opens the file.
    after("key Delete", "edit");
    xdotool("key ctrl+o");
    xdotool("type " + scene.string());
    EXPECT_EQ(after("key Return", "unsaved").at("before"), "open");
    after("key d", "ready");
    EXPECT_EQ(selected_at({6.5, 5.5, 0}), selection({"ring"}));
    EXPECT_EQ(selected_at({0.5, 2.25, 0}), selection({}));
}

TEST_P(Editing, EscapeCancelsADragAndTheInspectorTakesANumber) {
    const Vec2 x = handle(after("", "gizmo"), "x");
    EXPECT_NEAR(handle(after(pull(x, {90, 0}), "gizmo"), "x").x, x.x + 90, 6);
    EXPECT_EQ(handle(after("key Escape", "gizmo"), "x"), x);
    xdotool("mouseup 1");

    const Vec2 corner = corner_of(*viewer);
    std::optional<Vec2> position_y;
    ASSERT_TRUE(soon([&] {
        position_y = find_position_y(corner);
        return position_y.has_value();
    }));
    after(viewer->click(*position_y), "panel");
    xdotool("type 4.5");
    EXPECT_EQ(after("key Return", "edit").at("action"), "transform");
    after("key ctrl+s", "saved");
    EXPECT_EQ(saved_ring().at("translation"), (Json{0, 4.5, 0}));
}

INSTANTIATE_TEST_SUITE_P(Both, Editing, testing::Values("OpenGL", "Direct3D11"),
                         [](const auto& front_end) { return front_end.param; });

using Picture = testing::TestWithParam<std::string>;

/// Empty if every stack of blended.gltf has its colour in the window whose corner is at `corner` of the screen.
std::string wrong_stacks(Vec2 corner) {
    const auto color_at = [&](Vec2 place) { return screen_color(screen_folder(), corner + blended::pixel_at(place)); };
    std::ostringstream faults;
    for (const blended::Stack& stack : blended::stacks) {
        Vec3 expected;
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3 swatch = color_at(blended::swatches[i]);
            if (swatch[i] < 150 || swatch[(i + 1) % 3] > 50) return "the opaque colours are not drawn";
            expected = expected + swatch * stack.shares[i];
        }
        const Vec3 got = color_at(stack.place);
        if (length(got - expected) > 4) faults << stack.object << ": " << got.x << " " << got.y << " " << got.z << "\n";
    }
    return faults.str();
}

Words picture_command(const std::string& front_end, const std::filesystem::path& model) {
    Words command = viewer_on(front_end);
    command.insert(command.end(), blended::camera.begin(), blended::camera.end());
    command.insert(command.end(), {model, "--log-events"});
    return command;
}

std::filesystem::path blended_file() {
    return std::filesystem::path(PICKRAY_VIEWER_SCENE).replace_filename("blended.gltf");
}

/// Whether a pixel of the screen has the blue of the panel's chosen buttons.
bool is_chosen(Vec2 pixel) { return length(screen_color(screen_folder(), pixel) - Vec3{52, 106, 184}) < 8; }

TEST_P(Picture, BlendedLayersCoverOneAnotherFromFarToNear) {
    const Program viewer(picture_command(GetParam(), blended_file()), event("ready"));
    const Vec2 corner = corner_of(viewer);
    EXPECT_TRUE(soon([&] { return wrong_stacks(corner).empty(); })) << wrong_stacks(corner);
}

TEST_P(Picture, AnOutlineKeepsTheColoursAndCapsShowWhatIsPicked) {
    const pickray::viewer::Folder folder;
    Program viewer(picture_command(GetParam(), folder.write("solids.obj", solids::obj())), event("ready"));
    const Vec2 corner = corner_of(viewer);
    const auto color_at = [&](Vec2 pixel) { return screen_color(screen_folder(), corner + pixel); };
    const auto shows = [&](Vec2 pixel, std::size_t channel) {
        return soon([&] {
            const Vec3 color = color_at(pixel);
            return color[channel] > 1.5 * std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
        });
    };
    ASSERT_TRUE(shows(solids::in_full, 0));
    const Vec3 plain = color_at(solids::in_full);
    xdotool(viewer.click(solids::in_full) + viewer.move({0, 0})); // The screen holds the cursor's picture too.
    EXPECT_EQ(viewer.next({event("select")}), selection({"full"}));
    EXPECT_TRUE(soon([&] { return length(color_at(solids::beside_full) - Vec3{255, 158, 31}) < 8; }));
    EXPECT_EQ(color_at(solids::in_full), plain);

    xdotool("key s");
    viewer.next({event("section")});
    EXPECT_TRUE(shows(solids::in_cavity, 1));
    EXPECT_TRUE(shows(solids::in_wall, 2));
    EXPECT_TRUE(shows(solids::in_full, 0)) << "the cap hides the core";
}

TEST_P(Picture, ThePanelStaysWhenANameBringsNewCharacters) {
    const pickray::viewer::Folder folder;
    folder.write("named.mtl", "newmtl 가\nKd 1 0 0\nnewmtl 나\nKd 0 1 0\n");
    const std::string obj = "mtllib named.mtl\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 -4 0\n"
                            "o upper\nusemtl 가\nf 1 2 3\no lower\nusemtl 나\nf 1 4 2\n";
    Program viewer(picture_command(GetParam(), folder.write("named.obj", obj)), event("ready"));
    const Vec2 corner = corner_of(viewer);
    xdotool(viewer.move(blended::pixel_at({1, 1})));
    viewer.next({R"(["upper"])"});
    xdotool(viewer.move(blended::pixel_at({1, -1})));
    viewer.next({R"(["lower"])"});
    xdotool("key 2");
    EXPECT_TRUE(soon([&] { return is_chosen(corner + Vec2{88, 104}); })) << "the button Faces";
}

INSTANTIATE_TEST_SUITE_P(Both, Picture, testing::Values("OpenGL", "Direct3D11"),
                         [](const auto& front_end) { return front_end.param; });

TEST(Direct3D11, ALostDeviceIsReplacedAndDrawsTheSame) {
    Words command = picture_command("Direct3D11", blended_file());
    command.insert(command.begin(), {"env", "PICKRAY_TEST_LOST_DEVICES=2"});
    Program viewer(command, event("ready"));
    viewer.next({event("device")});
    viewer.next({event("device")});
    const Vec2 corner = corner_of(viewer);
    EXPECT_TRUE(soon([&] { return wrong_stacks(corner).empty(); })) << wrong_stacks(corner);
    EXPECT_TRUE(is_chosen(corner + Vec2{48, 71})) << "the button Pointer, above its label";
}

TEST(MinimalExample, SelectsTheNearestCubeUnlessThePanelTakesTheClick) {
    Program example(under_wine("d3d11_minimal.exe"), "Click a cube");
    const auto outcome = [&](Vec2 cursor) {
        xdotool(example.click(cursor));
        return example.next({"Selected", "panel"});
    };
    // The camera looks at the middle of the green cube. The blue one, which is listed first, stands behind its top.
    EXPECT_EQ(outcome({450, 235}), "Selected: green");
    EXPECT_EQ(outcome({100, 45}), "The panel took the click");
    EXPECT_EQ(outcome({450, 170}), "Selected: blue");
    EXPECT_EQ(outcome({900, 550}), "Selected: nothing");

    xdotool("key alt+Return");
    EXPECT_EQ(outcome({450, 235}), "Selected: green");
    EXPECT_NE(xdotool("getwindowgeometry " + example.id()).find("960x600"), std::string::npos);
}

TEST(Direct3D11, DrawsTheIdsThatArePicked) {
    Process test(under_wine("d3d11_ids_test.exe"));
    const std::string report = test.finish();
    std::cout << report;
    EXPECT_NE(report.find("[  PASSED  ] 8 tests"), std::string::npos);
}

} // namespace
} // namespace window
