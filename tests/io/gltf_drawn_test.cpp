#include "io/gltf_file.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace pickray::io::test {
namespace {

// A triangle whose first corner follows joint 0, whose second follows joint 1, and whose third follows both.
GltfFile rigged_triangle(const std::vector<float>& weights = {1, 0, 0, 0, 0, 1, 0, 0, 3, 3, 0, 0}) {
    GltfFile file;
    file.triangle();
    file.accessor<std::uint8_t>({0, 1, 200, 0, 0, 1, 0, 0, 0, 1, 0, 0}, "VEC4");
    file.floats(weights, "VEC4");
    return file;
}

// Node 0 has the mesh, 1 and 2 are the joints, and 3 is the parent of all three.
std::string rig(const std::string& mesh_node, const std::string& root, const std::string& skin = "") {
    return R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{)" +
           skin + R"("joints": [1, 2]}], "nodes": [{)" + mesh_node + R"("mesh": 0, "skin": 0},
        {"translation": [0, 0, 1]}, {"translation": [2, 0, 1]}, {)" +
           root + R"("children": [0, 1, 2]}])";
}

TEST(GltfSkins, JointsAlonePlaceTheVertices) {
    GltfFile file = rigged_triangle();
    file.floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1},
                "MAT4");
    const Model model = file.load(rig(R"("translation": [50, 0, 0], "scale": [0, 0, 0],)",
                                      R"("translation": [0, 10, 0],)", R"("inverseBindMatrices": 3,)"));
    EXPECT_EQ(corners_of(model), (std::vector<Vec3>{{0, 10, 1}, {2, 10, 1}, {0.5, 11, 1}}));
    EXPECT_TRUE(hit_at(model, 1.5, 10.1));
}

TEST(GltfSkins, AMirroredCharacterKeepsItsFront) {
    const std::optional<Hit> hit = hit_at(rigged_triangle().load(rig("", R"("scale": [-1, 1, 1],)")), -1, 0.2);
    ASSERT_TRUE(hit);
    EXPECT_TRUE(is_near(hit->normal, {0, 0, 1}));
}

TEST(GltfSkins, AFarOffSkeletonKeepsItsMillimetres) {
    const Model model = rigged_triangle().load(rig("", R"("translation": [5400000.123, 0, 0],)"));
    EXPECT_TRUE(hit_at(model, 5400000.124, 0.0005));
    EXPECT_FALSE(hit_at(model, 5400000.122, 0.0005));
    EXPECT_LT(std::abs(model.placements()->at(0).palette.at(1)(0, 3)), 3);
}

TEST(GltfSkins, AVertexWithoutWeightsStaysAtRest) {
    const Model model = rigged_triangle({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}).load(rig("", ""));
    EXPECT_EQ(corners_of(model), (std::vector<Vec3>{{0, 0, 1}, {3, 0, 1}, {0, 1, 0}}));
}

TEST(GltfSkins, EightInfluencesCountAndOfMoreTheStrongest) {
    GltfFile file;
    file.floats({0, 0, 0}, "VEC3");
    file.accessor<std::uint16_t>({0, 0, 0, 0}, "VEC4");
    file.accessor<std::uint16_t>({1, 1, 1, 1}, "VEC4");
    file.accessor<std::uint8_t>({16, 16, 16, 16}, "VEC4", R"("normalized": true)");
    file.accessor<std::uint8_t>({48, 48, 48, 48}, "VEC4", R"("normalized": true)");
    const std::string eight = replaced(rig("", ""), R"("JOINTS_0": 1, "WEIGHTS_0": 2})",
                                       R"("JOINTS_0": 1, "WEIGHTS_0": 3, "JOINTS_1": 2, "WEIGHTS_1": 4}, "mode": 0)");
    EXPECT_TRUE(is_near(corners_of(file.load(eight))[0], {1.5, 0, 1}));
    const Model twelve = file.load(replaced(eight, R"("JOINTS_1")", R"("JOINTS_2": 2, "WEIGHTS_2": 4, "JOINTS_1")"));
    EXPECT_TRUE(is_near(corners_of(twelve)[0], {2, 0, 1}));
    EXPECT_EQ(twelve.warnings().size(), 1U);
}

