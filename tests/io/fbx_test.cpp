#include "io/fbx_file.hpp"
#include "io/readers.hpp"
#include "io/support.hpp"

#include <algorithm>
#include <utility>

namespace pickray::io::test {
namespace {

// A unit square whose right side follows a bone at x = 1, which rises by 2 in a second. Its left side follows none.
constexpr const char* flag_fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXHeaderVersion: 1003
  FBXVersion: 7400
}
Objects:  {
  Geometry: 10, "Geometry::square", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,1,0,0,1,1,0,0,1,0
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
    LayerElementUV: 0 {
      Name: "uv"
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *8 {
        a: 0,0,1,0,1,1,0,1
      }
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement:  {
        Type: "LayerElementUV"
        TypedIndex: 0
      }
      LayerElement:  {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 11, "Model::my flag", "Mesh" {
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,3
    }
  }
  Model: 12, "Model::bone", "LimbNode" {
    Properties70:  {
      P: "Lcl Translation", "Lcl Translation", "", "A",1,0,0
    }
  }
  Deformer: 13, "Deformer::", "Skin" {
  }
  Deformer: 14, "SubDeformer::", "Cluster" {
    Indexes: *2 {
      a: 1,2
    }
    Weights: *2 {
      a: 1,1
    }
    Transform: *16 {
      a: 1,0,0,0,0,1,0,0,0,0,1,0,-1,0,3,1
    }
    TransformLink: *16 {
      a: 1,0,0,0,0,1,0,0,0,0,1,0,1,0,0,1
    }
  }
  Material: 15, "Material::cloth", "" {
    ShadingModel: "lambert"
  }
  Texture: 16, "Texture::holes", "" {
    RelativeFilename: "holes.png"
  }
  AnimationStack: 20, "AnimStack::wave", "" {
  }
  AnimationLayer: 21, "AnimLayer::base", "" {
  }
  AnimationCurveNode: 22, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 23, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,46186158000
    }
    KeyValueFloat: *2 {
      a: 0,2
    }
  }
  AnimationCurve: 24, "AnimCurve::", "" {
    KeyTime: *1 {
      a: 0
    }
    KeyValueFloat: *1 {
      a: 1
    }
  }
}
Connections:  {
  C: "OO",11,0
  C: "OO",12,0
  C: "OO",10,11
  C: "OO",15,11
  C: "OP",16,15, "TransparentColor"
  C: "OO",13,10
  C: "OO",14,13
  C: "OO",12,14
  C: "OO",21,20
  C: "OO",22,21
  C: "OP",22,12, "Lcl Translation"
  C: "OP",23,22, "d|Y"
  C: "OP",24,22, "d|X"
}
)";

TEST(FbxSample, ASkinFollowsItsAnimationInSeconds) {
    const Model model = loaded_from("a.fbx", flag_fbx);
    ASSERT_EQ(model.objects().size(), 1U);
    ASSERT_EQ(model.animations().size(), 1U);
    EXPECT_EQ(model.objects()[0].name, "my flag");
    EXPECT_EQ(model.objects()[0].geometry->face(1), 0U);
    EXPECT_EQ(model.animations()[0].name, "wave");
    EXPECT_NEAR(model.animations()[0].end, 1, 1e-6);
    EXPECT_TRUE(is_near(bounds_of(model), {{0, 0, 3}, {1, 1, 3}}));
    EXPECT_TRUE(is_near(bounds_of(model, {0, 0.5}), {{0, 0, 3}, {1, 2, 3}}));
    EXPECT_TRUE(hit_at(model, 0.9, 1.5, {0, 0.5}));
    EXPECT_FALSE(hit_at(model, 0.9, 0.5, {0, 0.5}));
}

TEST(FbxSample, AGreyOpacityMapCutsOutWithItsLastRowAtTheBottom) {
    const Folder folder;
    folder.write("holes.png", png(1, {0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255}));
    const Model model = loaded(folder.write("a.fbx", flag_fbx));
    EXPECT_TRUE(hit_at(model, 0.5, 0.25));
    EXPECT_FALSE(hit_at(model, 0.5, 0.75));
}

TEST(FbxSample, ARealRigMovesWithoutComingApart) {
    const Model model = loaded(std::filesystem::path(ASSIMP_MODELS) / "FBX/huesitos.fbx");
    ASSERT_FALSE(model.animations().empty());
    ASSERT_GT(model.objects()[0].mesh.joint_count(), 1U);
    const double size = length(bounds_of(model).size());
    const std::vector<Vec3> first = corners_of(model, 0, {0, 0});
    const std::vector<Vec3> later = corners_of(model, 0, {0, model.animations()[0].end / 2});
    double travel = 0;
    for (std::size_t i = 0; i < first.size(); ++i) travel = std::max(travel, length(later[i] - first[i]));
    EXPECT_GT(travel, 0.01 * size);
    EXPECT_LT(travel, size);
}

