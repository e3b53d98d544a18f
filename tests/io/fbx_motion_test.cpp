#include "io/fbx_file.hpp"
#include "io/support.hpp"

#include <bit>
#include <cmath>

namespace pickray::io::test {
namespace {

using Key = FbxFile::Key;

Model opened(const FbxFile& file) { return loaded_from("a.fbx", file.binary()); }

// Where the triangle's corner (1, 0, 0) is, or another.
Vec3 tip(const Model& model, const Moment& moment = {}, std::size_t corner = 1) {
    return corners_of(model, 0, moment).at(corner);
}

Vec3 tip_under(const FbxFile::Properties& properties) {
    FbxFile file;
    file.triangle(file.model("a", properties));
    return tip(opened(file));
}

TEST(FbxTransform, EveryStepOfTheChainApplies) {
    EXPECT_TRUE(is_near(tip_under({{"Lcl Translation", {0, 10, 0}}, {"PreRotation", {0, 0, 90}}}), {0, 11, 0}));
    EXPECT_TRUE(is_near(tip_under({{"PostRotation", {0, 0, 90}}}), {0, -1, 0}));
    EXPECT_TRUE(is_near(tip_under({{"PreRotation", {90, 0, 0}}, {"Lcl Rotation", {0, 0, 90}}}), {0, 0, 1}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {90, 0, 0}}, {"PostRotation", {0, 0, 90}}}), {0, 0, -1}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {0, 0, 90}}, {"RotationPivot", {3, 0, 0}}}), {3, -2, 0}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Scaling", {2, 1, 1}}, {"ScalingPivot", {3, 0, 0}}}), {-1, 0, 0}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {0, 0, 90}}, {"RotationOffset", {5, 0, 0}}}), {5, 1, 0}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {0, 0, 90}}, {"ScalingOffset", {5, 0, 0}}}), {0, 6, 0}));
}

TEST(FbxTransform, TheOrderAndThePreRotationCountOnlyWhileRotationIsActive) {
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {90, 0, 90}}}), {0, 1, 0}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {90, 0, 90}}, {"RotationOrder", {5}}}), {0, 0, 1}));
    EXPECT_TRUE(is_near(tip_under({{"Lcl Rotation", {90, 0, 90}},
                                   {"RotationOrder", {5}},
                                   {"PreRotation", {0, 0, 90}},
                                   {"RotationActive", {0}}}),
                        {0, 1, 0}));
}

TEST(FbxTransform, AGeometricOffsetMovesTheMeshButNotItsChildren) {
    FbxFile file;
    const auto arm = file.model(
        "arm",
        {{"GeometricTranslation", {0, 0, 4}}, {"GeometricRotation", {0, 0, 90}}, {"GeometricScaling", {2, 1, 1}}});
    file.triangle(arm);
    file.triangle(file.model("hand", {}, arm));
    const Model model = opened(file);
    EXPECT_TRUE(is_near(corners_of(model, 0)[1], {0, 2, 4}));
    EXPECT_TRUE(is_near(corners_of(model, 1)[1], {1, 0, 0}));
}

TEST(FbxTransform, AChildTakesItsParentsScaleWholeByAxisOrNotAtAll) {
    const auto under_stretched_parent = [](double inheritance) {
        FbxFile file;
        const auto parent = file.model("parent", {{"Lcl Scaling", {2, 3, 1}}});
        file.triangle(file.model(
            "child", {{"InheritType", {inheritance}}, {"Lcl Translation", {5, 0, 0}}, {"Lcl Rotation", {0, 0, 90}}},
            parent));
        return tip(opened(file));
    };
    EXPECT_TRUE(is_near(under_stretched_parent(1), {10, 3, 0}));
    EXPECT_TRUE(is_near(under_stretched_parent(0), {10, 2, 0}));
    EXPECT_TRUE(is_near(under_stretched_parent(2), {10, 1, 0}));
}

TEST(FbxTransform, ScaleCompensationUndoesOnlyTheParentsOwnScale) {
    FbxFile file;
    const auto top = file.model("top", {{"Lcl Scaling", {5, 5, 5}}});
    const auto parent = file.model("parent", {{"Lcl Scaling", {2, 2, 2}}, {"InheritType", {0}}}, top);
    file.triangle(file.model("child", {{"InheritType", {2}}, {"Lcl Translation", {0, 1, 0}}}, parent));
    EXPECT_TRUE(is_near(tip(opened(file)), {5, 10, 0}));
}

// The height of a triangle that follows one curve.
struct Lift {
    explicit Lift(const std::vector<Key>& keys, const FbxFile::Properties& range = {}) {
        const auto model = file.model("lift");
        file.triangle(model);
        file.take("up", range);
        curve = file.animate(model, "Lcl Translation", "d|Z", keys);
    }

