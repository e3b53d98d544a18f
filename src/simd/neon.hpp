#pragma once

#include <arm_neon.h>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

// simd/scalar.hpp says what each operation does.
namespace pickray::detail::neon {

struct F4 {
    float32x4_t lanes;

    static F4 splat(float value) { return {vdupq_n_f32(value)}; }
    static F4 load(const float* values) { return {vld1q_f32(values)}; }

    static F4 of(float x, float y, float z, float w) {
        const std::array<float, 4> values{x, y, z, w};
        return load(values.data());
    }

    static F4 load_point(const void* point) {
        float z = 0;
        std::memcpy(&z, static_cast<const std::byte*>(point) + 2 * sizeof(float), sizeof z);
        return {vcombine_f32(two_floats(point), vset_lane_f32(z, vdup_n_f32(0), 0))};
    }

    static std::array<F4, 3> load_points(const std::byte* const* points) {
        const float32x4_t xy01 = load_pairs(points, 0);
        const float32x4_t xy23 = load_pairs(points + 2, 0);
        const float32x4_t yz01 = load_pairs(points, sizeof(float));
        const float32x4_t yz23 = load_pairs(points + 2, sizeof(float));
        return {{{vuzp1q_f32(xy01, xy23)}, {vuzp2q_f32(xy01, xy23)}, {vuzp2q_f32(yz01, yz23)}}};
    }

    void store(float* values) const { vst1q_f32(values, lanes); }
    void store_int(int* values) const { vst1q_s32(values, vcvtq_s32_f32(lanes)); }

    template <int Lane> [[nodiscard]] F4 broadcast() const { return {vdupq_laneq_f32(lanes, Lane)}; }
    [[nodiscard]] float first() const { return vgetq_lane_f32(lanes, 0); }

private:
    static float32x2_t two_floats(const void* address) {
        return vreinterpret_f32_u8(vld1_u8(static_cast<const std::uint8_t*>(address)));
    }

    static float32x4_t load_pairs(const std::byte* const* points, std::size_t offset) {
        return vcombine_f32(two_floats(points[0] + offset), two_floats(points[1] + offset));
    }
};

inline F4 operator+(F4 a, F4 b) { return {vaddq_f32(a.lanes, b.lanes)}; }
inline F4 operator-(F4 a, F4 b) { return {vsubq_f32(a.lanes, b.lanes)}; }
inline F4 operator*(F4 a, F4 b) { return {vmulq_f32(a.lanes, b.lanes)}; }
inline F4 operator/(F4 a, F4 b) { return {vdivq_f32(a.lanes, b.lanes)}; }
inline F4 abs(F4 a) { return {vabsq_f32(a.lanes)}; }
inline F4 min(F4 a, F4 b) { return {vminq_f32(a.lanes, b.lanes)}; }
inline F4 max(F4 a, F4 b) { return {vmaxq_f32(a.lanes, b.lanes)}; }

inline unsigned less_equal(F4 a, F4 b) {
    constexpr std::array<std::uint32_t, 4> bits{1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcleq_f32(a.lanes, b.lanes), vld1q_u32(bits.data())));
}

#include "simd/two_halves.inl"

} // namespace pickray::detail::neon
