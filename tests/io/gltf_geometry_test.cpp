#include "io/gltf_file.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <numeric>

namespace pickray::io::test {
namespace {

using Indices = std::vector<std::uint32_t>;

const Part& first_part(const Model& model) { return *model.objects().front().geometry; }

TEST(GltfScene, ParentsApplyAfterChildrenAndScaleBeforeRotation) {
    GltfFile file;
    file.triangle();
    const Model model = file.load(plain_mesh + R"("nodes": [
        {"name": "leaf", "mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0, 0.7071, 0.7071], "scale": [2, 1, 1]},
        {"children": [0], "matrix": [3,0,0,0, 0,3,0,0, 0,0,3,0, 5400000.001,0,0,1]}])");
    ASSERT_EQ(model.objects().size(), 1U);
    EXPECT_EQ(model.objects()[0].name, "leaf");
    EXPECT_TRUE(is_near(corners_of(model)[1], {5400003.001, 6, 0}));
    EXPECT_TRUE(is_near(corners_of(model)[2], {5400000.001, 0, 0}));
}

TEST(GltfScene, ShowsTheDefaultSceneElseTheFirstElseEveryRoot) {
    GltfFile file;
    file.triangle();
    const std::string nodes = plain_mesh + R"("nodes": [{"mesh": 0}, {"mesh": 0}, {"mesh": 0}])";
    const std::string scenes = R"(, "scenes": [{"nodes": [1]}, {"nodes": [2]}])";
    const auto shown = [&](const std::string& members) {
        Indices numbers;
        const Model model = file.load(members);
        for (const Object& object : model.objects()) numbers.push_back(object.node);
        return numbers;
    };
    EXPECT_EQ(shown(nodes + scenes + R"(, "scene": 1)"), Indices{2});
    EXPECT_EQ(shown(nodes + scenes), Indices{1});
    EXPECT_EQ(shown(nodes), (Indices{0, 1, 2}));
    EXPECT_EQ(shown(plain_mesh + R"("extras": 0)"), Indices{0});
    EXPECT_EQ(shown(plain_mesh + R"("nodes": [{"mesh": 0}, {"mesh": 0},
        {"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}}])"),
              Indices{1});
}

TEST(GltfScene, NamesComeFromTheNodeElseTheMeshElseAreMadeUp) {
    GltfFile file;
    file.triangle();
    const Model model = file.load(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]},
        {"name": "bolt", "primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 1, "name": "\uc758\uc790 \"1\""}, {"mesh": 1}, {"mesh": 0}, {"mesh": 0, "name": "caf)"
                                  "\xE9\"}]");
    ASSERT_EQ(model.objects().size(), 4U);
    EXPECT_EQ(model.objects()[0].name, "의자 \"1\"");
    EXPECT_EQ(model.objects()[1].name, "bolt");
    EXPECT_EQ(model.objects()[2].name, "node 2");
    EXPECT_EQ(model.objects()[3].name, "café");
    EXPECT_EQ(model.objects()[0].geometry, model.objects()[1].geometry);
}

TEST(GltfScene, InstancesApplyBeforeTheNodeAndCountBeforeParts) {
    GltfFile file;
    file.triangle();
    file.floats({0, 0, 0, 5, 0, 0}, "VEC3");
    file.accessor<std::int16_t>({0, 0, 0, 32767, 0, 0, -32768, 0}, "VEC4", R"("normalized": true)");
    file.floats({1, 1, 1, 3, 3, 3}, "VEC3");
    const std::string members = R"(
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}, {"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing":
            {"attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}}])";
    const Model model = file.load(members);
    ASSERT_EQ(model.objects().size(), 4U);
    EXPECT_EQ(model.objects()[2].instance, 1U);
    EXPECT_EQ(model.objects()[2].part, 0U);
    EXPECT_TRUE(is_near(corners_of(model, 2)[1], {4, 0, 0}));
    EXPECT_EQ(file.refusal(members, {.limits = {.instances = 3}}).code, ErrorCode::limit_exceeded);
    EXPECT_TRUE(mentions(file.refusal(replaced(members, R"("SCALE": 3)", R"("SCALE": 0)")).message,
                         {"node 0", "3 elements for 2 instances"}));
}

TEST(GltfPrimitives, EveryModeBecomesTheListThatTheSpecificationGives) {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0}, "VEC3");
    file.accessor<std::uint8_t>({4, 3, 2, 1}, "SCALAR");
    const auto list = [&](const std::string& primitive, Topology topology) {
        const Model model = file.load(one_primitive(primitive));
        EXPECT_EQ(first_part(model).topology, topology) << primitive;
        return first_part(model).indices;
    };
    EXPECT_EQ(list(R"("mode": 0, "indices": 1)", Topology::points), (Indices{4, 3, 2, 1}));
    EXPECT_EQ(list(R"("mode": 1, "indices": 1)", Topology::lines), (Indices{4, 3, 2, 1}));
    EXPECT_EQ(list(R"("mode": 2, "indices": 1)", Topology::lines), (Indices{4, 3, 3, 2, 2, 1, 1, 4}));
    EXPECT_EQ(list(R"("mode": 3)", Topology::lines), (Indices{0, 1, 1, 2, 2, 3, 3, 4}));
    EXPECT_EQ(list(R"("mode": 5)", Topology::triangles), (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
    EXPECT_EQ(list(R"("mode": 6, "indices": 1)", Topology::triangles), (Indices{3, 2, 4, 2, 1, 4}));
    EXPECT_EQ(count_of(file.load(one_primitive(R"("mode": 0)")), Topology::points), 5U);
}

TEST(GltfPrimitives, CornersThatMakeNoWholeTriangleAreLeftOutWithAWarning) {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, "VEC3");
    file.accessor<std::uint16_t>({0, 1, 2, 3, 0}, "SCALAR");
    for (const char* primitive : {"", R"("indices": 1)"}) {
        const Model model = file.load(one_primitive(primitive));
        EXPECT_EQ(count_of(model), 1U);
        EXPECT_EQ(model.warnings().size(), 1U);
    }
}

TEST(GltfPrimitives, APartWithNothingToDrawKeepsTheOthersNumbersAndFacesCountOn) {
    GltfFile file;
    file.triangle();
    const Model model = file.load(R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [
        {"attributes": {"POSITION": 0}}, {}, {"attributes": {"NORMAL": 0}}, {"attributes": {"POSITION": 0}}]}])");
    ASSERT_EQ(model.objects().size(), 2U);
    EXPECT_EQ(model.objects()[1].part, 3U);
    EXPECT_EQ(model.objects()[1].geometry->face(0), 1U);
}

