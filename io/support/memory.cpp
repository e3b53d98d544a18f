#include "support/memory.hpp"

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace pickray::io::detail {

void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t page = std::size_t{2} << 20;
    if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes - bytes % page, MADV_HUGEPAGE);
#endif
}

} // namespace pickray::io::detail
