#include "io/gltf_file.hpp"

#include <algorithm>
#include <limits>
#include <new>
#include <stdexcept>

namespace pickray::io::test {
namespace {

GltfFile triangle_file() {
    GltfFile file;
    file.triangle();
    return file;
}

std::string triangle_text() { return triangle_file().text(one_primitive()); }

bool is_the_triangle(const Model& model) {
    return corners_of(model) == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
}

TEST(Load, FindsTheFormatByContentWhateverTheName) {
    const std::string corners = bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    const std::vector<std::string> sure{
        triangle_text(), triangle_file().binary(one_primitive()),
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
        "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
        "0\nendloop\nendfacet\nendsolid\n"};
    for (const std::string& bytes : sure) {
        for (const char* name : {"model", "model.GLB", "model.obj", "model.fbx"}) {
            EXPECT_TRUE(is_the_triangle(loaded_from(name, bytes))) << name << ": " << bytes;
        }
    }
    for (const char* name : {"model", "model.txt", "MODEL.OBJ"}) {
        EXPECT_TRUE(is_the_triangle(loaded_from(name, "# a comment\n  v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")));
    }
    const std::string binary_stl = std::string(80, ' ') + bytes_of<std::uint32_t>({1}) + corners + std::string(2, '\0');
    EXPECT_TRUE(is_the_triangle(loaded_from("model", binary_stl)));
    EXPECT_TRUE(is_the_triangle(loaded_from("model.Stl", replaced(binary_stl, "           ", "ply element"))));
}

TEST(Load, SaysWhatStandsInPlaceOfAModel) {
    const Folder folder;
    std::filesystem::create_directory(folder.path() / "a.glb");
    EXPECT_TRUE(mentions(refusal(folder.path() / "a.glb").message, {"folder"}));
    EXPECT_EQ(refusal(folder.path() / "gone.glb").code, ErrorCode::unreadable_file);
    for (const char* bytes : {"", " \r\n", "\xEF\xBB\xBF"})
        EXPECT_TRUE(mentions(refusal_of("a.fbx", bytes).message, {"empty"}));
    EXPECT_TRUE(mentions(refusal_of("a.obj", "version https://git-lfs.github.com/spec/v1\n").message, {"Git LFS"}));
    EXPECT_TRUE(mentions(refusal_of("a.stl", "\n<!DOCTYPE html>\n<html></html>").message, {"web page"}));
    EXPECT_EQ(refusal_of("notes.txt", "Buy milk, and then some more milk.\n").code, ErrorCode::unsupported);
    EXPECT_TRUE(mentions(refusal_of("a.gltf", R"({"asset": {"version": "2.0"}})").message, {"no geometry"}));
}

TEST(Load, ALoneUnnamedObjectIsNamedAfterTheFile) {
    EXPECT_EQ(loaded_from("모델/의자 1.gltf", triangle_text()).objects()[0].name, "의자 1");
}

TEST(Load, ProgressRisesToOneAndCanStopAtAnyStep) {
    const Folder folder;
    const auto file = folder.write("a.gltf", triangle_text());
    std::vector<double> fractions;
    loaded(file, {.on_progress = [&](double fraction) {
               fractions.push_back(fraction);
               return true;
           }});
    ASSERT_GT(fractions.size(), 2U);
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_EQ(fractions.front(), 0);
    EXPECT_EQ(fractions.back(), 1);
    for (std::size_t stop = 0; stop < fractions.size(); ++stop) {
        std::size_t calls = 0;
        EXPECT_EQ(refusal(file, {.on_progress = [&](double) { return calls++ < stop; }}).code, ErrorCode::cancelled);
        EXPECT_EQ(calls, stop + 1);
    }
}

TEST(Load, ExceptionsBecomeErrors) {
    const auto throwing = [](auto exception) {
        const auto midway = [exception](double fraction) { return fraction == 0 ? true : throw exception; };
        return refusal_of("a.gltf", triangle_text(), {.on_progress = midway});
    };
    EXPECT_EQ(throwing(std::bad_alloc()).code, ErrorCode::out_of_memory);
    EXPECT_TRUE(mentions(throwing(std::runtime_error("disk on fire")).message, {"disk on fire"}));
}

TEST(GltfText, ByteOrderMarksAndUtf16ChangeNothing) {
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char c : triangle_text()) {
        little += {c, '\0'};
        big += {'\0', c};
    }
    for (const std::string& bytes : {"\xEF\xBB\xBF" + triangle_text(), little, big, little.substr(2)}) {
        EXPECT_TRUE(is_the_triangle(loaded_from("a.gltf", bytes)));
    }
}

TEST(GltfText, ExportersSpellingsAreUnderstood) {
    std::string text = triangle_file().text(one_primitive(R"("indices": -1, "material": null, "mode": 4.0)", "",
                                                          R"("matrix": [], /* none */ "children": [])") +
                                            R"(, "cameras": [{"type": "fisheye"}])");
    text = replaced(replaced(text, R"("mesh": 0)", R"("mesh": 0.0)"), R"("count": 3)", R"("count": 3e0)");
    EXPECT_TRUE(is_the_triangle(loaded_from("a.gltf", replaced(text, "application/octet-stream", "text/plain"))));
}

TEST(GltfText, DeeplyNestedExtrasAreIgnored) {
    const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
    EXPECT_TRUE(is_the_triangle(triangle_file().load(one_primitive("", "", R"("extras": )" + deep))));
    EXPECT_TRUE(mentions(triangle_file().refusal(one_primitive(R"("mode": )" + deep)).message, {"primitives[0].mode"}));
}

TEST(GltfBuffers, UrisAreUnescapedAndAFileMayBeLongerThanStated) {
    const GltfFile file = triangle_file();
    const Folder folder;
    folder.write("모델/자료 a+b.bin", file.buffer() + "more");
    folder.write("모델/100%25.bin", file.buffer());
    for (const char* uri : {"%EC%9E%90%EB%A3%8C%20a+b.bin", "자료 a%2bb.bin", "./100%2525.bin", "100%25.bin"}) {
        EXPECT_TRUE(is_the_triangle(loaded(folder.write("모델/a.gltf", file.text(one_primitive(), uri))))) << uri;
    }
}

TEST(GltfBuffers, OneThatIsNotAWholeRegularFileIsRefusedByName) {
    const GltfFile file = triangle_file();
    const Folder folder;
    folder.write("short.bin", file.buffer().substr(1));
    folder.write("folder.bin/inside", "");
    folder.write("pointer.bin", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 36\n");
    const auto message = [&](const char* uri) {
        return refusal(folder.write("a.gltf", file.text(one_primitive(), uri))).message;
    };
    EXPECT_TRUE(mentions(message("gone.bin"), {"buffer 0", "gone.bin", "no such file"}));
    EXPECT_TRUE(mentions(message("short.bin"), {"short.bin", "truncated"}));
    EXPECT_TRUE(mentions(message("folder.bin"), {"folder.bin", "is a folder"}));
    EXPECT_TRUE(mentions(message("pointer.bin"), {"pointer.bin", "Git LFS"}));
    EXPECT_TRUE(mentions(message("data:;base64,@@@@"), {"base64"}));
}

TEST(GltfRefusals, EveryTruncationIsCalledOne) {
    const Folder folder;
    for (const std::string& whole : {triangle_text(), triangle_file().binary(one_primitive())}) {
        for (std::size_t size = 4; size < whole.size(); ++size) {
            ASSERT_TRUE(mentions(refusal(folder.write("a.glb", whole.substr(0, size))).message, {"truncated"})) << size;
        }
    }
}

TEST(GltfRefusals, NameTheElementAndTheCause) {
    const auto message = [](const char* from, const char* to) {
        return refusal_of("a.gltf", replaced(triangle_text(), from, to)).message;
    };
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", R"("mesh": 3)"), {"nodes[0].mesh", "out of range"}));
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", R"("mesh": "0")"), {"nodes[0].mesh", "whole number"}));
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", R"("mesh": 4294967296)"), {"nodes[0].mesh", "too large"}));
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", R"("mesh": 0, "scale": [1, 2])"), {"nodes[0].scale", "not 3"}));
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", "\n\n\"mesh\" 0"), {"JSON", "line 3"}));
    EXPECT_TRUE(mentions(message(R"("mesh": 0)", R"("mesh": 0, "matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1])"),
                         {"node 0", "transposed"}));
    EXPECT_TRUE(mentions(message(R"("count": 3,)", ""), {"accessors[0].count", "missing"}));
    EXPECT_TRUE(mentions(message(R"("count": 3)", R"("count": 3000000000)"), {"accessor 0", "3000000000"}));
    EXPECT_TRUE(mentions(message("VEC3", "VEC2"), {"POSITION", "2 components"}));
    EXPECT_TRUE(mentions(message("5126", "5130"), {"accessors[0].componentType", "5130"}));
    EXPECT_TRUE(mentions(message(R"("byteOffset": 0)", R"("byteOffset": 4)"), {"buffer view 0", "out of range"}));
    EXPECT_TRUE(mentions(message(R"("byteOffset": 0)", R"("byteStride": 8)"), {"accessor 0", "stride"}));
    EXPECT_TRUE(mentions(message("2.0", "1.0"), {"version", "not supported"}));
}

