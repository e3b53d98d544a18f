// What a file names, and what it marks. marked.gltf has squares of side 2 at z = 1, before a wall at z = 0:
//   ghost (0, 3), not selectable;   shy (3, 3), not hoverable;   blink (6, 3), hidden from 1 s on;
//   fade (0, -3), clear from 1 s on;   arm (3, -3), with two joints and two morphs that lift it by 1 and by 4.
#include "cli/fixture.hpp"

namespace cli_test {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

class Marked : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        std::filesystem::copy_file(PICKRAY_SCENES "/marked.gltf", folder() / "marked.gltf");
    }

    /// The point (x, y) is at the cursor (100 + 10 x, 100 - 10 y).
    [[nodiscard]] Outcome ask(const std::string& command) const {
        return run(command + " marked.gltf --eye 0,0,10 --target 0,0,0 --ortho 20 --size 200x200");
    }

    [[nodiscard]] testing::AssertionResult finds(const std::string& command, const std::string& hit) const {
        return prints(ask(command + " --json"), R"([{"hits":[)" + hit + "]}]");
    }
};

TEST_F(Marked, InfoListsEachNameOnceOverAllModels) {
    write("more.mtl", "newmtl skin\nnewmtl oak\n");
    write("more.obj",
          "mtllib more.mtl\no wall\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl oak\nf 1 2 3\nusemtl skin\nf 3 2 1\n");
    EXPECT_TRUE(prints(run("info marked.gltf more.obj --json"), R"([{"objects":7,"names":{
        "objects":["wall","ghost","shy","blink","fade","arm"],"materials":["plaster","mist","skin","oak"],
        "joints":["shoulder","팔꿈치"],"morphs":["z=1","웃음"]}}])"));
    EXPECT_PRED_FORMAT2(IsSubstring,
                        "materials   plaster, mist, skin\njoints      shoulder, 팔꿈치\nmorphs      z=1, 웃음\n",
                        run("info marked.gltf").out);
}

TEST_F(Marked, TextListsOnlyTheFirstFewNames) {
    std::string library;
    std::string faces;
    for (int i = 0; i < 40; ++i) {
        library += "newmtl m" + std::to_string(i) + "\n";
        faces += "usemtl m" + std::to_string(i) + "\nf 1 2 3\n";
    }
    write("many.mtl", library);
    write("many.obj", "mtllib many.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n" + faces);
    EXPECT_PRED_FORMAT2(IsSubstring, "m10, m11 and 28 more\n", run("info many.obj").out);
}

TEST_F(Marked, AHitNamesItsMaterialAndJointWhereThereAreAny) {
    EXPECT_TRUE(finds("pick --at 124,132", R"({"object":"arm","material":"skin","joint":"shoulder"})"));
    EXPECT_TRUE(finds("snap --at 139,139 --radius 3", R"({"kind":"vertex","material":"skin","joint":"팔꿈치"})"));
    EXPECT_TRUE(prints(ask("explain --object wall --at 136,132 --json"),
                       R"([{"hit":{"material":"plaster"},"occluder":{"material":"skin","joint":"팔꿈치"}}])"));
    EXPECT_PRED_FORMAT2(IsSubstring, "  material  skin\n  joint     팔꿈치\n", ask("pick --at 136,132").out);
    for (const char* bare : {"pick --at 132,71", "pick --at 132,71 --json", "pick --at 124,132 --bounds --json"}) {
        const std::string answer = ask(bare).out;
        EXPECT_PRED_FORMAT2(IsSubstring, "position", answer);
        EXPECT_PRED_FORMAT2(IsNotSubstring, "material", answer);
        EXPECT_PRED_FORMAT2(IsNotSubstring, "joint", answer);
    }
}

TEST_F(Marked, MorphsAddUpAndSkipModelsThatLackThem) {
    write_gltf("other.gltf", {{"other", {{}}}});
    const std::string pick = "pick other.gltf --at 135,130 ";
    EXPECT_TRUE(finds(pick + "--morph z=1=0.5", R"({"position":[3.5,-3.0,1.5]})"));
    EXPECT_TRUE(finds(pick + "--morph=z=1=-1 --morph 웃음=+1 --time 0.5", R"({"position":[3.5,-3.0,4.0]})"));
    EXPECT_TRUE(finds(pick + "--morph 웃음=1 --morph 웃음=0.25", R"({"position":[3.5,-3.0,2.0]})"));
}

