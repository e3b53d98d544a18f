#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string_view>

namespace pickray::io::detail {

/// The number stored at `bytes`, which need not be aligned.
template <class T> T read_scalar(const char* bytes, std::endian order = std::endian::little) {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes, sizeof(T));
    if (order != std::endian::native) std::reverse(raw.begin(), raw.end());
    return std::bit_cast<T>(raw);
}

/// Whether what follows a file's data is only filler: zeros, blanks and DOS's end mark, or one byte repeated.
inline bool is_padding(std::string_view bytes) {
    const auto is_blank = [](char c) {
        return c == 0 || c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\x1A';
    };
    return std::all_of(bytes.begin(), bytes.end(), is_blank) ||
           bytes.find_first_not_of(bytes[0]) == std::string_view::npos;
}

/// A copy in text mode puts a return before every byte that looks like a line feed, and so leaves that many over.
inline bool has_gained_returns(std::string_view data, std::size_t unread) {
    std::size_t feeds = 0;
    for (std::size_t at = data.find('\n'); at != std::string_view::npos; at = data.find('\n', at + 1), ++feeds) {
        if (at == 0 || data[at - 1] != '\r') return false;
    }
    return feeds == unread;
}

} // namespace pickray::io::detail
