#include "readers.hpp"

#include <bit>
#include <random>

namespace pickray::io::test {
namespace {

using detail::read_ply;
using Names = std::vector<std::string>;
using namespace std::string_literals;

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string square_rows = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
const std::string one_face = "element face 1\nproperty list uchar int vertex_indices\n";

std::string text_ply(const std::string& elements, const std::string& rows) {
    return "ply\nformat ascii 1.0\nelement vertex 4\n" + xyz + elements + "end_header\n" + square_rows + rows;
}

struct PlyType {
    std::vector<const char*> names;
    std::string (*pack)(double, std::endian);
    double extreme; ///< Shows a wrong sign or width.
};

const std::array<PlyType, 10> ply_types{
    {{{"char", "int8"}, packed<std::int8_t>, -100},
     {{"uchar", "uint8", "unsigned char", "uint8_t", "bool"}, packed<std::uint8_t>, 200},
     {{"short", "int16"}, packed<std::int16_t>, -30000},
     {{"ushort", "uint16"}, packed<std::uint16_t>, 60000},
     {{"int", "int32", "long"}, packed<std::int32_t>, -2000000001},
     {{"uint", "uint32", "ulong", "unsigned int"}, packed<std::uint32_t>, 4000000001},
     {{"int64", "INT64", "long", "longlong"}, packed<std::int64_t>, -5000000001},
     {{"uint64", "ulong", "unsigned long"}, packed<std::uint64_t>, 5000000001},
     {{"float", "float32"}, packed<float>, 0.25},
     {{"double", "float64"}, packed<double>, 5400000.001}}};

/// The unit square at the height `type.extreme`, with an extra list and property, all of one type.
std::string binary_ply(const PlyType& type, const char* name, std::endian order, const char* line_end = "\n") {
    const std::string header =
        "ply\nformat binary_"s + (order == std::endian::big ? "big" : "little") +
        "_endian 1.0\nelement vertex 4\nproperty T extra\nproperty T x\nproperty T y\nproperty T z\nelement face 1\n"
        "property list T T flags\nproperty list T T vertex_index\nend_header\n";
    std::string bytes = replaced_all(replaced_all(header, "T", name), "\n", line_end);
    const double z = type.extreme;
    for (const double value :
         std::initializer_list<double>{'\n', 0, 0, z, 0, 1, 0, z, 0, 1, 1, z, 0, 0, 1, z, 1, 9, 4, 0, 1, 2, 3}) {
        bytes += type.pack(value, order);
    }
    return bytes;
}

TEST(Ply, EveryTypeIsReadInBothByteOrdersAfterAnyLineEnd) {
    for (const PlyType& type : ply_types) {
        Points expected = unit_square;
        for (auto& corner : expected) corner[2] = type.extreme;
        for (const char* name : type.names) {
            for (const std::endian order : {std::endian::little, std::endian::big}) {
                for (const char* line_end : {"\n", "\r\n", "\r", " \n"}) {
                    const Points corners = corners_of(accepted(read_ply, {binary_ply(type, name, order, line_end)}));
                    ASSERT_EQ(corners, expected) << name;
                }
            }
        }
    }
}

TEST(Ply, EveryTruncationIsRefused) {
    for (const std::string& bytes : {text_ply(one_face, "4 0 1 2 3"), binary_ply(ply_types[4], "int", std::endian::big),
                                     binary_ply(ply_types[6], "long", std::endian::little)}) {
        ASSERT_TRUE(read_ply({bytes}));
        for (std::size_t size = 0; size < bytes.size(); ++size) ASSERT_FALSE(read_ply({bytes.substr(0, size)})) << size;
    }
}

TEST(Ply, ALongIsReadInTextAndNeverGuessedInBinary) {
    const std::string faces = replaced_all(one_face, " int ", " long ") + "comment: by a script\n";
    EXPECT_EQ(corners_of(accepted(read_ply, {text_ply(faces, "4 0 1 2 3\n")})), unit_square);
    EXPECT_TRUE(refuses(read_ply, binary_ply(ply_types[4], "long", std::endian::little) + "more", "4 bytes or 8"));
}

TEST(Ply, HalfFloatsAreRead) {
    const std::string header = "ply\nformat binary_big_endian 1.0\nelement vertex 1\n" + xyz;
    const std::string data = "end_header\n\x3C\x00\xC1\x00\x00\x01"s;
    EXPECT_EQ(corners_of(accepted(read_ply, {replaced_all(header, "float", "half") + data})),
              (Points{{1, -2.5, 0x1p-24}}));
    const std::string splat = replaced_all(header, "float", "ushort") + "property uchar f_dc_0\n" + data + "c";
    EXPECT_TRUE(warns_once(accepted(read_ply, {splat}), "may be half floats"));
}

TEST(Ply, CompressedSplatsArePointsWithinTheirChunks) {
    std::string bytes = "ply\nformat binary_little_endian 1.0\nelement chunk 2\n";
    for (const char* name : {"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"})
        bytes += "property float "s + name + "\n";
    bytes += "element vertex 257\nproperty uint packed_position\nproperty uint packed_color\nend_header\n";
    for (const double bound : {0, 0, 0, 2047, 1023, 2047, -1, -2, -3, 1, 2, 3}) bytes += packed<float>(bound);
    for (std::uint32_t i = 0; i < 256; ++i)
        bytes += packed<std::uint32_t>(i << 21 | 7U << 11 | 9U) + packed<std::uint32_t>(0xFF000080);
    bytes += packed<std::uint32_t>(0xFFE007FF) + packed<std::uint32_t>(0x0000FFFF);
    const Document document = accepted(read_ply, {bytes});
    const Points points = corners_of(document);
    ASSERT_EQ(points.size(), 257U);
    EXPECT_EQ((Points{points[1], points[255], points[256]}), (Points{{1, 7, 9}, {255, 7, 9}, {1, -2, 3}}));
    EXPECT_EQ(document.parts[0].colors.at(0), (std::array<float, 4>{1, 0, 0, 1}));
    EXPECT_EQ(document.parts[0].colors.at(256), (std::array<float, 4>{0, 0, 1, 1}));
    EXPECT_TRUE(refuses(read_ply, replaced_all(bytes, "min_x", "other"), "compressed splats"));
}

TEST(Ply, ElementsComeInAnyOrderAmongOthers) {
    const std::string text =
        "ply\nformat ascii 1.0\nMade by hand\nobj_info a\ncomment C:\\\nelement nothing 4000000000\n" + one_face +
        "property uchar flags\nelement camera 1\nproperty list uchar float k\nelement vertex 4\nproperty float z\n"
        "property float y\nproperty float x\nend_header\n4 0 1 2 3 7\n2 0.5 0.5\n0 0 0\n0 0 1\ncomment b\n0 1 1\n0 1 "
        "0\n";
    const Document document = accepted(read_ply, {text});
    EXPECT_EQ(corners_of(document), unit_square);
    EXPECT_TRUE(document.warnings.empty());
}

TEST(Ply, WrappedTextIsReadIfEveryValueIsAccountedFor) {
    const Document wrapped = accepted(read_ply, {text_ply(one_face, "4\n0 1\n2 3\n")});
    EXPECT_EQ(corners_of(wrapped), unit_square);
    EXPECT_TRUE(warns_once(wrapped, "read on across line ends, despite line 14"));
    EXPECT_TRUE(
        refuses(read_ply, text_ply(one_face, "3 0 1 2 3\n"), "line 14: 'face' 0 of 1: expected the line to end"));
}

/// All that a reader gives or says of a PLY file.
std::string ply_outcome(const std::string& bytes) {
    const Result<Document> document = read_ply({bytes});
    if (!document) return "refused: " + document.error().message;
    return testing::PrintToString(corners_of(*document)) + testing::PrintToString(document->warnings) +
           testing::PrintToString(document->parts[0].faces);
}

// A tab keeps a line from being read in one pass, and otherwise means what a space means.
TEST(Ply, PlainLinesMeanWhatTheyMeanWithTabs) {
    const Names odd{"",    "4",    "-1", "+2",         "1.0", "1.5",          "1e0", "00000002", "000000002", "1,000",
                    "1 1", "1\n1", "1x", "4294967297", "nan", "0.1234567891", "#",   "1 \\\n",   "-.25",      "1\r"};
    std::mt19937 random(3);
    int loaded = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string rows;
        const auto add = [&](std::size_t usual) {
            rows += (random() % 40 == 0 ? odd[random() % odd.size()] : std::to_string(usual)) + " ";
        };
        const auto end_row = [&] {
            if (random() % 2 == 0) rows.pop_back();
            rows += round % 2 == 0 ? "\n" : "\r\n";
        };
        for (int vertex = 0; vertex < 4; ++vertex, end_row()) {
            for (int axis = 0; axis < 3; ++axis) add(random() % 1000);
        }
        for (int face = 0; face < 3; ++face, end_row()) {
            const std::size_t corners = random() % 8 == 0 ? random() % 18 : 3;
            add(corners);
            for (std::size_t i = 0; i < corners; ++i) add(random() % 4);
        }
        const std::string header =
            replaced_all(replaced_all(text_ply(one_face, ""), square_rows, ""), "face 1", "face 3");
        const std::string outcome = ply_outcome(header + rows);
        ASSERT_EQ(outcome, ply_outcome(header + replaced_all(rows, " ", "\t"))) << rows;
        loaded += outcome.starts_with("refused") ? 0 : 1;
    }
    EXPECT_GT(loaded, 1000);
    EXPECT_LT(loaded, 1900);
}

TEST(Ply, ManyBinaryFacesAreReadAndChecked) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const auto file = [&](double first_index) {
            std::string bytes = "ply\nformat binary_"s + (order == std::endian::big ? "big" : "little") +
                                "_endian 1.0\nelement vertex 4\n" + xyz + replaced_all(one_face, "1", "10") +
                                "end_header\n";
            for (const double value : {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) bytes += packed<float>(value, order);
            for (int face = 0; face < 10; ++face) {
                bytes += '\4';
                for (const double index : {face == 1 ? first_index : 0.0, 1.0, 2.0, 3.0})
                    bytes += packed<std::int32_t>(index, order);
            }
            return bytes;
        };
        Points expected;
        for (int face = 0; face < 10; ++face) expected.insert(expected.end(), unit_square.begin(), unit_square.end());
        EXPECT_EQ(corners_of(accepted(read_ply, {file(0)})), expected);
        EXPECT_TRUE(refuses(read_ply, file(4), "'face' 1 of 10: vertex index 4 is out of range"));
        EXPECT_TRUE(refuses(read_ply, file(-1), "'face' 1 of 10: vertex index -1 is out of range"));
    }
}

