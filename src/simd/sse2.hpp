#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <emmintrin.h>

// simd/scalar.hpp says what each operation does.
namespace pickray::detail::sse2 {

struct F4 {
    __m128 lanes;

    static F4 splat(float value) { return {_mm_set1_ps(value)}; }
    static F4 of(float x, float y, float z, float w) { return {_mm_setr_ps(x, y, z, w)}; }
    static F4 load(const float* values) { return {_mm_loadu_ps(values)}; }

    static F4 load_point(const void* point) {
        float z = 0;
        std::memcpy(&z, static_cast<const std::byte*>(point) + 2 * sizeof(float), sizeof z);
        return {_mm_movelh_ps(_mm_castpd_ps(_mm_set_sd(two_floats(point))), _mm_set_ss(z))};
    }

    /// Two floats from each of two places.
    static __m128 load_pairs(const void* a, const void* b) {
        return _mm_castpd_ps(_mm_setr_pd(two_floats(a), two_floats(b)));
    }

    static std::array<F4, 3> load_points(const std::byte* const* points) {
        const __m128 xy01 = load_pairs(points[0], points[1]);
        const __m128 xy23 = load_pairs(points[2], points[3]);
        const __m128 yz01 = load_pairs(points[0] + sizeof(float), points[1] + sizeof(float));
        const __m128 yz23 = load_pairs(points[2] + sizeof(float), points[3] + sizeof(float));
        return {{{_mm_shuffle_ps(xy01, xy23, 0x88)},
                 {_mm_shuffle_ps(xy01, xy23, 0xDD)},
                 {_mm_shuffle_ps(yz01, yz23, 0xDD)}}};
    }

    void store(float* values) const { _mm_storeu_ps(values, lanes); }

    void store_int(int* values) const {
        const __m128i whole = _mm_cvttps_epi32(lanes);
        std::memcpy(values, &whole, sizeof whole);
    }

    template <int Lane> [[nodiscard]] F4 broadcast() const { return {_mm_shuffle_ps(lanes, lanes, Lane * 0x55)}; }
    [[nodiscard]] float first() const { return _mm_cvtss_f32(lanes); }

private:
    static double two_floats(const void* address) {
        double bits = 0;
        std::memcpy(&bits, address, sizeof bits);
        return bits;
    }
};

inline F4 operator+(F4 a, F4 b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
inline F4 operator-(F4 a, F4 b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
inline F4 operator*(F4 a, F4 b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
inline F4 operator/(F4 a, F4 b) { return {_mm_div_ps(a.lanes, b.lanes)}; }
inline F4 abs(F4 a) { return {_mm_andnot_ps(_mm_set1_ps(-0.0F), a.lanes)}; }
inline F4 min(F4 a, F4 b) { return {_mm_min_ps(a.lanes, b.lanes)}; }
inline F4 max(F4 a, F4 b) { return {_mm_max_ps(a.lanes, b.lanes)}; }
inline unsigned less_equal(F4 a, F4 b) {
    return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.lanes, b.lanes)));
}

#include "simd/two_halves.inl"

} // namespace pickray::detail::sse2
