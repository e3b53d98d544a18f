#pragma once

#include <optional>
#include <string>
#include <string_view>

// The system's converter: iconv, or Windows' own. Any thread may call it.
namespace pickray::io::detail {

/// Whether `encoding` names a code page that the system has, and that leaves ASCII as it is.
bool is_known_encoding(std::string_view encoding);

/// `bytes` as UTF-8. Nothing if they are not valid in `encoding`, or if that is unknown.
std::optional<std::string> from_code_page(std::string_view bytes, std::string_view encoding);

} // namespace pickray::io::detail
