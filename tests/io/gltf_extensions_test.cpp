#include "io/gltf_file.hpp"

namespace pickray::io::test {
namespace {

using WholeNumbers = std::vector<std::uint32_t>;

WholeNumbers shown_node_numbers(const Model& model) {
    WholeNumbers numbers;
    for (const Object& object : model.objects()) numbers.push_back(object.node);
    return numbers;
}

TEST(GltfFlags, SelectabilityAndHoverabilityHoldForAllBelow) {
    GltfFile file;
    file.triangle();
    const Model model =
        file.load(plain_mesh + R"("extensionsRequired": ["KHR_node_selectability", "KHR_node_hoverability"],
        "nodes": [{"mesh": 0, "children": [1], "extensions": {"KHR_node_selectability": {"selectable": false}}},
            {"mesh": 0, "extensions": {"KHR_node_selectability": {"selectable": true},
                                       "KHR_node_hoverability": {"hoverable": false}}},
            {"mesh": 0, "extensions": {"KHR_node_selectability": {}}}])");
    std::string flags;
    for (const Object& object : model.objects())
        flags += {object.selectable ? 's' : '-', object.hoverable ? 'h' : '-', ' '};
    EXPECT_EQ(flags, "-h -- sh ");
}

// Accessor 0 is the triangle, 1 a morph target that lifts it, 2 the times 0 and 2, and 3 the values.
template <class T> GltfFile keyed_file(const std::vector<T>& values, const std::string& type) {
    GltfFile file;
    file.triangle();
    file.floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
    file.floats({0, 2}, "SCALAR");
    file.accessor(values, type);
    return file;
}

std::string animation_of(const std::vector<std::string>& pointers, const std::string& sampler = R"("output": 3)") {
    std::string channels;
    for (const std::string& pointer : pointers) {
        channels += channels.empty() ? "" : ",";
        channels +=
            R"({"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")";
        channels += pointer + R"("}}}})";
    }
    return R"({"samplers": [{"input": 2, )" + sampler + R"(}], "channels": [)" + channels + "]}";
}

std::string pointing_at(const std::string& pointer, const std::string& material = "") {
    return one_primitive(R"("material": 0, "targets": [{"POSITION": 1}, {"POSITION": 1}])", "",
                         R"("weights": [0.5, 0])") +
           R"(, "extensionsRequired": ["KHR_animation_pointer"], "materials": [{)" + material +
           R"(}], "animations": [)" + animation_of({pointer}) + "]";
}

TEST(GltfPointers, MoveTurnScaleAndMorphANode) {
    const auto tip = [](const std::string& property, const std::vector<float>& values, const char* type) {
        const Model model = keyed_file(values, type).load(pointing_at("/nodes/0/" + property));
        EXPECT_TRUE(model.warnings().empty());
        return corners_of(model, 0, {0, 1})[1];
    };
    EXPECT_TRUE(is_near(tip("translation", {0, 0, 0, 0, 8, 0}, "VEC3"), {1, 4, 0.5}));
    EXPECT_TRUE(is_near(tip("rotation", {0, 0, 0, 1, 0, 0, 1, 0}, "VEC4"), {0, 1, 0.5}));
    EXPECT_TRUE(is_near(tip("scale", {1, 1, 1, 5, 1, 1}, "VEC3"), {3, 0, 0.5}));
    EXPECT_TRUE(is_near(tip("weights", {0, 0, 2, 4}, "SCALAR"), {1, 0, 3}));
    EXPECT_TRUE(is_near(tip("weights/1", {0, 4}, "SCALAR"), {1, 0, 2.5}));
}

std::string visibility_of(int node) {
    return "/nodes/" + std::to_string(node) + "/extensions/KHR_node_visibility/visible";
}

const std::string hidden_mesh = R"("mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}})";

TEST(GltfPointers, ANodeThatAnAnimationShowsIsAnObjectHiddenAtRest) {
    // The sampler is linear, which a flag cannot be.
    const Model model = keyed_file<std::uint8_t>({0, 1}, "SCALAR")
                            .load(plain_mesh + R"("nodes": [{)" + hidden_mesh + R"(}], "animations": [)" +
                                  animation_of({visibility_of(0)}) + "]");
    EXPECT_FALSE(hit_at(model, 0.2, 0.2));
    EXPECT_FALSE(hit_at(model, 0.2, 0.2, {0, 1.9}));
    EXPECT_TRUE(hit_at(model, 0.2, 0.2, {0, 2}));
}

