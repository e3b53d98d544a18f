#pragma once

#include "cli/queries.hpp"
#include "cli/render/picture.hpp"

#include <pickray/io/model.hpp>

#include <vector>

namespace pickray::cli {

/// Gives a hit its colour: one for each object, lit from the camera's upper left, with shadows. The demo scene's
/// objects keep their own colours, which were chosen to tell them apart.
class Shader {
public:
    /// `sight` must outlive the shader.
    explicit Shader(const Sight& sight);

    [[nodiscard]] Color shade(const Hit& hit, Vec2 cursor) const;

private:
    [[nodiscard]] Vec3 smooth_normal(const Hit& hit) const;
    [[nodiscard]] Color base_color(const Hit& hit) const;
    [[nodiscard]] bool in_shadow(const Hit& hit, Vec2 cursor, Vec3 facing) const;

    const Sight& sight_;
    std::vector<Placement> placements_; ///< By user data.
    std::vector<Color> colors_;         ///< By user data.
    Vec3 up_;
    Vec3 to_light_;
};

} // namespace pickray::cli
