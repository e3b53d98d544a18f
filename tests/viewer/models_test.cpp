// Opening, listing, posing and drawing models.
#include "common/console.hpp"
#include "ui/widgets.hpp"
#include "viewer/driver.hpp"
#include "viewer/folder.hpp"

#include <gtest/gtest.h>
#include <imgui_internal.h>

#include <algorithm>
#include <set>

namespace pickray::viewer {
namespace {

namespace fs = std::filesystem;

const std::string triangle = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf -3 -2 -1\n";

Vec2 search_field() { return Vec2::from(child_window("contents").Pos) + Vec2{40, 8}; }

TEST(Opening, IsReadyOnceAndThenRestsUntilInputComes) {
    Driver driver(Settings{});
    EXPECT_EQ(driver.count("ready"), 1U);
    EXPECT_EQ(driver.viewer().title(), "pickray - demo scene");
    EXPECT_FALSE(driver.send({}));
    EXPECT_FALSE(driver.viewer().patience(0));
    EXPECT_TRUE(driver.send({Exposed{}}));
}

TEST(Opening, ADroppedFileTakesThePlaceOfTheModels) {
    const Folder folder;
    Driver driver;
    driver.click(targets::cursor_over(targets::chair));
    driver.send({FilesDropped{{folder.write("new.obj", "o dropped\n" + triangle)}}});
    driver.finish_loading();
    EXPECT_EQ(driver.count("ready"), 2U);
    EXPECT_EQ(driver.selected(), Names{});
    driver.click({400, 300});
    EXPECT_EQ(driver.names("select"), Names{"dropped"});
}

TEST(Opening, TheLastOfSeveralDropsWins) {
    const Folder folder;
    Driver driver;
    driver.send({FilesDropped{{folder.write("a.obj", triangle)}},
                 FilesDropped{{folder.write("b.obj", triangle), folder.write("c.obj", triangle)}}});
    driver.finish_loading();
    EXPECT_EQ(driver.viewer().title(), "pickray - b.obj and 1 more");
}

TEST(Opening, ABadFileIsShownAndChangesNothing) {
    const Folder folder;
    Driver driver;
    driver.click(targets::cursor_over(targets::chair));
    driver.send({FilesDropped{{folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n")}}});
    driver.finish_loading();
    ASSERT_TRUE(driver.viewer().session().notice);
    EXPECT_NE(driver.viewer().session().notice->text.find("bad.obj"), std::string::npos);
    EXPECT_EQ(driver.count("error"), 1U);
    EXPECT_EQ(driver.count("ready"), 1U);
    EXPECT_EQ(driver.selected(), Names{targets::chair_name});
}

TEST(Opening, AfterAMissingFirstFileAPathCanBeTyped) {
    const Folder folder;
    const fs::path model = folder.write("blame.obj", triangle);
    Driver driver(Settings{.models = {model.parent_path() / "missing.obj"}});
    EXPECT_EQ(driver.count("error"), 1U);
    EXPECT_EQ(driver.count("ready"), 1U);
    for (const char key : {'F', 'S', ' ', 'C', 'P'}) driver.press(key);
    driver.click({600, 300});
    EXPECT_EQ(driver.names("select"), Names{});

    driver.press('O', control);
    driver.type("blame.objxx");
    driver.send({KeyPressed{Key::backspace}, KeyPressed{Key::backspace}, KeyPressed{Key::enter}});
    driver.finish_loading();
    EXPECT_EQ(driver.viewer().title(), "pickray - blame.obj");
    EXPECT_EQ(driver.count("tool"), 0U) << "letters typed into a field are no shortcuts";
    EXPECT_FALSE(driver.viewer().session().notice);
}

TEST(Opening, ListsOnlyModelsScenesAndFolders) {
    const Folder folder;
    Driver driver(Settings{.models = {folder.write("a.obj", triangle)}});
    const auto vertices_listed = [&] {
        driver.click({40, 20});
        driver.send({FilesDropped{{folder.write("a.obj", triangle)}}});
        driver.finish_loading();
        driver.press('O', control);
        return child_window("files").DrawList->VtxBuffer.Size;
    };
    int last = vertices_listed();
    for (const std::string name : {"b.txt", "c.png", "d.mtl", "obj"}) folder.write(name, "");
    EXPECT_EQ(vertices_listed(), last);
    for (const std::string name : {"e.GLB", "f.pickray"}) {
        folder.write(name, "");
        EXPECT_GT(vertices_listed(), last) << name;
        last = vertices_listed();
    }
}

TEST(CommandLine, AWrongOneOpensNoWindow) {
    int runs = 0;
    const auto run = [&](const Settings&) { ++runs; };
    EXPECT_EQ(run_program({"--camera", "missing.json"}, run), 1);
    EXPECT_EQ(run_program({"--camera", "missing.json", "--fov=30"}, run), 2);
    EXPECT_EQ(run_program({"--save-to="}, run), 2);
    EXPECT_EQ(run_program({"--eye=1,2,3", "--target=1,2,3"}, run), 2);
    EXPECT_EQ(run_program(std::vector<std::string>(max_clip_planes, "--clip=1,0,0,0"), run), 2);
    EXPECT_EQ(runs, 0);
    EXPECT_EQ(run_program({"--log-events", "--size", "640x480", "--clip=1,0,0,0"}, run), 0);
    EXPECT_EQ(runs, 1);
}

TEST(List, RowsSelectWithoutASelectEventAndSearchNarrowsThem) {
    Driver driver;
    driver.send({Surface{800, 720}});
    driver.click(row_cursor(2));
    driver.click(row_cursor(4), shift);
    driver.click(row_cursor(3), control);
    EXPECT_EQ(driver.selected(), (Names{"behind", targets::chair_name}));
    driver.click(search_field());
    driver.type("PAN");
    driver.click(row_cursor(0));
    EXPECT_EQ(driver.selected(), Names{"under panel"});
    EXPECT_EQ(driver.count("select"), 0U);
}

TEST(List, DrawsOnlyTheRowsInViewAndInstancesShareADrawCall) {
    constexpr std::size_t count = 100'000;
    std::string nodes;
    for (std::size_t i = 0; i < count; ++i) {
        nodes += R"({"mesh":0,"translation":[)" + std::to_string(i % 400) + "," + std::to_string(i / 400) + ",0]},";
    }
    nodes.pop_back();
    const Folder folder;
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    Driver driver(Settings{.models = {folder.write("many.gltf", R"({"asset":{"version":"2.0"},
        "buffers":[{"uri":"corners.bin","byteLength":36}],"bufferViews":[{"buffer":0,"byteLength":36}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"nodes":[)" +
                                                                    nodes + "]}")}});
    ASSERT_EQ(driver.document().world.object_count(), count);
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 10'000);
    driver.press('A', control);
    EXPECT_EQ(driver.viewer().frame().batches.size(), 1U);
    EXPECT_EQ(driver.viewer().frame().selected.marks.at(0).count, count);
}

TEST(Names, AreDrawnAsTypedAndEachCharacterIsLookedForInTheSystemsFonts) {
    const auto vertices_for = [](const std::string& name, std::set<char32_t>& wanted) {
        const Folder folder;
        Host host;
        host.find_font = [&](char32_t character) -> const FontFile* {
            wanted.insert(character);
            return nullptr;
        };
        const Driver driver(Settings{.models = {folder.write("m.obj", "o " + name + "\n" + triangle)}}, host);
        EXPECT_EQ(driver.document().world.name(1), name);
        return child_window("rows").DrawList->VtxBuffer.Size;
    };
    std::set<char32_t> wanted;
    EXPECT_EQ(vertices_for("a%s%n##b", wanted), vertices_for("abcdefgh", wanted));
    vertices_for("의자", wanted);
    EXPECT_EQ(wanted, (std::set{U'a', U'의', U'자'}));
}

TEST(Numbers, KeepTheirMillimetresAndTheirSmallDigits) {
    EXPECT_EQ(format_vector({5400000.125, -0.0001, 2}), "5400000.125  0.000  2.000");
    EXPECT_EQ(format_number(0.00012345), "0.00012345");
    EXPECT_EQ(format_count(1234567, "object"), "1,234,567 objects");
}

// Hovers over a grid, and compares with a scene that was put together afresh at `moment`.
std::vector<double> expect_hover_as_at(Driver& driver, const io::Moment& moment) {
    Scene fresh;
    *io::demo_model().add_to(fresh, {.moment = moment});
    const World& world = driver.document().world;
    const ItemId robot = item_named(world, "robot");
    const Vec2 middle = driver.camera().cursor_at(driver.bounds("robot").center()).value();
    std::vector<double> distances;
    for (int i = 0; i < 400; ++i) {
        const Vec2 cursor = Vec2{std::floor(middle.x), std::floor(middle.y)} + Vec2{i % 20 - 10, i / 20 - 10} * 8;
        driver.send({MouseMoved{cursor}}, 0);
        const std::optional<Probe>& hover = driver.document().hover;
        if (!hover || (hover->hit && hover->hit->kind != HitKind::surface)) continue;
        const std::optional<Hit> expected = fresh.pick(driver.camera(), cursor + Vec2{0.5, 0.5});
        EXPECT_EQ(hover->hit.has_value(), expected.has_value());
        if (!hover->hit || !expected) continue;
        EXPECT_EQ(hover->hit->position, expected->position);
        if (world.item_of(expected->user_data) == robot) distances.push_back(expected->position.y);
    }
    return distances;
}

TEST(Animation, WaitsToBeAskedAndHoverStaysExactAsItPlays) {
    Driver driver(Settings{});
    driver.press('H');
    EXPECT_FALSE(driver.send({}, 0.3));
    const std::vector<double> at_rest = expect_hover_as_at(driver, {});
    EXPECT_GT(at_rest.size(), 20U);

    driver.press(' ');
    EXPECT_TRUE(driver.send({}, 0.375));
    EXPECT_TRUE(driver.viewer().patience(0));
    EXPECT_NEAR(driver.document().playback.time(), 0.375, 1e-9);
    driver.press(' ');
    EXPECT_NE(expect_hover_as_at(driver, {0, driver.document().playback.time()}), at_rest);
    EXPECT_FALSE(driver.send({}));
}

TEST(Animation, StartsAtTheMomentGivenAndIsScrubbedInThePanel) {
    Driver driver(Settings{.scene = {.animation = "wave", .time = 0.25}});
    const Playback& playback = driver.document().playback;
    EXPECT_EQ(playback.time(), 0.25);
    // The slider is the first thing below the tools at the panel's right edge.
    for (double y = 190; y < 260 && playback.time() == 0.25; y += 6) driver.drag({{200, y}, {700, y}});
    EXPECT_EQ(playback.time(), playback.clips()[0].end);
    EXPECT_EQ(driver.document().world.stage().models[0].moment.time, playback.time());
}

TEST(Drawing, FarOffModelsReachTheGpuInSmallNumbers) {
    const Folder folder;
    const Driver driver(Settings{
        .models = {folder.write("site.obj", "v 5400000.1 7 0\nv 5400000.3 7 0\nv 5400000.2 7.2 0\nf 1 2 3\n")}});
    const Frame& frame = driver.viewer().frame();
    for (const Vertex& vertex : frame.batches.at(0).geometry->vertices) {
        for (const Float4& row : frame.instances.at(0).to_view) {
            const auto [x, y, z] = vertex.position;
            EXPECT_LT(std::abs(row[0] * x) + std::abs(row[1] * y) + std::abs(row[2] * z) + std::abs(row[3]), 100);
        }
    }
}

TEST(Drawing, MissingNormalsAreFlatAtACreaseAndSmoothElsewhere) {
    for (const float rise : {0.1F, 5.0F}) {
        io::Part fold{.positions = {{0, 0, 0}, {0, 1, 0}, {-1, 0, rise}, {1, 0, rise}}, .indices = {0, 1, 2, 1, 0, 3}};
        const std::shared_ptr<const Geometry> geometry = make_geometry(fold);
        const float sideways = geometry->vertices[geometry->indices[0]].normal[0];
        EXPECT_NEAR(sideways, rise < 1 ? 0 : 5 / std::sqrt(26.0), 1e-6);
    }
}

} // namespace
} // namespace pickray::viewer