TEST(GltfSkins, BadJointsAndWeightsAreRefused) {
    EXPECT_TRUE(mentions(rigged_triangle().refusal(replaced(rig("", ""), "[1, 2]}", "[1]}")).message,
                         {"node 0", "joint 1 is out of range"}));
    EXPECT_TRUE(mentions(rigged_triangle({1, 0, 0, 0, 2, -1, 0, 0, 1, 0, 0, 0}).refusal(rig("", "")).message,
                         {"vertex 1", "negative"}));
    EXPECT_TRUE(mentions(rigged_triangle().refusal(rig("", "", R"("inverseBindMatrices": 0,)")).message, {"skin 0"}));
}

TEST(GltfMorphs, ANodesWeightsComeBeforeItsMeshsAndAnimationBeforeBoth) {
    GltfFile file;
    file.triangle();
    file.floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
    file.floats({0, 2}, "SCALAR");
    file.floats({9, 0, 9, 8}, "SCALAR");
    const Model model = file.load(R"("meshes": [{"weights": [7, 0.5], "primitives": [
        {"attributes": {"POSITION": 0}, "targets": [{"NORMAL": 1}, {"POSITION": 1}]}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0, -2]}],
        "animations": [{"samplers": [{"input": 2, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "weights"}}]}])");
    EXPECT_EQ(corners_of(model, 0)[0].z, 0.5);
    EXPECT_EQ(corners_of(model, 1)[0].z, -2);
    EXPECT_EQ(corners_of(model, 0, {0, 1})[0].z, 0.5);
    EXPECT_NEAR(hit_at(model, 0.2, 0.2, {0, 1}).value().position.z, 4, 1e-6);
}

std::string animated(const std::string& path, const std::string& interpolation, const std::vector<float>& times,
                     const std::vector<float>& values, const std::string& node = "") {
    GltfFile file;
    file.triangle();
    file.floats(times, "SCALAR");
    file.floats(values, path == "rotation" ? "VEC4" : "VEC3");
    return file.text(one_primitive("", "", node) + R"(, "animations": [{"name": "go", "samplers": [
        {"input": 1, "output": 2, "interpolation": ")" +
                     interpolation + R"("}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": ")" +
                     path + R"("}}]}])");
}

// Where the corner (1, 0, 0) is.
Vec3 tip_at(const std::string& file, double time) { return corners_of(loaded_from("a.gltf", file), 0, {0, time})[1]; }

TEST(GltfAnimation, LinearKeysAreClampedAtBothEnds) {
    const std::string file = animated("translation", "LINEAR", {1, 3, 4}, {0, 1, 0, 0, 5, 0, 0, 6, 0});
    EXPECT_TRUE(is_near(tip_at(file, -7), {1, 1, 0}));
    EXPECT_TRUE(is_near(tip_at(file, 1.5), {1, 2, 0}));
    EXPECT_TRUE(is_near(tip_at(file, 3), {1, 5, 0}));
    EXPECT_TRUE(is_near(tip_at(file, 99), {1, 6, 0}));
    const Model model = loaded_from("a.gltf", file);
    EXPECT_EQ(model.animations()[0].name, "go");
    EXPECT_EQ(model.animations()[0].start, 1);
    EXPECT_EQ(model.animations()[0].end, 4);
    EXPECT_TRUE(is_near(corners_of(model)[1], {1, 0, 0}));
}

TEST(GltfAnimation, AStepHoldsUntilTheNextKey) {
    const std::string file = animated("scale", "STEP", {0, 1}, {2, 2, 2, 3, 3, 3});
    EXPECT_TRUE(is_near(tip_at(file, 0.999), {2, 0, 0}));
    EXPECT_TRUE(is_near(tip_at(file, 1), {3, 0, 0}));
}

TEST(GltfAnimation, AStepIsTakenAtTheTimeThatWasMeantThoughAFloatMissesIt) {
    static_assert(0.1F > 0.1);
    EXPECT_TRUE(is_near(tip_at(animated("scale", "STEP", {0, 0.1F}, {2, 2, 2, 3, 3, 3}), 0.1), {3, 0, 0}));
}

