#include "simd/target.hpp"

#if defined(PICKRAY_X86_64) && defined(_MSC_VER)
#include <array>
#include <immintrin.h>
#include <intrin.h>
#endif

namespace pickray::detail {

bool runs_avx2() {
#if defined(PICKRAY_X86_64) && defined(_MSC_VER)
    std::array<int, 4> registers{};
    __cpuid(registers.data(), 1);
    constexpr int avx_and_xsave = (1 << 27) | (1 << 28);
    if ((registers[2] & avx_and_xsave) != avx_and_xsave || (_xgetbv(0) & 6) != 6) return false;
    __cpuidex(registers.data(), 7, 0);
    constexpr int avx2_and_bmi = (1 << 5) | (1 << 3);
    return (registers[1] & avx2_and_bmi) == avx2_and_bmi;
#elif defined(PICKRAY_X86_64)
    __builtin_cpu_init(); // A mesh may be created before the runtime's own constructors have run.
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
#else
    return false;
#endif
}

} // namespace pickray::detail
