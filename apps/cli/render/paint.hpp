#pragma once

#include "cli/render/picture.hpp"

#include <pickray/hit.hpp>
#include <pickray/io/part.hpp>

namespace pickray::cli {

struct Paint {
    Color color{1, 1, 1};
    double alpha = 1;
};

/// What the vertex colours and the texture of `part` come to at `hit`, before its material's colour multiplies them.
[[nodiscard]] Paint paint_at(const io::Part& part, const Hit& hit);

[[nodiscard]] inline Color tinted(Color a, Color b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

[[nodiscard]] inline bool is_textured(const io::Part& part) {
    return part.material.texture && !part.material.texture->rgba.empty() && !part.texcoords.empty();
}

} // namespace pickray::cli
