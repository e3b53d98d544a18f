#include "assimp/importer.hpp"
#include "assimp/materials.hpp"
#include "assimp/parts.hpp"
#include "common/budget.hpp"
#include "common/encoding.hpp"
#include "common/influences.hpp"
#include "common/progress.hpp"
#include "common/reader.hpp"
#include "common/refusal.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

namespace pickray::io::detail {
namespace {

// For a file that does not say.
constexpr double default_ticks_per_second = 25;

Mat4 matrix_of(const aiMatrix4x4& source) {
    Mat4 matrix;
    for (unsigned row = 0; row < 4; ++row) {
        for (unsigned column = 0; column < 4; ++column) matrix(row, column) = source[row][column];
    }
    return matrix;
}

// Empty for those that assimp makes up, such as "<3DSRoot>" and "$dummy_root".
std::string own_name(const aiString& source) {
    const std::string name = source.C_Str();
    const bool made_up = (name.starts_with('<') && name.ends_with('>')) || name.starts_with("$ColladaAutoName$") ||
                         name.starts_with("$dummy_");
    return made_up ? "" : name;
}

void append(std::vector<double>& values, const aiVector3D& v) { values.insert(values.end(), {v.x, v.y, v.z}); }
void append(std::vector<double>& values, const aiQuaternion& q) { values.insert(values.end(), {q.x, q.y, q.z, q.w}); }

template <class Key>
void add_channel(Clip& clip, std::uint32_t node, Channel::Path path, std::span<Key> keys, double ticks_per_second) {
    if (keys.empty()) return;
    Channel channel{node, path};
    std::vector<Key> ordered(keys.begin(), keys.end());
    std::stable_sort(ordered.begin(), ordered.end(), [](const Key& a, const Key& b) { return a.mTime < b.mTime; });
    for (const Key& key : ordered) {
        channel.times.push_back(key.mTime / ticks_per_second);
        append(channel.values, key.mValue);
    }
    clip.channels.push_back(std::move(channel));
}

class Converter {
public:
    Converter(const Imported& imported, const Source& source)
        : scene_(*imported.scene), options_(source.options), materials_(imported, source, document_.warnings),
          copies_(source.options.limits, source.bytes.size()) {
        document_.warnings = imported.warnings;
        document_.axes = imported.axes;
    }

    Document convert() {
        const std::vector<const aiNode*> sources = add_nodes();
        // Nearly all of the time has gone in assimp, which tells nothing on the way.
        ProgressMeter meter(options_, sources.size(), 0.8, 1);
        for (std::uint32_t index = 0; index < sources.size(); ++index) {
            if (!meter.reach(index)) throw Refusal{cancelled()};
            if (sources[index]->mNumMeshes > 0) add_meshes(index, *sources[index]);
        }
        if (document_.parts.empty()) malformed("assimp finds no geometry in it");
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) add_clip(*animation);
        return std::move(document_);
    }

private:
    // Depth first, which is the order of the file.
    std::vector<const aiNode*> add_nodes() {
        std::vector<const aiNode*> sources;
        std::vector<std::pair<const aiNode*, std::optional<std::uint32_t>>> pending{{scene_.mRootNode, std::nullopt}};
        while (!pending.empty()) {
            const auto [source, parent] = pending.back();
            pending.pop_back();
            if (!source) continue;
            const std::uint32_t index = add_node(parent, matrix_of(source->mTransformation));
            document_.nodes[index].name = own_name(source->mName);
            nodes_by_name_.try_emplace(source->mName.C_Str(), index);
            sources.push_back(source);
            for (unsigned i = source->mNumChildren; i > 0; --i) pending.emplace_back(source->mChildren[i - 1], index);
        }
        return sources;
    }

    std::uint32_t add_node(std::optional<std::uint32_t> parent, const Mat4& matrix) {
        document_.nodes.push_back({.parent = parent, .trs = to_trs(matrix), .matrix = matrix});
        return static_cast<std::uint32_t>(document_.nodes.size() - 1);
    }

    void add_meshes(std::uint32_t index, const aiNode& source) {
        const std::vector<unsigned> meshes(source.mMeshes, source.mMeshes + source.mNumMeshes);
        if (const auto known = still_parts_.find(meshes); known != still_parts_.end()) {
            document_.nodes[index].parts = known->second;
            return;
        }
        Skin skin;
        std::vector<std::uint32_t> parts;
        std::uint32_t first_face = 0;
        for (const unsigned number : meshes) {
            if (number >= scene_.mNumMeshes) malformed("mesh ", number, " of node ", index, " is out of range");
            const aiMesh* mesh = scene_.mMeshes[number];
            if (!mesh || !mesh->HasPositions()) continue;
            if (!converted_.insert(number).second) {
                constexpr std::uint64_t bytes_per_vertex = 80;
                copies_.expand_for(bytes_per_vertex * mesh->mNumVertices, "the copies of its meshes");
            }
            for (Part& part :
                 within(sentence("mesh ", number), [&] { return convert(*mesh, index, skin, first_face); })) {
                parts.push_back(static_cast<std::uint32_t>(document_.parts.size()));
                document_.parts.push_back(std::move(part));
            }
            first_face += mesh->mNumFaces;
        }
        document_.nodes[index].parts = parts;
        if (skin.joints.empty()) {
            still_parts_.emplace(meshes, parts);
        } else {
            document_.nodes[index].skin = static_cast<std::uint32_t>(document_.skins.size());
            document_.skins.push_back(std::move(skin));
        }
    }

