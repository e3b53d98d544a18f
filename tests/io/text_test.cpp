#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/image.hpp"
#include "common/narrow.hpp"
#include "common/numbers.hpp"
#include "readers.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <map>
#include <random>
#include <set>

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace pickray::io::test {
namespace {

using namespace detail;
using namespace std::string_literals;

struct Sample {
    const char* format;
    Reader reader;
    std::string text;
};

// The same square in each text format. The number 1.0 occurs only as a coordinate.
const std::array<Sample, 3> samples{{
    {"obj", read_obj, "v 0.0 0.0 0.0\nv 1.0 0.0 0.0\nv 1.0 1.0 0.0\nv 0.0 1.0 0.0\nf 1 2 3 4\n"},
    {"stl", read_stl,
     "solid\nfacet normal 0 0 1\nouter loop\nvertex 0.0 0.0 0.0\nvertex 1.0 0.0 0.0\nvertex 1.0 1.0 0.0\nendloop\n"
     "endfacet\nfacet normal 0 0 1\nouter loop\nvertex 0.0 0.0 0.0\nvertex 1.0 1.0 0.0\nvertex 0.0 1.0 0.0\nendloop\n"
     "endfacet\nendsolid\n"},
    {"ply", read_ply,
     "ply\nformat ascii 1\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n"
     "property list uchar int vertex_indices\nend_header\n0.0 0.0 0.0\n1.0 0.0 0.0\n1.0 1.0 0.0\n0.0 1.0 0.0\n"
     "4 0 1 2 3\n"},
}};

std::string widened(const std::string& text, std::size_t width, bool big_endian) {
    std::string bytes;
    for (const char c : text) bytes += big_endian ? std::string(width - 1, '\0') + c : c + std::string(width - 1, '\0');
    return bytes;
}

std::map<std::string, std::string> spellings_of(const std::string& text) {
    std::string upper = text;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    std::map<std::string, std::string> spellings{
        {"UTF-8 mark", "\xEF\xBB\xBF" + text},
        {"UTF-16 LE", "\xFF\xFE" + widened(text, 2, false)},
        {"UTF-16 BE", "\xFE\xFF" + widened(text, 2, true)},
        {"UTF-16 LE unmarked", widened(text, 2, false)},
        {"UTF-16 BE unmarked", widened(text, 2, true)},
        {"UTF-32 LE", "\xFF\xFE\0\0"s + widened(text, 4, false)},
        {"UTF-32 BE unmarked", widened(text, 4, true)},
        {"upper case", upper},
        {"no last line end", text.substr(0, text.size() - 1)},
        {"padded", text + "\x1A" + std::string(300, '\0')},
        {"a comment that ends in a backslash", "# C:\\models\\\n" + text},
    };
    for (const char* end : {"\r\n", "\r", "\r\r\n", " \t\n\n\t  ", " # note\n", "\n# f 1 2 3\n", "\n\xEF\xBB\xBF"}) {
        spellings["line end "s + end] = replaced_all(text, "\n", end);
    }
    for (const char* blank : {"\t", "   ", "\xC2\xA0", " \\\n ", "\\\r\n"})
        spellings["blank "s + blank] = replaced_all(text, " ", blank);
    for (const char* one :
         {"1", "+1", "1.", ".1e1", "1E+000", "1,0", "0,1E1", "1.0D+00", "1.0f", "0x1p0", "001.0", "1.0,"}) {
        spellings["number "s + one] = replaced_all(text, "1.0", one);
    }
    return spellings;
}

TEST(TextFormats, EverySpellingGivesTheSameSquareWithoutAWarning) {
    for (const Sample& sample : samples) {
        for (const auto& [name, bytes] : spellings_of(sample.text)) {
            SCOPED_TRACE(sample.format + ": "s + name);
            const Result<Document> document = sample.reader({bytes});
            ASSERT_TRUE(document) << document.error().message;
            EXPECT_EQ(corners_of(*document), unit_square);
            EXPECT_TRUE(document->warnings.empty());
        }
    }
}

TEST(TextFormats, TheProcessLocaleDoesNotMatter) {
    struct German : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\1"; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new German));
    for (const Sample& sample : samples) EXPECT_EQ(corners_of(accepted(sample.reader, {sample.text})), unit_square);
    std::locale::global(before);
}

TEST(TextFormats, ACommaBeforeThreeDigitsIsNeverGuessedSilently) {
    for (const Sample& sample : samples) {
        SCOPED_TRACE(sample.format);
        const std::string doubtful = replaced_all(sample.text, "1.0", "1,000");
        EXPECT_TRUE(refuses(sample.reader, doubtful, "'1,000' is ambiguous"));
        const Document unsure = accepted(sample.reader, {replaced_all(doubtful, "0.0", "0")});
        EXPECT_TRUE(warns_once(unsure, "read as a decimal comma"));
        const Document sure = accepted(sample.reader, {replaced_all(doubtful, "0.0", "0,000")});
        EXPECT_TRUE(sure.warnings.empty());
        EXPECT_EQ(corners_of(sure), unit_square);
    }
}

TEST(TextFormats, ANonFiniteCornerIsRefusedInEverySpelling) {
    for (const Sample& sample : samples) {
        for (const char* bad :
             {"nan", "-NaN(ind)", "inf", "+Infinity", "1.#QNAN0", "-1.#IND00", "1.#INF", "1e999", "1e31"}) {
            EXPECT_TRUE(refuses(sample.reader, replaced_all(sample.text, "1.0", bad), "not a finite number")) << bad;
        }
    }
}

TEST(TextFormats, SurveyCoordinatesKeepTheirMillimetres) {
    for (const Sample& sample : samples) {
        const std::string text = replaced_all(replaced_all(sample.text, "1.0", "5415999.987"), "0.0", "5400000.123");
        const Points corners = corners_of(accepted(sample.reader, {text}));
        ASSERT_EQ(corners.size(), unit_square.size());
        for (std::size_t i = 0; i < 3 * corners.size(); ++i) {
            EXPECT_NEAR(corners[i / 3][i % 3], unit_square[i / 3][i % 3] == 1 ? 5415999.987 : 5400000.123, 0.00025);
        }
    }
}

TEST(TextFormats, ProgressRisesAndCanCancelAtAnyStep) {
    for (const Sample& sample : samples) {
        std::vector<double> fractions;
        std::size_t allowed = SIZE_MAX;
        Source source{sample.text};
        source.options.on_progress = [&](double fraction) {
            fractions.push_back(fraction);
            return fractions.size() < allowed;
        };
        ASSERT_TRUE(sample.reader(source));
        EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
        EXPECT_GT(fractions.size(), 1U);
        EXPECT_LE(fractions.back(), 1);
        for (allowed = fractions.size(); allowed > 0; --allowed) {
            fractions.clear();
            EXPECT_EQ(sample.reader(source).error().code, ErrorCode::cancelled);
            EXPECT_EQ(fractions.size(), allowed);
        }
    }
}

TEST(Numbers, SeparatorsAreTakenOnlyWhereTheyAreUnambiguous) {
    const std::map<std::string, double> values{
        {"-1,5", -1.5}, {"1,234.5", 1234.5}, {"1.234.567,25", 1234567.25}, {"\u22122e\u22121", -0.2},
        {"1e-999", 0},  {",5", 0.5}};
    for (const auto& [word, value] : values) EXPECT_EQ(parse_number(word).value().value, value) << word;
    for (const char* word :
         {"", "-", ".", "--1", "+-1", "1,2,3", "1,234,567", "1.2.3", "1.5,2.5", "1e", "3.1+e2", "1mm", "0x", "f"}) {
        EXPECT_FALSE(parse_number(word)) << word;
    }
}

TEST(Numbers, HexadecimalFractionsAreExact) {
    const std::map<std::string, double> values{
        {"0x1.8p3", 12}, {"-0X.4", -0.25}, {"0x10", 16}, {"0x1.999999999999ap-4", 0.1}, {"0x1.p1", 2}};
    for (const auto& [word, value] : values) EXPECT_EQ(parse_number(word).value().value, value) << word;
    for (const char* word : {"0x.", "0x1.2.3", "0x1p2.5", "0x1,8", "0x-1", "0x1p"})
        EXPECT_FALSE(parse_number(word)) << word;
}

TEST(Encoding, Utf16KeepsCharactersBeyondItsFirstPlane) {
    std::string storage;
    EXPECT_EQ(*decode_text("\xFF\xFE\x14\xD3\x3D\xD8\x00\xDE\x3D\xD8"s, storage), "\uD314\U0001F600\uFFFD");
    EXPECT_TRUE(mentions(decode_text("\xFF\xFEv\0001"s, storage).error().message, {"truncated"}));
}

TEST(Encoding, LegacyNamesAreReadOnlyWhereThatIsSafe) {
    EXPECT_EQ(to_utf8("왼쪽 팔 100%"), "왼쪽 팔 100%");
    EXPECT_EQ(to_utf8("W\xFCrfel 90\xB0"), "Würfel 90°");
    EXPECT_EQ(to_utf8("Gr\xF6\xDF"
                      "e"),
              "Größe");
    EXPECT_EQ(to_utf8("arm\xC6\xC8 5%"), "arm%C6%C8 5%25");
    EXPECT_EQ(to_utf8("왼쪽\xED\x8C"), "왼쪽%ED%8C");
    for (const char* overlong_or_surrogate : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80"})
        EXPECT_FALSE(is_utf8(overlong_or_surrogate));
}

TEST(Encoding, DistinctLegacyNamesStayDistinct) {
    std::set<std::string> seen;
    for (int code = 0x8000; code <= 0xFFFF; ++code) {
        const std::string name{'a', static_cast<char>(code >> 8), static_cast<char>(code), 'z'};
        if (is_utf8(name)) continue;
        const std::string text = to_utf8(name);
        ASSERT_TRUE(is_utf8(text) && seen.insert(text).second) << code;
    }
}

TEST(Encoding, QuotesHoldNoControlCharacters) { EXPECT_EQ(in_quotes("a\x1B[0m\xC2\x9B\n"), "'a%1B[0m%9B%0A'"); }

TEST(Encoding, ALongQuoteKeepsItsEnds) {
    std::string name;
    for (int i = 0; i < 60; ++i) name += "팔";
    EXPECT_EQ(in_quotes(name), "'" + name + "'");
    const std::string end = name.substr(0, 3 * std::size_t{27});
    EXPECT_EQ(in_quotes("<" + name + ">"), "'<" + end + "..." + end + ">'");
}

TEST(TextFormats, AnErrorQuotesOnlyAShortPieceOfABadLine) {
    for (const Sample& sample : samples) {
        for (const char filler : {'x', '\xFF'}) {
            const Result<Document> document =
                sample.reader({replaced_all(sample.text, "1.0", "<" + std::string(100'000, filler))});
            ASSERT_FALSE(document);
            EXPECT_TRUE(mentions(document.error().message, {"line ", "'<", "..."}));
            EXPECT_LT(document.error().message.size(), 140U) << document.error().message;
        }
    }
}

Vec3 origin_of(Vec3 low, Vec3 high) {
    OriginFinder finder;
    finder.add(low);
    finder.add(high);
    return finder.origin();
}

TEST(Origin, OrdinaryModelsAreNotShifted) {
    EXPECT_EQ(origin_of({-1, -1, -5}, {1, 1, -5}), Vec3{});
    EXPECT_EQ(origin_of({2000, 0, 0}, {2100, 700, 50}), Vec3{});
    EXPECT_EQ(origin_of({-1e6, -1e6, 0}, {1e6, 1e6, 10}), Vec3{});
    EXPECT_EQ(origin_of({1, 2, 3}, {1, 2, 3}), Vec3{});
}

TEST(Origin, AMeshUnderSixteenKilometresKeepsHalfAMillimetreAnywhere) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit(0, 1);
    for (int i = 0; i < 20000; ++i) {
        const double low = (i % 2 == 0 ? 1 : -1) * std::pow(10, 8 * unit(random));
        const double high = low + 16000 * unit(random);
        const Vec3 origin = origin_of({low, 0, 0}, {high, 1, 1});
        for (const double x : {low, high}) ASSERT_NEAR(narrow({x, 0, 0}, origin)[0] + origin.x, x, 0.0005);
    }
}

TEST(References, AreFoundDespiteBackslashesLetterCaseAndForeignFolders) {
    const Folder folder;
    const std::filesystem::path model = folder.write("model.obj", "");
    folder.write("Maps/Leaf 잎.PNG", "leaf");
    folder.write("bark.png", "bark");
    for (const char* reference : {"Maps/Leaf 잎.PNG", ".\\maps\\LEAF 잎.png", "D:\\work\\maps\\leaf 잎.png"}) {
        EXPECT_EQ(*read_reference(model, reference), "leaf");
    }
    for (const char* reference : {"C:\\Users\\a\\bark.png", "file:///C:/bark.png", "Maps/../bark.png"}) {
        EXPECT_EQ(*read_reference(model, reference), "bark");
    }
    EXPECT_TRUE(mentions(read_reference(model, "other/bark.png").error().message, {"'other/bark.png': no such file"}));
    const std::string long_path = std::string(100, 'a') + "/bark.png";
    EXPECT_TRUE(mentions(read_reference(model, long_path).error().message, {long_path}));
    EXPECT_TRUE(mentions(read_reference(model, "Maps").error().message, {"folder"}));
    EXPECT_TRUE(mentions(read_reference(model, "scheme://bark.png").error().message, {"not a local file"}));
    EXPECT_TRUE(mentions(read_reference(model, "bark.png\0.txt"s).error().message, {"not a file name"}));
}

#ifndef _WIN32
TEST(References, APipeIsNotOpened) {
    const Folder folder;
    const std::filesystem::path model = folder.write("model.obj", "");
    ASSERT_EQ(mkfifo((model.parent_path() / "pipe.mtl").c_str(), 0600), 0);
    EXPECT_TRUE(mentions(read_reference(model, "pipe.mtl").error().message, {"not a regular file"}));
}
#endif

TEST(Images, TheSizeIsCheckedBeforeDecoding) {
    EXPECT_EQ(decode_image("P5 2 1 255\n\x10\x20", {})->rgba,
              (std::vector<std::uint8_t>{16, 16, 16, 255, 32, 32, 32, 255}));
    EXPECT_EQ(decode_image("P5 2 1 255\n\x10\x20", {.image_pixels = 1}).error().code, ErrorCode::limit_exceeded);
    EXPECT_TRUE(mentions(decode_image("P5 20000 20000 255\n", {}).error().message, {"20000 x 20000"}));
    EXPECT_EQ(decode_image("not an image", {}).error().code, ErrorCode::malformed_file);
    EXPECT_TRUE(mentions(decode_image("P5 1 1 65535\n\x10\x20", {}).error().message, {"16 bits"}));
}

} // namespace
} // namespace pickray::io::test
