#include "common/encoding.hpp"
#include "common/files.hpp"
#include "readers.hpp"

#include <atomic>
#include <thread>

// The bytes of each name are from Python's codecs.
namespace pickray::io::test {
namespace {

const std::string coded_triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
const std::string coded_facet = "facet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\n";
const std::string cp949_arm = "\xC6\xC8";   // 팔
const std::string cp932_table = "\x95\x5C"; // 表, whose second byte is a backslash.

LoadOptions encoded(const char* encoding) { return {.all_textures = true, .encoding = encoding}; }

std::string first_name(const std::string& obj, const char* encoding) {
    return loaded_from("a.obj", obj + "\n" + coded_triangle, encoded(encoding)).objects()[0].name;
}

TEST(CodePages, NamesAreReadUnderTheUsualSpellings) {
    struct Page {
        std::vector<const char*> spellings;
        std::string bytes;
        std::string name;
    };
    const std::vector<Page> pages{
        {{"cp949", "CP949", "euc-kr", "EUC_KR", "949", "windows-949"}, cp949_arm + " \x8C\x63", "팔 똠"},
        {{"shift-jis", "SHIFT_JIS", "sjis", "cp932", "Windows-31J"}, "a\\~ " + cp932_table, "a\\~ 表"},
        {{"gbk", "GB2312", "cp936", "gb18030"}, "\xCA\xD6\xB1\xDB", "手臂"},
        {{"big5", "Big-5", "cp950"}, "\xA5\x5C", "功"},
        {{"euc-jp"}, "\xCF\xD3", "腕"},
        {{"windows-1251", "cp1251"}, "\xF0\xF3\xEA\xE0", "рука"},
        {{"koi8-r"}, "\xD2\xD5\xCB\xC1", "рука"},
        {{"latin1", "ISO-8859-1", "windows-1252"}, "\xC6\xD8\xC5", "ÆØÅ"},
        {{"latin2", "iso8859_2", "cp1250"}, "\xF8\xE8", "řč"},
        {{"cp1255"}, "\xE9\xE3", "יד"},
        {{"utf-8", "UTF8"}, "팔", "팔"}};
    for (const Page& page : pages) {
        for (const char* spelling : page.spellings) {
            SCOPED_TRACE(spelling);
            EXPECT_EQ(detail::to_utf8(page.bytes, spelling), page.name);
            EXPECT_EQ(first_name("o " + page.bytes, spelling), page.name);
            const Model solid =
                loaded_from("a.stl", "solid " + page.bytes + "\n" + coded_facet + "endsolid", encoded(spelling));
            EXPECT_EQ(solid.objects()[0].name, page.name);
            EXPECT_TRUE(solid.warnings().empty());
        }
    }
}

TEST(CodePages, WithoutOneNamesKeepTheirBytes) { EXPECT_EQ(first_name("o " + cp949_arm, ""), "%C6%C8"); }

TEST(CodePages, AnUnknownOneIsRefusedBeforeTheFileIsRead) {
    for (const char* name : {"klingon", "cp99", "cp12345", "cp500", "1", "-", "iso-8859-99"}) {
        const Error error = refusal("no such file.obj", encoded(name));
        EXPECT_EQ(error.code, ErrorCode::invalid_argument);
        EXPECT_TRUE(mentions(error.message, {"unknown encoding '" + std::string(name) + "'"}));
    }
}

TEST(CodePages, UnicodeStaysSo) {
    EXPECT_EQ(first_name("\xEF\xBB\xBFo \xC3\xA2", "cp949"), "â");
    for (const char* encoding : {"cp949", "sjis", "gbk", "cp1251", "latin1"})
        EXPECT_EQ(first_name("o 왼쪽", encoding), "왼쪽") << encoding;
    EXPECT_EQ(first_name("o Würfel", "latin1"), "Würfel");
    std::string wide = "\xFF\xFE";
    for (const char c : "o \xE2\n" + coded_triangle) wide += {c, '\0'};
    EXPECT_EQ(loaded_from("a.obj", wide, encoded("cp949")).objects()[0].name, "â");
}

TEST(CodePages, ANameThatHappensToBeUtf8IsReadAsAsked) { EXPECT_EQ(first_name("o \xC3\xA2", "cp949"), "창"); }

TEST(CodePages, ASecondByteDoesNotContinueTheLine) {
    const Model obj = loaded_from("a.obj", "s " + cp932_table + "\n" + coded_triangle, encoded("sjis"));
    EXPECT_TRUE(is_near(bounds_of(obj), {{0, 0, 0}, {1, 1, 0}}));
    const std::string ply = "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty uchar " + cp932_table +
                            "\nproperty uchar x\nproperty uchar y\nproperty uchar z\nend_header\n\1\x95\x5C\xFF";
    const Model cloud = loaded_from("a.ply", ply, encoded("sjis"));
    EXPECT_TRUE(is_near(corners_of(cloud).at(0), {0x95, 0x5C, 0xFF}));
    EXPECT_TRUE(cloud.warnings().empty());
}

TEST(CodePages, InvalidBytesAreNamedAndSpoilNoOtherName) {
    const std::string text = "o " + cp949_arm + "\r\n" + coded_triangle + "o \xFF\xFF\nf 1 2 3\n";
    const Model model = loaded_from("a.obj", text, encoded("cp949"));
    EXPECT_EQ(model.objects()[0].name, "팔");
    EXPECT_EQ(model.objects()[1].name, "%FF%FF");
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"line 7", "not valid in the encoding 'cp949'"}));
    EXPECT_TRUE(mentions(detail::find_reference("a.fbx", "\xFF.png", "cp949").error().message, {"not valid in"}));
}

