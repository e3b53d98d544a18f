#pragma once

#include "common/reader.hpp"
#include "obj/statements.hpp"

#include <vector>

namespace pickray::io::detail::obj {

/// One for each of `contents.materials`, with the textures of those in use. Adds to `contents.warnings`.
Result<std::vector<Material>> make_materials(Contents& contents, const Source& source);

} // namespace pickray::io::detail::obj
