#include "bvh/kernels.hpp"

#include "simd/baseline.hpp"
#include "simd/scalar.hpp"
#if defined(PICKRAY_X86_64)
#include "simd/avx2.hpp"
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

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

} // namespace

namespace scalar {
constexpr const char* name = "scalar";
#include "bvh/kernels.inl"
} // namespace scalar

#if defined(PICKRAY_X86_64)
namespace sse2 {
constexpr const char* name = "sse2";
#include "bvh/kernels.inl" // NOLINT(readability-duplicate-include)
} // namespace sse2

PICKRAY_BEGIN_AVX2
namespace avx2 {
constexpr const char* name = "avx2";
#include "bvh/kernels.inl" // NOLINT(readability-duplicate-include)
} // namespace avx2
PICKRAY_END_AVX2
#elif defined(PICKRAY_ARM64)
namespace neon {
constexpr const char* name = "neon";
#include "bvh/kernels.inl" // NOLINT(readability-duplicate-include)
} // namespace neon
#endif

std::vector<const Kernels*> runnable_kernels() {
    std::vector<const Kernels*> all{&quickest_kernels()};
    for (const Kernels* slower : {&baseline::kernels, &scalar::kernels}) {
        if (slower != all.back()) all.push_back(slower);
    }
    return all;
}

const Kernels& quickest_kernels() {
#if defined(PICKRAY_X86_64)
    static const bool wide = runs_avx2();
    if (wide) return avx2::kernels;
#endif
    return baseline::kernels;
}

} // namespace pickray::detail
