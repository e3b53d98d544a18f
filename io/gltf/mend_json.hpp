#pragma once

#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

/// JSON without the slips of exporters that print it by hand, on the same lines.
///
/// - A string that is not UTF-8 is converted as `to_utf8` converts a name.
/// - Control characters in a string are escaped, and so are the backslashes of a bare Windows path.
/// - `NaN`, `Infinity`, `-nan(ind)` and the like become strings, and so does the gap in `[1, , 3]`. They are then
///   refused, by name, only where a number is read.
/// - A comma before a closing bracket goes.
std::string mend_json(std::string_view text, const std::string& encoding);

} // namespace pickray::io::detail::gltf
