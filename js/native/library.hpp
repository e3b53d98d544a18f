// Fits the C++ library to this target. It is included before every source.
#pragma once

#include <algorithm>
#include <iterator>
#include <mutex>
#include <type_traits>

namespace std {

// There is one thread, and the library leaves these out.
#if defined(_LIBCPP_HAS_NO_THREADS)
struct mutex {};

struct scoped_lock {
    explicit scoped_lock(mutex&) {}
};
#endif

// The library's sort is some 5 KB for each comparison, which came to an eighth of the module. Where the code is
// compiled for size, these more constrained overloads take its place: Shell's sort, with gaps that shrink by 2.2
// (Gonnet).
#if defined(__OPTIMIZE_SIZE__)
template <class Iterator, class Less>
requires random_access_iterator<Iterator>
void sort(Iterator first, Iterator last, Less less) {
    const auto count = last - first;
    for (auto gap = count; gap > 1;) {
        gap = gap < 11 ? 1 : (gap / 11 * 5) | 1;
        for (auto i = gap; i < count; ++i) {
            auto value = std::move(first[i]);
            auto hole = i;
            for (; hole >= gap && less(value, first[hole - gap]); hole -= gap)
                first[hole] = std::move(first[hole - gap]);
            first[hole] = std::move(value);
        }
    }
}

// Numbers share one copy, in the library.
template <class Iterator>
requires(!is_arithmetic_v<iter_value_t<Iterator>>) void sort(Iterator first, Iterator last) {
    std::sort(first, last, less<>());
}
#endif

} // namespace std
