#pragma once

#include <array>
#include <cstddef>
#include <wasm_simd128.h>

// simd/scalar.hpp says what each operation does.
namespace pickray::detail::simd128 {

struct F4 {
    v128_t lanes;

    static F4 splat(float value) { return {wasm_f32x4_splat(value)}; }
    static F4 of(float x, float y, float z, float w) { return {wasm_f32x4_make(x, y, z, w)}; }
    static F4 load(const float* values) { return {wasm_v128_load(values)}; }

    static F4 load_point(const void* point) {
        const std::byte* const z = static_cast<const std::byte*>(point) + 2 * sizeof(float);
        return {wasm_v128_load32_lane(z, wasm_v128_load64_zero(point), 2)};
    }

    static std::array<F4, 3> load_points(const std::byte* const* points) {
        const v128_t xy01 = load_pairs(points, 0);
        const v128_t xy23 = load_pairs(points + 2, 0);
        const v128_t yz01 = load_pairs(points, sizeof(float));
        const v128_t yz23 = load_pairs(points + 2, sizeof(float));
        return {{{wasm_i32x4_shuffle(xy01, xy23, 0, 2, 4, 6)},
                 {wasm_i32x4_shuffle(xy01, xy23, 1, 3, 5, 7)},
                 {wasm_i32x4_shuffle(yz01, yz23, 1, 3, 5, 7)}}};
    }

    void store(float* values) const { wasm_v128_store(values, lanes); }
    void store_int(int* values) const { wasm_v128_store(values, wasm_i32x4_trunc_sat_f32x4(lanes)); }

    template <int Lane> [[nodiscard]] F4 broadcast() const {
        return {wasm_i32x4_shuffle(lanes, lanes, Lane, Lane, Lane, Lane)};
    }
    [[nodiscard]] float first() const { return wasm_f32x4_extract_lane(lanes, 0); }

private:
    static v128_t load_pairs(const std::byte* const* points, std::size_t offset) {
        return wasm_v128_load64_lane(points[1] + offset, wasm_v128_load64_zero(points[0] + offset), 1);
    }
};

inline F4 operator+(F4 a, F4 b) { return {wasm_f32x4_add(a.lanes, b.lanes)}; }
inline F4 operator-(F4 a, F4 b) { return {wasm_f32x4_sub(a.lanes, b.lanes)}; }
inline F4 operator*(F4 a, F4 b) { return {wasm_f32x4_mul(a.lanes, b.lanes)}; }
inline F4 operator/(F4 a, F4 b) { return {wasm_f32x4_div(a.lanes, b.lanes)}; }
inline F4 abs(F4 a) { return {wasm_f32x4_abs(a.lanes)}; }

// These are one instruction on x86, where those that propagate NaN are eight. Swapped, they choose as SSE does.
inline F4 min(F4 a, F4 b) { return {wasm_f32x4_pmin(b.lanes, a.lanes)}; }
inline F4 max(F4 a, F4 b) { return {wasm_f32x4_pmax(b.lanes, a.lanes)}; }

inline unsigned less_equal(F4 a, F4 b) { return wasm_i32x4_bitmask(wasm_f32x4_le(a.lanes, b.lanes)); }

#include "simd/two_halves.inl"

} // namespace pickray::detail::simd128
