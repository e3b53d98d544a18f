#include "io/readers.hpp"
#include "io/warnings.hpp"

namespace pickray::io::test {
namespace {

/// From codes and values between spaces.
std::string drawing(const std::string& entities, const std::string& blocks = "") {
    return replaced_all("0 SECTION 2 BLOCKS " + blocks + "0 ENDSEC 0 SECTION 2 ENTITIES " + entities + "0 ENDSEC 0 EOF",
                        " ", "\r\n");
}

const std::string dxf_face = "0 3DFACE 8 wall 10 1 20 0 30 0 11 2 21 0 31 0 12 1 22 1 32 0 13 1 23 1 33 0 ";
const std::string leaf_block = "0 BLOCK 2 leaf 10 1 20 0 30 0 " + dxf_face + "0 ENDBLK ";

Model drawn_from(const std::string& entities, const std::string& blocks = "") {
    return loaded_from("plan.dxf", drawing(entities, blocks));
}

testing::AssertionResult has_corners(const Model& model, const std::vector<Vec3>& expected) {
    const std::vector<Vec3> corners = corners_of(model);
    if (corners.size() != expected.size()) return testing::AssertionFailure() << corners.size() << " corners";
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (auto same = is_near(corners[i], expected[i]); !same) return same << " at corner " << i;
    }
    return testing::AssertionSuccess();
}

TEST(Dxf, AnInsertIsScaledAboutItsBaseThenTurnedThenMoved) {
    EXPECT_TRUE(has_corners(drawn_from("0 INSERT 2 LEAF 10 5 20 6 30 7 41 2 42 3 50 90 ", leaf_block),
                            {{5, 6, 7}, {5, 8, 7}, {2, 6, 7}}));
    // A normal that points down takes x the other way.
    EXPECT_TRUE(has_corners(drawn_from("0 INSERT 2 leaf 10 5 20 6 30 7 230 -1 ", leaf_block),
                            {{-5, 6, -7}, {-6, 6, -7}, {-5, 7, -7}}));
}

TEST(Dxf, InsertsNestAndRepeatInTurnedUnscaledSteps) {
    const std::string twig = "0 BLOCK 2 twig 0 INSERT 2 leaf 41 2 50 90 70 2 44 10 0 ENDBLK ";
    EXPECT_TRUE(has_corners(drawn_from("0 INSERT 2 twig 30 1 42 2 ", twig + leaf_block),
                            {{0, 0, 1}, {0, 4, 1}, {-1, 0, 1}, {0, 20, 1}, {0, 24, 1}, {-1, 20, 1}}));
}

TEST(Dxf, LayersAreNodesAndNewerEntitiesDoNotShiftTheNumbers) {
    const std::string solid = "0 SOLID 8 floor 10 0 20 0 11 1 21 0 12 0 22 1 13 1 23 1 ";
    const std::string line = "0 LINE 8 wall 10 0 20 0 11 1 21 1 ";
    const Model one = drawn_from(solid + line + dxf_face);
    ASSERT_EQ(one.objects().size(), 3U);
    EXPECT_EQ(one.objects()[0].name, "plan");
    EXPECT_EQ(one.objects()[0].geometry->face(0), 1U);
    EXPECT_EQ(one.objects()[1].geometry->topology, Topology::lines);
    EXPECT_EQ(one.objects()[2].name, "floor");
    EXPECT_EQ(corners_of(one, 2),
              (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}}));

    const Model two = drawn_from("0 INSERT 2 leaf " + replaced(line, "wall", "roof"), leaf_block);
    ASSERT_EQ(two.objects().size(), 2U);
    EXPECT_EQ(two.objects()[1].name, "wall");
    EXPECT_EQ(two.objects()[1].node, 2U);
}

