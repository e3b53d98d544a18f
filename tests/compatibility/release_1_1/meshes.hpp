#pragma once

#include "check.hpp"

namespace release_1_1 {

inline void conversions() {
    struct Float2 {
        float x, y;
    };
    struct Float3 {
        float x, y, z;
    };
    struct Float4x4 {
        float m[4][4];
    };
    CHECK(pr::Vec2{1, 2}.to<Float2>().y == 2 && pr::Vec3{1, 2, 3}.to<Float3>().z == 3);
    CHECK(pr::translation({1, 2, 3}).to<Float4x4>().m[3][1] == 2);
    CHECK(pr::translation({1, 2, 3}).to<std::array<double, 16>>()[14] == 3);
}

inline void ranges() {
    const Points positions{{9, 9, 9}, {0, 0, 0}, {2, 0, 0}, {0, 2, 0}};
    const Numbers indices{3, 3, 3, 0, 1, 2};
    pr::MeshDesc desc{.positions = pr::strided(positions), .indices = pr::strided(indices)};
    desc.range = pr::DrawRange{.index_count = 3, .first_index = 3, .base_vertex = 1};
    const pr::Mesh part = *pr::Mesh::create(desc);
    CHECK(part.vertex_count() == 4 && part.primitive_count() == 1 && about(part.bounds().upper, {2, 2, 0}));

    pr::Scene scene;
    CHECK(scene.add(part) && scene.add(square(), {.transform = pr::translation({-3, 0, 0})}));
    const pr::Hit hit = scene.raycast(down_at(0.5, 0.5)).value();
    CHECK(hit.primitive == 0 && hit.face == 0 && hit.vertices[0] == 1 && hit.vertices[2] == 3);
    CHECK(scene.raycast(down_at(-3.5, 0.5)).value().face == 7);
}

inline void strips() {
    const std::uint8_t zigzag[] = {0, 1, 3, 2};
    const std::uint8_t restarted[] = {0, 1, 2, 255, 3, 0};
    const pr::Mesh sheet = *pr::Mesh::create(
        {.positions = pr::strided(corners), .indices = pr::strided(zigzag), .topology = pr::Topology::triangle_strip});
    const pr::Mesh wire = *pr::Mesh::create(
        {.positions = pr::strided(corners), .indices = pr::strided(restarted), .topology = pr::Topology::line_strip});
    CHECK(sheet.primitive_count() == 2 && wire.primitive_count() == 3);

    pr::Scene scene;
    CHECK(scene.add(sheet));
    const pr::Hit hit = scene.raycast(down_at(0.5, 0.5)).value();
    CHECK(hit.primitive == 1 && hit.front_face);
}

inline void halves() {
    constexpr std::uint16_t one = 0x3C00;
    const std::int16_t positions[3][3] = {{0, 0, -1}, {4, 0, -1}, {0, 4, -1}};
    const std::uint16_t texcoords[3][2] = {{0, 0}, {one, 0}, {0, one}};
    const pr::Strided stated = pr::strided(texcoords).as(pr::Scalar::float16);
    CHECK(stated.is_stated && stated.scalar == pr::Scalar::float16 && !pr::strided(texcoords).is_stated);

    pr::Scene scene;
    CHECK(scene.add(*pr::Mesh::create({.positions = pr::strided(positions), .texcoords = stated})));
    const pr::Hit hit = scene.raycast(down_at(1, 2)).value();
    CHECK(about(hit.position.z, -1) && about(hit.texcoord, {0.25, 0.5}));
}

inline void swaps() {
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(square(), {.transform = pr::translation({0, 0, 1})});
    CHECK(scene.set_shape(id, pr::Sphere{{}, 1}) && about(height_at(scene, 0, 0), 2));
    CHECK(scene.set_shape(id, pr::Box{{-1, -1, -1}, {1, 1, 2}}) && about(height_at(scene, 0, 0), 3));
    CHECK(scene.set_shape(id, pr::OrientedBox{.half_size = {1, 1, 3}}) && about(height_at(scene, 0, 0), 4));
    CHECK(scene.set_shape(id, pr::Capsule{{-1, 0, 0}, {1, 0, 0}, 0.5}) && about(height_at(scene, 0, 0), 1.5));
    CHECK(scene.set_mesh(id, square()) && about(height_at(scene, 0, 0), 1));

    const Points lifted{{1, 1, 2}};
    CHECK(scene.move_vertices(id, Numbers{2}, pr::strided(lifted)) && about(height_at(scene, 0.5, 0), 2));
    CHECK(scene.reset_pose(id) && about(height_at(scene, 0.5, 0), 1));
}

inline void palettes() {
    const std::uint8_t joints[4][4] = {{0}, {0}, {1}, {1}};
    const float weights[4][4] = {{1}, {1}, {1}, {1}};
    pr::MeshDesc desc = square_desc();
    desc.skin = {.joints = pr::strided(joints), .weights = pr::strided(weights)};
    const pr::Mesh mesh = *pr::Mesh::create(desc);
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(mesh);
    CHECK(mesh.strongest_joint(scene.raycast(down_at(0, -0.5)).value()) == 0U);
    CHECK(mesh.strongest_joint(scene.raycast(down_at(0, 0.5)).value()) == 1U);

    const auto lifts = [&](pr::MatrixLayout layout, const std::vector<float>& matrix, double z) {
        std::vector<float> both = matrix;
        for (const float number : matrix) both.push_back(number);
        return scene.set_pose(id, pr::strided(both), layout) && about(height_at(scene, 0.5, 0), z);
    };
    CHECK(lifts(pr::MatrixLayout::columns_4x4, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1}, 1));
    CHECK(lifts(pr::MatrixLayout::rows_4x4, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2, 0, 0, 0, 1}, 2));
    CHECK(lifts(pr::MatrixLayout::rows_3x4, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 3}, 3));
    CHECK(lifts(pr::MatrixLayout::columns_4x3, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 4}, 4));
}

inline void fading() {
    pr::MeshDesc desc = square_desc();
    desc.cutouts = {pr::Cutout{}};
    pr::Scene scene;
    const pr::ObjectId id = *scene.add(*pr::Mesh::create(desc));
    const auto shows = [&](const pr::Placement& placement) {
        CHECK(scene.set_placements(std::array{id}, std::array{placement}));
        return scene.raycast_any(down_at(0.5, 0));
    };
    CHECK(!shows({.visible = false}) && !shows({}) && shows({.visible = true}));
    CHECK(!shows({.alpha_factor = 0.25}) && shows({.alpha_factor = 0.75}));
}

} // namespace release_1_1