TEST(GltfAnimation, RotationsTurnEvenlyAndTheShortWay) {
    // A third of a turn about z, written as the negative of its usual quaternion.
    const std::string file = animated("rotation", "LINEAR", {0, 1}, {0, 0, 0, 1, 0, 0, -std::sqrt(0.75F), -0.5F});
    EXPECT_TRUE(is_near(tip_at(file, 0.25), {std::cos(std::numbers::pi / 6), 0.5, 0}));
}

TEST(GltfAnimation, ASplineFollowsTheCubicThatItsTangentsGive) {
    // y = t^3 from t = 1 to 3, with slopes of 3 and 27. The outer tangents must not count.
    const std::string file =
        animated("translation", "CUBICSPLINE", {1, 3}, {9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9});
    for (const double t : {1.0, 1.5, 2.0, 2.9, 3.0}) EXPECT_TRUE(is_near(tip_at(file, t), {1, t * t * t, 0}));
}

TEST(GltfAnimation, ASplineRotationDoesNotScale) {
    const std::string file = animated("rotation", "CUBICSPLINE", {0, 1},
                                      {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0});
    EXPECT_TRUE(is_near(tip_at(file, 0.5), {0, 1, 0}));
}

TEST(GltfAnimation, AMatrixKeepsWhatIsNotAnimated) {
    const std::string file =
        animated("translation", "LINEAR", {0}, {0, 0, 5}, R"("matrix": [0,2,0,0, 3,0,0,0, 0,0,4,0, 7,7,7,1])");
    EXPECT_TRUE(is_near(tip_at(file, 0), {0, 2, 5}));
    EXPECT_TRUE(is_near(corners_of(loaded_from("a.gltf", file), 0, {0, 0})[2], {3, 0, 5}));
}

TEST(GltfAnimation, BadKeysAreRefused) {
    const auto message = [](const std::vector<float>& times, const std::vector<float>& values) {
        return refusal_of("a.gltf", animated("scale", "LINEAR", times, values)).message;
    };
    EXPECT_TRUE(mentions(message({1, 0}, {1, 1, 1, 1, 1, 1}), {"animation 0", "key 1 is earlier"}));
    EXPECT_TRUE(mentions(message({0, 1}, {1, 1, 1}), {"animation 0", "3 numbers for 2 keys"}));
    EXPECT_TRUE(mentions(message({0}, {1, std::numeric_limits<float>::infinity(), 1}), {"key 0 is not finite"}));
}

TEST(Model, PlaceMovesWhatAddToAdded) {
    const Model model = loaded_from("a.gltf", animated("translation", "LINEAR", {0, 1}, {0, 0, 0, 8, 0, 0}));
    Scene scene;
    const std::vector<ObjectId> ids = *model.add_to(scene, {.first_user_data = 40, .layers = 6});
    EXPECT_EQ(scene.describe(ids.at(0))->layers, 6U);
    const Ray ray{{4.1, 0.1, 1}, {0, 0, -1}};
    EXPECT_FALSE(scene.raycast(ray));
    ASSERT_TRUE(scene.set_placements(ids, *model.placements({0, 0.5})));
    EXPECT_EQ(scene.raycast(ray).value().user_data, 40U);

    std::vector<Placement> broken = *model.placements();
    broken[0].transform(0, 3) = std::numeric_limits<double>::quiet_NaN();
    EXPECT_EQ(scene.set_placements(ids, broken).error().code, ErrorCode::not_finite);
    EXPECT_EQ(scene.set_placements(ids, {}).error().code, ErrorCode::invalid_argument);
    EXPECT_EQ(model.add_to(scene, {.moment = {1, 0}}).error().code, ErrorCode::out_of_range);
    EXPECT_EQ(model.placements({0, std::numeric_limits<double>::infinity()}).error().code, ErrorCode::not_finite);
    EXPECT_EQ(scene.size(), 1U);
    EXPECT_TRUE(scene.raycast(ray));
}

TEST(Model, ASceneOutlivesIt) {
    Scene scene;
    ASSERT_TRUE(rigged_triangle().load(rig("", "")).add_to(scene));
    EXPECT_TRUE(scene.raycast(Ray{{1, 0.2, 5}, {0, 0, -1}}));
}

// Two by two texels, whose alphas are 255 and 0 above, 100 and 255 below.
std::string checker() { return png(2, {9, 9, 9, 255, 9, 9, 9, 0, 9, 9, 9, 100, 9, 9, 9, 255}); }