TEST(Dxf, PolylinesAndMeshesAreWhole) {
    const std::string four = "0 VERTEX 10 0 20 0 0 VERTEX 10 1 20 0 0 VERTEX 10 0 20 1 0 VERTEX 10 1 20 1 ";
    const Model path = drawn_from("0 POLYLINE 70 1 30 4 " + four + "0 SEQEND ");
    EXPECT_EQ(count_of(path, Topology::lines), 4U);
    EXPECT_TRUE(is_near(bounds_of(path), {{0, 0, 4}, {1, 1, 4}}));
    EXPECT_TRUE(has_corners(drawn_from("0 LWPOLYLINE 38 2 10 1 20 3 10 4 20 5 "), {{1, 3, 2}, {4, 5, 2}}));
    EXPECT_TRUE(hit_at(drawn_from("0 POLYLINE 70 16 71 2 72 2 " + four + "0 SEQEND "), 0.9, 0.5));
    const std::string polyface = "0 POLYLINE 70 64 " + four + "0 VERTEX 70 128 71 2 72 -4 73 3 74 0 0 SEQEND ";
    EXPECT_TRUE(has_corners(drawn_from(polyface), {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
    EXPECT_TRUE(mentions(refusal_of("a.dxf", drawing(replaced(polyface, "-4", "5"))).message, {"line", "vertex 5"}));
    EXPECT_TRUE(has_corners(
        drawn_from("0 MESH 91 0 92 3 10 0 20 0 30 1 10 1 20 0 30 2 10 0 20 1 30 3 93 4 90 3 90 2 90 0 90 1 94 0 90 0 "),
        {{0, 1, 3}, {0, 0, 1}, {1, 0, 2}}));
}

TEST(Dxf, SurveyCoordinatesKeepTheirMillimetres) {
    EXPECT_TRUE(has_corners(drawn_from("0 INSERT 2 leaf 10 5000000.001 ", leaf_block),
                            {{5000000.001, 0, 0}, {5000001.001, 0, 0}, {5000000.001, 1, 0}}));
}

TEST(Dxf, WhatIsLeftOutIsNamed) {
    const auto warning = [](const std::string& more) { return first_warning(drawn_from(dxf_face + more)); };
    EXPECT_TRUE(mentions(warning("0 ARC 0 3DSOLID 0 ARC "), {"entities", "1 '3DSOLID'", "2 'ARC'"}));
    EXPECT_TRUE(mentions(warning("0 LWPOLYLINE 10 0 20 0 42 1 10 1 20 0 "), {"LWPOLYLINE", "arcs"}));
    EXPECT_TRUE(mentions(warning("0 LINE 39 2 10 0 11 1 "), {"LINE", "thickness"}));
    EXPECT_TRUE(mentions(warning("0 ENDSEC 0 SECTION 2 OBJECTS 0 SPATIAL_FILTER "), {"XCLIP"}));
    EXPECT_TRUE(mentions(warning("0 INSERT 2 door "), {"door", "not defined"}));
    EXPECT_TRUE(drawn_from(dxf_face, "0 BLOCK 2 unused 0 ARC 0 ENDBLK ").warnings().empty());
    EXPECT_TRUE(mentions(refusal_of("a.dxf", drawing("0 CIRCLE ")).message, {"no geometry", "CIRCLE"}));
}

TEST(Dxf, ACutIsNamedAndLeavesNoHalfEntity) {
    const std::string whole = drawing(dxf_face + dxf_face);
    for (std::size_t size = whole.rfind("3DFACE") + 1; size < whole.rfind("ENDSEC"); ++size) {
        const Model model = loaded_from("a.dxf", whole.substr(0, size));
        ASSERT_EQ(count_of(model), 1U) << size;
        ASSERT_TRUE(mentions(first_warning(model), {"cut short"})) << size;
    }
}

TEST(Dxf, CyclesAndExplosionsAreRefused) {
    const std::string loop = "0 BLOCK 2 a 0 INSERT 2 b 0 ENDBLK 0 BLOCK 2 b 0 INSERT 2 a 0 ENDBLK ";
    EXPECT_TRUE(mentions(refusal_of("a.dxf", drawing("0 INSERT 2 a ", loop)).message, {"cycle", "'a'"}));
    EXPECT_EQ(refusal_of("a.dxf", drawing("0 INSERT 2 leaf 70 30000 71 30000 ", leaf_block)).code,
              ErrorCode::limit_exceeded);
}

} // namespace
} // namespace pickray::io::test
