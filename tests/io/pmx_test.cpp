#include "io/readers.hpp"

#include <algorithm>

namespace pickray::io::test {
namespace {

std::string floats(const std::vector<float>& values) { return bytes_of(values); }
std::string int32(std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); }
std::string byte(int value) { return {static_cast<char>(value)}; }

/// Writes a PMX file, item by item.
struct Pmx {
    float version = 2;
    bool utf16 = false;
    std::size_t index_size = 1;
    int extra_texcoords = 0;
    std::vector<std::string> vertices, indices, textures, materials, bones, morphs;

    [[nodiscard]] std::string index(int value) const { return bytes_of<int>({value}).substr(0, index_size); }

    [[nodiscard]] std::string text(const std::u16string& value) const {
        const std::u8string narrow = std::filesystem::path(value).u8string();
        const std::string bytes = utf16 ? bytes_of(std::vector<char16_t>(value.begin(), value.end()))
                                        : std::string(narrow.begin(), narrow.end());
        return int32(bytes.size()) + bytes;
    }

    /// At z = 2, with its position as its texture coordinates. `skin` starts with its kind; by default it is bone 0.
    void vertex(float x, float y, const std::string& skin = "", float alpha = 1) {
        std::string extra;
        for (int i = 0; i < extra_texcoords; ++i) extra += floats({1, 0, 0, alpha});
        vertices.push_back(floats({x, y, 2, 0, 0, 1, x, y}) + extra + (skin.empty() ? byte(0) + index(0) : skin) +
                           floats({1}));
    }

    void material(const std::u16string& name, const std::vector<int>& corners, int flags = 1, int texture = -1,
                  float alpha = 1) {
        for (const int corner : corners) indices.push_back(index(corner));
        materials.push_back(text(name) + text(u"English") + floats({1, 1, 1, alpha, 0, 0, 0, 0, 0, 0, 0}) +
                            byte(flags) + floats({0, 0, 0, 0, 0}) + index(texture) + index(-1) + byte(0) + byte(0) +
                            index(-1) + text(u"memo") + int32(corners.size()));
    }

    /// With every optional field.
    void bone(const std::u16string& name, float y, int parent) {
        const std::string axis = floats({1, 0, 0});
        bones.push_back(text(name) + text(u"") + floats({0, y, 1}) + index(parent) + int32(0) + byte(0x21) +
                        byte(0x2D) + index(-1) + index(0) + floats({1}) + axis + axis + axis + int32(0) + index(0) +
                        int32(9) + floats({1}) + int32(2) + index(0) + byte(1) + axis + axis + index(0) + byte(0));
    }

    void morph(const std::u16string& name, int kind, const std::vector<std::pair<int, std::string>>& offsets) {
        morphs.push_back(text(name) + text(u"") + byte(4) + byte(kind) + int32(offsets.size()));
        for (const auto& [number, rest] : offsets) morphs.back() += index(number) + rest;
    }

    [[nodiscard]] std::string bytes() const {
        std::string file = "PMX " + floats({version}) + byte(8) + byte(utf16 ? 0 : 1) + byte(extra_texcoords) +
                           std::string(6, static_cast<char>(index_size)) + text(u"\uBBF8\uCFE0") + text(u"Miku") +
                           text(u"") + text(u"");
        for (const auto* section : {&vertices, &indices, &textures, &materials, &bones, &morphs}) {
            file += int32(section->size());
            for (const std::string& item : *section) file += item;
        }
        return file;
    }