    // Text files spell the tangents in another way.
    [[nodiscard]] double at(double time) const {
        const double height = tip(opened(file), {0, time}).z;
        EXPECT_EQ(tip(loaded_from("a.fbx", file.text()), {0, time}).z, height);
        return height;
    }

    FbxFile file;
    FbxFile::Id curve = 0;
};

constexpr std::uint32_t by_user = 0x408;
constexpr std::uint32_t automatic = 0x108;

TEST(FbxCurve, SteppedKeysHoldThisValueOrTheNext) {
    const Lift lift({{0, 1, 0x2}, {1, 2, 0x102}, {2, 7}});
    EXPECT_EQ(lift.at(0.99), 1);
    EXPECT_EQ(lift.at(1), 2);
    EXPECT_EQ(lift.at(1.01), 7);
}

TEST(FbxCurve, CubicKeysFollowTheirSlopes) {
    // t^3 has the slopes 0 and 12 at 0 and 2.
    EXPECT_NEAR(Lift({{0, 0, by_user, 0, 12}, {2, 8, by_user}}).at(0.5), 0.125, 1e-9);
}

TEST(FbxCurve, WeightsLengthenTheHandles) {
    // The Bézier curve over (0, 0), (0.9, 0), (0.9, 1) and (1, 1) has its middle at (0.8, 0.5).
    const auto weights = std::bit_cast<float>(1000U << 16 | 9000U);
    EXPECT_NEAR(Lift({{0, 0, by_user | 0x3000000, 0, 0, weights}, {1, 1, by_user}}).at(0.8), 0.5, 1e-9);
}

TEST(FbxCurve, AutomaticTangentsComeFromTheNeighbours) {
    // The slopes are 1 at the start and (1 + 3) / 2 after it, so the middle lies (2 - 1) / 8 under the chord.
    EXPECT_NEAR(Lift({{0, 0, automatic}, {1, 1, automatic}, {2, 4, automatic}}).at(0.5), 0.375, 1e-9);
    // With no tension, continuity or bias, they are the same.
    EXPECT_NEAR(Lift({{0, 0, 0x208}, {1, 1, 0x208}, {2, 4, 0x208}}).at(0.5), 0.375, 1e-9);
    // Full tension flattens both ends, which gives 3t^2 - 2t^3.
    EXPECT_NEAR(Lift({{0, 0, 0x208, 1}, {1, 1, 0x208, 1}, {2, 4, 0x208, 1}}).at(0.25), 0.15625, 1e-9);
}

TEST(FbxCurve, ClampedTangentsDoNotOvershoot) {
    const auto after_a_step = [](std::uint32_t flags) {
        return Lift({{0, 0, flags}, {1, 1, flags}, {2, 1, flags}}).at(1.3);
    };
    EXPECT_GT(after_a_step(automatic), 1.05);
    EXPECT_NEAR(after_a_step(automatic | 0x1000), 1, 1e-12);
    EXPECT_NEAR(after_a_step(automatic | 0x6000), 1, 1e-12);
}

TEST(FbxCurve, GoesOnBeyondItsKeysAsItSays) {
    const auto beyond = [](const char* mode, double cycles, double seconds) {
        Lift lift({{5, 0}, {6, 4}}, {{"LocalStop", {10 * FbxFile::ticks_per_second}}});
        for (const char* side : {"Pre-Extrapolation", "Post-Extrapolation"}) {
            lift.file.append(lift.curve, {.name = side, .children = {{"Type", {mode}}, {"Repetition", {}, {cycles}}}});
        }
        return lift.at(seconds);
    };
    EXPECT_NEAR(beyond("C", -1, 7.25), 4, 1e-6);
    EXPECT_NEAR(beyond("K", -1, 7.25), 9, 1e-6);
    EXPECT_NEAR(beyond("R", -1, 7.25), 1, 1e-6);
    EXPECT_NEAR(beyond("R", -1, 4.25), 1, 1e-6);
    EXPECT_NEAR(beyond("R", 1, 7.25), 4, 1e-6);
    EXPECT_NEAR(beyond("M", -1, 6.25), 3, 1e-6);
    EXPECT_NEAR(beyond("M", -1, 7.25), 1, 1e-6);
    EXPECT_NEAR(beyond("M", -1, 4.25), 3, 1e-6);
    EXPECT_NEAR(beyond("A", -1, 7.25), 9, 1e-6);
    EXPECT_NEAR(beyond("A", -1, 4.25), -3, 1e-6);
}

