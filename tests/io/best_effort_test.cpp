#include "io/readers.hpp"
#include "io/warnings.hpp"
#include "io/zip_file.hpp"

#include <zlib.h>

#include <fstream>
#include <iterator>

namespace pickray::io::test {
namespace {

const std::string one_triangle = R"(<triangles count="1">$<p>0 1 2</p></triangles>)";
const std::string shown_node = R"(<node id="n"><instance_geometry url="#g"/></node>)";

/// The corners of a square of side 4, then of one of side 2 within it. `$` stands for the vertex input.
std::string collada(const std::string& primitives, const std::string& nodes = shown_node,
                    const std::string& libraries = "") {
    return R"(<?xml version="1.0"?><COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">
        <float_array id="a" count="24">0 0 0 4 0 0 4 4 0 0 4 0 1 1 0 3 1 0 3 3 0 1 3 0</float_array><technique_common>
        <accessor source="#a" count="8" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
        <param name="Z" type="float"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>)" +
           replaced_all(primitives, "$", R"(<input semantic="VERTEX" source="#v" offset="0"/>)") +
           "</mesh></geometry></library_geometries>" + libraries + R"(<library_visual_scenes><visual_scene id="s">)" +
           nodes +
           R"(</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
}

/// `pattern` for each number from 1 to `count`, with that for `@` and the one before for `~`.
std::string chain_of(int count, const std::string& pattern) {
    std::string text;
    for (int i = 1; i <= count; ++i) {
        text += replaced_all(replaced_all(pattern, "@", std::to_string(i)), "~", std::to_string(i - 1));
    }
    return text;
}

std::string collada_instancing(int levels, int copies) {
    const std::string links = chain_of(levels, "<node id=\"n@\">" +
                                                   replaced_all(std::string(static_cast<std::size_t>(copies), '*'), "*",
                                                                "<instance_node url=\"#n~\"/>") +
                                                   "</node>");
    return collada(one_triangle, "<node><instance_node url=\"#n" + std::to_string(levels) + "\"/></node>",
                   "<library_nodes>" + replaced(shown_node, "\"n\"", "\"n0\"") + links + "</library_nodes>");
}

testing::AssertionResult is_refused(std::string_view name, const std::string& bytes, std::string_view piece) {
    return mentions(refusal_of(name, bytes).message, {piece});
}

TEST(Collada, AHoleIsFilledAndNamed) {
    const std::string file = collada(R"(<polygons count="1">$<ph><p>0 1 2 3</p><h>7 6 5 4</h></ph></polygons>)");
    for (const Model& model : {loaded_from("a.dae", file), loaded_from("a.zae", zip_of({{"a.dae", file}}))}) {
        EXPECT_TRUE(hit_at(model, 0.5, 2));
        EXPECT_TRUE(mentions(first_warning(model), {"1 hole"}));
    }
}

TEST(Collada, StripsAndFansAreTheirOwnTriangles) {
    const Model strips =
        loaded_from("a.dae", collada(R"(<tristrips count="3">$<p>0 1 4 5</p><p>3</p><p>2 3 6</p></tristrips>)"));
    EXPECT_EQ(count_of(strips), 3U);
    const Model fan = loaded_from("a.dae", collada(R"(<trifans count="1">$<p>4 0 1 2 3 0</p></trifans>)"));
    EXPECT_EQ(corners_of(fan)[9], (Vec3{1, 1, 0}));
    EXPECT_EQ(count_of(fan), 4U);
}

TEST(Collada, DecimalCommasAreRead) {
    const Model model = loaded_from("a.dae", replaced(collada(one_triangle), "4 4 0", "4,5 4,25 0"));
    EXPECT_EQ(corners_of(model)[2], (Vec3{4.5, 4.25, 0}));
}

TEST(Collada, WhatIsLeftOutIsNamed) {
    const std::string morph =
        R"(<library_controllers><controller id="m"><morph source="#g"/></controller></library_controllers>)";
    const Model model =
        loaded_from("a.dae", collada(one_triangle, R"(<node><instance_controller url="#m"/></node>)", morph));
    EXPECT_EQ(count_of(model), 1U);
    EXPECT_TRUE(mentions(first_warning(model), {"morph targets"}));
    const auto warning = [](const std::string& more) {
        return first_warning(loaded_from("a.dae", collada(one_triangle, replaced(shown_node, "</", more + "</"))));
    };
    EXPECT_TRUE(mentions(warning("<skew>45 0 1 0 1 0 0</skew>"), {"skew"}));
    EXPECT_TRUE(mentions(warning(R"(<instance_node url="b.dae#x"/>)"), {"b.dae#x", "another file"}));
    EXPECT_TRUE(mentions(warning(R"(<instance_node url="#x"/>)"), {"'x'", "not defined"}));
}

TEST(Collada, WhatWouldNeverEndIsRefused) {
    const std::string loop =
        collada(one_triangle, R"(<node id="a" name="door"><node><instance_node url="#b"/></node></node>)",
                R"(<library_nodes><node id="b"><instance_node url="#door"/></node></library_nodes>)");
    EXPECT_TRUE(is_refused("a.dae", loop, "cycle"));
    EXPECT_TRUE(is_refused("a.zae", zip_of({{"a.dae", loop}}), "cycle"));
    EXPECT_TRUE(is_refused("a.dae", collada(replaced(one_triangle, "0 1 2", "0, 1, 2")), "among their indices"));
    EXPECT_TRUE(is_refused("a.dae", collada(replaced(one_triangle, "$", "")), "VERTEX"));
    const std::string effect = R"(<library_effects><effect id="e"><profile_COMMON><newparam sid="t"><surface>
        <init_from>t</init_from></surface></newparam></profile_COMMON></effect></library_effects>)";
    EXPECT_TRUE(is_refused("a.dae", collada(one_triangle, shown_node, effect), "refers to itself"));
}

TEST(Collada, DepthAndInstancingHaveLimits) {
    const auto nested = [](int depth) {
        return collada(one_triangle, chain_of(depth, "<node>") + shown_node + chain_of(depth, "</node>"));
    };
    EXPECT_EQ(count_of(loaded_from("a.dae", nested(450))), 1U);
    EXPECT_TRUE(is_refused("a.dae", nested(50'000), "nested deeper"));
    EXPECT_EQ(count_of(loaded_from("a.dae", collada_instancing(3, 2))), 8U);
    EXPECT_TRUE(is_refused("a.dae", collada_instancing(5000, 1), "nested deeper"));
    EXPECT_TRUE(is_refused("a.dae", collada_instancing(40, 2), "out of all proportion"));
}

TEST(Amf, AnInstanceKeepsItsPlaceAndItsRotationIsNamed) {
    const auto vertex = [](const char* x, const char* y) {
        return std::string("<vertex><coordinates><x>") + x + "</x><y>" + y + "</y><z>0</z></coordinates></vertex>";
    };
    const std::string file = R"(<?xml version="1.0" encoding="UTF-8"?><amf><object id="1"><mesh><vertices>)" +
                             vertex("0", "0") + vertex("1", "0") + vertex("0", "1") + R"(</vertices>
        <volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object><constellation id="2">
        <instance objectid="1"><deltax>5</deltax><rx>0.0e+01</rx></instance></constellation></amf>)";
    const Model model = loaded_from("a.amf", file);
    EXPECT_TRUE(is_near(bounds_of(model), {{5, 0, 0}, {6, 1, 0}}));
    EXPECT_TRUE(model.warnings().empty());
    EXPECT_TRUE(mentions(first_warning(loaded_from("a.amf", replaced(file, "0.0e+01", "90"))), {"rotation"}));
}

TEST(DirectX, ABoneWithoutAFrameKeepsItsName) {
    const Model model = loaded_from("a.x", R"(xof 0303txt 0032
        Mesh m { 3; 0;0;5;, 1;0;5;, 0;2;5;; 1; 3;0,1,2;;
          SkinWeights { "wrist"; 3; 0, 1, 2; 1, 1, 1; 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1;; }
        })");
    ASSERT_EQ(model.joint_names(0).size(), 1U);
    EXPECT_EQ(model.joint_names(0)[0], "wrist");
}

TEST(BestEffort, CyclesAndExplosionsAreRefused) {
    const auto x3d = [](const std::string& scene) { return "<X3D><Scene>" + scene + "</Scene></X3D>"; };
    const std::string loop = x3d(R"(<Group DEF="a"><Group USE="a"/></Group>)");
    EXPECT_TRUE(is_refused("a.x3d", loop, "cycle"));
    EXPECT_TRUE(is_refused(
        "a.x3d",
        x3d("<Group DEF=\"g0\"/>" + chain_of(40, R"(<Group DEF="g@"><Group USE="g~"/><Group USE="g~"/></Group>)")),
        "out of all proportion"));
    EXPECT_TRUE(is_refused(
        "a.amf",
        "<amf><object id=\"0\"/>" +
            chain_of(40, R"(<constellation id="@"><instance objectid="~"/><instance objectid="~"/></constellation>)") +
            "</amf>",
        "out of all proportion"));
    EXPECT_TRUE(is_refused(
        "a.ifc", "ISO-10303-21;DATA;#1=IFCLOCALPLACEMENT(#2,$);#2=IFCLOCALPLACEMENT(#1,$);END-ISO-10303-21;", "cycle"));

    EXPECT_TRUE(is_refused("a.lws", "LWSC\n3\n\nLoadObjectLayer 1 a.lws\n", "scene as an object"));

    const Folder folder;
    folder.write("b.x3d", loop);
    EXPECT_TRUE(mentions(refusal(folder.write("a.x3d", x3d(R"(<Inline url="b.x3d"/>)"))).message, {"b.x3d", "cycle"}));
}

TEST(BestEffort, VeryDeepChainsAreRefused) {
    constexpr int depth = 2000;
    const auto deep = [](std::string_view name, const std::string& bytes) {
        return is_refused(name, bytes, "nested deeper");
    };
    const auto words = [](const std::vector<std::uint16_t>& values) { return bytes_of(values); };
    EXPECT_TRUE(deep("a.x", "xof 0303txt 0032\n" + chain_of(depth, "Frame f@ {\n")));
    EXPECT_TRUE(deep("a.x", "xof 0303bin 0032" + chain_of(depth, words({1, 5, 0}) + "Frame" + words({10}))));
    EXPECT_TRUE(deep("a.bvh", "HIERARCHY\nROOT r\n{\n" + chain_of(depth, "JOINT j@\n{\n")));
    EXPECT_TRUE(deep("a.ogex", chain_of(depth, "Node {")));
    EXPECT_TRUE(deep("a.ac", "AC3Db\n" + chain_of(depth, "OBJECT group\nkids 1\n")));
    EXPECT_TRUE(
        deep("a.b3d", "BB3D" + words({0, 1, 1, 0}) + chain_of(depth, "NODE" + words({0, 99}) + std::string(41, '\0'))));
    EXPECT_TRUE(deep("a.ifc", "ISO-10303-21;DATA;" + chain_of(depth, "#@=IFCLOCALPLACEMENT(#~,$);")));
    EXPECT_TRUE(deep("a.ifc", "ISO-10303-21;DATA;" + chain_of(depth, "#99999@=IFCRELAGGREGATES('',$,$,$,#~,(#@));")));
    EXPECT_TRUE(deep("a.smd", "version 1\nnodes\n" + chain_of(depth, "@ \"b @\" ~\n") + "end\n"));
    EXPECT_TRUE(deep("a.md5mesh", "MD5Version 10\njoints {\n\"r\" -1 (\n" + chain_of(depth, "\"b @\" ~ (\n")));
    EXPECT_TRUE(deep("a.ase", "*3DSMAX_ASCIIEXPORT\n" + chain_of(depth, "*NODE_NAME \"b @\"\n*NODE_PARENT \"b ~\"\n")));
    EXPECT_TRUE(deep("a.lws", "LWSC\n5\n" + chain_of(depth, "AddNullObject @ n\nParentItem ~\n")));

    const auto deflated = [](const std::string& text) {
        std::vector<Bytef> packed(text.size());
        auto size = static_cast<uLongf>(packed.size());
        EXPECT_EQ(compress(packed.data(), &size, reinterpret_cast<const Bytef*>(text.data()),
                           static_cast<uLong>(text.size())),
                  Z_OK);
        return bytes_of(packed).substr(0, size);
    };
    EXPECT_TRUE(deep("a.zgl", deflated(chain_of(depth, "<OBJECT>") + chain_of(depth, "</OBJECT>"))));
    const std::string block = "CK" + deflated(chain_of(200, "Frame f {\n")).substr(2);
    const std::string framed = words({2000, static_cast<std::uint16_t>(block.size())}) + block;
    EXPECT_TRUE(deep("a.x", "xof 0303tzip0032" + words({6016, 0}) + framed + framed + framed));

    std::string nodes = words({0x4D4D, 0, 1, 0xB000, 0, 1});
    for (std::uint16_t parent = 0; parent < depth; ++parent)
        nodes += words({0xB002, 20, 0, 0xB010, 14, 0, 'n', 0, 0, parent});
    EXPECT_TRUE(deep("a.3ds", nodes));
}

TEST(BestEffort, RealFilesThatAreCutShortSaySo) {
    const auto cut = [](const char* file, double share) {
        std::ifstream stream(std::filesystem::path(ASSIMP_MODELS) / file, std::ios::binary);
        const std::string whole(std::istreambuf_iterator<char>(stream), {});
        return whole.substr(0, static_cast<std::size_t>(share * static_cast<double>(whole.size())));
    };
    EXPECT_TRUE(is_refused("a.cob", cut("COB/molecule.cob", 0.6), "truncated"));
    EXPECT_TRUE(is_refused("a.smd", cut("SMD/holy_grailref.smd", 0.6), "truncated"));
    EXPECT_TRUE(is_refused("a.ifc", cut("IFC/AC14-FZK-Haus.ifc", 0.01), "truncated"));
    EXPECT_TRUE(is_refused("a.mdl", cut("MDL/MDL (HL1)/duplicate_submodels.mdl", 0.35), "truncated"));
    EXPECT_TRUE(mentions(first_warning(loaded_from("a.ac", cut("AC/SphereWithLight.ac", 0.97))), {"cut short"}));
}

} // namespace
} // namespace pickray::io::test
