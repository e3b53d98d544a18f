#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#define PICKRAY_INLINE __forceinline
#define PICKRAY_NEVER_INLINE __declspec(noinline)
#else
#define PICKRAY_INLINE inline __attribute__((always_inline))
#define PICKRAY_NEVER_INLINE __attribute__((noinline))
#endif