TEST(FbxAnimation, TimeStartsWithTheTakesOwnRange) {
    const Lift lift({{0, 0}, {8, 8}},
                    {{"LocalStart", {2 * FbxFile::ticks_per_second}}, {"LocalStop", {5 * FbxFile::ticks_per_second}}});
    const Model model = opened(lift.file);
    EXPECT_EQ(model.animations()[0].name, "up");
    EXPECT_EQ(model.animations()[0].start, 0);
    EXPECT_NEAR(model.animations()[0].end, 3, 1e-9);
    EXPECT_NEAR(lift.at(1), 3, 1e-6);
    EXPECT_NEAR(lift.at(99), 5, 1e-6);
}

TEST(FbxAnimation, AWholeTurnAboutAPivotInOneKeyGoesAllTheWayRound) {
    FbxFile file;
    const auto blade = file.model("blade", {{"RotationPivot", {3, 0, 0}}, {"Lcl Translation", {0, 0, 7}}});
    file.triangle(blade);
    file.take("spin");
    file.animate(blade, "Lcl Rotation", "d|Z", {{0, 0}, {4, 360}});
    EXPECT_TRUE(is_near(tip(opened(file), {0, 1}), {3, -2, 7}));
    EXPECT_TRUE(is_near(tip(opened(file), {0, 2}), {5, 0, 7}));
}

TEST(FbxAnimation, LayersAddBlendOrReplace) {
    const auto layered = [](const FbxFile::Properties& layer, const char* property, const char* base_axis, double base,
                            double over) {
        FbxFile file;
        const auto model = file.model("a");
        file.triangle(model);
        file.take("both");
        file.animate(model, property, base_axis, {{0, base}});
        file.layer(layer);
        file.animate(model, property, "d|X", {{0, over}});
        return corners_of(opened(file), 0, {0, 0});
    };
    const auto slid = [&](const FbxFile::Properties& layer) {
        return layered(layer, "Lcl Translation", "d|X", 2, 10)[0].x;
    };
    EXPECT_EQ(slid({{"Weight", {50}}}), 7);
    EXPECT_EQ(slid({{"Weight", {50}}, {"BlendMode", {2}}}), 6);
    EXPECT_EQ(slid({{"BlendMode", {1}}}), 10);
    EXPECT_EQ(slid({{"Mute", {1}}}), 2);
    EXPECT_NEAR(layered({{"Weight", {50}}}, "Lcl Scaling", "d|X", 2, 9)[1].x, 6, 1e-9);
    // Half of a turn of 120 degrees about x, and then the base's quarter turn about y, which is a gimbal lock.
    EXPECT_TRUE(is_near(layered({{"Weight", {50}}}, "Lcl Rotation", "d|Y", 90, 120)[2], {std::sqrt(0.75), 0.5, 0}));
}

TEST(FbxAnimation, VisibilityHidesABranchAndSaysSo) {
    FbxFile file;
    const auto lamp = file.model("lamp");
    file.triangle(file.model("bulb", {}, lamp));
    file.triangle(file.model("free", {{"Visibility Inheritance", {0}}, {"Lcl Translation", {2, 0, 0}}}, lamp));
    file.triangle(file.model("off", {{"Visibility", {0}}, {"Lcl Translation", {4, 0, 0}}}));
    file.take("blink");
    file.animate(lamp, "Visibility", "d|Visibility", {{0, 1, 0x2}, {1, 0, 0x2}, {2, 1}});
    const Model model = opened(file);
    EXPECT_TRUE(hit_at(model, 0.2, 0.2, {0, 0.5}));
    EXPECT_FALSE(hit_at(model, 0.2, 0.2, {0, 1.5}));
    EXPECT_TRUE(hit_at(model, 2.2, 0.2, {0, 1.5}));
    EXPECT_FALSE(hit_at(model, 4.2, 0.2));
    EXPECT_EQ(model.placements()->at(1).visible, std::nullopt);
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"'bulb' and 1 more", "visibility"}));
}

