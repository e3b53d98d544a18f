#pragma once

#include "simd/target.hpp"

#if defined(PICKRAY_X86_64)
#include <xmmintrin.h>
#elif !defined(__wasm__)
#include <cfenv>
#endif

namespace pickray::detail {

/// While it lasts, invalid operations, division by zero and overflow do not trap, and their flags are put back at its
/// end. Kernels compute every lane, the unused ones too, and a compiler may compute both sides of a condition, so
/// tests in the source cannot promise that.
class MaskedTraps {
public:
    MaskedTraps(const MaskedTraps&) = delete;
    MaskedTraps& operator=(const MaskedTraps&) = delete;

#if defined(PICKRAY_X86_64)
    // Writing the register is slow, and most calls have no need to.
    MaskedTraps() {
        if ((saved_ & masks) != masks) _mm_setcsr(saved_ | masks);
    }
    ~MaskedTraps() {
        if (((_mm_getcsr() ^ saved_) & (masks | flags)) != 0) _mm_setcsr(saved_);
    }

private:
    static constexpr unsigned masks = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW;
    static constexpr unsigned flags = _MM_EXCEPT_INVALID | _MM_EXCEPT_DIV_ZERO | _MM_EXCEPT_OVERFLOW;

    unsigned saved_ = _mm_getcsr();
#elif defined(__wasm__)
    MaskedTraps() {} // It has neither traps nor flags.
#else
    MaskedTraps() { std::feholdexcept(&saved_); }
    ~MaskedTraps() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_{};
#endif
};

} // namespace pickray::detail
