#pragma once

#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// JSON that people may have written, read strictly, with messages that name the member.
namespace pickray::app {

/// As UTF-8, from that or from UTF-16 with a byte order mark. Of UTF-16 that is cut short or broken, what comes before.
[[nodiscard]] std::string decoded_text(std::string bytes);

/// What one pass over a text finds, up to its first fault of syntax.
struct JsonSurvey {
    std::set<std::string> keys;          ///< Of the outermost object.
    std::string format;                  ///< Its member of that name, if that is a string.
    std::optional<std::string> repeated; ///< The first member that is given twice, as `Member` names it.
    std::optional<std::string> fault;
};
[[nodiscard]] JsonSurvey survey_json(const std::string& text);

/// A value and its place, such as `models[2].path`. Whatever is not as asked throws an `Error`.
class Member {
public:
    explicit Member(const nlohmann::ordered_json* json, std::string place = {})
        : json_(json), place_(std::move(place)) {}

    /// Whether it is there.
    explicit operator bool() const { return json_ != nullptr; }
    [[nodiscard]] Member operator[](const std::string& key) const;
    /// It must be an object with no other keys, since a misspelt one would otherwise be lost in silence.
    void allow_only(const std::vector<std::string_view>& allowed) const;
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] std::vector<Member> elements() const;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] std::uint64_t whole() const;
    /// False if it is not there.
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::vector<double> numbers(std::size_t count) const;
    [[nodiscard]] Vec3 vector() const;

    [[noreturn]] void refuse(const std::string& cause, ErrorCode code = ErrorCode::malformed_file) const;

private:
    [[nodiscard]] const nlohmann::ordered_json& value() const;

    const nlohmann::ordered_json* json_;
    std::string place_;
};

} // namespace pickray::app
