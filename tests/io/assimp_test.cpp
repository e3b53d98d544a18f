#include "io/support.hpp"

#include <algorithm>

namespace pickray::io::test {
namespace {

// A unit square whose right side follows a bone at x = 1, which rises by 2 in a second. Its left side follows none.
constexpr const char* rigged_fbx = R"(; FBX 7.4.0 project file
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

TEST(Fbx, ASkinFollowsItsAnimationInSeconds) {
    const Model model = loaded_from("a.fbx", rigged_fbx);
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

TEST(Fbx, AGreyOpacityMapCutsOutWithItsLastRowAtTheBottom) {
    const Folder folder;
    folder.write("holes.png", png(1, {0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 255}));
    const Model model = loaded(folder.write("a.fbx", rigged_fbx));
    EXPECT_TRUE(hit_at(model, 0.5, 0.25));
    EXPECT_FALSE(hit_at(model, 0.5, 0.75));
}

TEST(Fbx, ARealRigMovesWithoutComingApart) {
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

TEST(Collada, PositionsAndNamesAreTheFilesOwn) {
    const Model model = loaded_from("a.dae", R"(<?xml version="1.0"?>
        <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="g"><mesh>
          <source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 2 0</float_array><technique_common>
            <accessor source="#a" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
            <param name="Z" type="float"/></accessor></technique_common></source>
          <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node id="n1" name="front door">
          <translate>0 0 7</translate><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    EXPECT_EQ(model.objects()[0].name, "front door");
    EXPECT_EQ(corners_of(model), (std::vector<Vec3>{{0, 0, 7}, {1, 0, 7}, {0, 2, 7}}));
}

TEST(DirectX, PositionsAndWindingAreTheFilesOwn) {
    const Model model =
        loaded_from("a.x", "xof 0303txt 0032\nMesh m {\n3;\n0;0;5;,\n1;0;5;,\n0;2;5;;\n1;\n3;0,1,2;;\n}\n");
    EXPECT_EQ(corners_of(model), (std::vector<Vec3>{{0, 0, 5}, {1, 0, 5}, {0, 2, 5}}));
}

} // namespace
} // namespace pickray::io::test