TEST(GltfPointers, ANodeThatNoOneAnimationShowsIsLeftOut) {
    GltfFile file = keyed_file<std::uint8_t>({0, 1}, "SCALAR");
    file.accessor<std::uint8_t>({0, 0}, "SCALAR");
    const auto shown = [&](const std::string& animations) {
        return shown_node_numbers(file.load(plain_mesh + R"("nodes": [{"mesh": 0}, {"children": [2], )" + hidden_mesh +
                                            "}, {" + hidden_mesh + R"(}], "animations": [)" + animations + "]"));
    };
    EXPECT_EQ(shown(animation_of({visibility_of(1), visibility_of(2)})), (WholeNumbers{0, 1, 2}));
    EXPECT_EQ(shown(animation_of({visibility_of(1)}) + "," + animation_of({visibility_of(2)})), (WholeNumbers{0, 1}));
    EXPECT_EQ(shown(animation_of({visibility_of(2)})), WholeNumbers{0});
    EXPECT_EQ(shown(animation_of({visibility_of(1)}, R"("output": 4)")), WholeNumbers{0});
}

const std::string mask_mode = R"("alphaMode": "MASK")";
const std::string color_pointer = "/materials/0/pbrMetallicRoughness/baseColorFactor";

TEST(GltfPointers, AColoursAlphaFadesItsPartsUnlessTheyAreOpaque) {
    const GltfFile file = keyed_file<float>({0, 0, 0, 1, 1, 1, 1, 0}, "VEC4");
    const std::string glossy = mask_mode + R"(, "extensions": {"KHR_materials_pbrSpecularGlossiness": {}})";
    for (const Model& model :
         {file.load(pointing_at(color_pointer, mask_mode)),
          keyed_file<float>({1, 0}, "SCALAR").load(pointing_at(color_pointer + "/3", mask_mode)),
          file.load(
              pointing_at("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor", glossy))}) {
        EXPECT_TRUE(hit_at(model, 0.2, 0.2, {0, 0.9}));
        EXPECT_FALSE(hit_at(model, 0.2, 0.2, {0, 1.1}));
    }
    EXPECT_TRUE(hit_at(file.load(pointing_at(color_pointer)), 0.2, 0.2, {0, 2}));
    EXPECT_TRUE(hit_at(file.load(pointing_at(color_pointer, glossy)), 0.2, 0.2, {0, 2}));
}

TEST(GltfPointers, AnyOtherIsNamedOnlyIfItWouldChangeWhatIsPicked) {
    const auto warnings = [](const std::string& pointer, const std::string& mode) {
        const Model model =
            keyed_file<float>({0, 1}, "SCALAR")
                .load(pointing_at(pointer, mode + R"(, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})") +
                      R"(, "textures": [{"source": 0}], "images": [{"uri": ")" + data_uri(png(1, {0, 0, 0, 9})) +
                      "\"}]");
        return model.warnings().empty() ? std::string() : model.warnings()[0];
    };
    const std::string turn =
        "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation";
    // The last two are faulty: there is no such node, and the values are no vectors.
    for (const char* pointer :
         {"/materials/0/alphaCutoff", turn.c_str(), "/nodes/0/extensions/KHR_node_selectability/selectable",
          "/nodes/0/translation/1", "/meshes/0/weights", "/nodes/9/scale", "/nodes/0/scale"}) {
        EXPECT_TRUE(mentions(warnings(pointer, mask_mode), {"animation 0", pointer}));
    }
    for (const char* pointer : {"/materials/0/pbrMetallicRoughness/roughnessFactor", "/materials/1/alphaCutoff",
                                "/cameras/0/perspective/yfov", "/extensions/KHR_lights_punctual/lights/0/intensity",
                                "/nodes/0/extras/speed"}) {
        EXPECT_EQ(warnings(pointer, mask_mode), "");
    }
    EXPECT_EQ(warnings(turn, R"("alphaMode": "OPAQUE")"), "");
    EXPECT_EQ(warnings("/materials/0/alphaCutoff", R"("alphaMode": "BLEND")"), "");
}

template <class T> WholeNumbers unrolled(const std::vector<T>& indices, int mode, const std::string& members = "") {
    GltfFile file;
    file.floats(std::vector<float>(3 * 256), "VEC3");
    file.accessor(indices, "SCALAR");
    return file.load(one_primitive(R"("indices": 1, "mode": )" + std::to_string(mode)) + members)
        .objects()[0]
        .geometry->indices;
}

TEST(GltfRestart, TheLargestIndexEndsAStripLoopOrFan) {
    const std::vector<std::uint16_t> runs{0, 1, 2, 0xFFFF, 0xFFFF, 9, 0xFFFF, 3, 4, 5, 6, 0xFFFF};
    EXPECT_EQ(unrolled(runs, 2), (WholeNumbers{0, 1, 1, 2, 2, 0, 3, 4, 4, 5, 5, 6, 6, 3}));
    EXPECT_EQ(unrolled(runs, 3), (WholeNumbers{0, 1, 1, 2, 3, 4, 4, 5, 5, 6}));
    EXPECT_EQ(unrolled(runs, 5), (WholeNumbers{0, 1, 2, 3, 4, 5, 4, 6, 5}));
    EXPECT_EQ(unrolled(runs, 6), (WholeNumbers{1, 2, 0, 4, 5, 3, 5, 6, 3}));
    EXPECT_EQ(unrolled<std::uint32_t>({0, 1, 0xFFFFFFFF, 2, 3}, 3), (WholeNumbers{0, 1, 2, 3}));
    EXPECT_ANY_THROW(unrolled(runs, 4));
}

