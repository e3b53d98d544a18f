#pragma once

#include <pickray/result.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail {

/// The text of a file, without its byte order mark. UTF-16 and UTF-32, marked or not, become UTF-8 in `storage`;
/// anything else is left as it is. The result views `bytes` or `storage`.
Result<std::string_view> decode_text(std::string_view bytes, std::string& storage);

/// The same, but a file that is not Unicode is taken to be in `encoding`, unless that is empty. It must be decoded
/// before it is scanned, since a character's second byte may look like a backslash. Bytes that are not valid there
/// add a warning.
Result<std::string_view> decode_text(std::string_view bytes, std::string& storage, const std::string& encoding,
                                     std::vector<std::string>& warnings);

bool is_utf8(std::string_view text);

/// A name as valid UTF-8. Valid UTF-8 is kept, accents in Western European words are read as Latin-1, and other
/// bytes become `%XX`, since nothing in a short name tells one East Asian or Cyrillic code page from another.
std::string to_utf8(std::string_view name);

/// The same, but a name that is not UTF-8 is taken to be in `encoding`, if it is valid there.
std::string to_utf8(std::string_view name, const std::string& encoding);

/// Whether `name` is valid in UTF-8 or in `encoding`. Without an encoding, any name passes.
bool fits_encoding(std::string_view name, const std::string& encoding);

/// The end of a message about bytes that are not valid in `encoding`.
std::string not_valid_in(const std::string& encoding);

/// A piece of a file for a message: in quotes, as valid UTF-8 without control characters, and without its middle if
/// it has more than `longest` characters.
std::string in_quotes(std::string_view text, std::size_t longest = 60);

/// With each `%XX` as its byte. Any other per cent sign stays.
std::string percent_decoded(std::string_view text);

/// With its ASCII letters in lower case, whatever the locale.
std::string lower_case(std::string_view text);

} // namespace pickray::io::detail
