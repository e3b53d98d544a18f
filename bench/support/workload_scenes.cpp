#include "support/workload_scenes.hpp"

#include "support/models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bench::workloads {

void Buffers::add_quad(pr::Vec3 center, pr::Vec3 u, pr::Vec3 v) {
    const auto first = static_cast<std::uint32_t>(positions.size());
    for (const pr::Vec3 corner : {center - u - v, center + u - v, center + u + v, center - u + v}) {
        positions.push_back(narrow(corner));
    }
    texcoords.insert(texcoords.end(), {{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    for (const std::uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) indices.push_back(first + corner);
}

void Buffers::shuffle(Dice& dice) {
    for (std::size_t i = indices.size() / 3 - 1; i > 0; --i) {
        std::swap_ranges(&indices[3 * i], &indices[3 * i] + 3, &indices[3 * dice.below(i)]);
    }
}

pr::MeshDesc Buffers::describe(pr::Storage storage) const {
    pr::MeshDesc desc;
    desc.positions = pr::strided(positions);
    desc.indices = pr::strided(indices);
    if (!texcoords.empty()) desc.texcoords = pr::strided(texcoords);
    desc.storage = storage;
    return desc;
}

Buffers ball(double triangles) {
    Buffers buffers;
    const auto n = static_cast<std::uint32_t>(std::sqrt(triangles / 2));
    for (std::uint32_t row = 0; row <= n; ++row) {
        for (std::uint32_t column = 0; column <= n; ++column) {
            const double down = std::numbers::pi * row / n;
            const double around = 2 * std::numbers::pi * (column % n) / n;
            buffers.positions.push_back(
                narrow({std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)}));
            const std::uint32_t k = row * (n + 1) + column;
            if (row == n || column == n) continue;
            buffers.indices.insert(buffers.indices.end(), {k, k + 1, k + n + 1, k + 1, k + n + 2, k + n + 1});
        }
    }
    return buffers;
}

pr::Mesh crown(Dice& dice) {
    Buffers buffers;
    while (buffers.positions.size() < 8000) {
        const pr::Vec3 center = dice.within(cube(1));
        const pr::Vec3 u = pr::normalize(dice.within(cube(1))) * 0.1;
        if (pr::length(center) < 1)
            buffers.add_quad(center, u, pr::normalize(pr::cross(u, dice.within(cube(1)))) * 0.1);
    }
    std::vector<std::uint8_t> alpha;
    for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) alpha.push_back(std::hypot((x - 31.5) / 32, (y - 31.5) / 14) < 1 ? 255 : 0);
    }
    pr::MeshDesc desc = buffers.describe();
    desc.cutouts.emplace_back().map = *pr::AlphaMap::create({.texels = pr::strided(alpha), .width = 64, .height = 64});
    return *pr::Mesh::create(desc);
}

pr::Mesh figure() {
    Buffers buffers = ball(20'000);
    std::vector<std::array<std::uint8_t, 4>> joints;
    std::vector<std::array<float, 4>> weights;
    for (Float3& position : buffers.positions) {
        const float along = (position[1] + 1) * 31.49F;
        const float share = along - std::floor(along);
        joints.push_back({static_cast<std::uint8_t>(along), static_cast<std::uint8_t>(along + 1), 0, 0});
        weights.push_back({1 - share, share, 0, 0});
        position = {0.2F * position[0], 0.5F * position[1], 0.2F * position[2]};
    }
    pr::MeshDesc desc = buffers.describe();
    desc.skin.joints = pr::strided(joints);
    desc.skin.weights = pr::strided(weights);
    return *pr::Mesh::create(desc);
}

pr::Camera camera_at(pr::Vec3 eye, pr::Vec3 target) {
    const auto depth = pr::DepthRange::zero_to_one;
    const pr::Mat4 projection =
        *pr::perspective({.aspect = 16.0 / 9, .near_distance = 0.01, .far_distance = 1e4}, depth);
    return *pr::Camera::create(*pr::look_at(eye, target, {0, 1, 0}), projection, {0, 0, 1920, 1080}, depth);
}

std::vector<pr::Vec2> cursors(std::size_t count, Dice& dice) {
    std::vector<pr::Vec2> all(count);
    for (pr::Vec2& cursor : all) cursor = {dice.between(760, 1160), dice.between(340, 740)};
    return all;
}

} // namespace bench::workloads