// A large triangle on which set 0 is (x, y) and set 1 is (y, x). Vertex alpha falls from 1 at x = 0 to 0 at x = 4.
struct Card {
    std::string material = R"("alphaMode": "MASK")";
    std::string texture = R"("index": 0)";
    std::string sampler = R"("magFilter": 9728)";
    std::string factor = "1";
    std::string colors;
    std::string uri = data_uri(checker());

    [[nodiscard]] std::string text() const {
        GltfFile file;
        file.floats({0, 0, 0, 4, 0, 0, 0, 4, 0}, "VEC3");
        file.floats({0, 0, 4, 0, 0, 4}, "VEC2");
        file.floats({0, 0, 0, 4, 4, 0}, "VEC2");
        file.accessor<std::uint16_t>({0, 0, 0, 65535, 0, 0, 0, 0, 0, 0, 0, 65535}, "VEC4", R"("normalized": true)");
        return file.text(one_primitive(R"("material": 0)", colors + R"("TEXCOORD_0": 1, "TEXCOORD_1": 2)") +
                         R"(, "materials": [{)" + material +
                         R"(, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, )" + factor +
                         R"(], "baseColorTexture": {)" + texture + R"(}}}], "samplers": [{)" + sampler +
                         R"(}], "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": ")" + uri + R"("}])");
    }

    [[nodiscard]] Model load(const LoadOptions& options = {}) const { return loaded_from("a.gltf", text(), options); }

    // The four texel centres from (x, 0) on, in reading order: '#' where the card is hit.
    static std::string pattern(const Model& model, double x = 0) {
        std::string result;
        for (const Vec2 at : {Vec2{0.25, 0.25}, Vec2{0.75, 0.25}, Vec2{0.25, 0.75}, Vec2{0.75, 0.75}}) {
            result += hit_at(model, x + at.x, at.y) ? '#' : '.';
        }
        return result;
    }
    [[nodiscard]] std::string pattern(double x = 0) const { return pattern(load(), x); }
};

TEST(GltfMaterials, AlphaModesCutOutAsGltfDoes) {
    EXPECT_EQ(Card{}.pattern(), "#..#");
    EXPECT_EQ(Card{R"("alphaMode": "MASK", "alphaCutoff": 0.3)"}.pattern(), "#.##");
    EXPECT_EQ(Card{R"("alphaMode": "MASK", "alphaCutoff": 0)"}.pattern(), "####");
    EXPECT_EQ(Card{R"("alphaMode": "BLEND")"}.pattern(), "#.##");
    EXPECT_EQ(Card{R"("alphaMode": "OPAQUE")"}.pattern(), "####");
    EXPECT_EQ((Card{.material = R"("alphaMode": "MASK", "alphaCutoff": 0.2)",
                    .uri = data_uri(png(2, {9, 9, 9, 51, 9, 9, 9, 50, 9, 9, 9, 52, 9, 9, 9, 0}))}
                   .pattern()),
              "#.#.");
    EXPECT_EQ(Card{.factor = "0.4"}.pattern(), "....");
    EXPECT_EQ((Card{.material = R"("alphaMode": "MASK", "alphaCutoff": 0.7)", .factor = "0.7"}.pattern()), "#..#");
}

TEST(GltfExtensions, AnOffsetThatIsLeftOutIsAWarning) {
    const std::string centred = R"("extensions": {"CESIUM_RTC": {"center": [1, 2, 3]}}, "materials")";
    const Model model = loaded_from("a.gltf", replaced(Card{}.text(), R"("materials")", centred));
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"CESIUM_RTC"}));
}

TEST(GltfMaterials, VertexAlphaCounts) {
    const Card card{.colors = R"("COLOR_0": 3,)"};
    EXPECT_EQ(card.pattern(1), "#..#");
    EXPECT_EQ(card.pattern(2), "....");
}

TEST(GltfMaterials, TheSamplerGivesTheFilterAndTheWrapping) {
    EXPECT_EQ(Card{}.pattern(1), "#..#");
    EXPECT_EQ(Card{.sampler = R"("wrapS": 33648)"}.pattern(1), ".##.");
    EXPECT_EQ(Card{.sampler = R"("wrapS": 33071)"}.pattern(1), "..##");
    // Two fifths of the way from alpha 100 to alpha 255 is 162.
    EXPECT_FALSE(hit_at(Card{}.load(), 0.25, 0.55));
    EXPECT_TRUE(hit_at(Card{.sampler = ""}.load(), 0.25, 0.55));
}

