#include "io/gltf_file.hpp"

namespace pickray::io::test {
namespace {

const std::vector<Vec3> slipped_corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

// Its buffer has 39 bytes, and one of padding.
GltfFile indexed_triangle() {
    GltfFile file;
    file.triangle();
    file.accessor<std::uint8_t>({0, 1, 2}, "SCALAR");
    return file;
}

std::string slipped(const std::string& node, const std::string& members = "") {
    return indexed_triangle().text(one_primitive(R"("indices": 1)", "", node) + members);
}

// A GLB file without any padding, whose three lengths are off by these amounts.
std::string glb_with_errors(int in_total, int in_json, int in_binary, const std::string& gap = "") {
    const std::string sound = indexed_triangle().binary(one_primitive(R"("indices": 1)"));
    const std::string json = sound.substr(20, sound.find("}]", sound.find(R"("nodes")")) + 3 - 20);
    const std::string data = indexed_triangle().buffer().substr(0, 39);
    const auto word = [](std::size_t length, int error) { return bytes_of<int>({static_cast<int>(length) + error}); };
    const std::string chunks =
        word(json.size(), in_json) + "JSON" + json + gap + word(data.size(), in_binary) + "BIN" + '\0' + data;
    return "glTF" + word(2, 0) + word(12 + chunks.size(), in_total) + chunks;
}

TEST(GltfSlips, AGlbIsReadWhateverItsLengthsCount) {
    for (const int total : {0, 1, 8, -12, -47}) {
        for (const int json : {0, 3, 8, -2, -9}) {
            for (const int binary : {0, 1, 8}) {
                for (const std::string& gap : {std::string(), std::string("   "), std::string(2, '\0')}) {
                    ASSERT_EQ(corners_of(loaded_from("a.glb", glb_with_errors(total, json, binary, gap))),
                              slipped_corners)
                        << total << ' ' << json << ' ' << binary << ' ' << gap.size();
                }
            }
        }
    }
}

TEST(GltfSlips, ButOneThatLacksAByteOfDataIsTruncated) {
    const std::string file = glb_with_errors(0, 0, 0);
    EXPECT_TRUE(mentions(refusal_of("a.glb", file.substr(0, file.size() - 1)).message, {"truncated"}));
}

TEST(GltfSlips, ANumberThatIsNotFiniteMattersOnlyWhereItIsUsed) {
    for (const std::string word :
         {"NaN", "nan", "-nan(ind)", "Infinity", "-Infinity", "inf", "-1.#IND", "1.#INF00", "1e999"}) {
        const std::string triple = replaced("[1, x, 1]", "x", word);
        const std::string bounded =
            replaced(slipped(R"("name": "NaN, ]")"), R"("count": 3)", R"("count": 3, "min": )" + triple);
        const std::string unused = replaced(bounded, R"("NaN, ]")", R"("NaN, ]"}, {"camera": 0, "scale": )" + triple);
        const Model model = loaded_from("a.gltf", unused);
        EXPECT_EQ(corners_of(model), slipped_corners) << word;
        EXPECT_EQ(model.objects()[0].name, "NaN, ]");
        EXPECT_TRUE(
            mentions(refusal_of("a.gltf", slipped(R"("scale": )" + triple)).message, {"nodes[0].scale[1]", word}));
    }
}

TEST(GltfSlips, AMaterialsAlphaMustBeANumberOnlyIfItCanCutOut) {
    const std::string members = one_primitive(R"("material": 0)") +
                                R"(, "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [NaN, 0, 0, NaN]}}])";
    EXPECT_TRUE(hit_at(indexed_triangle().load(members), 0.2, 0.2));
    EXPECT_TRUE(
        mentions(indexed_triangle().refusal(replaced(members, R"("pbr)", R"("alphaMode": "BLEND", "pbr)")).message,
                 {"baseColorFactor[3]", "NaN"}));
}

