#pragma once

#include "simd/target.hpp"

// The lanes that every processor of this build's kind has, for code that is compiled once.
#if defined(PICKRAY_X86_64)
#include "simd/sse2.hpp"
#define PICKRAY_BASELINE sse2
#elif defined(PICKRAY_ARM64)
#include "simd/neon.hpp"
#define PICKRAY_BASELINE neon
#elif defined(PICKRAY_SIMD128)
#include "simd/simd128.hpp"
#define PICKRAY_BASELINE simd128
#else
#include "simd/scalar.hpp"
#define PICKRAY_BASELINE scalar
#endif

namespace pickray::detail {

namespace baseline = PICKRAY_BASELINE;
using baseline::F4;
using baseline::F8;

inline std::array<float, 4> lanes_of(F4 value) {
    std::array<float, 4> lanes{};
    value.store(lanes.data());
    return lanes;
}

} // namespace pickray::detail
