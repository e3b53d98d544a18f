#pragma once

#include "unit/support.hpp"

#include <pickray/scene.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace pickray::unit {

using Float3 = std::array<float, 3>;

/// The unit square in the plane z = 0, facing +z. Triangle 0 is where x > y.
inline constexpr std::array<Float3, 4> square_corners{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
inline constexpr std::array<std::uint16_t, 6> square_indices{0, 1, 2, 0, 2, 3};

inline MeshDesc square_desc() { return {.positions = strided(square_corners), .indices = strided(square_indices)}; }
inline Mesh square() { return *Mesh::create(square_desc()); }

/// Straight down from z = 10.
inline Ray down_at(double x, double y) { return {{x, y, 10}, {0, 0, -1}}; }

inline Scene scene_of(const MeshDesc& desc) {
    Scene scene;
    *scene.add(*Mesh::create(desc));
    return scene;
}

} // namespace pickray::unit
