#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// Other people's text in a message, which stays short however long that is.
namespace pickray::app {

/// `text`, or if it has over `longest` bytes its two ends, in whole characters, with "..." between them.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t longest = 80);

/// `text`, shortened, in single quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// The first few `items` with commas between them, and how many more there are.
[[nodiscard]] std::string first_few(std::span<const std::string> items);

/// The same, with each in quotes.
[[nodiscard]] std::string first_few_in_quotes(std::span<const std::string> names);

} // namespace pickray::app
