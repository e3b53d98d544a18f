#include "cli/fixture.hpp"

#include <utility>

namespace cli_test {
namespace {

using Refusal = Cli;
using Examples = std::vector<std::pair<std::string, std::string>>;

TEST_F(Refusal, AWrongCommandNamesTheFlagAndTheCause) {
    const Examples examples{
        {"", "command is needed.*info, pick"},
        {"pik --at 1,1", "'pik' is not a command"},
        {"pick", "--at is required"},
        {"pick --at", "--at"},
        {"pick --at 1,1 --wat", "--wat"},
        {"pick --at 1", "--at: '1'.*2 numbers"},
        {"pick --at 1,2,", "--at.*missing"},
        {"pick --at 1,1 --at 1,2px", "--at.*'2px' is not a number"},
        {"pick --at inf,1", "--at.*finite"},
        {"pick --at 1e999,1", "--at.*range"},
        {"pick --at 1e-999,1", "--at.*range"},
        {"pick --at +-1,1", "--at.*not a number"},
        {"pick --at 1,1 --radius -1", "--radius.*negative"},
        {"pick --at 1,1 --radius 2 --bounds", "--radius excludes --bounds"},
        {"pick --at 1,1 --fov 180", "--fov.*less than 180"},
        {"pick --at 1,1 --fov 40 --fov 50", "--fov.*at most 1"},
        {"pick --at 1,1 --fov 40 --ortho 2", "--fov excludes --ortho"},
        {"pick --at 1,1 --ortho 0", "--ortho.*more than 0"},
        {"pick --at 1,1 --near 0", "--near.*more than 0"},
        {"pick --at 1,1 --far -1", "--far.*more than 0"},
        {"pick --at 1,1 --near 5 --far 5", "--far must be more than --near"},
        {"pick --at 1,1 --up 0,0,0", "--up.*zero"},
        {"pick --at 1,1 --eye 0,5,0 --target 0,0,0 --up 0,1,0", "--up lies along"},
        {"pick --at 1,1 --size 800", "--size.*1280x720"},
        {"pick --at 1,1 --size 800x-1", "--size"},
        {"pick --at 1,1 --camera c.json --size 8x8", "--size excludes --camera"},
        {"pick --at 1,1 --clip 0,0,0,1", "--clip.*zero"},
        {"pick --at 1,1 --cull front", "--cull.*material, none or back"},
        {"pick --at 1,1 --time soon", "--time.*not a number"},
        {"info --morph smile", "--morph.*NAME=WEIGHT"},
        {"info --morph =1", "--morph.*NAME=WEIGHT"},
        {"info --morph smile=", "--morph.*missing"},
        {"info --morph smile=0,5", "--morph.*'0,5' is not a number"},
        {"info --morph smile=1e39", "--morph.*too large"},
        {"info --max-instances -1", "--max-instances.*whole number"},
        {"snap --at 1,1", "--radius is required"},
        {"snap --at 1,1 --radius 8 --crease 200", "--crease.*180"},
        {"select", "--box or --lasso"},
        {"select --box 1,2,3", "--box.*4 numbers"},
        {"select --lasso 1,2,3,4", "--lasso.*(three|3)"},
        {"select --lasso 1,2,3,4,5,6,7", "--lasso.*no Y"},
        {"select --box 1,2,3,4 --lasso 1,2,3,4,5,0", "--box excludes --lasso"},
        {"explain --at 1,1", "--object is required"},
        {"render", "--output is required"},
        {"render -o x.png --size 20000x10", "--size.*16384"},
    };
    for (const auto& example : examples) EXPECT_TRUE(refuses(run(example.first), 2, example.second)) << example.first;
}

/// Whether it is a refusal with `status` in a few lines of whole characters.
testing::AssertionResult refuses_briefly(const Outcome& outcome, int status, const std::string& pattern) {
    if (outcome.errors.size() > 600 || outcome.errors.find("\\x") != std::string::npos) {
        return testing::AssertionFailure() << outcome.errors.substr(0, 1000);
    }
    return refuses(outcome, status, pattern);
}

std::string long_word() {
    std::string word;
    for (int i = 0; i < 10'000; ++i) word += "긴";
    return word;
}

TEST_F(Refusal, QuotesOnlyAShortPieceOfALongValue) {
    const Examples examples{
        {"@", "is not a command"},
        {"info --@", "not expected"},
        {"info --json=@", "json"},
        {"pick --at 1,@", "--at.*is not a number"},
        {"info --max-instances @", "whole number"},
        {"info --animation @", "no such animation"},
        {"info --morph @=1", "--morph.*morph target"},
        {"info --encoding @", "no such encoding"},
        {"explain --at 1,1 --object @", "no object has that name"},
    };
    for (auto [command, cause] : examples) {
        EXPECT_TRUE(refuses_briefly(run(command.replace(command.find('@'), 1, long_word())), 2, cause)) << cause;
    }
    Process process(launch("pick --at -"));
    process.send(long_word() + "\n");
    EXPECT_TRUE(refuses_briefly(process.finish(), 2, "line 1 .*is not a number"));
    EXPECT_LT(run("info " + long_word()).errors.size(), 5000U);
}

TEST_F(Refusal, HelpIsGivenWhateverElseIsWrong) {
    for (const char* command : {"pick --at 1 --help", "pick --fov 1 --fov 2 --ortho 3 -h", "--help pick --at 1"}) {
        const Outcome outcome = run(command);
        EXPECT_EQ(outcome.status, 0) << command;
        EXPECT_PRED_FORMAT2(testing::IsSubstring, "--bounds", outcome.out);
    }
}

TEST_F(Refusal, OneUnusableModelStopsTheAnswer) {
    write_gltf("good.gltf", {{"a", {{}}}, {"b", {{}}}});
    std::filesystem::create_directory(folder() / "folder.obj");
    EXPECT_TRUE(refuses(run("pick good.gltf gone.obj --at 1,1"), 1, "gone.obj"));
    EXPECT_TRUE(refuses(run("info folder.obj"), 1, "folder.obj.*(folder|directory)"));
    EXPECT_TRUE(refuses(run("info good.gltf --max-instances 1"), 1, "good.gltf.*limit"));
    EXPECT_EQ(run("info good.gltf --max-instances 2").status, 0);
}

// Each of these crashes assimp 5.2. A later one may refuse it by itself.
TEST_F(Refusal, ADamagedFileDoesNotTakeTheProgramDown) {
    std::filesystem::copy_file(PICKRAY_CASES "/files/stray_weight.x", folder() / "weight.x");
    EXPECT_TRUE(refuses(run("info weight.x"), 1, "^pickray: weight.x: [^\n]*\n$"));

    const auto md5 = [](const std::string& joint) {
        return R"(MD5Version 10
commandline ""
numJoints 1
numMeshes 1
joints {
  "a" -1 ( 0 0 0 ) ( 0 0 0 )
}
mesh {
  shader "s"
  numverts 3
  vert 0 ( 0 0 ) 0 1
  vert 1 ( 0 0 ) 0 1
  vert 2 ( 0 0 ) 0 1
  numtris 1
  tri 0 0 1 2
  numweights 1
  weight 0 )" + joint +
               " 1 ( 0 0 0 )\n}\n";
    };
    write("sound.md5mesh", md5("0"));
    write("joint.md5mesh", md5("900000000"));
    EXPECT_EQ(run("info sound.md5mesh").status, 0);
    EXPECT_TRUE(refuses(run("info sound.md5mesh joint.md5mesh"), 1, "joint.md5mesh: "));
}

class CameraFile : public Cli {
protected:
    /// An orthographic view down -z, 2 units across, from z = 0 to z = -10.
    const std::string view = R"("view":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1])";
    const std::string projection = R"("projection":[1,0,0,0, 0,1,0,0, 0,0,-0.1,0, 0,0,0,1])";
    const std::string matrices = "{" + view + "," + projection;
    const std::string whole = matrices + R"(,"viewport":[0,0,100,100],"depth":"zero_to_one")";

    [[nodiscard]] Outcome pick_with(const std::string& text) const {
        write_gltf("panel.gltf", {{"panel", {{}}}});
        write("camera.json", text);
        return run("pick panel.gltf --camera camera.json --at 75,40 --json");
    }
};

TEST_F(CameraFile, MayHaveAVersionAndAByteOrderMark) {
    for (const std::string& text : {whole + "}", whole + R"(,"version":1})", "\xef\xbb\xbf" + whole + "}\r\n"}) {
        EXPECT_TRUE(prints(pick_with(text), R"([{"hits":[{"position":[0.5,0.2,-5.0],"distance":5.0}]}])")) << text;
    }
}

TEST_F(CameraFile, AFaultNamesTheFileAndTheKey) {
    const std::string rest = R"(,"viewport":[0,0,100,100],"depth":"zero_to_one"})";
    const Examples examples{
        {"", "empty"},
        {whole, "not valid JSON.*line 1"},
        {"[1]", "JSON object"},
        {std::string(30'000, '[') + std::string(30'000, ']'), "JSON object"},
        {std::string(70'000, ' '), "too long"},
        {"\xff\xfe{", "UTF-16"},
        {whole + R"(,"version":2,"lens":1})", "\"version\" is not 1"},
        {whole + R"(,"pixelscale":2})", "\"pixelscale\" is not a key.*pixel_scale"},
        {whole + R"(,"depth":"one_to_zero"})", "\"depth\" is given twice"},
        {whole + R"(,"pixel_scale":"2"})", "\"pixel_scale\" must be a number"},
        {whole + R"(,"pixel_scale":0})", "pixel.scale"},
        {whole + R"(,"pixel_scale":1e999})", "overflow"},
        {whole + R"(,"clip_y_down":1})", "\"clip_y_down\" must be true or false"},
        {matrices + R"(,"viewport":[0,0,100,100]})", "\"depth\" is missing"},
        {matrices + R"(,"viewport":[0,0,100,100],"depth":"d3d"})", "\"depth\" must be \"zero_to_one\""},
        {matrices + R"(,"viewport":[100,100],"depth":"zero_to_one"})", "\"viewport\".*4 numbers, but has 2"},
        {matrices + R"(,"viewport":[0,0,null,1],"depth":"zero_to_one"})", "\"viewport\".*element 2"},
        {matrices + R"(,"viewport":[0,0,0,100],"depth":"zero_to_one"})", "viewport"},
        {R"({"view":[1,0,0,3, 0,1,0,0, 0,0,1,0, 0,0,0,1],)" + projection + rest, "view.*transposed"},
    };
    for (const auto& example : examples) {
        EXPECT_TRUE(refuses(pick_with(example.first), 1, "camera.json: .*" + example.second));
    }
    EXPECT_TRUE(refuses(run("pick --camera gone.json --at 1,1"), 1, "gone.json: no such file"));
    EXPECT_TRUE(refuses(run("pick --camera . --at 1,1"), 1, "folder"));
}

TEST_F(CameraFile, AFaultQuotesOnlyAShortPiece) {
    EXPECT_TRUE(refuses_briefly(pick_with("{\"" + long_word()), 1, "not valid JSON.*line 1"));
    EXPECT_TRUE(refuses_briefly(pick_with("{\"" + long_word() + "\":1}"), 1, "is not a key"));
    EXPECT_TRUE(refuses_briefly(pick_with("[" + std::string(9000, '9') + "]"), 1, "overflow"));
}

#ifndef PICKRAY_SANITIZED
TEST_F(Refusal, RunningOutOfMemoryIsAnErrorMessage) {
    Launch huge = launch("render -o huge.png --size 16384x16384");
    huge.memory_cap = std::size_t{512} << 20;
    EXPECT_TRUE(refuses(Process(huge).finish(), 1, "out of memory"));
    EXPECT_FALSE(std::filesystem::exists(folder() / "huge.png"));
}
#endif

} // namespace
} // namespace cli_test
