#pragma once

#include "simd/sse2.hpp"
#include "simd/target.hpp"

#include <array>
#include <cstddef>
#include <cstring>
#include <immintrin.h>

PICKRAY_BEGIN_AVX2

// simd/scalar.hpp says what each operation does.
namespace pickray::detail::avx2 {

struct F8 {
    __m256 lanes;

    static PICKRAY_INLINE F8 splat(float value) { return {_mm256_set1_ps(value)}; }
    static PICKRAY_INLINE F8 load(const float* values) { return {_mm256_loadu_ps(values)}; }

    static PICKRAY_INLINE std::array<F8, 3> load_points(const std::byte* const* points) {
        const __m256 xy0145 = load_pairs(points, 0).lanes;
        const __m256 xy2367 = load_pairs(points + 2, 0).lanes;
        const __m256 yz0145 = load_pairs(points, sizeof(float)).lanes;
        const __m256 yz2367 = load_pairs(points + 2, sizeof(float)).lanes;
        return {{{_mm256_shuffle_ps(xy0145, xy2367, 0x88)},
                 {_mm256_shuffle_ps(xy0145, xy2367, 0xDD)},
                 {_mm256_shuffle_ps(yz0145, yz2367, 0xDD)}}};
    }

    PICKRAY_INLINE void store(float* values) const { _mm256_storeu_ps(values, lanes); }

    PICKRAY_INLINE void store_int(int* values) const {
        const __m256i whole = _mm256_cvttps_epi32(lanes);
        std::memcpy(values, &whole, sizeof whole);
    }

private:
    /// Two floats from each of points 0, 1, 4 and 5.
    static PICKRAY_INLINE F8 load_pairs(const std::byte* const* points, std::size_t offset) {
        const __m128 low = sse2::F4::load_pairs(points[0] + offset, points[1] + offset);
        const __m128 high = sse2::F4::load_pairs(points[4] + offset, points[5] + offset);
        return {_mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1)};
    }
};

PICKRAY_INLINE F8 operator+(F8 a, F8 b) { return {_mm256_add_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE F8 operator-(F8 a, F8 b) { return {_mm256_sub_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE F8 operator*(F8 a, F8 b) { return {_mm256_mul_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE F8 operator/(F8 a, F8 b) { return {_mm256_div_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE F8 abs(F8 a) { return {_mm256_andnot_ps(_mm256_set1_ps(-0.0F), a.lanes)}; }
PICKRAY_INLINE F8 min(F8 a, F8 b) { return {_mm256_min_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE F8 max(F8 a, F8 b) { return {_mm256_max_ps(a.lanes, b.lanes)}; }
PICKRAY_INLINE unsigned less_equal(F8 a, F8 b) {
    return static_cast<unsigned>(_mm256_movemask_ps(_mm256_cmp_ps(a.lanes, b.lanes, _CMP_LE_OQ)));
}

} // namespace pickray::detail::avx2

PICKRAY_END_AVX2
