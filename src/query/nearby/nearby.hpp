#pragma once

#include "query/nearby/vicinity.hpp"
#include "scene/object.hpp"

#include <pickray/hit.hpp>

#include <optional>

namespace pickray::detail {

/// The point of one object, which passes the filter, that is nearest the cursor, whether or not something hides it.
std::optional<Hit> nearest_on(const Vicinity& vicinity, const Object& object);

} // namespace pickray::detail