TEST(GltfPrimitives, APartTakesOnlyItsOwnVerticesFromALargePool) {
    GltfFile file;
    std::vector<float> pool(3 * 5000);
    std::iota(pool.begin(), pool.end(), 0.0F);
    file.floats(pool, "VEC3");
    file.accessor<std::uint32_t>({4999, 7, 100}, "SCALAR");
    const Model model = file.load(one_primitive(R"("indices": 1)"));
    EXPECT_EQ(first_part(model).positions.size(), 3U);
    EXPECT_EQ(corners_of(model), (std::vector<Vec3>{{14997, 14998, 14999}, {21, 22, 23}, {300, 301, 302}}));
}

TEST(GltfAccessors, InterleavedElementsAreReadUpToTheLastByte) {
    GltfFile file;
    file.view(bytes_of<float>({9, 0, 0, 0, 8, 1, 0, 0, 7, 0, 1, 0}), R"("byteStride": 16)");
    file.accessor(R"("bufferView": 0, "byteOffset": 4, "count": 3, "componentType": 5126, "type": "VEC3")");
    EXPECT_EQ(corners_of(file.load(one_primitive())), (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    const std::string past = replaced(file.text(one_primitive()), R"("byteOffset": 4)", R"("byteOffset": 5)");
    EXPECT_TRUE(mentions(refusal_of("model.gltf", past).message, {"accessor 0", "out of range"}));
}

TEST(GltfAccessors, QuantizedPositionsAreNormalizedOnlyIfTheySaySo) {
    const auto corners = [](const auto& numbers, const char* members) {
        GltfFile file;
        file.accessor(numbers, "VEC3", members);
        return corners_of(file.load(one_primitive(R"("mode": 0)")));
    };
    const char* normalized = R"("normalized": true)";
    EXPECT_TRUE(is_near(corners(std::vector<std::int8_t>{-128, 127, -64}, normalized)[0], {-1, 1, -64.0 / 127}));
    EXPECT_TRUE(is_near(corners(std::vector<std::uint8_t>{0, 255, 51}, normalized)[0], {0, 1, 0.2}));
    EXPECT_TRUE(is_near(corners(std::vector<std::int16_t>{-32768, 32767, 0}, normalized)[0], {-1, 1, 0}));
    EXPECT_TRUE(is_near(corners(std::vector<std::uint16_t>{65535, 13107, 0}, normalized)[0], {1, 0.2, 0}));
    EXPECT_TRUE(is_near(corners(std::vector<std::int16_t>{-300, 2, 7}, "")[0], {-300, 2, 7}));
}

TEST(GltfAccessors, SparseValuesReplaceStoredOnesOrZeros) {
    GltfFile file;
    file.view(bytes_of<float>({1, 1, 1, 2, 2, 2, 3, 3, 3}));
    file.view(bytes_of<std::uint16_t>({0, 2}));
    file.view(bytes_of<float>({7, 8, 9}));
    file.accessor(R"("bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3", "sparse": {"count": 1,
        "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123}, "values": {"bufferView": 2}})");
    const std::string stored = file.text(one_primitive());
    const std::string zeros = replaced(stored, R"("bufferView": 0,)", "");
    EXPECT_EQ(corners_of(loaded_from("a.gltf", stored)), (std::vector<Vec3>{{1, 1, 1}, {2, 2, 2}, {7, 8, 9}}));
    EXPECT_EQ(corners_of(loaded_from("a.gltf", zeros)), (std::vector<Vec3>{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));

    EXPECT_TRUE(mentions(refusal_of("a.gltf", replaced(zeros, R"("count": 3)", R"("count": 2)")).message,
                         {"accessor 0", "sparse index 2 is out of range"}));
    EXPECT_TRUE(mentions(refusal_of("a.gltf", replaced(zeros, R"("count": 1)", R"("count": 2)")).message,
                         {"accessor 0", "buffer view 1"}));
    EXPECT_EQ(refusal_of("a.gltf", replaced(zeros, R"("count": 3)", R"("count": 4000000000)")).code,
              ErrorCode::limit_exceeded);
}

// Its view is a fallback with no data of its own.
std::string meshopt_view(std::size_t offset, std::size_t length, const std::string& members) {
    return R"({"buffer": 1, "byteLength": 48, "extensions": {"EXT_meshopt_compression": {"buffer": 0, "byteOffset": )" +
           std::to_string(offset) + R"(, "byteLength": )" + std::to_string(length) + ", " + members + "}}}";
}

std::string meshopt_square(const std::string& index_mode) {
    const std::vector<float> square{0, 0, 0, 1.5F, 0, 0, 1.5F, 2, 0, 0, 2, 0};
    const std::vector<unsigned> indices{0, 1, 2, 0, 2, 3};
    std::vector<float> filtered(square.size());
#if MESHOPTIMIZER_VERSION >= 200
    meshopt_encodeFilterExp(filtered.data(), 4, 12, 16, square.data(), meshopt_EncodeExpSharedVector);
#else
    meshopt_encodeFilterExp(filtered.data(), 4, 12, 16, square.data());
#endif
    std::vector<unsigned char> data(4096);
    const std::size_t first = meshopt_encodeVertexBuffer(data.data(), 2048, filtered.data(), 4, 12);
    const std::size_t second = index_mode == "TRIANGLES"
                                   ? meshopt_encodeIndexBuffer(&data[first], 2048, indices.data(), 6)
                                   : meshopt_encodeIndexSequence(&data[first], 2048, indices.data(), 6);
    data.resize(first + second);
    return R"({"asset": {"version": "2.0"}, "extensionsRequired": ["EXT_meshopt_compression"], "buffers": [{"uri": ")" +
           data_uri(bytes_of(data)) + R"(", "byteLength": )" + std::to_string(data.size()) +
           R"(}, {"byteLength": 96}], "bufferViews": [)" +
           meshopt_view(0, first, R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, "count": 4)") +
           "," + meshopt_view(first, second, R"("byteStride": 2, "count": 6, "mode": ")" + index_mode + '"') + R"(],
           "accessors": [{"bufferView": 0, "count": 4, "componentType": 5126, "type": "VEC3"},
                         {"bufferView": 1, "count": 6, "componentType": 5123, "type": "SCALAR"}], )" +
           one_primitive(R"("indices": 1)") + "}";
}

