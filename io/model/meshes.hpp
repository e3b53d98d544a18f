#pragma once

#include <pickray/io/load.hpp>
#include <pickray/io/part.hpp>
#include <pickray/mesh.hpp>

#include <map>
#include <memory>
#include <optional>

namespace pickray::io::detail {

/// A part, and the mesh that borrows it.
struct PartMesh {
    std::shared_ptr<const Part> part;
    Mesh mesh;
    bool partly_unbound = false; ///< It has skin weights, but not on every vertex.
};

/// Makes the meshes of one model. Parts with the same texture share its alpha map.
class MeshMaker {
public:
    /// `options` must outlive it.
    explicit MeshMaker(const LoadOptions& options) : options_(options) {}

    /// Throws a Refusal if the core refuses the part.
    PartMesh make(Part source, bool alpha_is_animated);

private:
    std::optional<AlphaMap> alpha_map(const std::shared_ptr<const Image>& image);
    void add_cutout(const Part& part, bool alpha_is_animated, MeshDesc& desc);

    const LoadOptions& options_;
    std::map<const Image*, std::optional<AlphaMap>> maps_;
};

} // namespace pickray::io::detail