/// Two triangles' corners as binary vertices, whose first byte is a line feed, then `faces`.
std::string six_points(const std::string& more_header, const std::string& after_each = "",
                       const std::string& faces = "") {
    std::string bytes = "ply\nformat binary_little_endian 1.0\nelement vertex 6\nproperty uchar flags\n" + xyz +
                        more_header + "end_header\n";
    for (const auto& point : unit_square) {
        bytes += '\n';
        for (const double value : point) bytes += packed<float>(value, std::endian::little);
        bytes += after_each;
    }
    return bytes + faces;
}

TEST(Ply, BinaryDataIsNeverReadOutOfStep) {
    const std::string cloud = six_points("");
    for (const std::string& ending : {""s, "\n"s, "\r\n"s, "\0\0\0\0\0\0"s}) {
        const Document document = accepted(read_ply, {cloud + ending});
        EXPECT_EQ(corners_of(document), unit_square);
        EXPECT_TRUE(document.warnings.empty());
    }
    const Document spaced = accepted(read_ply, {replaced_all(cloud, "end_header\n", "end_header\n\n")});
    EXPECT_EQ(corners_of(spaced), unit_square);
    EXPECT_TRUE(warns_once(spaced, "blank line"));

    EXPECT_TRUE(refuses(read_ply, replaced_all(cloud, "\n", "\r\n"), "copied as text"));
    EXPECT_TRUE(refuses(read_ply, six_points("", "rgb"), "does not match its header, which leaves 18 bytes over"));
    const std::string faces = "element face 1\nproperty list uchar uchar vertex_indices\n";
    EXPECT_TRUE(refuses(read_ply, six_points(faces, "\0\0"s, "\3\0\1\2"s), "does not match its header"));
    EXPECT_TRUE(warns_once(accepted(read_ply, {six_points(faces, "", "\3\0\1\2\3\3\4\5"s)}), "left out 4 bytes"));
}