TEST(GltfCompression, MeshoptIsDecodedAndFiltered) {
    for (const char* mode : {"TRIANGLES", "INDICES"}) {
        const Model model = loaded_from("model.gltf", meshopt_square(mode));
        EXPECT_EQ(count_of(model), 2U);
        EXPECT_TRUE(is_near(bounds_of(model), {{0, 0, 0}, {1.5, 2, 0}}));
        EXPECT_TRUE(hit_at(model, 0.1, 1.9));
    }
}

TEST(GltfCompression, MeshoptThatCannotBeDecodedIsRefused) {
    const std::string text = meshopt_square("TRIANGLES");
    const auto message = [&](const char* from, const char* to) {
        return refusal_of("model.gltf", replaced(text, from, to)).message;
    };
    EXPECT_TRUE(mentions(message(R"("count": 4)", R"("count": 300000000)"), {"buffer view 0", "too few"}));
    EXPECT_TRUE(mentions(message(R"("byteStride": 12)", R"("byteStride": 10)"), {"buffer view 0", "stride of 10"}));
    EXPECT_TRUE(mentions(message(R"("count": 6)", R"("count": 7)"), {"buffer view 1", "count of 7"}));
    EXPECT_TRUE(mentions(message(R"("byteOffset": 0)", R"("byteOffset": 1)"), {"buffer view 0", "corrupt"}));
    EXPECT_EQ(refusal_of("model.gltf", text, {.limits = {.decompressed_bytes = 47}}).code, ErrorCode::limit_exceeded);
}

