#pragma once

#include <cstddef>

namespace pickray::io::detail {

/// Asks the system to back a buffer with large pages, if it has them and the buffer is large enough.
void prefer_large_pages(void* data, std::size_t bytes);

/// `reserve` for a buffer that is about to be filled. Touching small pages one by one costs as much as parsing.
template <class Container> void reserve_to_fill(Container& container, std::size_t count) {
    if (count <= container.capacity()) return;
    container.reserve(count);
    prefer_large_pages(container.data(), count * sizeof(typename Container::value_type));
}

} // namespace pickray::io::detail