TEST(GltfSlips, JsonThatWasPrintedByHandIsRead) {
    EXPECT_EQ(corners_of(loaded_from("a.gltf", slipped(R"("scale": [1, 1, 1, /* ] */], "extras": [, , 1],)"))),
              slipped_corners);
    EXPECT_TRUE(mentions(refusal_of("a.gltf", slipped(R"("scale": [1, , 1])")).message, {"nodes[0].scale[1]"}));
    const auto name = [](const std::string& spelling) {
        return loaded_from("a.gltf", slipped(R"("extras": NaN, "name": )" + spelling)).objects()[0].name;
    };
    EXPECT_EQ(name(R"("C:\users\new")"), R"(C:\users\new)");
    EXPECT_EQ(name("\"a\tb\""), "a\tb");
    EXPECT_EQ(name(R"("\"\u00e9\\\t")"), "\"é\\\t");
    EXPECT_EQ(name("12"), "12");
}

TEST(GltfSlips, NamesAndUrisMayBeInTheGivenCodePage) {
    const Folder folder;
    folder.write("表.bin", indexed_triangle().buffer());
    // In Shift-JIS, this character ends in the byte of a backslash.
    const std::string text = indexed_triangle().text(one_primitive("", "", "\"name\": \"\x95\x5C\""), "%95%5C.bin");
    EXPECT_EQ(loaded(folder.write("a.gltf", text), {.encoding = "CP932"}).objects()[0].name, "表");
}

TEST(GltfSlips, LooseSpellingsOfAMaterialAreRead) {
    const Model model = indexed_triangle().load(one_primitive(R"("material": 0)") + R"(, "materials": [
        {"alphaMode": "blend", "doubleSided": 1, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0]}}])");
    const Material& material = model.objects()[0].geometry->material;
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_TRUE(material.double_sided);
    EXPECT_EQ(material.color, (std::array<float, 4>{1, 0, 0, 1}));
}

TEST(GltfSlips, AStrideNeedNotBeAMultipleOfFour) {
    GltfFile file;
    file.view(bytes_of<std::int16_t>({0, 0, 0, 1, 0, 0, 0, 1, 0}), R"("byteStride": 6)");
    file.accessor(R"("bufferView": 0, "count": 3, "componentType": 5122, "type": "VEC3")");
    EXPECT_EQ(corners_of(file.load(one_primitive())), slipped_corners);
}

TEST(GltfSlips, WeightsAreScaledToOneAndATinyNegativeOneIsNone) {
    const auto skinned = [](float first, float second) {
        GltfFile file;
        file.floats({0, 0, 0}, "VEC3");
        file.accessor<std::uint8_t>({0, 1, 0, 0}, "VEC4");
        file.floats({first, second, 0, 0}, "VEC4");
        return file.text(
            R"("meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
            "skins": [{"joints": [1, 2]}], "nodes": [{"mesh": 0, "skin": 0}, {"translation": [2, 0, 0]}, {"translation": [6, 0, 0]}])");
    };
    EXPECT_TRUE(is_near(corners_of(loaded_from("a.gltf", skinned(0.3F, 0.1F)))[0], {3, 0, 0}));
    EXPECT_TRUE(is_near(corners_of(loaded_from("a.gltf", skinned(1.004F, -0.004F)))[0], {2, 0, 0}));
    EXPECT_TRUE(mentions(refusal_of("a.gltf", skinned(1.05F, -0.05F)).message, {"negative"}));
    EXPECT_TRUE(mentions(refusal_of("a.gltf", skinned(0.004F, -0.004F)).message, {"negative"}));
}

TEST(GltfSlips, AnErrorQuotesLittleOfALongToken) {
    const std::string digits(5000, '7');
    for (const std::string& node : {R"("scale": ")" + digits + '"', R"("scale": [1, 1, )" + digits + "]",
                                    R"("name": ")" + digits, R"("skin": ")" + digits + '"', "x" + digits}) {
        EXPECT_LT(refusal_of("a.gltf", slipped(node)).message.size(), 500U);
    }
}

} // namespace
} // namespace pickray::io::test
