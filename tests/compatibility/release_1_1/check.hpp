#pragma once

#include <pickray/pickray.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#define CHECK(...) release_1_1::require(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

namespace release_1_1 {

namespace pr = pickray;

using Numbers = std::vector<std::uint32_t>;
using Edges = std::vector<std::array<std::uint32_t, 2>>;
using Points = std::vector<std::array<float, 3>>;

inline void require(bool holds, const char* file, int line, const char* text) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    std::exit(1);
}

inline bool about(double a, double b) { return std::abs(a - b) < 1e-5; }
inline bool about(pr::Vec2 a, pr::Vec2 b) { return about(a.x, b.x) && about(a.y, b.y); }
inline bool about(pr::Vec3 a, pr::Vec3 b) { return about(a.x, b.x) && about(a.y, b.y) && about(a.z, b.z); }

template <class Enum> bool named(Enum value, const std::string& name) { return pr::to_string(value) == name; }

inline constexpr double quarter_turn = 1.5707963267948966;
inline constexpr float corners[4][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
inline constexpr std::uint16_t corner_indices[6] = {0, 1, 2, 0, 2, 3};
inline constexpr std::uint8_t one_polygon[2] = {7, 7};

/// Two units wide, about the origin and facing +z. Triangle 0 is the lower right half, and both are face 7.
inline pr::MeshDesc square_desc() {
    return {
        .positions = pr::strided(corners), .indices = pr::strided(corner_indices), .faces = pr::strided(one_polygon)};
}
inline pr::Mesh square() { return *pr::Mesh::create(square_desc()); }

inline pr::Mesh mesh_of(pr::Topology topology, const Points& points) {
    return *pr::Mesh::create({.positions = pr::strided(points), .topology = topology});
}

/// Sees from z = 4 to z = -6, with (x, y) under the cursor (50 + 10 x, 50 - 10 y).
inline pr::Camera front_camera() {
    const auto depth = pr::DepthRange::zero_to_one;
    const pr::Mat4 projection = *pr::orthographic({.height = 10, .near_distance = 1, .far_distance = 11}, depth);
    return *pr::Camera::create(pr::translation({0, 0, -5}), projection, {0, 0, 100, 100}, depth);
}

inline pr::Ray down_at(double x, double y) { return {{x, y, 5}, {0, 0, -1}}; }

/// The z of what is seen from above at (x, y).
inline double height_at(const pr::Scene& scene, double x, double y) {
    return scene.raycast(down_at(x, y)).value().position.z;
}

} // namespace release_1_1
