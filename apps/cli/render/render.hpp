#pragma once

#include "cli/queries.hpp"
#include "cli/render/picture.hpp"

#include <span>

namespace pickray::cli {

/// Adds lines and points to a layer of their own, by which `render` finds them.
void set_thin_layer(app::Stage& stage);

/// What each pixel of the framebuffer picks, up to the viewport's bottom right corner, with `cursors` marked.
/// Refuses a picture that is too large as a `wrong_command`.
Result<Picture> render(const Sight& sight, std::span<const Vec2> cursors);

} // namespace pickray::cli
