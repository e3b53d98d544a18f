#include "io/gltf_file.hpp"

namespace pickray::io::test {
namespace {

std::string json_array_of(const std::string& element, std::size_t times) {
    std::string list = "[" + element;
    for (std::size_t i = 1; i < times; ++i) list += "," + element;
    return list + "]";
}

std::string zero_vectors(std::size_t count) {
    return R"("componentType": 5126, "type": "VEC3", "count": )" + std::to_string(count);
}

testing::AssertionResult is_out_of_proportion(const Error& error) {
    if (error.code != ErrorCode::limit_exceeded) return testing::AssertionFailure() << error.message;
    return mentions(error.message, {"out of all proportion"});
}

TEST(GltfExpansion, AnAccessorWithoutDataCannotBeHuge) {
    GltfFile file;
    file.accessor(zero_vectors(300'000'000));
    EXPECT_TRUE(is_out_of_proportion(file.refusal(one_primitive())));
}

TEST(GltfExpansion, RaisingTheLimitVouchesForTheFile) {
    GltfFile file;
    file.accessor(zero_vectors(6'000'000));
    file.accessor<std::uint8_t>({0, 1, 2}, "SCALAR");
    const std::string members = one_primitive(R"("indices": 1)");
    EXPECT_TRUE(is_out_of_proportion(file.refusal(members)));
    for (const std::uint64_t limit : {Limits{}.decompressed_bytes + 10'000'000, ~std::uint64_t{0}}) {
        EXPECT_EQ(count_of(file.load(members, {.limits = {.decompressed_bytes = limit}})), 1U);
    }
}

TEST(GltfExpansion, EmptyMorphTargetsCount) {
    GltfFile file;
    file.accessor(zero_vectors(3'000'000));
    EXPECT_TRUE(is_out_of_proportion(file.refusal(one_primitive(R"("targets": )" + json_array_of("{}", 100)))));
}

TEST(GltfExpansion, HundredsOfSparseMorphTargetsAreInProportion) {
    GltfFile file;
    file.floats(std::vector<float>(3 * 12'000), "VEC3");
    file.view(bytes_of<std::uint16_t>({1}));
    file.view(bytes_of<float>({0, 0, 1}));
    file.accessor(zero_vectors(12'000) +
                  R"(, "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5123},
        "values": {"bufferView": 2}})");
    // The buffer is a file of its own, and it is what pays for their 86 MB.
    const Folder folder;
    folder.write("face.bin", file.buffer());
    const Model model = loaded(
        folder.write("face.gltf", file.text(one_primitive(R"("targets": )" + json_array_of(R"({"POSITION": 1})", 600)),
                                            "face.bin")));
    EXPECT_EQ(model.objects()[0].geometry->morph_targets.at(599).at(1)[2], 1);
}

TEST(GltfExpansion, InstancesAndTheirPartsCount) {
    const auto refusal = [](std::size_t instances, std::size_t parts) {
        GltfFile file;
        file.triangle();
        file.accessor(zero_vectors(instances));
        return file.refusal(
            R"("meshes": [{"primitives": )" + json_array_of(R"({"attributes": {"POSITION": 0}})", parts) +
            R"(}], "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"_ID": 1}}}}])");
    };
    EXPECT_TRUE(is_out_of_proportion(refusal(3'000'000, 1)));
    EXPECT_TRUE(is_out_of_proportion(refusal(30'000, 100)));
}

TEST(GltfExpansion, DataThatIsUsedAgainAndAgainCounts) {
    GltfFile file;
    file.accessor(std::vector<std::uint8_t>(3 * 20'000), "VEC3");
    EXPECT_TRUE(is_out_of_proportion(
        file.refusal(one_primitive(R"("mode": 0, "targets": )" + json_array_of(R"({"POSITION": 0})", 1000)))));
}

TEST(GltfExpansion, ALongNameCountsForEachUse) {
    GltfFile file;
    file.triangle();
    const std::string name = R"("name": ")" + std::string(50'000, 'n') + '"';
    const std::string mesh = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}], )" + name + "}], ";
    EXPECT_TRUE(is_out_of_proportion(file.refusal(mesh + R"("nodes": )" + json_array_of(R"({"mesh": 0})", 2500))));
    EXPECT_TRUE(is_out_of_proportion(file.refusal(mesh + R"("nodes": [{"mesh": 0, "skin": 0}], "skins": [{"joints": )" +
                                                  json_array_of("0", 9000) + "}]")));
}

TEST(GltfExpansion, ACountThatDracoDataClaimsCounts) {
    GltfFile file;
    // Version 2.2, a sequential mesh, and 2^27 faces and points.
    file.view(std::string("DRACO\2\2\1\0\0\0\x80\x80\x80\x40\x80\x80\x80\x40", 19));
    file.accessor(zero_vectors(3));
    EXPECT_TRUE(is_out_of_proportion(file.refusal(one_primitive(
        R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})"))));
}

std::string masked_by(const std::string& image) {
    return one_primitive(R"("material": 0)") + R"(, "textures": [{"source": 0}], "images": [{"uri": ")" +
           data_uri(image) +
           R"("}], "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])";
}

TEST(GltfExpansion, AnImageCannotClaimMoreThanItsBytesWarrant) {
    GltfFile file;
    file.triangle();
    const Model model = file.load(masked_by("P5 16000 16000 255\n"));
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"image 0", "too few for 16000 x 16000"}));

    // The header of a lossless WebP image of 16,384 by 16,384, which may really be this small.
    const std::string webp("RIFF\x12\0\0\0WEBPVP8L\6\0\0\0\x2F\xFF\xFF\xFF\x0F\0", 26);
    EXPECT_TRUE(is_out_of_proportion(file.refusal(masked_by(webp))));
}

} // namespace
} // namespace pickray::io::test