TEST(FbxSkin, JointsWithPreRotationsBendItOnce) {
    // The elbow, at (2, 0, 0), is bound straight. It is posed by a quarter turn before its own.
    FbxFile file;
    const auto shoulder = file.model("shoulder");
    const auto elbow = file.model("elbow", {{"Lcl Translation", {2, 0, 0}}, {"PreRotation", {0, 0, 90}}}, shoulder);
    const auto mesh =
        file.mesh(file.model("arm", {{"Lcl Translation", {0, 0, 9}}}), {4, 0, 0, 4, 2, 0, 0, 1, 0}, {0, 1, -3});
    file.bind(mesh, file.bind(mesh, 0, shoulder, {0, 0, 0}, {1}, {0.1}), elbow, {2, 0, 0}, {0, 1}, {1, 0.3});
    file.take("wave");
    file.animate(elbow, "Lcl Rotation", "d|Z", {{0, 0}, {1, 90}});
    const Model model = opened(file);
    EXPECT_TRUE(is_near(tip(model, {0, 0}, 0), {2, 2, 0}));
    EXPECT_TRUE(is_near(tip(model, {0, 1}, 0), {0, 0, 0}));
    EXPECT_TRUE(is_near(tip(model, {0, 1}, 1), Vec3{4, 2, 0} * 0.25 + Vec3{0, -2, 0} * 0.75));
    // The vertex that no bone holds goes with its own model.
    EXPECT_TRUE(is_near(tip(model, {0, 1}, 2), {0, 1, 9}));
    EXPECT_EQ(model.names().joints, (std::vector<std::string>{"shoulder", "elbow"}));
    EXPECT_EQ(model.joint_names(0)[1], "elbow");
}

TEST(FbxSkin, TheMeshsGeometricOffsetComesBeforeItAndTheBonesDoesNot) {
    FbxFile file;
    const auto bone = file.model("bone", {{"Lcl Rotation", {0, 0, 90}}, {"GeometricTranslation", {50, 0, 0}}});
    file.bind(file.triangle(file.model("skin", {{"GeometricTranslation", {3, 0, 0}}})), 0, bone, {0, 0, 0}, {0, 1, 2},
              {1, 1, 1});
    EXPECT_TRUE(is_near(tip(opened(file)), {0, 4, 0}));
}

TEST(FbxBlendShape, HasItsDefaultWeightItsAnimationAndItsName) {
    FbxFile file;
    const auto smile = file.blend_shape(file.triangle(file.model("face")), "smile", 25, {{8, 100}});
    file.take("grin");
    file.animate(smile, "DeformPercent", "d|DeformPercent", {{0, 0}, {1, 100}});
    const Model model = opened(file);
    EXPECT_EQ(model.names().morphs, std::vector<std::string>{"smile"});
    EXPECT_NEAR(tip(model, {}, 0).z, 2, 1e-6);
    EXPECT_NEAR(tip(model, {0, 0.5}, 0).z, 4, 1e-6);
    EXPECT_NEAR(tip(model, {0, 0.5, {{"smile", -1}}}, 0).z, -8, 1e-6);
    EXPECT_EQ(model.placements({.morphs = {{"frown", 1}}}).error().code, ErrorCode::out_of_range);
    EXPECT_EQ(model.placements({.morphs = {{"smile", 1e300}}}).error().code, ErrorCode::not_finite);
}

TEST(FbxBlendShape, PassesThroughItsInBetweens) {
    FbxFile file;
    file.blend_shape(file.triangle(file.model("lid")), "blink", 0, {{2, 100}, {10, 50}});
    const Model model = opened(file);
    for (const auto& [weight, height] :
         {std::pair{0.25, 5.0}, {0.5, 10.0}, {0.75, 6.0}, {1.0, 2.0}, {1.25, -2.0}, {-0.25, -5.0}}) {
        EXPECT_NEAR(tip(model, {.morphs = {{"blink", weight}}}, 0).z, height, 1e-6) << weight;
    }
}

TEST(FbxBlendShape, AFullWeightOfNearlyNothingCountsAsTheUsualOne) {
    FbxFile file;
    file.blend_shape(file.triangle(file.model("lid")), "blink", 50, {{2, 1e-323}});
    EXPECT_NEAR(tip(opened(file), {}, 0).z, 1, 1e-6);
}

TEST(FbxBlendShape, IsReadFromInsideTheGeometryOfVersion7100) {
    FbxFile file;
    const FbxFile::Record shape{
        "Shape", {"lift"}, {}, 0, {FbxFile::array("Indexes", {0}, 'i'), FbxFile::array("Vertices", {0, 0, 8})}};
    const auto mesh = file.add("Geometry", "", "Mesh", {{"lift", {50}}},
                               {FbxFile::array("Vertices", {0, 0, 0, 1, 0, 0, 0, 1, 0}),
                                FbxFile::array("PolygonVertexIndex", {0, 1, -3}, 'i'), shape});
    file.connect(mesh, file.model("old"));
    file.take("rise");
    file.animate(mesh, "lift", "d|lift", {{0, 0}, {1, 100}});
    const Model model = loaded_from("a.fbx", file.binary(7100));
    EXPECT_NEAR(tip(model, {}, 0).z, 4, 1e-6);
    EXPECT_NEAR(tip(model, {0, 0.25}, 0).z, 2, 1e-6);
}

} // namespace
} // namespace pickray::io::test
