#pragma once

#include "core/batches.hpp"
#include "core/geometry.hpp"

namespace pickray::viewer {

/// One for each clip plane that is seen from its removed side and cuts something, by the rule of `Filter::caps`.
/// As in `Session::filter`, a plane caps only the pieces whose bounds it crosses.
[[nodiscard]] std::vector<Cap> make_caps(Batcher& batcher, const Session& session, const Props& props);

} // namespace pickray::viewer
