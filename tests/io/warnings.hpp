#pragma once

#include <pickray/io/model.hpp>

#include <string>

namespace pickray::io::test {

/// Empty if it has none.
inline std::string first_warning(const Model& model) { return model.warnings().empty() ? "" : model.warnings()[0]; }

} // namespace pickray::io::test
