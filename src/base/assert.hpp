#pragma once

#include <cstdio>
#include <cstdlib>

// PICKRAY_ASSERT(condition) states an invariant. It is checked with PICKRAY_ASSERTIONS or without NDEBUG, and a failure
// prints it and aborts. To use your own, define the macro, or name a header that does in PICKRAY_ASSERT_HEADER.
#if defined(PICKRAY_ASSERT_HEADER)
#include PICKRAY_ASSERT_HEADER
#endif

#if !defined(PICKRAY_ASSERTIONS) && (defined(PICKRAY_ASSERT) || !defined(NDEBUG))
#define PICKRAY_ASSERTIONS
#endif

#if !defined(PICKRAY_ASSERTIONS)
#define PICKRAY_ASSERT(condition) static_cast<void>(noexcept(!(condition)))
#elif !defined(PICKRAY_ASSERT)
#define PICKRAY_ASSERT(condition)                                                                                      \
    ((condition) ? void() : ::pickray::detail::assertion_failed(__FILE__, __LINE__, #condition))
#endif

namespace pickray::detail {

[[noreturn]] inline void assertion_failed(const char* file, int line, const char* condition) {
    std::fprintf(stderr, "pickray: %s:%d: assertion failed: %s\n", file, line, condition);
    std::abort();
}

} // namespace pickray::detail
