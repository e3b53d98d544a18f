#include "cli/fixture.hpp"

namespace cli_test {
namespace {

const std::string json = straight_on + " --json";
const std::string scenes = PICKRAY_CASES "/scenes/";

/// A door of two leaves, left and right of x = 0, before a wall. Its left leaf covers cursors 320 to 400.
class Door : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        write_gltf("door.gltf", {{"door", {{-1, -1, 0, 1}, {0, -1, 1, 1}}}, {"wall", {{-8, -8, 8, 8, -10}}}});
    }

    /// Runs `command` with a file of cases/scenes, whose path may have spaces.
    [[nodiscard]] Outcome run_on(const std::string& scene, const std::string& command) const {
        Launch with_scene = launch(command);
        with_scene.arguments.push_back(scenes + scene);
        return Process(with_scene).finish();
    }
};

TEST_F(Door, AHitHasEveryKey) {
    // The ray runs along (0.1, -0.05, -1), from the near plane at z = -1.
    EXPECT_TRUE(prints(run("pick door.gltf --at 440,420" + json), R"([{"cursor":[440,420],"hits":[{
        "object":"door","node":0,"instance":0,"part":1,"primitive":0,"face":2,"kind":"surface","vertices":[0,1,2],
        "position":[0.5,-0.25,-5.0],"normal":[0.0,0.0,1.0],"distance":4.024922359499621,"pixel_distance":0}]}])",
                       1e-12));
}

TEST_F(Door, InfoCountsAnObjectOnceWhateverItsParts) {
    EXPECT_TRUE(prints(run("info door.gltf --json"), R"([{"objects":2,"triangles":6,"segments":0,"points":0,
        "bounds":{"min":[-8,-8,-10],"max":[8,8,-5]},"animations":[]}])"));
}

TEST_F(Door, InfoCountsInstancesAndListsAnimations) {
    EXPECT_TRUE(prints(run_on("instancing.gltf", "info --json"), R"([{"objects":3}])"));
    EXPECT_TRUE(prints(run_on("animated-linear-9.gltf", "info --json"),
                       R"([{"animations":[{"name":"move","start":0,"end":2}]}])"));
}

TEST_F(Door, AllHitsCountTheSeamBetweenTwoPartsOnce) {
    EXPECT_TRUE(prints(run("pick door.gltf --all --at 400,380" + json),
                       R"([{"hits":[{"object":"door","part":0},{"object":"wall"}]}])"));
}

TEST_F(Door, AllHitsKeepPartsThatLieOnOneAnother) {
    write_gltf("decal.gltf", {{"sign", {{}, {}}}});
    EXPECT_TRUE(prints(run("pick decal.gltf --all --at 440,420" + json), R"([{"hits":[{"part":0},{"part":1}]}])"));
}

TEST_F(Door, AllHitsWithARadiusGiveEachObjectsBestPart) {
    EXPECT_TRUE(prints(run("pick door.gltf --all --radius 8 --at 403,380" + json),
                       R"([{"hits":[{"object":"door","part":1,"pixel_distance":0},{"object":"wall"}]}])"));
}

TEST_F(Door, SelectListsAnObjectOnceAndItsPartsOnRequest) {
    EXPECT_TRUE(prints(run("select door.gltf --box 350,350,450,450" + json),
                       R"([{"objects":[{"object":"door","node":0,"instance":0},{"object":"wall"}]}])"));
    EXPECT_TRUE(prints(run("select door.gltf --box 300,300,500,500 --enclosed --primitives" + json),
                       R"([{"objects":[{"part":0,"primitives":[0,1]},{"part":1,"primitives":[0,1]}]}])"));
}

TEST_F(Door, PixelsOnlyLeavesOutWhatIsHidden) {
    EXPECT_TRUE(prints(run("select door.gltf --box 350,350,450,450 --pixels-only" + json),
                       R"([{"objects":[{"object":"door"}]}])"));
}

TEST_F(Door, EnclosedMustHoldForEveryPart) {
    const std::string left_leaf = "select door.gltf --enclosed --box 300,300,420,500" + json;
    EXPECT_TRUE(prints(run(left_leaf), R"([{"objects":[]}])"));
    EXPECT_TRUE(prints(run(left_leaf + " --primitives"), R"([{"objects":[{"object":"door","part":0}]}])"));
    EXPECT_TRUE(prints(run("select door.gltf --enclosed --box 300,300,500,500" + json),
                       R"([{"objects":[{"object":"door"}]}])"));
}

TEST_F(Door, EnclosedMindsAPartBehindTheEyeButNotOneThatIsClippedAway) {
    write_gltf("pair.gltf", {{"pair", {{}, {.z = 5}}}});
    const std::string command = "select pair.gltf --enclosed --box 300,300,500,500" + json;
    EXPECT_TRUE(prints(run(command), R"([{"objects":[]}])"));
    EXPECT_TRUE(prints(run(command + " --clip 0,0,-1,0"), R"([{"objects":[{"object":"pair"}]}])"));
}

