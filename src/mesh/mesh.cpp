#include "math/errors.hpp"
#include "mesh/access.hpp"
#include "mesh/instruction_sets.hpp"
#include "mesh/mesh_data.hpp"

#include <pickray/version.hpp>

#include <map>

namespace pickray::detail {
namespace {

Result<Mesh> create_with(const MeshDesc& desc, const Kernels& kernels) {
    if (!desc.cutouts.empty() && desc.topology != Topology::triangles) {
        return refuse(ErrorCode::invalid_argument, "cutouts is for triangles, and this mesh has lines or points");
    }
    Result<Buffers> buffers = Buffers::create(desc);
    if (!buffers) return buffers.error();
    Result<Cutouts> cutouts = Cutouts::create(desc.cutouts, buffers->geometry.primitive_count,
                                              static_cast<bool>(buffers->texcoords), buffers->vertex_alpha);
    if (!cutouts) return cutouts.error();
    return Access::wrap<Mesh>(
        std::make_shared<const MeshData>(std::move(*buffers), std::move(*cutouts), desc.tuning, kernels));
}

} // namespace

std::vector<std::string_view> instruction_sets() {
    std::vector<std::string_view> names;
    for (const Kernels* kernels : runnable_kernels()) names.emplace_back(kernels->name);
    return names;
}

Result<Mesh> create_mesh(const MeshDesc& desc, std::string_view instruction_set) {
    for (const Kernels* kernels : runnable_kernels()) {
        if (kernels->name == instruction_set) return create_with(desc, *kernels);
    }
    return refuse(ErrorCode::unsupported, "this processor does not run ", instruction_set);
}

} // namespace pickray::detail

namespace pickray {

const char* instruction_set() { return detail::quickest_kernels().name; }

Mesh::Mesh(std::shared_ptr<const detail::MeshData> data) : data_(std::move(data)) {}

Result<Mesh> Mesh::create(const MeshDesc& desc) { return detail::create_with(desc, detail::quickest_kernels()); }

Progress Mesh::prepare(const PrepareOptions& options) const {
    const detail::MeshData* const mesh = data_.get();
    return detail::prepare({&mesh, 1}, options);
}

Topology Mesh::topology() const { return data_->buffers().topology; }
std::size_t Mesh::vertex_count() const { return data_->buffers().geometry.vertex_count; }
std::size_t Mesh::primitive_count() const { return data_->buffers().geometry.primitive_count; }
std::size_t Mesh::joint_count() const { return data_->buffers().joint_count; }
std::size_t Mesh::morph_target_count() const { return data_->buffers().morph_targets.size(); }
Box Mesh::bounds() const { return data_->rest().bounds(); }
std::size_t Mesh::memory_usage() const { return data_->memory_usage(); }

std::optional<std::uint32_t> Mesh::strongest_joint(const Hit& hit) const {
    if (hit.vertex_count > hit.vertices.size()) return std::nullopt;
    std::map<std::uint32_t, double> weights;
    for (std::size_t corner = 0; corner < hit.vertex_count; ++corner) {
        if (hit.vertices[corner] >= vertex_count()) return std::nullopt;
        const detail::VertexSkin skin = data_->buffers().skin_of(hit.vertices[corner]);
        for (std::size_t i = 0; i < skin.count; ++i) {
            weights[skin.joints[i]] += skin.weights[i] / skin.sum * hit.barycentric[corner];
        }
    }
    const auto strongest = std::max_element(weights.begin(), weights.end(),
                                            [](const auto& a, const auto& b) { return a.second < b.second; });
    if (strongest == weights.end() || !(strongest->second > 0)) return std::nullopt;
    return strongest->first;
}

} // namespace pickray
