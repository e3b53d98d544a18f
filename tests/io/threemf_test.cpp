#include "io/readers.hpp"
#include "io/warnings.hpp"
#include "io/zip_file.hpp"

namespace pickray::io::test {
namespace {

const std::string square_mesh = R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
    <vertex x="1" y="1" z="0"/><vertex x="0" y="1" z="0"/></vertices>
    <triangles><triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh>)";
const std::string square_object = R"(<object id="1">)" + square_mesh + "</object>";
const std::string first_item = R"(<item objectid="1"/>)";

std::string model_part(const std::string& resources = square_object, const std::string& items = first_item) {
    const std::string base = "http://schemas.microsoft.com/3dmanufacturing/";
    return R"(<?xml version="1.0"?><model unit="inch" xmlns=")" + base + R"(core/2015/02" xmlns:q=")" + base +
           R"(production/2015/06" xmlns:s=")" + base + R"(slice/2015/07" xmlns:x="urn:example"><resources>)" +
           resources + "</resources><build>" + items + "</build></model>";
}

std::string package(const std::string& model, ZipEntries others = {}, bool wide = false) {
    others.emplace_back("_rels/.rels", R"(<Relationships><Relationship Target="/Metadata/thumbnail.png"
        Type="http://schemas.openxmlformats.org/package/2006/relationships/metadata/thumbnail"/>
        <Relationship Target="/3D/My%20Print.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
    others.emplace_back("Metadata/thumbnail.png", png(1, {0, 0, 0, 0}));
    others.emplace_back("3d\\my print.MODEL", model);
    return zip_of(others, wide);
}

Model print_of(const std::string& model, const ZipEntries& others = {}, const LoadOptions& options = {}) {
    return loaded_from("a.3mf", package(model, others), options);
}

Error print_refusal(const std::string& model, const LoadOptions& options = {}) {
    return refusal_of("a.3mf", package(model), options);
}

/// Objects 2 to `top`, each with `copies` of the one before, and a build of the last.
std::string nested_model(int top, int copies) {
    std::string objects = square_object;
    for (int id = 2; id <= top; ++id) {
        objects += "<object id=\"" + std::to_string(id) + "\"><components>";
        for (int i = 0; i < copies; ++i) objects += "<component objectid=\"" + std::to_string(id - 1) + "\"/>";
        objects += "</components></object>";
    }
    return model_part(objects, "<item objectid=\"" + std::to_string(top) + "\"/>");
}

TEST(ThreeMf, PlainAndWideArchivesGiveTheFilesOwnMesh) {
    for (const bool wide : {false, true}) {
        const Model model = loaded_from("a.3mf", package(model_part(), {}, wide));
        ASSERT_EQ(model.objects().size(), 1U);
        EXPECT_EQ(model.objects()[0].name, "Object_1");
        EXPECT_EQ(model.objects()[0].node, 1U);
        EXPECT_EQ(model.objects()[0].geometry->indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
        EXPECT_TRUE(is_near(bounds_of(model), {{0, 0, 0}, {1, 1, 0}}));
        EXPECT_TRUE(model.warnings().empty());
    }
}

TEST(ThreeMf, ComponentsNestMirrorAndReachOtherParts) {
    const std::string group = R"(<object id="2"><components>
        <component q:path="/3D/Objects/a.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>
        <component x:path="/nowhere" objectid="1"/></components></object>)";
    const Model model =
        print_of(model_part(square_object + group, R"(<item objectid="2" transform=" -2 0 0 0 1 0 0 0 1
                                                      0 0 3"/><item objectid="1"/>)"),
                 {{"3D/Objects/a.model", model_part(replaced(square_object, R"(x="1" y="0")", R"(x="4" y="0")"), "")}});
    ASSERT_EQ(model.objects().size(), 3U);
    EXPECT_EQ(corners_of(model, 0)[1], (Vec3{-10, 4, 3}));
    EXPECT_EQ(corners_of(model, 1)[1], (Vec3{-2, 0, 3}));
    EXPECT_EQ(model.objects()[0].node, 2U);
    EXPECT_EQ(model.objects()[2].node, 4U);
    EXPECT_EQ(model.objects()[1].geometry, model.objects()[2].geometry);
}

TEST(ThreeMf, TheCoreMayHaveAPrefixAndForeignElementsAreIgnored) {
    std::string text = replaced_all(model_part("<x:object id=\"1\"/>" + square_object), "</", "\1");
    text = replaced_all(replaced_all(text, "<", "<c:"), "\1", "</c:");
    text = replaced(replaced(replaced(text, "<c:?", "<?"), "<c:x:", "<x:"), "xmlns=", "xmlns:c=");
    EXPECT_EQ(count_of(print_of(text)), 2U);
}

TEST(ThreeMf, FarOffCoordinatesKeepTheirDigits) {
    const std::string distant =
        replaced_all(replaced_all(square_object, "x=\"0", "x=\"5000000.001"), "x=\"1", "x=\" 5000001,003");
    EXPECT_TRUE(is_near(bounds_of(print_of(model_part(distant))), {{5000000.001, 0, 0}, {5000001.003, 1, 0}}, 1e-5));
}

TEST(ThreeMf, PropertiesColourAPartWithoutSplittingIt) {
    const std::string bases = R"(<basematerials id="7"><base name="PLA" displaycolor="#FF000000"/>
        <base name="PETG &amp; more" displaycolor="#0000ff"/></basematerials>)";
    const std::string blue = replaced(square_object, "id=\"1\"", R"(id="1" pid="7" pindex="1")");
    const Model plain = print_of(model_part(bases + blue));
    EXPECT_EQ(plain.objects()[0].geometry->material.name, "PETG & more");
    EXPECT_EQ(plain.objects()[0].geometry->material.color, (std::array<float, 4>{0, 0, 1, 1}));

    const std::string mixed = model_part(bases + replaced(blue, "v3=\"3\"", R"(v3="3" p1="0")"));
    EXPECT_EQ(print_of(mixed).objects()[0].geometry->positions.size(), 4U);
    const Model drawn = print_of(mixed, {}, {.all_textures = true});
    ASSERT_EQ(drawn.objects().size(), 1U);
    const Part& part = *drawn.objects()[0].geometry;
    EXPECT_EQ(part.material.name, "");
    EXPECT_EQ(corners_of(drawn), corners_of(plain));
    for (std::size_t i = 0; i < 6; ++i) {
        EXPECT_EQ(part.colors[part.indices[i]], (std::array<float, 4>{i < 3 ? 0.0F : 1.0F, 0, i < 3 ? 1.0F : 0.0F, 1}));
    }
    EXPECT_TRUE(mentions(first_warning(print_of(model_part(blue))), {"property 1 of group 7"}));
}

