#include "common/encoding.hpp"
#include "io/support.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <assimp/version.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

// Every ordinary model among assimp's test models, as Debian packages them.
namespace pickray::io::test {
namespace {

namespace fs = std::filesystem;

// A file or folder, and a piece of the reason that is given for refusing it.
const std::map<std::string, std::string> refused{
    // They hold only a skeleton, cameras, lights, textures, loose vertices or nothing.
    {"AC/nosurfaces.ac", "no geometry"},
    {"BVH", "no geometry"},
    {"CSM", "no geometry"},
    {"Collada/cameras.dae", "no geometry"},
    {"Collada/lights.dae", "no geometry"},
    {"MDL/MDL (HL1)/manT.mdl", "no geometry"},
    {"OpenGEX/empty_camera.ogex", "no geometry"},
    {"OpenGEX/light_issue1262.ogex", "no geometry"},
    {"glTF2/TestNoRootNode/SceneWithoutNodes.gltf", "no geometry"},
    // Broken on purpose.
    {"OBJ/number_formats.obj", "'3.1+e2'"},
    {"OFF/invalid.off", "line 7"},
    {"glTF2/BoxWithInfinites-glTF-Binary", "not a finite number"},
    {"glTF2/IndexOutOfRange", "out of range"},
    {"glTF2/MissingBin", "BoxTextured0.bin"},
    {"glTF2/RecursiveNodes", "cycle"},
    {"glTF2/SchemaFailures", "scene must be a whole number"},
    {"glTF2/TestNoRootNode/NoScene.gltf", "0 scenes"},
    {"glTF2/wrongTypes/badArray.gltf", "must be an array"},
    {"glTF2/wrongTypes/badExtension.gltf", "must be an object"},
    {"glTF2/wrongTypes/badObject.gltf", "must be an object"},
    // Binary files that were once treated as text: one has spaces for its zeros, and the other is too short.
    {"FBX/transparentTest.fbx", "lost its zero bytes"},
    {"PLY/pond.0.ply", "truncated"},
    // Formats that neither we nor this build of assimp read.
    {"JT", "unknown format"},
    {"M3D", "unknown format"},
    {"WRL", "unknown format"},
    {"glTF/BoxTextured-glTF", "glTF version '1"},
    {"glTF/BoxTextured-glTF-Binary", "glTF version '1"},
    {"glTF/BoxTextured-glTF-Embedded", "glTF version '1"},
    {"glTF/BoxTextured-glTF-MaterialsCommon", "glTF version '1"},
    {"glTF/CesiumMilkTruck", "glTF version '1"},
    {"glTF/IncorrectVertexArrays/Cube_v1.gltf", "glTF version '1"},
    {"glTF/TwoBoxes", "glTF version '1"},
    // assimp 5.2.5 fails on these by itself too. A later one may read them.
    {"BLEND/BlenderDefault_262.blend", "assimp"},
    {"COB/dwarf_ascii.cob", "assimp"},
    {"COB/molecule_ascii.cob", "assimp"},
    {"Collada/library_animation_clips.dae", "assimp"},
    {"IRR", "assimp"},
    {"IRRMesh", "assimp"},
    {"LWO/LWOB", "assimp"},
    {"NFF/NFF/cone.nff", "assimp"},
    {"OpenGEX/animation_example.ogex", "assimp"},
    {"TER", "assimp"},
    {"X/OV_GetNextToken", "assimp"},
};

// The files on which assimp's triangle count or bounds are not ours, and why.
const std::map<std::string, std::string> differing{
    {"OBJ/box_UTF16BE.obj", "assimp finds no faces in big-endian UTF-16"},
    {"glTF2/issue_3269", "assimp refuses TEXCOORD_1 without TEXCOORD_0"},
    {"glTF2/simple_skin", "our bounds are of the skinned mesh, which its inverse bind matrices move by -0.5 in x"},
    {"glTF2/wrongTypes/badNumber.gltf", "assimp refuses a normal map's scale, which we do not read"},
    {"glTF2/wrongTypes/badString.gltf", "assimp refuses a scene's name, which we do not read"},
    {"glTF2/wrongTypes/badUint.gltf", "assimp refuses a texture index of -1, which we take for none"},
};

const fs::path corpus_folder = ASSIMP_MODELS;

std::string extension_of(const fs::path& file) { return detail::lower_case(file.extension().string()); }

// Relative to `corpus_folder`.
std::vector<std::string> ordinary_models() {
    const std::set<std::string> not_models{".png", ".jpg",  ".bmp",  ".tga",  ".txt", ".md",       ".bin",
                                           ".mtl", ".glsl", ".vert", ".frag", ".max", ".material", ".license"};
    const std::set<std::string> left_out{"invalid",     "fuzzer_data", "ParsingFiles", "ReferenceImages",
                                         "SourceFiles", "LICENSE",     "README"};
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(corpus_folder)) {
        const fs::path name = entry.path().lexically_relative(corpus_folder);
        const bool skipped = std::any_of(name.begin(), name.end(),
                                         [&](const fs::path& step) { return left_out.contains(step.string()); });
        // Half-Life keeps a model's further animations in files such as man01.mdl.
        const bool is_sequence =
            name.generic_string().starts_with("MDL/MDL (HL1)") && std::isdigit(name.stem().string().back()) != 0;
        if (entry.is_regular_file() && !is_sequence && !skipped && !not_models.contains(extension_of(name)))
            names.push_back(name.generic_string());
    }
    std::sort(names.begin(), names.end());
    return names;
}

// The entry for the file, else for the nearest folder that holds it.
auto entry_for(const std::map<std::string, std::string>& list, fs::path name) {
    for (; !name.empty(); name = name.parent_path()) {
        if (const auto found = list.find(name.generic_string()); found != list.end()) return found;
    }
    return list.end();
}

bool assimp_finds_meshes(const fs::path& file) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(file.string(), 0);
    return scene && scene->HasMeshes();
}

