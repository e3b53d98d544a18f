#pragma once

#include "core/frame.hpp"
#include "core/session.hpp"

namespace pickray::viewer {

/// Of x, y and z, in sRGB.
inline constexpr std::array<Float4, 3> axis_colors{
    {{0.93F, 0.30F, 0.34F, 1}, {0.50F, 0.78F, 0.22F, 1}, {0.27F, 0.55F, 0.98F, 1}}};

/// The ground, its grid and the shade, as `camera` sees them.
[[nodiscard]] Scenery make_scenery(const Session& session, const Camera& camera);

/// The side of the smallest cells of the grid that show clearly, in world units: a power of ten.
[[nodiscard]] double grid_step(const Session& session);

} // namespace pickray::viewer