// A file with one of everything that has numbers in arrays.
FbxFile busy_file() {
    FbxFile file;
    const auto bone = file.model("bone");
    const auto mesh = file.mesh(file.model("my flag"), {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {0, 1, 2, -4});
    file.bind(mesh, 0, bone, {0, 0, 0}, {1, 2}, {1, 1});
    file.blend_shape(mesh, "lift", 50, {{2, 100}});
    file.take("wave");
    file.animate(bone, "Lcl Translation", "d|X", {{0, 0}, {1, 4}});
    return file;
}

TEST(Fbx, EverySpellingOfAFileGivesTheSameModel) {
    const FbxFile file = busy_file();
    std::string utf16 = "\xFF\xFE";
    for (const char c : file.text()) utf16 += {c, '\0'};
    const std::vector<std::string> spellings{file.text(),
                                             file.binary(7400, false),
                                             file.binary(7400),
                                             file.binary(7700),
                                             file.binary(7500, true, std::endian::big),
                                             "\xEF\xBB\xBF" + replaced_all(file.text(), "\n", "\r\n"),
                                             replaced_all(file.text(), "\n", "\r"),
                                             replaced_all(file.text(), ",", " , ; a } in a comment\n\t"),
                                             utf16};
    for (std::size_t i = 0; i < spellings.size(); ++i) {
        const Model model = loaded_from(i % 2 == 0 ? "a.FBX" : "no extension", spellings[i]);
        EXPECT_EQ(model.objects()[0].name, "my flag") << i;
        EXPECT_TRUE(is_near(bounds_of(model, {0, 0.5}), {{0, 0, 0}, {3, 1, 1}})) << i;
        EXPECT_TRUE(model.warnings().empty()) << i;
    }
}

TEST(Fbx, AFileThatIsCutAnywhereIsRefused) {
    const FbxFile file = busy_file();
    for (const std::string& whole : {file.binary(), file.text()}) {
        for (std::size_t size = 24; size + 1 < whole.size(); ++size) {
            ASSERT_TRUE(refuses(detail::read_fbx, std::string_view(whole).substr(0, size), "truncated")) << size;
        }
    }
}

TEST(Fbx, DamageIsNamed) {
    const std::string text = busy_file().text();
    const auto is_named = [&](std::string_view from, std::string_view to, std::string_view cause) {
        return refuses(detail::read_fbx, replaced(text, from, to), cause);
    };
    EXPECT_TRUE(is_named("0,1,2,-4", "0,1,2,-9", "model 'my flag': index 8 of face 0 is out of range"));
    EXPECT_TRUE(is_named("a: 0,0,0,1", "a: 0,0,0,1.#QNAN", "vertex 1 of face 0"));
    EXPECT_TRUE(is_named("a: 0,0,0,1", "a: 0,0,0,one", "'Vertices': expected a number, but found 'one'"));
    EXPECT_TRUE(is_named("a: 0,0,0,1", "a: 0,0,1", "declares 12 numbers, but holds 11"));
    EXPECT_TRUE(is_named("*12 {\n a: 0,", "*11 {\n a: ", "11 coordinates"));
    EXPECT_TRUE(is_named("a: 0,46186158000", "a: 46186158000,0", "key 1 is earlier"));
    EXPECT_TRUE(is_named("7400", "6100", "FBX 2011"));
    std::string nested;
    for (int i = 0; i < 100'000; ++i) nested += "A: {";
    EXPECT_TRUE(refuses(detail::read_fbx, nested, "nested too deeply"));
}

TEST(Fbx, AWordInATransformIsNotTakenForZero) {
    FbxFile file;
    file.triangle(file.model("box", {{"Lcl Translation", {100, 0, 0}}}));
    EXPECT_TRUE(refuses(detail::read_fbx, replaced(file.text(), "100", "1O0"), "'Lcl Translation' has '1O0'"));
}

TEST(Fbx, InstancesShareMaterialsRatherThanOutgrowTheBudget) {
    FbxFile file;
    FbxFile::Numbers polygons;
    for (int i = 0; i < 10'000; ++i) polygons.insert(polygons.end(), {0, 1, -3});
    const auto mesh = file.mesh(file.model("first"), {0, 0, 0, 1, 0, 0, 0, 1, 0}, polygons);
    for (int i = 0; i < 200; ++i) {
        const auto copy = file.model("copy");
        file.connect(mesh, copy);
        file.connect(file.add("Material", "paint", ""), copy);
    }
    const Model model = loaded_from("a.fbx", file.binary());
    EXPECT_EQ(count_of(model), 201U * 10'000);
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"instances", "materials"}));
}

TEST(Fbx, AnArrayThatClaimsTooMuchIsRefusedBeforeItIsMade) {
    for (const bool deflate : {false, true}) {
        const std::string file = replaced(busy_file().binary(7400, deflate), "Verticesd" + bytes_of<int>({12}),
                                          "Verticesd" + bytes_of<int>({300'000'000}));
        EXPECT_TRUE(refuses(detail::read_fbx, file, "claims more numbers"));
    }
    EXPECT_EQ(refusal_of("a.fbx", busy_file().binary(), {.limits = {.decompressed_bytes = 200}}).code,
              ErrorCode::limit_exceeded);
}

TEST(Fbx, CyclesAndBranchesThatMultiplyAreRefused) {
    FbxFile cycle;
    const auto first = cycle.model("first");
    cycle.triangle(first);
    cycle.connect(first, cycle.model("second", {}, first));
    EXPECT_TRUE(mentions(refusal_of("a.fbx", cycle.text()).message, {"cycle", "'first'"}));

    FbxFile doubling;
    FbxFile::Id parent = 0;
    for (int level = 0; level < 40; ++level) {
        const auto child = doubling.model("twice", {}, parent);
        doubling.connect(child, std::exchange(parent, child));
    }
    doubling.triangle(parent);
    EXPECT_EQ(refusal_of("a.fbx", doubling.text()).code, ErrorCode::limit_exceeded);
}

TEST(Fbx, NodeNumbersAreThoseOfAssimp) {
    FbxFile file;
    const auto top = file.model("top", {{"PreRotation", {0, 0, 90}}, {"Lcl Translation", {1, 0, 0}}});
    const auto offset = file.model("offset", {{"GeometricTranslation", {1, 0, 0}}}, top);
    const auto pivoted = file.model("pivoted", {{"RotationPivot", {1, 0, 0}}}, offset);
    for (const auto model : {top, offset, pivoted, file.model("plain", {{"Lcl Scaling", {2, 2, 2}}})})
        file.triangle(model);
    file.take("spin");
    file.animate(pivoted, "Lcl Rotation", "d|Z", {{0, 0}, {1, 90}});

    // assimp 5.2 has: root, translation, pre-rotation, top; offset, the model, its inverse; pivot, turn, inverse, ...
    std::vector<std::uint32_t> numbers;
    const Model model = loaded_from("a.fbx", file.text());
    for (const Object& object : model.objects()) numbers.push_back(object.node);
    EXPECT_EQ(numbers, (std::vector<std::uint32_t>{3, 5, 10, 11}));
}

TEST(Fbx, EachMaterialIsAPartAndEachInstanceHasItsOwn) {
    FbxFile file;
    const auto left = file.model("left");
    const auto right = file.model("right");
    const auto mesh = file.mesh(left, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {0, 1, -3, 0, 1, 2, -4, 0, 2, -4, 0, -3});
    file.append(mesh, {.name = "LayerElementMaterial",
                       .children = {{"MappingInformationType", {"ByPolygon"}},
                                    FbxFile::array("Materials", {1, 0, 1, 0}, 'i')}});
    file.connect(mesh, right);
    file.connect(file.add("Material", "wood", ""), left);
    file.connect(file.add("Material", "glass", "", {{"TransparentColor", {1, 1, 1}}, {"TransparencyFactor", {0.75}}}),
                 left);
    file.connect(file.add("Material", "steel", ""), right);

    const Model model = loaded_from("a.fbx", file.binary());
    std::vector<std::string> parts;
    for (const Object& object : model.objects()) {
        parts.push_back(object.name + " " + object.geometry->material.name + " " +
                        std::to_string(object.mesh.primitive_count()));
    }
    EXPECT_EQ(parts, (std::vector<std::string>{"left glass 2", "left wood 2", "left wood 1", "right  2",
                                               "right steel 2", "right steel 1"}));
    EXPECT_EQ(model.objects()[0].geometry->material.color[3], 0.25F);
    EXPECT_EQ(model.objects()[1].geometry->face(1), 2U);
    EXPECT_EQ(model.objects()[2].geometry->topology, Topology::lines);
}

TEST(Fbx, ALineHasASegmentBetweenEachPairUpToItsEnds) {
    FbxFile file;
    file.connect(file.add("Geometry", "", "Line", {},
                          {FbxFile::array("Points", {0, 0, 0, 1, 0, 0, 1, 1, 0}),
                           FbxFile::array("PointsIndex", {0, -2, 2, -1}, 'i')}),
                 file.model("wire"));
    EXPECT_EQ(corners_of(loaded_from("a.fbx", file.text())),
              (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}}));
}