    [[nodiscard]] Model load() const { return loaded_from("a.pmx", bytes()); }
    [[nodiscard]] std::string refused() const { return refusal_of("a.pmx", bytes()).message; }
};

/// The four corners of the unit square, on two bones, of which the root is not at the origin.
Pmx pmx_square(Pmx file = {}) {
    file.vertex(0, 0);
    file.vertex(1, 0);
    file.vertex(0, 1);
    file.vertex(1, 1);
    file.bone(u"centre", 8, -1);
    file.bone(u"\u8155\U0001F4AA", 12, 0);
    return file;
}

Pmx pmx_halves(Pmx file = {}) {
    file = pmx_square(std::move(file));
    file.material(u"lower", {0, 1, 2});
    file.material(u"unused", {});
    file.material(u"upper", {1, 3, 2});
    return file;
}

using Offsets = std::vector<std::array<float, 3>>;

TEST(Pmx, EveryEncodingAndIndexSizeGivesTheSameModel) {
    for (const bool utf16 : {false, true}) {
        for (const std::size_t size : {1U, 2U, 4U}) {
            const Pmx file = pmx_halves({2, utf16, size, static_cast<int>(size)});
            const Model model = file.load();
            ASSERT_EQ(model.objects().size(), 2U);
            const Object& upper = model.objects()[1];
            EXPECT_EQ(upper.name, "미쿠");
            EXPECT_EQ(upper.node, 1U);
            EXPECT_EQ(upper.part, 1U);
            EXPECT_EQ(upper.geometry->face(0), 1U);
            EXPECT_EQ(upper.geometry->material.name, "upper");
            EXPECT_EQ(upper.geometry->positions.size(), 3U);
            EXPECT_EQ(corners_of(model, 1), (std::vector<Vec3>{{1, 0, 2}, {1, 1, 2}, {0, 1, 2}}));
            EXPECT_TRUE(model.warnings().empty());

            const std::string bytes = file.bytes();
            const Document document = accepted(detail::read_pmx, {bytes});
            const detail::Node& arm = document.nodes[document.skins[0].joints[1]];
            EXPECT_EQ(arm.name, "腕💪");
            EXPECT_EQ(arm.parent, document.skins[0].joints[0]);
            EXPECT_EQ(arm.trs.translation, (Vec3{0, 4, 0}));
        }
    }
}

TEST(Pmx, VertexIndicesHaveNoSign) {
    Pmx file = pmx_square();
    while (file.vertices.size() < 256) file.vertex(5, 5);
    file.material(u"", {0, 1, 255});
    const Model model = file.load();
    EXPECT_EQ(corners_of(model)[2], (Vec3{5, 5, 2}));
    EXPECT_EQ(model.objects()[0].geometry->material.name, "English");
}

TEST(Pmx, EveryKindOfWeightFollowsItsBones) {
    Pmx file = pmx_square({2.1F});
    const std::string two = file.index(0) + file.index(1);
    const std::string four = two + file.index(-1) + file.index(77);
    file.vertices.clear();
    file.vertex(0, 0, byte(0) + file.index(1));
    file.vertex(0, 0, byte(1) + two + floats({0.25F}));
    file.vertex(0, 0, byte(2) + four + floats({1, 1, 1, 0}));
    file.vertex(0, 0, byte(3) + two + floats({0.75F, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
    file.vertex(0, 0, byte(4) + four + floats({0.875F, 0.125F, 0, 0}));
    file.vertex(0, 0, byte(0) + file.index(-1));
    file.material(u"skin", {0, 1, 2, 3, 4, 5});
    const Model model = file.load();
    for (const Vec3 corner : corners_of(model)) EXPECT_TRUE(is_near(corner, {0, 0, 2}));

    const Part& part = *model.objects()[0].geometry;
    std::vector<float> on_arm(6);
    for (std::size_t i = 0; i < 24; ++i)
        on_arm[i / 4] += part.joints[i / 4][i % 4] == 1 ? part.weights[i / 4][i % 4] : 0;
    EXPECT_EQ(on_arm, (std::vector<float>{1, 0.75F, 0.5F, 0.25F, 0.125F, 0}));
}

TEST(Pmx, BonesThatAreTheirOwnAncestorsStillRest) {
    Pmx file = pmx_halves();
    file.bones.clear();
    file.bone(u"a", 3, 1);
    file.bone(u"b", 5, 0);
    file.bone(u"c", 7, 2);
    EXPECT_TRUE(is_near(bounds_of(file.load()), {{0, 0, 2}, {1, 1, 2}}));
}

TEST(Pmx, AOneSidedMaterialShowsTheSideOfItsNormals) {
    Pmx file = pmx_square();
    file.material(u"towards", {0, 1, 2}, 0);
    file.material(u"away", {1, 2, 3}, 0);
    const Model model = file.load();
    EXPECT_TRUE(hit_at(model, 0.2, 0.2));
    EXPECT_FALSE(hit_at(model, 0.8, 0.8));

    file = pmx_square();
    file.material(u"both", {1, 2, 3}, 1);
    EXPECT_TRUE(hit_at(file.load(), 0.8, 0.8));
}

TEST(Pmx, TheAlphaOfTextureMaterialAndVerticesCutsOut) {
    const Folder folder;
    folder.write("tex/leaf.png", png(1, {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0}));
    Pmx file = pmx_square();
    file.textures = {file.text(u"Tex\\leaf.PNG")};
    file.material(u"leaf", {0, 1, 2}, 1, 0);
    file.material(u"hidden", {1, 3, 2}, 1, -1, 0);
    const Model model = loaded(folder.write("a.pmx", file.bytes()));
    EXPECT_TRUE(hit_at(model, 0.1, 0.25));
    EXPECT_FALSE(hit_at(model, 0.1, 0.75));
    EXPECT_FALSE(hit_at(model, 0.8, 0.8));

    file = pmx_square({2.1F, false, 1, 1});
    file.vertex(0, 1, "", 0);
    file.vertex(1, 1, "", 0);
    file.material(u"plain", {0, 1, 4}, 0x01);
    file.material(u"fading", {1, 5, 4}, 0x21);
    EXPECT_TRUE(hit_at(file.load(), 0.0001, 0.999));
    EXPECT_TRUE(hit_at(file.load(), 0.95, 0.1));
    EXPECT_FALSE(hit_at(file.load(), 0.5, 0.999));
}

TEST(Pmx, ATextureThatCannotBeDecodedIsNamed) {
    const Folder folder;
    folder.write("skin.dds", "DDS " + std::string(200, '\0'));
    Pmx file = pmx_square();
    file.textures = {file.text(u"skin.dds"), file.text(u"missing toon.bmp")};
    file.material(u"skin", {0, 1, 2}, 1, 0);
    const Model model = loaded(folder.write("a.pmx", file.bytes()));
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"skin.dds"}));
    EXPECT_EQ(model.objects()[0].geometry->material.alpha_mode, AlphaMode::opaque);
}

TEST(Pmx, PointAndLineMaterialsCameWithVersion21) {
    Pmx file = pmx_square({2.1F});
    file.material(u"points", {0, 0, 0, 1, 2, 3}, 0xC0);
    file.material(u"lines", {0, 1, 0, 1, 2, 3}, 0x80);
    const Model model = file.load();
    EXPECT_EQ(count_of(model, Topology::points), 4U);
    EXPECT_EQ(model.objects()[1].geometry->indices, (std::vector<std::uint32_t>{0, 1, 1, 2, 2, 3, 3, 1}));
    EXPECT_EQ(model.objects()[1].geometry->faces, (std::vector<std::uint32_t>{2, 3, 3, 3}));
    file.version = 2;
    EXPECT_EQ(count_of(file.load()), 4U);
}

TEST(Pmx, APartHasTheMorphsThatMoveItWithGroupsBaked) {
    Pmx file = pmx_halves();
    file.morph(u"outer", 0, {{3, floats({2})}, {1, floats({1})}, {-1, floats({1})}});
    file.morph(u"corner", 1, {{0, floats({0, 0, 4})}, {3, floats({0, 0, 0})}});
    file.morph(u"seam", 1, {{2, floats({8, 0, 0})}});
    file.morph(u"inner", 0, {{1, floats({0.5F})}, {2, floats({0.25F})}});
    const Model model = file.load();
    const Part& lower = *model.objects()[0].geometry;
    const Part& upper = *model.objects()[1].geometry;
    EXPECT_EQ(lower.morph_names, (std::vector<std::string>{"outer", "corner", "seam", "inner"}));
    EXPECT_EQ(lower.morph_targets[0], (Offsets{{0, 0, 8}, {0, 0, 0}, {4, 0, 0}}));
    EXPECT_EQ(upper.morph_names, (std::vector<std::string>{"outer", "seam", "inner"}));
    EXPECT_EQ(upper.morph_targets[2], (Offsets{{0, 0, 0}, {2, 0, 0}, {0, 0, 0}}));
    EXPECT_TRUE(model.warnings().empty());
}

TEST(Pmx, AGroupWithinItselfCountsOnce) {
    Pmx file = pmx_halves();
    file.morph(u"loop", 0, {{1, floats({1})}, {2, floats({1})}});
    file.morph(u"back", 0, {{0, floats({1})}});
    file.morph(u"corner", 1, {{0, floats({0, 0, 4})}});
    const Model model = file.load();
    EXPECT_EQ(model.objects()[0].geometry->morph_targets[0][0], (std::array<float, 3>{0, 0, 4}));
    ASSERT_EQ(model.warnings().size(), 1U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"within itself", "loop"}));
}

