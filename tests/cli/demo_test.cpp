#include "cli/fixture.hpp"

namespace cli_test {
namespace {

using Demo = Cli;

TEST_F(Demo, TheMiddleOfThePictureLooksThroughTheRingsHole) {
    EXPECT_TRUE(prints(run("pick --at 640,360 --json"), R"([{"hits":[{"object":"pearl"}]}])"));
    EXPECT_TRUE(prints(run("pick --at 640,360 --bounds --json"), R"([{"hits":[{"object":"ring"}]}])"));
    EXPECT_TRUE(prints(run("explain --at 640,360 --object ring --json"), R"([{"reason":"missed"}])"));
}

TEST_F(Demo, TheMirroredHornIsPickedOnItsOutsideLikeItsTwin) {
    // Both are seen from above, at the same place of their one mesh.
    const auto from_above = [&](const std::string& x) {
        return run("pick --eye " + x + ",9,2.46 --target " + x + ",0,2.46 --at 640,360 --json");
    };
    const Outcome plain = from_above("0.8");
    ASSERT_TRUE(prints(plain, R"([{"hits":[{"object":"horn"}]}])"));
    const std::size_t start = plain.out.find("\"primitive\"");
    const std::string primitive = plain.out.substr(start, plain.out.find(',', start) - start);
    EXPECT_TRUE(prints(from_above("-0.2"), R"([{"hits":[{"object":"mirrored horn",)" + primitive + "}]}]"));
}

TEST_F(Demo, TheRobotWavesInALoop) {
    EXPECT_TRUE(prints(run("info --json"), R"([{"animations":[{"name":"wave","start":0,"end":2.4}]}])"));
    const std::string command = "explain --object robot --at 1,1 ";
    const std::string at_rest = run(command).out;
    EXPECT_NE(at_rest.find("missed"), std::string::npos);
    EXPECT_NE(run(command + "--time 0.9").out, at_rest);
    EXPECT_EQ(run(command + "--time 0").out, at_rest);
    EXPECT_EQ(run(command + "--time 2.4").out, at_rest);
}

TEST_F(Demo, HasInstancedLeavesWiresAndPoints) {
    // The wire's 45 segments, and an icosahedron's 30 edges.
    EXPECT_TRUE(prints(run("info --json"), R"([{"segments":75,"points":90}])"));
    EXPECT_NE(run("info").out.find("leaf (144 instances)"), std::string::npos);
}

} // namespace
} // namespace cli_test
