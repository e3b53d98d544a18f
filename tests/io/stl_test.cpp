#include "readers.hpp"

#include <cmath>

namespace pickray::io::test {
namespace {

using detail::read_stl;
using Names = std::vector<std::string>;
using namespace std::string_literals;

std::string binary_stl(std::string header, const Points& corners = unit_square, double count = 2) {
    header.resize(80, ' ');
    header += packed<std::uint32_t>(count);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (i % 3 == 0) header.append(12, '\0');
        for (const double value : corners[i]) header += packed<float>(value);
        if (i % 3 == 2) header.append(2, '\0');
    }
    return header;
}

const std::string facet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\nendfacet\n";

TEST(Stl, BinaryIsToldByContentWhateverItsHeaderAndPadding) {
    for (const std::string& header :
         {""s, "solid a"s, "solid a\nfacet normal 0 0 1\n"s, "\xFF\xFEs\0o\0"s, "s\0o\0l\0"s, std::string(80, '\0')}) {
        for (const std::string& padding : {""s, "\n"s, std::string(50, '\0'), std::string(333, '\xFF')}) {
            const Document document = accepted(read_stl, {binary_stl(header) + padding});
            EXPECT_EQ(corners_of(document), unit_square);
            EXPECT_TRUE(document.warnings.empty());
        }
    }
}

TEST(Stl, AWrongBinaryCountIsNeverSilent) {
    const Document uncounted = accepted(read_stl, {binary_stl("", unit_square, 0)});
    EXPECT_EQ(corners_of(uncounted), unit_square);
    EXPECT_TRUE(warns_once(uncounted, "declares no facets"));
    EXPECT_TRUE(warns_once(accepted(read_stl, {binary_stl("", unit_square, 1)}), "left out 50 bytes"));
    EXPECT_TRUE(
        refuses(read_stl, binary_stl("solid", unit_square, 4e9), "declares 4000000000 facets, but it ends in facet 2"));
    EXPECT_TRUE(refuses(read_stl, binary_stl("solid", {}, 0), "no geometry"));
}

TEST(Stl, ACountOfMinusOneOnlyHeldItsPlace) {
    const Document document = accepted(read_stl, {binary_stl("", unit_square, UINT32_MAX)});
    EXPECT_EQ(corners_of(document), unit_square);
    EXPECT_TRUE(warns_once(document, "read the 2 facets"));
}

TEST(Stl, RareBinaryLayoutsAreReadIfTheyFitExactly) {
    std::string big = std::string(80, ' ') + packed<std::uint32_t>(2, std::endian::big);
    for (std::size_t i = 0; i < unit_square.size(); ++i) {
        if (i % 3 == 0) big.append(12, '\0');
        for (const double value : unit_square[i]) big += packed<float>(value, std::endian::big);
        if (i % 3 == 2) big.append(2, '\0');
    }
    std::string colored = binary_stl("");
    colored[84 + 48] = 5;
    const std::string with_data = std::string(colored).insert(84 + 50, "extra");
    for (const std::string& bytes : {big, with_data, colored, colored + "\r\n"}) {
        const Document document = accepted(read_stl, {bytes});
        EXPECT_EQ(corners_of(document), unit_square);
        EXPECT_TRUE(document.warnings.empty());
    }
    EXPECT_TRUE(refuses(read_stl, big.substr(0, big.size() - 50), "truncated"));
}

TEST(Stl, BinaryThatWasCopiedAsTextIsRefused) {
    Points corners = unit_square;
    corners[1][0] = 0.01; // Its first byte is a line feed.
    const std::string bytes = binary_stl("", corners);
    EXPECT_TRUE(read_stl({bytes + "\n"}));
    EXPECT_TRUE(refuses(read_stl, replaced_all(bytes, "\n", "\r\n"), "copied as text"));
}

TEST(Stl, JoinedBinaryFilesAreSolids) {
    EXPECT_EQ(accepted(read_stl, {binary_stl("a") + binary_stl("b")}).nodes.size(), 2U);
}

TEST(Stl, ANonFiniteBinaryVertexNamesItsFacet) {
    Points corners = unit_square;
    corners[4][1] = std::nan("");
    EXPECT_TRUE(refuses(read_stl, binary_stl("", corners), "facet 1 has a coordinate that is not a finite"));
}

TEST(Stl, SolidsKeepTheirNamesAndEmptyOnesAreLeftOut) {
    const std::string text =
        "solid left arm\n" + facet + "endsolid left arm\nsolid none\nendsolid\nsolid 팔 #2\n" + facet + "endsolid\n";
    EXPECT_EQ(names_of(accepted(read_stl, {text})), (Names{"left arm", "팔 #2"}));
    const std::string one_line = replaced_all(replaced_all(text, "\n", " "), " #2", "");
    EXPECT_EQ(names_of(accepted(read_stl, {one_line})), (Names{"left arm", "팔"}));
    EXPECT_EQ(names_of(accepted(read_stl, {"solid a solid\0\0junk\n"s + facet + "endsolid a solid"})),
              Names{"a solid"});
    EXPECT_TRUE(refuses(read_stl, "solid none\nendsolid none\n", "no geometry"));
}

TEST(Stl, LooseDialectsOfTextAreRead) {
    const std::string quad = replaced_all(facet, "endloop", "vertex 0 1 0\nendloop");
    for (const std::string& body : {quad, replaced_all(quad, "end", "end "), replaced_all(quad, " normal 0 0 1", ""),
                                    replaced_all(quad, " 0 0 1", ""), replaced_all(quad, "0 0 1", "-1.#IND nan 0"),
                                    replaced_all(quad, " ", "\n"), "color 1 0 0\n" + quad}) {
        EXPECT_EQ(corners_of(accepted(read_stl, {"solid\n" + body + "end solid"})), unit_square) << body;
    }
}

TEST(Stl, FramingMayBeMissingRepeatedOrJoined) {
    const std::vector<std::pair<std::string, Names>> files{
        {"solid a\n@endsolida\n", {"a"}},
        {"SOLIDa\n@ENDSOLID_a\n", {"a"}},
        {"solid a\n@end_solid a\n", {"a"}},
        {"solid a\nsolid a\n@endsolid a\nendsolid a\n", {"a"}},
        {"solid\na\n@endsolid\n", {"a"}},
        {"@endsolid\n", {""}},
        {"solid all\nsolid a\n@endsolid a\nsolid b\n@endsolid b\nendsolid all\n", {"a", "b"}},
        {"solid a\n@solid b\n@endsolid b\n", {"a", "b"}},
        {"solid a\n@endsolidsolid b\n@endsolid", {"a", ""}},
        {"solid a\n@endsolid a\n@endsolid a\n", {"a", ""}}};
    const Points triangle(unit_square.begin(), unit_square.begin() + 3);
    for (const auto& [frame, names] : files) {
        for (const std::string& body :
             {facet, replaced_all(facet, "facet n", "facetn"), replaced_all(facet, "endfacet\n", "endfacet"),
              replaced_all(replaced_all(facet, "end", "end_"), "r l", "r_l")}) {
            const std::string text = replaced_all(frame, "@", body + body);
            SCOPED_TRACE(text);
            const Document document = accepted(read_stl, {text});
            Points expected;
            for (std::size_t i = 0; i < 2 * names.size(); ++i)
                expected.insert(expected.end(), triangle.begin(), triangle.end());
            EXPECT_EQ(names_of(document), names);
            EXPECT_EQ(corners_of(document), expected);
            EXPECT_TRUE(document.warnings.empty());
            EXPECT_TRUE(refuses(read_stl, replaced_all(frame.substr(0, frame.rfind('@') + 1), "@", body), "truncated"));
        }
    }
}

TEST(Stl, AFacetMayLackItsFirstOrLastLine) {
    const std::string open = replaced_all(facet, "endfacet\n", "");
    const std::string bare = replaced_all(facet, "facet normal 0 0 1\n", "");
    const Document document = accepted(read_stl, {"solid\n" + open + open + bare + bare + open + "endsolid"});
    EXPECT_EQ(corners_of(document).size(), 15U);
}

TEST(Stl, TextAfterTheLastSolidIsLeftOutUnlessItHasVertices) {
    const std::string solid = "solid\n" + facet + "endsolid\n";
    EXPECT_TRUE(warns_once(accepted(read_stl, {solid + "END\n"}), "line 10: left out"));
    EXPECT_TRUE(refuses(read_stl, solid + "END\n" + solid, "line 10: expected 'solid'"));
}

TEST(Stl, EveryTruncationIsRefused) {
    const std::string text = "solid\n" + facet + facet + "endsolid";
    for (const std::string& bytes : {binary_stl("solid"), text}) {
        ASSERT_TRUE(read_stl({bytes}));
        for (std::size_t size = 0; size < bytes.size(); ++size) ASSERT_FALSE(read_stl({bytes.substr(0, size)})) << size;
    }
}

TEST(Stl, FaultsInTextNameTheirLine) {
    const std::string text = "solid\n" + facet + "endsolid\n";
    EXPECT_TRUE(refuses(read_stl, replaced_all(text, "1 0 0", "1 0"), "line 5: expected three numbers"));
    EXPECT_TRUE(refuses(read_stl, replaced_all(text, "vertex 1 0 0\n", ""), "line 6: expected three times 'vertex'"));
    EXPECT_TRUE(refuses(read_stl, replaced_all(text, "endsolid\n", ""), "truncated"));
    const std::string hollow = "solid\nfacet\nendfacet\n" + facet + "endsolid\n";
    EXPECT_TRUE(refuses(read_stl, replaced_all(hollow, " normal 0 0 1", ""), "line 3"));
}

TEST(Stl, ARepeatedVertexLineMeansTheSameAndALongerOneDoesNot) {
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
        std::string text = "solid\n";
        Points expected;
        for (int i = 0; i < 5000; ++i) {
            const int z = i * 7 % 3000;
            text += replaced_all(facet, " 0\n", " " + std::to_string(z) + "\n");
            for (std::size_t k = 0; k < 3; ++k) expected.push_back({unit_square[k][0], unit_square[k][1], 1.0 * z});
        }
        EXPECT_TRUE(corners_of(accepted(read_stl, {replaced_all(text, "\n", line_end) + "endsolid"})) == expected);
    }
}