TEST(ThreeMf, ATextureIsDrawnAndCutsNothingOut) {
    const std::string groups =
        R"(<x:texture2d id="5" path="/a.png" tilestyleu="clamp"/><x:texture2dgroup id="6" texid="5">
        <x:tex2coord u="0" v="0"/><x:tex2coord u="1" v="0.25"/></x:texture2dgroup>)";
    const std::string object = replaced_all(square_object, "<triangle ", R"(<triangle pid="6" p1="0" p2="1" )");
    const Model model =
        print_of(model_part(groups + object), {{"a.png", png(1, {9, 9, 9, 0})}}, {.all_textures = true});
    const Part& part = *model.objects()[0].geometry;
    ASSERT_TRUE(part.material.texture);
    EXPECT_EQ(part.texcoords[part.indices[4]], (std::array<float, 2>{1, 0.75F}));
    EXPECT_EQ(part.texcoords[part.indices[5]], (std::array<float, 2>{0, 1}));
    EXPECT_TRUE(hit_at(model, 0.5, 0.25));
}

TEST(ThreeMf, WhatExtensionsAddIsNamed) {
    const auto warning = [](const std::string& from, const std::string& to) {
        return first_warning(print_of(replaced(model_part(), from, to)));
    };
    EXPECT_TRUE(mentions(warning("</mesh>", "<x:beamlattice/></mesh>"), {"beam lattice", "Object_1"}));
    EXPECT_TRUE(mentions(warning("id=\"1\"", R"(id="1" s:slicestackid="3" s:meshresolution="lowres")"), {"slice"}));
    EXPECT_TRUE(mentions(warning("unit=", "requiredextensions=\"q x\" unit="), {"required", "urn:example"}));
    EXPECT_TRUE(mentions(warning("</build>", "<item objectid=\"9\"/></build>"), {"left out object", "9"}));
    const Model flat = print_of(model_part(replaced_all(square_object, "mesh>", "displacementmesh>")));
    EXPECT_TRUE(mentions(first_warning(flat), {"displacement"}));
    EXPECT_TRUE(
        mentions(print_refusal(model_part("<object id=\"1\"><x:booleanshape/></object>")).message, {"boolean"}));
    EXPECT_TRUE(mentions(print_refusal("%3McF....").message, {"secure content"}));
}

