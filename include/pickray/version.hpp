#pragma once

#include <pickray/export.hpp>

#define PICKRAY_VERSION_MAJOR 1
#define PICKRAY_VERSION_MINOR 1
#define PICKRAY_VERSION_PATCH 0

namespace pickray {

/// The version of the linked library, as "major.minor.patch".
[[nodiscard]] PICKRAY_API const char* version();

/// What queries run on here: "avx2", "sse2", "neon", "simd128" or "scalar". Answers do not depend on it.
[[nodiscard]] PICKRAY_API const char* instruction_set();

} // namespace pickray
