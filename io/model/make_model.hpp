#pragma once

#include "common/document.hpp"

#include <pickray/io/load.hpp>

namespace pickray::io::detail {

/// Checks the hierarchy and the limits, makes names valid UTF-8, and creates the meshes.
Result<Model> make_model(Document document, const LoadOptions& options);

} // namespace pickray::io::detail
