#pragma once

#include "check.hpp"

#include <pickray/io.hpp>

#include <filesystem>

// The objects of model.gltf, which are squares like `square()` but for the wire:
//   0     "front", at the origin. The animation "slide" takes it to x = 4 between 1 and 3 seconds.
//   1, 2  "back", at z = -2, with a second instance at y = 3.
//   3     "leaf", at x = -3, with its left half cut out.
//   4, 5  "wire": a line along y = -2, and a point at y = -3.
//   6     "flag", which eight joints hold at (3, 3, 0) and half of a morph target lifts to z = 1.

namespace release_1_0 {

inline pr::io::Model loading(const std::filesystem::path& file) {
    using Code = pr::ErrorCode;
    CHECK(refused(pr::io::load(file / "missing"), Code::unreadable_file));
    CHECK(refused(pr::io::load(file, {.on_progress = [](double) { return false; }}), Code::cancelled));
    for (const pr::io::Limits& limits : {pr::io::Limits{.node_depth = 1}, pr::io::Limits{.instances = 6},
                                         pr::io::Limits{.image_pixels = 1}, pr::io::Limits{.decompressed_bytes = 1}}) {
        CHECK(refused(pr::io::load(file, {.limits = limits}), Code::limit_exceeded));
    }
    const pr::io::Model demo = pr::io::demo_model();
    CHECK(!demo.objects().empty());
    return *pr::io::load(file, pr::io::LoadOptions{.tuning = pr::Tuning::fast_queries, .all_textures = true});
}

inline void parts(const pr::io::Model& model) {
    CHECK(model.objects().size() == 7 && model.warnings().empty());
    const pr::io::Object& copy = model.objects()[2];
    CHECK(copy.name == "back" && copy.node == 1 && copy.instance == 1 && copy.mesh.primitive_count() == 2);
    CHECK(model.objects()[5].part == 1 && model.objects()[5].geometry->topology == pr::Topology::points);

    const pr::io::Part& leaf = *model.objects()[3].geometry;
    CHECK(leaf.positions.at(1)[0] == 1 && leaf.indices.at(5) == 3 && leaf.normals.at(0)[2] == 1);
    CHECK(leaf.texcoords.at(2)[1] == 1 && leaf.colors.at(0)[3] == 1 && leaf.face(1) == 1);
    CHECK(pr::io::Part{.first_face = 4}.face(1) == 5 && pr::io::Part{.faces = {2, 2}}.face(1) == 2);

    const pr::io::Material& material = leaf.material;
    CHECK(material.name == "green" && material.color[1] == 0.5F && material.double_sided);
    CHECK(material.alpha_mode == pr::io::AlphaMode::mask && material.alpha_cutoff == 0.25);
    CHECK(material.sampler.sampling == pr::Sampling::nearest && material.texture);
    const pr::io::Image& image = *material.texture;
    CHECK(image.width == 2 && image.height == 1 && image.rgba.at(3) == 0 && image.rgba.at(7) == 255);
    CHECK(distinct({pr::io::AlphaMode::opaque, pr::io::AlphaMode::mask, pr::io::AlphaMode::blend}));

    const pr::io::Part& flag = *model.objects()[6].geometry;
    CHECK(flag.joints.size() == 4 && flag.extra_joints.size() == 4 && flag.morph_targets.at(0).at(0)[2] == 2);
    CHECK(flag.weights.at(0)[0] == 0.125F && flag.extra_weights.at(0)[0] == 0.125F);
}

inline void placing(const pr::io::Model& model) {
    CHECK(model.animations().size() == 1);
    const pr::io::Animation& slide = model.animations()[0];
    CHECK(slide.name == "slide" && slide.start == 1 && slide.end == 3);

    pr::Scene scene;
    const pr::io::Moment halfway{.animation = 0, .time = 2};
    const pr::io::AddOptions options{.cull = pr::Cull::none, .first_user_data = 10, .layers = 4, .moment = halfway};
    const std::vector<pr::ObjectId> ids = *model.add_to(scene, options);
    CHECK(scene.describe(ids.at(0))->cull == pr::Cull::none && scene.describe(ids.at(0))->layers == 4);
    CHECK(scene.raycast(down_at(2.5, 0)).value().user_data == 10);
    CHECK(about(scene.raycast(down_at(3.5, 3)).value().position.z, 1));
    CHECK(!scene.raycast_any(down_at(-3.5, 0)) && scene.raycast_any(down_at(-2.5, 0)));

    CHECK(about(model.placements(halfway)->at(0).transform(0, 3), 2));
    const std::vector<pr::Placement> rest = *model.placements();
    CHECK(rest.at(6).palette.size() == 8 && rest.at(6).morph_weights == std::vector<float>{0.5F});
    CHECK(scene.set_placements(ids, rest) && !scene.raycast_any(down_at(2.5, 0)));
    CHECK(model.add_to(scene) && scene.size() == 14);
}

} // namespace release_1_0
