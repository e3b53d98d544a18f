#pragma once

#include "check.hpp"

#include <chrono>
#include <memory>

namespace release_1_0 {

struct Vertex {
    float position[3];
    std::uint8_t joints[4];
    float weights[4];
};

inline void buffers() {
    using Scalar = pr::Scalar;
    CHECK(distinct({Scalar::unknown, Scalar::float32, Scalar::float64, Scalar::uint8, Scalar::uint16, Scalar::uint32,
                    Scalar::int8, Scalar::int16, Scalar::int32, Scalar::other}));
    const std::vector<Vertex> vertices(3);
    const pr::Strided member = pr::strided(vertices, &Vertex::weights);
    CHECK(member.data == vertices[0].weights && member.count == 3 && member.stride == sizeof(Vertex));
    CHECK(member.scalar == Scalar::float32 && member.element_size == 16);

    const pr::Mesh soup = *pr::Mesh::create({.positions = pr::strided(&corners[0][0], 3, 12)});
    CHECK(soup.vertex_count() == 3 && soup.primitive_count() == 1);
    CHECK(refused(pr::Mesh::create({.positions = pr::strided(corners, 3, 12), .indices = pr::strided(corner_indices)}),
                  pr::ErrorCode::out_of_range));
}

inline void meshes() {
    for (const pr::Tuning tuning : {pr::Tuning::balanced, pr::Tuning::fast_queries}) {
        pr::MeshDesc desc = square();
        desc.storage = pr::Storage::borrow;
        desc.keep_alive = std::make_shared<int>();
        desc.tuning = tuning;
        const pr::Mesh mesh = *pr::Mesh::create(desc);
        CHECK(desc.keep_alive.use_count() > 1 && mesh.memory_usage() > 0);
        CHECK(mesh.topology() == pr::Topology::triangles && mesh.vertex_count() == 4 && mesh.primitive_count() == 2);
        CHECK(about(mesh.bounds().lower, {-1, -1, 0}) && about(mesh.bounds().upper, {1, 1, 0}));

        const pr::PrepareOptions options{.budget = std::chrono::hours(1),
                                         .on_progress = [](double fraction) { return fraction >= 0; }};
        const pr::Progress progress = mesh.prepare(options);
        CHECK(progress.done && progress.fraction == 1 && mesh.prepare().done);
    }
}

inline void poses() {
    // Every corner follows joints 0 and 1 equally.
    const std::vector<Vertex> first(4, Vertex{{}, {0}, {0.5F}});
    const std::vector<Vertex> second(4, Vertex{{0, 0, 1}, {1}, {0.5F}});
    pr::MeshDesc desc = square();
    desc.skin = pr::SkinDesc{.joints = pr::strided(first, &Vertex::joints),
                             .weights = pr::strided(first, &Vertex::weights),
                             .extra_joints = pr::strided(second, &Vertex::joints),
                             .extra_weights = pr::strided(second, &Vertex::weights)};
    desc.morph_targets = {pr::strided(second, &Vertex::position)};
    const pr::Mesh mesh = *pr::Mesh::create(desc);
    CHECK(mesh.joint_count() == 2 && mesh.morph_target_count() == 1);

    pr::Scene scene;
    const pr::ObjectId id = *scene.add(mesh);
    const auto height = [&] { return scene.raycast(down_at(0.5, 0)).value().position.z; };
    CHECK(scene.set_pose(id, std::vector<pr::Mat4>{{}, pr::translation({0, 0, 2})}) && about(height(), 1));
    CHECK(scene.set_morph_weights(id, std::vector<float>{2}) && about(height(), 3));
    CHECK(scene.set_morph_weights(id, std::vector<double>{-3}) && about(height(), -2));
    const float own[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                              {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1}};
    const pr::ObjectId twice[2] = {id, id};
    CHECK(scene.set_pose(id, own) && scene.set_transforms(twice, own) && about(height(), 3));
    const pr::Placement placement{.transform = {}, .palette = {{}, {}}, .morph_weights = {1}};
    CHECK(scene.set_placements({&id, 1}, {&placement, 1}) && about(height(), 1));
    const float raised[4][3] = {{-1, -1, 4}, {1, -1, 4}, {1, 1, 4}, {-1, 1, 4}};
    CHECK(scene.set_positions(id, pr::strided(raised)) && about(height(), 4));
    CHECK(scene.reset_pose(id) && about(height(), 0));
}

/// Whether the square is there at (u, 0.1), in its triangle 0.
inline bool solid_at(double u, const pr::Cutout& cutout, const pr::Strided& vertex_alpha = {}) {
    pr::MeshDesc desc = square();
    desc.vertex_alpha = vertex_alpha;
    desc.cutouts = {cutout};
    pr::Scene scene;
    CHECK(scene.add(*pr::Mesh::create(desc)));
    return scene.raycast_any(down_at(2 * u - 1, -0.8));
}

inline void cutouts() {
    CHECK(!solid_at(0.5, {.factor = 0.4}) && solid_at(0.5, {.cutoff = pr::blend_cutoff, .factor = 0.01}));
    CHECK(solid_at(0.5, {.first = 1, .count = 1, .factor = 0}));
    const float fading[4] = {0, 1, 1, 0};
    CHECK(!solid_at(0.4, {}, pr::strided(fading)) && solid_at(0.6, {}, pr::strided(fading)));

    pr::AlphaSample asked;
    const auto clear = [&](const pr::AlphaSample& sample) {
        asked = sample;
        return 0.0;
    };
    CHECK(!solid_at(0.5, {.callback = clear}));
    CHECK(asked.primitive == 0 && about(asked.barycentric, {0.5, 0.4, 0.1}) && about(asked.texcoord, {0.5, 0.1}));

    const std::uint8_t texels[] = {0, 255, 9, 0, 255, 9}; // Clear on the left, in padded rows.
    const pr::AlphaMapDesc desc{.texels = pr::strided(texels),
                                .width = 2,
                                .height = 2,
                                .row_length = 3,
                                .storage = pr::Storage::copy,
                                .keep_alive = nullptr};
    pr::Cutout leaf{.cutoff = 0.9, .map = *pr::AlphaMap::create(desc)};
    leaf.sampler = pr::Sampler{.sampling = pr::Sampling::linear, .wrap_u = pr::Wrap::repeat, .wrap_v = pr::Wrap::clamp};
    CHECK(!solid_at(0.6, leaf) && solid_at(0.75, leaf));
    leaf.sampler.sampling = pr::Sampling::nearest;
    CHECK(solid_at(0.6, leaf));
    leaf.sampler.transform = {1, 0, 1, 0, 1, 0};
    CHECK(!solid_at(0.25, leaf) && solid_at(0.75, leaf));
    leaf.sampler.wrap_u = pr::Wrap::mirror;
    CHECK(solid_at(0.25, leaf) && !solid_at(0.75, leaf));
    leaf.sampler.wrap_u = pr::Wrap::clamp;
    CHECK(solid_at(0.25, leaf) && solid_at(0.75, leaf));
}

} // namespace release_1_0
