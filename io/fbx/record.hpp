#pragma once

#include "common/budget.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// The tree of records that a binary and a text FBX file both are. It views the file's bytes. All here throws a Refusal.
namespace pickray::io::detail::fbx {

struct Value {
    enum class Kind : std::uint8_t { number, text, text_array, binary_array };

    Kind kind = Kind::number;
    char element_type = 0; ///< Of a binary array: 'b', 'i', 'l', 'f' or 'd'.
    bool deflated = false;
    std::endian order = std::endian::little;
    std::uint32_t count = 0; ///< Of an array's elements, as the file declares it.
    double number = 0;
    std::int64_t integer = 0; ///< Exact where `number` is not: ids and times take all 64 bits.
    std::string_view bytes;   ///< A text, or an array that is not yet decoded.
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or else a record with nothing in it.
    [[nodiscard]] const Record& operator[](std::string_view child) const;
    explicit operator bool() const { return !name.empty(); }

    /// Empty, or `otherwise`, if there is no such value.
    [[nodiscard]] std::string_view text(std::size_t index = 0) const;
    [[nodiscard]] double number(std::size_t index = 0, double otherwise = 0) const;
    [[nodiscard]] std::int64_t integer(std::size_t index = 0, std::int64_t otherwise = 0) const;
};

/// Real files nest about seven deep.
inline constexpr int deepest_record = 64;

struct File {
    Record root;
    std::int64_t version = 0; ///< 7400 for FBX 7.4; zero if the file does not say.
    bool is_text = false;
};

inline constexpr std::string_view binary_signature = "Kaydara FBX Binary";

File parse_binary(std::string_view bytes);
File parse_text(std::string_view text);

/// The numbers between the braces of a text array.
std::vector<double> parse_text_array(std::string_view text);

/// The numbers of a record that holds an array; none for an empty record.
std::vector<double> array_of(const Record& record, Budget& budget);

} // namespace pickray::io::detail::fbx
