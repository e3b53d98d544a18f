#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace pickray::io::detail {

/// What a number's punctuation tells of its file.
enum class DecimalMark {
    none,
    point,
    comma,
    doubtful_comma, ///< As in 1,234, which may also be over a thousand. It is read as a decimal comma.
};

struct Number {
    double value = 0;
    DecimalMark mark = DecimalMark::none;
};

/// Reads the number that `text` starts with, as C writes it, and gives its length: zero if there is none. One
/// that no double holds is zero or an infinity.
std::size_t read_plain_number(std::string_view text, double& value);

/// Reads a whole word in any spelling, whatever the locale. It may be a NaN or an infinity.
std::optional<Number> parse_number(std::string_view word);

} // namespace pickray::io::detail
