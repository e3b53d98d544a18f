#include "common/scanner.hpp"

#include "common/encoding.hpp"

#include <algorithm>

namespace pickray::io::detail {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_ascii_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

// Unicode's spaces, and the byte order marks that joining files leaves inside them.
std::size_t unicode_blank_length(std::string_view text) {
    if (text.size() > 2 && text.starts_with("\xE2\x80") && static_cast<unsigned char>(text[2]) <= 0x8B) return 3;
    for (const std::string_view blank : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x81\x9F", "\xE3\x80\x80", "\xEF\xBB\xBF"}) {
        if (text.starts_with(blank)) return blank.size();
    }
    return 0;
}

/// Whether `text` goes on as a number does whose thousands are set apart by such a space, as in French.
bool starts_with_thousands(std::string_view text) {
    const std::size_t blank = unicode_blank_length(text);
    return blank > 0 && std::min(text.find_first_not_of("0123456789", blank), text.size()) == blank + 3;
}

std::string_view trim_end(std::string_view text) {
    while (!text.empty() && is_ascii_blank(text.back())) text.remove_suffix(1);
    return text;
}

} // namespace

std::size_t Scanner::blank_length(std::size_t at) const {
    if (is_ascii_blank(text_[at])) return is_line_end(text_[at]) ? 0 : 1;
    return unicode_blank_length(text_.substr(at));
}

std::size_t Scanner::line_end(std::size_t at) const {
    while (at < text_.size() && !is_line_end(text_[at])) ++at;
    return at;
}

/// Where the line goes on, if `at` is a backslash that ends it.
std::optional<std::size_t> Scanner::continuation(std::size_t at) const {
    if (text_[at++] != '\\') return std::nullopt;
    while (at < text_.size() && (text_[at] == ' ' || text_[at] == '\t')) ++at;
    if (at < text_.size() && text_[at] == '#') at = line_end(at);
    if (at == text_.size()) return at;
    if (!is_line_end(text_[at])) return std::nullopt;
    if (text_.substr(at).starts_with("\r\r\n")) return at + 3;
    return at + (text_.substr(at).starts_with("\r\n") ? 2 : 1);
}

bool Scanner::skip_unusual_blanks() {
    std::size_t at = at_;
    while (at < text_.size() && !is_plain(text_[at]) && !is_line_end(text_[at])) {
        if (text_[at] == '#') {
            at = line_end(at);
        } else if (const std::size_t length = blank_length(at); length > 0) {
            at += length;
        } else if (const auto next = continuation(at)) {
            at = *next;
        } else {
            break;
        }
    }
    at_ = at;
    return at < text_.size() && !is_line_end(text_[at]);
}

void Scanner::skip_line() { at_ = line_end(at_); }

bool Scanner::ends_word(std::size_t start, std::size_t at) const {
    if (is_ascii_blank(text_[at])) return true;
    if (text_[at] != '#') return blank_length(at) > 0 || continuation(at).has_value();
    const std::string_view from = text_.substr(text_[start] == '-' ? start + 1 : start);
    return !(from.starts_with("1.#IN") || from.starts_with("1.#QNA") || from.starts_with("1.#SNA"));
}

std::size_t Scanner::unusual_word_end(std::size_t start, std::size_t at) const {
    while (at < text_.size() && (is_plain(text_[at]) || !ends_word(start, at))) ++at;
    return at;
}

bool Scanner::unusual_number(double& value) {
    const std::size_t start = at_;
    const std::string_view spelling = word();
    std::string joined(spelling);
    // Where such spaces part the numbers too, none is taken to be within one.
    const bool may_be_grouped = start == 0 || is_ascii_blank(text_[start - 1]);
    while (may_be_grouped && joined.find_first_not_of("+-0123456789") == std::string::npos &&
           starts_with_thousands(text_.substr(at_))) {
        joined += word();
    }
    const std::optional<Number> parsed = parse_number(joined);
    if (!parsed) {
        at_ = start;
        return false;
    }
    saw_point_ = saw_point_ || parsed->mark == DecimalMark::point;
    saw_comma_ = saw_comma_ || parsed->mark == DecimalMark::comma;
    if (parsed->mark == DecimalMark::doubtful_comma && doubtful_.empty()) doubtful_ = spelling;
    value = parsed->value;
    return true;
}

std::string Scanner::name() {
    std::string whole;
    for (bool goes_on = true; goes_on;) {
        while (at_ < text_.size() && blank_length(at_) > 0) at_ += blank_length(at_);
        const std::size_t start = at_;
        const std::size_t end = line_end(start);
        std::optional<std::size_t> next;
        std::size_t at = start;
        for (; at < end; ++at) {
            if (at > start && !is_ascii_blank(text_[at - 1])) continue;
            if (text_[at] == '#' && (at + 1 == end || is_ascii_blank(text_[at + 1]))) break;
            next = continuation(at);
            if (next) break;
        }
        if (!whole.empty() && at > start) whole += ' ';
        whole += trim_end(text_.substr(start, at - start));
        goes_on = next.has_value();
        at_ = next.value_or(end);
    }
    return whole;
}

std::string Scanner::located(std::size_t offset, std::string_view cause) const {
    std::size_t line = 1;
    for (std::size_t i = 0; i < offset; ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) ++line;
    }
    return "line " + std::to_string(line) + ": " + std::string(cause);
}

Error Scanner::error_at(std::size_t offset, std::string_view cause) const {
    return {ErrorCode::malformed_file, located(offset, cause)};
}

std::string Scanner::unexpected(std::string_view wanted) {
    const std::string_view found = word();
    const std::string expected = "expected " + std::string(wanted);
    if (!found.empty()) return expected + ", but found " + in_quotes(found);
    Scanner ahead = *this;
    return expected + (ahead.next_content() ? ", but the line ends" : ", but the file ends: it is truncated");
}

Result<> Scanner::check_commas(std::vector<std::string>& warnings) const {
    if (doubtful_.empty() || (saw_comma_ && !saw_point_)) return {};
    const auto offset = static_cast<std::size_t>(doubtful_.data() - text_.data());
    const std::string subject = "the comma in the number " + in_quotes(doubtful_);
    if (saw_point_) {
        return error_at(offset, subject + " is ambiguous, since other numbers have a decimal point: write it without");
    }
    warnings.push_back(located(offset, subject + " was read as a decimal comma, not as a thousands separator"));
    return {};
}

} // namespace pickray::io::detail