std::string many_facets(const std::string& x) {
    std::string text;
    for (int i = 0; i < 9000; ++i) text += replaced_all(facet, "vertex 1 ", "vertex " + x + std::to_string(i) + " ");
    return text;
}

TEST(Stl, ALargeFileIsStreamedToTheSameResult) {
    Points corners;
    for (int i = 0; i < 60'000; ++i) corners.push_back({static_cast<double>(i), 1, 2});
    const std::string far_off = replaced_all(many_facets("5400000."), "vertex 0 ", "vertex 5400001 ");
    const Folder folder;
    for (const std::string& bytes :
         {binary_stl("solid", corners, 20'000),
          "solid a\n" + many_facets("0.") + "endsolid a\nsolid b\n" + far_off + "endsolid"}) {
        const std::filesystem::path file = folder.write("large.STL", bytes);
        const Document streamed = *detail::stream_stl(file, {}).value();
        const Document whole = accepted(read_stl, {bytes});
        EXPECT_TRUE(corners_of(streamed) == corners_of(whole));
        EXPECT_EQ(names_of(streamed), names_of(whole));
        const LoadOptions impatient{.on_progress = [](double fraction) { return fraction < 0.5; }};
        EXPECT_EQ(detail::stream_stl(file, impatient).value().error().code, ErrorCode::cancelled);
    }
}

TEST(Stl, ALargeFileThatCannotBeStreamedIsReadWhole) {
    const std::string solid = "solid\n" + many_facets("0.");
    const std::string gap(600'000, ' ');
    EXPECT_EQ(count_of(loaded_from("a.stl", solid + "endsolid\n" + gap + solid + "#" + gap + "\nendsolid")), 18'000U);
    EXPECT_TRUE(mentions(refusal_of("a.stl", solid).message, {"line 63002", "truncated"}));
    const std::string doubtful = "solid\n" + replaced_all(facet, "1 1 0", "1 1,000 0") + "endsolid\n";
    EXPECT_TRUE(mentions(refusal_of("a.stl", doubtful + solid + "endsolid").message, {"line 6", "ambiguous"}));
}

} // namespace
} // namespace pickray::io::test