TEST_F(Door, AnEnclosedObjectIsVisibleIfAnyPartIs) {
    write_gltf("stack.gltf", {{"stack", {{.z = -6}, {}}}});
    EXPECT_TRUE(prints(run("select stack.gltf --enclosed --visible --box 300,300,500,500" + json),
                       R"([{"objects":[{"object":"stack"}]}])"));
}

TEST_F(Door, ExplainFindsThePartThatMattersAndNamesTheOccluder) {
    EXPECT_TRUE(prints(
        run("explain door.gltf --object door --at 440,420 --at 490,400" + json),
        R"([{"reason":"picked","part":1,"matches":1},{"reason":"missed","part":1,"pixel_distance":10.0}])", 1e-3));
    EXPECT_TRUE(prints(run("explain door.gltf --object wall --at 440,420" + json), R"([{"object":"wall","node":1,
        "reason":"occluded","message":"The object is behind 'door'.","hit":{"position":[1.0,-0.5,-10.0]},
        "occluder":{"object":"door","part":1}}])"));
    EXPECT_TRUE(prints(run("explain door.gltf --object door --at 440,420 --clip 0,0,-1,-7" + json),
                       R"([{"reason":"clipped","part":1}])"));
}

TEST_F(Door, ExplainChoosesAmongRepeatedNamesUnlessToldWhich) {
    write_gltf("twins.gltf", {{"twin", {{.z = -6}}}, {"twin", {{}}}});
    const std::string command = "explain twins.gltf --object twin --at 420,410" + json;
    EXPECT_TRUE(prints(run(command), R"([{"reason":"picked","node":1,"matches":2}])"));
    EXPECT_TRUE(prints(run(command + " --node 0"), R"([{"reason":"occluded","node":0,"matches":1}])"));
    EXPECT_TRUE(refuses(run(command + " --node 2"), 2, "--node 2"));
    EXPECT_TRUE(refuses(run(command + " --instance 1"), 2, "--instance 1"));
    EXPECT_TRUE(refuses(run("explain door.gltf --object doo --at 1,1"), 2, "--object 'doo'.*'door', 'wall'"));
}

TEST_F(Door, BoundsGiveOneBoxForAnObjectAndTheWayOutFromInside) {
    write_gltf("frame.gltf", {{"frame", {{-3, -1, -2, 1, -5}, {2, -1, 3, 1, -7}}}});
    EXPECT_TRUE(prints(run("pick frame.gltf --at 400,400" + json), R"([{"hits":[]}])"));
    EXPECT_TRUE(prints(run("pick frame.gltf door.gltf --bounds --all --at 400,400 --at -1,400" + json), R"([{"hits":[
        {"object":"frame","position":[0.0,0.0,-5.0],"primitive":null},{"object":"door"},{"object":"wall"}]},{"hits":[]}])"));
    EXPECT_TRUE(prints(run("pick frame.gltf --bounds --eye 0,0,-6 --target 0,0,-9 --near 0.1 --at 640,360 --json"),
                       R"([{"hits":[{"position":[0.0,0.0,-7.0],"distance":0.9}]}])"));
}

TEST_F(Door, SeveralModelsAreToldApart) {
    write_gltf("near.gltf", {{"door", {{.z = -2}}}});
    EXPECT_TRUE(prints(run("pick door.gltf --at 440,420 near.gltf --all" + json), R"([{"hits":[
        {"object":"door","model":1,"file":"near.gltf"},{"object":"door","model":0,"file":"door.gltf"},{"model":0}]}])"));
}

TEST_F(Door, SnapOptionsChooseWhatAttracts) {
    write("square.obj", "v -1 -1 -5\nv 1 -1 -5\nv 1 1 -5\nv -1 1 -5\nf 1 2 3 4\n");
    const std::string command = "snap square.obj --radius 8" + json;
    EXPECT_TRUE(prints(run(command + " --at 477,323 --at 477,403 --at 441,361"), R"([
        {"hits":[{"kind":"vertex","vertices":[2],"position":[1.0,1.0,-5.0]}]},
        {"hits":[{"kind":"edge","position":[1.0,-0.0375,-5.0]}]},{"hits":[{"kind":"edge","position":[0.5,0.5,-5.0]}]}])"));
    EXPECT_TRUE(prints(run(command + " --at 477,403 --midpoints"),
                       R"([{"hits":[{"kind":"midpoint","position":[1.0,0.0,-5.0]}]}])"));
    EXPECT_TRUE(prints(run(command + " --at 441,361 --crease 10"), R"([{"hits":[{"kind":"surface"}]}])"));
}