TEST(ThreeMf, VolumesThatSlicersDoNotPrintAreNamed) {
    const auto warnings = [](const char* file, const std::string& volumes) {
        const Model model = print_of(model_part(), {{file, "<config><object>" + volumes + "</object></config>"}});
        return std::vector<std::string>(model.warnings().begin(), model.warnings().end());
    };
    const char* bambu = "Metadata/model_settings.config";
    EXPECT_TRUE(warnings(bambu, R"(<part subtype="normal_part"/>)").empty());
    EXPECT_TRUE(
        mentions(warnings(bambu, R"(<part subtype="negative_part"><metadata key="name" value="bore"/></part>)").at(0),
                 {"negative volume", "bore"}));
    EXPECT_TRUE(mentions(warnings("Metadata/Slic3r_PE_model.config",
                                  R"(<volume><metadata key="volume_type" value="ParameterModifier"/></volume>)")
                             .at(0),
                         {"modifier volume"}));
    const std::string cura =
        R"(<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup><mesh>)";
    EXPECT_TRUE(mentions(first_warning(print_of(replaced(model_part(), "<mesh>", cura))), {"support modifier"}));
    EXPECT_TRUE(print_of(replaced(model_part(), "<mesh>", replaced(cura, "True", "False"))).warnings().empty());
}

TEST(ThreeMf, CyclesAndExplosionsAreRefused) {
    EXPECT_EQ(print_of(nested_model(4, 2)).objects().size(), 8U);
    EXPECT_TRUE(mentions(print_refusal(replaced(nested_model(3, 1), "objectid=\"1\"", "objectid=\"3\"")).message,
                         {"cycle", "Object_3"}));
    EXPECT_TRUE(mentions(print_refusal(nested_model(80, 2)).message, {"components", "out of all proportion"}));
    EXPECT_TRUE(mentions(print_refusal(nested_model(20, 1), {.limits = {.node_depth = 10}}).message, {"node depth"}));
    EXPECT_EQ(print_refusal(model_part(), {.limits = {.decompressed_bytes = 600}}).code, ErrorCode::limit_exceeded);

    std::string huge = zip_of({{"3D/3dmodel.model", model_part()}});
    huge[huge.rfind("PK\1\2") + 27] = 0x40; // The top byte of its size.
    EXPECT_TRUE(mentions(refusal_of("a.3mf", huge).message, {"out of all proportion"}));
}

TEST(ThreeMf, DamageIsRefusedWithItsPlace) {
    const auto after = [](const std::string& from, const std::string& to) {
        return print_refusal(replaced(model_part(), from, to)).message;
    };
    EXPECT_TRUE(mentions(after("v3=\"3\"", "v3=\"4\""), {"Object_1", "triangle 1", "out of range"}));
    EXPECT_TRUE(mentions(after("y=\"1\"", "y=\"one\""), {"vertex 2", "one"}));
    EXPECT_TRUE(mentions(after("y=\"1\"", "y=\"1e99\""), {"vertex 2", "finite"}));
    EXPECT_TRUE(mentions(after("<item", "<item transform=\"1 0 0\""), {"transform", "twelve"}));
    EXPECT_TRUE(mentions(after("<item", "<item q:path=\"/b.model\""), {"b.model", "not in the archive"}));
    EXPECT_TRUE(mentions(after("</model>", ""), {"XML"}));

    std::string whole = zip_of({{"3D/3dmodel.model", model_part()}}, true);
    for (std::size_t size = 2; size < whole.size(); ++size) {
        ASSERT_TRUE(refuses(detail::read_3mf, whole.substr(0, size), "truncated")) << size;
    }
    whole[200] ^= 1;
    EXPECT_TRUE(refuses(detail::read_3mf, whole, "damaged"));
}

} // namespace
} // namespace pickray::io::test
