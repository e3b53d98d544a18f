#pragma once

#include "oracle/maths.hpp"

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace oracle {

/// The standard distributions differ between libraries; these do not.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    /// From 0 up to, but not including, `count`.
    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(bits() % count); }
    double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53; }
    /// Every order of magnitude is as likely as any other.
    double magnitude(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
    bool chance(double probability) { return between(0, 1) < probability; }
    double sign() { return chance(0.5) ? 1 : -1; }
    template <class T> T one_of(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }

    /// In the cube from -1 to 1.
    Point point() { return {between(-1, 1), between(-1, 1), between(-1, 1)}; }
    Point direction() { return unit(point()); }
    Affine turn(double most_radians = 3.2) {
        const Point axis = direction();
        return turned(axis, between(-most_radians, most_radians));
    }

private:
    std::mt19937_64 engine_;
};

/// `usual` times the environment's PICKRAY_TEST_SCALE, and at least 1. Emulators and sanitizers set it below 1.
std::size_t case_count(std::size_t usual);

} // namespace oracle
