#pragma once

#include "simd/target.hpp"

#if defined(PICKRAY_X86_64)
#include "simd/sse2.hpp"
#elif defined(PICKRAY_ARM64)
#include "simd/neon.hpp"
#else
#include "simd/scalar.hpp"
#endif

namespace pickray::detail {

/// The lanes that every processor of this build's kind has, for code that is compiled once.
#if defined(PICKRAY_X86_64)
namespace baseline = sse2;
#elif defined(PICKRAY_ARM64)
namespace baseline = neon;
#else
namespace baseline = scalar;
#endif

using baseline::F4;
using baseline::F8;

inline std::array<float, 4> lanes_of(F4 value) {
    std::array<float, 4> lanes{};
    value.store(lanes.data());
    return lanes;
}

} // namespace pickray::detail
