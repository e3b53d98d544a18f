#pragma once

#include <array>
#include <cstddef>
#include <string>

// The shaders' bodies, written once for both front ends. Each wraps them in its own declarations, and OpenGL's maps
// HLSL's names to GLSL's. They keep to the HLSL that Wine 8 compiles rightly: no functions, loops, `?:`, `discard`,
// `sqrt` or derivatives.
//
// A front end defines:
//   MATRIX             a row-major 4 by 4 matrix
//   TOP_LEVEL          the texture at `texcoord` as the picker samples it: its top level, by the magnification filter
//   FILTERED           the same, smoothly
//   FETCH(map, p)      the texel of a target at `p`, in its pixels
//   SMOOTH(map, uv)    a target between its texels, from 0 to 1, clamped
//   PIXEL              the fragment's place in its target
//   FLIP               what turns a target's y into that of normalised device coordinates: 1 or -1
namespace pickray::viewer {

enum class Program {
    // Of meshes.
    solid,
    cut,    ///< Like `solid`, but drops absent fragments.
    layer,  ///< Like `cut`, for one side of the front layer.
    cap,    ///< A clip plane, where the target `caps` is painted.
    depth,  ///< Writes z and the normal, in view space.
    height, ///< From above.
    paint,  ///< Writes the tint.
    mark,   ///< Writes 1, whether it can be seen, and the tint's blue and alpha.
    // Of a rectangle of the screen.
    nothing,
    backdrop,
    occlusion,
    blur,
    outline,
};
inline constexpr std::size_t program_count = 13;

/// The texels on each side of the target `heights`.
inline constexpr int heights_size = 512;

namespace shading {

enum class Stage {
    /// From `position`, `normal`, `texcoord` and the instance's `row0` to `row2`, gives `projected`, `at` and `facing`.
    mesh,
    overhead, ///< Likewise.
    screen,   ///< From `corner`, of the unit square, gives `projected`.
};

struct Source {
    Stage stage = Stage::mesh;
    /// Gives `result`: for a mesh from `at`, `facing`, `texcoord`, `color` and `tint`, and with `kept`.
    std::string fragment;
    bool drops = false; ///< The fragment is absent where `kept` is negative.
};

[[nodiscard]] Source source_of(Program program);
[[nodiscard]] std::string vertex_body(Stage stage);

/// The start of every mesh's fragment, which gives `alpha` and `kept`.
extern const char* const keep_fragment;

/// The members of `Constants` and of `Scenery`.
extern const char* const constants;
extern const char* const scenery;

/// By slot: the material's, and then each `Target`'s.
inline constexpr std::array textures{"image",     "heights_map", "surfaces_map", "noisy_map",
                                     "shade_map", "front_map",   "caps_map",     "mask_map"};

} // namespace shading
} // namespace pickray::viewer
