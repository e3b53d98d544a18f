#pragma once

#include "common/budget.hpp"
#include "gltf/json.hpp"

#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

/// The bytes of a buffer view, from the `packed` ones that its KHR_ or EXT_meshopt_compression `extension` describes.
std::string decode_meshopt(const Json& extension, std::string_view packed, Budget& budget);

} // namespace pickray::io::detail::gltf
