#pragma once

#include "math/numbers.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace pickray::detail {

/// A Morton code of a box's centre and size that needs no bounds of the scene, and so never goes out of date.
///
/// Like a floating-point number, it is an exponent and then digits. Each level has four: whether the box is about as
/// large as the level's cell, which sets large boxes apart from the small ones around them (Vinkler, Bittner and
/// Havran, "Extended Morton Codes", 2017), and one for each axis. The coordinates are written in base -2. That needs no
/// sign, and puts the borders of cells at thirds, so that a floor at zero or at any round number is not cut in two. An
/// item's number comes last, which makes the codes of coincident boxes differ.
class BoxCode {
public:
    /// Counts from the most significant.
    using Bit = std::uint8_t;

    BoxCode() = default;

    BoxCode(const Box& box, std::uint32_t item) {
        const Vec3 center = box.center();
        const double size = max_component(box.size());
        // The exponent of the last digit. It is even, so that a level's sign does not depend on the box.
        const unsigned last = (std::max(exponent_of(std::max(max_norm(center), size)), 64U) - 56) & ~1U;
        const Vec3 scaled = center * std::bit_cast<double>(std::uint64_t{2046 - last} << 52);
        const std::array<std::uint64_t, 4> digits{
            exponent_of(size) >= last ? std::uint64_t{1} << (exponent_of(size) - last) : 0, negabinary(scaled.x),
            negabinary(scaled.z), negabinary(scaled.y)};
        const auto zeros = static_cast<unsigned>(std::countl_zero(digits[0] | digits[1] | digits[2] | digits[3] | 1));

        words_ = {0, 0, 0, item};
        for (const std::uint64_t number : digits) {
            const std::uint64_t aligned = number << zeros;
            words_[0] = words_[0] << 1 | every_fourth(aligned >> 52);
            words_[1] = words_[1] << 1 | every_fourth(aligned >> 36);
            words_[2] = words_[2] << 1 | every_fourth(aligned >> 20);
        }
        words_[0] |= std::uint64_t{last + 64 - zeros} << 48;
    }

    /// A code that says nothing of a place. All such part from every other at the first bit.
    static BoxCode unplaced(std::uint32_t item) {
        BoxCode code;
        code.words_ = {std::uint64_t{1} << 63, 0, 0, item};
        return code;
    }

    [[nodiscard]] bool operator[](Bit bit) const { return (words_[bit / 64U] << bit % 64U) >> 63 != 0; }

    /// The first 64 bits, which nearly always settle the order.
    [[nodiscard]] std::uint64_t prefix() const { return words_[0]; }

    /// The first bit in which two codes differ, or the last if they are equal.
    friend Bit first_difference(const BoxCode& a, const BoxCode& b) {
        std::size_t word = 0;
        while (word < 3 && a.words_[word] == b.words_[word]) ++word;
        const int same = std::countl_zero((a.words_[word] ^ b.words_[word]) | 1);
        return static_cast<Bit>(64 * word + static_cast<std::size_t>(same));
    }

private:
    /// With its bias. `value` is not negative.
    static unsigned exponent_of(double value) {
        return static_cast<unsigned>(std::bit_cast<std::uint64_t>(value) >> 52) & 0x7FF;
    }

    static std::uint64_t negabinary(double value) {
        constexpr std::uint64_t negative_digits = 0xAAAAAAAAAAAAAAAA;
        return (static_cast<std::uint64_t>(static_cast<std::int64_t>(value)) + negative_digits) ^ negative_digits;
    }

    /// The lowest sixteen bits, with three zeros before each.
    static std::uint64_t every_fourth(std::uint64_t bits) {
        bits &= 0xFFFF;
        bits = (bits | bits << 24) & 0x000000FF000000FF;
        bits = (bits | bits << 12) & 0x000F000F000F000F;
        bits = (bits | bits << 6) & 0x0303030303030303;
        return (bits | bits << 3) & 0x1111111111111111;
    }

    std::array<std::uint64_t, 4> words_{};
};

} // namespace pickray::detail
