#pragma once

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
    explicit MeshMaker(Tuning tuning) : tuning_(tuning) {}

    /// Throws a Refusal if the core refuses the part.
    PartMesh make(Part source);

private:
    std::optional<AlphaMap> alpha_map(const std::shared_ptr<const Image>& image);
    void add_cutout(const Part& part, MeshDesc& desc);

    Tuning tuning_;
    std::map<const Image*, std::optional<AlphaMap>> maps_;
};

} // namespace pickray::io::detail
