#include "common/values.hpp"
#include "common/workshop.hpp"

#include <array>
#include <limits>

namespace pickray::app::test {
namespace {

namespace fs = std::filesystem;

bool has(const std::string& text, const std::string& piece) { return text.find(piece) != std::string::npos; }

class SceneFile : public Workshop {
protected:
    void SetUp() override {
        Workshop::SetUp();
        fs::copy(PICKRAY_SAVED, folder, fs::copy_options::recursive);
    }

    [[nodiscard]] std::string saved_path(const fs::path& name) const {
        return nlohmann::json::parse(read(name))["models"][0]["path"];
    }
};

// The files of version_1 stand for what users have saved, and are never edited.
TEST_F(SceneFile, OneOfVersion1MeansWhatItDid) {
    Editor editor = open("example.pickray");
    EXPECT_TRUE(editor.warnings().empty());
    EXPECT_TRUE(is_near(corners_of(editor, "cup"), {{10, -7, 0}, {12, -7, 0}, {12, -5, 0}}));
    EXPECT_TRUE(is_near(corners_of(editor, "bolts [2]"), {{4, -5, 0}, {3, -5, 0}, {4, -6, 0}}));
    EXPECT_TRUE(is_near(corners_of(editor, "body"), {{0, 13, 0}, {1, 13, 0}, {0, 15, 0}}));
    EXPECT_TRUE(is_near(corners_of(editor, editor.tree()[find(editor, "figure (copy)")].children[0]),
                        {{-10, 13, 0}, {-8, 13, 0}, {-10, 15, 0}}));
    EXPECT_EQ(editor.tree().subtree(find(editor, "cup")).size(), 1U);
    EXPECT_EQ(picked_at(editor, 13.1, -9.9), "node 2");
    EXPECT_EQ(picked_at(editor, 15.1, -9.9), "");
    EXPECT_EQ(picked_at(editor, 10.1, -9.9), ""); // The second model's locked window is in front of the table.
    EXPECT_EQ(editor.camera()->ortho_height, 60);

    *editor.save(folder / "again.pickray", editor.camera());
    EXPECT_EQ(read("again.pickray"), read("example.pickray"));
}

TEST_F(SceneFile, ReadsTheSameHoweverItWasSaved) {
    std::string text = read("example.pickray");
    const std::string expected = state_of(open("example.pickray"));
    std::string windows;
    for (const char c : text) windows += c == '\n' ? "\r\n" : c == '/' ? "\\\\" : std::string(1, c);
    const std::string ascii = nlohmann::json::parse(text).dump(-1, ' ', true);
    std::string little = "\xff\xfe";
    std::string big = "\xfe\xff";
    for (const char c : ascii) {
        little += {c, '\0'};
        big += {'\0', c};
    }
    for (const std::string& bytes : {"\xef\xbb\xbf" + text, windows, ascii, little, big}) {
        for (const char* name : {"a.pickray", "a.JSON", "a.gltf", "a"}) {
            write(name, bytes);
            EXPECT_EQ(state_of(open(name)), expected) << name;
        }
    }
}

TEST_F(SceneFile, AGltfFileNamedJsonIsStillAModel) {
    gltf["aaa"] = {{"models", std::string(100'000, 'x')}, {"format", "pickray scene"}};
    write("model.json", gltf.dump());
    EXPECT_FALSE(is_scene_file(folder / "model.json"));
    EXPECT_EQ(picked_at(open("model.json"), 10.1, 0.1), "table");
}

TEST_F(SceneFile, PathsCountFromWhereItIsSaved) {
    Editor editor = open();
    fs::create_directories(folder / "a/b");
    fs::create_directory_symlink(folder / "a/b", folder / "link");
    for (const auto& [name, path] : {std::pair{"s.pickray", "models/workshop.gltf"},
                                     {"models/s.pickray", "workshop.gltf"},
                                     {"a/b/s.pickray", "../../models/workshop.gltf"},
                                     {"link/t.pickray", "../../models/workshop.gltf"}}) {
        *editor.save(folder / name, {});
        EXPECT_EQ(saved_path(name), path);
        editor = open(name);
        EXPECT_EQ(picked_at(editor, 10.1, 0.1), "table");
        EXPECT_EQ(editor.file(), folder / name);
    }
    fs::create_symlink(folder / "a/b/s.pickray", folder / "shortcut.pickray");
    EXPECT_EQ(picked_at(open("shortcut.pickray"), 10.1, 0.1), "table");
}

TEST_F(SceneFile, AMissingModelIsNamedAndKeepsItsEdits) {
    const std::string before = state_of(open("example.pickray"));
    fs::rename(folder / "모델", folder / "away");
    Editor editor = open("example.pickray");
    ASSERT_EQ(editor.warnings().size(), 2U);
    EXPECT_TRUE(has(editor.warnings()[0], "모델/workshop.gltf"));
    EXPECT_FALSE(editor.set_animation(0, 0, 0));
    *editor.save(folder / "models/kept.pickray", {});
    fs::rename(folder / "away", folder / "모델");
    EXPECT_EQ(state_of(open("models/kept.pickray")), before);
}

TEST_F(SceneFile, EditsOfWhatAModelHasLostWaitForIt) {
    const std::string before = state_of(open("example.pickray"));
    const std::string whole = gltf.dump();
    gltf["nodes"][1]["name"] = "mug";
    gltf["nodes"][8]["name"] = "pelvis";
    gltf["animations"][0]["name"] = "raise";
    gltf["meshes"][1]["extras"]["targetNames"][0] = "high";
    write("모델/workshop.gltf", gltf.dump());

    Editor editor = open("example.pickray");
    ASSERT_EQ(editor.warnings().size(), 3U);
    EXPECT_TRUE(has(editor.warnings()[0], "'cup', 'hip'"));
    EXPECT_TRUE(has(editor.warnings()[1], "'lift'"));
    EXPECT_TRUE(has(editor.warnings()[2], "'tall'"));
    EXPECT_TRUE(is_near(corners_of(editor, "mug"), {{10, -8, 0}, {12, -8, 0}, {10, -7, 0}}));
    *editor.save(folder / "example.pickray", {});
    write("모델/workshop.gltf", whole);
    EXPECT_EQ(state_of(open("example.pickray")), before);
}

TEST_F(SceneFile, NodesOfOneNameAreToldApartByMoreThanTheirOrder) {
    Editor editor = open();
    *editor.transform(Items{find(editor, "node 3")}, translation({0, 30, 0}));
    *editor.save(folder / "s.pickray", {});
    const auto with = [&](double first, double second, const nlohmann::json& children) {
        gltf["nodes"][2]["translation"][0] = first;
        gltf["nodes"][3]["translation"][0] = second;
        gltf["nodes"][0]["children"] = children;
        write("models/workshop.gltf", gltf.dump());
        return open("s.pickray");
    };
    const Editor swapped = with(5, 3, {1, 2, 3});
    EXPECT_EQ(picked_at(swapped, 15.1, 30.1), "node 2");
    EXPECT_EQ(picked_at(swapped, 13.1, 0.1), "node 3");
    EXPECT_EQ(picked_at(with(3, 5, {1, 3}), 15.1, 30.1), "node 3");

    const Editor replaced = with(3, 7, {1, 2, 3});
    EXPECT_EQ(picked_at(replaced, 17.1, 0.1), "node 3");
    EXPECT_TRUE(has(replaced.warnings().at(0), "unnamed node 1"));
}

TEST_F(SceneFile, TheDemoSceneCanBeSaved) {
    Editor editor = *Editor::open({}, {});
    *editor.transform(Items{editor.tree().item_of(editor.stage().size() - 1)}, translation({1, 2, 3}));
    *editor.save(folder / "demo.pickray", {});
    EXPECT_EQ(state_of(open("demo.pickray")), state_of(editor));
}

TEST_F(SceneFile, ARefusedSaveLeavesAllAsItWas) {
    Editor editor = open("example.pickray");
    const std::string before = read("example.pickray");
    *editor.remove(Items{0});
    EXPECT_FALSE(editor.save(folder / "모델/workshop.gltf", {}));
    EXPECT_FALSE(editor.save(folder / "no/such/folder.pickray", {}));
    const SavedCamera lost{{std::numeric_limits<double>::infinity(), 0, 0}, {}};
    EXPECT_FALSE(editor.save(folder / "example.pickray", lost));
    ASSERT_TRUE(editor.add(folder / "\xff.gltf", io::demo_model()));
    EXPECT_FALSE(editor.save(folder / "example.pickray", {}));
    EXPECT_EQ(read("example.pickray"), before);
    EXPECT_TRUE(editor.has_unsaved_edits());
    EXPECT_EQ(editor.file(), folder / "example.pickray");
}

TEST_F(SceneFile, FlagsOverrideIt) {
    const Editor editor = *try_open("example.pickray", {.time = 1, .morphs = {{"tall", 3}}});
    EXPECT_TRUE(is_near(corners_of(editor, "body"), {{0, 14, 0}, {1, 14, 0}, {0, 18, 0}}));
    const CameraFlags flags = with_saved_camera({.eye = Vec3{0, 9, 0}, .fov_y = 1}, editor.camera());
    EXPECT_EQ(flags.eye, Vec3(0, 9, 0));
    EXPECT_EQ(flags.target, Vec3());
    EXPECT_FALSE(flags.up || flags.ortho_height || flags.far_distance);
    EXPECT_EQ(flags.size.width, 600);
}

TEST_F(SceneFile, KeepsAPerspectiveCamera) {
    Editor editor = open();
    *editor.save(folder / "s.pickray",
                 SavedCamera{.eye = {1, 2, 3}, .up = {0, 0, 1}, .fov_y = to_radians(30), .left_handed = true});
    EXPECT_TRUE(has(read("s.pickray"), "\"fov\": 30,"));
    const CameraFlags flags = with_saved_camera({}, open("s.pickray").camera());
    EXPECT_EQ(flags.fov_y, to_radians(30));
    EXPECT_EQ(flags.up, Vec3(0, 0, 1));
    EXPECT_TRUE(flags.left_handed);
}

TEST_F(SceneFile, BadInputIsNamed) {
    const std::string good = read("example.pickray");
    const std::vector<std::array<std::string, 3>> cases{
        {R"("version": 1,)", R"("version": 2, "lights": [],)", "version 2, from a newer pickray"},
        {R"("version": 1,)", "", R"("version" is missing)"},
        {R"("version": 1,)", R"("version": "1",)", R"("version" must be a number)"},
        {R"("version": 1,)", R"("version": 0,)", R"("version" must be 1)"},
        {R"("hidden": true)", R"("hiden": true)", R"("models[0].nodes[3].hiden" is not known)"},
        {R"("hidden": true)", R"("hidden": 1)", R"("models[0].nodes[3].hidden" must be true or false)"},
        {R"("locked": true)", R"("locked": true, "locked": false)", R"("models[1].locked" is given twice)"},
        {R"("parent": 1,)", R"("parent": 2,)", R"("models[0].nodes[2].parent" must be)"},
        {R"("parent": 1,)", R"("parent": -1,)", R"("models[0].nodes[2].parent" must be)"},
        {"[1, 2, 1]", "[1, 0, 1]", R"("models[0].nodes[1].scale" may not be zero)"},
        {"[1, 2, 1]", "[1, 2]", R"("models[0].nodes[1].scale" must be a list of 3)"},
        {"[1, 2, 1]", "[1, null, 1]", R"("models[0].nodes[1].scale[1]" must be a number)"},
        {"[1, 2, 1]", "[1, 1e999, 1]", "1e999"},
        {"[0, 0, 1, 0]", "[0, 0, 0, 0]", R"("models[0].nodes[5].rotation" must be)"},
        {R"("index": 2)", R"("index": 3)", R"("models[0].nodes[5].among.index" must be less)"},
        {R"("tall": 1)", R"("tall": 1e60)", R"("models[0].morphs.tall" is too large)"},
        {"모델/workshop.gltf", "", R"("models[0].path" must name a file)"},
        {"[0, 0, 50]", "[0, 0, 0]", R"("camera.target" may not be)"},
        {R"("far": 100)", R"("far": 1)", R"("camera.far" must be more)"},
        {"{", "// A remark\n{", "line 1"},
        {"[600, 600]", "[600, 0]", R"("camera.size[1]" must be)"},
        {"[600, 600]", std::string(100'000, '['), "nested"},
        {R"("near": 1,)", R"("near": 1)", "line 10"}};
    for (const auto& [from, to, message] : cases) {
        write("bad.json", std::string(good).replace(good.find(from), from.size(), to));
        write("bad.pickray", read("bad.json"));
        for (const std::string name : {"bad.json", "bad.pickray"}) {
            const Result<Editor> opened = try_open(name);
            ASSERT_FALSE(opened) << to;
            EXPECT_TRUE(has(opened.error().message, name) && has(opened.error().message, message))
                << opened.error().message;
        }
    }
    for (std::size_t size = 0; size + 1 < good.size(); size += 7) {
        write("cut.pickray", good.substr(0, size));
        EXPECT_FALSE(try_open("cut.pickray")) << size;
    }
    EXPECT_EQ(Editor::open(std::vector{folder / "example.pickray"}, {}, {.limits = {.instances = 4}})
                  ->tree()
                  .sources()[0]
                  .missing->code,
              ErrorCode::limit_exceeded);
}

} // namespace
} // namespace pickray::app::test
