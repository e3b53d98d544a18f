#pragma once

#include <pickray/vector.hpp>

#include <array>

// blended.gltf has stacks of red and green squares before a blue wall, all facing +z. Each defeats some simpler way of
// drawing blended surfaces.
namespace blended {

struct Stack {
    pickray::Vec2 place;
    const char* object;   ///< The one in front,
    const char* material; ///< and its material there.
    pickray::Vec3 shares; ///< How much of the red, the green and the blue shows.
};

/// Where opaque red, green and blue show alone.
inline constexpr std::array<pickray::Vec2, 3> swatches{{{0, 3}, {3, 3}, {6, 3}}};

inline constexpr std::array<Stack, 6> stacks{{
    {{0, 0}, "solid, near side first", "solid", {1, 0, 0}},
    {{3, 0}, "mostly solid, near side first", "mostly solid", {0.9, 0.09, 0.01}},
    {{6, 0}, "soft edge over two solid layers", "solid", {0.25, 0.75, 0}},
    {{0, -3}, "near glass whose middle is far", "glass", {0.5, 0.25, 0.25}},
    {{3, -3}, "coincident glazes", "top glaze", {0.25, 0.5, 0.25}},
    {{6, -3}, "coincident solid over glaze", "solid", {0, 1, 0}},
}};

inline constexpr std::array camera{"--eye=0,0,10", "--target=0,0,0", "--ortho=15", "--size=800x600"};

/// The pixel near `place` under that camera. It is off the squares' diagonals.
inline pickray::Vec2 pixel_at(pickray::Vec2 place) { return {410 + 40 * place.x, 304 - 40 * place.y}; }

} // namespace blended