TEST(GltfRestart, WhereThatIndexIsAVertexOnlyTheExtensionMakesItARestart) {
    const std::vector<std::uint8_t> strip{0, 1, 255, 2, 3};
    EXPECT_EQ(unrolled(strip, 3), (WholeNumbers{0, 1, 1, 255, 255, 2, 2, 3}));
    EXPECT_EQ(unrolled(strip, 3, R"(, "extensionsRequired": ["KHR_mesh_primitive_restart"])"),
              (WholeNumbers{0, 1, 2, 3}));
}

// 16 by 16 texels, clear in the left half and solid in the right.
const std::string half_clear_webp =
    "data:image/webp;base64,UklGRiYAAABXRUJQVlA4TBoAAAAvD8ADEA8w//M///Mf8BALJvOX7s4gov+hCw==";

// Image 1 is solid.
std::string webp_card(const std::string& texture, const std::string& uri = half_clear_webp) {
    GltfFile file;
    file.triangle();
    file.floats({0, 0, 1, 0, 0, 1}, "VEC2");
    return file.text(one_primitive(R"("material": 0)", R"("TEXCOORD_0": 1)") + R"(, "textures": [{)" + texture +
                     R"(}], "images": [{"uri": ")" + uri + R"("}, {"uri": ")" + data_uri(png(1, {9, 9, 9, 255})) +
                     R"("}],
        "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])");
}

const std::string webp_source = R"("extensions": {"EXT_texture_webp": {"source": 0}})";

TEST(GltfWebp, ItsAlphaCutsOutAndComesBeforeTheFallback) {
    for (const std::string& texture : {webp_source, webp_source + R"(, "source": 1)", std::string(R"("source": 0)")}) {
        const Model model = loaded_from("a.gltf", webp_card(texture));
        EXPECT_FALSE(hit_at(model, 0.25, 0.1));
        EXPECT_TRUE(hit_at(model, 0.75, 0.1));
        EXPECT_TRUE(model.warnings().empty());
    }
    EXPECT_TRUE(
        mentions(refusal_of("a.gltf", webp_card(webp_source), {.limits = {.image_pixels = 255}}).message, {"16 x 16"}));
}

TEST(GltfWebp, ADamagedOneGivesWayToTheFallbackOrToAWarning) {
    const std::string cut = half_clear_webp.substr(0, half_clear_webp.size() - 16);
    const Model with_fallback = loaded_from("a.gltf", webp_card(webp_source + R"(, "source": 1)", cut));
    EXPECT_EQ(with_fallback.objects()[0].geometry->material.texture->width, 1U);
    EXPECT_TRUE(with_fallback.warnings().empty());
    const Model without = loaded_from("a.gltf", webp_card(webp_source, cut));
    ASSERT_EQ(without.warnings().size(), 1U);
    EXPECT_TRUE(mentions(without.warnings()[0], {"image 0", "damaged"}));
}

TEST(GltfVersions, ALaterOneIsReadUnlessItIsTheLeast) {
    GltfFile file;
    file.triangle();
    const auto text = [&](const char* versions) { return replaced(file.text(one_primitive()), R"("2.0")", versions); };
    EXPECT_EQ(count_of(loaded_from("a.gltf", text(R"("2.1")"))), 1U);
    EXPECT_EQ(count_of(loaded_from("a.gltf", text(R"("2.1", "minVersion": "2.0")"))), 1U);
    const Error error = refusal_of("a.gltf", text(R"("2.10", "minVersion": "2.10")"));
    EXPECT_EQ(error.code, ErrorCode::unsupported);
    EXPECT_TRUE(mentions(error.message, {"2.10", "minVersion"}));
}

TEST(GltfMorphs, NamesComeFromTheExtrasOfTheMeshElseOfAPrimitive) {
    const auto names = [](const std::string& mesh, const std::string& first) {
        const std::string primitive = R"({"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}, {}], "extras": )";
        const Model model = keyed_file<float>({0}, "SCALAR")
                                .load(R"("meshes": [{"extras": )" + mesh + R"(, "primitives": [)" + primitive + first +
                                      "}, " + primitive + "7}]}]");
        return model.objects()[1].geometry->morph_names;
    };
    using Strings = std::vector<std::string>;
    EXPECT_EQ(names(R"({"targetNames": ["grin", "눈", "spare"]})", R"({"targetNames": ["a", "b"]})"),
              (Strings{"grin", "눈"}));
    EXPECT_EQ(names("[1]", R"({"targetNames": ["a"]})"), (Strings{"a", ""}));
    EXPECT_EQ(names(R"({"targetNames": [{}, "b"]})", R"({"targetNames": "ab"})"), (Strings{"", "b"}));
}

} // namespace
} // namespace pickray::io::test
