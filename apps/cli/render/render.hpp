#pragma once

#include "cli/render/picture.hpp"
#include "cli/sight/sight.hpp"

#include <functional>
#include <span>

namespace pickray::cli {

/// What is drawn at each pixel of the framebuffer, selectable or not, up to the viewport's bottom right corner, with
/// `cursors` marked. Refuses a picture that is too large as a `wrong_command`. Progress runs from 0 to 1, on this
/// thread.
Result<Picture> render(const Sight& sight, std::span<const Vec2> cursors,
                       const std::function<void(double)>& on_progress);

} // namespace pickray::cli