TEST_F(Door, BiasShowsAWireJustBehindASurface) {
    write("wire.obj", "o wire\nv -1 0 -5.01\nv 1 0 -5.01\nl 1 2\n");
    const std::string command = "pick door.gltf wire.obj --radius 4 --at 420,402" + json;
    EXPECT_TRUE(prints(run(command), R"([{"hits":[{"object":"door"}]}])"));
    EXPECT_TRUE(prints(run(command + " --bias 0.1"), R"([{"hits":[{"object":"wire","kind":"line"}]}])"));
}

TEST_F(Door, CullFollowsTheMaterialUnlessTold) {
    write("away.obj", "v -1 -1 -5\nv 0 1 -5\nv 1 -1 -5\nf 1 2 3\n");
    EXPECT_TRUE(prints(run("pick away.obj --at 400,400 --cull material" + json), R"([{"hits":[{}]}])"));
    EXPECT_TRUE(prints(run("pick away.obj --at 400,400 --cull back" + json), R"([{"hits":[]}])"));
    const std::string from_behind = "pick door.gltf --eye 0.5,0,-7 --target 0.5,0,0 --at 640,360 --json";
    EXPECT_TRUE(prints(run(from_behind), R"([{"hits":[]}])"));
    EXPECT_TRUE(prints(run(from_behind + " --cull none"), R"([{"hits":[{"object":"door"}]}])"));
}

TEST_F(Door, NegativeNumbersWorkInBothSpellingsAndClipPlanesAddUp) {
    const std::string expected = R"([{"cursor":[-0.5,-2],"hits":[]},{"hits":[{"position":[-0.5,-0.25,-10.0]}]}])";
    EXPECT_TRUE(prints(run("pick door.gltf --eye -.5,-.25,0 --target -.5,-.25,-1 --ortho 4 --near -1 --at -.5,-2 "
                           "--at 640,360 --clip -0,0,-1,-7 --clip -1,0,0,0 --json"),
                       expected));
    EXPECT_TRUE(prints(run("pick door.gltf --eye=-.5,-.25,0 --target=-.5,-.25,-1 --ortho=4 --near=-1 --at=-.5,-2 "
                           "--at=+640,3.6e2 --clip=-1,0,0,0 --clip=-0,0,-1,-7 --json"),
                       expected));
}

TEST_F(Door, AnAnimationIsChosenByNameOrIndexOrByTimeAlone) {
    write_gltf("still.gltf", {{"without an animation", {{.z = -50}}}});
    for (const char* pose : {"--animation move --time 1.5", "--animation 0 --time 1.5", "--time 1.5"}) {
        EXPECT_TRUE(prints(run_on("animated-linear-9.gltf", "pick still.gltf --at 490,395 " + (pose + json)),
                           R"([{"hits":[{"position":[2.25,0.125,-10.0]}]}])"));
    }
    EXPECT_TRUE(refuses(run_on("animated-linear-9.gltf", "info --animation 1"), 2, "--animation '1'.*0 'move'"));
    EXPECT_TRUE(refuses(run("info door.gltf --time 1"), 2, "--time.*no animation"));
}

TEST_F(Cli, WhatTheCameraFlagsLeaveOutFramesTheWholeSceneAtAnyScale) {
    for (const float scale : {1e-6F, 1.0F, 1e6F}) {
        write_gltf("far.gltf", {{"a", {{0, 0, scale, scale, 9 * scale}}}, {"b", {{-4 * scale, 0, 0, scale, -scale}}}});
        for (const char* flags :
             {"", " --up 0,0,1", " --fov 5", " --fov 140", " --target 1e3,0,0", " --size 200x900"}) {
            const std::string box = flags == std::string(" --size 200x900") ? "0,0,200,900" : "0,0,1280,720";
            EXPECT_TRUE(prints(run("select far.gltf --enclosed --json --box " + box + flags),
                               R"([{"objects":[{"object":"a"},{"object":"b"}]}])"))
                << scale << flags;
        }
    }
}

TEST_F(Cli, TheAutomaticPlanesCutNothingAheadOfTheEye) {
    write_gltf("deep.gltf", {{"close", {{.z = -1e-3F}}}, {"distant", {{.z = -1e3F}}}, {"behind", {{.z = 1}}}});
    for (const std::string lens : {"", " --ortho 3"}) {
        EXPECT_TRUE(prints(run("pick deep.gltf --all --eye 0.5,0,0 --target 0.5,0,-1 --at 640,360 --json" + lens),
                           R"([{"hits":[{"object":"close"},{"object":"distant"}]}])"));
    }
}

TEST_F(Cli, LookingStraightDownNeedsNoUp) {
    write("floor.obj", "v -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3\n");
    EXPECT_TRUE(prints(run("pick floor.obj --eye 0,5,0 --target 0,0,0 --ortho 7.2 --at 740,260 --json"),
                       R"([{"hits":[{"position":[1.0,0.0,-1.0]}]}])"));
}

} // namespace
} // namespace cli_test
