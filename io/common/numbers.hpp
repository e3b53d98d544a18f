#pragma once

#include "common/bytes.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace pickray::io::detail {

/// What a number's punctuation tells of its file.
enum class DecimalMark {
    none,
    point,
    comma,
    doubtful_comma, ///< As in 1,234, which may also be over a thousand. It is read as a decimal comma.
};

struct Number {
    double value = 0;
    DecimalMark mark = DecimalMark::none;
};

/// Appends the digits that `at` starts with to `sum`, which may wrap round, and gives their end.
inline const char* read_digits(const char* at, const char* end, std::uint64_t& sum) {
    for (; at != end && *at >= '0' && *at <= '9'; ++at) sum = 10 * sum + static_cast<unsigned>(*at - '0');
    return at;
}

struct Digits {
    std::uint32_t value = 0;
    std::uint32_t count = 0;
};

/// The digits that the eight bytes from `at` start with, read in one step.
inline Digits leading_digits(const char* at) {
    constexpr std::uint64_t each_byte = 0x0101010101010101;
    std::uint64_t digits = read_scalar<std::uint64_t>(at) ^ '0' * each_byte;
    const std::uint64_t over_nine = (digits | (digits + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
    const auto count = static_cast<std::uint32_t>(std::countr_zero(over_nine)) / 8;
    if (count == 0) return {};
    // The shift drops what follows and leaves leading zeros. Neighbours then join into twos, fours and the whole.
    digits <<= 64 - 8 * count;
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
    return {static_cast<std::uint32_t>(digits * 10'000 + (digits >> 32)), count};
}

/// As `read_digits`, but quicker for more than a few digits.
inline const char* read_many_digits(const char* at, const char* end, std::uint64_t& sum) {
    static constexpr std::array<std::uint64_t, 9> scales{1,       10,        100,        1000,       10'000,
                                                         100'000, 1'000'000, 10'000'000, 100'000'000};
    if (end - at < 8) return read_digits(at, end, sum);
    const auto [value, count] = leading_digits(at);
    sum = sum * scales[count] + value;
    return count < 8 ? at + count : read_digits(at + 8, end, sum);
}

/// Reads a decimal from `at` if one exact operation gives it, as it does for nearly all that files hold: its digits and
/// its power of ten are then both doubles (Clinger 1990). Gives its end, or null for anything else.
inline const char* read_short_decimal(const char* at, const char* end, double& value, bool& has_point) {
    static constexpr std::array<double, 23> powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const auto take = [&](char c) {
        const bool found = at != end && *at == c;
        at += found ? 1 : 0;
        return found;
    };
    const auto advance = [&](const char* to) { return to - std::exchange(at, to); };
    const bool negative = take('-');
    std::uint64_t mantissa = 0;
    const std::ptrdiff_t whole = advance(read_digits(at, end, mantissa));
    has_point = take('.');
    const std::ptrdiff_t decimals = has_point ? advance(read_many_digits(at, end, mantissa)) : 0;
    if (whole + decimals == 0 || whole + decimals > 19 || mantissa >> 53 != 0) return nullptr;
    std::ptrdiff_t power = -decimals;
    if (at != end && (*at | 0x20) == 'e') {
        ++at;
        const bool down = !take('+') && take('-');
        std::uint64_t exponent = 0;
        if (const std::ptrdiff_t length = advance(read_digits(at, end, exponent)); length == 0 || length > 3)
            return nullptr;
        power += (down ? -1 : 1) * static_cast<std::ptrdiff_t>(exponent);
        if (power < -22 || power > 22) return nullptr;
    }
    const auto digits = static_cast<double>(static_cast<std::int64_t>(mantissa));
    const double magnitude = power < 0 ? digits / powers[static_cast<std::size_t>(-power)]
                                       : digits * powers[static_cast<std::size_t>(power)];
    value = negative ? -magnitude : magnitude;
    return at;
}

/// Reads the number that `text` starts with, as C writes it, and gives its length: zero if there is none.
std::size_t read_plain_number(std::string_view text, double& value);

/// Reads a whole word in any spelling, whatever the locale. It may be a NaN or an infinity.
std::optional<Number> parse_number(std::string_view word);

} // namespace pickray::io::detail
