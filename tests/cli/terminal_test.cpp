#include "cli/fixture.hpp"

#include <pickray/version.hpp>

#include <sstream>

namespace cli_test {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

class Terminal : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        write_gltf("panel.gltf", {{"front panel", {{}}}});
    }
};

TEST_F(Terminal, VersionIsTheLibrarys) {
    const Outcome outcome = run("--version");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, std::string("pickray ") + pickray::version() + "\n");
}

TEST_F(Terminal, HelpListsEachCommandWithItsFlagsAndExamples) {
    const std::string overview = run("--help").out;
    for (const std::string command : {"info", "pick", "snap", "select", "explain", "render"}) {
        EXPECT_PRED_FORMAT2(IsSubstring, "\n  " + command + " ", overview);
        const Outcome help = run(command + " --help");
        EXPECT_EQ(help.status, 0);
        EXPECT_PRED_FORMAT2(IsSubstring, "--eye X,Y,Z", help.out);
        EXPECT_PRED_FORMAT2(IsSubstring, "Examples:\n  pickray " + command, help.out);
    }
}

TEST_F(Terminal, TextTellsAPersonWhatWasHit) {
    EXPECT_EQ(run("pick panel.gltf --at 440,420 --at 0.5,0" + straight_on).out,
              "440,420: front panel (node 0)\n"
              "  surface   triangle 0, face 0, vertices 0 1 2\n"
              "  position  0.5, -0.25, -5\n"
              "  normal    0, 0, 1\n"
              "  distance  4.02492\n"
              "0.5,0: nothing\n");
    EXPECT_EQ(run("select panel.gltf --box 0,0,800,800 --primitives" + straight_on).out,
              "front panel (node 0), 2 triangles: 0-1\n");
    EXPECT_EQ(run("select panel.gltf --box 0,0,9,9" + straight_on).out, "nothing\n");
    EXPECT_PRED_FORMAT2(IsSubstring, "reason    outside_viewport\n", run("explain --object ring --at -1,0").out);
}

TEST_F(Terminal, TextKeepsTheMillimetresOfSurveyCoordinates) {
    write("site.obj", "o site\nv 5400000.125 0 0\nv 5400001.275 0 0\nv 5400001 1 0\nf 1 2 3\n");
    EXPECT_EQ(run("info site.obj").out, "objects     1\n"
                                        "triangles   1\n"
                                        "segments    0\n"
                                        "points      0\n"
                                        "bounds      (5400000.125, 0, 0) to (5400001.275, 1, 0)\n"
                                        "animations  none\n"
                                        "nodes       0: site\n");
}

TEST_F(Terminal, NamesStayTextAndCannotSteerIt) {
    const std::string name = R"(\"%s\" 왼쪽 \u001b[2J\u009b\u202e\n)";
    write_gltf("odd.gltf", {{name, {{}}}, {"behind", {{.z = -6}}}});
    const std::string pick = "pick odd.gltf --at 410,400" + straight_on;
    EXPECT_TRUE(prints(run(pick + " --json"), R"([{"hits":[{"object":")" + name + R"("}]}])"));
    EXPECT_PRED_FORMAT2(IsSubstring, R"("%s" 왼쪽 \u001b[2J\u009b\u202e\u000a (node 0))", run(pick).out);

    const std::string explain = "explain odd.gltf --at 410,400" + straight_on + " --object ";
    for (const std::string& command : {pick, pick + " --json", std::string("info odd.gltf"), explain + "behind",
                                       explain + "unknown", "select odd.gltf --box 0,0,800,800" + straight_on}) {
        const Outcome outcome = run(command);
        const std::string all = outcome.out + outcome.errors;
        EXPECT_PRED_FORMAT2(IsSubstring, "왼쪽", all);
        EXPECT_EQ(all.find('\x1b'), std::string::npos) << command;
        EXPECT_PRED_FORMAT2(IsNotSubstring, "\xc2\x9b", all);
    }
    EXPECT_PRED_FORMAT2(IsSubstring, R"('\xff\u001b')", run("pick --at \xff\x1b").errors);
}

TEST_F(Terminal, ACursorOnStandardInputIsAnsweredBeforeTheNextIsRead) {
    Process process(launch("pick panel.gltf --at 1,2 --at - --at 3,4 --json" + straight_on));
    EXPECT_TRUE(prints({0, process.read_line()}, R"([{"cursor":[1,2]}])"));
    process.send("\xef\xbb\xbf"
                 "440,420\n");
    EXPECT_TRUE(prints({0, process.read_line()}, R"([{"cursor":[440,420],"hits":[{"object":"front panel"}]}])"));
    process.send("\r\n -5 , 7.5 \r\n");
    EXPECT_TRUE(prints({0, process.read_line()}, R"([{"cursor":[-5,7.5],"hits":[]}])"));
    process.send("8,9");
    EXPECT_TRUE(prints(process.finish(), R"([{"cursor":[8,9]},{"cursor":[3,4]}])"));
}

TEST_F(Terminal, ABadLineOfStandardInputIsNamed) {
    Process process(launch("pick panel.gltf --at -"));
    process.send("\nleft\n");
    EXPECT_TRUE(refuses(process.finish(), 2, "--at -: line 2 .*'left'"));
}

TEST_F(Terminal, WarningsGoToStandardError) {
    write("plain.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const Outcome outcome = run("info plain.obj --json");
    EXPECT_TRUE(prints(outcome, R"([{"triangles":1}])"));
    EXPECT_PRED_FORMAT2(IsSubstring, "pickray: warning: plain.obj: ", outcome.errors);
    EXPECT_PRED_FORMAT2(IsSubstring, "gone.mtl", outcome.errors);
}

TEST_F(Terminal, ProgressShowsOnATerminalOnlyAndIsErased) {
    std::ostringstream text;
    for (int i = 0; i < 20'000; ++i) text << "v " << i << " 0 0\nv " << i << " 1 0\nv " << i << " 0 1\nf -3 -2 -1\n";
    write("long.obj", text.str());
    Launch info = launch("info long.obj --json");
    EXPECT_EQ(Process(info).finish().errors, "");

    info.errors_on_terminal = true;
    const Outcome outcome = Process(info).finish();
    EXPECT_TRUE(prints(outcome, R"([{"triangles":20000}])"));
    EXPECT_LT(outcome.errors.find("\rLoading "), outcome.errors.rfind("\rLoading ")) << outcome.errors;
    EXPECT_TRUE(outcome.errors.ends_with("%\r            \r")) << outcome.errors;
}

} // namespace
} // namespace cli_test