TEST(Ply, StripsKeepTheirWindingAndRestart) {
    const std::string strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    EXPECT_EQ(
        corners_of(accepted(read_ply, {text_ply(strips, "9 0 1 3 2 2 -1 0 1 2\n")})),
        (Points{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 0, 0}, {1, 1, 0}}));
}

TEST(Ply, EdgesAreLinesBesideTheFaces) {
    const Document document = accepted(
        read_ply,
        {text_ply(one_face + "element edge 1\nproperty int vertex1\nproperty int vertex2\n", "3 0 1 2\n3 1\n")});
    EXPECT_EQ(document.parts.at(1).topology, Topology::lines);
    EXPECT_EQ(corners_of(document), (Points{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0}}));
}

TEST(Ply, APointCloudDropsNonFinitePointsAndKeepsTheNumbersOfTheRest) {
    const std::string cloud = text_ply(replaced_all(one_face, "1", "0"), "");
    const Document document = accepted(read_ply, {replaced_all(cloud, "1 0 0", "nan 0 0")});
    EXPECT_EQ(document.parts.at(0).topology, Topology::points);
    EXPECT_EQ(corners_of(document), (Points{{0, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
    EXPECT_EQ(document.parts[0].face(1), 2U);
    EXPECT_TRUE(warns_once(document, "dropped 1 point"));
}

TEST(Ply, VerticesCarryAttributes) {
    std::string text = "ply\nformat ascii 1.0\nelement vertex 1\n" + xyz;
    for (const char* name : {"nx", "ny", "nz", "s", "t"}) text += "property float "s + name + "\n";
    text +=
        "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n0 0 0 0 3 0 0.5 0.25 255 188 0\n";
    const Part part = accepted(read_ply, {text}).parts.at(0);
    EXPECT_EQ(part.normals.at(0), (std::array<float, 3>{0, 1, 0}));
    EXPECT_EQ(part.texcoords.at(0), (std::array<float, 2>{0.5, 0.75}));
    EXPECT_EQ(part.colors.at(0)[0], 1);
    EXPECT_NEAR(part.colors[0][1], 0.5, 0.005);
}

TEST(Ply, FacesCarryAttributesAndKeepTheirNumbers) {
    const std::string faces =
        replaced_all(one_face, "1", "3") +
        "property list uchar float texcoord\nproperty float red\nproperty float green\nproperty float blue\n";
    const Document document =
        accepted(read_ply, {text_ply(faces, "3 0 1 2 6 0 0 1 0 1 1 1 0 0\n0 0 0 0 0\n3 0 2 3 6 1 1 0 0 0 0 0 0 1\n")});
    const Part& part = document.parts.at(0);
    EXPECT_EQ(part.face(1), 2U);
    EXPECT_EQ(part.texcoords.at(vertex_at(part, 3)), (std::array<float, 2>{1, 0}));
    EXPECT_EQ(part.colors.at(vertex_at(part, 3)), (std::array<float, 4>{0, 0, 1, 1}));
    EXPECT_TRUE(warns_once(document, "too few corners"));
}

TEST(Ply, FaultsNameTheirPlace) {
    const std::string text = text_ply(one_face, "4 0 1 2 3\n");
    const std::vector<std::array<const char*, 3>> faults{
        {"2 3\n", "2 4\n", "line 14: 'face' 0 of 1: vertex index 4 is out of range"},
        {"2 3\n", "2 -1\n", "vertex index -1 is out of range"},
        {"2 3\n", "2 2.5\n", "vertex index 2.5"},
        {"4 0 1", "-4 0 1", "negative"},
        {"4 0 1", "4e9 0 1", "truncated"},
        {"1 1 0\n", "1 1\n", "line 12: 'vertex' 2 of 4: expected a number for 'z'"},
        {"1 1 0\n", "1 nan 0\n", "vertex 2 of face 0 has a coordinate that is not a finite"},
        {"vertex 4", "vertex 4000000000", "declares 4000000000 of element 'vertex', but there is room for only"},
        {"vertex 4", "vertex 1e30", "line 3: the count of element 'vertex' exceeds"},
        {"vertex 4", "vertex -4", "line 3: the count of element 'vertex' is negative"},
        {"face 1", "face 2", "'face' 1 of 2"},
        {"float y", "real y", "line 5: expected a property's type"},
        {"float z", "float w", "lacks one of the properties x, y and z"},
        {"ascii", "binary", "line 2: expected 'ascii'"},
        {"end_header\n", "", "line 9: expected 'element', 'property' or 'end_header'"},
        {"property float y", "proprety float y", "line 5: expected 'element'"},
    };
    for (const auto& [from, to, message] : faults)
        EXPECT_TRUE(refuses(read_ply, replaced_all(text, from, to), message));
    EXPECT_TRUE(warns_once(accepted(read_ply, {text + "3 0 1 2\n"}), "line 15: left out"));
}

} // namespace
} // namespace pickray::io::test
