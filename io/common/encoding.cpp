#include "common/encoding.hpp"

#include "common/bytes.hpp"
#include "common/code_page.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <optional>

namespace pickray::io::detail {
namespace {

using namespace std::string_view_literals;

unsigned byte_at(std::string_view text, std::size_t i) { return static_cast<unsigned char>(text[i]); }
bool is_letter(unsigned c) { return (c | 0x20U) >= 'a' && (c | 0x20U) <= 'z'; }
bool is_beyond_ascii(char c) { return (c & 0x80) != 0; }

std::size_t character_count(std::string_view text) {
    return static_cast<std::size_t>(utf8::unchecked::distance(text.begin(), text.end()));
}

void append_escaped(std::string& text, unsigned byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    text += {'%', digits[byte >> 4], digits[byte & 15]};
}

// Every format starts with an ASCII character, so the zeros around it give away an encoding that has no mark.
template <class Unit> std::optional<std::endian> byte_order_of(std::string_view bytes) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const Unit first = bytes.size() < sizeof(Unit) ? Unit{} : read_scalar<Unit>(bytes.data(), order);
        if (first == 0xFEFF || (first >= '\t' && first < 0x7F)) return order;
    }
    return std::nullopt;
}

template <class Unit> Result<std::string_view> transcode(std::string_view bytes, std::endian order, std::string& text) {
    std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
    if (bytes.find_first_not_of("\0\r\n\x1A"sv, units.size() * sizeof(Unit)) != std::string_view::npos) {
        return Error{ErrorCode::malformed_file, "the file is truncated: it ends in the middle of a UTF-" +
                                                    std::to_string(8 * sizeof(Unit)) + " character"};
    }
    for (std::size_t i = 0; i < units.size(); ++i) units[i] = read_scalar<Unit>(&bytes[i * sizeof(Unit)], order);
    text.clear();
    // utfcpp has no way to go on past a unit that is no character.
    for (std::size_t i = 0; i < units.size(); ++i) {
        const std::uint32_t code = units[i];
        if (code >> 10 == 0xD800 >> 10 && units[i + 1] >> 10 == 0xDC00 >> 10) {
            utf8::utf16to8(&units[i], &units[i] + 2, std::back_inserter(text));
            ++i;
        } else {
            utf8::append(code >> 11 == 0xD800 >> 11 || code > 0x10FFFF ? 0xFFFD : code, std::back_inserter(text));
        }
    }
    return std::string_view(text);
}

/// Line by line, so that one bad name spoils no other. `bad_line` becomes the number of the first that is not valid.
std::string decode_lines(std::string_view bytes, const std::string& encoding, std::size_t& bad_line) {
    std::string text;
    text.reserve(bytes.size());
    for (std::size_t number = 1; !bytes.empty(); ++number) {
        const auto end = std::find_if(bytes.begin(), bytes.end(), [](char c) { return c == '\n' || c == '\r'; });
        const auto length = static_cast<std::size_t>(end - bytes.begin());
        const std::string_view line = bytes.substr(0, length + (bytes.substr(length).starts_with("\r\n") ? 2 : 1));
        bytes.remove_prefix(line.size());
        if (std::none_of(line.begin(), line.end(), is_beyond_ascii)) {
            text += line;
        } else if (const std::optional<std::string> decoded = from_code_page(line, encoding)) {
            text += *decoded;
        } else {
            text += to_utf8(line);
            if (bad_line == 0) bad_line = number;
        }
    }
    return text;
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

std::string without_controls(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const unsigned c = byte_at(text, i);
        if (c == 0xC2 && byte_at(text, i + 1) < 0xA0) {
            append_escaped(result, byte_at(text, ++i));
        } else if (c < 0x20 || c == 0x7F) {
            append_escaped(result, c);
        } else {
            result += text[i];
        }
    }
    return result;
}

} // namespace

Result<std::string_view> decode_text(std::string_view bytes, std::string& storage) {
    Result<std::string_view> text = bytes;
    if (const auto order32 = byte_order_of<char32_t>(bytes)) {
        text = transcode<char32_t>(bytes, *order32, storage);
    } else if (const auto order16 = byte_order_of<char16_t>(bytes)) {
        text = transcode<char16_t>(bytes, *order16, storage);
    }
    while (text && text->starts_with("\xEF\xBB\xBF")) text->remove_prefix(3);
    return text;
}

Result<std::string_view> decode_text(std::string_view bytes, std::string& storage, const std::string& encoding,
                                     std::vector<std::string>& warnings) {
    Result<std::string_view> text = decode_text(bytes, storage);
    const bool is_unicode = !text || text->data() != bytes.data();
    if (encoding.empty() || is_unicode || std::none_of(bytes.begin(), bytes.end(), is_beyond_ascii)) return text;
    std::size_t bad_line = 0;
    storage = decode_lines(bytes, encoding, bad_line);
    // Some Korean and Chinese characters happen to be valid UTF-8. Real UTF-8 falls apart into more characters.
    if (is_utf8(bytes) && (bad_line > 0 || character_count(bytes) < character_count(storage))) return text;
    if (bad_line > 0) warnings.push_back("line " + std::to_string(bad_line) + " " + not_valid_in(encoding));
    return std::string_view(storage);
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string to_utf8(std::string_view name) {
    const auto valid = static_cast<std::size_t>(utf8::find_invalid(name.begin(), name.end()) - name.begin());
    if (valid == name.size()) return std::string(name);
    const bool western = looks_western(name);
    std::string text(name.substr(0, is_cut_utf8(name, valid) ? valid : 0));
    for (std::size_t i = text.size(); i < name.size(); ++i) {
        const unsigned c = byte_at(name, i);
        if (western || (c < 0x80 && c != '%')) {
            utf8::append(c, std::back_inserter(text));
        } else {
            append_escaped(text, c);
        }
    }
    return text;
}

std::string to_utf8(std::string_view name, const std::string& encoding) {
    if (encoding.empty() || is_utf8(name)) return to_utf8(name);
    const std::optional<std::string> decoded = from_code_page(name, encoding);
    return decoded ? *decoded : to_utf8(name);
}

bool fits_encoding(std::string_view name, const std::string& encoding) {
    return encoding.empty() || is_utf8(name) || from_code_page(name, encoding).has_value();
}

std::string not_valid_in(const std::string& encoding) {
    return "has bytes that are not valid in the encoding " + in_quotes(encoding);
}

std::string in_quotes(std::string_view text, std::size_t longest) {
    std::string shown = without_controls(to_utf8(text));
    if (character_count(shown) > longest) {
        auto head = shown.begin();
        auto tail = shown.end();
        for (std::size_t i = 0; i < (longest - 3) / 2; ++i) {
            utf8::unchecked::next(head);
            utf8::unchecked::prior(tail);
        }
        shown = std::string(shown.begin(), head) + "..." + std::string(tail, shown.end());
    }
    return '\'' + shown + '\'';
}

std::string percent_decoded(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char* const digits = text.data() + i + 1;
        unsigned char byte = 0;
        const bool is_escape =
            text[i] == '%' && text.size() - i > 2 && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        result += is_escape ? static_cast<char>(byte) : text[i];
        if (is_escape) i += 2;
    }
    return result;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

} // namespace pickray::io::detail
