#include "cli/fixture.hpp"

#include <filesystem>

namespace cli_test {
namespace {

// The saved example's camera puts the point (x, y) at the cursor (300 + 10 x, 300 - 10 y).
class SavedScene : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        std::filesystem::copy(PICKRAY_CASES "/../../common/version_1", folder(),
                              std::filesystem::copy_options::recursive);
    }
};

TEST_F(SavedScene, IsPickedWithItsCameraAndItsEdits) {
    EXPECT_TRUE(prints(run("pick example.pickray --json --at 415,368 --at 215,169 --at 401,399"),
                       R"([{"hits": [{"object": "cup", "position": [11.5, -6.8, 0.0]}]},
                           {"hits": [{"object": "body", "joint": "hand", "position": [-8.5, 13.1, 0.0]}]},
                           {"hits": []}])"));
    EXPECT_TRUE(mentions(run("explain example.pickray --object window --at 401,399").out, "locks"));
    EXPECT_TRUE(prints(run("info example.pickray --json"), R"([{"triangles": 25}])"));
}

TEST_F(SavedScene, FlagsOverrideIt) {
    EXPECT_TRUE(prints(run("pick example.pickray --json --size 60x60 --time 1 --at 41.5,35.8"),
                       R"([{"hits": [{"object": "cup", "position": [11.5, -5.8, 0.0]}]}])"));
}

TEST_F(SavedScene, NamesAMissingModel) {
    write_gltf("wall.gltf", {{"wall", {{}}}});
    write("scene.json", R"({"version": 1, "models": [{"path": "gone.glb"}, {"path": "wall.gltf"}]})");
    const Outcome outcome = run("pick scene.json --json --at 400,400" + straight_on);
    EXPECT_TRUE(prints(outcome, R"([{"hits": [{"object": "wall"}]}])"));
    EXPECT_TRUE(mentions(outcome.errors, "warning.*gone.glb"));
    EXPECT_TRUE(refuses(run("render scene.json -o wall.gltf"), 2, "overwrite"));
    std::filesystem::remove(folder() / "wall.gltf");
    EXPECT_TRUE(refuses(run("info scene.json"), 1, "gone.glb"));
}

TEST_F(SavedScene, OfANewerVersionIsRefused) {
    write("scene.json", R"({"format": "pickray scene", "version": 99})");
    EXPECT_TRUE(refuses(run("info scene.json"), 1, "scene.json.*version 99"));
}

} // namespace
} // namespace cli_test
