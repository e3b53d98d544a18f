#pragma once

#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

namespace pickray::unit {

inline constexpr double endless = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline testing::AssertionResult is_close(Vec3 actual, Vec3 expected, double tolerance = 1e-12) {
    if (length(actual - expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "got (" << actual.x << ", " << actual.y << ", " << actual.z << "), expected ("
                                       << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

/// Whether a call was refused with `code` and a message that has `words` in it.
template <class T> testing::AssertionResult is_refused(const Result<T>& result, ErrorCode code, const char* words) {
    if (result) return testing::AssertionFailure() << "the call succeeded";
    const Error& error = result.error();
    if (error.code == code && error.message.find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "code " << static_cast<int>(error.code) << ": " << error.message;
}

/// Seeded random values. The standard's distributions differ between libraries, so they are not used.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t below(std::uint32_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    bool coin() { return below(2) == 0; }
    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11U), -53);
    }
    double power_of_ten(double low, double high) { return std::pow(10.0, between(low, high)); }
    Vec3 in_cube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
    Vec3 direction() { return normalize(in_cube(1)); }

private:
    std::mt19937_64 engine_;
};

} // namespace pickray::unit
