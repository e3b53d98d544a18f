// The flags that reach sections, widths, occluders, elements and distances.
#include "cli/fixture.hpp"

namespace cli_test {
namespace {

class Reach : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        // From -1 to 1 across, and from z = -7 to -5. Its first face is the one towards the eye.
        write("cube.obj",
              "o cube\nv -1 -1 -5\nv 1 -1 -5\nv 1 1 -5\nv -1 1 -5\nv -1 -1 -7\nv 1 -1 -7\nv 1 1 -7\nv -1 1 -7\n"
              "f 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n");
        write("cross.obj", "o cross\nv -1 0 -5\nv 2 0 -5\nv 0 -1 -5\nv 0 2 -5\nl 1 2\nl 3 4\n");
        write("dots.obj", "o dots\nv 0 0 -9\nv 0.05 0 -3\np 1\np 2\n");
        write_gltf("walls.gltf", {{"front", {{-1, -1, 0, 1}}}, {"back", {{-2, -2, 2, 2, -6}}}});
    }

    /// The point (x, y) is at the cursor (400 + 100 x, 400 - 100 y), and a distance is minus z.
    [[nodiscard]] Outcome ask(const std::string& command) const {
        return run(command + " --eye 0,0,0 --target 0,0,-1 --ortho 8 --size 800x800 --json");
    }

    [[nodiscard]] testing::AssertionResult hits(const std::string& command, const std::string& list) const {
        return prints(ask(command), R"([{"hits":[)" + list + "]}]");
    }
    [[nodiscard]] testing::AssertionResult selects(const std::string& command, const std::string& list) const {
        return prints(ask(command), R"([{"objects":[)" + list + "]}]");
    }
};

TEST_F(Reach, CapsCloseACutSolid) {
    const std::string cut = " cube.obj --clip 0,0,-1,-6 --at 420,410";
    EXPECT_TRUE(hits("pick" + cut, R"({"kind":"surface","distance":7})"));
    EXPECT_TRUE(hits("pick --caps" + cut, R"({"kind":"cap","distance":6,"face":1,"normal":[0,0,1],"vertices":[]})"));
    EXPECT_TRUE(mentions(run("pick --caps" + cut + straight_on).out, "cap +in front of triangle [23], face 1\n"));
}

TEST_F(Reach, AnOccluderHidesButIsNeverGiven) {
    const std::string walls = " walls.gltf --occluder front";
    EXPECT_TRUE(hits("pick --at 350,400" + walls, ""));
    EXPECT_TRUE(hits("pick --at 450,400" + walls, R"({"object":"back"})"));
    EXPECT_TRUE(selects("select --box 340,390,360,410 --visible" + walls, ""));
    EXPECT_TRUE(selects("select --box 340,390,360,410" + walls, R"({"object":"back"})"));
    EXPECT_TRUE(prints(ask("explain --at 350,400 --object back" + walls),
                       R"([{"reason":"blocked","occluder":{"object":"front"}}])"));
    EXPECT_TRUE(prints(ask("explain --at 350,400 --object front" + walls), R"([{"reason":"not_selectable"}])"));
    EXPECT_TRUE(refuses(ask("pick walls.gltf --at 1,1 --occluder side"), 2, "--occluder 'side'.*'front'"));
}

TEST_F(Reach, WhatIsNotSelectableOccludesIfAsked) {
    std::string text = read("walls.gltf");
    text.insert(text.find(R"("name":"front")"), R"("extensions":{"KHR_node_selectability":{"selectable":false}},)");
    write("walls.gltf", text);
    EXPECT_TRUE(hits("pick walls.gltf --at 350,400", R"({"object":"back"})"));
    EXPECT_TRUE(hits("pick walls.gltf --at 350,400 --occlude-unselectable", ""));
}

TEST_F(Reach, WidthsMakeLinesAndPointsDrawnThings) {
    EXPECT_TRUE(hits("pick cross.obj --at 500,403 --point-width 8", ""));
    EXPECT_TRUE(hits("pick cross.obj --at 500,403 --line-width 8", R"({"kind":"line","position":[1.0,0.0,-5.0]})"));
    EXPECT_TRUE(hits("pick cross.obj --at 500,405 --line-width 8", ""));
    EXPECT_TRUE(hits("pick dots.obj --at 400,400 --point-width 12", R"({"primitive":1})"));
    EXPECT_TRUE(hits("pick dots.obj --at 400,400 --point-width 8", R"({"primitive":0})"));
}

TEST_F(Reach, TheFrontCanBePreferred) {
    for (const std::string command : {"pick", "pick --all", "snap"}) {
        EXPECT_TRUE(hits(command + " dots.obj --at 400,400 --radius 8", R"({"primitive":0})")) << command;
        EXPECT_TRUE(hits(command + " dots.obj --at 400,400 --radius 8 --prefer front", R"({"primitive":1})"))
            << command;
    }
}

