#pragma once

#include <pickray/pickray.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

// The seeded meshes and cameras of the workloads.
namespace bench::workloads {

namespace pr = pickray;

struct Dice {
    std::mt19937_64 engine{1};

    double between(double low, double high) { return std::uniform_real_distribution<double>(low, high)(engine); }
    std::size_t below(std::size_t end) { return engine() % end; }
    pr::Vec3 within(const pr::Box& box) {
        return {between(box.lower.x, box.upper.x), between(box.lower.y, box.upper.y),
                between(box.lower.z, box.upper.z)};
    }
};

inline pr::Box cube(double half) { return {{-half, -half, -half}, {half, half, half}}; }

struct Buffers {
    std::vector<std::array<float, 3>> positions;
    std::vector<std::array<float, 2>> texcoords;
    std::vector<std::uint32_t> indices;

    void add_quad(pr::Vec3 center, pr::Vec3 u, pr::Vec3 v);
    void shuffle(Dice& dice);
    [[nodiscard]] pr::MeshDesc describe(pr::Storage storage = pr::Storage::copy) const;
    [[nodiscard]] pr::Mesh mesh(pr::Storage storage = pr::Storage::copy) const {
        return *pr::Mesh::create(describe(storage));
    }
};

/// A closed unit sphere of about so many triangles, row by row.
Buffers ball(double triangles);

/// A tree's crown of 2,000 leaves, each a quad with an oval cut-out.
pr::Mesh crown(Dice& dice);

/// An upright figure of 20,000 triangles on a chain of 64 joints.
pr::Mesh figure();

/// 1920 x 1080.
pr::Camera camera_at(pr::Vec3 eye = {0.3, 0.4, 3}, pr::Vec3 target = {});

/// Scattered about the middle of that camera's view.
std::vector<pr::Vec2> cursors(std::size_t count, Dice& dice);

} // namespace bench::workloads
