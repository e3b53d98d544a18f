#pragma once

#include <mutex>

// This target has one thread, and its C++ library leaves these out.
#if defined(_LIBCPP_HAS_NO_THREADS)
namespace std {

struct mutex {};

struct scoped_lock {
    explicit scoped_lock(mutex&) {}
};

} // namespace std
#endif
