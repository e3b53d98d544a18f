#pragma once

#include <cstddef>
#include <iterator>
#include <limits>
#include <span>
#include <type_traits>

namespace pickray {

/// The type of the numbers in a buffer.
enum class Scalar {
    unknown, ///< Told from the size of an element, and from what the buffer is used for.
    float32,
    float64,
    uint8,
    uint16,
    uint32,
    int8,
    int16,
    int32,
    other,   ///< A type that pickray does not read.
    float16, ///< IEEE 754 half precision.
};

/// A view of `count` elements, `stride` bytes apart, in the caller's memory. Make one with `strided`.
/// No alignment is needed, and nothing is read past the last element.
struct Strided {
    const void* data = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    Scalar scalar = Scalar::unknown;
    std::size_t element_size = 0; ///< In bytes; 0 stands for as many numbers as the use needs.
    bool is_stated = false;       ///< Set by `as`: `scalar` is meant, even where bytes usually stand for floats.

    /// The same bytes, read as numbers of another type: for halves, which C++20 has no type for, and for raw bytes.
    /// A range of single bytes is regrouped into packed numbers; otherwise the count and stride stay as they are.
    [[nodiscard]] constexpr Strided as(Scalar type) const { return {data, count, stride, type, element_size, true}; }
};

namespace detail {
// A half has eleven digits, which tells it from a bfloat16. A compiler's own type, such as `_Float16` or `__fp16`,
// shows that by holding 1025; a library's class says so in its `numeric_limits`.
template <class T> constexpr bool is_half() {
    if constexpr (std::is_class_v<T>) {
        using Limits = std::numeric_limits<std::conditional_t<sizeof(T) == 2, T, int>>;
        return Limits::digits == 11 && !Limits::is_integer;
    } else if constexpr (sizeof(T) == 2 && !std::is_enum_v<T> && !std::is_array_v<T> && !std::is_union_v<T> &&
                         !std::is_reference_v<T>) {
        return static_cast<int>(static_cast<T>(1025)) == 1025 && static_cast<int>(static_cast<T>(2049)) == 2048;
    } else {
        return false;
    }
}

template <class T> constexpr Scalar scalar_of() {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::is_same_v<Plain, float>) {
        return Scalar::float32;
    } else if constexpr (std::is_same_v<Plain, double>) {
        return Scalar::float64;
    } else if constexpr (std::is_same_v<Plain, char> || std::is_same_v<Plain, std::byte> || std::is_void_v<Plain>) {
        return Scalar::unknown;
    } else if constexpr (std::is_integral_v<Plain>) {
        constexpr bool is_signed = std::is_signed_v<Plain>;
        if (sizeof(Plain) == 1) return is_signed ? Scalar::int8 : Scalar::uint8;
        if (sizeof(Plain) == 2) return is_signed ? Scalar::int16 : Scalar::uint16;
        if (sizeof(Plain) == 4) return is_signed ? Scalar::int32 : Scalar::uint32;
        return Scalar::other;
    } else if constexpr (std::is_array_v<Plain>) {
        return scalar_of<std::remove_all_extents_t<Plain>>();
    } else if constexpr (is_half<Plain>()) {
        return Scalar::float16;
    } else if constexpr (requires(Plain & value) {
                             requires std::is_arithmetic_v<decltype(value.x)> || is_half<decltype(value.x)>();
                         }) {
        return scalar_of<decltype(Plain::x)>();
    } else if constexpr (std::is_class_v<Plain> && requires(Plain & value) { value[0]; }) {
        return scalar_of<decltype(std::declval<Plain&>()[0])>();
    } else {
        return std::is_class_v<Plain> ? Scalar::unknown : Scalar::other;
    }
}

// A temporary container would be gone before the view is used.
template <class R>
concept LastingRange = (std::is_lvalue_reference_v<R> ||
                        std::ranges::enable_borrowed_range<std::remove_cvref_t<R>>)&&requires(R& range) {
    std::data(range);
    std::size(range);
};
} // namespace detail

/// All of a contiguous range. Plain numbers are grouped as the use needs: `float`s in threes for positions.
template <detail::LastingRange R> [[nodiscard]] Strided strided(R&& range) {
    using Element = std::remove_reference_t<decltype(*std::data(range))>;
    return {std::data(range), static_cast<std::size_t>(std::size(range)), sizeof(Element), detail::scalar_of<Element>(),
            sizeof(Element)};
}

/// One member of each element of a contiguous range: a `float[3]`, `std::array`, `XMFLOAT3`, `glm::vec3` or the like.
template <detail::LastingRange R, class Member, class Element>
[[nodiscard]] Strided strided(R&& range, Member Element::*member) {
    const auto count = static_cast<std::size_t>(std::size(range));
    return {count > 0 ? &(std::data(range)->*member) : nullptr, count, sizeof(*std::data(range)),
            detail::scalar_of<Member>(), sizeof(Member)};
}

/// `count` elements, `stride` bytes apart. `first` points to the first element, or to its first number.
template <class T> [[nodiscard]] Strided strided(const T* first, std::size_t count, std::size_t stride) {
    std::size_t element_size = 0;
    if constexpr (std::is_class_v<T> || std::is_array_v<T>) element_size = sizeof(T);
    return {first, count, stride, detail::scalar_of<T>(), element_size};
}

/// Who keeps a buffer's contents.
enum class Storage {
    copy,   ///< pickray; the buffer may be freed after the call.
    borrow, ///< The caller, unchanged, for as long as anything holds what was created from it.
};

} // namespace pickray
