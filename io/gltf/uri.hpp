#pragma once

#include "common/reader.hpp"

#include <pickray/result.hpp>

#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

bool is_data_uri(std::string_view uri);

/// The file that any other URI in `source` names, unescaped, as `find_reference` takes it.
std::string reference_of(const Source& source, std::string_view uri);

/// The bytes of a data URI of any media type.
Result<std::string> read_data_uri(std::string_view uri);

} // namespace pickray::io::detail::gltf