TEST_F(Marked, AnUnknownMorphListsTheKnownOnes) {
    write_gltf("other.gltf", {{"other", {{}}}});
    EXPECT_TRUE(refuses(ask("info other.gltf --morph smile=1"), 2, "--morph 'smile'.*'z=1', '웃음'"));
    EXPECT_TRUE(refuses(ask("info --morph 웃=1"), 2, "has '웃음', 'z=1'")) << "those like it come first";
    EXPECT_TRUE(refuses(run("info other.gltf --morph smile=1"), 2, "--morph 'smile'.*no named morph"));
}

TEST_F(Marked, AnEncodingDecodesNames) {
    write("chair.obj", "o \x88\xd6\x8e\x71\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_TRUE(prints(run("info chair.obj --encoding SHIFT_JIS --json"), R"([{"names":{"objects":["椅子"]}}])"));
    for (const std::string models : {"chair.obj", "gone.obj", ""}) {
        EXPECT_TRUE(refuses(run("info --encoding klingon " + models), 2, "--encoding.*'klingon'.*CP949"));
    }
}

TEST_F(Marked, EveryQueryPassesThroughWhatIsNotSelectable) {
    for (const std::string query : {"pick", "pick --all", "pick --radius 2", "pick --bounds", "snap --radius 2"}) {
        EXPECT_TRUE(finds(query + " --at 109,61", R"({"object":"wall"})")) << query;
    }
    for (const std::string flags : {"", " --visible", " --primitives"}) {
        EXPECT_TRUE(prints(ask("select --json --box 95,65,105,75" + flags), R"([{"objects":[{"object":"wall"}]}])"));
    }
    EXPECT_TRUE(finds("pick --at 132,71", R"({"object":"shy"})"));
    EXPECT_TRUE(prints(ask("explain --object ghost --at 102,71 --json"),
                       R"([{"reason":"not_selectable","hit":{"position":[0.2,2.9,1.0]}}])"));
    EXPECT_PRED_FORMAT2(IsSubstring, "reason    not_selectable\n", ask("explain --object ghost --at 1,1").out);
}

TEST_F(Marked, WhatAnAnimationHidesOrClearsIsNotPicked) {
    EXPECT_TRUE(finds("pick --at 162,71 --time 0.9", R"({"object":"blink"})"));
    EXPECT_TRUE(finds("pick --at 102,131 --time 0.9", R"({"object":"fade"})"));
    for (const std::string query : {"--at 162,71", "--at 162,71 --bounds", "--at 102,131"}) {
        EXPECT_TRUE(finds("pick --time 1.5 " + query, R"({"object":"wall"})")) << query;
    }
    EXPECT_TRUE(prints(ask("explain --object blink --at 162,71 --time 1.5 --json"), R"([{"reason":"hidden"}])"));
    EXPECT_TRUE(prints(ask("explain --object fade --at 102,131 --time 1.5 --json"), R"([{"reason":"cut_out"}])"));
}

TEST_F(Marked, ALoneObjectIsCountedWhetherItIsHiddenOrNotSelectable) {
    const auto keep_only = [&](const std::string& node) {
        std::string text = read("marked.gltf");
        const std::size_t roots = text.find("[0, 1, 2,");
        write("one.gltf", text.replace(roots, text.find(']', roots) - roots, "[" + node));
    };
    keep_only("1");
    EXPECT_TRUE(prints(run("info one.gltf --json"), R"([{"objects":1,"bounds":{"min":[-1,2,1],"max":[1,4,1]}}])"));
    keep_only("3");
    EXPECT_TRUE(prints(run("info one.gltf --time 1.5 --json"), R"([{"objects":1,"bounds":null}])"));
    EXPECT_TRUE(prints(run("render one.gltf --time 1.5 --size 8x8 --at 4,4 -o a.png --json"), R"([{"hits":[]}])"));
}

} // namespace
} // namespace cli_test
