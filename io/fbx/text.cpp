#include "common/encoding.hpp"
#include "common/numbers.hpp"
#include "common/refusal.hpp"
#include "fbx/record.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

namespace pickray::io::detail::fbx {
namespace {

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool ends_token(char c) { return is_space(c) || c == ',' || c == ':' || c == '{' || c == '}' || c == ';' || c == '"'; }

std::optional<double> number_in(std::string_view word) {
    double value = 0;
    if (!word.empty() && read_plain_number(word, value) == word.size()) return value;
    const std::optional<Number> spelled = parse_number(word);
    return spelled ? std::optional(spelled->value) : std::nullopt;
}

// A word that is no number, such as the T of `Shading: T`, is a text.
Value value_in(std::string_view word) {
    const std::optional<double> number = number_in(word);
    if (!number) return {.kind = Value::Kind::text, .bytes = word};
    Value value{.number = *number, .integer = std::abs(*number) < 0x1p63 ? static_cast<std::int64_t>(*number) : 0};
    const bool negative = word.starts_with('-');
    const char* end = word.data() + word.size();
    if (std::uint64_t whole = 0; std::from_chars(word.data() + (negative ? 1 : 0), end, whole).ptr == end) {
        value.integer = static_cast<std::int64_t>(negative ? 0 - whole : whole);
    }
    return value;
}

class TextParser {
public:
    explicit TextParser(std::string_view text) : text_(text) {}

    std::vector<Record> records(int depth) {
        if (depth > deepest_record) refuse("the records are nested too deeply");
        std::vector<Record> list;
        while (skip_spaces() && text_[at_] != '}') list.push_back(record(depth));
        if (depth == 0 && at_ < text_.size()) refuse("this '}' closes nothing");
        if (depth > 0 && !accept('}')) refuse("the file is truncated: a '{' is not closed");
        return list;
    }

    std::vector<double> numbers() {
        std::vector<double> list;
        if (at_name()) {
            word();
            accept(':');
        }
        while (skip_spaces()) {
            if (accept(',')) continue;
            double value = 0;
            const std::size_t length = read_plain_number(text_.substr(at_), value);
            if (length > 0 && (at_ + length == text_.size() || ends_token(text_[at_ + length]))) {
                at_ += length;
                list.push_back(value);
                continue;
            }
            const std::string_view rest = text_.substr(at_, 1);
            const std::string_view spelled = word();
            const std::optional<double> number = number_in(spelled);
            if (!number) malformed("expected a number, but found ", in_quotes(spelled.empty() ? rest : spelled));
            list.push_back(*number);
        }
        return list;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        const std::string_view before = text_.substr(0, at_);
        const auto breaks = [&](char c) { return std::count(before.begin(), before.end(), c); };
        malformed("line ", 1 + std::max(breaks('\n'), breaks('\r')), ": ", cause);
    }

    void skip_to(std::string_view any_of) { at_ = std::min(text_.find_first_of(any_of, at_), text_.size()); }

    // Skips comments too. False at the end of the text.
    bool skip_spaces() {
        while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == ';')) {
            if (text_[at_++] == ';') skip_to("\r\n");
        }
        return at_ < text_.size();
    }

    bool accept(char c) {
        if (!skip_spaces() || text_[at_] != c) return false;
        ++at_;
        return true;
    }

    std::string_view word() {
        const std::size_t start = at_;
        while (at_ < text_.size() && !ends_token(text_[at_])) ++at_;
        return text_.substr(start, at_ - start);
    }

    bool at_name() {
        skip_spaces();
        TextParser ahead = *this;
        return !ahead.word().empty() && ahead.accept(':');
    }

    Value quoted() {
        const std::size_t end = text_.find('"', at_);
        if (end == std::string_view::npos) refuse("the file is truncated: a quotation is not closed");
        const std::size_t start = std::exchange(at_, end + 1);
        return {.kind = Value::Kind::text, .bytes = text_.substr(start, end - start)};
    }

    // Its numbers are read when they are wanted, which those of tangents and edges never are.
    Value array() {
        const auto count = static_cast<std::uint32_t>(value_in(word()).integer);
        if (!skip_spaces()) refuse("the file is truncated: it ends before the numbers of an array");
        if (!accept('{')) refuse("expected '{' after the length of an array");
        const std::size_t start = at_;
        std::size_t end = text_.find('}', at_);
        while (end != std::string_view::npos) {
            const std::size_t comment = text_.substr(0, end).find(';', at_);
            if (comment == std::string_view::npos) break;
            at_ = comment;
            skip_to("\r\n");
            if (at_ > end) end = text_.find('}', at_);
        }
        if (end == std::string_view::npos) refuse("the file is truncated: an array is not closed");
        at_ = end + 1;
        return {.kind = Value::Kind::text_array, .count = count, .bytes = text_.substr(start, end - start)};
    }

    Record record(int depth) {
        const std::size_t start = at_;
        Record result{word()};
        if (result.name.empty() || !accept(':')) {
            if (at_ == text_.size()) refuse("the file is truncated: it ends within a name");
            at_ = start;
            refuse("expected a name and a colon, but found " +
                   in_quotes(result.name.empty() ? text_.substr(at_, 1) : result.name));
        }
        while (skip_spaces() && text_[at_] != '}' && !at_name()) {
            if (accept('{')) {
                result.children = records(depth + 1);
                break;
            }
            if (accept(',')) continue;
            if (accept(':')) refuse("a colon has no name before it");
            result.values.push_back(accept('"') ? quoted() : accept('*') ? array() : value_in(word()));
        }
        return result;
    }

    std::string_view text_;
    std::size_t at_ = 0;
};

} // namespace

File parse_text(std::string_view text) {
    File file{.root = {.children = TextParser(text).records(0)}, .is_text = true};
    file.version = file.root["FBXHeaderExtension"]["FBXVersion"].integer();
    return file;
}

std::vector<double> parse_text_array(std::string_view text) { return TextParser(text).numbers(); }

} // namespace pickray::io::detail::fbx
