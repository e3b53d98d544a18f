#pragma once

#include "cli/render/picture.hpp"
#include "cli/sight/sight.hpp"

#include <pickray/io/model.hpp>

#include <optional>
#include <vector>

namespace pickray::cli {

/// Gives a hit its colour, lit from the camera's upper left, with shadows. An object with a texture shows its own
/// materials, and so does the demo scene, whose colours were chosen to tell its objects apart. Any other object is
/// solid, in a colour that stands for it.
class Shader {
public:
    /// `sight` must outlive the shader.
    explicit Shader(const Sight& sight);
    Shader(const Shader&) = delete;
    Shader& operator=(const Shader&) = delete;

    [[nodiscard]] Color shade(const Hit& hit, Vec2 cursor) const;
    /// How much of what lies behind `hit` it covers, from 0 to 1.
    [[nodiscard]] double opacity(const Hit& hit) const;

private:
    [[nodiscard]] Vec3 smooth_normal(const Hit& hit) const;
    [[nodiscard]] Color base_color(const Hit& hit) const;
    [[nodiscard]] bool in_shadow(const Hit& hit, Vec2 cursor, Vec3 facing) const;

    const Sight& sight_;
    std::vector<std::optional<Color>> colors_; ///< By user data; nothing where the materials show.
    Filter casting_shadows_;
    Vec3 up_;
    Vec3 to_light_;
};

} // namespace pickray::cli