TEST(Pmx, DeepGroupsNeedNeitherTheStackNorExponentialTime) {
    Pmx file = pmx_halves({2, false, 4});
    constexpr int depth = 20'000;
    for (int i = 1; i <= depth; ++i) file.morph(u"g", 0, {{i, floats({0.5F})}, {i, floats({0.5F})}});
    file.morph(u"corner", 1, {{0, floats({0, 0, 4})}});
    const std::string bytes = file.bytes();
    EXPECT_EQ(accepted(detail::read_pmx, {bytes}).parts[0].morph_targets[0][0], (std::array<float, 3>{0, 0, 4}));
}

TEST(Pmx, MorphsMayNotExpandWithoutBound) {
    Pmx file = pmx_square({2, false, 2});
    std::vector<int> corners;
    for (int i = 0; i < 9000; ++i) {
        file.vertex(0, 0);
        corners.push_back(i);
    }
    file.material(u"body", corners);
    file.morph(u"m", 1, {{0, floats({1, 0, 0})}});
    EXPECT_EQ(refusal_of("a.pmx", file.bytes(), {.limits = {.decompressed_bytes = 100'000}}).code,
              ErrorCode::limit_exceeded);
    file.morphs.resize(9000, file.morphs[0]);
    EXPECT_TRUE(mentions(file.refused(), {"morphs", "out of all proportion"}));
}

TEST(Pmx, OnlyLeftOutMorphsThatCouldChangeAPickAreNamed) {
    const auto tint = [](int adds, float alpha) { return byte(adds) + floats({2, 2, 2, alpha}) + std::string(96, 0); };
    Pmx file = pmx_halves({2.1F});
    file.morph(u"still", 2, {{1, floats({0, 0, 0, 0, 0, 0, 1})}});
    file.morph(u"scroll", 3, {{0, floats({1, 0, 0, 0})}});
    file.morph(u"shine", 6, {{0, floats({1, 1, 1, 1})}});
    file.morph(u"blush", 8, {{0, tint(0, 1)}, {-1, tint(1, 0)}});
    EXPECT_TRUE(file.load().warnings().empty());

    const Folder folder;
    folder.write("a.png", png(1, {0, 0, 0, 0}));
    file.textures = {file.text(u"a.png")};
    file.material(u"lace", {0, 1, 2}, 1, 0);
    file.morph(u"nod", 2, {{1, floats({0, 0, 0, 1, 0, 0, 0})}});
    file.morph(u"undress", 8, {{0, tint(0, 0)}});
    file.morph(u"choose", 9, {{8, floats({1})}, {0, floats({1})}});
    file.morph(u"push", 10, {{0, byte(0) + floats({1, 0, 0, 0, 0, 0})}});
    file.morph(u"all", 0, {{6, floats({1})}});
    const Model model = loaded(folder.write("a.pmx", file.bytes()));
    ASSERT_EQ(model.warnings().size(), 5U);
    EXPECT_TRUE(mentions(model.warnings()[0], {"1 bone morph", "nod"}));
    EXPECT_TRUE(mentions(model.warnings()[1], {"1 UV morph", "scroll"}));
    EXPECT_TRUE(mentions(model.warnings()[2], {"1 material morph", "undress"}));
    EXPECT_TRUE(mentions(model.warnings()[3], {"1 flip morph", "choose"}));
    EXPECT_TRUE(mentions(model.warnings()[4], {"1 impulse morph", "push"}));
}

TEST(Pmx, EveryTruncationIsRefused) {
    Pmx file = pmx_halves();
    file.morph(u"corner", 1, {{0, floats({0, 0, 4})}});
    const std::string whole = file.bytes();
    for (std::size_t size = 0; size < whole.size(); ++size) {
        ASSERT_TRUE(refuses(detail::read_pmx, whole.substr(0, size), "truncated")) << size;
    }
    EXPECT_TRUE(refuses(detail::read_pmx, whole.substr(0, whole.size() - 1), "within morph 0"));
}

TEST(Pmx, ABadIndexIsRefusedWithItsPlace) {
    const auto after = [](auto change) {
        Pmx file = pmx_halves();
        change(file);
        return file.refused();
    };
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.material(u"m", {0, 1, 4}); }), {"index 8: vertex 4 is out of range"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.material(u"m", {}, 1, 0); }), {"material 3: texture 0"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.indices.pop_back(); }), {"material 2 draws 3 indices"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.bone(u"b", 0, 3); }), {"bone 2: parent bone 3"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.vertex(0, 0, byte(0) + f.index(2)); }), {"vertex 4: bone 2"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.morph(u"m", 1, {{4, floats({1, 1, 1})}}); }), {"morph 0: vertex 4"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.morph(u"m", 0, {{1, floats({1})}}); }), {"morph 0: morph 1"}));
    EXPECT_TRUE(mentions(after([](Pmx& f) { f.version = 3; }), {"PMX 3"}));
}

} // namespace
} // namespace pickray::io::test
