#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Whatever is declared in this namespace throws a Refusal for a file that it cannot use.
namespace pickray::io::detail::gltf {

using JsonTree = std::shared_ptr<const nlohmann::json>;

/// Parses text in any Unicode encoding. Strings that are not Unicode are read as `to_utf8` reads names.
JsonTree parse_json(std::string_view bytes, const std::string& encoding);

/// A place in a file's JSON, which may hold nothing. A value is checked as it is read, so a fault in what is never read
/// does no harm. A refusal names the place, as in `nodes[3].scale`.
class Json {
public:
    /// The whole file, which must outlive this and all that comes from it.
    explicit Json(const nlohmann::json& file) : file_(&file), value_(&file) {}

    /// False for nothing, and for what exporters write in its place: `null`, `[]` and -1.
    explicit operator bool() const;

    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const;

    /// A member of an object, or of nothing. `name` must outlive the result.
    Json operator[](std::string_view name) const;
    [[nodiscard]] Json extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// Of the members that hold something.
    [[nodiscard]] std::vector<std::string_view> names() const;

    /// Of an array; zero for nothing.
    [[nodiscard]] std::size_t size() const;
    /// An element of an array; nothing past its end.
    [[nodiscard]] Json at(std::size_t index) const;
    /// Of an element, in its array.
    [[nodiscard]] std::uint32_t index() const { return steps_[depth_ - 1].index; }

    /// The element of one of the file's own lists, such as "nodes", that this index refers to.
    [[nodiscard]] Json refers_to(std::string_view list) const;
    /// The same, but nothing refers to nothing.
    [[nodiscard]] Json may_refer_to(std::string_view list) const { return *this ? refers_to(list) : *this; }

    [[nodiscard]] std::uint32_t whole() const;
    [[nodiscard]] std::uint32_t whole(std::uint32_t fallback) const { return *this ? whole() : fallback; }
    /// A whole number that counts elements or bytes.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t count(std::size_t fallback) const { return *this ? count() : fallback; }

    /// It is finite.
    [[nodiscard]] double number() const;
    [[nodiscard]] double number(double fallback) const;
    /// For a number that picking does not need: NaN and the like give `fallback` too.
    [[nodiscard]] double lenient_number(double fallback) const;

    template <std::size_t N> [[nodiscard]] std::array<double, N> numbers(std::array<double, N> values) const {
        if (!*this) return values;
        expect_size(N);
        for (std::size_t i = 0; i < N; ++i) values[i] = at(i).number();
        return values;
    }

    [[nodiscard]] bool flag(bool fallback) const;

    /// Empty for nothing.
    [[nodiscard]] std::string_view text() const;
    /// A string, or a number as it is spelt. Empty for nothing.
    [[nodiscard]] std::string spelling() const;
    /// The position of a string among `choices`, whatever its letter case. Nothing is the first.
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> choices) const;

    void expect_size(std::size_t elements) const;
    /// Refuses nothing.
    [[nodiscard]] Json required() const;
    /// `complaint` follows the name of the place.
    [[noreturn]] void refuse(const std::string& complaint) const;

private:
    static constexpr std::uint32_t no_element = std::numeric_limits<std::uint32_t>::max();

    /// A member, and perhaps an element of it.
    struct Step {
        std::string_view name;
        std::uint32_t index = no_element;
    };

    [[noreturn]] void refuse_kind(const char* kind) const;
    [[nodiscard]] std::uint64_t whole_up_to(std::uint64_t largest) const;

    const nlohmann::json* file_;
    const nlohmann::json* value_; ///< Null for nothing.
    std::array<Step, 8> steps_{};
    std::size_t depth_ = 0;
};

/// Calls `visit` with each element of `array`.
template <class Visit> void each_of(const Json& array, Visit visit) {
    for (std::size_t i = 0, size = array.size(); i < size; ++i) visit(array.at(i));
}

} // namespace pickray::io::detail::gltf
