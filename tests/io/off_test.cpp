#include "io/support.hpp"

namespace pickray::io::test {
namespace {

// An L of area 3 in the plane z = 0, then a segment.
constexpr const char* concave_off = "OFF # a comment\n6 2 0\n\n2 1 0\n1 1 0\n# another\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n"
                                    "2 0 3\n6 0 1 2 3 4 5\n";

TEST(Off, PolygonsKeepTheirShapeAndNumberBesideLines) {
    const Model model = loaded_from("L shape.OFF", concave_off);
    EXPECT_EQ(count_of(model), 4U);
    EXPECT_EQ(count_of(model, Topology::lines), 1U);
    EXPECT_EQ(model.objects()[0].name, "L shape");
    EXPECT_EQ(model.objects()[0].geometry->faces, std::vector<std::uint32_t>(4, 1));
    EXPECT_TRUE(hit_at(model, 1.9, 0.9));
    EXPECT_TRUE(hit_at(model, 0.9, 1.9));
    EXPECT_FALSE(hit_at(model, 1.2, 1.2));
}

TEST(Off, ACountMayBeJoinedToTheKeyword) {
    EXPECT_EQ(count_of(loaded_from("a.off", "OFF3 1 0\r\n0 0 0\r\n1 0 0\r\n0 1 0\r\n3 0 1 2")), 1U);
}

TEST(Off, VerticesWithoutFacesArePoints) {
    EXPECT_EQ(count_of(loaded_from("a.off", "OFF\n2 0 0\n0 0 0\n1 2 3\n"), Topology::points), 2U);
}

TEST(Off, AFaceMayHaveAnyNumberOfCorners) {
    // A comb, whose teeth are 1 wide and 1 apart.
    std::string vertices = "0 -1 0\n11 -1 0\n";
    std::string face = "26 0 1";
    for (int tooth = 5, next = 2; tooth >= 0; --tooth) {
        for (const auto& [x, y] : {std::pair{1, 0}, {1, 1}, {0, 1}, {0, 0}}) {
            vertices += std::to_string(2 * tooth + x) + " " + std::to_string(y) + " 0\n";
            face += " " + std::to_string(next++);
        }
    }
    const Model model = loaded_from("a.off", "OFF\n26 2 0\n" + vertices + face + "\n3 0 1 1\n");
    EXPECT_EQ(count_of(model), 25U);
    EXPECT_EQ(model.objects()[0].geometry->face(23), 0U);
    EXPECT_EQ(model.objects()[0].geometry->face(24), 1U);
    for (int x = 0; x < 11; ++x) EXPECT_EQ(hit_at(model, x + 0.5, 0.5).has_value(), x % 2 == 0) << x;
}

TEST(Off, BrokenFilesAreRefusedWithTheLine) {
    const auto message = [](const char* from, const char* to) {
        return refusal_of("a.off", replaced(concave_off, from, to)).message;
    };
    EXPECT_TRUE(mentions(message("4 5\n", "4 6\n"), {"line 12", "index 6 is out of range"}));
    EXPECT_TRUE(mentions(message("6 2 0", "6 3 0"), {"truncated"}));
    EXPECT_TRUE(mentions(message("6 2 0", "4000000000 2 0"), {"truncated"}));
    EXPECT_TRUE(mentions(message("1 2 0", "1 nan 0"), {"vertex 2", "finite"}));
}

TEST(Off, SurveyCoordinatesKeepTheirMillimetres) {
    const Model model =
        loaded_from("a.off", "COFF\n3 1 0\n5400000.001 0 0 255 0 0\n5400000.276 0 0\n5400000.001 1 0\n3 0 1 2\n");
    EXPECT_TRUE(is_near(bounds_of(model), {{5400000.001, 0, 0}, {5400000.276, 1, 0}}, 1e-4));
}

} // namespace
} // namespace pickray::io::test