TEST_F(Reach, EachKindOfSnapCanBeSwitched) {
    const std::string corner = "snap cube.obj --radius 8 --at 498,305";
    EXPECT_TRUE(hits(corner, R"({"kind":"vertex"})"));
    EXPECT_TRUE(hits(corner + " --no-vertices", R"({"kind":"edge"})"));
    EXPECT_TRUE(hits(corner + " --no-vertices --no-edges", R"({"kind":"surface"})"));
    EXPECT_TRUE(hits("snap cube.obj --radius 8 --at 450,400 --no-surfaces", ""));
    EXPECT_TRUE(hits("snap cube.obj --radius 8 --at 402,401", R"({"kind":"edge"})"));
    EXPECT_TRUE(hits("snap cube.obj --radius 8 --at 402,401 --polygons", R"({"kind":"surface"})"));
    EXPECT_TRUE(hits("snap cross.obj --radius 8 --at 403,401 --intersections",
                     R"({"kind":"intersection","position":[0.0,0.0,-5.0]})"));

    write("straight.obj", "v -1 0 -5\nv 0 0 -5\nv 1 0 -5\nl 1 2 3\n");
    EXPECT_TRUE(hits("snap straight.obj --radius 8 --at 403,401 --crease 20", R"({"kind":"vertex"})"));
    EXPECT_TRUE(hits("snap straight.obj --radius 8 --at 403,401 --crease 20 --corners", R"({"kind":"edge"})"));
}

TEST_F(Reach, ACircleListsVerticesEdgesAndFaces) {
    EXPECT_TRUE(selects("select cube.obj --circle 510,290,14", ""));
    EXPECT_TRUE(selects("select cube.obj --circle 510,290,15 --vertices", R"({"part":0,"vertices":[2,6]})"));
    // The cube's sides are seen edge-on, and the diagonals of its quads are no edges.
    EXPECT_TRUE(selects("select cube.obj --circle 400,400,20 --edges --faces", R"({"edges":[],"faces":[0,1]})"));
    EXPECT_TRUE(selects("select cube.obj --circle 400,400,20 --faces --visible", R"({"faces":[0]})"));
    EXPECT_EQ(ask("select cube.obj --circle 400,400,20 --faces").out.find("primitives"), std::string::npos);
}

TEST_F(Reach, ClosestAnswersEachPoint) {
    EXPECT_TRUE(
        prints(run("closest cube.obj --point 0.5,0,-3 --point=-0.9,0,-6 --point 9,9,9 --max-distance 2 --json"),
               R"([{"point":[0.5,0,-3],"hits":[{"face":0,"position":[0.5,0.0,-5.0],"distance":2,"front_face":true}]},
                           {"hits":[{"face":5,"distance":0.1,"front_face":false}]}, {"hits":[]}])"));
    EXPECT_TRUE(hits("closest cube.obj --point 0,0.5,0 --clip 0,0,-1,-6 --caps", R"({"kind":"cap","distance":6})"));

    Process process(launch("closest cube.obj --point -"));
    process.send("4,5,-6\n");
    EXPECT_TRUE(mentions(process.read_line(), "^4, 5, -6: cube"));
    process.send("4,5\n");
    const Outcome outcome = process.finish();
    EXPECT_TRUE(mentions(outcome.out, "position +1, 1, -6\n.*distance +5\n"));
    EXPECT_TRUE(outcome.status == 2 && mentions(outcome.errors, "--point -: line 2"));
}

TEST_F(Reach, OverlapListsWhatIsInABall) {
    EXPECT_TRUE(selects("overlap cube.obj --sphere 0,0,-6,0.9", ""));
    EXPECT_TRUE(selects("overlap cube.obj --sphere 0,0,-6,1", R"({"object":"cube"})"));
    EXPECT_EQ(run("overlap cube.obj --sphere 0,0,-5,1.5 --enclosed --vertices --edges --faces").out,
              "cube (node 0), 4 vertices: 0-3, 4 edges: (0 1), (0 3), (1 2), (2 3), 1 face: 0\n");

    write_gltf("pair.gltf", {{"pair", {{-1, -1, 1, 1}, {8, -1, 9, 1}}}});
    EXPECT_TRUE(selects("overlap pair.gltf --sphere 0,0,-5,3 --enclosed", ""));
    EXPECT_TRUE(selects("overlap pair.gltf --sphere 0,0,-5,3 --enclosed --clip=-1,0,0,5", R"({"object":"pair"})"));
}

TEST_F(Reach, WrongValuesAreRefusedByName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"pick --at 1,1 --prefer back", "--prefer.*kind or front"},
        {"pick --at 1,1 --line-width -1", "--line-width.*negative"},
        {"snap --at 1,1 --radius 8 --corners", "--corners needs --crease"},
        {"snap --at 1,1 --radius 8 --no-vertices --no-edges --no-surfaces", "nothing to snap to"},
        {"select --circle 1,1,-1", "--circle.*negative"},
        {"select --circle 1,1,1 --box 0,0,1,1", "excludes"},
        {"closest", "--point is required"},
        {"closest --point 1,2", "--point.*3 numbers"},
        {"closest --point 1e200,0,0", "--point.*1e100"},
        {"overlap", "--sphere is required"},
        {"overlap --sphere 0,0,0,-1", "--sphere.*negative"},
        {"render -o a.png --format gif", "--format.*png or jpeg"}};
    for (const auto& [command, pattern] : cases) EXPECT_TRUE(refuses(run(command), 2, pattern)) << command;
}

} // namespace
} // namespace cli_test
