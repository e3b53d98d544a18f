#include "cli/fixture.hpp"
#include "common/command_text.hpp"
#include "common/stage.hpp"
#include "common/values.hpp"

#include <array>
#include <cstdio>
#include <random>

namespace cli_test {
namespace {

namespace app = pickray::app;

TEST(CommandText, AnyViewGivesTheSamePickToTheLastDigit) {
    std::mt19937_64 engine(5);
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53;
    };
    const app::SceneFlags scene{.clip_planes = {{{0.1, -1.0 / 3, 0.2}, 7.0 / 9}}, .cull = pickray::Cull::none};
    const app::Stage stage = *app::load_stage({}, scene);
    const pickray::Box bounds = stage.scene.bounds();
    const double size = length(bounds.size());
    for (int round = 0; round < 8; ++round) {
        const pickray::Vec3 way = normalize(pickray::Vec3{between(-1, 1), between(0.3, 1), between(-1, 1)});
        // An orthographic view of the viewer sees behind its eye.
        const bool is_flat = round % 2 == 0;
        const app::View view{.eye = bounds.center() + way * (is_flat ? 0.01 : size),
                             .target = bounds.center(),
                             .up = {between(-1, 1), 1, between(-1, 1)},
                             .fov_y = app::to_radians(between(20, 60)),
                             .ortho_height = is_flat ? std::optional(size / 3) : std::nullopt,
                             .near_distance = is_flat ? -size : between(0.01, 0.1),
                             .far_distance = size * between(2, 3),
                             .size = {1237, 811},
                             .left_handed = round % 4 >= 2};
        const pickray::Camera camera = *app::make_camera(view);
        pickray::Vec2 cursor;
        std::optional<pickray::Hit> hit;
        for (int attempt = 0; attempt < 1000 && !hit; ++attempt) {
            cursor = {between(0, 1237), between(0, 811)};
            hit = stage.scene.pick(camera, cursor, {.clip_planes = scene.clip_planes});
        }
        ASSERT_TRUE(hit);

        std::vector<std::string> words = app::pick_command({}, view, scene, cursor);
        words.erase(words.begin());
        words.emplace_back("--json");
        const auto& [x, y, z] = hit->position;
        const std::string expected = R"([{"hits":[{"position":[)" + app::flag_with("", {x, y, z}).substr(1) +
                                     R"(],"distance":)" + app::flag_with("", {hit->distance}).substr(1) + "}]}]";
        EXPECT_TRUE(prints(Process({.arguments = words, .folder = "."}).finish(), expected, 0))
            << app::shell_line(words);
    }
}

TEST_F(Cli, ALeftHandedCameraMirrorsThePicture) {
    write_gltf("side.gltf", {{"side", {{1, -1, 2, 1}}}});
    const std::string pick = "pick side.gltf --at 520,400 --at 280,400 --json" + straight_on;
    EXPECT_TRUE(prints(run(pick), R"([{"hits":[{"object":"side"}]},{"hits":[]}])"));
    EXPECT_TRUE(prints(run(pick + " --left-handed"), R"([{"hits":[]},{"hits":[{"object":"side"}]}])"));

    write("side.pickray", R"({"format":"pickray scene","version":1,"models":[{"path":"side.gltf"}],
        "camera":{"eye":[0,0,0],"target":[0,0,-1],"up":[0,1,0],"fov":90,"size":[800,800],"left_handed":true}})");
    EXPECT_TRUE(prints(run("pick side.pickray --at 520,400 --json"), R"([{"hits":[]}])"));
    EXPECT_TRUE(
        prints(run("pick side.pickray --at 520,400 --json --right-handed"), R"([{"hits":[{"object":"side"}]}])"));
}

TEST(CommandText, NamesItsFilesAndPose) {
    const app::View view{{0, 0, 5}, {}, {0, 1, 0}, app::to_radians(45), {}, 0.1, 100, {640, 480}};
    const app::SceneFlags scene{.animation = "Walk", .time = 0.3, .morphs = {{"a=b", 0.5}}, .encoding = "CP949"};
    const std::vector<std::string> files{"my fox.glb", "-x.obj"};
    EXPECT_EQ(app::shell_line(app::pick_command(files, view, scene, {1.5, 2})),
              "pickray pick 'my fox.glb' ./-x.obj --eye=0,0,5 --target=0,0,0 --up=0,1,0 --fov=45 --near=0.1 --far=100 "
              "--size=640x480 --right-handed --animation=Walk --time=0.3 --morph=a=b=0.5 --encoding=CP949 --at=1.5,2");
}

TEST_F(Cli, AShellReadsBackTheSameWords) {
    const std::vector<std::string> words{"printf", "[%s]", "",     "a b", "it's", "$HOME",   "`x`",
                                         "*",      "~",    "a\\b", "\"",  "\n",   "\x1b[0m", "모델"};
    std::string expected;
    for (std::size_t i = 2; i < words.size(); ++i) expected.append("[").append(words[i]).append("]");
    const std::string line = app::shell_line(words, app::Shell::posix);
    EXPECT_EQ(line.find_first_of("\n\x1b"), std::string::npos);
    write("line.sh", line);

    const std::vector<std::string> call{"bash", (folder() / "line.sh").string()};
    std::FILE* const output = popen(app::shell_line(call).c_str(), "r"); // NOLINT(cert-env33-c)
    ASSERT_NE(output, nullptr);
    std::array<char, 256> buffer{};
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), output);
    EXPECT_EQ(pclose(output), 0);
    EXPECT_EQ(std::string(buffer.data(), count), expected);
}

TEST(CommandText, PowerShellExpandsNothing) {
    const std::vector<std::string> words{"pickray", "--at=1,2", "C:\\a b\\$x`\"\n"};
    EXPECT_EQ(app::shell_line(words, app::Shell::powershell), R"-(pickray "--at=1,2" "C:\a b\`$x```"$([char]10)")-");
}

} // namespace
} // namespace cli_test
