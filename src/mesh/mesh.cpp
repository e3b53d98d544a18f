#include "base/access.hpp"
#include "math/errors.hpp"
#include "mesh/draw.hpp"
#include "mesh/mesh_data.hpp"
#include "simd/masked_traps.hpp"

#include <pickray/version.hpp>

#include <map>

namespace pickray::detail {
namespace {

/// A handle's data. Where assertions are off, a handle that was moved from is an empty mesh.
const std::shared_ptr<const MeshData>& checked(const std::shared_ptr<const MeshData>& data) {
    PICKRAY_ASSERT(data && "the Mesh was moved from");
    if (data) return data;
    static const Mesh empty = *Mesh::create({.positions = {.stride = sizeof(Float3)}});
    return Access::data(empty);
}

Result<> check_enums(const MeshDesc& desc) {
    Result<> known = check_enumerator(desc.topology, Topology::line_strip, "topology", "Topology");
    if (known) known = check_storage(desc.storage);
    if (known) known = check_enumerator(desc.tuning, Tuning::fast_queries, "tuning", "Tuning");
    for (std::size_t i = 0; known && i < desc.cutouts.size(); ++i) {
        const Sampler& sampler = desc.cutouts[i].sampler;
        const std::string prefix = text("cutouts[", i, "].sampler.");
        known = check_enumerator(sampler.wrap_u, Wrap::mirror, prefix + "wrap_u", "Wrap");
        if (known) known = check_enumerator(sampler.wrap_v, Wrap::mirror, prefix + "wrap_v", "Wrap");
        if (known) known = check_enumerator(sampler.sampling, Sampling::nearest, prefix + "sampling", "Sampling");
    }
    return known;
}

} // namespace

Result<Mesh> create_mesh(const MeshDesc& desc, const InstructionSet& instruction_set) {
    const MaskedTraps traps;
    if (const Result<> known = check_enums(desc); !known) return known.error();
    if (!desc.cutouts.empty() && as_list(desc.topology) != Topology::triangles) {
        return refuse(ErrorCode::invalid_argument, "cutouts is for triangles, and this mesh has lines or points");
    }
    Result<Buffers> buffers = Buffers::create(desc);
    if (!buffers) return buffers.error();
    Result<Cutouts> cutouts = Cutouts::create(desc.cutouts, buffers->geometry.primitive_count,
                                              static_cast<bool>(buffers->texcoords), buffers->vertex_alpha);
    if (!cutouts) return cutouts.error();
    return Access::wrap<Mesh>(
        std::make_shared<const MeshData>(std::move(*buffers), std::move(*cutouts), desc.tuning, instruction_set));
}

} // namespace pickray::detail

namespace pickray {

const char* instruction_set() { return detail::best_instruction_set().name; }

Mesh::Mesh(std::shared_ptr<const detail::MeshData> data) : data_(std::move(data)) {}

Result<Mesh> Mesh::create(const MeshDesc& desc) { return detail::create_mesh(desc, detail::best_instruction_set()); }

Progress Mesh::prepare(const PrepareOptions& options) const {
    return detail::prepare({&detail::checked(data_), 1}, options);
}

Topology Mesh::topology() const { return detail::checked(data_)->buffers().given_topology; }
std::size_t Mesh::vertex_count() const { return detail::checked(data_)->buffers().numbers.buffer_count; }
std::size_t Mesh::primitive_count() const { return detail::checked(data_)->buffers().geometry.primitive_count; }
std::size_t Mesh::joint_count() const { return detail::checked(data_)->buffers().joint_count; }
std::size_t Mesh::morph_target_count() const { return detail::checked(data_)->buffers().morphs.count(); }
Box Mesh::bounds() const { return detail::checked(data_)->rest().bounds(); }
std::size_t Mesh::memory_usage() const { return detail::checked(data_)->memory_usage(); }

std::optional<std::uint32_t> Mesh::strongest_joint(const Hit& hit) const {
    if (hit.vertex_count > hit.vertices.size()) return std::nullopt;
    const detail::Buffers& buffers = detail::checked(data_)->buffers();
    std::map<std::uint32_t, double> weights;
    for (std::size_t corner = 0; corner < hit.vertex_count; ++corner) {
        const std::optional<std::uint32_t> vertex = buffers.numbers.in_mesh(hit.vertices[corner]);
        if (!vertex) return std::nullopt;
        double sum = 0;
        buffers.for_each_influence(*vertex, [&](std::size_t, double weight) { sum += weight; });
        buffers.for_each_influence(*vertex, [&](std::size_t joint, double weight) {
            weights[static_cast<std::uint32_t>(joint)] += weight / sum * hit.barycentric[corner];
        });
    }
    const auto strongest = std::max_element(weights.begin(), weights.end(),
                                            [](const auto& a, const auto& b) { return a.second < b.second; });
    if (strongest == weights.end() || !(strongest->second > 0)) return std::nullopt;
    return strongest->first;
}

Result<std::array<double, 4>> interpolate(const Hit& hit, const Strided& attribute, std::size_t components) {
    using namespace detail;
    if (components < 1 || components > 4) {
        return refuse(ErrorCode::invalid_argument, "components is ", components, ", not 1 to 4");
    }
    if (hit.vertex_count == 0)
        return refuse(ErrorCode::invalid_argument, "the hit is on a shape, which has no vertices");
    const Result<Attribute> values = interpret(attribute, "attribute", NumberKind::real, components);
    if (!values) return values.error();

    Corners vertices{};
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i] = hit.vertices[i < hit.vertex_count ? i : 0];
        if (vertices[i] >= values->count) {
            return refuse(ErrorCode::out_of_range, "attribute has ", values->count,
                          " elements, but the hit is on vertex ", vertices[i]);
        }
    }
    std::array<double, 4> result{};
    for (std::size_t i = 0; i < components; ++i) result[i] = values->mix(vertices, hit.barycentric, i);
    return result;
}

} // namespace pickray