TEST(Fbx, SurveyCoordinatesKeepTheirMillimetres) {
    FbxFile file;
    file.mesh(file.model("plot"), {5e5 + 0.001, 4e6, 0, 5e5 + 1, 4e6, 0, 5e5, 4e6 + 1.003, 0}, {0, 1, -3});
    EXPECT_TRUE(is_near(corners_of(loaded_from("a.fbx", file.binary()))[2], {5e5, 4e6 + 1.003, 0}));
}

TEST(Fbx, AnEmbeddedOpacityMapCutsOutByItsOwnSetOfCoordinates) {
    // A picture of two pixels, black and white. Its base64 is split in the middle of a byte.
    const std::string picture("P5 2 1 255\n\x00\xFF", 13);
    for (const bool as_text : {false, true}) {
        FbxFile file;
        const auto leaf = file.model("leaf");
        const auto mesh = file.mesh(leaf, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, {0, 1, 2, -4});
        file.append(mesh, {.name = "LayerElementUV", .children = {FbxFile::array("UV", {0, 0, 0, 0, 0, 0, 0, 0})}});
        file.append(mesh, {.name = "LayerElementUV",
                           .children = {{"Name", {"second"}},
                                        {"MappingInformationType", {"ByVertice"}},
                                        FbxFile::array("UV", {1, 0, 0, 0}),
                                        FbxFile::array("UVIndex", {1, 0, 0, 1}, 'i')}});
        const auto material = file.add("Material", "green", "", {{"Opacity", {0}}});
        const auto texture = file.add("Texture", "", "", {},
                                      {{"RelativeFilename", {"holes.pgm"}},
                                       {.name = "Properties70", .children = {{"P", {"UVSet", "", "", "", "second"}}}}});
        file.add("Video", "", "Clip", {},
                 {{"RelativeFilename", {"holes.pgm"}},
                  {"Content", as_text ? std::vector<std::string>{"UDUgMiAxI", "DI1NQoA/w=="} : std::vector{picture}}});
        file.connect(material, leaf);
        file.connect(texture, material, "TransparentColor");
        const Model model = loaded_from("a.fbx", as_text ? file.text() : file.binary());
        EXPECT_FALSE(hit_at(model, 0.25, 0.5));
        EXPECT_TRUE(hit_at(model, 0.75, 0.5));
    }
}

