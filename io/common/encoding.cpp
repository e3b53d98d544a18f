#include "common/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>

namespace pickray::io::detail {
namespace {

using namespace std::string_view_literals;

constexpr char32_t replacement_character = 0xFFFD;

unsigned byte_at(std::string_view text, std::size_t i) { return static_cast<unsigned char>(text[i]); }
bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }
bool is_letter(unsigned c) { return (c | 0x20U) >= 'a' && (c | 0x20U) <= 'z'; }

void append_utf8(std::string& text, char32_t code) {
    constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
    unsigned following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(leads[following] | code >> 6 * following);
    while (following-- > 0) text += static_cast<char>(0x80 | (code >> 6 * following & 0x3F));
}

void append_escaped(std::string& text, unsigned byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    text += {'%', digits[byte >> 4], digits[byte & 15]};
}

/// The length of the valid UTF-8 character that `text` starts with, or zero.
std::size_t character_length(std::string_view text) {
    constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    const unsigned lead = byte_at(text, 0);
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC0 || lead > 0xF4 || length > text.size()) return 0;
    char32_t code = lead & 0x7FU >> length;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte_at(text, i) & 0xC0) != 0x80) return 0;
        code = code << 6 | (byte_at(text, i) & 0x3F);
    }
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate(code) ? length : 0;
}

std::size_t valid_length(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size()) {
        const std::size_t length = character_length(text.substr(at));
        if (length == 0) break;
        at += length;
    }
    return at;
}

struct WideEncoding {
    std::size_t width = 2;
    bool big_endian = false;

    [[nodiscard]] char32_t unit(std::string_view bytes, std::size_t at) const {
        char32_t value = 0;
        for (std::size_t i = 0; i < width; ++i)
            value = value << 8 | byte_at(bytes, at + (big_endian ? i : width - 1 - i));
        return value;
    }
};

// Every format starts with an ASCII character, so the zeros around it give away an encoding that has no mark.
std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
    for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
        if (bytes.size() < encoding.width) continue;
        const char32_t first = encoding.unit(bytes, 0);
        if (first == 0xFEFF || (first >= '\t' && first < 0x7F)) return encoding;
    }
    return std::nullopt;
}

Result<> transcode(std::string_view bytes, WideEncoding encoding, std::string& text) {
    const std::size_t end = bytes.size() - bytes.size() % encoding.width;
    if (bytes.find_first_not_of("\0\r\n\x1A"sv, end) != std::string_view::npos) {
        return Error{ErrorCode::malformed_file, "the file is truncated: it ends in the middle of a UTF-" +
                                                    std::to_string(8 * encoding.width) + " character"};
    }
    text.clear();
    text.reserve(end / encoding.width);
    for (std::size_t at = 0; at < end; at += encoding.width) {
        char32_t code = encoding.unit(bytes, at);
        if (code >> 10 == 0xD800 >> 10 && at + encoding.width < end) {
            if (const char32_t low = encoding.unit(bytes, at + encoding.width); low >> 10 == 0xDC00 >> 10) {
                code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
                at += encoding.width;
            }
        }
        append_utf8(text, is_surrogate(code) || code > 0x10FFFF ? replacement_character : code);
    }
    return {};
}

// Western accents come singly, or as a pair of small letters inside a word. Other scripts come in longer runs.
bool looks_western(std::string_view name) {
    bool has_letter = false;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const unsigned c = byte_at(name, i);
        has_letter = has_letter || is_letter(c);
        if (c < 0x80) continue;
        if (c < 0xC0 && c != 0xB0) return false; // 0xB0 is the degree sign.
        if (i + 1 == name.size() || byte_at(name, i + 1) < 0x80) continue;
        const bool inside_word =
            i > 0 && i + 2 < name.size() && is_letter(byte_at(name, i - 1)) && is_letter(byte_at(name, i + 2));
        if (!inside_word || c < 0xDF || byte_at(name, i + 1) < 0xDF) return false;
    }
    return has_letter;
}

// Programs with a fixed room for names cut UTF-8 in the middle of a character.
bool is_cut_utf8(std::string_view name, std::size_t valid) {
    const auto is_long_lead = [](char c) { return static_cast<unsigned char>(c) >= 0xE0; };
    const std::string_view start = name.substr(0, valid);
    return name.size() - valid <= 3 && std::any_of(start.begin(), start.end(), is_long_lead);
}

} // namespace

Result<std::string_view> decode_text(std::string_view bytes, std::string& storage) {
    if (const auto encoding = wide_encoding(bytes)) {
        if (const Result<> done = transcode(bytes, *encoding, storage); !done) return done.error();
        bytes = storage;
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return bytes;
}

bool is_utf8(std::string_view text) { return valid_length(text) == text.size(); }

std::string to_utf8(std::string_view name) {
    const std::size_t valid = valid_length(name);
    if (valid == name.size()) return std::string(name);
    const bool western = looks_western(name);
    std::string text(name.substr(0, is_cut_utf8(name, valid) ? valid : 0));
    for (std::size_t i = text.size(); i < name.size(); ++i) {
        const unsigned c = byte_at(name, i);
        if (western || (c < 0x80 && c != '%')) {
            append_utf8(text, c);
        } else {
            append_escaped(text, c);
        }
    }
    return text;
}

std::string to_utf8(std::string_view name, const std::string& /*encoding*/) { return to_utf8(name); }

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    const std::string valid = to_utf8(text.substr(0, longest));
    std::string result = "'";
    for (std::size_t i = 0; i < valid.size(); ++i) {
        const unsigned c = byte_at(valid, i);
        if (c == 0xC2 && byte_at(valid, i + 1) < 0xA0) {
            append_escaped(result, byte_at(valid, ++i));
        } else if (c < 0x20 || c == 0x7F) {
            append_escaped(result, c);
        } else {
            result += valid[i];
        }
    }
    return result + (text.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

} // namespace pickray::io::detail
