#pragma once

#include <pickray/result.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::ply {

enum class Type { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64, float16 };

constexpr std::size_t size_of(Type type) {
    if (type == Type::float16) return 2;
    return type == Type::float32 ? 4 : type == Type::float64 ? 8 : std::size_t{1} << static_cast<int>(type) / 2;
}

struct Property {
    std::string name; ///< In lower case.
    Type type = Type::float32;
    std::optional<Type> length_type; ///< Of a list.
};

struct Element {
    std::string name; ///< In lower case.
    std::size_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::optional<std::endian> byte_order; ///< None for text.
    std::vector<Element> elements;         ///< The file is large enough for all of their counts.
    std::vector<std::string> textures;
    std::size_t size = 0;  ///< In bytes.
    bool has_long = false; ///< Whether `long_size` mattered.
};

/// The type `long` has the size that it had on the writer's machine: `long_size`, 4 or 8.
Result<Header> read_header(std::string_view file, std::size_t long_size);

} // namespace pickray::io::detail::ply