    std::vector<Part> convert(const aiMesh& mesh, std::uint32_t node, Skin& skin, std::uint32_t first_face) {
        const ImportedMaterials::Surface surface = materials_.read(mesh.mMaterialIndex);
        Part vertices = vertices_of(mesh, surface.texcoord_set);
        vertices.material = surface.material;
        if (mesh.HasBones()) bind(mesh, node, skin, vertices);
        if (mesh.mNumAnimMeshes > 0) document_.warnings.emplace_back("morph targets are left out");
        return parts_of(mesh, vertices, first_face);
    }

    static double joint_number(Skin& skin, std::uint32_t node, const Mat4& inverse_bind) {
        std::size_t i = 0;
        while (i < skin.joints.size() && (skin.joints[i] != node || skin.inverse_binds[i] != inverse_bind)) ++i;
        if (i == skin.joints.size()) {
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(inverse_bind);
        }
        return static_cast<double>(i);
    }

    // A bone without a node stays as it was bound.
    double joint_number(Skin& skin, const aiBone& bone, std::uint32_t owner) {
        const Mat4 inverse_bind = matrix_of(bone.mOffsetMatrix);
        const auto named = nodes_by_name_.find(bone.mName.C_Str());
        if (named != nodes_by_name_.end()) return joint_number(skin, named->second, inverse_bind);
        const auto [entry, is_new] = resting_bones_.try_emplace({owner, bone.mName.C_Str(), inverse_bind.elements});
        if (is_new) {
            entry->second = add_node(owner, inverse(inverse_bind).value_or(Mat4{}));
            document_.nodes.back().name = bone.mName.C_Str();
        }
        return joint_number(skin, entry->second, inverse_bind);
    }

    void bind(const aiMesh& mesh, std::uint32_t node, Skin& skin, Part& part) {
        std::vector<std::vector<Influence>> influences(mesh.mNumVertices);
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            if (!bone || !bone->mWeights || bone->mNumWeights == 0) continue;
            const double joint = joint_number(skin, *bone, node);
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mVertexId >= mesh.mNumVertices) {
                    malformed("vertex ", weight.mVertexId, " of bone ", in_quotes(bone->mName.C_Str()),
                              " is out of range");
                }
                if (weight.mWeight > 0) influences[weight.mVertexId].push_back({joint, weight.mWeight});
            }
        }
        bool all_fit = true;
        std::optional<double> own_joint;
        for (std::size_t vertex = 0; vertex < influences.size(); ++vertex) {
            // A vertex that no bone holds goes with its node.
            if (influences[vertex].empty()) {
                if (!own_joint) own_joint = joint_number(skin, node, Mat4{});
                influences[vertex].push_back({*own_joint, 1});
            }
            all_fit &= bind_vertex(part, vertex, influences[vertex]);
        }
        if (!all_fit) document_.warnings.emplace_back(dropped_influences_warning);
    }

    void add_clip(const aiAnimation& source) {
        Clip clip{source.mName.C_Str()};
        const double rate = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : default_ticks_per_second;
        for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
            const auto named = nodes_by_name_.find(track->mNodeName.C_Str());
            if (named == nodes_by_name_.end()) continue;
            const std::uint32_t node = named->second;
            add_channel(clip, node, Channel::Path::translation,
                        std::span(track->mPositionKeys, track->mNumPositionKeys), rate);
            add_channel(clip, node, Channel::Path::rotation, std::span(track->mRotationKeys, track->mNumRotationKeys),
                        rate);
            add_channel(clip, node, Channel::Path::scale, std::span(track->mScalingKeys, track->mNumScalingKeys), rate);
        }
        document_.clips.push_back(std::move(clip));
    }

    const aiScene& scene_;
    const LoadOptions& options_;
    Document document_;
    ImportedMaterials materials_;
    Budget copies_; ///< For meshes that nodes cannot share, such as skinned ones.
    std::set<unsigned> converted_;
    std::map<std::string, std::uint32_t> nodes_by_name_;
    std::map<std::tuple<std::uint32_t, std::string, std::array<double, 16>>, std::uint32_t> resting_bones_;
    std::map<std::vector<unsigned>, std::vector<std::uint32_t>> still_parts_; ///< By a node's list of meshes.
};

} // namespace

Result<Document> read_with_assimp(const Source& source) {
    return catching([&] {
        const Imported imported = import_scene(source);
        return Converter(imported, source).convert();
    });
}

} // namespace pickray::io::detail
