#pragma once

#include "common/numbers.hpp"

#include <pickray/result.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail {

/// Whether `word` is `keyword`, which is given in lower case, in any letter case.
inline bool is_keyword(std::string_view word, std::string_view keyword) {
    if (word.size() != keyword.size()) return false;
    if (word == keyword) return true;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if ((word[i] >= 'A' && word[i] <= 'Z' ? word[i] - 'A' + 'a' : word[i]) != keyword[i]) return false;
    }
    return true;
}

/// Reads the words, numbers and names of a text format. Lines end in LF, CR or both and go on after a backslash, `#`
/// starts a comment, and control characters and Unicode's spaces are blanks. Only `next_content` leaves
/// a line. The text must outlive the scanner.
class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    /// Skips blanks and comments. False if the line has nothing more.
    bool more_on_line();
    /// Skips blanks, comments and line ends. False if the text has nothing more.
    bool next_content();
    /// Leaves the line unread, up to its end, even if that has a backslash.
    void skip_line();

    /// The next word of the line; empty if there is none.
    std::string_view word();
    /// Takes the next word of the line if it is `keyword`.
    bool accept(std::string_view keyword);
    /// Takes the next word of the line if it is a number, which may be a NaN or an infinity.
    bool number(double& value);
    /// The rest of the line, whole. Only a `#` between blanks starts a comment, and only a backslash after one goes on.
    std::string name();

    /// At a line's end, takes the next line if it has only plain numbers between spaces, and no more than `values`
    /// holds. Gives their count, or zero if it took nothing. It is a quicker way to what `number` gives.
    std::size_t line_of_numbers(std::span<double> values);
    /// The same for a line of whole numbers that have up to nine digits and no sign.
    std::size_t line_of_numbers(std::span<std::uint32_t> values);

    /// Takes `keyword` if it comes next, spelled just so, after nothing but ASCII white space. It is a quicker way
    /// to what `next_content` and `accept` give.
    template <std::size_t Size> bool accept_plain(const char (&keyword)[Size]);

    [[nodiscard]] std::size_t offset() const { return at_; }
    [[nodiscard]] std::size_t size() const { return text_.size(); }
    void seek(std::size_t offset) { at_ = offset; }

    /// "line 7: " and `cause`. It counts the lines from the start, so is not for every line.
    [[nodiscard]] std::string located(std::size_t offset, std::string_view cause) const;
    [[nodiscard]] Error error_at(std::size_t offset, std::string_view cause) const;
    [[nodiscard]] Error error(std::string_view cause) const { return error_at(at_, cause); }
    /// Takes the next word, and says that it, or the end of the line or file, stands in place of `wanted`.
    std::string unexpected(std::string_view wanted);

    [[nodiscard]] bool saw_doubtful_comma() const { return !doubtful_.empty(); }
    /// Once all is read: refuses a number like 1,234 among decimal points, and warns if nothing showed what it means.
    Result<> check_commas(std::vector<std::string>& warnings) const;

private:
    [[nodiscard]] std::size_t blank_length(std::size_t at) const;
    [[nodiscard]] std::size_t line_end(std::size_t at) const;
    [[nodiscard]] std::optional<std::size_t> continuation(std::size_t at) const;
    [[nodiscard]] bool ends_word(std::size_t start, std::size_t at) const;

    // The inline calls above deal with plain ASCII between spaces, and leave all else to these.
    bool skip_unusual_blanks();
    [[nodiscard]] std::size_t unusual_word_end(std::size_t start, std::size_t at) const;
    bool unusual_number(double& value);

    /// Looks for a decimal point in the numbers that were read since `start`.
    void note_point(std::size_t start) {
        if (!saw_point_) saw_point_ = text_.substr(start, at_ - start).find('.') != std::string_view::npos;
    }

    /// `read` gives the end of the value that it stored, or null.
    template <class Value, class Read> std::size_t line_of(std::span<Value> values, Read read);

    /// Whether a byte is part of a word whatever surrounds it.
    static bool is_plain(char c) {
        static constexpr std::array<bool, 256> plain = [] {
            std::array<bool, 256> table{};
            for (std::size_t i = '!'; i < 0x80; ++i) table[i] = i != '#' && i != '\\';
            return table;
        }();
        return plain[static_cast<unsigned char>(c)];
    }
    [[nodiscard]] bool is_break(std::size_t at) const {
        return at == text_.size() || static_cast<unsigned char>(text_[at]) <= ' ';
    }

    std::string_view text_;
    std::size_t at_ = 0;
    bool saw_point_ = false;
    bool saw_comma_ = false;
    std::string_view doubtful_;
};

