#pragma once

#include <pickray/result.hpp>

#include <string>
#include <string_view>

namespace pickray::io::detail {

/// Either alphabet, with or without padding and line breaks.
Result<std::string> decode_base64(std::string_view text);

} // namespace pickray::io::detail
