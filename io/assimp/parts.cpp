#include "assimp/parts.hpp"

#include "common/image.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/refusal.hpp"
#include "common/triangulate.hpp"

#include <assimp/mesh.h>

#include <algorithm>
#include <array>
#include <span>

namespace pickray::io::detail {
namespace {

struct Primitives {
    Topology topology;
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> faces;
};

void trace(const aiMesh& mesh, unsigned face, std::vector<Vec3>& outline) {
    outline.clear();
    for (const unsigned index : std::span(mesh.mFaces[face].mIndices, mesh.mFaces[face].mNumIndices)) {
        if (index >= mesh.mNumVertices) {
            malformed("index ", index, " of face ", face, " is out of range: there are ", mesh.mNumVertices,
                      " vertices");
        }
        outline.push_back(Vec3::from(mesh.mVertices[index]));
        if (!is_usable(outline.back())) malformed("vertex ", index, " of face ", face, " has ", unusable_coordinate);
    }
}

} // namespace

Part vertices_of(const aiMesh& mesh, unsigned texcoord_set) {
    Part part;
    const aiVector3D* texcoords = mesh.mTextureCoords[mesh.HasTextureCoords(texcoord_set) ? texcoord_set : 0];
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        part.positions.push_back(narrow(Vec3::from(mesh.mVertices[i])));
        if (mesh.mNormals) part.normals.push_back(narrow(Vec3::from(mesh.mNormals[i])));
        if (texcoords) part.texcoords.push_back({texcoords[i].x, texcoords[i].y});
        if (!mesh.mColors[0]) continue;
        // Exporters keep all sorts of data in a vertex's alpha, and no format here says that it is opacity.
        const aiColor4D& color = mesh.mColors[0][i];
        const double scale = std::max({color.r, color.g, color.b}) > 1 ? 1.0 / 255 : 1.0;
        part.colors.push_back(
            {srgb_to_linear(scale * color.r), srgb_to_linear(scale * color.g), srgb_to_linear(scale * color.b), 1});
    }
    return part;
}

std::vector<Part> parts_of(const aiMesh& mesh, const Part& vertices, std::uint32_t first_face) {
    std::array<Primitives, 3> kinds{{{Topology::triangles}, {Topology::lines}, {Topology::points}}};
    std::vector<Vec3> outline;
    std::vector<std::uint32_t> triangles;
    for (unsigned face = 0; mesh.mFaces && face < mesh.mNumFaces; ++face) {
        const unsigned* corners = mesh.mFaces[face].mIndices;
        if (!corners || mesh.mFaces[face].mNumIndices == 0) continue;
        trace(mesh, face, outline);
        Primitives& kind = kinds[3 - std::min<std::size_t>(outline.size(), 3)];
        if (outline.size() <= 3) {
            kind.indices.insert(kind.indices.end(), corners, corners + outline.size());
            kind.faces.push_back(first_face + face);
            continue;
        }
        triangulate(outline, triangles);
        for (const std::uint32_t corner : triangles) kind.indices.push_back(corners[corner]);
        kind.faces.resize(kind.indices.size() / 3, first_face + face);
    }

    std::vector<Part> parts;
    for (Primitives& kind : kinds) {
        const bool cloud = mesh.mNumFaces == 0 && kind.topology == Topology::points;
        if (kind.indices.empty() && !cloud) continue;
        Part& part = parts.emplace_back(vertices);
        part.topology = kind.topology;
        part.indices = std::move(kind.indices);
        part.faces = std::move(kind.faces);
        part.first_face = first_face;
    }
    return parts;
}

} // namespace pickray::io::detail
