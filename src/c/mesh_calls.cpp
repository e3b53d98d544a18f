#include "c/arguments.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

/// Calls `release` when the last copy goes, or at once if there is no memory for it.
std::shared_ptr<const void> keeper_of(pickray_release release, void* context) {
    if (!release) return {};
    return {context, release};
}

Cutout cutout_in(Call& call, const pickray_cutout& own) {
    Cutout cutout{.first = own.first, .cutoff = own.cutoff, .factor = own.factor};
    if (own.count != UINT32_MAX) cutout.count = own.count;
    cutout.sampler = {static_cast<Sampling>(own.sampling), static_cast<Wrap>(own.wrap_u), static_cast<Wrap>(own.wrap_v),
                      std::to_array(own.transform)};
    if (call && own.map.handle != 0) {
        Call lookup; // A mesh may have more maps than one call has leases.
        if (const AlphaMap* const map = lookup.read(own.map, "a cut-out's map")) cutout.map = *map;
        call.adopt(lookup);
    }
    if (const auto callback = own.callback) {
        cutout.callback = [callback, context = own.context](const AlphaSample& sample) {
            const pickray_vec3 barycentric = to_c(sample.barycentric);
            const pickray_vec2 texcoord = to_c(sample.texcoord);
            return callback(context, sample.primitive, &barycentric, &texcoord);
        };
    }
    return cutout;
}

MeshDesc mesh_desc_in(Call& call, const pickray_mesh_desc& own) {
    MeshDesc desc;
    desc.keep_alive = keeper_of(own.release, own.release_context);
    desc.topology = static_cast<Topology>(own.topology);
    desc.storage = static_cast<Storage>(own.storage);
    desc.tuning = static_cast<Tuning>(own.tuning);
    desc.positions = strided_in(call, own.positions, "positions");
    desc.indices = strided_in(call, own.indices, "indices");
    desc.faces = strided_in(call, own.faces, "faces");
    desc.texcoords = strided_in(call, own.texcoords, "texcoords");
    desc.vertex_alpha = strided_in(call, own.vertex_alpha, "vertex_alpha");
    desc.skin = {strided_in(call, own.joints, "joints"), strided_in(call, own.weights, "weights"),
                 strided_in(call, own.extra_joints, "extra_joints"),
                 strided_in(call, own.extra_weights, "extra_weights")};
    desc.morph_targets =
        call.array(own.morph_targets, own.morph_target_count, "morph_targets",
                   [&](const pickray_strided& target) { return strided_in(call, target, "a morph target"); });
    desc.cutouts = call.array(own.cutouts, own.cutout_count, "cutouts",
                              [&](const pickray_cutout& cutout) { return cutout_in(call, cutout); });
    if (own.range) desc.range = DrawRange{own.range->index_count, own.range->first_index, own.range->base_vertex};
    return desc;
}

} // namespace

pickray_status pickray_alpha_map_create(const pickray_alpha_map_desc* desc, pickray_alpha_map* map) {
    return run([&](Call& call) {
        const pickray_alpha_map_desc own = call.sized_in(desc, "desc");
        const AlphaMapDesc twin{strided_in(call, own.texels, "texels"),
                                own.width,
                                own.height,
                                own.row_length,
                                static_cast<Storage>(own.storage),
                                keeper_of(own.release, own.release_context)};
        if (call.need(map, "map")) call.give_result(map, AlphaMap::create(twin));
    });
}

pickray_status pickray_mesh_create(const pickray_mesh_desc* desc, pickray_mesh* mesh) {
    return run([&](Call& call) {
        const MeshDesc twin = mesh_desc_in(call, call.sized_in(desc, "desc"));
        if (call.need(mesh, "mesh")) call.give_result(mesh, Mesh::create(twin));
    });
}

pickray_status pickray_mesh_describe(pickray_mesh mesh, pickray_mesh_info* info) {
    return run([&](Call& call) {
        const Mesh* const held = call.read(mesh, "mesh");
        if (!call.out(info, "info")) return;
        store(info, {.topology = to_c(held->topology()),
                     .vertex_count = held->vertex_count(),
                     .primitive_count = held->primitive_count(),
                     .joint_count = held->joint_count(),
                     .morph_target_count = held->morph_target_count(),
                     .memory_usage = held->memory_usage(),
                     .bounds = to_c(held->bounds())});
    });
}

pickray_status pickray_mesh_prepare(pickray_mesh mesh, double budget, double* fraction) {
    return run([&](Call& call) { prepare_for(call, call.read(mesh, "mesh"), budget, fraction); });
}

pickray_status pickray_mesh_strongest_joint(pickray_mesh mesh, const pickray_hit* hit, int64_t* joint) {
    return run([&](Call& call) {
        const Mesh* const held = call.read(mesh, "mesh");
        const Hit place = hit_in(call, call.sized_in(hit, "hit"));
        if (!call.need(joint, "joint")) return;
        const std::optional<std::uint32_t> found = held->strongest_joint(place);
        *joint = found ? std::int64_t{*found} : -1;
    });
}

pickray_status pickray_interpolate(const pickray_hit* hit, const pickray_strided* attribute, size_t components,
                                   double* values) {
    return run([&](Call& call) {
        const Hit place = hit_in(call, call.sized_in(hit, "hit"));
        const Strided buffer = strided_in(call, attribute, "attribute");
        if (!call.need(values, "values")) return;
        const Result<std::array<double, 4>> mixed = interpolate(place, buffer, components);
        if (call.check(mixed)) std::copy_n(mixed->begin(), std::min(components, mixed->size()), values);
    });
}