inline bool Scanner::more_on_line() {
    std::size_t at = at_;
    while (at < text_.size() && text_[at] == ' ') ++at;
    at_ = at;
    if (at == text_.size() || text_[at] == '\n' || text_[at] == '\r') return false;
    return is_plain(text_[at]) || skip_unusual_blanks();
}

inline bool Scanner::next_content() {
    for (; !more_on_line(); ++at_) {
        if (at_ == text_.size()) return false;
    }
    return true;
}

inline std::string_view Scanner::word() {
    if (!more_on_line()) return {};
    const std::size_t start = at_;
    std::size_t at = start + 1;
    while (at < text_.size() && is_plain(text_[at])) ++at;
    at_ = is_break(at) ? at : unusual_word_end(start, at);
    return {text_.data() + start, at_ - start};
}

inline bool Scanner::accept(std::string_view keyword) {
    if (!more_on_line() || (text_[at_] | 0x20) != (keyword[0] | 0x20)) return false;
    const std::size_t start = at_;
    const std::size_t end = start + keyword.size();
    if (end <= text_.size() && std::string_view(text_.data() + start, keyword.size()) == keyword && is_break(end)) {
        at_ = end;
        return true;
    }
    if (is_keyword(word(), keyword)) return true;
    at_ = start;
    return false;
}

template <std::size_t Size> inline bool Scanner::accept_plain(const char (&keyword)[Size]) {
    std::size_t at = at_;
    while (at < text_.size() && (text_[at] == ' ' || (text_[at] >= '\t' && text_[at] <= '\r'))) ++at;
    const std::size_t end = at + Size - 1;
    if (end > text_.size() || std::memcmp(text_.data() + at, keyword, Size - 1) != 0 || !is_break(end)) return false;
    at_ = end;
    return true;
}

inline bool Scanner::number(double& value) {
    if (!more_on_line()) return false;
    const std::size_t length = read_plain_number({text_.data() + at_, text_.size() - at_}, value);
    if (length == 0 || !is_break(at_ + length)) return unusual_number(value);
    at_ += length;
    note_point(at_ - length);
    return true;
}

template <class Value, class Read> inline std::size_t Scanner::line_of(std::span<Value> values, Read read) {
    const char* at = text_.data() + at_;
    const char* const end = text_.data() + text_.size();
    while (at != end && (*at == '\n' || *at == '\r' || *at == ' ')) ++at;
    for (std::size_t count = 0; count < values.size();) {
        at = read(at, end, values[count++]);
        if (at == nullptr || at == end || static_cast<unsigned char>(*at) > ' ') return 0;
        while (*at == ' ') {
            if (++at == end) return 0;
        }
        if (*at == '\n' || *at == '\r') {
            at_ = static_cast<std::size_t>(at - text_.data());
            return count;
        }
    }
    return 0;
}

inline std::size_t Scanner::line_of_numbers(std::span<double> values) {
    const std::size_t start = at_;
    const std::size_t count = line_of(values, [](const char* at, const char* end, double& value) {
        const std::size_t length = read_plain_number({at, static_cast<std::size_t>(end - at)}, value);
        return length == 0 ? nullptr : at + length;
    });
    note_point(start);
    return count;
}

inline std::size_t Scanner::line_of_numbers(std::span<std::uint32_t> values) {
    return line_of(values, [](const char* at, const char* end, std::uint32_t& value) {
        // Nine digits cannot overflow, which spares each the checks of `from_chars`.
        const char* const start = at;
        std::uint32_t sum = 0;
        for (; at != end && *at >= '0' && *at <= '9'; ++at) sum = 10 * sum + static_cast<std::uint32_t>(*at - '0');
        value = sum;
        return at == start || at - start > 9 ? nullptr : at;
    });
}

} // namespace pickray::io::detail
