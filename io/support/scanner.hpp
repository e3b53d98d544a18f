#pragma once

#include <pickray/result.hpp>

#include <cstddef>
#include <optional>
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

    [[nodiscard]] std::size_t offset() const { return at_; }
    [[nodiscard]] std::size_t size() const { return text_.size(); }
    void seek(std::size_t offset) { at_ = offset; }

    /// "line 7: " and `cause`. It counts the lines from the start, so is not for every line.
    [[nodiscard]] std::string located(std::size_t offset, std::string_view cause) const;
    [[nodiscard]] Error error_at(std::size_t offset, std::string_view cause) const;
    [[nodiscard]] Error error(std::string_view cause) const { return error_at(at_, cause); }
    /// Takes the next word, and says that it, or the end of the line or file, stands in place of `wanted`.
    std::string unexpected(std::string_view wanted);

    /// Once all is read: refuses a number like 1,234 among decimal points, and warns if nothing showed what it means.
    Result<> check_commas(std::vector<std::string>& warnings) const;

private:
    [[nodiscard]] std::size_t blank_length(std::size_t at) const;
    [[nodiscard]] std::size_t line_end(std::size_t at) const;
    [[nodiscard]] std::optional<std::size_t> continuation(std::size_t at) const;
    [[nodiscard]] bool ends_word(std::size_t start, std::size_t at) const;
    bool unusual_number(double& value);

    std::string_view text_;
    std::size_t at_ = 0;
    bool saw_point_ = false;
    bool saw_comma_ = false;
    std::string_view doubtful_;
};

} // namespace pickray::io::detail