TEST(GltfMaterials, TheTextureChoosesItsCoordinatesAndTransformsThem) {
    const auto pattern = [](const std::string& members) {
        return Card{R"("alphaMode": "BLEND")", R"("index": 0, )" + members}.pattern();
    };
    const auto transformed = [&](const std::string& members) {
        return pattern(R"("extensions": {"KHR_texture_transform": {)" + members + "}}");
    };
    EXPECT_EQ(pattern(R"("texCoord": 1)"), "##.#");
    EXPECT_EQ(transformed(R"("texCoord": 1)"), "##.#");
    EXPECT_EQ(transformed(""), "#.##");
    EXPECT_EQ(transformed(R"("offset": [0.5, 0], "scale": [1, 0.5])"), ".#.#");
    // As in the extension's own example, this quarter turn takes (u, v) to (v, 1 - u).
    EXPECT_EQ(transformed(R"("offset": [0, 1], "rotation": 1.57079632679)"), "###.");
}

TEST(GltfMaterials, SpecularGlossinessKeepsItsAlphaInTheDiffuseColour) {
    const Card card{.material = R"("alphaMode": "MASK", "extensions": {"KHR_materials_pbrSpecularGlossiness":
                        {"diffuseTexture": {"index": 0}}})",
                    .factor = "0"};
    EXPECT_EQ(card.pattern(), "#..#");
}

TEST(GltfMaterials, BackFacesAreCulledUnlessDoubleSided) {
    const auto cull = [](const char* material, const AddOptions& options = {}) {
        Scene scene;
        return scene.describe(Card{material}.load().add_to(scene, options)->at(0))->cull;
    };
    EXPECT_EQ(cull(R"("doubleSided": false)"), Cull::back);
    EXPECT_EQ(cull(R"("doubleSided": true)"), Cull::none);
    EXPECT_EQ(cull(R"("doubleSided": true)", {Cull::front}), Cull::front);
}

TEST(GltfMaterials, AMissingOrUnreadableTextureIsAWarning) {
    for (const Card& card :
         {Card{.uri = "gone.png"}, Card{.uri = data_uri("junk")}, Card{.texture = R"("index": 4)"}}) {
        const Model model = card.load();
        EXPECT_EQ(Card::pattern(model), "####");
        EXPECT_EQ(model.warnings().size(), 1U);
    }
    const Model opaque = Card{.material = R"("name": "")", .uri = "gone.png"}.load();
    ASSERT_EQ(opaque.warnings().size(), 1U);
    EXPECT_TRUE(mentions(opaque.warnings()[0], {"gone.png"}));
}

TEST(GltfMaterials, ImagesAreDecodedOnlyIfNeededAndWithinTheLimit) {
    const Card opaque{R"("name": "")"};
    EXPECT_FALSE(opaque.load().objects()[0].geometry->material.texture);
    EXPECT_TRUE(opaque.load({.all_textures = true}).objects()[0].geometry->material.texture);
    const Error error = refusal_of("a.gltf", Card{}.text(), {.limits = {.image_pixels = 3}});
    EXPECT_EQ(error.code, ErrorCode::limit_exceeded);
    EXPECT_TRUE(mentions(error.message, {"image 0"}));
}

TEST(GltfMaterials, ImagesComeFromFilesAndBufferViews) {
    const Folder folder;
    folder.write("잎 +1.png", checker());
    EXPECT_EQ(Card::pattern(loaded(folder.write("a.gltf", Card{.uri = "%EC%9E%8E%20+1.png"}.text()))), "#..#");

    GltfFile file;
    file.triangle();
    file.view(png(1, {0, 0, 0, 0}));
    const std::string binary = file.binary(one_primitive(R"("material": 0)") + R"(, "images": [{"bufferView": 1}],
        "textures": [{"source": 0}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])");
    EXPECT_FALSE(hit_at(loaded_from("a.glb", binary), 0.2, 0.2));
}

} // namespace
} // namespace pickray::io::test
