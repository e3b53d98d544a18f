// The one place that compiles kernels for each instruction set, and chooses among them.

#include "query/raster/kernels.hpp"
#include "query/ray/kernels.hpp"
#include "query/region/kernels.hpp"

#include "bvh/traversal.hpp"
#include "simd/baseline.hpp"
#include "simd/scalar.hpp"
#if defined(PICKRAY_X86_64)
#include "simd/avx2.hpp"
#endif

#include <algorithm>
#include <bit>
#include <cmath>

#if defined(PICKRAY_X86_64) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace pickray::detail {
namespace {

/// For each set of lanes, eight bytes that are 1 in those lanes.
constexpr auto lane_bytes = [] {
    std::array<std::uint64_t, 1U << width> table{};
    for (unsigned lanes = 0; lanes < table.size(); ++lanes) {
        for (unsigned lane = 0; lane < width; ++lane) {
            const unsigned byte = std::endian::native == std::endian::little ? lane : width - 1 - lane;
            table[lanes] |= std::uint64_t{lanes >> lane & 1} << 8 * byte;
        }
    }
    return table;
}();

#if defined(PICKRAY_X86_64)
/// Whether the processor and the operating system run what `PICKRAY_BEGIN_AVX2` compiles.
bool runs_avx2() {
#if defined(_MSC_VER)
    std::array<int, 4> registers{};
    __cpuid(registers.data(), 1);
    constexpr int avx_and_xsave = (1 << 27) | (1 << 28);
    if ((registers[2] & avx_and_xsave) != avx_and_xsave || (_xgetbv(0) & 6) != 6) return false;
    __cpuidex(registers.data(), 7, 0);
    constexpr int avx2_and_bmi = (1 << 5) | (1 << 3);
    return (registers[1] & avx2_and_bmi) == avx2_and_bmi;
#else
    __builtin_cpu_init(); // A mesh may be created before the runtime's own constructors have run.
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#endif
}
#endif

} // namespace

namespace scalar {
constexpr const char* name = "scalar";
#include "dispatch/tables.inl"
} // namespace scalar

#if defined(PICKRAY_X86_64)
namespace sse2 {
constexpr const char* name = "sse2";
#include "dispatch/tables.inl" // NOLINT(readability-duplicate-include)
} // namespace sse2

PICKRAY_BEGIN_AVX2
namespace avx2 {
constexpr const char* name = "avx2";
#include "dispatch/tables.inl" // NOLINT(readability-duplicate-include)
} // namespace avx2
PICKRAY_END_AVX2
#elif defined(PICKRAY_ARM64)
namespace neon {
constexpr const char* name = "neon";
#include "dispatch/tables.inl" // NOLINT(readability-duplicate-include)
} // namespace neon
#elif defined(PICKRAY_SIMD128)
namespace simd128 {
constexpr const char* name = "simd128";
#include "dispatch/tables.inl" // NOLINT(readability-duplicate-include)
} // namespace simd128
#endif

std::vector<const InstructionSet*> supported_instruction_sets() {
    std::vector<const InstructionSet*> all{&best_instruction_set()};
    for (const InstructionSet* slower : {&baseline::kernels, &scalar::kernels}) {
        if (slower != all.back()) all.push_back(slower);
    }
    return all;
}

const InstructionSet& best_instruction_set() {
#if defined(PICKRAY_X86_64)
    static const bool wide = runs_avx2();
    if (wide) return avx2::kernels;
#endif
    return baseline::kernels;
}

} // namespace pickray::detail
