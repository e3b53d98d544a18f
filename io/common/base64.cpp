#include "common/base64.hpp"

#include <cstdint>

namespace pickray::io::detail {
namespace {

// In either alphabet. Negative for any other character.
int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

} // namespace

// The packaged decoders take one alphabet, and stop at or skip whatever else they meet without a word.
Result<std::string> decode_base64(std::string_view text) {
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3 + 2);
    std::uint32_t bits = 0;
    int held = 0;
    for (const char c : text) {
        const int digit = base64_digit(c);
        if (digit >= 0) {
            bits = bits << 6 | static_cast<std::uint32_t>(digit);
            held += 6;
            if (held < 8) continue;
            held -= 8;
            bytes += static_cast<char>(bits >> held & 0xFF);
        } else if (c == '=') {
            held = 0;
        } else if (c != ' ' && c != '\t' && c != '\r' && c != '\n') {
            return Error{ErrorCode::malformed_file, "its data is not valid base64"};
        }
    }
    return bytes;
}

} // namespace pickray::io::detail