TEST(Fbx, WhatIsNotAppliedIsNamed) {
    const auto warning_after = [](const auto& change) {
        FbxFile file;
        const auto body = file.model("body");
        change(file, body, file.triangle(body));
        const Model model = loaded_from("a.fbx", file.binary());
        return model.warnings().size() == 1 ? model.warnings()[0] : "not one warning";
    };
    using Id = FbxFile::Id;
    EXPECT_TRUE(
        mentions(warning_after([](FbxFile& file, Id body, Id mesh) {
                     file.append(file.bind(mesh, 0, body, {0, 0, 0}, {0}, {1}), {"SkinningType", {"DualQuaternion"}});
                 }),
                 {"'body'", "dual quaternion"}));
    EXPECT_TRUE(mentions(warning_after([](FbxFile& file, Id, Id) {
                             file.connect(file.add("Geometry", "", "NurbsSurface"), file.model("vase"));
                         }),
                         {"'vase'", "NURBS"}));
    EXPECT_TRUE(mentions(warning_after([](FbxFile& file, Id, Id mesh) {
                             file.connect(file.add("Deformer", "", "VertexCacheDeformer"), mesh);
                         }),
                         {"vertex caches"}));
    EXPECT_TRUE(mentions(warning_after([](FbxFile& file, Id, Id) { file.add("Constraint", "aim", "Aim"); }),
                         {"'aim'", "constraints"}));
    EXPECT_TRUE(mentions(warning_after([](FbxFile& file, Id body, Id) {
                             file.connect(file.add("Material", "air", "", {{"Opacity", {0}}}), body);
                         }),
                         {"'air'", "cannot be picked"}));
    EXPECT_TRUE(mentions(warning_after([](FbxFile& file, Id body, Id) {
                             file.take("slide");
                             file.animate(body, "GeometricTranslation", "d|X", {{0, 0}, {1, 1}});
                         }),
                         {"geometric offsets"}));
}

} // namespace
} // namespace pickray::io::test
