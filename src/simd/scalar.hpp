#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

// The plain statement of what each instruction set's lanes do. Loads need no alignment.
namespace pickray::detail::scalar {

struct F4 {
    std::array<float, 4> lanes;

    static F4 splat(float value) { return {{value, value, value, value}}; }
    static F4 of(float x, float y, float z, float w) { return {{x, y, z, w}}; }
    static F4 load(const float* values) {
        F4 result{};
        std::memcpy(result.lanes.data(), static_cast<const void*>(values), sizeof result.lanes);
        return result;
    }

    /// Reads twelve bytes and no more. The fourth lane is zero.
    static F4 load_point(const void* point) {
        F4 result{};
        std::memcpy(result.lanes.data(), point, 3 * sizeof(float));
        return result;
    }

    /// The x, y and z of four points.
    static std::array<F4, 3> load_points(const std::byte* const* points) {
        std::array<F4, 3> result{};
        for (std::size_t i = 0; i < 4; ++i) {
            const F4 point = load_point(points[i]);
            for (std::size_t axis = 0; axis < 3; ++axis) result[axis].lanes[i] = point.lanes[axis];
        }
        return result;
    }

    void store(float* values) const { std::memcpy(values, lanes.data(), sizeof lanes); }

    /// Rounded towards zero. Each lane must fit an int.
    void store_int(int* values) const {
        for (std::size_t i = 0; i < 4; ++i) values[i] = static_cast<int>(lanes[i]);
    }

    template <int Lane> [[nodiscard]] F4 broadcast() const { return splat(lanes[Lane]); }
    [[nodiscard]] float first() const { return lanes[0]; }
};

template <class Operation> F4 each(F4 a, F4 b, Operation operation) {
    for (std::size_t i = 0; i < 4; ++i) a.lanes[i] = operation(a.lanes[i], b.lanes[i]);
    return a;
}

inline F4 operator+(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p + q; });
}
inline F4 operator-(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p - q; });
}
inline F4 operator*(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p * q; });
}
inline F4 operator/(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p / q; });
}
inline F4 abs(F4 a) {
    return each(a, a, [](float p, float) { return std::abs(p); });
}

/// Instruction sets differ on NaN here, so nothing may rely on it.
inline F4 min(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p < q ? p : q; });
}
inline F4 max(F4 a, F4 b) {
    return each(a, b, [](float p, float q) { return p > q ? p : q; });
}

/// A bit for each lane where a <= b; none for NaN.
inline unsigned less_equal(F4 a, F4 b) {
    unsigned bits = 0;
    for (std::size_t i = 0; i < 4; ++i) bits |= unsigned{a.lanes[i] <= b.lanes[i]} << i;
    return bits;
}

#include "simd/two_halves.inl"

} // namespace pickray::detail::scalar