TEST(Corpus, EveryModelLoadsOrIsRefusedForItsListedReason) {
    const std::vector<std::string> names = ordinary_models();
    ASSERT_GT(names.size(), 300U);
    const bool is_later_assimp = std::pair(aiGetVersionMajor(), aiGetVersionMinor()) > std::pair(5U, 2U);
    for (const std::string& name : names) {
        const Result<Model> model = load(corpus_folder / name);
        const auto reason = entry_for(refused, name);
        if (reason != refused.end() && !(model && reason->second == "assimp" && is_later_assimp)) {
            EXPECT_TRUE(mentions(model ? "it loads" : model.error().message, {reason->second})) << name;
            continue;
        }
        EXPECT_TRUE(model) << model.error().message;
        if (!model) continue;
        Scene scene;
        const Result<std::vector<ObjectId>> ids = model->add_to(scene);
        ASSERT_TRUE(ids) << name << ": " << ids.error().message;
        for (std::size_t i = 0; i < model->animations().size(); ++i) {
            const auto placements = model->placements({i, model->animations()[i].end / 2});
            EXPECT_TRUE(placements && scene.set_placements(*ids, *placements)) << name << ", animation " << i;
        }
    }
}

struct Summary {
    std::size_t triangles = 0;
    Box bounds;
};

void summarize(const aiScene& scene, const aiNode& node, const aiMatrix4x4& above, Summary& summary) {
    const aiMatrix4x4 world = above * node.mTransformation;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& mesh = *scene.mMeshes[index];
        const auto include = [&](unsigned vertex) {
            const Vec3 point = Vec3::from(world * mesh.mVertices[vertex]);
            summary.bounds = merge(summary.bounds, Box{point, point});
        };
        for (unsigned i = 0; mesh.mNumFaces == 0 && i < mesh.mNumVertices; ++i) include(i);
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            summary.triangles += face.mNumIndices > 2 ? face.mNumIndices - 2 : 0;
            std::for_each_n(face.mIndices, face.mNumIndices, include);
        }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) summarize(scene, *child, world, summary);
}

testing::AssertionResult agrees_with_assimp(const Model& model, const fs::path& file) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(file.string(), 0);
    if (!scene) return testing::AssertionFailure() << "assimp refuses it: " << importer.GetErrorString();
    Summary theirs;
    summarize(*scene, *scene->mRootNode, {}, theirs);
    if (theirs.triangles != count_of(model)) {
        return testing::AssertionFailure() << count_of(model) << " triangles, not " << theirs.triangles;
    }
    return is_near(bounds_of(model), theirs.bounds, 1e-5 * length(theirs.bounds.size()));
}

TEST(Corpus, TriangleCountsAndBoundsAreAssimpsExceptWhereExplained) {
    const std::set<std::string> compared{".gltf", ".glb", ".obj", ".stl", ".ply", ".off"};
    std::size_t agreeing = 0;
    for (const std::string& name : ordinary_models()) {
        if (!compared.contains(extension_of(name)) || entry_for(refused, name) != refused.end()) continue;
        const Result<Model> model = load(corpus_folder / name);
        // Not every build of assimp has Draco.
        if (!model || (name.starts_with("glTF2/draco") && !assimp_finds_meshes(corpus_folder / name))) continue;
        const testing::AssertionResult same = agrees_with_assimp(*model, corpus_folder / name);
        if (const auto explained = entry_for(differing, name); explained != differing.end()) {
            EXPECT_FALSE(same) << name << " no longer differs: " << explained->second;
        } else {
            EXPECT_TRUE(same) << name;
            ++agreeing;
        }
    }
    EXPECT_GT(agreeing, 50U);
}

} // namespace
} // namespace pickray::io::test
