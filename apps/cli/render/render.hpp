#pragma once

#include "cli/queries.hpp"
#include "cli/render/picture.hpp"

#include <span>

namespace pickray::cli {

/// What is drawn at each pixel of the framebuffer, selectable or not, up to the viewport's bottom right corner, with
/// `cursors` marked. Refuses a picture that is too large as a `wrong_command`.
Result<Picture> render(const Sight& sight, std::span<const Vec2> cursors);

} // namespace pickray::cli
