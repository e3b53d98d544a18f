#include "readers.hpp"

namespace pickray::io::test {
namespace {

using detail::read_obj;
using Names = std::vector<std::string>;
using namespace std::string_literals;

const std::string square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

Document obj(const std::string& text) { return accepted(read_obj, {text}); }

std::vector<std::uint32_t> faces_of(const Part& part, std::size_t width = 3) {
    std::vector<std::uint32_t> faces;
    for (std::uint32_t i = 0; i < corner_count(part) / width; ++i) faces.push_back(part.face(i));
    return faces;
}

TEST(Obj, EveryFormOfIndexNamesTheSameCorners) {
    const std::string lists = square + "vt 0 0\nvn 0 0 1\n";
    for (const char* face :
         {"f -4 -3 -2 -1", "f 1/1 2/1 3/1 4/1", "f 1//1 2//-1 3//1 4//1", "f 1/1/1 2/-1/1 3/1/1 -1/1/1",
          "f 1// 2// 3// 4//", "f +1 02 3.0 4", "f 1/0/0 2/0/0 3/0/0 4/0/0", "fo 1 2 3 4#note"}) {
        EXPECT_EQ(corners_of(obj(lists + face)), unit_square) << face;
    }
    EXPECT_EQ(corners_of(obj("f 1 2 3 4\n" + square)), unit_square);
    EXPECT_EQ(corners_of(obj(square + "f -4 -3 -2 -1\nv 9 9 9\n")), unit_square);
    EXPECT_EQ(corners_of(obj(replaced_all(square, "\n", " 2\n") + "f 1 2 3 4")), unit_square);
}

TEST(Obj, NamesAreWhole) {
    for (const char* name : {"left arm", "왼쪽 \"팔\"", "Material #25", "100%s ##id", "a\\b\\", "\xBF\xDE\xC2\xA0"}) {
        EXPECT_EQ(names_of(obj(square + "o  " + name + " \t# note\r\nf 1 2 3")), Names{name});
    }
    EXPECT_EQ(names_of(obj(square + "g left \\\n  arm\nf 1 2 3")), Names{"left arm"});
}

TEST(Obj, GroupsAreObjectsUnlessTheFileHasObjects) {
    const Document groups = obj("g default\n" + square + "g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 1 3 4\n");
    EXPECT_EQ(names_of(groups), (Names{"a", "b"}));
    EXPECT_EQ(faces_of(groups.parts[0]), (std::vector<std::uint32_t>{0, 1}));

    const Document objects = obj(square + "f 1 2 3\no a\ng x\nf 1 2 3\ng y\nf 1 3 4\no empty\no a\nf 1 2 3\n");
    EXPECT_EQ(names_of(objects), (Names{"", "a", "a"}));
    EXPECT_EQ(objects.nodes[1].parts.size(), 2U);
}

TEST(Obj, FacesKeepTheirNumberWithinTheObjectAcrossMaterials) {
    const Document document =
        obj(square + "o a\nf 1 2 3\no b\nusemtl x\nf 1 2 3 4\nl 1 2\nusemtl y\nf 1 2 3\nusemtl x\nf 2 3 4\n");
    ASSERT_EQ(document.parts.size(), 4U);
    EXPECT_EQ(faces_of(document.parts[1]), (std::vector<std::uint32_t>{0, 0, 2}));
    EXPECT_EQ(faces_of(document.parts[3]), (std::vector<std::uint32_t>{1}));
    EXPECT_EQ(document.parts[3].material.name, "y");
}

TEST(Obj, PartsHoldOnlyTheirOwnVertices) {
    std::string text;
    for (int i = 0; i < 5000; ++i) text += "o box\n" + square + "f -1 -3 -4\n";
    const Document document = obj(text);
    ASSERT_EQ(document.parts.size(), 5000U);
    EXPECT_EQ(document.parts.back().positions, (std::vector<std::array<float, 3>>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST(Obj, EachObjectHasItsOwnOrigin) {
    const Points corners = corners_of(obj("o near\nv 0.001 0 0\np 1\no far\nv 5400000.001 0 0\np 2\n"));
    EXPECT_NEAR(corners.at(0)[0], 0.001, 1e-6);
    EXPECT_NEAR(corners.at(1)[0], 5400000.001, 1e-6);
}

TEST(Obj, LinesAndPointsAreParts) {
    const Document document = obj(square + "l 1 2 3\nl 4 1\np 2 4\n");
    EXPECT_EQ(document.parts.at(0).topology, Topology::lines);
    EXPECT_EQ(faces_of(document.parts[0], 2), (std::vector<std::uint32_t>{0, 0, 1}));
    EXPECT_EQ(document.parts.at(1).topology, Topology::points);
    EXPECT_EQ(corners_of(document),
              (Points{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST(Obj, VerticesAloneAreAPointCloud) {
    const Document document = obj("o scan\nv 1 2 3\nv nan 0 0\nv 4 5 6\n");
    EXPECT_EQ(names_of(document), Names{"scan"});
    EXPECT_EQ(corners_of(document), (Points{{1, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(faces_of(document.parts[0], 1), (std::vector<std::uint32_t>{0, 2}));
    EXPECT_TRUE(warns_once(document, "line 3: dropped 1 point"));
    EXPECT_TRUE(warns_once(obj(square + "vt 0 0\n"), "may be truncated"));
}

TEST(Obj, AttributesFollowTheirCorners) {
    const Document document = obj(square + "vt 0.25 0\nvt 0.5 1\nvn 0 0 2\nf 1/1/1 2/1/1 3/1/1\nf 1/2/1 3/1/1 4/1/1\n");
    const Part& part = document.parts.at(0);
    EXPECT_EQ(part.positions.size(), 5U);
    EXPECT_EQ(part.texcoords.at(vertex_at(part, 0)), (std::array<float, 2>{0.25, 1}));
    EXPECT_EQ(part.texcoords.at(vertex_at(part, 3)), (std::array<float, 2>{0.5, 0}));
    EXPECT_EQ(part.normals.at(4), (std::array<float, 3>{0, 0, 1}));
}

TEST(Obj, VertexColoursAreFractionsOrBytes) {
    for (const char* red : {"1 0 0", "255 0 0", "1 0 0 0.5"}) {
        const Document document = obj("v 0 0 0\nv 1 0 0 "s + red + "\nv 1 1 0\nf 1 2 3");
        EXPECT_EQ(document.parts.at(0).colors,
                  (std::vector<std::array<float, 4>>{{1, 1, 1, 1}, {1, 0, 0, 1}, {1, 1, 1, 1}}));
    }
}

TEST(Obj, UnicodeSpacesPartNumbersOrTheirThousands) {
    const auto point = [](const std::string& line, const char* space) {
        return corners_of(obj(replaced_all(line, "_", space)));
    };
    for (const char* space : {"\xC2\xA0", "\xE2\x80\x83", "\xE2\x80\xAF"}) {
        EXPECT_EQ(point("v_1_200_300", space), (Points{{1, 200, 300}}));
        EXPECT_EQ(point("v 1_2 3.5_100", space), (Points{{1, 2, 3.5}}));
        EXPECT_EQ(point("v 1_000,5 -2_000_000 3", space), (Points{{1000.5, -2e6, 3}}));
    }
}

TEST(Obj, FaultsNameTheirLine) {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"f 1 2 9\nf 1 2 3", "line 5: vertex index 9 is out of range"},
        {"f 0 1 2", "line 5: vertex index 0"},
        {"f 1 2 -5", "line 5: vertex index -5"},
        {"f 1 2 4294967297", "line 5: vertex index 4294967297"},
        {"f 1 2 99999999999999999999", "line 5: expected an index"},
        {"f 1 2 2.5", "line 5: expected an index"},
        {"vt 0 0\nf 1/1 2/1 3/2", "line 6: texture coordinate index 2"},
        {"f 1 2 3\r\nf 1 3\r\n", "line 6: expected at least 3 corners, but the file ends"},
        {"vn 0 0 1\rf 1//1 2//1 3/", "line 6: the file is truncated"},
        {"v 1 2", "line 5: expected three numbers for a vertex, but the file ends"},
        {"v 1 two 3\nf 1 2 3", "line 5: expected three numbers for a vertex, but found 'two'"},
        {"v-1 0 0\nf 1 2 3", "line 5: expected a keyword"},
        {"v\xA0"
         "1 0 0\nf 1 2 3",
         "line 5: expected a keyword"},
        {"f 1 2 3\n4\n", "line 6: expected a keyword"},
        {"v inf 0 0\nf 1 2 5", "line 5: vertex 5 has a coordinate that is not a finite"},
        {"cstype bezier\nsurf 0 1 0 1 1 2 3 4", "line 6: the file has only free-form"},
    };
    for (const auto& [text, message] : faults) EXPECT_TRUE(refuses(read_obj, square + text, message));
    EXPECT_TRUE(refuses(read_obj, "# nothing\n", "no geometry"));
}

TEST(Obj, WhatIsLeftOutIsAWarning) {
    const std::vector<std::pair<std::string, std::string>> omissions{
        {"f 1 2", "line 5: left out 1 element with too few corners"},
        {"curv 0 1 1 2 \\\n 3 4", "line 5: left out 1 free-form"},
        {"s off\nvx 1\nvx 2", "line 6: left out 2 lines with an unknown keyword"},
        {"v nan 0 0", "line 5: dropped 1 point"},
        {"mtllib gone for good.mtl\nusemtl steel", "'gone for good.mtl': no such file"},
    };
    for (const auto& [text, message] : omissions) {
        std::string file = square;
        const Document document = obj(file.append(text).append("\nf 1 2 3 4"));
        EXPECT_EQ(corners_of(document), unit_square);
        EXPECT_TRUE(warns_once(document, message));
    }
    EXPECT_TRUE(warns_once(obj(square + "f 1//1 2//2 3//3"), "left out the normal indices"));
}

class ObjMaterials : public testing::Test {
protected:
    ObjMaterials() {
        folder.write("half mask.pgm", "P5 1 2 255\n\xFF\0"s); // Solid above, clear below.
        folder.write("haze.pgm", "P5 1 1 255\n\x40");
        folder.write("red.ppm", "P6 1 1 255\n\xFF\0\0"s);
        folder.write("faint.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\1\2\3\4"s);
    }

    Result<Document> read(const std::string& definition, const LoadOptions& options = {.all_textures = true}) {
        folder.write("first.mtl", "newmtl other\nd 0.1\n");
        folder.write("My Materials.mtl", "NEWMTL leaf #1\r\n" + definition);
        const std::string text = "mtllib first.mtl my materials.MTL\n" + square +
                                 "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl leaf #1\nf 1/1 2/2 3/3 4/4\n";
        path = folder.write("model.obj", text);
        return read_obj({text, path, options});
    }

    Material material(const std::string& definition) { return read(definition)->parts.at(0).material; }

    Folder folder;
    std::filesystem::path path;
};

using Bytes = std::vector<std::uint8_t>;

TEST_F(ObjMaterials, DissolveWinsOverTransparency) {
    EXPECT_EQ(material("Kd 1 0 0\nd 0,25").color, (std::array<float, 4>{1, 0, 0, 0.25}));
    EXPECT_EQ(material("Tr 0.25").color[3], 0.75);
    EXPECT_EQ(material("Tr 0.25").alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material("d 1\nTr 1").alpha_mode, AlphaMode::opaque);
    EXPECT_TRUE(warns_once(*read("d 0"), "wholly transparent"));
}

TEST_F(ObjMaterials, TransparencyThatWouldHideTheWholeModelMeansSolid) {
    EXPECT_EQ(material("Tr 1.000000").alpha_mode, AlphaMode::opaque);
    EXPECT_TRUE(warns_once(*read("Tr 1.000000"), "took them as solid"));
    const std::string text = "mtllib my materials.mtl\n" + square + "f 1 2 3\nusemtl leaf #1\nf 1 3 4\n";
    const Document partly = accepted(read_obj, {text, path});
    EXPECT_EQ(partly.parts.at(1).material.color[3], 0);
    EXPECT_TRUE(warns_once(partly, "wholly transparent"));
}

TEST_F(ObjMaterials, AnAlphaMapJoinsTheColourMap) {
    const Material leaf = material("d 0\nmap_Kd red.ppm\nmap_d -bm 1 -s 2 4 -o 0.5 0.25 -clamp on half mask.pgm");
    EXPECT_EQ(leaf.texture->rgba, (Bytes{255, 0, 0, 255, 255, 0, 0, 0}));
    EXPECT_EQ(leaf.alpha_mode, AlphaMode::mask);
    EXPECT_EQ(leaf.color[3], 1);
    EXPECT_EQ(leaf.sampler.wrap_v, Wrap::clamp);
    EXPECT_EQ(leaf.sampler.transform, (std::array<double, 6>{2, 0, 0.5, 0, 4, -3.25}));
}

TEST_F(ObjMaterials, ACommentNeedsNoBlankWhereTheWholeNameIsUnknown) {
    EXPECT_EQ(material("map_d haze.pgm #thin").texture->rgba[3], 0x40);
    folder.write("m.mtl", "newmtl a\nd 0.25\nnewmtl b #glass\nd 0.5\n");
    const std::string text = "mtllib m.mtl\n" + square + "usemtl a #leaf\nf 1 2 3\nusemtl b\nf 1 3 4\n";
    const Document document = accepted(read_obj, {text, folder.write("model.obj", text)});
    EXPECT_EQ(document.parts.at(0).material.color[3], 0.25);
    EXPECT_EQ(document.parts.at(1).material.color[3], 0.5);
}

TEST_F(ObjMaterials, AlphaComesFromTheRightChannel) {
    EXPECT_EQ(material("map_d haze.pgm").texture->rgba[3], 0x40);
    EXPECT_EQ(material("map_d haze.pgm").alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material("map_d faint.tga").texture->rgba[3], 4);
    EXPECT_EQ(material("map_d -imfchan r faint.tga").texture->rgba[3], 3);
    EXPECT_EQ(material("d 0.5\nmap_Kd faint.tga").texture->rgba, (Bytes{3, 2, 1, 255}));
}

TEST_F(ObjMaterials, ColourMapsAreDecodedOnlyForDrawing) {
    EXPECT_NE(material("map_Kd red.ppm").texture, nullptr);
    EXPECT_EQ(read("map_Kd red.ppm", {})->parts[0].material.texture, nullptr);
}

TEST_F(ObjMaterials, AMissingOrDamagedMapIsAWarningButTooLargeAnError) {
    EXPECT_TRUE(warns_once(*read("map_Kd gone.png\nmap_d gone.png", {}), "'gone.png': no such file"));
    EXPECT_TRUE(warns_once(*read("map_d first.mtl"), "damaged"));
    EXPECT_TRUE(warns_once(*read("d nan"), "line 2"));
    EXPECT_EQ(material("map_d gone.png").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(read("map_d half mask.pgm", {.limits = {.image_pixels = 1}}).error().code, ErrorCode::limit_exceeded);
}

TEST_F(ObjMaterials, RaysPassThroughTheClearHalfOfAMap) {
    ASSERT_TRUE(read("map_d half mask.pgm"));
    EXPECT_TRUE(hit_at(loaded(path), 0.5, 0.7));
    EXPECT_FALSE(hit_at(loaded(path), 0.5, 0.3));
}

} // namespace
} // namespace pickray::io::test
