#pragma once

#include "base/assert.hpp"
#include "base/inline.hpp"

#include <vector>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define PICKRAY_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PICKRAY_ARM64
#elif defined(__wasm_simd128__)
#define PICKRAY_SIMD128
#endif

// Only what stands between these two is compiled for AVX2, and all of that lives in the namespace `avx2`. No file is
// compiled with -mavx2, so no shared inline function has an AVX2 copy that the linker could keep. Include every header
// before opening, and write no lambda inside: Clang does not give it the target.
#if defined(__clang__)
#define PICKRAY_BEGIN_AVX2 _Pragma("clang attribute push(__attribute__((target(\"avx2,bmi\"))), apply_to = function)")
#define PICKRAY_END_AVX2 _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#define PICKRAY_BEGIN_AVX2 _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,bmi\")")
#define PICKRAY_END_AVX2 _Pragma("GCC pop_options")
#else
#define PICKRAY_BEGIN_AVX2
#define PICKRAY_END_AVX2
#endif

namespace pickray::detail {

struct BvhKernels;
struct RayKernels;
struct RegionKernels;
struct RasterKernels;

/// The kernels as compiled for one instruction set. Each folder declares its own table, and dispatch/ fills them in.
struct InstructionSet {
    const char* name;
    const BvhKernels& bvh;
    const RegionKernels& region;
    const RasterKernels& raster;
    const RayKernels& ray;
};

/// Those that this processor runs, the quickest first.
std::vector<const InstructionSet*> supported_instruction_sets();
const InstructionSet& best_instruction_set();

/// A hint that `address` is read soon.
PICKRAY_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#elif defined(_MSC_VER) && defined(PICKRAY_X86_64)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#elif defined(_MSC_VER) && defined(PICKRAY_ARM64)
    __prefetch(address);
#endif
}

template <class T> PICKRAY_INLINE void prefetch_all(const T& value) {
    constexpr unsigned cache_line = 64;
    const auto* const bytes = static_cast<const unsigned char*>(static_cast<const void*>(&value));
    for (unsigned offset = 0; offset < sizeof(T); offset += cache_line) prefetch(bytes + offset);
    if ((sizeof(T) - 1) % cache_line >= alignof(T)) prefetch(bytes + sizeof(T) - 1);
}

} // namespace pickray::detail
