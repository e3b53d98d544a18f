#include "gltf/uri.hpp"

#include "common/encoding.hpp"
#include "common/files.hpp"

#include <uriparser/Uri.h>

#include <cstdint>

namespace pickray::io::detail::gltf {
namespace {

std::string unescape(std::string_view text) {
    std::string result(text);
    // The library would end the text at a zero byte, and so name another file.
    if (result.find('\0') != std::string::npos) return result;
    result.resize(static_cast<std::size_t>(uriUnescapeInPlaceA(result.data()) - result.data()));
    return result;
}

// In either alphabet. Negative for any other character.
int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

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
            return Error{ErrorCode::malformed_file, "its data URI is not valid base64"};
        }
    }
    return bytes;
}

} // namespace

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

std::string reference_of(const Source& source, std::string_view uri) {
    const std::string path = unescape(uri);
    const auto is_there = [&](std::string_view name) {
        return static_cast<bool>(find_reference(source.path, name, source.options.encoding));
    };
    // Some exporters do not escape, so a per cent sign may stand for itself.
    const bool as_written = path != uri && !is_there(path) && is_there(uri);
    return as_written ? std::string(uri) : path;
}

Result<std::string> read_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return Error{ErrorCode::malformed_file, "its data URI has no data"};
    const std::string_view data = uri.substr(comma + 1);
    if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return unescape(data);
    return data.find('%') == std::string_view::npos ? decode_base64(data) : decode_base64(unescape(data));
}

} // namespace pickray::io::detail::gltf
