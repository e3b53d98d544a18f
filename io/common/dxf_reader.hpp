#pragma once

#include "common/reader.hpp"

namespace pickray::io::detail {

/// By its extension, or by the section that it starts with.
bool is_dxf(const Source& source);

Result<Document> read_dxf(const Source& source);

} // namespace pickray::io::detail
