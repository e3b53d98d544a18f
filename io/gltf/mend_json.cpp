#include "gltf/mend_json.hpp"

#include "common/encoding.hpp"
#include "common/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::io::detail::gltf {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";
constexpr std::string_view word_ends = " \t\r\n,:[]{}\"/";

// This comes first: in Shift-JIS and its kin, a character's second byte may look like a backslash.
std::string strings_as_utf8(std::string_view text, const std::string& encoding) {
    std::string result;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('"', start), text.size());
        result += to_utf8(text.substr(start, end - start), encoding);
        result += text.substr(end, 1);
        start = end + 1;
    }
    return result;
}

// Of the string, comment, word or sign that `text` starts with.
std::size_t token_length(std::string_view text) {
    std::size_t length = std::max<std::size_t>(text.find_first_of(word_ends), 1);
    if (text.starts_with("//")) length = text.find_first_of("\r\n");
    if (text.starts_with("/*")) length = std::min(text.find("*/", 2), text.size()) + 2;
    if (text.starts_with('"')) {
        while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2U : 1U;
        ++length;
    }
    return std::min(length, text.size());
}

bool has_false_escape(std::string_view string) {
    for (std::size_t at = string.find('\\'); at < string.size() - 1; at = string.find('\\', at + 2)) {
        const bool is_code = string[at + 1] == 'u' &&
                             string.substr(at + 2, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
        if (!is_code && std::string_view("\"\\/bfnrt").find(string[at + 1]) == std::string::npos) return true;
    }
    return false;
}

void append_string(std::string& json, std::string_view string) {
    // One backslash that escapes nothing shows that the one in `\new` does not either.
    const bool is_bare = has_false_escape(string);
    for (std::size_t i = 0; i < string.size(); ++i) {
        const auto c = static_cast<unsigned char>(string[i]);
        if (c < ' ') {
            json += {'\\', 'u', '0', '0', "01"[c / 16], "0123456789abcdef"[c % 16]};
        } else if (c == '\\' && is_bare && string.substr(i + 1, 1).find_first_of("\"\\") == std::string::npos) {
            json += "\\\\";
        } else if (c == '\\') {
            json += string.substr(i++, 2);
        } else {
            json += string[i];
        }
    }
}

bool is_non_finite(std::string_view word) {
    const std::optional<Number> number = parse_number(word);
    return number && !std::isfinite(number->value);
}

} // namespace

std::string mend_json(std::string_view text, const std::string& encoding) {
    const std::string unicode = strings_as_utf8(text, encoding);
    std::string json;
    json.reserve(unicode.size());
    char previous = 0;     // The first character of the last token that is no blank or comment.
    std::size_t place = 0; // Of that token in `json`.
    for (std::string_view rest = unicode; !rest.empty();) {
        const std::string_view token = rest.substr(0, token_length(rest));
        rest.remove_prefix(token.size());
        const char first = token.front();
        if (first == '/' || json_blanks.find(first) != std::string::npos) {
            json += token;
            continue;
        }
        if (first == ',' && (previous == ',' || previous == '[')) json += "\"\"";
        if ((first == ']' || first == '}') && previous == ',') json[place] = ' ';
        previous = first;
        place = json.size();
        // A string that runs over several lines has lost a quote, and the parser should say where.
        if (first == '"' && token.find('\n') == std::string::npos) {
            append_string(json, token);
        } else if (token.size() > 1 && is_non_finite(token)) {
            json.append("\"").append(token).append("\"");
        } else {
            json += token;
        }
    }
    return json;
}

} // namespace pickray::io::detail::gltf
