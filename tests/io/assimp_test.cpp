#include "io/support.hpp"

namespace pickray::io::test {
namespace {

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
