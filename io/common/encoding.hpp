#pragma once

#include <pickray/result.hpp>

#include <string>
#include <string_view>

namespace pickray::io::detail {

/// The text of a file, without its byte order mark. UTF-16 and UTF-32, marked or not, become UTF-8 in `storage`;
/// anything else is left as it is. The result views `bytes` or `storage`.
Result<std::string_view> decode_text(std::string_view bytes, std::string& storage);

bool is_utf8(std::string_view text);

/// A name as valid UTF-8. Valid UTF-8 is kept, accents in Western European words are read as Windows-1252, and other
/// bytes become `%XX`, since nothing in a short name tells one East Asian or Cyrillic code page from another.
std::string to_utf8(std::string_view name);

/// The same, but a name that is not UTF-8 is taken to be in `encoding`, unless that is empty.
std::string to_utf8(std::string_view name, const std::string& encoding);

/// A piece of a file for a message: in quotes, as valid UTF-8 without control characters, and cut if it is long.
std::string in_quotes(std::string_view text);

/// With its ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

} // namespace pickray::io::detail