TEST(GltfRefusals, BadIndicesAndVertices) {
    GltfFile file;
    file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, std::numeric_limits<float>::quiet_NaN(), 0, 0}, "VEC3");
    file.accessor<std::uint16_t>({0, 1, 4}, "SCALAR");
    file.accessor<std::uint16_t>({0, 1, 3}, "SCALAR");
    file.floats({0, 0}, "VEC2");
    EXPECT_TRUE(mentions(file.refusal(one_primitive(R"("indices": 1)")).message,
                         {"primitive 0 of mesh 0", "index 4 at element 2", "out of range"}));
    EXPECT_TRUE(mentions(file.refusal(one_primitive(R"("indices": 2)")).message, {"vertex 3", "not a finite"}));
    EXPECT_TRUE(mentions(file.refusal(one_primitive("", R"("TEXCOORD_0": 3)")).message, {"TEXCOORD_0", "1 elements"}));
}

TEST(GltfRefusals, AVertexThatNoFaceUsesMayBeAnything) {
    GltfFile file;
    file.floats({0, 0, 0, std::numeric_limits<float>::quiet_NaN(), 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3");
    file.accessor<std::uint16_t>({0, 2, 3}, "SCALAR");
    EXPECT_TRUE(is_the_triangle(file.load(one_primitive(R"("indices": 1)"))));
}

TEST(GltfRefusals, CyclesAndSharedChildren) {
    for (const char* nodes : {R"({"mesh": 0, "children": [0]})", R"({"mesh": 0}, {"children": [2]}, {"children": [1]})",
                              R"({"children": [1]}, {"mesh": 0, "children": [2]}, {"children": [1]})"}) {
        EXPECT_TRUE(mentions(triangle_file().refusal(plain_mesh + R"("nodes": [)" + nodes + "]").message, {"cycle"}));
    }
}

TEST(GltfRefusals, DepthIsLimitedAndUsesNoStack) {
    constexpr std::uint64_t depth = 20'000;
    std::string members = plain_mesh + R"("nodes": [{"mesh": 0})";
    for (std::uint64_t i = 1; i < depth; ++i) members += R"(, {"children": [)" + std::to_string(i - 1) + "]}";
    members += "]";
    EXPECT_TRUE(is_the_triangle(triangle_file().load(members, {.limits = {.node_depth = depth}})));
    EXPECT_EQ(triangle_file().refusal(members, {.limits = {.node_depth = depth - 1}}).code, ErrorCode::limit_exceeded);
}

TEST(GltfRefusals, TransformsThatOverflow) {
    const std::string nodes =
        R"("nodes": [{"mesh": 0, "scale": [1e200, 1, 1]}, {"children": [0], "scale": [1e200, 1, 1]}])";
    EXPECT_TRUE(mentions(triangle_file().refusal(plain_mesh + nodes).message, {"node 0", "not finite"}));
}

TEST(GltfRefusals, OnlyARequiredExtensionThatCouldChangePicking) {
    const auto requiring = [](const std::string& list, const std::string& name) {
        return one_primitive() + ", \"" + list + "\": [\"" + name + "\"]";
    };
    for (const char* name : {"KHR_materials_unlit", "KHR_lights_punctual", "KHR_texture_basisu", "EXT_texture_webp"}) {
        EXPECT_TRUE(is_the_triangle(triangle_file().load(requiring("extensionsRequired", name))));
    }
    EXPECT_TRUE(is_the_triangle(triangle_file().load(requiring("extensionsUsed", "ACME_warp"))));
    const Error error = triangle_file().refusal(requiring("extensionsRequired", "ACME_warp"));
    EXPECT_EQ(error.code, ErrorCode::unsupported);
    EXPECT_TRUE(mentions(error.message, {"ACME_warp"}));
}

} // namespace
} // namespace pickray::io::test
