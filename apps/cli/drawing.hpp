#pragma once

#include "cli/options.hpp"
#include "common/stage.hpp"

namespace pickray::cli {

/// Gives lines and points their widths, and locks the occluders. A name that no object has is a `wrong_command`.
Result<> apply_drawing(const Drawing& drawing, app::Stage& stage);

/// What every query of a command sees.
[[nodiscard]] Filter filter_of(const Options& options);

} // namespace pickray::cli
