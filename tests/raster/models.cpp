#include "raster/models.hpp"

#include <map>

namespace raster {

namespace {

std::vector<oracle::Binding> bindings_of(const std::vector<std::array<std::uint16_t, 4>>& joints,
                                         const std::vector<std::array<float, 4>>& weights) {
    std::vector<oracle::Binding> bindings(joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i) bindings[i] = {joints[i], weights[i]};
    return bindings;
}

oracle::Mask mask_of(const pr::io::Part& part, std::uint32_t triangles) {
    const pr::io::Material& material = part.material;
    const double cutoff = material.alpha_mode == pr::io::AlphaMode::mask ? material.alpha_cutoff : 1.0 / 255;
    oracle::Mask mask{0, triangles, cutoff, material.color[3], {}, material.sampler};
    if (material.texture && !part.texcoords.empty()) {
        const pr::io::Image& image = *material.texture;
        mask.texture = {image.width, image.height, {}};
        for (std::size_t i = 3; i < image.rgba.size(); i += 4) mask.texture.alpha.push_back(image.rgba[i]);
    }
    return mask;
}

oracle::Geometry geometry_of(const pr::io::Part& part) {
    oracle::Geometry geometry{.topology = part.topology,
                              .positions = part.positions,
                              .indices = part.indices,
                              .bindings = bindings_of(part.joints, part.weights),
                              .extra_bindings = bindings_of(part.extra_joints, part.extra_weights),
                              .morph_targets = part.morph_targets,
                              .texcoords = part.texcoords};
    for (const auto& color : part.colors) geometry.vertex_alpha.push_back(color[3]);
    if (part.material.alpha_mode != pr::io::AlphaMode::opaque) {
        geometry.masks.push_back(mask_of(part, geometry.primitive_count()));
    }
    return geometry;
}

} // namespace

Staged stage(const pr::io::Model& model, const pr::io::AddOptions& options) {
    Staged staged;
    const std::vector<pr::ObjectId> ids = *model.add_to(staged.scene, options);
    const std::vector<pr::Placement> placements = *model.placements(options.moment);
    std::map<const pr::io::Part*, oracle::SharedGeometry> geometries;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const pr::io::Part& part = *model.objects()[i].geometry;
        oracle::SharedGeometry& geometry = geometries[&part];
        if (!geometry) geometry = oracle::share(geometry_of(part));

        const pr::Cull cull = options.cull.value_or(part.material.double_sided ? pr::Cull::none : pr::Cull::back);
        const pr::ObjectDesc desc{placements[i].transform, options.first_user_data + i, options.layers, cull};
        staged.objects.push_back({ids[i], geometry, desc, {placements[i].palette, placements[i].morph_weights}});
        oracle::place(staged.objects.back());
    }
    return staged;
}

} // namespace raster