TEST(CodePages, TheyServeOtherFormatsToo) {
    const auto x_file = [](const std::string& name) {
        const std::string mesh = "Mesh {\n3;\n0;0;0;,\n1;0;0;,\n0;1;0;;\n1;\n3;0,1,2;;\n}\n";
        return loaded_from("a.x", "xof 0303txt 0032\nFrame " + name + " {\n" + mesh + "}\n", encoded("cp949"));
    };
    EXPECT_EQ(x_file(cp949_arm).objects()[0].name, "팔");
    EXPECT_TRUE(x_file(cp949_arm).warnings().empty());
    const Model invalid = x_file("\xFF\xFF");
    ASSERT_EQ(invalid.warnings().size(), 1U);
    EXPECT_TRUE(mentions(invalid.warnings()[0], {"'%FF%FF'", "not valid in the encoding 'cp949'"}));
}

void expect_textured_table(const std::string& name_on_disk) {
    const Folder folder;
    folder.write("maps/" + name_on_disk + ".png", png(1, {1, 2, 3, 255}));
    folder.write(name_on_disk + ".mtl", "newmtl " + cp932_table + "\nmap_Kd maps\\" + cp932_table + ".png\n");
    const std::string obj = "mtllib " + cp932_table + ".mtl\nusemtl " + cp932_table + "\n" + coded_triangle;
    const Model model = loaded(folder.write(name_on_disk + ".obj", obj), encoded("shift-jis"));
    EXPECT_TRUE(model.warnings().empty());
    EXPECT_EQ(model.objects()[0].name, "表");
    EXPECT_EQ(model.objects()[0].geometry->material.name, "表");
    EXPECT_TRUE(model.objects()[0].geometry->material.texture);
    // A binary format hands over the reference as it is.
    EXPECT_TRUE(detail::find_reference(folder.path() / "a.fbx", "maps\\" + cp932_table + ".png", "shift-jis"));
}

TEST(CodePages, MaterialsAndTexturesAreFoundByTheirNames) { expect_textured_table("表"); }

#ifdef __linux__
TEST(CodePages, FilesFromAnArchiveMayStillHaveTheirBytesAsNames) { expect_textured_table(cp932_table); }
#endif

TEST(CodePages, ALargeStlFileIsDecodedToo) {
    std::string text = "solid " + cp949_arm + " " + cp932_table + "\n";
    for (int i = 0; i < 9000; ++i) text += coded_facet;
    EXPECT_EQ(loaded_from("a.stl", text + "endsolid", encoded("sjis")).objects()[0].name, "ﾆﾈ 表");
}

TEST(CodePages, ThreadsDoNotShareAConverter) {
    std::atomic<int> wrong = 0;
    const auto work = [&wrong] {
        for (int i = 0; i < 2000; ++i) {
            const bool korean = i / 100 % 2 == 0;
            if (detail::to_utf8(cp949_arm, korean ? "cp949" : "cp1251") != (korean ? "팔" : "ЖИ")) ++wrong;
        }
    };
    std::thread other(work);
    work();
    other.join();
    EXPECT_EQ(wrong, 0);
}

} // namespace
} // namespace pickray::io::test
