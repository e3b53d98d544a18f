#pragma once

#include <cstdio>
#include <cstdlib>

namespace pickray::fuzz {

/// A broken promise is a finding, like a crash.
inline void require(bool holds, const char* promise) {
    if (holds) return;
    std::fprintf(stderr, "broken promise: %s\n", promise);
    std::abort();
}

} // namespace pickray::fuzz
