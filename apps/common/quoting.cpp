#include "common/quoting.hpp"

#include <algorithm>

namespace pickray::app {
namespace {

/// Where the UTF-8 character that holds the byte at `offset` starts.
std::size_t character_start(std::string_view text, std::size_t offset) {
    for (int step = 0; step < 3 && offset > 0 && (text[offset] & 0xc0) == 0x80; ++step) --offset;
    return offset;
}

template <class Show> std::string list_of(std::span<const std::string> items, Show show) {
    const std::size_t count = std::min<std::size_t>(items.size(), 12);
    std::string list;
    for (std::size_t i = 0; i < count; ++i) list.append(i == 0 ? "" : ", ").append(show(items[i]));
    return count == items.size() ? list : list + " and " + std::to_string(items.size() - count) + " more";
}

} // namespace

std::string shortened(std::string_view text, std::size_t longest) {
    if (text.size() <= longest) return std::string(text);
    return std::string(text.substr(0, character_start(text, longest / 2))) + "..." +
           std::string(text.substr(character_start(text, text.size() - longest / 3)));
}

std::string in_quotes(std::string_view text) { return "'" + shortened(text) + "'"; }

std::string first_few(std::span<const std::string> items) {
    return list_of(items, [](std::string_view item) { return shortened(item); });
}

std::string first_few_in_quotes(std::span<const std::string> names) { return list_of(names, in_quotes); }

} // namespace pickray::app
