#include "assimp/importer.hpp"

#include "assimp/files.hpp"
#include "assimp/screen.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "common/refusal.hpp"

#include <assimp/BaseImporter.h>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <set>
#include <sstream>

namespace pickray::io::detail {
namespace {

// Otherwise a file of an unknown kind could be sniffed into a reader that is known to misread.
void remove_replaced_readers(Assimp::Importer& importer) {
    for (const char* extension : {"gltf", "obj", "stl", "ply", "off", "fbx", "pmx", "3mf", "dxf"}) {
        while (Assimp::BaseImporter* reader = importer.GetImporter(extension)) {
            if (importer.UnregisterLoader(reader) != aiReturn_SUCCESS) break;
            delete reader;
        }
    }
}

[[noreturn]] void refuse(const Assimp::Importer& importer, const std::string& name) {
    const std::string cause = importer.GetErrorString();
    if (cause.find(std::bad_alloc().what()) != std::string::npos) throw std::bad_alloc();
    if (cause.starts_with("No suitable reader")) {
        fail(ErrorCode::unsupported,
             "unknown format: neither its content nor its extension is that of a supported model");
    }
    std::string line = to_utf8(cause.substr(0, 300));
    for (char& c : line) c = static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    if (!assimp_knows(name.substr(std::min(name.rfind('.'), name.size())))) {
        fail(ErrorCode::unsupported,
             "unknown format: its extension is not that of a supported model, and the reader that assimp tried says: ",
             line);
    }
    malformed("assimp cannot read it: ", line.empty() ? "no cause is given" : line);
}

// assimp ties bones and animations to nodes by name, and Collada's names may repeat where its ids do not.
bool names_are_ambiguous(const aiScene& scene) {
    bool moves = scene.HasAnimations();
    for (unsigned i = 0; i < scene.mNumMeshes; ++i) moves = moves || scene.mMeshes[i]->HasBones();
    std::set<std::string_view> names;
    for (std::vector<const aiNode*> pending{scene.mRootNode}; moves && !pending.empty();) {
        const aiNode* node = pending.back();
        pending.pop_back();
        const std::string_view name = node->mName.C_Str();
        if (name.starts_with("$ColladaAutoName$") || !names.insert(name).second) return true;
        pending.insert(pending.end(), node->mChildren, node->mChildren + node->mNumChildren);
    }
    return false;
}

const aiScene& read(Assimp::Importer& importer, const std::string& name) {
    // Its own validation refuses ordinary files, such as point clouds.
    const aiScene* scene = importer.ReadFile(name, 0);
    if (const auto& refusal = static_cast<ModelFiles*>(importer.GetIOHandler())->refusal()) throw Refusal{*refusal};
    if (!scene) refuse(importer, name);
    if (!scene->mRootNode) malformed("assimp finds no geometry in it");
    return *scene;
}

std::string format_read_by(const Assimp::Importer& importer) {
    const auto index = static_cast<std::size_t>(importer.GetPropertyInteger("importerIndex", -1));
    const aiImporterDesc* reader = importer.GetImporterInfo(index);
    const std::string extensions = reader ? reader->mFileExtensions : "";
    return extensions.substr(0, extensions.find(' '));
}

// Before `restore_axes`. The formats that are not named here come from assimp in its own convention.
Axes axes_of(const aiScene& scene, const std::string& format) {
    if (format == "x") return direct3d_axes;
    if (format == "3ds" || format == "amf" || format == "blend" || format == "smd") return z_up_axes;
    if (format != "dae") return {};
    // The root turns the file's <up_axis> to y.
    const aiMatrix4x4& root = scene.mRootNode->mTransformation;
    if (std::abs(root.b3) > std::abs(root.b2)) return z_up_axes;
    return {.up = std::abs(root.b1) > std::abs(root.b2) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, .stated = true};
}

// assimp turns these formats into its own convention: right-handed, with y up.
void restore_axes(Assimp::Importer& importer, const std::string& format) {
    if (format == "x") {
        if (!importer.ApplyPostProcessing(aiProcess_MakeLeftHanded | aiProcess_FlipWindingOrder))
            refuse(importer, "." + format);
    } else if (format == "dae" || format == "3ds") {
        importer.GetScene()->mRootNode->mTransformation = aiMatrix4x4();
    }
}

} // namespace

bool assimp_knows(const std::string& extension) {
    return extension.size() > 1 && Assimp::Importer().IsExtensionSupported(extension);
}

std::vector<std::string> assimp_extensions() {
    Assimp::Importer importer;
    remove_replaced_readers(importer);
    std::string patterns; // "*.3ds;*.dae"
    importer.GetExtensionList(patterns);
    std::istringstream list(lower_case(patterns));
    std::vector<std::string> found;
    for (std::string pattern; std::getline(list, pattern, ';');) {
        if (const std::size_t dot = pattern.rfind('.'); dot != std::string::npos) found.push_back(pattern.substr(dot));
    }
    return found;
}

Imported import_scene(const Source& source) {
    std::string name = path_text(source.path.filename());
    std::string_view bytes = source.bytes;
    std::string storage;
    // Few of assimp's readers take UTF-16.
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = value_of(decode_text(bytes, storage));
    Screened screened = screen(bytes, name, source.options.limits);
    if (!screened.mended.empty()) {
        if (bytes.starts_with("PK")) name = "model.dae";
        bytes = screened.mended;
    }

    const auto importer = std::make_shared<Assimp::Importer>();
    remove_replaced_readers(*importer);
    importer->SetIOHandler(new ModelFiles(source.path, name, bytes, source.options));
    importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer->SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene& first = read(*importer, name);
    const std::string format = format_read_by(*importer);
    if (format == "dae" && names_are_ambiguous(first)) {
        importer->SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, false);
        read(*importer, name);
    }
    const Axes axes = axes_of(*importer->GetScene(), format);
    restore_axes(*importer, format);
    return {{importer, importer->GetScene()}, format, std::move(screened.warnings), axes};
}

} // namespace pickray::io::detail