// A rectangle that is solid on the left and clear on the right.
std::string draco_rectangle() {
    using Corner = std::array<float, 3>;
    const std::array<Corner, 6> corners{{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 0, 0}, {2, 1, 0}, {0, 1, 0}}};
    const auto color = [&](std::size_t i) {
        return std::array<std::uint8_t, 4>{255, 255, 255, static_cast<std::uint8_t>(corners[i][0] == 0 ? 255 : 0)};
    };
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    for (std::uint32_t i = 0; i < 6; i += 3) {
        const draco::FaceIndex face(i / 3);
        builder.SetAttributeValuesForFace(0, face, &corners[i], &corners[i + 1], &corners[i + 2]);
        builder.SetAttributeValuesForFace(1, face, color(i).data(), color(i + 1).data(), color(i + 2).data());
    }
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return {buffer.data(), buffer.size()};
}

std::string draco_file(std::string_view data, const std::string& ids = R"("POSITION": 0, "COLOR_0": 1)") {
    GltfFile file;
    file.view(data);
    file.accessor(R"("count": 4, "componentType": 5126, "type": "VEC3")");
    file.accessor(R"("count": 4, "componentType": 5121, "type": "VEC4", "normalized": true)");
    file.accessor(R"("count": 6, "componentType": 5123, "type": "SCALAR")");
    return file.binary(
        one_primitive(R"("indices": 2, "material": 0, "extensions": {"KHR_draco_mesh_compression":
        {"bufferView": 0, "attributes": {)" +
                          ids + "}}}",
                      R"("COLOR_0": 1)") +
        R"(, "materials": [{"alphaMode": "MASK"}], "extensionsRequired": ["KHR_draco_mesh_compression"])");
}

TEST(GltfCompression, DracoIsDecodedWithItsAttributes) {
    const Model model = loaded_from("model.glb", draco_file(draco_rectangle()));
    EXPECT_EQ(count_of(model), 2U);
    EXPECT_TRUE(is_near(bounds_of(model), {{0, 0, 0}, {2, 1, 0}}, 1e-3));
    EXPECT_TRUE(hit_at(model, 0.9, 0.5));
    EXPECT_FALSE(hit_at(model, 1.1, 0.5));
}

TEST(GltfCompression, DracoThatCannotBeDecodedIsRefused) {
    const std::string data = draco_rectangle();
    EXPECT_TRUE(
        mentions(refusal_of("a.glb", draco_file(data.substr(0, data.size() / 2))).message, {"mesh 0", "Draco"}));
    EXPECT_TRUE(mentions(refusal_of("a.glb", draco_file(data, R"("POSITION": 5)")).message, {"attribute 5"}));
    EXPECT_EQ(refusal_of("a.glb", draco_file(data), {.limits = {.decompressed_bytes = 50}}).code,
              ErrorCode::limit_exceeded);
}

} // namespace
} // namespace pickray::io::test
