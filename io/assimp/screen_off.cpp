#include "assimp/screening.hpp"

#include "refusal.hpp"
#include "support/encoding.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <vector>

namespace pickray::io::detail {
namespace {

// assimp skips a larger face without a word.
constexpr std::uint64_t most_corners = 9;

// The words of each line that has any, without comments, which assimp takes for vertices.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    std::vector<std::string_view> words;

    void next(const char* wanted) {
        for (words.clear(); words.empty(); ++number_) {
            if (rest_.empty()) malformed("the file is truncated: ", wanted, " should follow line ", number_);
            const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
            const std::string_view line = rest_.substr(0, end);
            rest_.remove_prefix(std::min(rest_.size(), end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1)));
            split(line.substr(0, line.find('#')));
        }
    }

    [[nodiscard]] std::uint64_t integer(std::size_t index) const {
        if (index >= words.size()) refuse("it ends too soon");
        std::uint32_t value = 0;
        const char* end = words[index].data() + words[index].size();
        const auto [stop, error] = std::from_chars(words[index].data(), end, value);
        if (stop != end || error != std::errc{}) refuse(in_quotes(words[index]) + " is not a count or an index");
        return value;
    }

    void copy_to(std::string& text) const {
        for (const std::string_view word : words) text.append(word) += ' ';
        text.back() = '\n';
    }

    [[noreturn]] void refuse(const std::string& cause, ErrorCode code = ErrorCode::malformed_file) const {
        fail(code, "line ", number_, ": ", cause);
    }

private:
    void split(std::string_view line) {
        for (std::size_t at = line.find_first_not_of(" \t"); at < line.size(); at = line.find_first_not_of(" \t", at)) {
            words.push_back(line.substr(at, line.find_first_of(" \t", at) - at));
            at += words.back().size();
        }
    }

    std::string_view rest_;
    std::size_t number_ = 0;
};

// The keyword, which may be left out, as assimp spells it. The counts are then the words of `lines`.
std::string read_keyword(Lines& lines) {
    lines.next("a header");
    std::string keyword = lower_case(lines.words[0]);
    const std::size_t at = keyword.find("off");
    if (at == std::string::npos) return "OFF";
    // One much-used data set has the first count joined to the keyword.
    lines.words[0].remove_prefix(at + 3);
    keyword.resize(at + 3);
    if (lines.words[0].empty()) lines.words.erase(lines.words.begin());
    if (lines.words.empty()) lines.next("the counts");
    for (char& c : keyword) c = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    return keyword;
}

} // namespace

std::string screen_off(std::string_view bytes) {
    std::string storage;
    Lines lines(value_of(decode_text(bytes, storage)));
    std::string text = read_keyword(lines);
    const std::uint64_t vertices = lines.integer(0);
    const std::uint64_t faces = lines.integer(1);
    text += sentence('\n', vertices, ' ', faces, " 0\n");

    for (std::uint64_t i = 0; i < vertices; ++i) {
        lines.next("a vertex");
        if (lines.words.size() < 3) lines.refuse("a vertex needs three coordinates");
        lines.copy_to(text);
    }
    for (std::uint64_t i = 0; i < faces; ++i) {
        lines.next("a face");
        const std::uint64_t corners = lines.integer(0);
        if (corners == 0) lines.refuse("a face has no corners");
        for (std::size_t corner = 1; corner <= corners; ++corner) {
            if (lines.integer(corner) < vertices) continue;
            lines.refuse(
                sentence("index ", lines.integer(corner), " is out of range: there are ", vertices, " vertices"));
        }
        if (corners > most_corners) {
            lines.refuse("OFF faces of more than nine corners are not supported", ErrorCode::unsupported);
        }
        lines.copy_to(text);
    }
    return text;
}

} // namespace pickray::io::detail
