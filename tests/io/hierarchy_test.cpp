#include "io/gltf_file.hpp"
#include "io/support.hpp"

#include <algorithm>

namespace pickray::io::test {
namespace {

TEST(Hierarchy, HasEmptyGroupsAndJointsWithTheirTransforms) {
    GltfFile file;
    file.triangle();
    file.accessor(std::vector<std::uint8_t>(12), "VEC4");
    file.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
    file.floats({0, 1}, "SCALAR");
    file.floats({0, 0, 0, 0, 0, 8}, "VEC3");
    const Model model = file.load(R"(
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{"joints": [3]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"name": "empty", "translation": [1, 2, 3]},
                  {"name": "group", "children": [0, 1, 3, 4], "scale": [2, 2, 2]}, {"name": "bone"},
                  {"name": "faulty", "translation": "here"}])");
    ASSERT_EQ(model.nodes().size(), 5U);
    EXPECT_EQ(model.nodes()[1].name, "empty");
    EXPECT_EQ(model.nodes()[1].parent, 2U);
    EXPECT_FALSE(model.nodes()[2].parent || model.nodes()[2].joint);
    EXPECT_TRUE(model.nodes()[3].joint);
    ASSERT_EQ(model.joint_nodes(0).size(), 1U);
    EXPECT_EQ(model.joint_nodes(0)[0], 3U);
    EXPECT_TRUE(is_near(transform_point((*model.node_transforms({0, 0.5}))[1], {}), {2, 4, 10}));
    EXPECT_FALSE(model.node_transforms({1}));
}

TEST(Hierarchy, PlacesWhatIsNotSkinnedInEveryFormat) {
    for (const char* name :
         {"FBX/spider.fbx", "FBX/cubes_with_mirroring_and_pivot.fbx", "Collada/teapot_instancenodes.DAE", "3MF/box.3mf",
          "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", "DXF/wuson.dxf"}) {
        const Model model = loaded(std::filesystem::path(ASSIMP_MODELS) / name);
        const std::vector<Mat4> nodes = *model.node_transforms();
        const std::vector<Placement> placements = *model.placements();
        for (std::size_t i = 0; i < placements.size(); ++i)
            EXPECT_EQ(nodes.at(model.objects()[i].node) * model.instance_transform(i), placements[i].transform) << name;
    }
}

TEST(Axes, AreWhatTheFileOrItsFormatSays) {
    const auto check = [](const Model& model, Vec3 up, Vec3 front, bool left_handed, bool stated) {
        SCOPED_TRACE(model.objects()[0].name);
        EXPECT_TRUE(is_near(model.axes().up, up));
        EXPECT_TRUE(is_near(model.axes().front, front));
        EXPECT_EQ(model.axes().left_handed, left_handed);
        EXPECT_EQ(model.axes().stated, stated);
    };
    const auto real = [](const char* name) { return loaded(std::filesystem::path(ASSIMP_MODELS) / name); };
    const Vec3 y{0, 1, 0};
    const Vec3 z{0, 0, 1};
    check(real("OBJ/box.obj"), y, z, false, false);
    check(real("STL/triangle.stl"), z, -y, false, false);
    check(real("3MF/box.3mf"), z, -y, false, true);
    check(real("DXF/wuson.dxf"), z, -y, false, true);
    check(real("3DS/fels.3ds"), z, -y, false, true);
    check(real("X/test.x"), y, -z, true, true);
    check(real("Collada/duck.dae"), y, z, false, true);
    check(real("Collada/teapots.DAE"), z, -y, false, true);

    GltfFile gltf;
    gltf.triangle();
    check(gltf.load(one_primitive()), y, z, false, true);
    check(gltf.load(R"("extensionsUsed": ["VRM"], )" + one_primitive()), y, -z, false, true);

    const auto fbx = [](const std::string& up, const std::string& front, const std::string& front_sign) {
        const auto property = [](const std::string& name, const std::string& value) {
            return "P: \"" + name + R"(", "int", "Integer", "",)" + value + "\n";
        };
        return loaded_from("a.fbx", "; FBX 7.4.0 project file\nGlobalSettings: {\nProperties70: {\n" +
                                        property("UpAxis", up) + property("FrontAxis", front) +
                                        property("FrontAxisSign", front_sign) + property("CoordAxis", "0") + R"(}
            }
            Objects: {
              Geometry: 1, "Geometry::", "Mesh" {
                Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
                PolygonVertexIndex: *3 { a: 0,1,-3 }
              }
              Model: 2, "Model::thing", "Mesh" { }
            }
            Connections: {
              C: "OO",2,0
              C: "OO",1,2
            })");
    };
    check(fbx("2", "1", "-1"), z, -y, false, true);
    check(fbx("1", "2", "-1"), y, -z, true, true);
    check(fbx("1", "1", "1"), y, z, false, false);
}

TEST(Extensions, AreThoseThatLoadReads) {
    const std::vector<std::string> all = extensions();
    EXPECT_TRUE(std::is_sorted(all.begin(), all.end()));
    for (const char* known : {".glb", ".vrm", ".pmx", ".3mf", ".dae", ".x"})
        EXPECT_EQ(std::count(all.begin(), all.end(), known), 1) << known;
    EXPECT_EQ(std::count(all.begin(), all.end(), ".png"), 0);
}

TEST(Extensions, TellWhichFilesMayGoToAssimp) {
    for (const char* own : {"a.glb", "a.dae/b.FBX", "a.dxf"}) EXPECT_FALSE(may_use_assimp(own)) << own;
    for (const char* other : {"a.dae", "a.obj/b", "a.obj.bak", ""}) EXPECT_TRUE(may_use_assimp(other)) << other;
}

TEST(Faces, ReachTheHitsOnlyOnRequest) {
    const std::string obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nusemtl a\nf 1 2 3 4\nusemtl b\nf 2 5 3\n";
    const Model with = loaded_from("a.obj", obj, {.faces = true});
    const Model without = loaded_from("a.obj", obj);
    for (const Vec2 at : {Vec2{0.1, 0.5}, Vec2{0.9, 0.5}, Vec2{0.5, 0.1}, Vec2{1.1, 0.1}}) {
        EXPECT_EQ(hit_at(with, at.x, at.y)->face, at.x < 1 ? 0U : 1U);
        EXPECT_EQ(hit_at(without, at.x, at.y)->face, hit_at(without, at.x, at.y)->primitive);
    }
}

} // namespace
} // namespace pickray::io::test
